//! Validating the open draft as it changes, and starting test games of it.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::AbortController;

use crate::authoring::{self, AdventureOutline, ValidationResult};
use crate::game::{Game, Setup};
use crate::id::{HeroId, PlaceId};
use crate::save::{self, DocumentId, Store, trash};
use crate::web::platform::clock::get_timestamp;
use crate::web::platform::worker;
use crate::web::state::app::AppState;
use crate::web::state::navigation::Screen;

const VALIDATION_FAILED_MESSAGE: &str = "The checker could not be run. Check your connection; your draft is safe.";
const DEBOUNCE_MS: u32 = 250;
/// Starting a test discards the games with this name. A renamed test game is kept.
const TEST_GAME_NAME: &str = "Workshop test";

#[derive(Clone, Copy)]
pub struct DraftValidator {
    pub app: AppState,
    /// `None` until the first validation has finished.
    pub report: RwSignal<Option<ValidationResult>>,
    abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
}

impl DraftValidator {
    pub fn new(app: AppState) -> DraftValidator {
        let validator =
            DraftValidator { app, report: RwSignal::default(), abort_controller: StoredValue::new_local(None) };
        if app.draft.text.read_untracked().is_none() {
            request_animation_frame(move || app.open_latest_draft());
        }
        Effect::new(move |was_open: Option<bool>| {
            let is_open = app.draft.text.read().is_some();
            validator.cancel_validation();
            if is_open {
                spawn_local(validator.validate_draft(if was_open == Some(true) { DEBOUNCE_MS } else { 0 }));
            }
            is_open
        });
        on_cleanup(move || validator.cancel_validation());
        validator
    }

    fn cancel_validation(self) {
        if let Some(abort_controller) = self.abort_controller.try_get_value().flatten() {
            abort_controller.abort();
        }
    }

    async fn validate_draft(self, delay_ms: u32) {
        let Ok(abort_controller) = AbortController::new() else { return };
        let signal = abort_controller.signal();
        self.cancel_validation();
        self.abort_controller.try_set_value(Some(abort_controller));
        TimeoutFuture::new(delay_ms).await;
        if signal.aborted() || self.report.is_disposed() {
            return;
        }
        let response = worker::call_authoring_worker(&self.app.draft.get_text_untracked().into(), Some(&signal)).await;
        match response.and_then(|response| authoring::parse_validation_result(&response).ok()) {
            _ if signal.aborted() => {}
            None => self.app.notifications.show_warning(VALIDATION_FAILED_MESSAGE),
            Some(result) => {
                // A draft that does not parse has no outline, so the previous one is kept.
                let outline = result.outline.or_else(|| self.report.write().take()?.outline);
                self.report.set(Some(ValidationResult { outline, ..result }));
            }
        }
    }

    pub fn get_outline(self) -> AdventureOutline {
        self.report.read().as_ref().and_then(|report| report.outline.clone()).unwrap_or_default()
    }

    pub fn start_test_game(self, hero: Option<HeroId>, at: Option<PlaceId>) {
        let app = self.app;
        match Game::new(Setup {
            adventure: app.draft.get_text_untracked(),
            seed: app.choose_seed(),
            hero,
            at,
            world: None,
        }) {
            Ok(game) => {
                app.write_storage(discard_test_games);
                app.open_new_game(game, TEST_GAME_NAME, Screen::TestGame);
            }
            Err(error) => app.notifications.show_warning(format!(
                "It cannot be played yet.\n{}",
                error.to_string().lines().next().unwrap_or_default()
            )),
        }
    }
}

/// Erases unplayed test games, and moves played ones to the trash.
fn discard_test_games(store: &mut dyn Store) {
    for game in save::list_games(store).into_iter().filter(|game| game.name == TEST_GAME_NAME) {
        match game.turn_count {
            0 => save::erase_document(store, DocumentId::from_game(game.id)),
            _ => trash::move_to_trash(store, DocumentId::from_game(game.id), get_timestamp()),
        }
    }
}
