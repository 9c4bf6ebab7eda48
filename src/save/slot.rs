//! One game in the store: a header that is written once, compressed blocks of old turns, and one record per recent turn.
//! The cost of saving a turn is therefore independent of the game's length.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Store;
use super::document::{DocumentId, DocumentKind, DocumentNumber, Timestamp, allocate_document_id, erase_document};
use super::encoding::{
    CURRENT_GAME_KEY, SaveManifest, compress_text, decompress_text, format_game_key, read_manifest, read_record,
    to_json, write_record,
};
use super::format::{FORMAT_VERSION, LoadError, check_format_version};
use super::trash::restore_trashed_document;
use crate::game::{Game, Setup, Turn};

const TURNS_PER_BLOCK: usize = 32;
/// This many of the latest turns stay uncompressed, so that a typical undo rewrites no block.
const MIN_UNCOMPRESSED_TURN_COUNT: usize = 8;

/// A game's location in the store, and which of its turns are already stored.
#[derive(Clone, Debug, Default)]
pub struct SaveSlot {
    /// The id, and the manifest as last read or written. `None` until the first save.
    stored: Option<(DocumentNumber, SaveManifest)>,
    /// The number of leading turns whose stored records are current, except those in `edited_indices`.
    synced_count: usize,
    edited_indices: BTreeSet<usize>,
}

#[derive(Debug)]
pub struct LoadedGame {
    pub game: Game,
    pub slot: SaveSlot,
    /// Turns that could not be read. If there are any, `slot` is a new slot and the damaged one is not modified.
    pub lost_turn_count: usize,
    /// The player's input, if the page closed before it was interpreted.
    pub pending_input: String,
}

fn format_block_key(id: DocumentNumber, block_index: usize) -> String {
    format_game_key(id, format!("block{block_index}"))
}

/// A game's records, as JSON.
pub(super) struct StoredRecords {
    pub setup: String,
    pub turns: Vec<String>,
    manifest: Option<SaveManifest>,
}

fn read_setup_json(store: &dyn Store, id: DocumentNumber) -> Result<String, LoadError> {
    let header: Value = read_record(store, &format_game_key(id, "head")).ok_or(LoadError::Damaged)?;
    check_format_version(header["format"].as_u64())?;
    header["setup"].as_str().and_then(decompress_text).ok_or(LoadError::Damaged)
}

pub(super) fn read_setup(store: &dyn Store, id: DocumentNumber) -> Result<Setup, LoadError> {
    serde_json::from_str(&read_setup_json(store, id)?).map_err(|_| LoadError::Damaged)
}

pub(super) fn read_stored_records(store: &dyn Store, id: DocumentNumber) -> Result<StoredRecords, LoadError> {
    let setup = read_setup_json(store, id)?;
    let manifest: Option<SaveManifest> = read_manifest(store, id);
    // Without a manifest, records are read in order until one is missing.
    let (turn_count, compressed_count) =
        manifest.as_ref().map_or((usize::MAX, usize::MAX), |manifest| (manifest.turn_count, manifest.compressed_count));
    let mut turns = Vec::new();
    for block in (0..compressed_count.div_ceil(TURNS_PER_BLOCK))
        .map_while(|index| decompress_text(&store.get_value(&format_block_key(id, index))?))
    {
        turns.extend(block.lines().map(String::from));
    }
    turns.truncate(compressed_count);
    turns.extend((turns.len()..turn_count).map_while(|index| store.get_value(&format_game_key(id, index))));
    Ok(StoredRecords { setup, turns, manifest })
}

pub fn load_game(store: &dyn Store, id: DocumentNumber) -> Result<LoadedGame, LoadError> {
    let StoredRecords { setup, turns, manifest } = read_stored_records(store, id)?;
    let setup: Setup = serde_json::from_str(&setup).map_err(|_| LoadError::Damaged)?;
    let turns: Vec<Turn> = turns.iter().map_while(|turn| serde_json::from_str(turn).ok()).collect();
    let parsed_count = turns.len();
    let game = Game::from_turns(setup, turns).map_err(|_| LoadError::Damaged)?;
    let intact_count = game.get_turns().len().min(parsed_count);
    let lost_turn_count =
        manifest.as_ref().map_or(parsed_count, |manifest| manifest.turn_count).saturating_sub(intact_count);
    let manifest =
        manifest.filter(|manifest| manifest.turn_count == intact_count && manifest.compressed_count <= intact_count);
    let pending_input = manifest.as_ref().map(|manifest| manifest.pending_input.clone()).unwrap_or_default();
    let slot = manifest
        .map(|manifest| SaveSlot {
            stored: Some((id, manifest)),
            synced_count: intact_count,
            edited_indices: BTreeSet::new(),
        })
        .unwrap_or_default();
    Ok(LoadedGame { game, slot, lost_turn_count, pending_input })
}

impl SaveSlot {
    pub fn get_id(&self) -> Option<DocumentNumber> {
        self.stored.as_ref().map(|(id, _)| *id)
    }

    /// Follows a [`Relocation`](super::Relocation) of this game.
    pub fn set_id(&mut self, new_id: DocumentNumber) {
        if let Some((id, _)) = &mut self.stored {
            *id = new_id;
        }
    }

    /// Makes this the game that a new tab opens.
    pub fn mark_as_current_game(&self, store: &mut dyn Store) {
        if let Some(id) = self.get_id() {
            write_record(store, CURRENT_GAME_KEY, &id);
        }
    }

    /// Whether another tab has written to this slot since this one did.
    pub fn is_modified_by_another_tab(&self, store: &dyn Store) -> bool {
        self.stored.as_ref().is_some_and(|(id, manifest)| read_manifest(store, *id).as_ref() != Some(manifest))
    }

