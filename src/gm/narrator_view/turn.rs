//! The latest turn. Its events are summarized and not included, because they contain the author's keys.

use super::memory::SceneTexts;
use super::results::ResultsView;
use crate::game::{Entry, Game};
use crate::narration::Passage;
use crate::rules::{Event, ItemLocation, NpcChange, Observation, Roll, WorldFact};

pub struct TurnView<'a> {
    pub input: &'a str,
    /// One for each entry of the turn, at the same index.
    pub entries: Vec<EntryView<'a>>,
    pub visible_passages: Vec<&'a Passage>,
    /// The entry index at which the model's prose will be inserted.
    pub prose_index: usize,
    pub has_commands: bool,
    pub has_moved: bool,
    pub is_small_talk: bool,
    /// The present NPCs that the turn's events involve, in event order.
    pub involved_npc_aliases: Vec<String>,
    /// The first item that the hero took or equipped.
    pub handled_item: Option<ItemView<'a>>,
}

pub enum EntryView<'a> {
    Results(ResultsView),
    Passage { passage: &'a Passage, is_scene_text: bool },
}

pub struct ItemView<'a> {
    pub name: &'a str,
    pub description: &'a str,
}

impl<'a> TurnView<'a> {
    pub fn from_game(game: &'a Game) -> TurnView<'a> {
        let (world, turn) = (game.get_world(), game.get_latest_turn());
        let scene_texts = SceneTexts::from_world(world);
        let build_entry_view = |entry: &'a Entry| match entry {
            Entry::Ruling(result) => EntryView::Results(ResultsView::new(world, &[result])),
            Entry::Passage(passage) => {
                EntryView::Passage { passage, is_scene_text: scene_texts.has_matching_description(&passage.text) }
            }
        };
        let involved_npcs =
            turn.iter_events().filter_map(get_involved_npc).filter_map(|key| world.find_present_npc_id(key));
        let handled_item = turn.iter_events().find_map(|event| match event {
            Event::Item { item, to: ItemLocation::Pack | ItemLocation::Worn(_), .. } => Some(world.get_item(item)),
            _ => None,
        });
        TurnView {
            input: &turn.input,
            entries: turn.entries.iter().map(build_entry_view).collect(),
            visible_passages: turn.iter_visible_passages().collect(),
            prose_index: turn.find_model_prose_insert_index(),
            has_commands: turn.iter_batch_results().next().is_some(),
            has_moved: turn.iter_events().any(|event| matches!(event, Event::Moved(_))),
            is_small_talk: turn.is_small_talk(),
            involved_npc_aliases: involved_npcs.map(|key| world.get_npc_alias_for_llm(key)).collect(),
            handled_item: handled_item.map(|item| ItemView { name: &item.name, description: &item.text }),
        }
    }
}

fn get_involved_npc(event: &Event) -> Option<&str> {
    match event {
        Event::Showed(
            Observation::Person(who)
            | Observation::Greeting(who)
            | Observation::NoAnswer(who)
            | Observation::Topic { person: who, .. },
        ) => Some(who),
        Event::Marked(WorldFact::Named(who)) => Some(who),
        Event::Rolled(Roll { subject, .. }) => Some(subject),
        Event::Person { who, change } if *change != NpcChange::Disengaged => Some(who),
        Event::Item { from: ItemLocation::Stall(who), .. }
        | Event::Item { to: ItemLocation::Stall(who) | ItemLocation::Hands(who), .. } => Some(who),
        _ => None,
    }
}
