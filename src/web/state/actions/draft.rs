//! Opening, writing and exporting drafts.

use leptos::prelude::*;

use crate::save::{DocumentId, DocumentNumber, Store, drafts};
use crate::web::platform::storage::Storage::{Local, Session};
use crate::web::state::app::AppState;
use crate::web::state::draft::TAB_DRAFT_KEY;
use crate::web::state::navigation::Screen;

const TEMPLATE: &str = include_str!("../draft_template.toml");

impl AppState {
    pub fn open_adventure_in_editor(self, text: String) {
        self.navigate_to_screen(Screen::Editor);
        self.open_new_draft(text);
    }

    /// Opens a stored draft instead if it has the same text.
    pub fn open_new_draft(self, text: String) {
        let text = text.replace("\r\n", "\n");
        let has_same_text = |id: &DocumentNumber| drafts::read_draft(&Local, *id).as_ref() == Some(&text);
        self.draft.id.set_value(drafts::list_draft_ids(&Local).into_iter().find(has_same_text));
        self.write_draft(text);
    }

    pub fn open_template_draft(self) {
        self.open_new_draft(TEMPLATE.into());
    }

    pub fn open_stored_draft(self, id: DocumentNumber) {
        if let Some(text) = drafts::read_draft(&Local, id) {
            self.draft.set_id(id);
            self.write_draft(text);
        }
    }

    /// This tab's draft, or else the one that any tab wrote last, or else the template.
    pub fn open_latest_draft(self) {
        let tab_draft_id = Session.get_value(TAB_DRAFT_KEY).and_then(|id| id.parse().ok());
        let tab_draft_id = tab_draft_id.filter(|id| drafts::list_draft_ids(&Local).contains(id));
        match tab_draft_id.or_else(|| drafts::get_current_draft_id(&Local)) {
            Some(id) => self.open_stored_draft(id),
            None => self.open_template_draft(),
        }
    }

    pub fn write_draft(self, text: String) {
        self.write_storage(|store| self.draft.set_id(drafts::write_draft(store, self.draft.get_id(), &text)));
        self.draft.text.set(Some(text));
    }

    pub fn export_draft(self) {
        if let Some(id) = self.draft.get_id() {
            self.export_document(DocumentId::from_draft(id));
        }
    }
}
