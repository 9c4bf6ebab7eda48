//! The saved games: listing, finding and naming them.

use std::cmp::Reverse;

use super::Store;
use super::document::{DocumentId, DocumentKind, DocumentNumber, Timestamp, list_documents};
use super::encoding::{CURRENT_GAME_KEY, SaveManifest, format_game_key, read_manifest, read_record};
use super::slot::read_setup;
use super::trash::is_trashed;
use crate::adventure::Theme;
use crate::game::Setup;
use crate::protocol::Outcome;
use crate::sort::Sort;
use crate::text::collapse_whitespace;

pub const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSummary {
    pub id: DocumentNumber,
    pub name: String,
    /// Empty if the save's manifest cannot be read.
    pub place: String,
    /// Not counting the opening.
    pub turn_count: usize,
    pub cover: String,
    pub theme: Option<Theme>,
    pub ended: Option<Outcome>,
    /// `None` for a game that was last saved by a release that recorded no time.
    pub saved_at: Option<Timestamp>,
}

/// The games outside the trash: the one opened last, then the most recently played.
/// A damaged or too new game is included, so that it is not forgotten.
pub fn list_games(store: &dyn Store) -> Vec<GameSummary> {
    let mut ids = list_documents(store);
    ids.retain(|id| id.kind == DocumentKind::Game && !is_trashed(store, *id));
    let mut games: Vec<GameSummary> = ids.into_iter().map(|id| read_game_summary(store, id.number)).collect();
    let current_id = get_current_game_id(store);
    games.sort_stable_by_key(|game| (Some(game.id) != current_id, Reverse((game.saved_at, game.id))));
    games
}

pub fn read_game_summary(store: &dyn Store, id: DocumentNumber) -> GameSummary {
    let SaveManifest { turn_count, title, place, cover, theme, ended, saved_at, .. } =
        read_manifest(store, id).unwrap_or_default();
    let default_name = if title.is_empty() { format!("Game {id}") } else { title };
    let name = store.get_value(&format_game_key(id, "name")).unwrap_or(default_name);
    GameSummary { id, name, place, turn_count: turn_count.saturating_sub(1), cover, theme, ended, saved_at }
}

/// The game that was opened last, in any tab.
pub fn get_current_game_id(store: &dyn Store) -> Option<DocumentNumber> {
    let id = read_record(store, CURRENT_GAME_KEY)?;
    (is_game_stored(store, id) && !is_trashed(store, DocumentId::from_game(id))).then_some(id)
}

/// True for a game in the trash too.
pub fn is_game_stored(store: &dyn Store, id: DocumentNumber) -> bool {
    !DocumentId::from_game(id).list_keys(store).is_empty()
}

/// The most recently played game that has not ended and whose setup satisfies `is_match`.
pub fn find_game_in_progress(store: &dyn Store, is_match: &dyn Fn(&Setup) -> bool) -> Option<GameSummary> {
    let has_matching_setup = |id| read_setup(store, id).is_ok_and(|setup| is_match(&setup));
    list_games(store).into_iter().find(|game| game.ended.is_none() && has_matching_setup(game.id))
}

/// An empty `name` restores the adventure's title.
pub fn rename_game(store: &mut dyn Store, id: DocumentNumber, name: &str) {
    let name: String = collapse_whitespace(name).chars().take(MAX_NAME_CHARS).collect();
    if name.is_empty() {
        store.remove_key(&format_game_key(id, "name"));
    } else {
        store.set_value(&format_game_key(id, "name"), &name);
    }
}
