//! Moving between screens and games.

use leptos::prelude::*;

use crate::game::Game;
use crate::save::{self, DocumentId, DocumentNumber, LoadedGame, SaveSlot, trash};
use crate::web::platform::storage::Storage::Local;
use crate::web::state::app::AppState;
use crate::web::state::game_session::GameSession;
use crate::web::state::navigation::{HistoryMode, Route, Screen};
use crate::web::state::notifications::create_notification_action;
use crate::web::state::persistence::resolve_game_id_redirects;

impl AppState {
    pub fn navigate_to_screen(self, screen: Screen) {
        self.leave_screen();
        self.navigation.set_route(Route::from_screen(screen), HistoryMode::Push);
    }

    fn leave_screen(self) {
        // Suspending saves the game, and a warning from that save must stay visible.
        self.notifications.clear_transient_notifications();
        if let Some(session) = self.get_session_untracked() {
            session.stop_turn_and_requests();
        }
    }

    /// Shows a `route` from the history, or the library if its game or adventure no longer exists.
    pub(super) fn restore_route(self, mut route: Route) {
        route.game_id = route.game_id.map(resolve_game_id_redirects);
        let current_route = self.navigation.get_route_untracked();
        if current_route
            .is_none_or(|current_route| current_route.screen != route.screen || current_route.game_id != route.game_id)
        {
            self.leave_screen();
            match route.game_id {
                Some(id) => match self.load_game(id) {
                    Some(session) => route.game_id = Some(session.get_game_id()),
                    None => route = Route::default(),
                },
                None if route.screen == Screen::HeroChoice && !self.imports.has_pending_adventure() => {
                    route = Route::default()
                }
                None => {}
            }
        }
        self.navigation.set_route(route, HistoryMode::Replace);
    }

    pub fn resume_game(self, id: DocumentNumber) {
        self.leave_screen();
        if let Some(session) = self.load_game(id) {
            self.navigate_to_game_screen(session, Screen::Game);
        }
    }

    /// Saves `game` under a new id and shows it. An empty `name` stands for the adventure's title.
    pub fn open_new_game(self, game: Game, name: &str, screen: Screen) {
        self.leave_screen();
        let session = self.switch_session_to_game(game, SaveSlot::default());
        self.write_storage(|store| save::rename_game(store, session.get_game_id(), name));
        self.navigate_to_game_screen(session, screen);
    }

    fn navigate_to_game_screen(self, session: GameSession, screen: Screen) {
        let current_route = self.navigation.get_route_untracked().unwrap_or_default();
        // Back should not return to the form that started the game.
        let is_start_screen = matches!(current_route.screen, Screen::WorldSetup(_) | Screen::HeroChoice);
        let mode = if is_start_screen { HistoryMode::Replace } else { HistoryMode::Push };
        self.navigation.set_route(Route { screen, game_id: Some(session.get_game_id()), panel: None }, mode);
    }

    /// Returns `None`, and shows a notification, if the game cannot be opened.
    pub(super) fn load_game(self, id: DocumentNumber) -> Option<GameSession> {
        if !save::is_game_stored(&Local, id) {
            self.notifications.show_info("That game has been deleted for good.", None);
            return None;
        }
        let document = DocumentId::from_game(id);
        if trash::is_trashed(&Local, document) {
            let restore = move || {
                self.restore_from_trash(document);
                self.resume_game(id);
            };
            let text = format!("“{}” is in the trash.", save::read_game_summary(&Local, id).name);
            self.notifications.show_info(&text, create_notification_action("undo", "Restore", restore));
            return None;
        }
        if let Some(session) = self.get_session_untracked().filter(|session| session.is_in_sync_with_save(id)) {
            return Some(session);
        }
        let loaded = save::load_game(&Local, id).inspect_err(|error| self.notifications.show_warning(error));
        let LoadedGame { game, slot, lost_turn_count, pending_input } = loaded.ok()?;
        let session = self.switch_session_to_game(game, slot);
        session.restore_pending_input(&pending_input);
        if lost_turn_count > 0 {
            let lost = format!("The last {lost_turn_count} turns of this save could not be read.");
            self.notifications.show_warning(format!("{lost} You are playing a copy from before them."));
        }
        Some(session)
    }

    fn switch_session_to_game(self, game: Game, slot: SaveSlot) -> GameSession {
        let session = self.get_session_untracked().unwrap_or_else(|| {
            let owner = self.owner.get_value().unwrap_or_default();
            owner.with(|| GameSession::start_session(self, game.clone()))
        });
        if self.session.read_untracked().is_none() {
            self.session.set(Some(session.state));
        }
        session.open_game(game, slot);
        session
    }
}
