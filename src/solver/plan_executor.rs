//! Executes plan steps with the real rules and maximum dice rolls, and records the accepted command batches.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{ItemNeed, Plan, PlanStep, StepLocation, StepTask};
use super::simulation::{MaxRollDice, is_game_over, play_turn};
use super::tactics::{choose_attack_command, choose_heal_command};
use crate::adventure::{Condition, Exit, Predicate, TimeOfDay};
use crate::graph_search::{Visit, search_graph};
use crate::id::{ItemId, PersonId, PlaceId};
use crate::protocol::{ActionResult, Command, CommandBatch, Skill};
use crate::rules::name_resolution::resolve_command_names;
use crate::rules::{Barrier, EffectOrigin, ItemLocation, World};

/// The route cost of an exit that has no return exit. It is high so that every other step runs first.
const ONE_WAY_EXIT_COST: u64 = 1 << 20;
const MAX_COMBAT_ROUND_COUNT: usize = 100;
const MAX_WAIT_DAY_COUNT: usize = 400;
const WORK_PER_BATCH: usize = 20;

/// Orders routes by `cost`. The place keys break ties, so the result does not depend on the order of exits in the file.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct RoutePriority<'a> {
    cost: u64,
    to: &'a str,
    from: &'a str,
}

/// Steps run in the order of these variants, and by distance within each.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StepRank {
    Normal,
    DropsNeededItem,
    Wait,
}

/// The places to move through to reach the step at `step_index`.
struct StepRoute {
    step_index: usize,
    places: Vec<PlaceId>,
}

pub struct PlanExecutor {
    pub world: World,
    pub batches: Vec<CommandBatch>,
    /// A description of the last command that the rules refused.
    pub last_refusal: Option<String>,
    /// The work to charge to the search budget, for submitted batches and for places that route searches visited.
    pub work: usize,
    plan: Plan,
    /// The exits, as source and destination, that failed to lead to their destination.
    blocked_exits: BTreeSet<(PlaceId, PlaceId)>,
}

impl PlanExecutor {
    pub fn new(world: World, plan: Plan) -> PlanExecutor {
        PlanExecutor { world, batches: Vec::new(), last_refusal: None, work: 0, plan, blocked_exits: BTreeSet::new() }
    }

    /// Executes as much of the plan as possible, always choosing the nearest ready step.
    pub fn execute_plan(&mut self) {
        let mut ready_steps = self.plan.collect_initial_ready_steps();
        loop {
            let steps: Vec<&PlanStep> = ready_steps.iter().map(|ready| &ready.step).collect();
            let Some(index) = self.move_to_nearest_step(&steps) else { return };
            let ready = ready_steps.remove(index);
            if self.execute_step(&ready.step) {
                ready_steps.extend(self.plan.complete_step(ready.node));
            }
        }
    }

    pub fn execute_single_step(&mut self, step: &PlanStep) {
        // The plan is not followed, but its state decides which item to drop when the pack is full.
        self.plan.collect_initial_ready_steps();
        if self.move_to_nearest_step(&[step]).is_some() {
            self.execute_step(step);
        }
    }

    /// Moves to the location of one of `steps` and returns its index. Reroutes when an exit is blocked.
    fn move_to_nearest_step(&mut self, steps: &[&PlanStep]) -> Option<usize> {
        loop {
            let route = self.find_route_to_nearest_step(steps)?;
            if is_game_over(&self.world) {
                return None;
            }
            if self.follow_route(route.places) {
                return Some(route.step_index);
            }
        }
    }

    fn find_route_to_nearest_step(&mut self, steps: &[&PlanStep]) -> Option<StepRoute> {
        let ranks: Vec<StepRank> = steps.iter().map(|step| self.rank_step(step)).collect();
        for rank in [StepRank::Normal, StepRank::DropsNeededItem, StepRank::Wait] {
            let mut step_index_by_place = BTreeMap::new();
            for (index, step) in steps.iter().enumerate() {
                if ranks[index] == rank
                    && let Some(place) = self.resolve_step_place(&step.location)
                {
                    step_index_by_place.entry(place).or_insert(index);
                }
            }
            let mut work = steps.len();
            let route = self.find_route(&step_index_by_place, &mut work);
            self.work += work;
            if route.is_some() {
                return route;
            }
        }
        None
    }

    fn rank_step(&self, step: &PlanStep) -> StepRank {
        if let StepTask::Wait(_) = step.task {
            return StepRank::Wait;
        }
        if let StepTask::Execute(Command::Take(item) | Command::Buy(item)) = &step.task
            && let Some(dropped_item) = self.choose_item_to_drop(item)
            && self.plan.classify_item_need(&dropped_item) == ItemNeed::StillNeeded
        {
            return StepRank::DropsNeededItem;
        }
        StepRank::Normal
    }

