//! Converts links to exits, including locked and hidden ones.

use super::geometry::{AreaLink, LinkEnd, PassageType};
use super::{DungeonBuilder, KeyItem, OUTSIDE_KEY, format_room_key};
use crate::adventure::{
    Condition, Direction, Exit, GridCell, Lock, Predicate, SceneryOrTopic, SkillMap, Trigger, get_direction_offset,
};
use crate::id::EntityId;
use crate::protocol::{Command, CommandBatch, Skill};
use crate::sort::Sort;

const DOOR_NAMES: [&str; 6] = ["oak door", "studded door", "low door", "warped door", "painted door", "plank door"];
const OPENING_NAMES: [&str; 4] = ["archway", "corridor", "opening", "tunnel"];

impl DungeonBuilder {
    pub(super) fn add_exits(&mut self) {
        let entrance_area = self.floor.links[self.entrance_index].ends[0].area;
        let gate_index = self.gate.as_ref().map(|gate| gate.link_index);
        let is_unbarred = |link: &AreaLink| !matches!(link.passage_type, PassageType::Steel | PassageType::Portcullis);
        let depths_without_gate = self
            .floor
            .compute_area_distances(entrance_area, |index, link| is_unbarred(link) && Some(index) != gate_index);
        let depths_with_gate = self.floor.compute_area_distances(entrance_area, |_, link| is_unbarred(link));
        for (index, link) in self.floor.links.clone().iter().enumerate() {
            match link.ends[..] {
                [end, ..] if self.depths[end.area].is_none() => {}
                [end] if link.passage_type == PassageType::Entrance => self.add_entrance(index, link, end),
                [end] => self.add_dead_end(link, end),
                [one, other] => {
                    for (from, to) in [(one, other), (other, one)] {
                        // A barred door that would bypass the gate opens only from its far side.
                        let skips_gate = depths_without_gate[from.area].is_some()
                            && depths_without_gate[to.area].is_none()
                            && depths_with_gate[to.area].is_some();
                        let exit =
                            Exit { dir: self.choose_exit_direction(from), ..create_exit(link, index, skips_gate) };
                        self.adventure.places[&format_room_key(from.area)].exits.insert(format_room_key(to.area), exit);
                    }
                }
                _ => {}
            }
        }
        self.add_gate_lock_and_key_triggers(&self.floor.compute_area_distances(entrance_area, |index, link| {
            Some(index) != gate_index
                && (is_unbarred(link) || link.ends.iter().any(|end| depths_with_gate[end.area].is_none()))
        }));
    }

    fn add_entrance(&mut self, index: usize, link: &AreaLink, end: LinkEnd) {
        let is_main = index == self.entrance_index;
        if self.adventure.places[OUTSIDE_KEY].exits.contains_key(&format_room_key(end.area)) {
            return;
        }
        let way = if is_main { "doorway" } else { "rear entrance" };
        let exit =
            Exit { way: way.into(), minutes: (!is_main).then_some(5), plan: link.plan.clone(), ..Exit::default() };
        // A rear entrance is hidden from outside, with no check that reveals it.
        let inward_exit =
            Exit { dir: is_main.then_some(Direction::In), hidden: (!is_main).then(SkillMap::new), ..exit.clone() };
        self.adventure.places[OUTSIDE_KEY].exits.insert(format_room_key(end.area), inward_exit);
        self.adventure.places[&format_room_key(end.area)]
            .exits
            .insert(OUTSIDE_KEY.into(), Exit { dir: Some(Direction::Out), ..exit });
    }

    fn add_dead_end(&mut self, link: &AreaLink, end: LinkEnd) {
        self.adventure.places[&format_room_key(end.area)].plan.extend(&link.plan);
        if link.passage_type == PassageType::StairsDown {
            let text =
                "They go down further than your errand does, and the dark at the turn is packed with fallen stone.";
            self.add_scenery(
                end.area,
                "stairs",
                "Stairs lead down.",
                SceneryOrTopic { text: text.into(), ..SceneryOrTopic::default() },
            );
        }
    }

