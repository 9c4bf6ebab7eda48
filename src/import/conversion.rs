//! Passes a file to the converter for its format.

use serde_json::Value;

use super::detection::{self, Container, Import, detect_native_file, normalize_to_nfc};
use super::error::{DungeonError, FileError, ImportError};
use super::omissions::Omissions;
use super::{archive, character_card, dungeon, json, lorebook, png};
use crate::adventure;

/// Detects the format of `bytes` from the content alone, and converts them.
pub fn import_file(bytes: &[u8]) -> Result<Import, ImportError> {
    match detect_native_file(bytes)? {
        Some(Import::Adventure(text)) => return Ok(Import::Adventure(normalize_to_nfc(&text))),
        Some(import) => return Ok(import),
        None => {}
    }
    let mut omissions = Omissions::default();
    let file = match detection::detect_container(bytes) {
        Some(Container::Png) => png::extract_json(bytes, &mut omissions)?,
        Some(Container::Zip) => archive::extract_json(bytes, ImportError::DamagedZip, &mut omissions)?,
        // A CHARX archive can follow a JPEG that serves as its preview.
        Some(Container::Jpeg) => archive::extract_json(bytes, FileError::NotPng.into(), &mut omissions)?,
        None => json::parse_json(bytes)?,
    };
    if file["rushlight"].is_string() {
        return Ok(Import::Save(file.to_string()));
    }
    if file.get("rects").is_some() {
        return convert_dungeon(file);
    }
    let (content, summary) = if character_card::is_card(&file) {
        character_card::convert_card(&file, omissions)?
    } else if lorebook::is_lorebook(&file) {
        lorebook::convert_lorebook(&file, omissions)?
    } else {
        return Err(ImportError::UnknownJson);
    };
    Ok(Import::Additions(Box::new(content), summary))
}

fn convert_dungeon(file: Value) -> Result<Import, ImportError> {
    let (dungeon, summary) = dungeon::import_dungeon(file)?;
    let text = adventure::serialize_to_toml(&dungeon);
    match adventure::load_adventure(&text) {
        Ok(_) => Ok(Import::Dungeon(text, summary)),
        Err(diagnostics) => Err(DungeonError::InvalidAdventure(diagnostics.0[0].format_message_with_hint()).into()),
    }
}