    fn resolve_step_place<'a>(&'a self, location: &'a StepLocation) -> Option<&'a PlaceId> {
        let world = &self.world;
        match location {
            StepLocation::Anywhere => Some(&world.current_place),
            StepLocation::Place(place) => Some(place),
            StepLocation::Person(person) => world.get_npc_state(person).place.as_ref(),
            StepLocation::Item(item) => {
                if world.list_items_at(&ItemLocation::Floor(world.current_place.clone())).contains(item) {
                    return Some(&world.current_place);
                }
                world.list_all_items().find_map(|(item_location, key)| match item_location {
                    ItemLocation::Floor(place) if key == item => Some(place),
                    _ => None,
                })
            }
        }
    }

    /// Finds the cheapest route to a place in `step_index_by_place`, and adds the visited place count to `work`.
    fn find_route(&self, step_index_by_place: &BTreeMap<&PlaceId, usize>, work: &mut usize) -> Option<StepRoute> {
        if step_index_by_place.is_empty() {
            return None;
        }
        let world = &self.world;
        let is_goal = |place: &PlaceId| step_index_by_place.contains_key(place);
        let tree = search_graph(&[&world.current_place], &is_goal, &mut |visit: Visit<&PlaceId, RoutePriority>| {
            let from = visit.node;
            let mut neighbors = Vec::new();
            for (to, exit) in world.list_exits_from(from).filter(|(to, exit)| self.is_exit_usable(from, to, exit)) {
                let penalty = if world.adventure.places[to].exits.contains_key(from) { 0 } else { ONE_WAY_EXIT_COST };
                let cost = visit.priority.cost + exit.minutes.map_or(1, u64::from) + penalty;
                neighbors.push((to, RoutePriority { cost, to, from }));
            }
            neighbors
        });
        *work += tree.count_visited_nodes();
        let places = tree.get_goal_path()?.into_iter().cloned().collect();
        Some(StepRoute { step_index: step_index_by_place[tree.goal?], places })
    }

    fn is_exit_usable(&self, from: &PlaceId, to: &PlaceId, exit: &Exit) -> bool {
        let world = &self.world;
        if world.find_lock_between(from, to).is_some_and(|lock| !world.has_key_for_lock(lock)) {
            return false;
        }
        if !self.blocked_exits.is_empty() && self.blocked_exits.contains(&(from.clone(), to.clone())) {
            return false;
        }
        // A condition on the place or the light may be false now, and true when the hero reaches the exit.
        let depends_on_place = |condition: &&Condition| {
            condition.find_required_place().is_some() || condition.find_required_light_state().is_some()
        };
        world.evaluate_condition(&exit.when) || exit.when.list_non_negated_conditions().iter().any(depends_on_place)
    }

    /// Returns whether the hero reached the last of `places`. An exit that fails is added to `blocked_exits`.
    fn follow_route(&mut self, places: Vec<PlaceId>) -> bool {
        for to in places {
            let from = self.world.current_place.clone();
            self.move_through_exit(&to);
            if self.world.current_place != to {
                self.blocked_exits.insert((from, to));
                return false;
            }
        }
        true
    }

    fn move_through_exit(&mut self, to: &PlaceId) -> bool {
        let adventure = self.world.adventure.clone();
        let Some(exit) = adventure.places[&self.world.current_place].exits.get(to) else { return false };
        for condition in exit.when.list_non_negated_conditions() {
            if let Some(is_lit) = condition.find_required_light_state() {
                self.set_hero_light_state(is_lit);
            }
        }
        if let Some(guard) = &exit.guard {
            let is_guarded = |world: &World| matches!(world.find_exit_barrier(to, exit), Some(Barrier::Guard(_)));
            for skill in [Skill::Stealth, Skill::Persuade, Skill::Deception, Skill::Intimidate] {
                if is_guarded(&self.world) {
                    self.submit_command(Command::create_skill_check(skill, skill.is_social().then(|| guard.into())));
                }
            }
            if is_guarded(&self.world) {
                self.defeat_npc(guard, false);
            }
        }
        self.submit_command(Command::Move(to.clone()))
    }

    /// Executes `step` in the current place, and returns whether it succeeded.
    fn execute_step(&mut self, step: &PlanStep) -> bool {
        if let Some(is_lit) = step.lit {
            self.set_hero_light_state(is_lit);
        } else if let StepLocation::Person(_) = step.location {
            self.set_hero_light_state(true);
        }
        match &step.task {
            StepTask::Arrive => true,
            StepTask::Defeat { person, must_kill } => self.defeat_npc(person, *must_kill),
            StepTask::Wait(timer) => self.wait_for_timer(timer),
            StepTask::Execute(Command::Move(to)) => self.move_through_exit(to),
            StepTask::Execute(command) => {
                if let Command::Take(item) | Command::Buy(item) = command
                    && let Some(dropped_item) = self.choose_item_to_drop(item)
                {
                    self.submit_command(Command::Drop { item: dropped_item, to: None });
                }
                if self.submit_command(command.clone()) {
                    return true;
                }
                !self.world.has_light_to_see() && self.retry_after_search_or_light(command, step.lit)
            }
        }
    }

