//! The adventure editor: the draft's text, its diagnostics and its map.

mod validation;

use leptos::html::Textarea;
use leptos::prelude::*;

use validation::DraftValidator;

use super::library::saved_games::UNSAVED_LABEL;
use crate::adventure::{self, Diagnostic};
use crate::authoring::AdventureOutline;
use crate::id::PlaceId;
use crate::save::{DocumentId, DocumentNumber, drafts};
use crate::text::capitalize_first_letter;
use crate::web::components::controls::{
    render_button, render_card_button, render_file_picker, render_icon, render_panel_dialog, render_radio_group,
    render_select,
};
use crate::web::components::map_svg::MapView;
use crate::web::components::notifications::render_notifications;
use crate::web::components::theme::apply_theme;
use crate::web::components::trash::render_trash_button;
use crate::web::platform::dom;
use crate::web::platform::storage::Storage::Local;
use crate::web::state::app::AppState;
use crate::web::state::navigation::{Panel, Screen};

pub fn render_editor(app: AppState) -> AnyView {
    apply_theme(app, "any", None);
    document().set_title("Workshop · Rushlight");
    let (validator, draft) = (DraftValidator::new(app), app.draft);
    let (navigation, editor, is_report_shown) = (app.navigation, NodeRef::<Textarea>::new(), RwSignal::new(false));
    let show_line = move |line: usize| {
        is_report_shown.set(false);
        navigation.close_panel();
        request_animation_frame(move || {
            if let Some(editor) = editor.get_untracked() {
                dom::select_text_area_line(&editor, line);
            }
        });
    };
    let render_panel = move |panel| match panel {
        Panel::Drafts => Some(("Drafts".into(), render_draft_list(app))),
        Panel::TestSetup(start_place) => {
            Some(("Play it".into(), render_test_game_setup(validator, start_place, show_line)))
        }
        _ => None,
    };
    let get_report_summary =
        move || validator.report.read().as_ref().map(|validation| (validation.problems.len(), validation.passes));
    let describe_status = move || match get_report_summary() {
        None => "Checking…".into(),
        Some((0, true)) => "No problems, and it can be won".into(),
        Some((0, false)) => "No problems, but not proven winnable".into(),
        Some((1, _)) => "1 problem".into(),
        Some((count, _)) => format!("{count} problems"),
    };
    let is_valid = move || get_report_summary() == Some((0, true));
    let render_pane_choice = move || {
        render_radio_group(
            "Show",
            vec!["Text".into(), "Report and map".into()],
            is_report_shown.get().into(),
            Box::new(move |pane| is_report_shown.set(pane == 1)),
        )
    };
    let handle_drop = move |event: web_sys::DragEvent| {
        if let Some(files) = event.data_transfer().and_then(|data| data.files()).filter(|files| files.length() > 0) {
            event.prevent_default();
            app.import_files_into_editor(files);
        }
    };
    view! {
        <div class="workshop" class:reading=is_report_shown on:dragover=|event| event.prevent_default() on:drop=handle_drop>
            <header class="bar">
                {render_button("square home", "flame", "Library", move || app.navigate_to_screen(Screen::Library))}
                <h1>"Workshop"</h1>
                {render_button("square", "library", "Drafts", move || navigation.open_panel(Panel::Drafts))}
                {render_button("square", "download", "Download", move || app.export_draft())}
                {render_button("chip primary", "play", "Play", move || navigation.open_panel(Panel::TestSetup(None)))}
            </header>
            <main>
                {render_notifications(app)}
                <div class="panes narrow">{render_pane_choice}</div>
                <textarea
                    aria-label="The adventure’s text"
                    node_ref=editor
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=move || draft.text.get().unwrap_or_default()
                    on:input:target=move |event| app.write_draft(event.target().value())
                /> <p class="state" class:sound=is_valid role="status">
                    {describe_status}
                </p>
                <section aria-label="Report and map">
                    {move || {
                        is_report_shown.track();
                        render_draft_map(validator)
                    }}
                    {move || render_validation_report(validator, show_line)}
                </section>
            </main>
            {render_panel_dialog(navigation, Box::new(render_panel))}
        </div>
    }
    .into_any()
}

