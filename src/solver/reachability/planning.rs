//! Extracts a plan, and the alternatives to it, from the reachability graph.

use std::collections::BTreeMap;

use super::graph::{OPTIMISTIC, ReachabilityGraph};
use crate::solver::and_or_graph::NodeId;
use crate::solver::fact::Fact;
use crate::solver::plan::{Plan, PlanStage, PlanStep};
use crate::sort::Sort;

/// What each use of the `OPTIMISTIC` node adds to a plan's estimated length.
const STEPS_PER_ASSUMPTION: usize = 5;

impl ReachabilityGraph<'_> {
    /// Returns the steps that victory depends on, or `None` if victory is unreachable.
    pub fn build_plan(&self) -> Option<Plan> {
        let victory = self.facts[&Fact::Victory];
        if !self.graph.is_true(victory) {
            return None;
        }
        let mut stages = BTreeMap::from([(victory, PlanStage::default())]);
        for &node in self.true_nodes.iter().rev() {
            let Some(stage) = stages.get_mut(&node) else { continue };
            let causes = self.graph.get_satisfying_inputs(node);
            stage.step = self.steps.get(&node).cloned();
            stage.pending_count = causes.len();
            for &cause in causes {
                stages.entry(cause).or_default().successors.push(node);
            }
        }
        let mut item_stages = BTreeMap::new();
        for (fact, node) in &self.facts {
            if let Fact::Has(item) = fact
                && stages.contains_key(node)
            {
                item_stages.insert((*item).clone(), *node);
            }
        }
        Some(Plan { estimated_length: self.estimate_plan_length(&stages), item_stages, stages })
    }

    fn estimate_plan_length(&self, stages: &BTreeMap<NodeId, PlanStage>) -> usize {
        let step_count = stages.values().filter(|stage| stage.step.is_some()).count();
        let shortfalls = self.counters.values().flat_map(|flow| &flow.shortfalls);
        let total_shortfall: i32 =
            shortfalls.filter(|shortfall| stages.contains_key(&shortfall.node)).map(|shortfall| shortfall.amount).sum();
        let assumption_count = stages.get(&OPTIMISTIC).map_or(0, |stage| stage.successors.len());
        step_count + total_shortfall as usize + STEPS_PER_ASSUMPTION * assumption_count
    }

    /// Lists the steps that depend on no other step, with those of `plan` first.
    pub fn list_ready_steps(&self, plan: &Plan) -> Vec<PlanStep> {
        let mut depends_on_step = vec![false; self.count_nodes()];
        let mut ready_nodes = Vec::new();
        for &node in &self.true_nodes {
            let causes = self.graph.get_satisfying_inputs(node);
            depends_on_step[node] =
                causes.iter().any(|cause| depends_on_step[*cause] || self.steps.contains_key(cause));
            if !depends_on_step[node] && self.steps.contains_key(&node) {
                ready_nodes.push(node);
            }
        }
        ready_nodes.sort_stable_by_key(|node| !plan.stages.contains_key(node));
        ready_nodes.iter().map(|node| self.steps[node].clone()).collect()
    }
}
