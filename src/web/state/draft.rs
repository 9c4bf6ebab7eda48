//! The draft that is open in the editor.

use leptos::prelude::*;

use crate::save::{DocumentNumber, Store, drafts};
use crate::web::platform::storage::Storage::{Local, Session};

/// Each tab keeps its own draft across a reload.
pub(super) const TAB_DRAFT_KEY: &str = "rushlight.tab-draft";

#[derive(Clone, Copy, Default)]
pub struct Draft {
    pub(super) id: StoredValue<Option<DocumentNumber>>,
    /// `None` until a draft has been opened.
    pub text: RwSignal<Option<String>>,
}

impl Draft {
    pub fn get_id(self) -> Option<DocumentNumber> {
        self.id.get_value()
    }

    pub fn get_text_untracked(self) -> String {
        self.text.get_untracked().unwrap_or_default()
    }

    pub(super) fn set_id(self, id: DocumentNumber) {
        self.id.set_value(Some(id));
        Session.set_value(TAB_DRAFT_KEY, &id.to_string());
    }

    pub(super) fn follow_relocation(self, old_id: DocumentNumber, new_id: DocumentNumber) {
        if self.get_id() == Some(old_id) {
            self.set_id(new_id);
        }
    }

    /// Two tabs on one draft show the same text, so neither overwrites what the other typed.
    pub(super) fn follow_other_tab(self) {
        let stored_text = self.get_id().and_then(|id| drafts::read_draft(&Local, id));
        if stored_text.is_some() && stored_text != self.text.get_untracked() {
            self.text.set(stored_text);
        }
    }
}
