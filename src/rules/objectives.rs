//! Queries on the state of the objectives.

use super::World;
use crate::adventure::Objective;
use crate::id::ObjectiveId;

/// An objective that the player knows of.
#[derive(Clone, Copy, Debug)]
pub struct KnownObjective<'a> {
    pub objective: &'a Objective,
    pub is_complete: bool,
}

impl World {
    pub fn is_objective_complete(&self, objective: &ObjectiveId) -> bool {
        self.adventure.objectives.get_index_of(objective).is_some_and(|index| self.completed_objectives[index])
    }

    /// Lists the objectives that the player knows of, each with whether it is complete.
    pub fn list_known_objectives(&self) -> impl Iterator<Item = KnownObjective<'_>> {
        let objectives = self.adventure.objectives.values().zip(self.completed_objectives.iter().copied());
        objectives
            .map(|(objective, is_complete)| KnownObjective { objective, is_complete })
            .filter(|known| known.is_complete || self.evaluate_condition(&known.objective.after))
    }

    /// Lists every incomplete required objective, then only the latest optional ones, because a long game accumulates
    /// many.
    pub fn list_open_objectives(&self) -> Vec<&Objective> {
        const MAX_OPTIONAL_OBJECTIVE_COUNT: usize = 4;
        let open = self.list_known_objectives().filter(|known| !known.is_complete).map(|known| known.objective);
        let (optional, required): (Vec<&Objective>, Vec<&Objective>) = open.partition(|objective| objective.optional);
        [&required[..], &optional[optional.len().saturating_sub(MAX_OPTIONAL_OBJECTIVE_COUNT)..]].concat()
    }

    /// Returns whether every required objective is complete. With none, only `ADVENTURE_ENDED` can win the game.
    pub fn has_completed_required_objectives(&self) -> bool {
        // Iterates in reverse, because an incomplete objective is most likely to be near the end.
        let objectives = self.adventure.objectives.values().zip(&self.completed_objectives).rev();
        let mut required = objectives.filter(|(objective, _)| !objective.optional).peekable();
        required.peek().is_some() && required.all(|(_, is_complete)| *is_complete)
    }
}
