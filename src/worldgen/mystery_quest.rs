//! Builds the quest in which the player deduces the villain's identity from two clues.

use super::chapter_builder::{ChapterBuilder, when};
use super::chapter_layout::ChapterLayout;
use super::genre::{CacheTemplate, Plot};
use super::quest::{QuestGoal, create_defeated_or_swayed_condition};
use crate::adventure::{CustomAction, Secret};
use crate::id::{EntityId, PersonId};
use crate::protocol::{Command, CommandBatch, Skill};
use crate::rules::stat_scaling::FoeRank;
use crate::text::{capitalize_first_letter, split_lowercase_words};

/// All suspects draw from the same answers, so that only the clues identify the culprit.
const ALIBIS: [&str; 3] = [
    "Asleep. Alone, as it happens, and I’ll thank you not to write that down.",
    "Out walking. I often walk. I passed one of the other two, and I notice they haven’t mentioned it.",
    "Here, the whole time. Ask anyone. Well, don’t ask them.",
];
const EXCUSES: [&str; 3] = [
    "That? Half the people here have that. Look about you.",
    "I came by it honestly, and I don’t recall how.",
    "You notice a good deal, for someone who has only just arrived.",
];

/// The names of the flags that record the progress of one chapter's mystery.
struct MysteryFlags {
    region_clue: String,
    lair_clue: String,
    wrong_accusation: String,
    unmasked: String,
}

struct Suspect {
    key: PersonId,
    name: String,
}

