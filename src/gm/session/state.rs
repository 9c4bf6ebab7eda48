//! The session's state, and what a shell can read of it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::messages::RequestId;
use super::phase::Phase;
use crate::game::{Game, NarrationSnapshot};
use crate::gm::prompt::Conversation;
use crate::gm::response::state_line::StateLine;
use crate::gm::validation::ValidationCache;
use crate::gm::{GameMasterMode, NarratorConfig};
use crate::id::{EntityId, PlaceId};
use crate::llm::{LlmError, Request, RetryPolicy, StreamDecoder};
use crate::worldgen::generated_text::GeneratedTextSlot;

#[derive(Debug)]
pub struct GameMaster {
    pub(super) game: Game,
    pub(super) narrator: NarratorConfig,
    /// The language that the model writes in, if not English.
    pub(super) language: Option<String>,
    /// Whether a guess that would start a fight, or spend or destroy something, is put to the player first.
    pub(super) asks_for_confirmation: bool,
    /// `None` while the session is idle.
    pub(super) pending: Option<PendingRequest>,
    pub(super) last_request_id: RequestId,
    pub(super) retries: RetryPolicy,
    pub(super) latest_turn: TurnContext,
    pub(super) full_mode: FullModeState,
    pub(super) place_texts: PlaceTextCache,
}

/// The request in flight, and the phase that its response continues.
#[derive(Debug)]
pub(super) struct PendingRequest {
    pub id: RequestId,
    pub phase: Phase,
    pub request: Request,
    pub stream: StreamDecoder,
    /// Lets each streamed sentence be validated once, however often it is drawn.
    pub validation_cache: RefCell<ValidationCache>,
}

/// What holds for the latest turn in all of its phases, and is not saved.
#[derive(Debug, Default)]
pub(super) struct TurnContext {
    pub kind: TurnKind,
    /// The model may change the hero's equipment only if the player's words asked for that.
    pub player_asked_to_equip: bool,
    pub mentioned_entities: Vec<EntityId>,
    /// Not counting retries or prefetching.
    pub request_count: u32,
    pub error: Option<LlmError>,
}

#[derive(Debug, Default)]
pub(super) enum TurnKind {
    #[default]
    Recorded,
    /// Holds the entries to restore if no new prose arrives. The model's commands are ignored.
    Retelling(NarrationSnapshot),
    /// The game had ended before this input, so the turn is removed once it has been answered.
    AfterEnd,
}

/// What full mode carries from turn to turn.
#[derive(Debug, Default)]
pub(super) struct FullModeState {
    pub conversation: Conversation,
    /// Consecutive responses that had no JSON object.
    pub missing_json_count: u8,
    pub last_state_line: StateLine,
}

/// The model's texts for places. They join the game only when the hero arrives, so they outlast an undo.
#[derive(Debug, Default)]
pub(super) struct PlaceTextCache {
    pub texts: BTreeMap<PlaceId, Vec<(GeneratedTextSlot, String)>>,
    /// The slot that is being requested again, after an unusable response.
    pub retried_slot: Option<GeneratedTextSlot>,
}

impl GameMaster {
    pub fn new(game: Game, mode: GameMasterMode, asks_for_confirmation: bool) -> GameMaster {
        GameMaster {
            game,
            narrator: NarratorConfig::from_mode(mode),
            language: None,
            asks_for_confirmation,
            pending: None,
            last_request_id: RequestId::default(),
            retries: RetryPolicy::default(),
            latest_turn: TurnContext::default(),
            full_mode: FullModeState::default(),
            place_texts: PlaceTextCache::default(),
        }
    }

    pub fn get_game(&self) -> &Game {
        &self.game
    }

    pub fn get_mode(&self) -> GameMasterMode {
        self.narrator.mode
    }

    pub fn get_language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    pub fn get_pending_request_id(&self) -> Option<RequestId> {
        self.pending.as_ref().map(|pending| pending.id)
    }

    /// Whether the latest turn has a request in flight. Prefetching does not count.
    pub fn is_busy(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| !pending.phase.is_prefetch())
    }

    /// Whether part of the latest turn is hidden until the model responds.
    pub fn is_turn_output_withheld(&self) -> bool {
        self.is_busy() && !self.narrator.is_slow
    }

    pub fn is_regenerating_narration(&self) -> bool {
        matches!(self.latest_turn.kind, TurnKind::Retelling(_))
    }

    /// The requests made for the latest turn, not counting retries.
    pub fn get_turn_request_count(&self) -> u32 {
        self.latest_turn.request_count
    }

    /// The NPCs and objects that the latest input mentioned.
    pub fn get_mentioned_entities(&self) -> &[EntityId] {
        &self.latest_turn.mentioned_entities
    }

    /// The model's error, if the engine had to narrate the latest turn in its place.
    pub fn get_last_error(&self) -> Option<&LlmError> {
        self.latest_turn.error.as_ref()
    }
}
