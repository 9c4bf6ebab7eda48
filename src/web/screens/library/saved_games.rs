//! The saved games, in the library.

use leptos::prelude::*;

use crate::protocol::Outcome;
use crate::save::{self, DocumentId, DocumentKind, DocumentNumber, GameSummary, MAX_NAME_CHARS, trash};
use crate::web::components::controls::{
    TextLimit, render_button, render_card_button, render_form, render_icon, render_length_limited_field,
};
use crate::web::components::cover::render_cover_image;
use crate::web::components::trash::render_trash_button;
use crate::web::platform::clock::format_timestamp;
use crate::web::platform::storage::Storage::Local;
use crate::web::state::actions::eviction::{SAFARI_WARNING, is_storage_evicted_weekly};
use crate::web::state::app::AppState;
use crate::web::state::navigation::{Panel, Screen};
use crate::web::state::persistence::read_document_name;
use crate::web::state::stored_text::create_persisted_text_signal;

/// Further rows are collapsed, so that the new games stay visible. Unsaved documents are never collapsed.
const MIN_VISIBLE_ROWS: usize = 2;
pub const UNSAVED_LABEL: &str = "Not saved: it is only in this tab";

pub fn render_saved_games(app: AppState) -> AnyView {
    let render_list = move || {
        app.persistence.changed.track();
        let is_unsaved = |game: &GameSummary| app.persistence.is_unsaved(DocumentId::from_game(game.id));
        let (unsaved_games, saved_games): (Vec<_>, Vec<_>) = save::list_games(&Local).into_iter().partition(is_unsaved);
        let mut rows: Vec<AnyView> = unsaved_games.into_iter().map(|game| render_saved_game_row(app, game)).collect();
        for id in app.persistence.list_unsaved() {
            if id.kind == DocumentKind::Draft && !trash::is_trashed(&Local, id) {
                rows.push(render_unsaved_draft(app, id));
            }
        }
        let visible_count = rows.len().max(MIN_VISIBLE_ROWS);
        rows.extend(saved_games.into_iter().map(|game| render_saved_game_row(app, game)));
        let collapsed_rows = rows.split_off(rows.len().min(visible_count));
        let summary = format!("{} more", collapsed_rows.len());
        let collapsed = (!collapsed_rows.is_empty()).then(|| {
            view! {
                <details>
                    <summary>{summary}</summary>
                    <ul class="games">{collapsed_rows}</ul>
                </details>
            }
        });
        (!rows.is_empty()).then(|| {
            view! {
                <h2>"Continue"</h2>
                <ul class="games">{rows}</ul>
                {collapsed}
                {is_storage_evicted_weekly().then(|| view! { <p class="note">{SAFARI_WARNING}</p> })}
            }
        })
    };
    view! {
        {render_list}
        <div class="trash-button">{render_trash_button(app)}</div>
    }
    .into_any()
}

fn render_saved_game_row(app: AppState, game: GameSummary) -> AnyView {
    let id = game.id;
    let outcome = match game.ended {
        Some(Outcome::Victory) => " · won",
        Some(Outcome::Defeat) => " · lost",
        None => "",
    };
    let mut lines = Vec::new();
    if app.persistence.is_unsaved(DocumentId::from_game(id)) {
        lines.push(UNSAVED_LABEL.into());
    }
    lines.extend(game.saved_at.map(format_timestamp));
    if game.place.is_empty() {
        lines.push("It may be damaged".into());
    } else {
        lines.push(format!("{} · turn {}{outcome}", game.place, game.turn_count));
    }
    let label = format!("Manage {}", game.name);
    view! {
        <li>
            {render_card_button("row", render_cover_image(&game.cover, game.theme), game.name, lines.join("\n"), Box::new(move || app.resume_game(id)))}
            {render_button("square", "more", label, move || app.navigation.open_panel(Panel::ManageGame(id)))}
        </li>
    }
    .into_any()
}

fn render_unsaved_draft(app: AppState, id: DocumentId) -> AnyView {
    let open = move || {
        app.navigate_to_screen(Screen::Editor);
        app.open_stored_draft(id.number);
    };
    let row = render_card_button(
        "row",
        render_icon("edit"),
        read_document_name(id),
        format!("{UNSAVED_LABEL}\nDraft"),
        Box::new(open),
    );
    view! { <li>{row}</li> }.into_any()
}

pub fn render_manage_game_panel(app: AppState, id: DocumentNumber) -> Option<(String, AnyView)> {
    let title = save::list_games(&Local).into_iter().find(|game| game.id == id)?.name;
    let name = create_persisted_text_signal(&format!("name.{id}"), &title);
    let rename = move || {
        app.write_storage(|store| save::rename_game(store, id, &name.get_untracked()));
        app.navigation.close_panel();
    };
    let export = move || {
        app.export_document(DocumentId::from_game(id));
        app.navigation.close_panel();
    };
    let delete = move || {
        app.move_to_trash(DocumentId::from_game(id));
        app.navigation.close_panel();
    };
    let name_field =
        render_length_limited_field("Name", "", 1, name, TextLimit { noun: "name", max_chars: MAX_NAME_CHARS });
    let body = view! {
        {render_form("inline", name_field, "Rename", Box::new(rename))}
        <div class="chips">{render_button("chip", "download", "Export", export)}{render_button("chip", "delete", "Delete", delete)}</div>
    };
    Some((title, body.into_any()))
}