fn render_draft_map(validator: DraftValidator) -> AnyView {
    let model = Memo::new(move |_| validator.get_outline().chart);
    let description = Signal::derive(move || format!("A map of all {} places.", model.read().rooms.len()));
    MapView {
        model,
        description,
        on_place_click: Callback::new(move |place| validator.app.navigation.open_panel(Panel::TestSetup(Some(place)))),
    }
    .render_interactive_map(0.02)
}

fn render_validation_report(validator: DraftValidator, show_line: impl Fn(usize) + Copy + 'static) -> AnyView {
    let validation = validator.report.read();
    let Some(report) = validation.as_ref() else { return ().into_any() };
    let render_diagnostic = |Diagnostic { line, excerpt, message, hint }: &Diagnostic| {
        let line = *line;
        let hint = hint.as_deref().map(capitalize_first_letter);
        view! {
            <li>
                <button type="button" on:click=move |_| show_line(line)>
                    <b>{format!("Line {line}: {message}")}</b>
                    <code>{excerpt.clone()}</code>
                    {hint}
                </button>
            </li>
        }
    };
    view! {
        <ul class="findings">
            {report.problems.iter().map(render_diagnostic).collect::<Vec<_>>()}
            {report.verdicts.iter().cloned().map(|verdict| view! { <li>{verdict}</li> }).collect::<Vec<_>>()}
        </ul>
    }
    .into_any()
}

/// The choice of a hero and a start place, or the diagnostics if the draft does not load.
fn render_test_game_setup(
    validator: DraftValidator,
    start_place: Option<PlaceId>,
    show_line: impl Fn(usize) + Copy + 'static,
) -> AnyView {
    if adventure::load_adventure(&validator.app.draft.get_text_untracked()).is_err() {
        return view! {
            <p class="note" role="status">"It cannot be played yet. Choose a problem to go to its line."</p>
            {render_validation_report(validator, show_line)}
        }
        .into_any();
    }
    let AdventureOutline { start, places, heroes, .. } = validator.get_outline();
    let start_place = RwSignal::new(start_place.unwrap_or(start));
    let set_start_place = move |place: String| start_place.set(place.into());
    let place_options = places.into_iter().map(|(key, name)| (key.to_string(), name)).collect();
    let heroes = heroes.into_iter().map(|(key, name, text)| {
        let start_test = move || validator.start_test_game(Some(key.clone()), Some(start_place.get_untracked()));
        render_card_button("row", render_icon("play"), name, text.replace('*', ""), Box::new(start_test))
    });
    view! {
        {render_select("Start at", place_options, &start_place.get_untracked(), Box::new(set_start_place))}
        {heroes.collect::<Vec<_>>()}
        <p class="note">"Each test takes the place of the last in your library, unless you have renamed that."</p>
    }
    .into_any()
}

fn render_draft_list(app: AppState) -> AnyView {
    let render_row = |id: DocumentNumber| {
        let (text, document) = (drafts::read_draft(&Local, id)?, DocumentId::from_draft(id));
        let (title, mut details) =
            (drafts::extract_title(&text).to_string(), format!("{} lines", text.lines().count()));
        if app.persistence.is_unsaved(document) {
            details = format!("{UNSAVED_LABEL}\n{details}");
        }
        let on_open = move || {
            app.open_stored_draft(id);
            app.navigation.close_panel();
        };
        let delete = move || {
            app.move_to_trash(document);
            app.navigation.close_panel();
        };
        let delete_button = render_button("square", "delete", format!("Delete {title}"), delete);
        Some(
            view! { <li>{render_card_button("row", render_icon("edit"), title, details, Box::new(on_open))}{delete_button}</li> },
        )
    };
    let create_draft = move || {
        app.open_template_draft();
        app.navigation.close_panel();
    };
    let on_open = move |files| {
        app.import_files_into_editor(files);
        app.navigation.close_panel();
    };
    view! {
        <ul class="games">{drafts::list_draft_ids(&Local).into_iter().filter_map(render_row).collect::<Vec<_>>()}</ul>
        <div class="chips">{render_button("chip", "plus", "New draft", create_draft)}{render_trash_button(app)}</div>
        {render_file_picker(
            "Open a file as a draft",
            "An adventure or a dungeon map. A card or a lorebook joins this draft",
            Box::new(on_open),
        )}
    }
    .into_any()
}
