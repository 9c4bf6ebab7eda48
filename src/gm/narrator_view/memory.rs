//! The sources that retrieval searches: the transcript, the journal, and the lore that has been unlocked.

use crate::adventure::Lore;
use crate::game::journal::{NoteKind, is_npc_mentioned};
use crate::game::{Game, Turn};
use crate::id::EntityId;
use crate::narration::Passage;
use crate::rules::World;
use crate::text::split_lowercase_words;

/// The text of the recent turns. It borrows them to avoid a copy for each request, and gives no access to their events.
pub struct TranscriptView<'a> {
    turns: &'a [Turn],
    scene_texts: SceneTexts<'a>,
}

/// What the player typed and read in one turn.
#[derive(Clone, Copy)]
pub struct TurnText<'a>(&'a Turn);

/// The descriptions of the current place and its NPCs. They are private, because in the dark they are still secret.
pub(super) struct SceneTexts<'a> {
    place_text: &'a str,
    npc_descriptions: Vec<&'a str>,
}

pub struct MemoryView<'a> {
    pub pinned_note: Option<&'a str>,
    /// The journal notes about this place, the NPCs in it, and the NPCs and items that the latest input names.
    pub related_notes: Vec<NoteView<'a>>,
    /// The name of the NPC that the hero is talking to, if the hero knows it.
    pub focused_npc_name: Option<&'a str>,
    /// The words in the names of the NPCs, items, scenery and exits that the hero can refer to.
    pub entity_words: Vec<String>,
}

pub struct NoteView<'a> {
    pub turn_index: usize,
    pub kind: NoteKind,
    pub text: &'a str,
}

pub struct LoreView<'a> {
    /// The entries whose `when` condition is true.
    pub entries: Vec<&'a Lore>,
    /// The words in the known names of the NPCs who are present.
    pub npc_name_words: Vec<String>,
}

impl<'a> TranscriptView<'a> {
    pub fn from_game(game: &'a Game) -> TranscriptView<'a> {
        TranscriptView {
            turns: game.get_recent_searchable_turns(),
            scene_texts: SceneTexts::from_world(game.get_world()),
        }
    }

    pub fn get_latest_input(&self) -> &'a str {
        self.turns.last().map_or("", |turn| &turn.input)
    }

    /// Every turn but the latest `recent_count`, oldest first.
    pub fn iter_older_turns(
        &self,
        recent_count: usize,
    ) -> impl DoubleEndedIterator<Item = TurnText<'a>> + ExactSizeIterator {
        self.turns[..self.turns.len().saturating_sub(recent_count)].iter().map(TurnText)
    }

    /// Whether `text` repeats the description of the current place or of an NPC in it.
    pub fn is_scene_text(&self, text: &str) -> bool {
        self.scene_texts.has_matching_description(text)
    }
}

impl<'a> TurnText<'a> {
    pub fn get_input(self) -> &'a str {
        &self.0.input
    }

    pub fn iter_passages(self) -> impl DoubleEndedIterator<Item = &'a Passage> {
        self.0.iter_visible_passages()
    }
}

impl SceneTexts<'_> {
    pub(super) fn from_world(world: &World) -> SceneTexts<'_> {
        let descriptions = world.list_present_npcs().map(|key| world.get_npc_description(key).trim());
        SceneTexts {
            place_text: world.get_place_text().trim(),
            npc_descriptions: descriptions.filter(|text| !text.is_empty()).collect(),
        }
    }

    pub(super) fn has_matching_description(&self, text: &str) -> bool {
        text == self.place_text || self.npc_descriptions.iter().any(|description| text.ends_with(description))
    }
}

impl MemoryView<'_> {
    pub fn from_game(game: &Game) -> MemoryView<'_> {
        let world = game.get_world();
        let input_words = split_lowercase_words(&game.get_latest_turn().input);
        let mut related_notes = Vec::new();
        for note in &game.get_journal().notes {
            if note.kind != NoteKind::Meeting
                && note.related_keys.iter().any(|key| is_entity_present_or_mentioned(world, key, &input_words))
            {
                related_notes.push(NoteView { turn_index: note.turn_index, kind: note.kind, text: &note.text });
            }
        }
        let entities =
            [world.list_known_npcs(), world.list_known_items(), world.list_known_scenery(), world.list_known_exits()]
                .concat();
        MemoryView {
            pinned_note: game.get_pinned_note(),
            related_notes,
            focused_npc_name: world.focused_npc.as_ref().and_then(|key| world.get_known_npc_name(key)),
            entity_words: entities
                .iter()
                .flat_map(|entity| &entity.names)
                .flat_map(|name| split_lowercase_words(name))
                .collect(),
        }
    }
}

impl LoreView<'_> {
    pub fn from_world(world: &World) -> LoreView<'_> {
        let names = world.list_present_npcs().filter_map(|key| world.get_known_npc_name(key));
        let imported_npcs = world.list_present_npcs().map(|key| world.get_npc(key)).filter(|npc| npc.imported);
        let nicknames = imported_npcs.flat_map(|npc| &npc.aka).map(String::as_str);
        LoreView {
            entries: world.adventure.lore.iter().filter(|lore| world.evaluate_condition(&lore.when)).collect(),
            npc_name_words: names.chain(nicknames).flat_map(split_lowercase_words).collect(),
        }
    }
}

/// Whether `key` is the current place, an NPC who is present, or an NPC or item that `input_words` name.
fn is_entity_present_or_mentioned(world: &World, key: &EntityId, input_words: &[String]) -> bool {
    if let Some(npc) = world.adventure.find_person_id(key) {
        world.is_npc_present(npc) || is_npc_mentioned(world, npc, input_words)
    } else if let Some(item) = world.adventure.items.get(key.as_str()) {
        split_lowercase_words(&item.name).last().is_some_and(|noun| input_words.contains(noun))
    } else {
        world.current_place == key.as_str()
    }
}
