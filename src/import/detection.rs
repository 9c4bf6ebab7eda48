//! Detects the kind of a file from its first bytes.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{FileError, ImportSummary, ImportedContent};

/// The size limit in bytes for any imported file. Only a long saved game or an archive of images approaches it.
pub const MAX_IMPORT_BYTES: usize = 256 << 20;
/// The size limit for a text file other than a saved game.
pub const MAX_JSON_BYTES: usize = 64 << 20;
/// A tool that sorts keys puts `format` and `name` before a save's label.
pub const SAVE_LABEL_SEARCH_BYTES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Import {
    /// The source of a Rushlight adventure, not yet validated.
    Adventure(String),
    Save(String),
    /// The source of the adventure generated from a dungeon.
    Dungeon(String, ImportSummary),
    // A page and a worker from different releases must agree on the serialized name.
    #[serde(rename = "Extras")]
    Additions(Box<ImportedContent>, ImportSummary),
}

/// A binary file that can hold a card.
pub(super) enum Container {
    Png,
    Zip,
    Jpeg,
}

pub(super) fn detect_container(bytes: &[u8]) -> Option<Container> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(Container::Png),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Container::Zip),
        [0xff, 0xd8, 0xff, ..] => Some(Container::Jpeg),
        _ => None,
    }
}

/// Returns a Rushlight adventure or save, not yet in NFC, or `None` for a file that needs conversion.
pub fn detect_native_file(bytes: &[u8]) -> Result<Option<Import>, FileError> {
    if bytes.len() > MAX_IMPORT_BYTES {
        return Err(FileError::TooLarge { byte_limit: MAX_IMPORT_BYTES });
    }
    if detect_container(bytes).is_some() {
        return Ok(None);
    }
    if bytes.starts_with(b"RIFF") || bytes.starts_with(b"GIF8") {
        return Err(FileError::NotPng);
    }
    if has_saved_game_marker(bytes) {
        return Ok(Some(Import::Save(get_valid_utf8_prefix(bytes).into())));
    }
    let text = decode_utf8(bytes, MAX_JSON_BYTES)?;
    let start = text.trim_start();
    let is_json_array =
        start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']) || rest.starts_with("[["));
    match start {
        "" => Err(FileError::Empty),
        _ if start.starts_with('{') || is_json_array => Ok(None),
        _ if start.starts_with('<') => Err(FileError::Markup),
        _ if start.starts_with("```") => Err(FileError::CodeFence),
        _ if start.starts_with("//") => Err(FileError::Comment),
        _ if start.contains('=') => Ok(Some(Import::Adventure(text))),
        _ => Err(FileError::UnknownText),
    }
}

/// Decodes UTF-8, without any byte order mark.
pub fn decode_utf8(bytes: &[u8], byte_limit: usize) -> Result<String, FileError> {
    if bytes.len() > byte_limit {
        return Err(FileError::TooLarge { byte_limit });
    }
    let text = str::from_utf8(bytes).map_err(|_| FileError::NotUtf8)?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// Normalizes `text` to NFC. Some editors store an accent as a combining mark, which would not match typed input.
pub fn normalize_to_nfc(text: &str) -> String {
    text.nfc().collect()
}

/// Whether `bytes` start as a saved game does, in any JSON formatting.
pub fn has_saved_game_marker(bytes: &[u8]) -> bool {
    let start = get_valid_utf8_prefix(&bytes[..bytes.len().min(SAVE_LABEL_SEARCH_BYTES)]);
    let compact: String = start.trim_start_matches('\u{feff}').split_whitespace().collect();
    compact.starts_with('{') && compact.contains(r#""rushlight":"savedgame""#)
}

/// A truncated save can end inside a character.
fn get_valid_utf8_prefix(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}
