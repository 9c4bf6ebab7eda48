//! Input that has not been played yet: the typed text and the queue. The text survives a reload.

use leptos::prelude::*;

use crate::actions::{self, Action};
use crate::gm::{GameMaster, PlayerInput, is_undo_command};
use crate::id::EntityId;
use crate::protocol::Command;
use crate::save::Store;
use crate::web::platform::storage::Storage::Session;
use crate::web::state::game_session::GameSession;

/// Joins queued commands. The parser treats it as "then".
const SEPARATOR: &str = "; ";

impl GameSession {
    pub fn get_typed_text(self) -> String {
        self.state.input.typed.get()
    }

    pub fn set_typed_text(self, text: String) {
        self.state.input.typed.set(text);
        self.save_input_to_session_storage();
    }

    pub fn list_queued_inputs(self) -> Vec<PlayerInput> {
        self.state.input.queue.get()
    }

    pub fn submit_text(self, text: String) {
        if is_undo_command(&text) { self.undo_turn() } else { self.submit_input(PlayerInput::Text(text)) }
    }

    /// Shows the actions on the entity `key`. If the only one is to look at it, that is played at once.
    pub fn show_entity_actions(self, key: &EntityId) {
        let mut actions = self.read_game_master_untracked(|game_master| {
            actions::list_available_actions(game_master.get_game().get_world())
        });
        actions.retain(|action| action.entities.contains(key));
        self.app.navigation.close_panel();
        match &actions[..] {
            [] => self.app.notifications.show_info(
                &self.read_game_master_untracked(|game_master| {
                    actions::explain_why_entity_has_no_action(game_master.get_game().get_world(), key)
                }),
                None,
            ),
            [Action { command: look @ Command::Look(_), .. }] => {
                self.submit_input(PlayerInput::Commands(vec![look.clone().into()]))
            }
            _ => self.state.focused_entities.set(vec![key.clone()]),
        }
    }

    /// Plays `input` now, or after the turn in progress if interrupting that would lose any of it.
    pub fn submit_input(self, input: PlayerInput) {
        self.app.navigation.close_game_panel();
        self.state.input.queue.write().push(input);
        self.save_input_to_session_storage();
        self.play_queued_input();
    }

    pub(super) fn play_queued_input(self) {
        if self.state.input.queue.read_untracked().is_empty()
            || self.read_game_master_untracked(GameMaster::would_abort_lose_input_or_prose)
        {
            return;
        }
        let input = self.state.input.queue.write().remove(0);
        self.save_input_to_session_storage();
        Session.remove_key(&self.get_restored_input_storage_key());
        self.start_turn(input);
    }

    /// Moves queued text back into the input field.
    pub fn cancel_queued_inputs(self) {
        if !self.state.input.queue.read_untracked().is_empty() {
            let text = self.join_queued_and_typed_text();
            self.state.input.queue.write().clear();
            self.set_typed_text(text);
        }
    }

    /// Prepends `text` to the input field.
    pub(super) fn prepend_to_input_field(self, text: &str) {
        let typed = self.state.input.typed.get_untracked();
        if !typed.starts_with(text) {
            self.set_typed_text(join_command_texts(&[text, &typed]));
        }
    }

    /// Returns a save's uninterpreted input to the input field, once per tab, so that the player can edit or delete it.
    pub(super) fn restore_pending_input(self, text: &str) {
        let key = self.get_restored_input_storage_key();
        if !text.is_empty() && Session.get_value(&key).as_deref() != Some(text) {
            Session.set_value(&key, text);
            self.prepend_to_input_field(text);
        }
    }

    /// Called when another game is opened.
    pub(super) fn load_input_from_session_storage(self) {
        self.state.input.typed.set(Session.get_value(&self.get_input_storage_key()).unwrap_or_default());
    }

    pub(super) fn save_input_to_session_storage(self) {
        match self.join_queued_and_typed_text() {
            text if text.is_empty() => Session.remove_key(&self.get_input_storage_key()),
            text => {
                Session.set_value(&self.get_input_storage_key(), &text);
            }
        }
    }

    fn join_queued_and_typed_text(self) -> String {
        let (queue, typed) = (self.state.input.queue.read_untracked(), self.state.input.typed.read_untracked());
        let mut texts: Vec<&str> = Vec::new();
        for input in queue.iter() {
            if let PlayerInput::Text(text) = input {
                texts.push(text);
            }
        }
        texts.push(&typed);
        join_command_texts(&texts)
    }

    fn get_restored_input_storage_key(self) -> String {
        format!("rushlight.restored-input.{}", self.get_game_id())
    }

    fn get_input_storage_key(self) -> String {
        format!("rushlight.input.{}", self.get_game_id())
    }
}

fn join_command_texts(texts: &[&str]) -> String {
    texts.iter().copied().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(SEPARATOR)
}
