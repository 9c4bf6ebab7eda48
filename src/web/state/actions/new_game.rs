//! Starting a game, or resuming the one that the same link started before.

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::game::{Game, Setup, SetupError};
use crate::gm::GameMasterMode;
use crate::id::HeroId;
use crate::import::ImportSummary;
use crate::save;
use crate::web::platform::random::generate_random_below;
use crate::web::platform::storage::Storage::Local;
use crate::web::platform::url_params::get_query_param;
use crate::web::platform::{clock, http};
use crate::web::state::app::AppState;
use crate::web::state::game_session::GameSession;
use crate::web::state::navigation::{Panel, Screen};
use crate::web::state::notifications::create_notification_action;
use crate::web::state::stored_text::{BACKSTORY_FIELD, HERO_NAME_FIELD, PREMISE_FIELD, clear_stored_text};
use crate::worldgen::{
    ANY_GENRE, DailyWorld, Genre, WorldOptions, WorldSpec, find_best_genre_for_premise, get_daily_world,
};

impl AppState {
    fn start_game(self, setup: Setup) {
        let adventure = self
            .imports
            .collect_imports_for_next_game()
            .append_to_adventure_toml(&setup.adventure)
            .map_err(SetupError::Adventure);
        match adventure.and_then(|adventure| Game::new(Setup { adventure, ..setup })) {
            Ok(game) => {
                if let Some(route) = self.navigation.get_route_untracked()
                    && matches!(route.screen, Screen::WorldSetup(_))
                {
                    clear_stored_text(HERO_NAME_FIELD);
                    clear_stored_text(BACKSTORY_FIELD);
                }
                if self.imports.is_on_custom_premise_screen() {
                    clear_stored_text(PREMISE_FIELD);
                }
                self.imports.clear_imports_for_next_game();
                self.open_new_game(game, "", Screen::Game);
            }
            Err(error) => self.notifications.show_warning(error),
        }
    }

    pub fn start_adventure(self, adventure: String, hero: Option<HeroId>) {
        self.start_game(Setup { adventure, seed: self.choose_seed(), hero, ..Setup::default() });
    }

    /// Starts at once, unless there is a hero to choose or a link has started this adventure before.
    pub(super) fn launch_or_resume_adventure(self, adventure: String, hero_count: usize) {
        if self.navigation.get_route_untracked().is_some() {
            return match hero_count {
                0 | 1 => self.start_adventure(adventure, None),
                _ => self.open_hero_choice_dialog(adventure, None),
            };
        }
        let hero = get_query_param("hero").map(HeroId::from);
        let (linked_text, linked_hero) = (adventure.clone(), hero.clone());
        let is_same_game = move |saved: &Setup| {
            let is_same_hero = linked_hero.is_none() || saved.hero == linked_hero;
            saved.adventure == linked_text && is_same_hero && self.fixed_seed.is_none_or(|seed| saved.seed == seed)
        };
        self.resume_matching_or_start_game(&is_same_game, move || {
            if hero.is_some() || hero_count <= 1 {
                return self.start_adventure(adventure.clone(), hero.clone());
            }
            // A dialog would take the focus from a page that has embedded this one.
            self.imports.set_pending_adventure(adventure.clone(), None);
            self.navigate_to_screen(Screen::HeroChoice);
        });
    }

    pub(super) fn open_hero_choice_dialog(self, adventure: String, summary: Option<ImportSummary>) {
        self.imports.set_pending_adventure(adventure, summary);
        self.navigation.open_panel(Panel::HeroChoice);
    }

