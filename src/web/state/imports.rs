//! Imported content that is waiting for a choice, or for the next game.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::navigation::{Navigation, Screen};
use crate::adventure;
use crate::import::{ImportSummary, ImportedContent};
use crate::save::Store;
use crate::web::platform::storage::Storage::Session;
use crate::worldgen::ANY_GENRE;

const PENDING_KEY: &str = "rushlight.pending-import";
const ADVENTURE_KEY: &str = "rushlight.pending-adventure";

/// Stored in the tab, so that it survives a reload.
#[derive(Clone, Copy)]
pub struct Imports {
    pub(super) pending: RwSignal<PendingImport>,
    /// The text of the adventure whose hero is being chosen.
    pub(super) adventure: RwSignal<String>,
    navigation: Navigation,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct PendingImport {
    /// Companions and lore for the next game.
    pub(super) additions: ImportedContent,
    /// The lore of the card that is the next world's premise. Another such card replaces it.
    pub(super) premise_lore: ImportedContent,
    /// Cards and lorebooks whose role is being chosen.
    pub(super) undecided: ImportedContent,
    pub(super) undecided_accounts: Vec<ImportSummary>,
    /// Present if [`Imports::adventure`] was converted from another format.
    pub(super) adventure_account: Option<ImportSummary>,
}

impl Imports {
    pub(super) fn load_imports_from_session_storage(navigation: Navigation) -> Imports {
        let stored = Session.get_value(PENDING_KEY).and_then(|toml| adventure::parse_toml(&toml, |_| Vec::new()).ok());
        let imports = Imports {
            pending: RwSignal::new(stored.unwrap_or_default()),
            adventure: RwSignal::new(Session.get_value(ADVENTURE_KEY).unwrap_or_default()),
            navigation,
        };
        Effect::new(move || match &*imports.pending.read() {
            pending if *pending == PendingImport::default() => Session.remove_key(PENDING_KEY),
            pending => {
                Session.set_value(PENDING_KEY, &adventure::serialize_to_toml(pending));
            }
        });
        imports
    }

    /// Everything that a game started from the current screen will have.
    pub fn collect_imports_for_next_game(self) -> ImportedContent {
        let pending = self.pending.read();
        let mut additions = pending.additions.clone();
        if self.is_on_custom_premise_screen() {
            additions.merge_content(pending.premise_lore.clone());
        }
        additions
    }

    pub(super) fn has_pending_companions_or_lore(self) -> bool {
        let additions = self.collect_imports_for_next_game();
        !additions.companions.is_empty() || !additions.lore.is_empty()
    }

    pub fn clear_imports_for_next_game(self) {
        let mut pending = self.pending.write();
        pending.additions = ImportedContent::default();
        if self.is_on_custom_premise_screen() {
            pending.premise_lore = ImportedContent::default();
        }
    }

    pub(super) fn is_on_custom_premise_screen(self) -> bool {
        matches!(untrack(|| self.navigation.get_screen()), Some(Screen::WorldSetup(genre)) if genre == ANY_GENRE)
    }

    pub fn clear_imports_awaiting_role(self) {
        let mut pending = self.pending.write();
        pending.undecided = ImportedContent::default();
        pending.undecided_accounts.clear();
    }

    /// `None` once their role has been chosen.
    pub fn get_imports_awaiting_role(self) -> Option<(ImportedContent, Vec<ImportSummary>)> {
        let pending = self.pending.read();
        (!pending.undecided_accounts.is_empty())
            .then(|| (pending.undecided.clone(), pending.undecided_accounts.clone()))
    }

    pub fn get_pending_adventure(self) -> (String, Option<ImportSummary>) {
        (self.adventure.get(), self.pending.read_untracked().adventure_account.clone())
    }

    pub(super) fn has_pending_adventure(self) -> bool {
        !self.adventure.read_untracked().is_empty()
    }

    pub(super) fn set_pending_adventure(self, text: String, summary: Option<ImportSummary>) {
        // If the new text does not fit, a reload must not offer the old one.
        Session.remove_key(ADVENTURE_KEY);
        Session.set_value(ADVENTURE_KEY, &text);
        self.pending.write().adventure_account = summary;
        self.adventure.set(text);
    }
}
