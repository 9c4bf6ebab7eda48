//! Adds the dungeon's foes, objectives, hints and endings.

use super::story_parser::DungeonStory;
use super::{DungeonBuilder, KeyItem, OUTSIDE_KEY, format_room_key};
use crate::adventure::{Condition, Ending, Hint, Item, Objective, Person, Predicate, Pronoun, SceneryOrTopic};
use crate::protocol::{Outcome, Skill, Track};
use crate::rules::stat_scaling::{self, FoeRank};
use crate::sort::Sort;
use crate::text::{add_indefinite_article, capitalize_first_letter};

const BOSS_KEY: &str = "boss";
const PRIZE_KEY: &str = "prize";
const ROOMS_PER_FOE: usize = 4;
const FOE_ACTIVITIES: [&str; 4] = [
    "has heard you coming, and is waiting.",
    "looks up from something on the floor.",
    "is between you and the far wall, and means to stay there.",
    "was asleep until just now.",
];

impl DungeonBuilder {
    pub(super) fn add_quest(&mut self) {
        let mut rooms: Vec<usize> =
            (0..self.depths.len()).filter(|area_index| self.depths[*area_index].is_some()).collect();
        rooms.sort_stable_by_key(|area_index| {
            (self.floor.areas[*area_index].is_last, self.floor.areas[*area_index].is_room, self.depths[*area_index])
        });
        let lair_index = rooms.pop().expect("the entrance area is always reachable");
        let is_unoccupied_room = |area_index: &&usize| {
            self.floor.areas[**area_index].is_room
                && self.adventure.people.values().all(|person| person.at != Some(format_room_key(**area_index)))
        };
        let foe_areas: Vec<usize> =
            rooms.iter().filter(is_unoccupied_room).skip(1).step_by(ROOMS_PER_FOE).copied().collect();
        for (foe_index, area_index) in foe_areas.into_iter().enumerate() {
            let is_stronger = foe_index % 3 == 2;
            let rank = if is_stronger { FoeRank::Even } else { FoeRank::Weak };
            let mut foe = self.create_foe(&self.story.minion, rank, area_index);
            foe.text = format!(
                "{} {}",
                capitalize_first_letter(&add_indefinite_article(&foe.role)),
                FOE_ACTIVITIES[foe_index % FOE_ACTIVITIES.len()]
            );
            if is_stronger {
                self.adventure.places[&format_room_key(area_index)].items.push("salve".into());
            }
            self.adventure.people.insert(format!("foe{}", foe_index + 1).into(), foe);
        }
        let boss = self.create_foe(&self.story.boss, FoeRank::Boss, lair_index);
        let text = format!(
            "The {} has made this room the heart of the {}, and rises to keep it.",
            boss.role, self.story.building
        );
        self.adventure.people.insert(BOSS_KEY.into(), Person { text, ..boss });
        self.adventure.places[&format_room_key(lair_index)].track = Some(Track::Anxiety1);
        self.add_secret_door_clues();
        self.add_gate_hints();
        self.add_objectives(lair_index);
    }

    fn create_foe(&self, role: &str, rank: FoeRank, area_index: usize) -> Person {
        let can_talk = self.story.can_talk;
        let skills = if can_talk {
            &[Skill::Stealth, Skill::Persuade, Skill::Deception, Skill::Intimidate][..]
        } else {
            &[Skill::Stealth, Skill::Intimidate]
        };
        let mut stats = stat_scaling::create_foe_stats(rank, 1);
        // A morale of 100 means that the foe never surrenders.
        if !can_talk {
            stats.morale = 100;
        }
        Person {
            at: Some(format_room_key(area_index)),
            role: role.into(),
            pronoun: if can_talk { Pronoun::They } else { Pronoun::It },
            hostile: true,
            dc: stat_scaling::create_foe_bypass_dcs(rank, 1, skills),
            gold: if can_talk { 3 + 6 * rank as u16 } else { 0 },
            stats,
            ..Person::default()
        }
    }

    /// Adds scenery to each room with a hidden exit, so that the player knows where to search.
    fn add_secret_door_clues(&mut self) {
        let has_secret = |area_index: &usize| {
            self.adventure
                .places
                .get(&format_room_key(*area_index))
                .is_some_and(|place| place.exits.values().any(|exit| exit.hidden.is_some()))
        };
        for area_index in (0..self.depths.len()).filter(has_secret).collect::<Vec<_>>() {
            let text = "It comes from somewhere that is not a door. A search might find where.".into();
            self.add_scenery(
                area_index,
                "draught",
                "A thin draught stirs the dust.",
                SceneryOrTopic { text, ..SceneryOrTopic::default() },
            );
        }
    }

