//! The parser's output types.

use super::meta_command::MetaCommand;
use crate::id::EntityId;
use crate::protocol::{Command, CommandBatch};

/// One request in the player's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Intent {
    Batch(CommandBatch),
    MetaCommand(MetaCommand),
    /// The input was understood but cannot be carried out. Holds the message for the player.
    Refusal(String),
}

/// One interpretation of the input. A higher `score` is more likely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredIntents {
    pub score: i32,
    pub intents: Vec<Intent>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParseResult {
    /// The best interpretation. Unless `is_confident` is set, it is a guess, and may be empty.
    pub intents: Vec<Intent>,
    pub is_confident: bool,
    /// Whether the parser is confident only that the input needs no rule. A model may still interpret it.
    pub is_open_ended: bool,
    /// The interpretations with a positive score, highest first. Empty if the strict parser succeeded.
    pub candidates: Vec<ScoredIntents>,
    /// The intents to use if the input requests no action: a look, a remark, an answer to a question, or none.
    pub fallback_intents: Vec<Intent>,
    /// The keys of the known entities that the input mentions.
    pub mentioned_entities: Vec<EntityId>,
}

impl Intent {
    pub fn get_commands(&self) -> &[Command] {
        match self {
            Intent::Batch(batch) => &batch.commands,
            Intent::MetaCommand(_) | Intent::Refusal(_) => &[],
        }
    }

    /// Returns whether the intent is a batch with no free action, such as looking or talking.
    pub fn is_mechanical(&self) -> bool {
        matches!(self, Intent::Batch(batch) if !batch.commands.iter().any(Command::is_free_action))
    }

    pub(super) fn is_move(&self) -> bool {
        matches!(self.get_commands(), [Command::Move(_)])
    }
}

impl From<CommandBatch> for Intent {
    fn from(batch: CommandBatch) -> Intent {
        Intent::Batch(batch)
    }
}

impl From<Command> for Intent {
    fn from(command: Command) -> Intent {
        Intent::Batch(command.into())
    }
}
