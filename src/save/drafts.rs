//! The editor's drafts. Each is an adventure's text as it was typed, valid or not.

use super::Store;
use super::document::{DocumentId, DocumentKind, DocumentNumber, allocate_document_id, list_documents};
use super::trash::{is_trashed, restore_trashed_document};

const CURRENT_KEY: &str = "rushlight.drafting";

/// The drafts outside the trash, the newest first.
pub fn list_draft_ids(store: &dyn Store) -> Vec<DocumentNumber> {
    let mut ids = list_documents(store);
    ids.retain(|id| id.kind == DocumentKind::Draft && !is_trashed(store, *id));
    ids.iter().rev().map(|id| id.number).collect()
}

/// The draft that was written last, in any tab.
pub fn get_current_draft_id(store: &dyn Store) -> Option<DocumentNumber> {
    let ids = list_draft_ids(store);
    let current_id = store.get_value(CURRENT_KEY).and_then(|id| id.parse().ok());
    current_id.filter(|id| ids.contains(id)).or(ids.first().copied())
}

pub fn read_draft(store: &dyn Store, id: DocumentNumber) -> Option<String> {
    store.get_value(&DocumentId::from_draft(id).get_root_key())
}

/// Returns the draft's id, which is a new one if `id` is `None`. Writing takes a draft out of the trash.
pub fn write_draft(store: &mut dyn Store, id: Option<DocumentNumber>, text: &str) -> DocumentNumber {
    let id = id.map_or_else(|| allocate_document_id(store, DocumentKind::Draft), DocumentId::from_draft);
    store.set_value(&id.get_root_key(), text);
    store.set_value(CURRENT_KEY, &id.number.to_string());
    restore_trashed_document(store, id);
    id.number
}

/// Works on a draft that does not parse.
pub fn extract_title(text: &str) -> &str {
    let value = text.lines().find_map(|line| line.trim().strip_prefix("title")?.trim_start().strip_prefix('='));
    value.map(|title| title.trim().trim_matches(['"', '\''])).filter(|title| !title.is_empty()).unwrap_or("Untitled")
}
