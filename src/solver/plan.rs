//! A plan: the steps that lead to victory, with the dependencies between them.

use std::collections::BTreeMap;

use super::and_or_graph::NodeId;
use crate::adventure::Condition;
use crate::id::{ItemId, PersonId, PlaceId};
use crate::protocol::Command;

#[derive(Clone, Debug)]
pub struct PlanStep {
    pub location: StepLocation,
    pub task: StepTask,
    /// `Some(true)` if the step requires light, and `Some(false)` if it requires darkness.
    pub lit: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum StepLocation {
    Anywhere,
    Place(PlaceId),
    /// The place where this NPC is when the step runs.
    Person(PersonId),
    /// A place where this item is on the floor when the step runs.
    Item(ItemId),
}

#[derive(Clone, Debug)]
pub enum StepTask {
    /// Reaching the step's location completes it.
    Arrive,
    Execute(Command),
    Defeat {
        person: PersonId,
        must_kill: bool,
    },
    /// Waits until the `elapsed` and `since` timers of the condition have expired.
    Wait(Box<Condition>),
}

/// A step whose dependencies are complete.
pub struct ReadyStep {
    pub node: NodeId,
    pub step: PlanStep,
}

/// How much a plan depends on an item, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemNeed {
    Unused,
    AlreadyUsed,
    StillNeeded,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub stages: BTreeMap<NodeId, PlanStage>,
    /// The stage at which the hero obtains each item that the plan uses.
    pub item_stages: BTreeMap<ItemId, NodeId>,
    /// A heuristic distance to victory, roughly in steps.
    pub estimated_length: usize,
}

#[derive(Clone, Debug, Default)]
pub struct PlanStage {
    /// A stage without a step is complete as soon as its dependencies are.
    pub step: Option<PlanStep>,
    /// The number of dependencies that are not complete.
    pub pending_count: usize,
    pub successors: Vec<NodeId>,
}

impl Plan {
    /// Completes the leading stages that have no step, and returns the steps that are then ready.
    pub fn collect_initial_ready_steps(&mut self) -> Vec<ReadyStep> {
        let roots = self.stages.iter().filter(|(_, stage)| stage.pending_count == 0).map(|(node, _)| *node).collect();
        self.collect_ready_steps(roots)
    }

    /// Marks the step of `node` as complete, and returns the steps that this makes ready.
    pub fn complete_step(&mut self, node: NodeId) -> Vec<ReadyStep> {
        self.stages.entry(node).or_default().step = None;
        self.collect_ready_steps(vec![node])
    }

    fn collect_ready_steps(&mut self, mut unblocked_nodes: Vec<NodeId>) -> Vec<ReadyStep> {
        let mut ready_steps = Vec::new();
        while let Some(node) = unblocked_nodes.pop() {
            if let Some(step) = &self.stages[&node].step {
                ready_steps.push(ReadyStep { node, step: step.clone() });
                continue;
            }
            for successor in self.stages[&node].successors.clone() {
                let stage = self.stages.entry(successor).or_default();
                stage.pending_count -= 1;
                if stage.pending_count == 0 {
                    unblocked_nodes.push(successor);
                }
            }
        }
        ready_steps
    }

    pub fn classify_item_need(&self, item: &ItemId) -> ItemNeed {
        let Some(item_node) = self.item_stages.get(item) else { return ItemNeed::Unused };
        let is_incomplete = |node: &NodeId| self.stages[node].pending_count > 0 || self.stages[node].step.is_some();
        if self.stages[item_node].successors.iter().any(is_incomplete) {
            ItemNeed::StillNeeded
        } else {
            ItemNeed::AlreadyUsed
        }
    }
}
