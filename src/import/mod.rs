//! Converts files that players already own into adventures, companions and lore. `docs/imports.md` describes the results.
//!
//! The page calls only [`own`], [`text`] and the methods of [`ImportedContent`] and [`ImportSummary`]. The code that
//! [`read`] calls runs in the worker, and must stay out of the page's download.

mod additions;
mod archive;
mod character_card;
mod conversion;
mod decorators;
mod detection;
mod dialogue;
mod dungeon;
mod error;
mod fields;
mod html;
mod json;
mod keywords;
mod language;
mod lorebook;
mod macros;
mod markdown;
mod marks;
mod omissions;
mod placeholders;
mod png;
mod punctuation;
mod summary;
mod text_cleanup;
mod traits;

pub use additions::{CardRole, ImportedContent};
pub use conversion::import_file;
pub use detection::{
    Import, MAX_IMPORT_BYTES, MAX_JSON_BYTES, SAVE_LABEL_SEARCH_BYTES, decode_utf8, detect_native_file,
    has_saved_game_marker, normalize_to_nfc,
};
pub use error::{DungeonError, FileError, ImportError};
pub use summary::ImportSummary;
