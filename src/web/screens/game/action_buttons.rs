//! Actions as buttons, so that a game can be played without typing.

use leptos::html::Div;
use leptos::prelude::*;
use serde_json::Value;

use super::character_sheet::render_entity_tag;
use crate::gm::PlayerInput;
use crate::presentation::action_chips::{ActionButton, ActionGroup, ActionMenu, Chip};
use crate::web::components::controls::{render_button, render_icon};
use crate::web::state::game_session::GameSession;
use crate::web::state::navigation::Panel;

/// The list is keyed, so that a chip that is unchanged from the previous turn keeps its DOM node.
pub fn render_action_row(session: GameSession) -> AnyView {
    let row = NodeRef::<Div>::new();
    Effect::new(move || {
        session.read_player_view(|_| session.state.focused_entities.track());
        request_animation_frame(move || {
            if let Some(row) = row.try_get_untracked().flatten() {
                row.set_scroll_left(0);
            }
        });
    });
    let get_chip_key = |chip: &Chip| match chip {
        Chip::Interpretation(label, _) => format!("interpretation {label}"),
        Chip::Action(ActionButton { command, label, note, .. }) => {
            format!("{label} {} {}", note.as_deref().unwrap_or_default(), Value::from(command.to_wire_object()))
        }
        Chip::Shop(item_keys) => format!("shop {}", item_keys.join(" ")),
        Chip::Back => "back".into(),
        Chip::More => "more".into(),
    };
    let render_chip = move |chip| match chip {
        Chip::Interpretation(label, batches) => render_button("chip primary", "done", label, move || {
            session.submit_input(PlayerInput::Commands(batches.clone()))
        }),
        Chip::Action(button) => render_action_button(session, button),
        Chip::Shop(item_keys) => {
            render_button("chip", "coins", "Buy…", move || session.state.focused_entities.set(item_keys.clone()))
        }
        Chip::Back => render_button("chip square", "close", "Back to suggestions", move || {
            session.state.focused_entities.set(Vec::new())
        }),
        Chip::More => render_button("chip", "more", "More", move || session.app.navigation.open_panel(Panel::Actions)),
    };
    let get_chips =
        move || session.read_player_view(|view| view.list_action_chips(&session.state.focused_entities.read()));
    view! {
        <div class="chips" role="group" aria-label="Actions" node_ref=row>
            <For each=get_chips key=get_chip_key children=render_chip />
        </div>
    }
    .into_any()
}

/// All available actions, grouped by NPC and place, followed by a tag for each other entity.
pub fn render_all_actions(session: GameSession) -> AnyView {
    let ActionMenu { groups, entities } = session.read_player_view(|view| view.build_action_menu());
    let render_group = |ActionGroup { title, buttons }| {
        let chips: Vec<_> = buttons.into_iter().map(|button| render_action_button(session, button)).collect();
        view! {
            <h3>{title}</h3>
            <div class="chips">{chips}</div>
        }
    };
    view! {
        {groups.into_iter().map(render_group).collect::<Vec<_>>()}
        <h3>"Things"</h3>
        <div class="tags">{entities.into_iter().map(|tag| render_entity_tag(session, tag)).collect::<Vec<_>>()}</div>
    }
    .into_any()
}

fn render_action_button(session: GameSession, button: ActionButton) -> AnyView {
    let ActionButton { command, icon_name, label, note } = button;
    let icon = render_icon(icon_name);
    let handle_click = move |_| session.submit_input(PlayerInput::Commands(vec![command.clone().into()]));
    view! {
        <button type="button" class="chip" on:click=handle_click>
            {icon}
            <span>{label}</span>
            {note.map(|note| view! { <small>{note}</small> })}
        </button>
    }
    .into_any()
}
