//! The reachability graph's data, and the primitives that add facts, steps and counters to it.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, DefaultHasher};

use crate::adventure::Secret;
use crate::id::{ItemId, PersonId, PlaceId};
use crate::protocol::{Command, Skill};
use crate::rules::{CHECK_DIE_SIDES, SecretOwner, World, WorldFact, can_substitute_for_skill};
use crate::solver::and_or_graph::{AndOrGraph, NodeId};
use crate::solver::fact::Fact;
use crate::solver::plan::{PlanStep, StepLocation, StepTask};

pub(super) const TRUE: NodeId = 0;
pub(super) const FALSE: NodeId = 1;
/// A true node with a cost so high that a plan uses it only when there is no alternative.
pub(super) const OPTIMISTIC: NodeId = 2;

const OPTIMISTIC_COST: u64 = 1 << 20;
pub(super) const DEFAULT_STEP_COST: u64 = 2;
/// Combat and waiting can make other facts unreachable, so they cost more than any other step.
const COMBAT_STEP_COST: u64 = 30;
const WAIT_STEP_COST: u64 = 60;
/// The most that one shortfall adds to a plan's estimated length.
const MAX_SHORTFALL_ESTIMATE: i32 = 1000;

pub struct ReachabilityGraph<'a> {
    pub(super) world: &'a World,
    pub(super) graph: AndOrGraph,
    pub(super) facts: HashMap<Fact<'a>, NodeId, BuildHasherDefault<DefaultHasher>>,
    pub(super) steps: BTreeMap<NodeId, PlanStep>,
    pub(super) counters: BTreeMap<Counter<'a>, CounterFlow>,
    max_bonuses: BTreeMap<Skill, i32>,
    /// The true nodes in topological order: each comes after its causes.
    pub(super) true_nodes: Vec<NodeId>,
}

/// A quantity that accumulates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter<'a> {
    Gold,
    Named(&'a str),
}

/// The nodes that increase a counter, and the nodes that need it to increase.
#[derive(Default)]
pub(super) struct CounterFlow {
    gains: Vec<NodeAmount>,
    pub shortfalls: Vec<NodeAmount>,
}

pub(super) struct NodeAmount {
    pub node: NodeId,
    pub amount: i32,
}

/// The nodes that must be true before a step, and the place and lighting that the step requires.
#[derive(Default)]
pub(super) struct Preconditions<'a> {
    pub nodes: Vec<NodeId>,
    pub place: Option<&'a PlaceId>,
    pub lit: Option<bool>,
}

impl<'a> Preconditions<'a> {
    pub fn from_node(node: NodeId) -> Preconditions<'a> {
        Preconditions::default().add_required_node(node)
    }

    pub fn add_required_node(mut self, node: NodeId) -> Preconditions<'a> {
        self.nodes.push(node);
        self
    }
}

pub(super) struct FeasibleCheck {
    pub skill: Skill,
    /// `TRUE` if the highest roll passes with the hero's own skill bonus, and `OPTIMISTIC` if it needs other bonuses.
    pub node: NodeId,
}

fn list_rolled_skills() -> impl Iterator<Item = Skill> {
    Skill::CHECKS.into_iter().chain([Skill::Fight])
}

