//! The library: saved games, adventures and open worlds.

pub mod saved_games;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::adventure::{self, Adventure};
use crate::id::HeroId;
use crate::import::Import;
use crate::text::capitalize_first_letter;
use crate::web::components::controls::{
    render_button, render_card_button, render_file_picker, render_icon, render_panel_dialog,
};
use crate::web::components::cover::render_cover_image;
use crate::web::components::notifications::render_notifications;
use crate::web::components::splash::hide_splash;
use crate::web::components::theme::apply_theme;
use crate::web::components::{imports, settings};
use crate::web::platform::http;
use crate::web::state::app::AppState;
use crate::web::state::navigation::{Panel, Screen};
use crate::worldgen::{ANY_GENRE, WorldOptions};

pub fn render_library(app: AppState) -> AnyView {
    apply_theme(app, "fantasy", None);
    document().set_title("Rushlight");
    let config = app.config.get_value();
    let pending_count = RwSignal::new(config.adventures.len());
    Effect::new(move || {
        if pending_count.get() == 0 || !app.notifications.is_empty() {
            hide_splash();
        }
    });
    let adventures: Vec<AnyView> =
        config.adventures.into_iter().map(|path| render_adventure_card(app, path, pending_count)).collect();
    let handle_drop = move |event: web_sys::DragEvent| {
        event.prevent_default();
        if let Some(files) = event.data_transfer().and_then(|data| data.files()) {
            app.import_files_into_library(files);
        }
    };
    let render_panel = move |panel| match panel {
        Panel::Settings => Some(("Settings".into(), settings::render_settings(app.settings))),
        Panel::ManageGame(id) => saved_games::render_manage_game_panel(app, id),
        _ => None,
    };
    view! {
        <main class="library" on:dragover=|event| event.prevent_default() on:drop=handle_drop>
            {render_notifications(app)}
            <header>
                {render_icon("flame")}
                <h1>"Rushlight"</h1>
                {render_button("square", "settings", "Settings", move || app.navigation.open_panel(Panel::Settings))}
                <p>"A game master that rolls honest dice, and never forgets."</p>
            </header>
            {imports::render_pending_import_notices(app)}
            {saved_games::render_saved_games(app)}
            {(!adventures.is_empty())
                .then(|| {
                    view! {
                        <h2>"Adventures"</h2>
                        <div class="adventures">{adventures}</div>
                    }
                })}
            {(!config.genres.is_empty()).then(|| render_world_cards(app, config.genres))}
            <h2>"Game master"</h2>
            {move || render_card_button(
                "row daily",
                render_icon("model"),
                capitalize_first_letter(&app.models.active.read().get_display_name()),
                "Choose a model: hosted, on your machine, or inside this tab".into(),
                Box::new(move || app.navigation.open_panel(Panel::ModelSettings)),
            )}
            <h2>"Bring your own"</h2>
            {render_file_picker(
                "Open a saved game, an adventure, a dungeon map, a character card or a lorebook",
                "or drop one on this page",
                Box::new(move |files| app.import_files_into_library(files)),
            )}
            {render_card_button(
                "row daily",
                render_icon("edit"),
                "Workshop".into(),
                "Write an adventure of your own".into(),
                Box::new(move || app.navigate_to_screen(Screen::Editor)),
            )}
            {render_panel_dialog(app.navigation, Box::new(render_panel))}
        </main>
    }
    .into_any()
}

