//! Which documents are unsaved, and lookups of stored ones.

use leptos::prelude::*;

use crate::save::{self, DocumentId, DocumentKind, DocumentNumber, Store, drafts, trash};
use crate::web::platform::storage::Storage::{Local, Session};

/// The game that this tab had open last, for a page load that has no history entry, such as an embed's.
const TAB_GAME_KEY: &str = "rushlight.tab-game";

#[derive(Clone, Copy, Default)]
pub struct Persistence {
    /// Notified when any tab has changed a game or a draft.
    pub changed: Trigger,
    /// The documents whose newest state is only in this tab.
    pub(super) unsaved: RwSignal<Vec<DocumentId>>,
    /// Whether the page that embeds this one keeps a copy of the open game.
    pub is_copied_by_host: RwSignal<bool>,
    pub(super) open_game_id: RwSignal<Option<DocumentNumber>>,
}

impl Persistence {
    pub fn is_unsaved(self, id: DocumentId) -> bool {
        self.unsaved.read().contains(&id)
    }

    pub fn list_unsaved(self) -> Vec<DocumentId> {
        self.unsaved.get()
    }

    /// The unsaved documents that closing the tab would lose.
    pub fn list_documents_lost_on_tab_close(self) -> Vec<DocumentId> {
        let mut ids = self.list_unsaved();
        if self.is_copied_by_host.get() {
            let open_game_id = self.open_game_id.get();
            let is_in_progress = |id| {
                let summary = save::read_game_summary(&Local, id);
                summary.turn_count > 0 && summary.ended.is_none()
            };
            ids.retain(|id| {
                id.kind != DocumentKind::Game || (open_game_id != Some(id.number) && is_in_progress(id.number))
            });
        }
        ids
    }

    pub(super) fn set_open_game_id(self, id: DocumentNumber) {
        Session.set_value(TAB_GAME_KEY, &id.to_string());
        self.open_game_id.set(Some(id));
    }
}

pub fn read_document_name(id: DocumentId) -> String {
    match id.kind {
        DocumentKind::Game => save::read_game_summary(&Local, id.number).name,
        DocumentKind::Draft => drafts::extract_title(&drafts::read_draft(&Local, id.number).unwrap_or_default()).into(),
    }
}

pub fn find_last_game_id() -> Option<DocumentNumber> {
    let tab_game_id = Session.get_value(TAB_GAME_KEY).and_then(|id| id.parse().ok());
    let is_listed = |id: &DocumentNumber| {
        save::is_game_stored(&Local, *id) && !trash::is_trashed(&Local, DocumentId::from_game(*id))
    };
    tab_game_id.filter(is_listed).or_else(|| save::get_current_game_id(&Local))
}

fn format_game_id_redirect_key(old_id: DocumentNumber) -> String {
    format!("rushlight.relocated.{old_id}")
}

/// History entries cannot be rewritten, so the tab records that its game `old_id` is now `new_id`.
pub(super) fn record_game_id_redirect(old_id: DocumentNumber, new_id: DocumentNumber) {
    clear_game_id_redirect(new_id);
    Session.set_value(&format_game_id_redirect_key(old_id), &new_id.to_string());
}

pub(super) fn clear_game_id_redirect(old_id: DocumentNumber) {
    Session.remove_key(&format_game_id_redirect_key(old_id));
}

/// The current id of the game that a history entry names `id`.
pub(super) fn resolve_game_id_redirects(mut id: DocumentNumber) -> DocumentNumber {
    while let Some(new_id) = Session.get_value(&format_game_id_redirect_key(id)).and_then(|text| text.parse().ok()) {
        id = new_id;
    }
    id
}
