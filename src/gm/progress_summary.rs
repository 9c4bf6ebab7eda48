//! The recap that a player sees on resuming a game.

use crate::game::Game;
use crate::game::journal::{JournalNote, NoteKind};
use crate::sort::Sort;
use crate::text::lowercase_leading_article;

/// Includes the opening turn. A shorter game needs no recap.
const MIN_TURN_COUNT: usize = 5;
const CANDIDATE_NOTE_COUNT: usize = 8;
const MAX_NOTE_COUNT: usize = 3;

/// The most important recent journal notes, the current place and the next required objective.
pub fn build_resumed_game_recap(game: &Game) -> Option<String> {
    let world = game.get_world();
    if game.get_turns().len() < MIN_TURN_COUNT || world.ended.is_some() {
        return None;
    }
    let mut notes: Vec<&JournalNote> = game
        .get_journal()
        .notes
        .iter()
        .rev()
        .filter(|note| note.kind != NoteKind::Dialogue)
        .take(CANDIDATE_NOTE_COUNT)
        .collect();
    notes.sort_stable_by_key(|note| note.kind);
    notes.truncate(MAX_NOTE_COUNT);
    notes.sort_stable_by_key(|note| note.turn_index);
    let next_objective = world
        .list_known_objectives()
        .find(|known| !known.is_complete && !known.objective.optional)
        .map(|known| format!(" Still to do: {}", known.objective.text));
    let note_texts: String = notes.iter().map(|note| format!("{} ", note.text)).collect();
    Some(format!(
        "Previously… {note_texts}You are at {}.{}",
        lowercase_leading_article(&world.get_current_place().name),
        next_objective.unwrap_or_default()
    ))
}
