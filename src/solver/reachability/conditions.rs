//! Translates an adventure's conditions into nodes of the reachability graph.

use super::graph::{Counter, FALSE, OPTIMISTIC, Preconditions, ReachabilityGraph, TRUE};
use crate::adventure::{Condition, Predicate};
use crate::protocol::Command;
use crate::solver::and_or_graph::NodeId;
use crate::solver::fact::Fact;
use crate::solver::plan::{StepLocation, StepTask};

impl<'a> ReachabilityGraph<'a> {
    /// Returns a node that is true if `condition` can become true.
    pub(super) fn add_condition_node(&mut self, condition: &'a Condition) -> NodeId {
        match self.build_preconditions(condition) {
            Preconditions { nodes, place: None, lit: None } => self.graph.add_and_node(&nodes, 0),
            preconditions => self.add_plan_step_node(StepLocation::Anywhere, StepTask::Arrive, preconditions),
        }
    }

    pub(super) fn build_preconditions(&mut self, condition: &'a Condition) -> Preconditions<'a> {
        let negated_lit = condition.list_predicates().find_map(|predicate| match predicate {
            Predicate::Not(negated) => negated.find_required_light_state(),
            _ => None,
        });
        let mut preconditions = Preconditions { lit: negated_lit.map(|is_lit| !is_lit), ..Preconditions::default() };
        let mut nodes = Vec::new();
        // Node ids break ties between plans of equal cost, and fact nodes take precedence by being created first.
        for fact in condition.list_predicates().filter_map(Fact::from_predicate) {
            nodes.push(self.get_or_create_fact_node(fact));
        }
        for predicate in condition.list_predicates() {
            match predicate {
                // The loop above added these.
                Predicate::Has(_)
                | Predicate::Holds { .. }
                | Predicate::Defeated(_)
                | Predicate::Dead(_)
                | Predicate::Swayed(_)
                | Predicate::Named(_)
                | Predicate::Flag(_)
                | Predicate::Done(_)
                | Predicate::Unlocked { .. } => {}
                Predicate::At(place) => preconditions.place = Some(place),
                Predicate::Lit(is_lit) => preconditions.lit = Some(*is_lit),
                Predicate::Visited(place) => {
                    if !self.world.evaluate_predicate(predicate) {
                        let at_place = Preconditions { place: Some(place), ..Preconditions::default() };
                        nodes.push(self.add_plan_step_node(StepLocation::Anywhere, StepTask::Arrive, at_place));
                    }
                }
                Predicate::Count { counter, at_least } => nodes.push(self.add_counter_threshold(counter, *at_least)),
                // One wait step covers both timers of a condition.
                Predicate::Elapsed(_) if condition.find_timer_flag().is_some() => {}
                Predicate::Elapsed(_) | Predicate::Since { .. } => nodes.extend(self.add_wait_step(condition)),
                Predicate::All(conditions) => {
                    for nested in conditions {
                        let nested = self.build_preconditions(nested);
                        nodes.extend(nested.nodes);
                        preconditions.place = preconditions.place.or(nested.place);
                        preconditions.lit = preconditions.lit.or(nested.lit);
                    }
                }
                Predicate::Any(conditions) => {
                    let alternatives: Vec<NodeId> =
                        conditions.iter().map(|nested| self.add_condition_node(nested)).collect();
                    nodes.push(self.graph.add_or_node(&alternatives));
                }
                Predicate::Not(negated) => nodes.push(self.add_negated_condition_node(negated, false)),
            }
        }
        Preconditions { nodes, ..preconditions }
    }

    fn add_counter_threshold(&mut self, counter: &'a str, at_least: i32) -> NodeId {
        let missing_amount = at_least.saturating_sub(self.world.get_counter(counter));
        let shortfall = self.add_counter_shortfall_node(Counter::Named(counter), missing_amount);
        let fact = Fact::Count(counter, at_least);
        self.add_edge_to_fact(shortfall, fact);
        self.get_or_create_fact_node(fact)
    }

    /// Adds a step that waits for the timers of `condition`. Returns `None` if they have already expired.
    fn add_wait_step(&mut self, condition: &'a Condition) -> Option<NodeId> {
        let is_timer = |predicate: &&Predicate| matches!(predicate, Predicate::Elapsed(_) | Predicate::Since { .. });
        let timer = Condition::from_predicates(condition.list_predicates().filter(is_timer).cloned());
        if self.world.evaluate_condition(&timer) {
            return None;
        }
        let started = condition.find_timer_flag().map_or(TRUE, |flag| self.get_or_create_fact_node(Fact::Flag(flag)));
        Some(self.add_plan_step_node(
            StepLocation::Anywhere,
            StepTask::Wait(Box::new(timer)),
            Preconditions::from_node(started),
        ))
    }

    /// Returns a node that is true if `condition` can be false.
    ///
    /// With `is_at_place`, the hero is at the place of the condition's `at`, so being elsewhere cannot falsify it.
    pub(super) fn add_negated_condition_node(&mut self, condition: &'a Condition, is_at_place: bool) -> NodeId {
        let world = self.world;
        let mut alternatives = Vec::new();
        for predicate in condition.list_predicates() {
            let unless_false_now = |node: NodeId| if world.evaluate_predicate(predicate) { node } else { TRUE };
            match predicate {
                Predicate::Flag(flag) => alternatives.push(self.get_or_create_fact_node(Fact::Clear(flag))),
                Predicate::Has(item) if world.evaluate_predicate(predicate) => {
                    let task = StepTask::Execute(Command::Drop { item: item.clone(), to: None });
                    alternatives.push(self.add_plan_step_node(StepLocation::Anywhere, task, Preconditions::default()));
                }
                // These can become false again, by means that the graph does not model.
                Predicate::Holds { .. } | Predicate::Swayed(_) | Predicate::Count { .. } | Predicate::Since { .. } => {
                    alternatives.push(unless_false_now(OPTIMISTIC));
                }
                // These stay true once they are true.
                Predicate::Visited(_)
                | Predicate::Defeated(_)
                | Predicate::Dead(_)
                | Predicate::Named(_)
                | Predicate::Done(_)
                | Predicate::Unlocked { .. }
                | Predicate::Elapsed(_) => alternatives.push(unless_false_now(FALSE)),
                Predicate::At(_) if is_at_place => {}
                Predicate::Lit(false) if is_at_place => alternatives.push(self.get_or_create_fact_node(Fact::Light)),
                Predicate::At(_) | Predicate::Has(_) | Predicate::Lit(_) => alternatives.push(TRUE),
                Predicate::All(conditions) => {
                    for nested in conditions {
                        alternatives.push(self.add_negated_condition_node(nested, is_at_place));
                    }
                }
                Predicate::Any(conditions) => {
                    let negations: Vec<NodeId> =
                        conditions.iter().map(|nested| self.add_negated_condition_node(nested, is_at_place)).collect();
                    alternatives.push(self.graph.add_and_node(&negations, 0));
                }
                Predicate::Not(negated) => alternatives.push(self.add_condition_node(negated)),
            }
        }
        self.graph.add_or_node(&alternatives)
    }
}