    /// Retries `command` after a search by touch, which uses no fuel, and then with a light unless `lit` forbids one.
    fn retry_after_search_or_light(&mut self, command: &Command, lit: Option<bool>) -> bool {
        if self.submit_command(Command::create_skill_check(Skill::Perception, None))
            && self.submit_command(command.clone())
        {
            return true;
        }
        self.set_hero_light_state(lit.unwrap_or(true));
        self.world.has_light_to_see() && self.submit_command(command.clone())
    }

    /// Returns the least needed item to drop so that `new_item` fits, or `None` if it already fits.
    fn choose_item_to_drop(&self, new_item: &ItemId) -> Option<ItemId> {
        let world = &self.world;
        if world.has_pack_capacity_for(new_item) {
            return None;
        }
        let is_useful = |item: &ItemId| world.get_item(item).light.is_some() || world.get_item(item).status.is_some();
        let candidates = world.list_pack_items(world.get_item(new_item).heavy);
        candidates.min_by_key(|item| (self.plan.classify_item_need(item), is_useful(item))).cloned()
    }

    /// Lights or extinguishes a light source, if the hero has one, so that `World::has_light_to_see` equals `is_lit`.
    fn set_hero_light_state(&mut self, is_lit: bool) {
        let world = &self.world;
        if world.has_light_to_see() == is_lit {
            return;
        }
        let can_toggle = |item: &ItemId| {
            world.get_remaining_fuel_minutes(item) > 0
                && world.is_effect_active(&EffectOrigin::Light(item.clone())) != is_lit
        };
        let light_item = world.list_hero_items().map(|(_, item)| item).find(|item| can_toggle(item));
        let light_spell =
            world.get_hero().spells.iter().find(|spell| world.adventure.spells[*spell].is_light_source_spell());
        let command = match (light_item, light_spell) {
            // A duration of 0 minutes extinguishes the item.
            (Some(item), _) => Command::Light { item: item.clone(), minutes: if is_lit { None } else { Some(0) } },
            (None, Some(spell)) if is_lit => Command::Cast { spell: spell.clone(), targets: Vec::new() },
            (None, _) => return,
        };
        self.submit_command(command);
    }

    fn defeat_npc(&mut self, person: &PersonId, must_kill: bool) -> bool {
        let is_finished = |world: &World| {
            let state = world.get_npc_state(person);
            if must_kill { state.dead } else { state.defeated }
        };
        for _ in 0..MAX_COMBAT_ROUND_COUNT {
            if is_finished(&self.world) {
                break;
            }
            let command =
                choose_heal_command(&self.world).unwrap_or_else(|| choose_attack_command(&self.world, person));
            if !self.submit_command(command) {
                break;
            }
        }
        is_finished(&self.world)
    }

    fn wait_for_timer(&mut self, timer: &Condition) -> bool {
        let deadlines = timer.list_predicates().filter_map(|predicate| match predicate {
            Predicate::Elapsed(minutes) => Some(*minutes),
            Predicate::Since { flag, minutes } => self.world.get_flag_timer_deadline(flag, *minutes),
            _ => None,
        });
        let deadline = deadlines.max().unwrap_or(0);
        for _ in 0..MAX_WAIT_DAY_COUNT {
            let minutes = deadline.saturating_sub(self.world.elapsed_minutes).min(TimeOfDay::MINUTES_PER_DAY);
            if minutes == 0 || !self.submit_batch(CommandBatch::from_minutes(minutes)) {
                break;
            }
        }
        self.world.evaluate_condition(timer)
    }

    fn submit_command(&mut self, mut command: Command) -> bool {
        // A check needs a resolved DC to have a wire form, which lets an author replay the solution.
        if let Command::Check { .. } = command {
            command = resolve_command_names(&self.world, &command);
        }
        self.submit_batch(command.into())
    }

    /// Returns whether the rules accepted `batch` and, if it is a skill check, whether the check succeeded.
    fn submit_batch(&mut self, batch: CommandBatch) -> bool {
        if is_game_over(&self.world) {
            return false;
        }
        self.work += WORK_PER_BATCH;
        let result = play_turn(&mut self.world, &batch, &MaxRollDice);
        if let Some(refused) = result.refused.first() {
            self.last_refusal = Some(format!(
                "at `{}`, {} is refused: {}",
                self.world.current_place,
                serde_json::Value::from(refused.command.clone()),
                refused.reason
            ));
            return false;
        }
        let is_check = matches!(batch.commands[..], [Command::Check { .. }]);
        self.batches.push(batch);
        !is_check || result.list_action_results().next() != Some(&ActionResult::Attempt(false))
    }
}
