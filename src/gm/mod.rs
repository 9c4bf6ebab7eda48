//! The game master: one turn as a state machine. It returns requests as values and is fed the reply's bytes, so the
//! browser, the terminal and the tests all run the same turn.

mod classification;
mod implicit_items;
mod meta_commands;
mod mode;
mod narrator_view;
pub mod probe;
mod progress_summary;
mod prompt;
mod response;
mod retrieval;
mod session;
mod state_json;
mod state_report;
mod validation;

pub use mode::{GameMasterMode, NarratorConfig};

pub use progress_summary::build_resumed_game_recap;
pub use session::{
    GameMaster, MAX_INPUT_CHARS, MAX_PASSAGE_CHARS, MAX_PIN_CHARS, PlayerInput, RequestId, SessionEffect, SessionInput,
    is_undo_command,
};
pub use state_report::{build_state_with_results, build_turn_state};