impl ChapterBuilder<'_> {
    pub fn build_unmask_quest(&mut self, layout: &ChapterLayout) -> QuestGoal {
        let flags = self.get_mystery_flag_names();
        let culprit_index = self.rng.generate_integer_below(3);
        let clue_location = self.add_clues(layout, culprit_index);
        self.add_accomplice(layout);
        let mut solution_hint = String::new();
        for index in 0..3 {
            let suspect = self.add_suspect(layout, index, index == culprit_index);
            self.add_accuse_suspect_action(layout, &suspect, index == culprit_index);
            if index == culprit_index {
                solution_hint = format!("It is {}.", suspect.name);
            }
        }
        self.add_hint(
            when!(Flag(flags.region_clue)),
            &[&format!("A clue is {clue_location}. Look closely at things.")],
        );
        self.add_hint(when!(Flag(flags.lair_clue)), &["A clue is in the den. Look closely at things."]);
        self.add_hint(
            when!(Flag(flags.unmasked)),
            &["Back where you began, look at each suspect. Only one has both marks.", &solution_hint],
        );
        let hints = vec!["{villain} is unmasked. Fight, or talk them into giving up.".into()];
        QuestGoal {
            text: "Find out who {villain} is, and stop them.".into(),
            when: create_defeated_or_swayed_condition(&layout.villain),
            cleanup_commands: Vec::new(),
            hints,
        }
    }

    fn get_mystery_flag_names(&self) -> MysteryFlags {
        let number = self.number;
        MysteryFlags {
            region_clue: format!("clue{number}"),
            lair_clue: format!("den{number}"),
            wrong_accusation: format!("wronged{number}"),
            unmasked: format!("unmasked{number}"),
        }
    }

    /// Puts one clue in a random region and one in the lair. Returns the first clue's location, for a hint.
    fn add_clues(&mut self, layout: &ChapterLayout, culprit_index: usize) -> String {
        let [region_clue, lair_clue] = get_suspect_clues(self.plot, culprit_index);
        let flags = self.get_mystery_flag_names();
        let region = &layout.regions[self.rng.generate_integer_below(layout.regions.len())];
        let room_index = self.pick_lit_room(region);
        self.add_searchable_container(
            &region.rooms[room_index],
            region_clue,
            vec![Command::Flag(flags.region_clue.clone())],
        );
        self.add_searchable_container(&layout.lair, lair_clue, vec![Command::Flag(flags.lair_clue.clone())]);
        for (flag, clue, text) in [
            (&flags.region_clue, region_clue, format!("Find a clue in {}.", region.name)),
            (&flags.lair_clue, lair_clue, "Search the den of {villain}.".into()),
        ] {
            let objective =
                self.add_objective(&format!("find_{flag}"), &text, when!(Visited(layout.haven)), when!(Flag(flag)));
            objective.done = format!("Remember it: {}.", clue.mark);
        }
        self.add_shortcut_to_chapter_hub(&layout.lair, &layout.haven, when!(Flag(flags.lair_clue)), "");
        self.format_room_direction_for_hint(region, room_index)
    }

    fn add_accomplice(&mut self, layout: &ChapterLayout) {
        let flags = self.get_mystery_flag_names();
        let last_region = &layout.regions[layout.regions.len() - 1];
        let template =
            self.rng.draw_without_replacement(&format!("{} foes", last_region.name), &last_region.template.foes);
        let accomplice = self.add_foe(template, FoeRank::Weak, &layout.lair);
        self.adventure.people[&accomplice].at = None;
        let text = "Your mistake gave time to send for help.";
        self.add_trigger(
            when!(All(vec![when!(Flag(flags.wrong_accusation)), when!(Flag(flags.unmasked))])),
            text,
            vec![Command::Put { what: EntityId::from(&accomplice), place: None }],
        );
    }

    fn add_suspect(&mut self, layout: &ChapterLayout, index: usize, is_guilty: bool) -> Suspect {
        let plot = self.plot;
        let template = self.get_hub_npc_template(index + 1);
        let suspect = self.add_npc(template, &layout.haven);
        let person = &mut self.adventure.people[&suspect];
        let name = person.name.clone().unwrap_or_else(|| format!("the {}", person.role));
        let [first_mark, second_mark] = get_suspect_clues(plot, index).map(|clue| &clue.mark);
        person.text +=
            &format!("\n{}, the {}, has {first_mark} and {second_mark}.", capitalize_first_letter(&name), person.role);
        person.known = true;
        person.spared = Some("You would want proof first.".into());
        let insight_text = if is_guilty {
            "answers a shade too readily, like someone who has practised"
        } else {
            "is frightened, and not of you"
        };
        let check = [(Skill::Insight, 18)].into();
        person.secrets.push(Secret {
            text: format!("{} {insight_text}.", capitalize_first_letter(&name)),
            check,
            ..Secret::default()
        });
        let alibi = self.rng.draw_without_replacement("alibis", &ALIBIS).to_string();
        let topic = self.add_dialogue_topic(&suspect, "alibi", "where they were".into(), alibi);
        topic.aka = ["where were", "alibi", "night", "trouble", "crime", &plot.villain.name].map(String::from).into();
        let mark_words = get_suspect_clues(plot, index)
            .into_iter()
            .flat_map(|clue| split_lowercase_words(&clue.mark))
            .filter(|word| word.len() > 3 && word != "with");
        let excuse = self.rng.draw_without_replacement("excuses", &EXCUSES).to_string();
        self.add_dialogue_topic(&suspect, "marks", "those marks".into(), excuse).aka.extend(mark_words);
        Suspect { key: suspect, name }
    }

    fn add_accuse_suspect_action(&mut self, layout: &ChapterLayout, suspect: &Suspect, is_guilty: bool) {
        let name = &suspect.name;
        let flags = self.get_mystery_flag_names();
        let (text, then) = if is_guilty {
            let commands = vec![
                Command::Dismiss(suspect.key.clone()),
                Command::Put { what: EntityId::from(&layout.villain), place: None },
                Command::Flag(flags.unmasked.clone()),
            ];
            (self.substitute_plot_placeholders(&self.plot.climax), commands)
        } else {
            let text = format!(
                "{} stares at you, and then, with terrible patience, proves it impossible. Someone else has been listening closely.",
                capitalize_first_letter(name)
            );
            (text, vec![Command::Flag(flags.wrong_accusation)])
        };
        let action = CustomAction {
            label: format!("Accuse {name}"),
            verbs: ["accuse", "unmask", "denounce", "arrest", "confront", "blame", "it was", "it is", "its"]
                .map(String::from)
                .into(),
            on: Some(EntityId::from(&suspect.key)),
            when: when!(
                All(vec![when!(Flag(flags.region_clue)), when!(Flag(flags.lair_clue))]),
                Not(when!(Flag(flags.unmasked)))
            ),
            otherwise: "You have nothing that would make it stick.".into(),
            text,
            then: CommandBatch::from_each_command(then),
            ..CustomAction::default()
        };
        self.adventure.places[&layout.haven].deeds.insert(format!("accuse_{}", suspect.key).into(), action);
    }
}

/// Each suspect has two of the three marks, so two clues leave one.
fn get_suspect_clues(plot: &Plot, suspect_index: usize) -> [&CacheTemplate; 2] {
    [&plot.clues[suspect_index], &plot.clues[(suspect_index + 1) % 3]]
}
