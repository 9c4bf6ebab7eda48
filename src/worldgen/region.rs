//! Populates one region: its rooms, its foes, an ally, and the gate to the next region with its key.

use super::chapter_builder::{ChapterBuilder, when};
use super::genre::RegionTemplate;
use super::region_layout::{GridPosition, RegionLayout, RoomConnection};
use crate::adventure::{Condition, Exit, Hazard, Item, Lock, Place, Predicate, Secret};
use crate::id::{EntityId, ItemId, ObjectiveId, PersonId, PlaceId};
use crate::protocol::{Command, CommandBatch, Skill, Track};
use crate::rules::stat_scaling::{self, FoeRank};
use crate::sort::Sort;

/// A region whose places have been added to the adventure.
pub(super) struct GeneratedRegion<'a> {
    pub template: &'a RegionTemplate,
    pub name: String,
    pub layout: RegionLayout,
    pub rooms: Vec<PlaceId>,
    pub ally: PersonId,
    /// The region's index in its chapter.
    index: usize,
}

impl GeneratedRegion<'_> {
    pub fn get_entry_room_key(&self) -> &PlaceId {
        &self.rooms[0]
    }

    pub fn get_gate_room_key(&self) -> &PlaceId {
        &self.rooms[self.layout.gate_index]
    }

    /// The `side` for the next region's layout that puts one of its rooms opposite this region's bypass.
    pub fn get_next_region_column_sign(&self) -> i32 {
        self.layout.rooms[self.layout.get_gate_bypass_room_index()].column
            - self.layout.rooms[self.layout.gate_index].column
    }
}

impl<'a> ChapterBuilder<'a> {
    pub fn add_region(&mut self, index: usize, side: i32) -> GeneratedRegion<'a> {
        let global_index = self.get_global_region_index(index);
        let danger = self.get_danger_level(index);
        let template = self.rng.get_shuffled_entry("regions", &self.genre.regions, global_index);
        let name = self.get_region_name(index);
        let layout = RegionLayout::generate_random_layout(&mut self.rng, side);
        let mut place_templates: Vec<_> =
            layout.rooms.iter().map(|_| self.rng.draw_without_replacement(&name, &template.places)).collect();
        // Sorts dark templates last. Only the last side room can be dark, and required items are in lit rooms.
        place_templates.sort_stable_by_key(|place_template| !place_template.dark_text.is_empty());
        let defaults = Place { region: name.clone(), beyond: template.beyond.clone(), danger, ..Place::default() };
        let rooms: Vec<PlaceId> =
            place_templates.iter().map(|place_template| self.add_place(place_template, &defaults)).collect();
        let last_room = &mut self.adventure.places[&rooms[rooms.len() - 1]];
        last_room.dark = !last_room.dark_text.is_empty();
        self.adventure.places[&rooms[0]].track = Some(Track::Mystery1);

