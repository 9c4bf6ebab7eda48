//! A turn in the wire format, for programs that play through `play --json`.

use super::PlayerView;
use crate::game::Turn;
use crate::protocol::{Command, CommandBatch, Object};

pub struct TurnReport<'a> {
    /// The batches that were attempted. A batch of only free actions, such as looking and talking, is omitted.
    pub batches: Vec<&'a Object>,
    pub refusals: Vec<RefusalView<'a>>,
    pub narration: String,
    /// The key of the hero's current place.
    pub place_key: &'a str,
}

pub struct RefusalView<'a> {
    pub command: &'a Object,
    pub reason: &'a str,
}

impl<'a> PlayerView<'a> {
    /// `turn` is the game's latest turn, or one that was not recorded.
    pub fn build_turn_report(self, turn: &'a Turn) -> TurnReport<'a> {
        let batches = turn.iter_batch_results().map(|result| &result.order);
        let refused = turn.iter_batch_results().flat_map(|result| &result.refused);
        TurnReport {
            batches: batches.filter(|batch| is_mechanical_batch(batch)).collect(),
            refusals: refused
                .map(|refused| RefusalView { command: &refused.command, reason: &refused.reason })
                .collect(),
            narration: turn.join_narration(),
            place_key: &self.get_world().current_place,
        }
    }
}

fn is_mechanical_batch(object: &Object) -> bool {
    let (batch, parse_errors) = CommandBatch::parse_wire_object(object);
    let has_only_free_actions =
        !batch.commands.is_empty() && parse_errors.is_empty() && batch.commands.iter().all(Command::is_free_action);
    !object.is_empty() && (!has_only_free_actions || batch.minutes.unwrap_or(0) > 0)
}