impl<'a> ReachabilityGraph<'a> {
    pub fn from_world(world: &'a World) -> ReachabilityGraph<'a> {
        let mut graph = AndOrGraph::default();
        let constant_nodes = [graph.add_node(0, 0), graph.add_node(1, 0), graph.add_node(0, OPTIMISTIC_COST)];
        debug_assert_eq!(constant_nodes, [TRUE, FALSE, OPTIMISTIC]);
        let mut reachability = ReachabilityGraph {
            world,
            graph,
            facts: HashMap::default(),
            steps: BTreeMap::new(),
            counters: BTreeMap::new(),
            max_bonuses: list_rolled_skills().map(|skill| (skill, world.compute_max_skill_bonus(skill))).collect(),
            true_nodes: Vec::new(),
        };
        reachability.add_all_producers();
        reachability.connect_gains_to_shortfalls();
        reachability.true_nodes = reachability.graph.propagate_truth();
        reachability
    }

    fn connect_gains_to_shortfalls(&mut self) {
        for CounterFlow { gains, shortfalls } in self.counters.values() {
            for shortfall in shortfalls {
                for gain in gains {
                    self.graph.add_edge(gain.node, shortfall.node, gain.amount);
                }
            }
        }
    }

    pub fn count_nodes(&self) -> usize {
        self.graph.count_nodes()
    }

    pub fn is_reachable(&self, fact: Fact<'a>) -> bool {
        self.facts.get(&fact).map_or_else(|| fact.is_true_in(self.world), |node| self.graph.is_true(*node))
    }

    /// Returns the OR node of `fact`, and creates it on first use.
    pub(super) fn get_or_create_fact_node(&mut self, fact: Fact<'a>) -> NodeId {
        *self.facts.entry(fact).or_insert_with(|| {
            let threshold = if fact.is_true_in(self.world) { 0 } else { 1 };
            self.graph.add_node(threshold, 0)
        })
    }

    /// Records that `fact` becomes true when `cause` does.
    pub(super) fn add_edge_to_fact(&mut self, cause: NodeId, fact: Fact<'a>) {
        let fact_node = self.get_or_create_fact_node(fact);
        self.graph.add_edge(cause, fact_node, 1);
    }

    /// Adds a plan step. A place in `preconditions` overrides `location`.
    pub(super) fn add_plan_step_node(
        &mut self,
        mut location: StepLocation,
        task: StepTask,
        preconditions: Preconditions<'a>,
    ) -> NodeId {
        let Preconditions { mut nodes, place, lit } = preconditions;
        if let Some(place) = place {
            location = StepLocation::Place(place.clone());
            nodes.push(self.get_or_create_fact_node(Fact::Reach(place)));
        }
        if lit == Some(true) {
            let light = self.get_or_create_fact_node(Fact::Light);
            nodes.push(match place {
                Some(place) if self.world.adventure.places[place].dark => light,
                Some(_) => TRUE,
                None => self.graph.add_or_node(&[light, OPTIMISTIC]),
            });
        }
        let cost = match task {
            StepTask::Defeat { .. } => COMBAT_STEP_COST,
            StepTask::Wait(_) => WAIT_STEP_COST,
            StepTask::Arrive | StepTask::Execute(_) => DEFAULT_STEP_COST,
        };
        let node = self.graph.add_and_node(&nodes, cost);
        self.steps.insert(node, PlanStep { location, task, lit });
        node
    }

    /// Adds a step that executes `command` at `place`.
    pub(super) fn add_command_step_at_place(
        &mut self,
        place: &'a PlaceId,
        command: Command,
        preconditions: Preconditions<'a>,
    ) -> NodeId {
        let preconditions = Preconditions { place: Some(place), ..preconditions };
        self.add_plan_step_node(StepLocation::Anywhere, StepTask::Execute(command), preconditions)
    }

    /// Adds a step that executes `command` in the presence of `person`.
    pub(super) fn add_command_step_at_npc(
        &mut self,
        person: &'a PersonId,
        command: Command,
        preconditions: Preconditions<'a>,
    ) -> NodeId {
        let preconditions = preconditions.add_required_node(self.get_or_create_fact_node(Fact::Meet(person)));
        self.add_plan_step_node(StepLocation::Person(person.clone()), StepTask::Execute(command), preconditions)
    }

    /// Adds a step that takes `item` from the floor once `cause` is true. `place` is `None` if it is not known.
    pub(super) fn add_pickup_step(&mut self, cause: NodeId, item: &'a ItemId, place: Option<&'a PlaceId>) {
        let preconditions = Preconditions { place, ..Preconditions::from_node(cause) };
        let task = StepTask::Execute(Command::Take(item.clone()));
        let taken = self.add_plan_step_node(StepLocation::Item(item.clone()), task, preconditions);
        self.add_edge_to_fact(taken, Fact::Has(item));
    }

    /// Returns a node that is true once `counter` has gained `amount` more.
    pub(super) fn add_counter_shortfall_node(&mut self, counter: Counter<'a>, amount: i32) -> NodeId {
        if amount <= 0 {
            return TRUE;
        }
        let node = self.graph.add_node(amount, 0);
        let shortfall = NodeAmount { node, amount: amount.min(MAX_SHORTFALL_ESTIMATE) };
        self.counters.entry(counter).or_default().shortfalls.push(shortfall);
        node
    }

    /// Records that `cause` adds `amount` to `counter`. A repeatable gain covers any shortfall.
    pub(super) fn add_counter_gain(&mut self, cause: NodeId, counter: Counter<'a>, amount: i32, is_repeatable: bool) {
        if amount > 0 {
            let gain = NodeAmount { node: cause, amount: if is_repeatable { i32::MAX } else { amount } };
            self.counters.entry(counter).or_default().gains.push(gain);
        }
    }

    /// Lists the `secrets` of `owner` that have effects and that the hero has not learned.
    pub(super) fn list_unlearned_secrets(&self, owner: SecretOwner, secrets: &'a [Secret]) -> Vec<&'a Secret> {
        let is_learned = |index| self.world.has_fact(&WorldFact::Learned { owner: owner.clone(), secret: index });
        let unlearned =
            secrets.iter().enumerate().filter(|(index, secret)| !secret.then.is_empty() && !is_learned(*index));
        unlearned.map(|(_, secret)| secret).collect()
    }

    /// Returns the check among `dcs` with the hero's best margin, or `None` if no roll and no bonus can pass any.
    pub(super) fn find_best_passable_skill_check(
        &self,
        dcs: impl IntoIterator<Item = (Skill, i16)>,
    ) -> Option<FeasibleCheck> {
        let mut best = None;
        for (listed_skill, dc) in dcs {
            for skill in list_rolled_skills().filter(|skill| can_substitute_for_skill(*skill, listed_skill)) {
                let skill_bonus = self.world.get_base_skill_bonus(skill);
                let margin = i32::from(CHECK_DIE_SIDES) + skill_bonus - i32::from(dc);
                if margin + self.max_bonuses[&skill] >= 0 {
                    best = best.max(Some((margin, skill)));
                }
            }
        }
        let (margin, skill) = best?;
        Some(FeasibleCheck { skill, node: if margin >= 0 { TRUE } else { OPTIMISTIC } })
    }
}
