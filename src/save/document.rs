//! A document is one game or one draft: a group of keys that is stored, trashed and erased as a unit.

use std::fmt::{self, Display};
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Store;
use crate::sort::Sort;

/// The highest id that each kind has been given. It outlives the document, so that an id is never reused.
const LAST_ID_PREFIX: &str = "rushlight.last-id.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DocumentKind {
    Game,
    Draft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DocumentId {
    pub kind: DocumentKind,
    pub number: DocumentNumber,
}

/// The id of a document among those of its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DocumentNumber(pub u32);

/// Seconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub u64);

impl Display for DocumentNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for DocumentNumber {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<DocumentNumber, ParseIntError> {
        text.parse().map(DocumentNumber)
    }
}

impl DocumentKind {
    fn get_name(self) -> &'static str {
        match self {
            DocumentKind::Game => "game",
            DocumentKind::Draft => "draft",
        }
    }
}

impl DocumentId {
    pub fn from_game(number: DocumentNumber) -> DocumentId {
        DocumentId { kind: DocumentKind::Game, number }
    }

    pub fn from_draft(number: DocumentNumber) -> DocumentId {
        DocumentId { kind: DocumentKind::Draft, number }
    }

    /// The document that `key` belongs to, or `None` for a setting.
    pub(super) fn from_key(key: &str) -> Option<DocumentId> {
        let mut segments = key.strip_prefix("rushlight.")?.split('.');
        let name = segments.next()?;
        let kind = [DocumentKind::Game, DocumentKind::Draft].into_iter().find(|kind| kind.get_name() == name)?;
        Some(DocumentId { kind, number: segments.next()?.parse().ok()? })
    }

    pub(super) fn get_root_key(self) -> String {
        format!("rushlight.{}.{}", self.kind.get_name(), self.number)
    }

    pub(super) fn get_key(self, part: impl Display) -> String {
        format!("{}.{part}", self.get_root_key())
    }

    /// The key whose value changes whenever the document's content does.
    pub(super) fn get_version_key(self) -> String {
        match self.kind {
            DocumentKind::Game => self.get_key("tip"),
            DocumentKind::Draft => self.get_root_key(),
        }
    }

    pub(super) fn list_keys(self, store: &dyn Store) -> Vec<String> {
        let mut keys = store.list_keys();
        keys.retain(|key| DocumentId::from_key(key) == Some(self));
        keys
    }
}

/// Every document, trashed or not, in ascending order.
pub(super) fn list_documents(store: &dyn Store) -> Vec<DocumentId> {
    let mut ids: Vec<DocumentId> = store.list_keys().iter().filter_map(|key| DocumentId::from_key(key)).collect();
    ids.sort_stable_by_key(|id| *id);
    ids.dedup();
    ids
}

pub(super) fn allocate_document_id(store: &mut dyn Store, kind: DocumentKind) -> DocumentId {
    let ids = list_documents(store);
    let highest_stored = ids.iter().rfind(|id| id.kind == kind).map_or(0, |id| id.number.0);
    let next_number = highest_stored.max(read_last_allocated_id(store, kind)).checked_add(1).map(DocumentNumber);
    // Only edited storage can hold `u32::MAX`.
    let find_unused_number = || (1..).map(DocumentNumber).find(|&number| !ids.contains(&DocumentId { kind, number }));
    let id = DocumentId { kind, number: next_number.or_else(find_unused_number).unwrap_or_default() };
    reserve_id(store, id);
    id
}

/// Removes the document permanently.
pub fn erase_document(store: &mut dyn Store, id: DocumentId) {
    for key in id.list_keys(store) {
        store.remove_key(&key);
    }
    // Documents from releases that kept no counter have not been reserved yet.
    reserve_id(store, id);
}

fn read_last_allocated_id(store: &dyn Store, kind: DocumentKind) -> u32 {
    store.get_value(&format!("{LAST_ID_PREFIX}{}", kind.get_name())).and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn reserve_id(store: &mut dyn Store, id: DocumentId) {
    if id.number.0 > read_last_allocated_id(store, id.kind) {
        store.set_value(&format!("{LAST_ID_PREFIX}{}", id.kind.get_name()), &id.number.to_string());
    }
}
