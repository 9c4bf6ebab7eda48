//! Saved games, in any key-value store. `docs/saves.md` has the format.

mod buffer;
mod catalog;
mod document;
pub mod drafts;
mod encoding;
mod file;
mod format;
mod slot;
mod store;
pub mod trash;

pub use buffer::{BufferedStore, Relocation};
pub use catalog::{
    GameSummary, MAX_NAME_CHARS, find_game_in_progress, get_current_game_id, is_game_stored, list_games,
    read_game_summary, rename_game,
};
pub use document::{DocumentId, DocumentKind, DocumentNumber, Timestamp, erase_document};
pub use file::{Damage, ImportedGame, export_game, export_stored_game, import_game};
pub use file::{TURN_SEPARATOR, TurnRanges, format_header_and_footer, parse_save_file};
pub use format::{LoadError, MAX_SAVE_BYTES};
pub use slot::{LoadedGame, SaveSlot, load_game};
pub use store::Store;
