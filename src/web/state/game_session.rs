//! Read access to the open game.

use leptos::prelude::*;

use super::app::AppState;
use super::model_settings::SITE;
use super::session_state::SessionState;
use crate::gm::{GameMaster, GameMasterMode};
use crate::presentation::PlayerView;
use crate::presentation::turn_view::TurnView;
use crate::save::{self, DocumentNumber, SaveSlot};
use crate::web::platform::storage::Storage::Local;

#[derive(Clone, Copy)]
pub struct GameSession {
    pub app: AppState,
    pub state: SessionState,
}

impl AppState {
    /// `None` until a game has been opened.
    pub fn get_session(self) -> Option<GameSession> {
        Some(GameSession { app: self, state: self.session.get()? })
    }

    pub(super) fn get_session_untracked(self) -> Option<GameSession> {
        untrack(|| self.get_session())
    }
}

impl GameSession {
    /// Calls `read`, and subscribes the current observer to changes of the game.
    pub fn read_player_view<T>(self, read: impl FnOnce(PlayerView) -> T) -> T {
        self.state.changed.track();
        self.read_player_view_untracked(read)
    }

    pub fn read_player_view_untracked<T>(self, read: impl FnOnce(PlayerView) -> T) -> T {
        self.read_game_master_untracked(|game_master| read(PlayerView::from_game(game_master.get_game())))
    }

    /// Private to `state`, so that screens cannot reach the world.
    pub(super) fn read_game_master_tracked<T>(self, read: impl FnOnce(&GameMaster) -> T) -> T {
        self.state.changed.track();
        self.read_game_master_untracked(read)
    }

    pub(super) fn read_game_master_untracked<T>(self, read: impl FnOnce(&GameMaster) -> T) -> T {
        self.state.game_master.with_value(read)
    }

    /// Subscribes the current observer to changes of the game and to streamed narration.
    pub fn subscribe_to_streaming_updates(self) {
        self.state.streamed.track();
        self.state.changed.track();
    }

    /// The latest turn, whose index is `index`, with the prose that has arrived so far.
    pub fn build_streaming_turn(self, index: usize) -> TurnView {
        self.subscribe_to_streaming_updates();
        let entries = self.read_game_master_untracked(GameMaster::list_visible_entries);
        self.read_player_view(|view| TurnView {
            entries: view.build_entry_views(&entries),
            ..view.build_turn_view(index)
        })
    }

    pub fn get_mode(self) -> GameMasterMode {
        self.read_game_master_tracked(GameMaster::get_mode)
    }

    pub fn is_busy(self) -> bool {
        self.read_game_master_tracked(GameMaster::is_busy)
    }

    pub fn is_turn_output_withheld(self) -> bool {
        self.read_game_master_tracked(GameMaster::is_turn_output_withheld)
    }

    pub fn can_retell(self) -> bool {
        let has_played = self.read_player_view(|view| view.get_turn_count() > 1);
        has_played && !self.is_turn_output_withheld() && self.read_game_master_tracked(GameMaster::can_retell)
    }

    pub fn get_language(self) -> String {
        self.read_game_master_untracked(|game_master| game_master.get_language().unwrap_or("English").to_string())
    }

    pub fn get_game_id(self) -> DocumentNumber {
        self.state.slot.with_value(SaveSlot::get_id).unwrap_or_default()
    }

    pub fn get_name(self) -> String {
        if save::is_game_stored(&Local, self.get_game_id()) {
            save::read_game_summary(&Local, self.get_game_id()).name
        } else {
            self.read_game_master_untracked(|game_master| game_master.get_game().get_world().adventure.title.clone())
        }
    }

    /// Whether the open game is the save `id`, and no other tab has changed it.
    pub(super) fn is_in_sync_with_save(self, id: DocumentNumber) -> bool {
        self.state.slot.with_value(|slot| slot.get_id() == Some(id) && !slot.is_modified_by_another_tab(&Local))
    }

    /// The error that made the latest turn fall back to the built-in narrator, with a hint.
    pub fn describe_model_error(self) -> Option<String> {
        let (error, connection) = (
            self.read_game_master_tracked(|game_master| game_master.get_last_error().cloned())?,
            self.state.connection.get_value()?,
        );
        let connection = connection.borrow();
        let is_player_model = self.app.models.active.read_untracked().choice != SITE;
        let hint = if is_player_model { format!(" {}", error.get_hint(connection.provider)) } else { String::new() };
        Some(
            connection
                .redact_key(&format!("The model did not answer: {error}. The built-in narrator told this turn.{hint}")),
        )
    }
}
