//! The version and size limit of the save format, and the reasons that a save cannot be loaded.

use crate::import::MAX_IMPORT_BYTES;

pub(super) const FORMAT_VERSION: u64 = 1;
/// The largest save that the page opens: about half a million turns. The terminal has no limit.
pub const MAX_SAVE_BYTES: usize = MAX_IMPORT_BYTES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("That game was saved by a newer Rushlight. It has been left as it is.")]
    NewerFormat,
    #[error("That saved game is damaged and cannot be opened. It has been left as it is.")]
    Damaged,
    #[error("That file is not a saved game from Rushlight.")]
    NotASave,
    #[error("That file is larger than {} MB, the most that the page opens.", MAX_SAVE_BYTES >> 20)]
    TooLarge,
}

/// `version` is the save's `format` field, or `None` if that is missing or not an integer.
pub(super) fn check_format_version(version: Option<u64>) -> Result<(), LoadError> {
    match version {
        Some(FORMAT_VERSION) => Ok(()),
        Some(version) if version > FORMAT_VERSION => Err(LoadError::NewerFormat),
        _ => Err(LoadError::Damaged),
    }
}
