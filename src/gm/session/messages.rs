//! What a shell sends to the session, and what the session asks the shell to do.

use crate::game::{Game, Turn};
use crate::gm::NarratorConfig;
use crate::id::PlaceId;
use crate::llm::{LlmError, Request, StreamStatus};
use crate::protocol::CommandBatch;

/// What the player does to make a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayerInput {
    Text(String),
    /// Commands from a button.
    Commands(Vec<CommandBatch>),
    /// A place on the map, to be walked to.
    TravelTo(PlaceId),
    /// The text of a wire object, authorized as if the model had sent it.
    ModelJson(String),
    /// A note that every prompt includes. An empty note removes the previous one.
    PinNote(String),
}

/// Unique within a session, so that a late response to an aborted request is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RequestId(pub(super) u32);

/// Every input but `Prefetch`, `SetLanguage` and the two responses first aborts the request in flight.
#[derive(Debug)]
pub enum SessionInput<'a> {
    Play(PlayerInput),
    /// Takes back the latest turn.
    Undo,
    /// Takes back every turn after `turn_index`.
    Rewind {
        turn_index: usize,
    },
    /// Asks for new prose for the latest turn. Nothing is rolled or applied again.
    Retell,
    /// Replaces the text of one passage. An empty `text` hides the passage.
    Edit {
        turn_index: usize,
        entry_index: usize,
        text: &'a str,
    },
    /// Only aborts. A turn that has no result yet is taken back.
    Stop,
    /// If the session is idle, asks the model for the text of a neighbouring place.
    Prefetch,
    OpenGame(Box<Game>),
    SetNarrator(NarratorConfig),
    SetLanguage(&'a str),
    ResponseChunk {
        id: RequestId,
        bytes: &'a [u8],
    },
    ResponseEnd {
        id: RequestId,
        result: Result<(), LlmError>,
    },
}

/// A shell performs these in order. `Save` always precedes `SendRequest`.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionEffect {
    /// Nothing more is to be sent to the session for this request.
    AbortRequest(RequestId),
    /// The session needs no more of this response. The shell stops reading it, and sends `ResponseEnd`.
    CloseResponse(RequestId),
    Save,
    Render,
    /// The answer to an input that came after the end, which is not part of the game.
    ShowUnrecordedTurn(Turn),
    /// The model has produced output. The shell restarts its stall timeout, and may draw the streaming prose.
    RenderProgress,
    SendRequest {
        id: RequestId,
        request: Request,
    },
}

impl SessionEffect {
    /// Tells a transport how to go on, given the `effects` of a response chunk.
    pub fn derive_stream_status(effects: &[SessionEffect]) -> StreamStatus {
        match effects.first() {
            Some(SessionEffect::CloseResponse(_)) => StreamStatus::Done,
            Some(_) => StreamStatus::Progress,
            None => StreamStatus::Idle,
        }
    }
}
