//! The wire format of commands and their results. Buttons, adventure files and models all use it.

mod batch;
mod command;
mod keywords;
mod parse;
mod parse_error;
mod properties;
mod result;
mod skill;

pub use batch::{CommandBatch, expand_item_lists_to_objects, is_command_key, list_command_keys};
pub use command::{Command, WireKey};
pub use keywords::{EntityKind, Outcome, Track};
pub use parse_error::{CommandParseError, InvalidBatchError, ParseErrorKind};
pub use properties::{CommandProperties, DefaultDuration, ItemDisposal, Operands, Reference, StoryEffect};
pub use result::{ActionResult, DefenceResult, FoeReaction, SpellResult, StrikeResult};
pub use skill::Skill;

/// A JSON object whose keys keep their order.
pub type Object = serde_json::Map<String, serde_json::Value>;
