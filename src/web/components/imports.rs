//! Import summaries, the choice of a card's role, and the additions that are pending for the next game.

use leptos::prelude::*;

use super::controls::{render_button, render_card_button, render_icon};
use crate::import::{CardRole, ImportSummary};
use crate::text::join_with_conjunction;
use crate::web::state::app::AppState;
use crate::web::state::navigation::Panel;

pub fn render_import_summary(summary: &ImportSummary) -> AnyView {
    summary.format_lines().into_iter().map(|line| view! { <p class="note">{line}</p> }).collect::<Vec<_>>().into_any()
}

pub fn render_card_role_choice(app: AppState) -> Option<(String, AnyView)> {
    let (content, summaries) = app.imports.get_imports_awaiting_role()?;
    let render_row = |role: CardRole, icon_name: &str, title: &str, line: &str| {
        render_card_button(
            "row",
            render_icon(icon_name),
            title.into(),
            line.into(),
            Box::new(move || app.assign_imported_card_role(role)),
        )
    };
    let next_game = "In the next adventure or open world that you begin";
    let rows = if content.companions.is_empty() {
        vec![render_row(CardRole::Companion, "book", "Use this lore", next_game)]
    } else {
        vec![
            render_row(CardRole::Companion, "talk", "As a companion", next_game),
            render_row(CardRole::Premise, "feather", "As the premise of an open world", &content.premise),
        ]
    };
    Some((
        join_import_titles(&summaries),
        (summaries.iter().map(render_import_summary).collect::<Vec<_>>(), rows).into_any(),
    ))
}

/// Leads back to the choice of a role after its panel was closed.
fn render_unassigned_import_notice(app: AppState) -> Option<AnyView> {
    let (_, summaries) = app.imports.get_imports_awaiting_role().filter(|_| app.navigation.get_panel().is_none())?;
    let row = view! {
        <div class="waiting">
            <p role="status">{format!("You have not chosen how to use {}.", join_import_titles(&summaries))}</p>
            {render_button("chip", "edit", "Choose", move || app.navigation.open_panel(Panel::RoleChoice))}
            {render_button("square", "close", "Discard", move || app.imports.clear_imports_awaiting_role())}
        </div>
    };
    Some(row.into_any())
}

fn join_import_titles(summaries: &[ImportSummary]) -> String {
    join_with_conjunction(&summaries.iter().map(|summary| summary.title.clone()).collect::<Vec<_>>(), "and")
}

pub fn render_pending_import_notices(app: AppState) -> AnyView {
    let render_assigned = move || {
        let additions = app.imports.collect_imports_for_next_game();
        let mut names: Vec<String> = additions.companions.iter().filter_map(|npc| npc.name.clone()).collect();
        match additions.lore.len() {
            0 => {}
            1 => names.push("1 entry of lore".into()),
            count => names.push(format!("{count} entries of lore")),
        }
        (!names.is_empty()).then(|| {
            view! {
                <div class="waiting">
                    <p role="status">{format!("Your next game will have {}.", join_with_conjunction(&names, "and"))}</p>
                    {render_button("chip", "close", "Leave out", move || app.imports.clear_imports_for_next_game())}
                </div>
            }
        })
    };
    (move || render_unassigned_import_notice(app), render_assigned).into_any()
}