    /// Makes the next save rewrite the turn at `turn_index`.
    pub fn mark_turn_edited(&mut self, turn_index: usize) {
        self.edited_indices.insert(turn_index);
    }

    /// Writes the changes, and returns whether that succeeded. A stale slot is never overwritten: the game moves to a new one.
    pub fn save_game(&mut self, store: &mut dyn Store, game: &Game, now: Timestamp) -> bool {
        if self.is_modified_by_another_tab(store) {
            *self = SaveSlot::default();
        }
        // A turn that has not been interpreted yet is stored only as `pending_input`.
        let is_input_pending = game.get_latest_turn().entries.is_empty();
        let mut turns = game.get_turns();
        if is_input_pending {
            turns = &turns[..turns.len() - 1];
        }
        self.synced_count = self.synced_count.min(turns.len());
        let (world, adventure) = (game.get_world(), &game.get_world().adventure);
        let manifest = SaveManifest {
            turn_count: turns.len(),
            pending_input: if is_input_pending { game.get_latest_turn().input.clone() } else { String::new() },
            title: adventure.title.clone(),
            place: world.get_current_place().name.clone(),
            cover: adventure.get_cover_name().into(),
            theme: adventure.theme,
            ended: world.ended,
            saved_at: Some(now),
            ..SaveManifest::default()
        };
        let is_new = self.stored.is_none();
        let id = self.get_id().unwrap_or_else(|| allocate_document_id(store, DocumentKind::Game).number);
        let build_header = || json!({ "format": FORMAT_VERSION, "setup": compress_text(&to_json(game.get_setup())) });
        let is_saved = (!is_new || write_record(store, &format_game_key(id, "head"), &build_header()))
            && self.write_turns(store, id, turns, manifest);
        if is_saved {
            self.mark_as_current_game(store);
            // Another tab may have deleted a game that is still being played here.
            restore_trashed_document(store, DocumentId::from_game(id));
        } else if is_new {
            erase_document(store, DocumentId::from_game(id));
            *self = SaveSlot::default();
        }
        is_saved
    }

    /// Returns false as soon as a write fails.
    fn write_turns(
        &mut self,
        store: &mut dyn Store,
        id: DocumentNumber,
        turns: &[Turn],
        manifest: SaveManifest,
    ) -> bool {
        let mut previous = self.get_stored_manifest();
        // Undone turns must leave the manifest before new turns reuse their keys.
        if self.synced_count < previous.turn_count {
            previous.turn_count = self.synced_count;
            previous.compressed_count = previous.compressed_count.min(self.synced_count);
            if !self.commit_manifest(store, id, previous.clone()) {
                return false;
            }
        }
        // The latest synced turn may have changed since it was stored.
        let first_changed_index = self.synced_count.saturating_sub(1);
        let mut compressed_count = previous.compressed_count.min(first_changed_index);
        let mut block_indices = Vec::new();
        let compressible_block_count = turns.len().saturating_sub(MIN_UNCOMPRESSED_TURN_COUNT) / TURNS_PER_BLOCK;
        for block_index in compressed_count / TURNS_PER_BLOCK..compressible_block_count {
            block_indices.push(block_index);
            compressed_count = (block_index + 1) * TURNS_PER_BLOCK;
        }
        let mut turn_indices: Vec<usize> = (first_changed_index.max(compressed_count)..turns.len()).collect();
        for &turn_index in self.edited_indices.iter().filter(|index| **index < turns.len()) {
            if turn_index < compressed_count {
                block_indices.push(turn_index / TURNS_PER_BLOCK);
            } else {
                turn_indices.push(turn_index);
            }
        }

        for block_index in block_indices {
            let lines: Vec<String> =
                turns.iter().skip(block_index * TURNS_PER_BLOCK).take(TURNS_PER_BLOCK).map(to_json).collect();
            if !store.set_value(&format_block_key(id, block_index), &compress_text(&lines.join("\n"))) {
                return false;
            }
        }
        for turn_index in turn_indices {
            if !write_record(store, &format_game_key(id, turn_index), &turns[turn_index]) {
                return false;
            }
        }
        if !self.commit_manifest(store, id, SaveManifest { compressed_count, ..manifest }) {
            return false;
        }
        self.synced_count = turns.len();
        self.edited_indices.clear();
        true
    }

    /// Writes `manifest`, and then removes the records that it no longer lists. Returns false if the write fails.
    fn commit_manifest(&mut self, store: &mut dyn Store, id: DocumentNumber, mut manifest: SaveManifest) -> bool {
        let previous = self.get_stored_manifest();
        manifest.revision = previous.revision.wrapping_add(1);
        if !write_record(store, &DocumentId::from_game(id).get_version_key(), &manifest) {
            return false;
        }
        for turn_index in previous.compressed_count..previous.turn_count {
            if !(manifest.compressed_count..manifest.turn_count).contains(&turn_index) {
                store.remove_key(&format_game_key(id, turn_index));
            }
        }
        for block_index in
            manifest.compressed_count.div_ceil(TURNS_PER_BLOCK)..previous.compressed_count.div_ceil(TURNS_PER_BLOCK)
        {
            store.remove_key(&format_block_key(id, block_index));
        }
        self.stored = Some((id, manifest));
        true
    }

    /// The default manifest if the game has not been saved yet.
    fn get_stored_manifest(&self) -> SaveManifest {
        self.stored.as_ref().map(|(_, manifest)| manifest.clone()).unwrap_or_default()
    }
}
