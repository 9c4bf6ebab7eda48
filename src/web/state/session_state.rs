//! The signals of the open game.

use leptos::prelude::*;
use web_sys::AbortController;

use crate::game::Game;
use crate::gm::{GameMaster, GameMasterMode, PlayerInput};
use crate::id::EntityId;
use crate::parser::NameIndex;
use crate::save::SaveSlot;
use crate::web::platform::llm_client::SharedConnection;

#[derive(Clone, Copy)]
pub struct SessionState {
    pub(super) game_master: StoredValue<GameMaster, LocalStorage>,
    pub(super) slot: StoredValue<SaveSlot>,
    /// Belongs to the request in flight.
    pub(super) abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
    pub(super) connection: StoredValue<Option<SharedConnection>, LocalStorage>,
    /// Whether another model takes over when the turn in progress ends.
    pub(super) is_model_change_pending: StoredValue<bool>,
    pub(super) changed: Trigger,
    pub(super) streamed: Trigger,
    pub(super) is_render_scheduled: StoredValue<bool>,
    /// Computed once per turn, and shared by all rendered passages.
    pub entity_names: Memo<NameIndex>,
    /// Incremented when a game is opened, so that views keyed by turn index are not reused across games.
    pub session_id: RwSignal<u32>,
    /// Incremented by each edit, the only operation that changes a past turn.
    pub edit_count: RwSignal<u32>,
    /// The recap of a resumed game. The next action clears it.
    pub recap: RwSignal<Option<String>>,
    /// The entities whose actions the chips show, instead of the suggestions.
    pub focused_entities: RwSignal<Vec<EntityId>>,
    pub(super) input: PendingInput,
}

#[derive(Clone, Copy, Default)]
pub struct PendingInput {
    pub(super) typed: RwSignal<String>,
    /// Actions that wait for the turn in progress, the oldest first.
    pub(super) queue: RwSignal<Vec<PlayerInput>>,
}

impl SessionState {
    pub(super) fn new(game: Game) -> SessionState {
        let game_master = StoredValue::new_local(GameMaster::new(game, GameMasterMode::Builtin, true));
        let changed = Trigger::new();
        let collect_names = move |_: Option<&NameIndex>| {
            changed.track();
            game_master.with_value(|master| NameIndex::from_world(master.get_game().get_world()))
        };
        SessionState {
            game_master,
            entity_names: Memo::new_with_compare(collect_names, |_, _| true),
            slot: StoredValue::default(),
            abort_controller: StoredValue::new_local(None),
            connection: StoredValue::new_local(None),
            is_model_change_pending: StoredValue::new(true),
            changed,
            streamed: Trigger::new(),
            is_render_scheduled: StoredValue::new(false),
            session_id: RwSignal::new(0),
            edit_count: RwSignal::new(0),
            recap: RwSignal::default(),
            focused_entities: RwSignal::default(),
            input: PendingInput::default(),
        }
    }
}