        let hazard_index = self.rng.pick_random(&[0, layout.loop_length - 1]);
        for (index, RoomConnection { from, to }) in layout.connections.iter().copied().enumerate() {
            let way = self.rng.draw_without_replacement(&format!("{name} ways"), &template.ways).clone();
            let exit = if index == hazard_index {
                create_hazard_exit(template, danger)
            } else {
                Exit { way, ..Exit::default() }
            };
            let dir = self.heading.get_direction_between(layout.rooms[from], layout.rooms[to]);
            self.connect_places(&rooms[from], &rooms[to], Some(dir), Exit { minutes: Some(3), ..exit });
        }
        let npc_template = self.rng.draw_without_replacement(&format!("{name} allies"), &template.allies);
        let ally = self.add_npc(npc_template, &rooms[0]);
        let region = GeneratedRegion { template, name, layout, rooms, ally, index };
        self.add_region_foes(&region);
        self.add_region_loot(&region);
        self.add_side_quest(&region);
        if index > 0 && index.is_multiple_of(2) {
            self.add_trader(region.get_entry_room_key(), global_index);
        }
        region
    }

    /// Adds a weak foe on the loop, where the hero can avoid it, and a stronger one in the first side room.
    /// Each guards the exits that lead further from the entry.
    fn add_region_foes(&mut self, region: &GeneratedRegion) {
        let layout = &region.layout;
        let loop_indices: Vec<usize> =
            (1..layout.loop_length).filter(|room_index| *room_index != layout.gate_index).collect();
        for (room_index, rank) in
            [(self.rng.pick_random(&loop_indices), FoeRank::Weak), (layout.loop_length, FoeRank::Even)]
        {
            let npc_template =
                self.rng.draw_without_replacement(&format!("{} foes", region.name), &region.template.foes);
            let foe = self.add_foe(npc_template, rank, &region.rooms[room_index]);
            let directed_connections =
                layout.connections.iter().flat_map(|&RoomConnection { from, to }| [(from, to), (to, from)]);
            for (from, to) in directed_connections {
                if from == room_index
                    && layout.get_room_distance_from_entry(to) > layout.get_room_distance_from_entry(room_index)
                {
                    self.get_exit_mut(&region.rooms[from], &region.rooms[to]).guard = Some(foe.clone());
                }
            }
        }
    }

    fn add_region_loot(&mut self, region: &GeneratedRegion) {
        let global_index = self.get_global_region_index(region.index);
        let danger = self.get_danger_level(region.index);
        let equipment = match global_index % 4 {
            1 if self.rng.roll_one_in_n_chance(2) => self.add_skill_bonus_item(global_index),
            1 | 3 => self.add_armor(),
            _ => self.add_weapon(global_index),
        };
        let treasure = self.add_treasure(danger);
        self.hide_items_in_room_container(region, region.rooms.len() - 1, vec![equipment, treasure]);
        let mut supplies = vec![self.add_healing_item(global_index)];
        supplies.extend(self.add_archetype_consumable());
        let room_index = self.pick_lit_room(region);
        self.hide_items_in_room_container(region, room_index, supplies);

        let room_index = self.pick_lit_room(region);
        let gold = 6 + i32::from(danger);
        let text =
            format!("Tucked out of sight, you find {} that nobody came back for.", self.genre.words.format_money(gold));
        let then = CommandBatch::from_each_command([Command::Gold(gold)]);
        let check = [(Skill::Perception, stat_scaling::get_obstacle_dc(danger))].into();
        self.adventure.places[&region.rooms[room_index]].secrets.push(Secret { text, check, about: None, then });
    }

    /// Adds an optional objective: return the ally's lost item for a reward.
    fn add_side_quest(&mut self, region: &GeneratedRegion) {
        let global_index = self.get_global_region_index(region.index);
        let lines = &self.genre.lines;
        let ally = &region.ally;
        let item_template = self.rng.get_shuffled_entry("keepsakes", &self.genre.gear.keepsakes, global_index);
        let keepsake = self.add_item(item_template, Item::default());
        let room_index = self.pick_lit_room(region);
        self.adventure.places[&region.rooms[room_index]].items.push(keepsake.clone());
        let key = format_side_quest_key(global_index);
        let flag = format!("asked{}", global_index + 1);
        let values = [
            ("item", item_template.name.as_str()),
            ("where", &self.format_room_direction_for_dialogue(region, room_index)),
        ];
        let request = self.render_dialogue_line("errand", &lines.errand, &values);
        let thanks = self.render_dialogue_line("thanks", &lines.thanks, &values);
        let topic = self.add_dialogue_topic(ally, "trouble", "what is wrong".into(), request);
        topic.aka = ["wrong", "help", "lost", "want", "need", "matter"].map(String::from).into();
        topic.when = when!(Not(when!(Done(key))));
        topic.then = CommandBatch::from_each_command([Command::Flag(flag.clone())]);
        let reward = if self.rng.roll_one_in_n_chance(2) {
            self.add_skill_bonus_item(global_index + 2)
        } else {
            self.add_healing_item(global_index)
        };
        let is_returned = Condition::from(Predicate::Holds { person: ally.clone(), item: keepsake });
        let text = format!("Return the {} to its owner in {}.", item_template.name, region.name);
        let objective = self.add_objective(&key, &text, when!(Flag(flag)), is_returned);
        objective.optional = true;
        objective.done = format!("“{thanks}”");
        objective.then = CommandBatch::from_each_command([Command::Take(reward)]);
    }

    /// Adds a locked exit from `region` to `destination`. With a `bypass_destination`, also adds a hidden exit to that.
    pub fn add_gate(
        &mut self,
        region: &GeneratedRegion,
        destination: &PlaceId,
        arrival: &str,
        bypass_destination: Option<&PlaceId>,
    ) {
        let gate = &region.template.gate;
        let danger = self.get_danger_level(region.index);
        let global_index = self.get_global_region_index(region.index);
        let key = self.add_item(&gate.key, Item::default());
        let lock = Lock {
            key: Some(key.clone()),
            // The DCs are capped, because these skills never increase and a hero who has lost the key must get through.
            lockpicking: Some(stat_scaling::get_obstacle_dc(danger.min(2)) + 4),
            athletics: Some(stat_scaling::get_obstacle_dc(danger.min(2)) + 4),
            text: gate.text.clone(),
            opened: gate.opened.clone(),
            ..Lock::default()
        };
        let exit =
            Exit { way: gate.way.clone(), minutes: Some(5), text: arrival.into(), lock: Some(lock), ..Exit::default() };
        self.connect_places(region.get_gate_room_key(), destination, Some(self.heading.get_forward_direction()), exit);
        self.get_exit_mut(destination, region.get_gate_room_key()).lock =
            self.get_exit_mut(region.get_gate_room_key(), destination).lock.clone();
        self.get_exit_mut(region.get_gate_room_key(), destination).aka =
            ["padlock", "gate", "door"].map(String::from).into();
        // Removes the key after use, so that keys do not accumulate in the inventory.
        let is_key_used = Condition::from_predicates([
            Predicate::Unlocked { from: region.get_gate_room_key().clone(), to: destination.clone() },
            Predicate::Has(key.clone()),
        ]);
        let key_used_text = format!("You have left the {} in the lock.", gate.key.name);
        self.add_trigger(
            is_key_used,
            &key_used_text,
            vec![Command::Erase { what: EntityId::from(&key), consumed: false }],
        );
        let key_hint = self.place_gate_key(region, destination, key.clone());

        let destinations = [Some(destination), bypass_destination].into_iter().flatten();
        let is_past_gate = when!(Any(destinations.map(|place| when!(Visited(place))).collect::<Vec<Condition>>()));
        let text = format!("Find a way past the {} in {}.", gate.way, region.name);
        let objective = self.add_objective(
            &format!("stage{}", global_index + 1),
            &text,
            when!(Visited(region.get_entry_room_key())),
            is_past_gate.clone(),
        );
        objective.done = format!("With {} behind you, you stop to get your breath and see to any hurts.", region.name);
        objective.then = CommandBatch::from_each_command([Command::Hp(4 + global_index as i32), Command::Fp(6)]);
        let gate_location = self.format_room_direction_for_hint(region, region.layout.gate_index);
        let first_hint =
            format!("The {} is the way on. Someone at the edge of {} knows what opens it.", gate.way, region.name);
        let gate_hint = format!("The {} is {gate_location}. It can also be picked or forced.", gate.way);
        let unlock_hint = format!("You have the {}. The {} is {gate_location}.", gate.key.name, gate.way);
        self.add_hint(when!(Any(vec![is_past_gate.clone(), when!(Not(when!(Has(key))))])), &[&unlock_hint]);
        self.add_hint(is_past_gate, &[&first_hint, &key_hint, &gate_hint]);
        if let Some(bypass_destination) = bypass_destination {
            self.add_hidden_gate_bypass_exit(region, bypass_destination);
        }
    }

    /// Gives `key` to the warden or the ally, or hides it. A warden without the key guards the gate.
    /// Returns a hint that states where the key is.
    fn place_gate_key(&mut self, region: &GeneratedRegion, destination: &PlaceId, key: ItemId) -> String {
        let lines = &self.genre.lines;
        let gate = &region.template.gate;
        let ally = &region.ally;
        let is_empty = |room_index: &usize| {
            self.adventure.people.values().all(|person| person.at.as_ref() != Some(&region.rooms[*room_index]))
        };
        let empty_indices: Vec<usize> = (1..region.layout.loop_length).filter(is_empty).collect();
        // Both rolls are always made. Skipping the second would shift every later roll.
        let warden_has_key = self.rng.generate_integer_below(5) < 2;
        let ally_has_key = self.rng.roll_one_in_n_chance(3);
        let room_index = if warden_has_key { self.rng.pick_random(&empty_indices) } else { self.pick_lit_room(region) };
        let npc_template =
            self.rng.draw_without_replacement(&format!("{} wardens", region.name), &region.template.wardens);
        let warden_place = if warden_has_key { &region.rooms[room_index] } else { region.get_gate_room_key() };
        let warden = self.add_foe(npc_template, FoeRank::Strong, warden_place);
        self.adventure.places[warden_place].track = Some(Track::Anxiety1);
        let mut then = Vec::new();
        let (dialogue_templates, hint) = if warden_has_key {
            self.adventure.people[&warden].items.push(key.clone());
            let can_take_key = Condition::from_predicates([
                Predicate::Swayed(warden.clone()),
                Predicate::Holds { person: warden.clone(), item: key.clone() },
            ]);
            self.add_trigger(can_take_key, &format!("The {} is yours.", gate.key.name), vec![Command::Take(key)]);
            (&lines.key_held, "A foe {where} has the {key}. Beat them, or win them over.")
        } else if ally_has_key {
            self.adventure.people[ally].items.push(key.clone());
            then.push(Command::Take(key));
            (&lines.key_given, "Ask them about the {gate}, and they will give you the {key}.")
        } else {
            self.hide_items_in_room_container(region, room_index, vec![key]);
            (&lines.key_hidden, "The {key} is {where}. Look inside things.")
        };
        if !warden_has_key {
            self.get_exit_mut(region.get_gate_room_key(), destination).guard = Some(warden);
        }
        let key_location = self.format_room_direction_for_dialogue(region, room_index);
        let values = [("gate", gate.way.as_str()), ("key", &gate.key.name), ("where", &key_location)];
        let speech = self.render_dialogue_line("keys", dialogue_templates, &values);
        let topic = self.add_dialogue_topic(ally, "way_on", format!("the {}", gate.way), speech);
        topic.aka.extend(["key".into(), "way through".into(), "gate".into(), "lock".into()]);
        topic.then = CommandBatch::from_each_command(then);
        let hint_location = self.format_room_direction_for_hint(region, room_index);
        self.render_template(hint, &[("gate", &gate.way), ("key", &gate.key.name), ("where", &hint_location)])
    }

    /// Adds a hidden exit past the gate, revealed by Perception, or by the ally once helped or swayed.
    fn add_hidden_gate_bypass_exit(&mut self, region: &GeneratedRegion, bypass_destination: &PlaceId) {
        let bypass = &region.template.bypass;
        let room_index = region.layout.get_gate_bypass_room_index();
        let hidden =
            Some([(Skill::Perception, stat_scaling::get_obstacle_dc(self.get_danger_level(region.index)) + 3)].into());
        let exit =
            Exit { way: bypass.way.clone(), minutes: Some(10), hidden, found: bypass.found.clone(), ..Exit::default() };
        self.connect_places(
            &region.rooms[room_index],
            bypass_destination,
            Some(self.heading.get_forward_direction()),
            exit,
        );
        let values = [
            ("gate", region.template.gate.way.as_str()),
            ("way", &bypass.way),
            ("where", &self.format_room_direction_for_dialogue(region, room_index)),
        ];
        let speech = self.render_dialogue_line("bypass", &self.genre.lines.bypass, &values);
        let errand_key = format_side_quest_key(self.get_global_region_index(region.index));
        let topic = self.add_dialogue_topic(&region.ally, "way_round", "another way".into(), speech);
        topic.when = when!(Any(vec![when!(Done(errand_key)), when!(Swayed(region.ally))]));
        topic.then = CommandBatch::from_each_command([Command::Open {
            to: EntityId::from(bypass_destination),
            from: Some(region.rooms[room_index].clone()),
        }]);
    }

    /// Returns the index of a random lit room other than the entry.
    pub fn pick_lit_room(&mut self, region: &GeneratedRegion) -> usize {
        let lit_indices: Vec<usize> = (1..region.rooms.len())
            .filter(|room_index| !self.adventure.places[&region.rooms[*room_index]].dark)
            .collect();
        self.rng.pick_random(&lit_indices)
    }

    /// Puts `items` in the room's cache, creating the cache if there is none.
    pub fn hide_items_in_room_container(&mut self, region: &GeneratedRegion, room_index: usize, items: Vec<ItemId>) {
        let place = &region.rooms[room_index];
        let caches = &region.template.caches;
        let existing_cache = caches.iter().find(|cache| self.adventure.places[place].text.contains(&cache.seen));
        let cache = existing_cache
            .unwrap_or_else(|| self.rng.draw_without_replacement(&format!("{} caches", region.name), caches));
        self.add_searchable_container(
            place,
            cache,
            items.into_iter().map(|item| Command::Put { what: EntityId::from(&item), place: None }).collect(),
        );
    }

    /// Formats the room's direction for the ally, who speaks at the region's entry.
    pub fn format_room_direction_for_dialogue(&self, region: &GeneratedRegion, room_index: usize) -> String {
        format!("{} of here", self.get_room_direction_from_entry(region, room_index))
    }

    /// Formats the room's direction for a hint, which the player can read in any place.
    pub fn format_room_direction_for_hint(&self, region: &GeneratedRegion, room_index: usize) -> String {
        format!("{} of where you entered {}", self.get_room_direction_from_entry(region, room_index), region.name)
    }

    fn get_room_direction_from_entry(&self, region: &GeneratedRegion, room_index: usize) -> &'static str {
        self.heading.get_direction_between(GridPosition::ENTRY, region.layout.rooms[room_index]).as_str()
    }

    pub fn render_dialogue_line(&mut self, rng_key: &str, templates: &[String], values: &[(&str, &str)]) -> String {
        let template = self.rng.draw_without_replacement(rng_key, templates);
        self.render_template(template, values)
    }
}

fn format_side_quest_key(global_index: usize) -> ObjectiveId {
    format!("errand{}", global_index + 1).into()
}

fn create_hazard_exit(region: &RegionTemplate, danger: u16) -> Exit {
    let template = &region.hazard;
    let hazard = Hazard {
        check: [(template.skill, stat_scaling::get_obstacle_dc(danger))].into(),
        text: template.text.clone(),
        then: CommandBatch::from_each_command([Command::Hp(-2 - i32::from(danger) / 3)]),
        avoided: template.avoided.clone(),
    };
    Exit { way: template.way.clone(), hazard: Some(hazard), ..Exit::default() }
}
