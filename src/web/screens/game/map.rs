//! The map of discovered places. Clicking a place travels to it.

use leptos::prelude::*;

use crate::gm::PlayerInput;
use crate::id::PlaceId;
use crate::presentation::known_places::KnownPlace;
use crate::web::components::controls::{render_card_button, render_icon};
use crate::web::components::map_svg::MapView;
use crate::web::state::game_session::GameSession;

/// Below this scale the labels are illegible.
const MIN_READABLE_SCALE: f64 = 0.7;
/// In map units. It is larger than the minimap's visible area.
const MINIMAP_RADIUS: i32 = 500;

/// The map in the sidebar.
pub fn render_minimap(session: GameSession) -> AnyView {
    create_map_view(session, Some(MINIMAP_RADIUS)).render_minimap()
}

pub fn render_map_panel(session: GameSession) -> AnyView {
    let places = session.read_player_view_untracked(|view| view.list_known_places());
    view! {
        {create_map_view(session, None).render_interactive_map(MIN_READABLE_SCALE)}
        <details>
            <summary>"The map in words"</summary>
            <ul class="games">{places.into_iter().map(|place| render_place_row(session, place)).collect::<Vec<_>>()}</ul>
        </details>
    }
    .into_any()
}

fn create_map_view(session: GameSession, radius: Option<i32>) -> MapView {
    let layout_key = Memo::new(move |_| {
        (session.state.session_id.get(), session.read_player_view(|view| view.get_layout_version()))
    });
    let layout = Memo::new(move |_| {
        layout_key.track();
        session.read_player_view_untracked(|view| view.compute_map_layout())
    });
    let travel_to_place = move |place: PlaceId| {
        if session.read_player_view_untracked(|view| *view.get_current_place_key() != place) {
            session.submit_input(PlayerInput::TravelTo(place));
        }
    };
    MapView {
        model: Memo::new(move |_| {
            session.read_player_view(|view| view.build_map(&layout.read()).crop_to_distance(radius))
        }),
        description: Signal::derive(move || {
            session.read_player_view(|view| format!("A map. You are at {}.", view.get_current_place_name()))
        }),
        on_place_click: Callback::new(travel_to_place),
    }
}

fn render_place_row(session: GameSession, KnownPlace { key, name, is_here, exits }: KnownPlace) -> AnyView {
    let line = format!(
        "{}{}",
        if is_here { "You are here. " } else { "" },
        if exits.is_empty() { exits } else { format!("Ways lead {exits}.") }
    );
    let travel_to_place = move || {
        if is_here {
            session.app.navigation.close_panel()
        } else {
            session.submit_input(PlayerInput::TravelTo(key.clone()))
        }
    };
    let icon = render_icon(if is_here { "here" } else { "go" });
    view! { <li>{render_card_button("row", icon, name, line, Box::new(travel_to_place))}</li> }.into_any()
}
