//! Opening and saving the game of the session, and keeping it in sync with other tabs.

use leptos::prelude::*;

use super::embed;
use crate::game::Game;
use crate::gm::{GameMaster, SessionInput, build_resumed_game_recap};
use crate::save::{self, DocumentId, DocumentNumber, LoadedGame, SaveSlot, Store};
use crate::web::platform::clock::get_timestamp;
use crate::web::platform::storage::Storage::Local;
use crate::web::platform::{embed_channel, speech};
use crate::web::state::app::AppState;
use crate::web::state::game_session::GameSession;
use crate::web::state::persistence::{clear_game_id_redirect, record_game_id_redirect};
use crate::web::state::session_state::SessionState;

const LANGUAGE_KEY: &str = "rushlight.language";

impl GameSession {
    /// The caller must call [`GameSession::open_game`] next.
    pub(super) fn start_session(app: AppState, game: Game) -> GameSession {
        let config = app.config.get_value();
        let session = GameSession { app, state: SessionState::new(game) };
        session.dispatch_session_input(SessionInput::SetLanguage(
            &Local.get_value(LANGUAGE_KEY).or(config.language).unwrap_or_default(),
        ));
        session.apply_pending_model_change();
        Effect::new(move || {
            session.state.session_id.track();
            app.models.check_model_on_game_open(
                app,
                session.read_game_master_untracked(|game_master| !game_master.get_game().get_total_tokens().is_zero()),
            );
        });
        Effect::new(move |previous_run: Option<()>| {
            app.models.active.track();
            session.state.is_model_change_pending.set_value(previous_run.is_some());
            if previous_run.is_some() && !session.read_game_master_untracked(GameMaster::is_turn_output_withheld) {
                session.apply_pending_model_change();
                if app.navigation.is_in_game() {
                    session.prefetch_place_text();
                }
            }
        });
        if embed_channel::is_embedded() {
            embed::start_posting_turns_to_host(session);
        }
        session
    }

    /// Also narrates the latest turn again, in `language`.
    pub fn set_language(self, language: &str) {
        Local.set_value(LANGUAGE_KEY, language);
        self.app.navigation.close_panel();
        self.dispatch_session_input(SessionInput::SetLanguage(language));
        self.retell_turn();
    }

    pub(super) fn open_game(self, game: Game, slot: SaveSlot) {
        let recap = build_resumed_game_recap(&game);
        let is_new = slot.get_id().is_none();
        self.replace_game(game, slot);
        self.state.recap.set(recap);
        if is_new {
            self.save_game();
        } else {
            embed::post_changed_event_to_host(self);
        }
        self.state.slot.with_value(|slot| slot.mark_as_current_game(&mut Local));
        self.app.persistence.set_open_game_id(self.get_game_id());
        clear_game_id_redirect(self.get_game_id());
        self.load_input_from_session_storage();
        self.prefetch_place_text();
    }

    pub(super) fn replace_game(self, game: Game, slot: SaveSlot) {
        speech::cancel_speech();
        // A Redo notification refers to the previous game state.
        self.app.notifications.clear_info_notifications();
        self.dispatch_session_input(SessionInput::OpenGame(Box::new(game)));
        self.state.slot.set_value(slot);
        self.state.recap.set(None);
        self.state.focused_entities.set(Vec::new());
        self.state.session_id.update(|session_id| *session_id += 1);
    }

    pub(super) fn save_game(self) {
        let previous_id = self.state.slot.with_value(SaveSlot::get_id);
        self.app.write_storage(|store| {
            self.read_game_master_untracked(|game_master| {
                self.state.slot.write_value().save_game(store, game_master.get_game(), get_timestamp())
            });
            // A slot that another tab has written to moves to a new id.
            if let Some(old_id) = previous_id.filter(|id| *id != self.get_game_id()) {
                let name = save::read_game_summary(store, old_id).name;
                if save::is_game_stored(store, old_id)
                    && name != save::read_game_summary(store, self.get_game_id()).name
                {
                    save::rename_game(store, self.get_game_id(), &name);
                }
                self.propagate_game_id_change(old_id);
                self.app.show_conflict_copy_warning(DocumentId::from_game(self.get_game_id()));
            }
        });
        embed::post_changed_event_to_host(self);
    }

    pub(super) fn follow_relocation(self, old_id: DocumentNumber, new_id: DocumentNumber) {
        if self.get_game_id() == old_id {
            self.state.slot.write_value().set_id(new_id);
            self.propagate_game_id_change(old_id);
        }
    }

    fn propagate_game_id_change(self, old_id: DocumentNumber) {
        record_game_id_redirect(old_id, self.get_game_id());
        self.app.persistence.set_open_game_id(self.get_game_id());
        self.app.navigation.set_game_id(self.get_game_id());
        self.save_input_to_session_storage();
    }

    /// Two tabs on one game show the same turns. A hidden tab catches up when it is next shown.
    pub(super) fn follow_other_tab(self) {
        let id = self.get_game_id();
        let can_follow = self.app.navigation.is_in_game()
            && !document().hidden()
            && !self.read_game_master_untracked(GameMaster::is_busy);
        if !can_follow || self.is_in_sync_with_save(id) {
            return;
        }
        if let Ok(LoadedGame { game, slot, lost_turn_count: 0, .. }) = save::load_game(&Local, id)
            && slot.get_id().is_some()
        {
            self.app.navigation.close_game_panel();
            // The other tab has played the input that was pending when this one loaded the game.
            if game.get_latest_turn().input == self.state.input.typed.get_untracked() {
                self.set_typed_text(String::new());
            }
            self.replace_game(game, slot);
        }
    }
}
