//! Builds a chapter's main objective, for each of the five quest kinds.

use super::QuestKind;
use super::chapter_builder::{ChapterBuilder, when};
use super::chapter_layout::{ChapterLayout, SPARED_TEXT};
use crate::adventure::{Condition, CustomAction, Ending, Item, Lock};
use crate::id::{EntityId, ItemId, ObjectiveId, PersonId};
use crate::protocol::{Command, CommandBatch, Outcome};
use crate::rules::stat_scaling::{self, FoeRank};
use crate::text::join_with_conjunction;

/// The text, completion condition and hints of a chapter's main objective.
pub(super) struct QuestGoal {
    pub text: String,
    pub when: Condition,
    /// Commands that remove the quest's items on completion, in an endless world.
    pub cleanup_commands: Vec<Command>,
    pub hints: Vec<String>,
}

impl ChapterBuilder<'_> {
    pub fn build_quest(&mut self) {
        let layout = self.build_chapter_layout();
        let QuestGoal { text, when, mut cleanup_commands, hints } = match self.plot.kind {
            QuestKind::Recover => self.build_recover_quest(&layout),
            QuestKind::Rescue => self.build_rescue_quest(&layout),
            QuestKind::Escape => self.build_escape_quest(&layout),
            QuestKind::Unmask => self.build_unmask_quest(&layout),
            QuestKind::Defeat => self.build_defeat_quest(&layout),
        };
        let bane = self.add_villain_weakness_and_rumours(&layout);
        let key = ObjectiveId::from(format!("quest{}", self.number));
        let ending = self.substitute_plot_placeholders(&self.plot.ending);
        let is_endless = self.adventure.endless;
        let quest = self.add_objective(&key, &text, when!(Visited(layout.haven)), when);
        if is_endless {
            cleanup_commands.push(Command::Erase { what: EntityId::from(&bane), consumed: false });
            quest.done = ending;
            quest.then = CommandBatch::from_each_command(cleanup_commands);
        } else {
            self.adventure.endings.push(Ending { outcome: Outcome::Victory, when: when!(), text: ending });
        }
        // Moves the main objective before the chapter's other objectives, since they are displayed in order.
        let objectives = &mut self.adventure.objectives;
        let errand_index =
            objectives.get_index_of(format!("errand{}", (self.number - 1) * layout.regions.len() + 1).as_str());
        objectives.move_index(objectives.len() - 1, errand_index.unwrap_or(0));
        self.add_hint(when!(Done(key)), &hints.iter().map(String::as_str).collect::<Vec<_>>());
    }

    fn build_recover_quest(&mut self, layout: &ChapterLayout) -> QuestGoal {
        let vault = self.add_room_behind_lair(layout);
        let prize = self.insert_item(format!("prize{}", self.number).into(), &self.plot.prize, Item::default());
        self.adventure.places[&vault].items.push(prize.clone());
        self.add_hint(
            when!(Visited(vault)),
            &["The {prize} is behind {villain}. You can fight, talk or sneak your way to it."],
        );
        self.add_shortcut_to_chapter_hub(&vault, &layout.haven, when!(Has(prize)), &self.plot.climax);
        QuestGoal {
            text: "Take the {prize} from {villain}, and bring it back to where you began.".into(),
            when: when!(At(layout.haven), Has(prize)),
            cleanup_commands: vec![Command::Erase { what: EntityId::from(&prize), consumed: false }],
            hints: vec!["Take the {prize} back by the short cut, beyond the lair.".into()],
        }
    }

    fn build_rescue_quest(&mut self, layout: &ChapterLayout) -> QuestGoal {
        let vault = self.add_room_behind_lair(layout);
        let danger = self.adventure.places[&layout.lair].danger;
        let captive = PersonId::from(format!("captive{}", self.number));
        let freed_flag = format!("freed{}", self.number);
        let quest = ObjectiveId::from(format!("quest{}", self.number));
        let person = self.insert_npc(&captive, &self.plot.captive, Some(&vault));
        person.spared = Some(SPARED_TEXT.into());
        person.follows = Some(when!(Flag(freed_flag), Not(when!(Done(quest)))));
        let lock = Lock {
            lockpicking: Some(stat_scaling::get_obstacle_dc(danger)),
            athletics: Some(stat_scaling::get_obstacle_dc(danger)),
            ..Lock::default()
        };
        self.get_exit_mut(&layout.lair, &vault).lock = Some(lock);
        self.add_trigger(
            create_defeated_or_swayed_condition(&layout.villain),
            "",
            vec![Command::Open { to: EntityId::from(&vault), from: Some(layout.lair.clone()) }],
        );
        let action = CustomAction {
            label: self.substitute_plot_placeholders("Free {captive}"),
            verbs: ["free", "release", "rescue", "untie", "save", "unchain", "come with me", "follow me"]
                .map(String::from)
                .into(),
            on: Some(EntityId::from(&captive)),
            text: self.substitute_plot_placeholders(&self.plot.climax),
            then: CommandBatch::from_each_command([Command::Flag(freed_flag.clone())]),
            ..CustomAction::default()
        };
        self.adventure.places[&vault].deeds.insert("free".into(), action);
        let is_past_villain =
            when!(Any(vec![when!(Visited(vault)), create_defeated_or_swayed_condition(&layout.villain)]));
        self.add_hint(
            is_past_villain,
            &["{captive} is held behind {villain}. Fight or talk, or sneak past and see to the lock."],
        );
        self.add_shortcut_to_chapter_hub(&vault, &layout.haven, when!(Flag(freed_flag)), "");
        QuestGoal {
            text: "Free {captive} from {villain}, and come back together to where you began.".into(),
            when: when!(At(layout.haven), Flag(freed_flag)),
            cleanup_commands: Vec::new(),
            hints: vec!["Free {captive}, who is beyond the lair, and go by the short cut.".into()],
        }
    }

    fn build_escape_quest(&mut self, layout: &ChapterLayout) -> QuestGoal {
        let vault = self.add_room_behind_lair(layout);
        let escaped_flag = format!("fled{}", self.number);
        let mut parts = Vec::new();
        for (region, template) in layout.regions.iter().zip(&self.plot.parts) {
            let part = self.add_item(template, Item::default());
            let room_index = self.pick_lit_room(region);
            self.hide_items_in_room_container(region, room_index, vec![part.clone()]);
            let text = format!("Find the {} in {}.", template.name, region.name);
            self.add_objective(
                &format!("find_{part}"),
                &text,
                when!(Visited(region.get_entry_room_key())),
                when!(Has(part)),
            );
            let location = self.format_room_direction_for_hint(region, room_index);
            let hint = format!("The {} is {location}. Look inside things.", template.name);
            self.add_hint(when!(Any(vec![when!(Has(part)), when!(Flag(escaped_flag))])), &[&hint]);
            parts.push(part);
        }
        self.add_pursuer(layout, &parts[0]);
        let names: Vec<String> = parts.iter().map(|part| format!("the {}", self.adventure.items[part].name)).collect();
        let action = CustomAction {
            label: "Make your escape".into(),
            verbs: ["escape", "fit", "repair", "fix", "launch", "install"].map(String::from).into(),
            when: when!(All(parts.iter().map(|part| when!(Has(part))).collect::<Vec<Condition>>())),
            otherwise: format!("It needs {}.", join_with_conjunction(&names, "and")),
            text: self.substitute_plot_placeholders(&self.plot.climax),
            then: CommandBatch::from_each_command([Command::Flag(escaped_flag.clone())]),
            ..CustomAction::default()
        };
        self.adventure.places[&vault].deeds.insert("escape".into(), action);
        let hints = vec!["You have all that it needs. Go to the very end, past the lair, and make your escape.".into()];
        let cleanup_commands =
            parts.into_iter().map(|item| Command::Erase { what: EntityId::from(&item), consumed: false }).collect();
        QuestGoal {
            text: "Gather what the way out needs, and get past {villain} to it.".into(),
            when: when!(Flag(escaped_flag)),
            cleanup_commands,
            hints,
        }
    }

    /// Adds a foe that appears in the second region if the hero takes `part` before entering that region.
    fn add_pursuer(&mut self, layout: &ChapterLayout, part: &ItemId) {
        let first_region = &layout.regions[0];
        let second_region = &layout.regions[1];
        let template =
            self.rng.draw_without_replacement(&format!("{} foes", first_region.name), &first_region.template.foes);
        let pursuer = self.add_foe(template, FoeRank::Weak, second_region.get_gate_room_key());
        self.adventure.people[&pursuer].at = None;
        let place = Some(second_region.rooms[1].clone());
        let warning =
            "Somewhere behind you an alarm is raised. {villain} knows what you are about, and has sent word ahead.";
        self.add_trigger(
            when!(Has(part), Not(when!(Visited(second_region.get_entry_room_key())))),
            warning,
            vec![Command::Put { what: EntityId::from(&pursuer), place }],
        );
    }

    fn build_defeat_quest(&mut self, layout: &ChapterLayout) -> QuestGoal {
        self.add_trigger(when!(At(layout.lair)), &self.plot.climax, Vec::new());
        let hints = vec![format!(
            "The {} in {{region}} will help against {{villain}}. So will going in unhurt.",
            self.plot.bane.name
        )];
        QuestGoal {
            text: "Put a stop to {villain}.".into(),
            when: create_defeated_or_swayed_condition(&layout.villain),
            cleanup_commands: Vec::new(),
            hints,
        }
    }
}

pub(super) fn create_defeated_or_swayed_condition(villain: &PersonId) -> Condition {
    when!(Any(vec![when!(Defeated(villain)), when!(Swayed(villain))]))
}
