//! The embed API: the events that are posted to the host page, and the requests that it can make.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use serde_json::{Value, json};

use crate::gm::{GameMaster, is_undo_command};
use crate::rules::{Event, WorldFact};
use crate::save::{self, DocumentId, DocumentNumber, ImportedGame};
use crate::web::platform::embed_channel::{self, HostRequest, post_to_host};
use crate::web::platform::url_params::get_query_param;
use crate::web::state::app::AppState;
use crate::web::state::game_session::GameSession;
use crate::web::state::navigation::Screen;

thread_local! {
    /// The game that the frame started on load. Until it is played, it must not overwrite the host's stored copy.
    static UNPLAYED_GAME_ID: Cell<Option<DocumentNumber>> = const { Cell::new(None) };
    static IS_READY: Cell<bool> = const { Cell::new(false) };
}

/// Whether the URL declares that the host stores a copy of the open game.
pub fn is_host_storing_game_copy() -> bool {
    embed_channel::is_embedded() && get_query_param("copied").is_some()
}

/// Starts handling the host's requests. Call it after the first screen is shown.
pub fn start_embed_api(app: AppState) {
    let handle_request = move |HostRequest { method, id, text }: &HostRequest| {
        let session = app.get_session_untracked().ok_or("no game has begun".to_string());
        if method == "act"
            && session
                .as_ref()
                .is_ok_and(|session| session.read_game_master_untracked(GameMaster::is_turn_output_withheld))
        {
            return false;
        }
        let result = match method.as_str() {
            "act" => session.and_then(|session| play_text_input(session, text.clone())).map(|()| Value::Null),
            "getSave" => session.map(|session| session.serialize_game().into()),
            "setSave" => restore_game_from_host(app, text).map(|()| build_latest_turn_payload(app)),
            "uncopied" => {
                app.persistence.is_copied_by_host.set(false);
                Ok(Value::Null)
            }
            _ => Err(format!("there is no method \"{method}\"")),
        };
        match result {
            Ok(value) => post_to_host("answer", json!({ "id": id, "value": value })),
            Err(error) => post_to_host("answer", json!({ "id": id, "error": error })),
        }
        true
    };
    embed_channel::serve_host_requests(Rc::new(handle_request));
    UNPLAYED_GAME_ID
        .set(app.get_session_untracked().filter(|session| is_unplayed(*session)).map(GameSession::get_game_id));
    IS_READY.set(true);
    post_to_host("ready", build_latest_turn_payload(app));
}

/// Posts the `changed` event to the host.
pub fn post_changed_event_to_host(session: GameSession) {
    let id = session.get_game_id();
    if !IS_READY.get() || (UNPLAYED_GAME_ID.get() == Some(id) && is_unplayed(session)) {
        return;
    }
    UNPLAYED_GAME_ID.set(None);
    let is_stored = !untrack(|| session.app.persistence.is_unsaved(DocumentId::from_game(id)));
    let turn = session.read_game_master_untracked(|game_master| game_master.get_game().get_turns().len() - 1);
    post_to_host("changed", json!({ "stored": is_stored, "turn": turn }));
}

/// Posts each turn's events to the host once, when its narration first completes.
pub fn start_posting_turns_to_host(session: GameSession) {
    Effect::new(move |previous: Option<(u32, usize)>| {
        session.read_game_master_tracked(|game_master| {
            let (session_id, turn_count) = (session.state.session_id.get(), game_master.get_game().get_turns().len());
            let Some((_, reported_count)) = previous.filter(|previous| previous.0 == session_id) else {
                return (session_id, turn_count);
            };
            let is_latest_unfinished =
                game_master.is_turn_output_withheld() && !game_master.is_regenerating_narration();
            let finished_count = if is_latest_unfinished { turn_count - 1 } else { turn_count };
            for turn in reported_count..finished_count {
                post_turn_events_to_host(game_master, turn);
            }
            (session_id, finished_count)
        })
    });
}

fn post_turn_events_to_host(game_master: &GameMaster, turn: usize) {
    post_to_host("turn", build_turn_payload(game_master, turn));
    for event in game_master.get_game().get_turns()[turn].iter_events() {
        match event {
            Event::Marked(WorldFact::Achieved(key)) => {
                let text = &game_master.get_game().get_world().adventure.objectives[key].text;
                post_to_host("objective", json!({ "key": key, "text": text }));
            }
            Event::Ended(outcome) => post_to_host("ended", json!({ "outcome": outcome })),
            _ => {}
        }
    }
}

fn play_text_input(session: GameSession, text: String) -> Result<(), String> {
    if session.read_game_master_untracked(|game_master| game_master.get_game().get_world().ended.is_some())
        && !is_undo_command(&text)
    {
        return Err("the game has ended".into());
    }
    session.submit_text(text);
    Ok(())
}

fn is_unplayed(session: GameSession) -> bool {
    session.read_game_master_untracked(|game_master| game_master.get_game().get_turns().len() == 1)
}

fn build_latest_turn_payload(app: AppState) -> Value {
    let describe =
        |game_master: &GameMaster| build_turn_payload(game_master, game_master.get_game().get_turns().len() - 1);
    app.get_session_untracked().map(|session| session.read_game_master_untracked(describe)).unwrap_or_default()
}

/// Includes only what the player can see.
fn build_turn_payload(game_master: &GameMaster, turn: usize) -> Value {
    let (game, world) = (game_master.get_game(), game_master.get_game().get_world());
    json!({
        "title": world.adventure.title,
        "turn": turn,
        "input": game.get_turns()[turn].input,
        "text": game.get_turns()[turn].join_narration(),
        "place": world.get_current_place().name,
        "hp": world.hp,
        "ended": world.ended,
    })
}

/// A host may restore its copy on every visit, so an identical game is reused and an unplayed one is replaced.
fn restore_game_from_host(app: AppState, text: &str) -> Result<(), String> {
    let ImportedGame { game, name, damage } = save::import_game(text).map_err(|error| error.to_string())?;
    let mut replaced_id = None;
    if let Some(session) = app.get_session_untracked() {
        if session.read_game_master_untracked(|game_master| {
            game_master.get_game().get_setup() == game.get_setup()
                && game_master.get_game().get_turns() == game.get_turns()
        }) {
            return Ok(());
        }
        replaced_id = is_unplayed(session).then(|| DocumentId::from_game(session.get_game_id()));
    }
    app.open_new_game(game, &name, Screen::Game);
    if let Some(id) = replaced_id {
        app.write_storage(|store| save::erase_document(store, id));
    }
    if let Some(damage) = damage {
        app.notifications.show_warning(damage);
    }
    Ok(())
}
