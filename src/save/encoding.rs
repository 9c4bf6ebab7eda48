//! The keys of one game, and the encoding of their values.

use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::{DocumentId, DocumentNumber, Timestamp};
use super::{MAX_SAVE_BYTES, Store};
use crate::adventure::Theme;
use crate::protocol::Outcome;

pub(super) const CURRENT_GAME_KEY: &str = "rushlight.current";

/// Lists the records of a game. It is written last, so an interrupted save leaves the previous save intact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SaveManifest {
    #[serde(rename = "turns")]
    pub turn_count: usize,
    /// The number of leading turns that are read from compressed blocks.
    #[serde(rename = "sealed")]
    pub compressed_count: usize,
    /// Counts writes, so that a tab can detect a write by another tab.
    pub revision: u64,
    /// Input that was submitted but not yet interpreted.
    #[serde(rename = "unread")]
    pub pending_input: String,
    // The remaining fields are shown in the list of saved games.
    pub title: String,
    pub place: String,
    pub cover: String,
    pub theme: Option<Theme>,
    pub ended: Option<Outcome>,
    #[serde(default)]
    pub saved_at: Option<Timestamp>,
}

pub(super) fn format_game_key(id: DocumentNumber, part: impl Display) -> String {
    DocumentId::from_game(id).get_key(part)
}

pub(super) fn read_record<T: DeserializeOwned>(store: &dyn Store, key: &str) -> Option<T> {
    serde_json::from_str(&store.get_value(key)?).ok()
}

pub(super) fn read_manifest(store: &dyn Store, id: DocumentNumber) -> Option<SaveManifest> {
    read_record(store, &DocumentId::from_game(id).get_version_key())
}

pub(super) fn write_record(store: &mut dyn Store, key: &str, value: &impl Serialize) -> bool {
    store.set_value(key, &to_json(value))
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map key in a save must be a string")
}

/// Encodes `text` as zlib in base64. The zlib checksum detects a damaged record.
pub(super) fn compress_text(text: &str) -> String {
    STANDARD.encode(compress_to_vec_zlib(text.as_bytes(), 6))
}

pub(super) fn decompress_text(encoded: &str) -> Option<String> {
    let compressed = STANDARD.decode(encoded).ok()?;
    String::from_utf8(decompress_to_vec_zlib_with_limit(&compressed, MAX_SAVE_BYTES).ok()?).ok()
}