    fn add_gate_hints(&mut self) {
        let Some(gate) = self.gate.as_ref().filter(|gate| gate.keyhole_count > 0) else { return };
        let far_area = self.floor.links[gate.link_index]
            .ends
            .iter()
            .find(|end| end.area != gate.area_index)
            .map_or(0, |end| end.area);
        let is_unlocked = Condition::from(Predicate::Unlocked {
            from: format_room_key(gate.area_index),
            to: format_room_key(far_area),
        });
        let key_hints = self.keys.iter().map(|KeyItem { item, area_index }| {
            format!(
                "The {} is in the {}.",
                self.adventure.items[item].name,
                self.adventure.places[&format_room_key(*area_index)].name.to_lowercase()
            )
        });
        let first_hint = format!(
            "The {} wants a key for each keyhole. Open things, look under things, and search where there is a draught.",
            gate.name
        );
        let when = Condition::from_predicates([
            Predicate::Visited(format_room_key(gate.area_index)),
            Predicate::Not(is_unlocked),
        ]);
        self.adventure.hints.push(Hint { when, steps: [first_hint].into_iter().chain(key_hints).collect() });
    }

    fn add_objectives(&mut self, lair_index: usize) {
        let adventure = &mut self.adventure;
        let story = &self.story;
        let DungeonStory { boss, building, .. } = story;
        let is_boss_defeated = Condition::from(Predicate::Defeated(BOSS_KEY.into()));
        let boss_objective = Objective {
            text: format!("Defeat the {boss}."),
            when: is_boss_defeated.clone(),
            optional: story.prize.is_some(),
            ..Objective::default()
        };
        let mut add_ending = |outcome, when, text| adventure.endings.push(Ending { outcome, when, text });
        add_ending(
            Outcome::Defeat,
            Condition::default(),
            format!("The {building} keeps you. In time there will be a note about you on somebody’s map."),
        );
        let victory_text = format!(
            "The {building} is quiet at last. You listen for a while, to be sure, and then go to find the daylight."
        );
        let Some(prize) = &story.prize else {
            add_ending(Outcome::Victory, Condition::default(), victory_text);
            adventure.objectives.insert("clear".into(), boss_objective);
            adventure.hints.push(Hint {
                when: Condition::default(),
                steps: vec![format!("The {boss} is in the deepest room. Take each way that you have not taken.")],
            });
            return;
        };
        let exit_text = format!("You come out into the air with the {} under your arm.", prize.name);
        add_ending(
            Outcome::Victory,
            is_boss_defeated,
            format!("{exit_text} Behind you the {building} is empty, and the rumours will have to be about you now."),
        );
        add_ending(
            Outcome::Victory,
            Condition::default(),
            format!("{exit_text} Somewhere behind you the {boss} is finding out. You walk faster."),
        );
        let has_prize = Condition::from(Predicate::Has(PRIZE_KEY.into()));
        let text = format!("Bring the {} out of the {building}.", prize.name);
        adventure.objectives.insert(
            "fetch".into(),
            Objective {
                text,
                when: Condition::from_predicates([Predicate::At(OUTSIDE_KEY.into()), Predicate::Has(PRIZE_KEY.into())]),
                ..Objective::default()
            },
        );
        adventure.objectives.insert("clear".into(), boss_objective);
        let aka = prize.name.split(' ').filter(|word| word.len() > 2).map(String::from).collect();
        adventure.items.insert(
            PRIZE_KEY.into(),
            Item { name: prize.name.clone(), aka, text: prize.text.clone(), ..Item::default() },
        );
        adventure.places[&format_room_key(lair_index)].items.push(PRIZE_KEY.into());
        adventure.hints.push(Hint {
            when: has_prize,
            steps: vec!["Go back to the entrance. The map will walk you there.".into()],
        });
        let steps = vec![format!(
            "The {} is in the deepest room, with the {boss}. Take each way that you have not taken.",
            prize.name
        )];
        adventure.hints.push(Hint { when: Condition::default(), steps });
    }
}