    /// Returns the direction of the door's wall or, if another exit uses that, the nearest unused diagonal.
    fn choose_exit_direction(&self, end: LinkEnd) -> Option<Direction> {
        let place = &self.adventure.places[&format_room_key(end.area)];
        let room = place.plan[0];
        // The door's offset from the centre of the room, doubled so that it is an integer.
        let door_east = 2 * (end.door.east - i32::from(room.x)) + 1 - i32::from(room.width);
        let door_south = 2 * (end.door.south - i32::from(room.y)) + 1 - i32::from(room.height);
        let heading = GridCell { column: end.heading.east, row: end.heading.south };
        let wall = (0..8).find(|index| get_direction_offset(Direction::from_compass_index(*index)) == heading)?;
        let mut corners = [wall + 1, wall + 7].map(Direction::from_compass_index);
        corners.sort_stable_by_key(|corner| {
            let offset = get_direction_offset(*corner);
            -(offset.column * door_east + offset.row * door_south)
        });
        [Direction::from_compass_index(wall)]
            .into_iter()
            .chain(corners)
            .find(|dir| place.exits.values().all(|exit| exit.dir != Some(*dir)))
    }

    /// `depths` has a value for each area that is reachable without passing the gate.
    fn add_gate_lock_and_key_triggers(&mut self, depths: &[Option<usize>]) {
        let Some(gate) = &self.gate else { return };
        let ends = &self.floor.links[gate.link_index].ends;
        let far_end = if ends[0].area == gate.area_index { ends[1] } else { ends[0] };
        let near_room = format_room_key(gate.area_index);
        let far_room = format_room_key(far_end.area);
        let keys: Vec<_> =
            self.keys.iter().filter(|key| depths[key.area_index].is_some()).take(gate.keyhole_count).collect();
        let mut lock = Lock { text: format!("The {} is locked.", gate.name), ..Lock::default() };
        match keys[..] {
            // Too few keys are reachable, so skill checks open the gate to keep the dungeon winnable.
            _ if keys.len() < gate.keyhole_count => {
                lock.lockpicking = Some(15);
                lock.athletics = Some(18);
            }
            [key] => lock.key = Some(key.item.clone()),
            _ => lock.text += &format!(" It takes {} keys.", gate.keyhole_count),
        }
        if keys.len() == gate.keyhole_count && keys.len() > 1 {
            for KeyItem { item, .. } in &keys {
                let text = format!(
                    "You fit the {} to one of the keyholes. It turns, and stays there.",
                    self.adventure.items[item].name
                );
                let then = CommandBatch::from_each_command([
                    Command::Erase { what: item.into(), consumed: false },
                    Command::Count { counter: "keys".into(), by: 1 },
                ]);
                self.adventure.triggers.push(Trigger {
                    when: Condition::from_predicates([
                        Predicate::At(format_room_key(gate.area_index)),
                        Predicate::Has(item.clone()),
                    ]),
                    text,
                    then,
                    repeat: false,
                });
            }
            let count = Predicate::Count { counter: "keys".into(), at_least: keys.len() as i32 };
            let text = format!("The {} swings open.", gate.name);
            let then = CommandBatch::from_each_command([Command::Open {
                to: EntityId::from(&far_room),
                from: Some(near_room.clone()),
            }]);
            self.adventure.triggers.push(Trigger { when: count.into(), text, then, repeat: false });
        }
        for (from, to) in [(&near_room, &far_room), (&far_room, &near_room)] {
            let exit = &mut self.adventure.places[from].exits[to];
            exit.way = gate.name.clone();
            exit.aka = vec!["gate".into(), "keyhole".into()];
            if gate.keyhole_count > 0 {
                exit.lock = Some(lock.clone());
            }
        }
    }
}

fn create_exit(link: &AreaLink, link_index: usize, is_one_way: bool) -> Exit {
    let way = match link.passage_type {
        PassageType::Narrow => "narrow opening",
        PassageType::Steps | PassageType::StairsDown => "steps",
        PassageType::Door => DOOR_NAMES[link_index % DOOR_NAMES.len()],
        PassageType::Steel => "steel door",
        PassageType::Portcullis => "portcullis",
        PassageType::Secret => "secret door",
        PassageType::Double => "double door",
        PassageType::Open | PassageType::Entrance => OPENING_NAMES[link_index % OPENING_NAMES.len()],
    };
    let lock = match link.passage_type {
        PassageType::Steel | PassageType::Portcullis if is_one_way => {
            Some(Lock { text: format!("The {way} is barred from the other side."), ..Lock::default() })
        }
        PassageType::Steel => Some(Lock { lockpicking: Some(13), athletics: Some(17), ..Lock::default() }),
        PassageType::Portcullis => {
            let text = "The portcullis is down. A strong back might lift it, and a thin one get under.".into();
            Some(Lock { athletics: Some(13), acrobatics: Some(15), text, ..Lock::default() })
        }
        _ => None,
    };
    let hidden = (link.passage_type == PassageType::Secret).then(|| SkillMap::from([(Skill::Perception, 12)]));
    Exit { way: way.into(), lock, hidden, plan: link.plan.clone(), ..Exit::default() }
}
