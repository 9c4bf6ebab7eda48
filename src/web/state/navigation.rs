//! Which screen and panel are shown. Each is a history entry, so Back, Forward and a reload act on them.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::id::PlaceId;
use crate::save::DocumentNumber;
use crate::web::platform::{embed_channel, history, url_params};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    #[default]
    Library,
    /// The start screen of an open world in this genre.
    WorldSetup(String),
    /// The start screen of an adventure that a link named.
    HeroChoice,
    Game,
    /// A game that was started from the editor, and leads back to it.
    TestGame,
    Editor,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    // On any screen.
    ModelSettings,
    Trash,
    HeroChoice,
    RoleChoice,
    // In the library.
    Settings,
    ManageGame(DocumentNumber),
    // In a game.
    CharacterSheet,
    Map,
    Journal,
    Actions,
    Menu,
    Turn(usize),
    // In the editor.
    Drafts,
    /// With the place to start at, if not the adventure's first.
    TestSetup(Option<PlaceId>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    pub screen: Screen,
    /// Set on the two game screens only.
    pub game_id: Option<DocumentNumber>,
    pub panel: Option<Panel>,
}

/// Whether Back returns to the screen that is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HistoryMode {
    Push,
    Replace,
}

#[derive(Clone, Copy, Default)]
pub struct Navigation {
    /// `None` until the first screen is known.
    route: RwSignal<Option<Route>>,
    /// While the page's own `history.back()` is in flight, no entry can be written.
    is_going_back: StoredValue<bool>,
}

impl Route {
    pub fn from_screen(screen: Screen) -> Route {
        Route { screen, game_id: None, panel: None }
    }

    pub fn read_from_history() -> Option<Route> {
        serde_json::from_str(&history::get_entry_state()?).ok()
    }

    fn is_same_page(&self, other: &Route) -> bool {
        self.screen == other.screen && self.game_id == other.game_id
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a route has no maps")
    }
}

impl Navigation {
    /// Calls `on_traverse` with the route that the player reached by Back or Forward.
    pub fn listen_to_history(self, on_traverse: impl Fn(Route) + 'static) {
        window_event_listener(leptos::ev::popstate, move |_| {
            if std::mem::take(&mut *self.is_going_back.write_value()) {
                self.sync_browser_history(HistoryMode::Push);
            } else {
                // Only the static copy of the library leaves an entry with no route.
                on_traverse(Route::read_from_history().unwrap_or_default());
            }
        });
    }

    pub fn get_screen(self) -> Option<Screen> {
        self.route.read().as_ref().map(|route| route.screen.clone())
    }

    pub fn get_panel(self) -> Option<Panel> {
        self.route.read().as_ref()?.panel.clone()
    }

    pub fn get_route_untracked(self) -> Option<Route> {
        self.route.get_untracked()
    }

    pub fn is_in_game(self) -> bool {
        self.get_route_untracked().is_some_and(|route| route.game_id.is_some())
    }

    pub fn open_panel(self, panel: Panel) {
        self.set_panel(Some(panel));
    }

    pub fn close_panel(self) {
        self.set_panel(None);
    }

    /// Leaves open a panel that does not show the game.
    pub(super) fn close_game_panel(self) {
        if !matches!(untrack(|| self.get_panel()), Some(Panel::ModelSettings | Panel::Trash)) {
            self.close_panel();
        }
    }

    /// The game on the screen has been given another id.
    pub(super) fn set_game_id(self, id: DocumentNumber) {
        if let Some(route) = self.get_route_untracked().filter(|route| route.game_id.is_some()) {
            self.set_route(Route { game_id: Some(id), ..route }, HistoryMode::Replace);
        }
    }

    pub(super) fn set_route(self, route: Route, mode: HistoryMode) {
        if self.route.read_untracked().as_ref() != Some(&route) {
            self.route.set(Some(route));
        }
        self.sync_browser_history(mode);
    }

    fn set_panel(self, panel: Option<Panel>) {
        let route = self.get_route_untracked().unwrap_or_default();
        if route.panel != panel {
            self.set_route(Route { panel, ..route }, HistoryMode::Push);
        }
    }

    /// Makes the current history entry match the route. A panel's entry always follows its screen's entry.
    fn sync_browser_history(self, mode: HistoryMode) {
        // A frame shares its host's history, which is not the game's to fill.
        let can_write = !self.is_going_back.get_value() && !embed_channel::is_embedded();
        let Some(route) = self.get_route_untracked().filter(|_| can_write) else { return };
        let mut entry = Route::read_from_history();
        if !entry.as_ref().is_some_and(|entry| entry.is_same_page(&route)) {
            let page = Route { panel: None, ..route.clone() };
            let url = get_history_entry_url(&page.screen, entry.is_none());
            if mode == HistoryMode::Push && entry.is_some_and(|entry| entry.panel.is_none()) {
                history::push_entry(&page.to_json(), &url);
            } else {
                history::replace_entry(&page.to_json(), &url);
            }
            entry = Some(page);
        }
        match (entry.and_then(|entry| entry.panel), &route.panel) {
            (None, None) => {}
            (None, Some(_)) => history::push_entry(&route.to_json(), &url_params::get_current_url()),
            (Some(_), Some(_)) => history::replace_entry(&route.to_json(), &url_params::get_current_url()),
            (Some(_), None) => {
                self.is_going_back.set_value(true);
                history::navigate_history_back();
            }
        }
    }
}

fn get_history_entry_url(screen: &Screen, is_first_entry: bool) -> String {
    match screen {
        Screen::Editor => url_params::get_editor_url(),
        // The link has started no game yet, so a reload should try it again.
        Screen::Library | Screen::HeroChoice if is_first_entry => url_params::get_current_url(),
        _ => url_params::get_url_without_launch_params(),
    }
}