/// Parses only the metadata of the file at `path`, and decrements `pending_count` when that has loaded or failed.
fn render_adventure_card(app: AppState, path: String, pending_count: RwSignal<usize>) -> AnyView {
    let loaded = RwSignal::new(None::<(String, Adventure)>);
    let file = path.clone();
    spawn_local(async move {
        let parse_metadata = |text: String| {
            adventure::load_metadata(&text)
                .map(|metadata| (text, metadata))
                .map_err(|diagnostics| format!("{path}: {diagnostics}"))
        };
        match http::download_text_with_url_in_error(&path).await.and_then(parse_metadata) {
            Ok(adventure) => {
                loaded.try_set(Some(adventure));
            }
            Err(error) => app.notifications.show_warning(error),
        }
        pending_count.try_update(|pending_count| *pending_count -= 1);
    });
    (move || match loaded.get() {
        None => view! { <div class="card broad" /> }.into_any(),
        Some((text, metadata)) => {
            let file = file.clone();
            let start_game = move || app.dispatch_imported_file(&file, Import::Adventure(text.clone()));
            render_card_button(
                "card broad",
                render_cover_image(metadata.get_cover_name(), metadata.theme),
                metadata.title,
                metadata.blurb,
                Box::new(start_game),
            )
        }
    })
    .into_any()
}

/// The start screen of one adventure.
pub fn render_adventure_start_screen(app: AppState, text: String) -> Option<AnyView> {
    let adventure = adventure::load_adventure(&text).ok()?;
    apply_theme(app, adventure.get_cover_name(), adventure.theme);
    let page = view! {
        <main class="forge">
            {render_notifications(app)}
            <header>
                {render_cover_image(adventure.get_cover_name(), adventure.theme)}
                {render_button("square", "back", "Back to the library", move || app.navigate_to_screen(Screen::Library))}
                <h1>{adventure.title}</h1>
            </header>
            <p class="blurb">{adventure.blurb}</p>
            {render_hero_choice(app, text)}
        </main>
    };
    Some(page.into_any())
}

pub fn render_hero_choice_panel(app: AppState) -> Option<(String, AnyView)> {
    let (text, summary) = app.imports.get_pending_adventure();
    let choice = render_hero_choice(app, text)?;
    Some(match summary {
        None => ("Who will you be?".into(), choice),
        Some(summary) => (summary.title.clone(), (imports::render_import_summary(&summary), choice).into_any()),
    })
}

fn render_hero_choice(app: AppState, text: String) -> Option<AnyView> {
    let render_row = |(key, hero): (HeroId, adventure::Hero)| {
        let text = text.clone();
        render_card_button(
            "row",
            render_icon("play"),
            hero.name,
            hero.text.replace('*', ""),
            Box::new(move || app.start_adventure(text.clone(), Some(key.clone()))),
        )
    };
    let rows: Vec<AnyView> = adventure::load_adventure(&text).ok()?.heroes.into_iter().map(render_row).collect();
    let edit_button =
        render_button("chip", "edit", "Open it in the workshop", move || app.open_adventure_in_editor(text.clone()));
    Some(
        view! {
            {rows}
            <div class="chips">{edit_button}</div>
        }
        .into_any(),
    )
}

fn render_world_cards(app: AppState, genres: Vec<String>) -> AnyView {
    let render_world_card = |genre: String| {
        let title = if genre == ANY_GENRE { "Your own premise".into() } else { capitalize_first_letter(&genre) };
        render_card_button(
            "card",
            render_cover_image(&genre, None),
            title,
            String::new(),
            Box::new(move || app.navigate_to_screen(Screen::WorldSetup(genre.clone()))),
        )
    };
    let daily = app.get_daily_world().map(|(genre, seed)| {
        let subtitle = format!("{}. The same for everyone, until midnight UTC.", capitalize_first_letter(&genre));
        let start_game = move || {
            spawn_local(app.start_or_resume_generated_world(genre.clone(), WorldOptions::default(), Some(seed)))
        };
        render_card_button("row daily", render_icon("calendar"), "Today’s world".into(), subtitle, Box::new(start_game))
    });
    let worlds: Vec<AnyView> = genres.into_iter().chain([ANY_GENRE.into()]).map(render_world_card).collect();
    view! {
        <h2>"Open worlds"<small>"A new story every time"</small></h2>
        <div class="worlds">{worlds}</div>
        {daily}
    }
    .into_any()
}