    /// With [`ANY_GENRE`] and a premise, the genre is the most similar one.
    /// With a `seed`, a game of that world that is in progress is resumed.
    pub async fn start_or_resume_generated_world(self, genre: String, options: WorldOptions, seed: Option<u64>) {
        if std::mem::replace(&mut *self.is_creating_world.write_value(), true) {
            return;
        }
        let get_screen = || self.navigation.get_route_untracked().map(|route| route.screen);
        let screen = get_screen();
        let spec = self.fetch_world_spec(genre, options).await;
        self.is_creating_world.set_value(false);
        // The player has gone elsewhere during the download.
        if screen != get_screen() {
            return;
        }
        let spec = match spec {
            Ok(spec) => spec,
            Err(error) => return self.notifications.show_warning(error),
        };
        let (genre, options) = (spec.genre.clone(), spec.wish.clone());
        let start = move || {
            let (seed, additions) =
                (seed.unwrap_or_else(|| self.choose_seed()), self.imports.collect_imports_for_next_game());
            match Setup::generate_open_world_excluding_names(spec.clone(), seed, &additions.join_text()) {
                Ok(setup) => self.start_game(setup),
                Err(diagnostics) => {
                    self.notifications.show_warning(format!("{}: {diagnostics}", get_genre_url(&spec.genre)))
                }
            }
        };
        let Some(seed) = seed else { return start() };
        let is_same_world = |saved: &WorldSpec| {
            // A link leaves out the hero's name and backstory.
            let shared_options = WorldOptions { name: String::new(), backstory: String::new(), ..saved.wish.clone() };
            saved.genre == genre && shared_options == options
        };
        self.resume_matching_or_start_game(
            &|saved| saved.seed == seed && saved.world.as_ref().is_some_and(is_same_world),
            start,
        );
    }

    fn resume_matching_or_start_game(
        self,
        is_same_game: &dyn Fn(&Setup) -> bool,
        start: impl Fn() + Send + Sync + 'static,
    ) {
        // A pending companion or lorebook can only be added to a new game.
        let can_resume = !self.imports.has_pending_companions_or_lore();
        let Some(game) = can_resume.then(|| save::find_game_in_progress(&Local, is_same_game)).flatten() else {
            return start();
        };
        self.resume_game(game.id);
        if game.turn_count > 0 {
            let text = format!("You have begun this one before, so it goes on from turn {}.", game.turn_count);
            self.notifications.show_info(&text, create_notification_action("flame", "Start a new game", start));
        }
    }

    /// Today's genre and seed.
    pub fn get_daily_world(self) -> Option<(String, u64)> {
        let genres = &self.config.read_value().genres;
        let DailyWorld { seed, genre_index } = get_daily_world(&clock::get_utc_date(), genres.len());
        Some((genres.get(genre_index)?.clone(), seed))
    }

    async fn fetch_world_spec(self, mut genre: String, options: WorldOptions) -> Result<WorldSpec, String> {
        let (options, config) =
            (options.normalize_and_validate_text_fields().map_err(|error| error.to_string())?, self.config.get_value());
        if genre != ANY_GENRE && !config.genres.contains(&genre) {
            return Err(format!("This site has no such genre. It has {}.", config.genres.join(", ")));
        }
        if genre == ANY_GENRE && !options.premise.is_empty() {
            let mut genres = Vec::new();
            for name in &config.genres {
                if let Ok(text) = fetch_genre_text(name).await
                    && let Ok(tables) = Genre::from_toml(&text)
                {
                    genres.push((name.as_str(), tables));
                }
            }
            genre = find_best_genre_for_premise(&options.premise, genres).into();
        }
        let is_framed = !options.premise.is_empty() && self.models.get_active_mode() != GameMasterMode::Builtin;
        let frame = if is_framed { Some(fetch_genre_text(ANY_GENRE).await?) } else { None };
        Ok(WorldSpec { tables: fetch_genre_text(&genre).await?, frame, genre, wish: options })
    }

    /// The seed from the URL, or a random one of at most nine digits, which is easy to share.
    pub fn choose_seed(self) -> u64 {
        self.fixed_seed.unwrap_or_else(|| generate_random_below(1_000_000_000))
    }
}

impl GameSession {
    /// Starts the same adventure, or another world with the same options.
    pub fn start_new_game_with_same_setup(self) {
        let setup = self.read_game_master_untracked(|game_master| game_master.get_game().get_setup().clone());
        match setup.world {
            Some(spec) => spawn_local(self.app.start_or_resume_generated_world(spec.genre, spec.wish, None)),
            None => self.app.start_adventure(setup.adventure, setup.hero),
        }
    }
}

fn get_genre_url(genre: &str) -> String {
    format!("adventures/genres/{genre}.toml")
}

pub async fn fetch_genre_text(genre: &str) -> Result<String, String> {
    http::download_text_with_url_in_error(&get_genre_url(genre)).await
}
