//! Adds every way in which objectives, triggers, places, exits and items can make a fact true.

use std::collections::BTreeMap;

use super::effects::is_defeat_ending;
use super::graph::{Counter, DEFAULT_STEP_COST, OPTIMISTIC, Preconditions, ReachabilityGraph, TRUE};
use crate::adventure::{CustomAction, Exit, Lock, Place, SceneryOrTopic};
use crate::id::{DeedId, EntityId, ItemId, PersonId, PlaceId, SceneryId};
use crate::protocol::{Command, Skill};
use crate::rules::{ItemLocation, SecretOwner, WorldFact};
use crate::solver::and_or_graph::NodeId;
use crate::solver::fact::Fact;
use crate::solver::plan::{PlanStep, StepLocation, StepTask};

const EXIT_COST: u64 = 1;
/// High enough that a plan collects gold elsewhere before it sells an item.
const SALE_COST: u64 = 20;

/// A command that opens a lock, and the node that must be true for it to succeed.
struct UnlockOption {
    command: Command,
    requirement: NodeId,
}

impl<'a> ReachabilityGraph<'a> {
    pub(super) fn add_all_producers(&mut self) {
        let world = self.world;
        self.add_objective_producers();
        let survival_nodes = self.add_trigger_producers();
        for (key, place) in &world.adventure.places {
            self.add_place_producers(key, place);
            for (to, exit) in &place.exits {
                self.add_exit_producers(key, to, exit, survival_nodes.get(to).map_or(&[], Vec::as_slice));
            }
        }
        for (key, person) in &world.adventure.people {
            self.add_npc_producers(key, person);
        }
        for (location, item) in world.list_all_items() {
            self.add_item_producers(location, item);
        }
        self.add_light_producers();
        self.add_light_cast_and_equip_steps();
        self.add_gift_steps();
    }

    fn add_objective_producers(&mut self) {
        let world = self.world;
        let mut required_nodes = Vec::new();
        for (key, objective) in &world.adventure.objectives {
            if !objective.optional {
                required_nodes.push(self.get_or_create_fact_node(Fact::Done(key)));
            }
            if !world.is_objective_complete(key) {
                let completed = self.add_condition_node(&objective.when);
                self.add_edge_to_fact(completed, Fact::Done(key));
                self.add_command_batch_effects(completed, &objective.then, objective.when.find_required_place(), false);
            }
        }
        // `build_plan` needs the victory node even when nothing produces it.
        self.get_or_create_fact_node(Fact::Victory);
        if !required_nodes.is_empty() {
            let all_completed = self.graph.add_and_node(&required_nodes, 0);
            self.add_edge_to_fact(all_completed, Fact::Victory);
        }
    }

    /// Returns, for each place where a trigger can end the game in defeat, the nodes that avoid that defeat.
    fn add_trigger_producers(&mut self) -> BTreeMap<&'a PlaceId, Vec<NodeId>> {
        let world = self.world;
        let mut survival_nodes: BTreeMap<&PlaceId, Vec<NodeId>> = BTreeMap::new();
        for (index, trigger) in world.adventure.triggers.iter().enumerate() {
            if !trigger.repeat && Fact::Fired(index).is_true_in(world) {
                continue;
            }
            let fired = self.add_condition_node(&trigger.when);
            self.add_edge_to_fact(fired, Fact::Fired(index));
            self.add_command_batch_effects(fired, &trigger.then, trigger.when.find_required_place(), trigger.repeat);
            if let Some(place) = trigger.when.find_required_place()
                && is_defeat_ending(&trigger.then)
            {
                let avoided = self.add_negated_condition_node(&trigger.when, true);
                survival_nodes.entry(place).or_default().push(self.graph.add_or_node(&[avoided, OPTIMISTIC]));
            }
        }
        survival_nodes
    }

    fn add_place_producers(&mut self, place_key: &'a PlaceId, place: &'a Place) {
        for (key, scenery) in &place.scenery {
            match &scenery.holds {
                Some(items) => self.add_container_producers(place_key, key, scenery, items),
                None => self.add_examine_scenery_step(place_key, key, scenery),
            }
        }
        for secret in self.list_unlearned_secrets(SecretOwner::Place(place_key.clone()), &place.secrets) {
            let Some(check) = self.find_best_passable_skill_check(secret.check.clone()) else { continue };
            let command = Command::create_skill_check(check.skill, secret.about.as_ref().map(EntityId::from));
            let learned = self.add_command_step_at_place(place_key, command, Preconditions::from_node(check.node));
            self.add_command_batch_effects(learned, &secret.then, Some(place_key), false);
        }
        for (key, action) in &place.deeds {
            self.add_custom_action_step(place_key, key, action);
        }
    }

    fn add_container_producers(
        &mut self,
        place: &'a PlaceId,
        key: &'a SceneryId,
        container: &'a SceneryOrTopic,
        items: &'a [ItemId],
    ) {
        let fact = Fact::Opened(place, key);
        if fact.is_true_in(self.world) {
            return;
        }
        for option in
            self.list_unlock_options(container.lock.as_ref(), &key.into(), Command::create_open_container_command(key))
        {
            let preconditions = self.build_preconditions(&container.when).add_required_node(option.requirement);
            let step = self.add_command_step_at_place(place, option.command, preconditions);
            self.add_edge_to_fact(step, fact);
        }
        let opened = self.get_or_create_fact_node(fact);
        for item in items {
            self.add_pickup_step(opened, item, Some(place));
        }
        self.add_command_batch_effects(opened, &container.then, Some(place), false);
    }

    fn add_examine_scenery_step(&mut self, place: &'a PlaceId, key: &'a SceneryId, scenery: &'a SceneryOrTopic) {
        if scenery.then.is_empty()
            || self.world.has_fact(&WorldFact::Examined { place: place.clone(), scenery: key.clone() })
        {
            return;
        }
        let preconditions = self.build_preconditions(&scenery.when);
        let examined = self.add_command_step_at_place(place, Command::Look(Some(key.into())), preconditions);
        self.add_command_batch_effects(examined, &scenery.then, Some(place), false);
    }

    fn add_custom_action_step(&mut self, place: &'a PlaceId, key: &'a DeedId, action: &'a CustomAction) {
        if action.then.is_empty() || self.world.is_custom_action_exhausted(place, key) {
            return;
        }
        let mut preconditions = self.build_preconditions(&action.when);
        if let Some(item) = &action.with {
            preconditions.nodes.push(self.get_or_create_fact_node(Fact::Has(item)));
        }
        if let Some(target) = &action.on {
            preconditions.nodes.push(self.add_target_present_node(place, target));
        }
        let performed = self.add_command_step_at_place(place, Command::Do(key.clone()), preconditions);
        self.add_command_batch_effects(performed, &action.then, Some(place), action.repeat);
    }

    /// Returns a node that is true if the scenery, item or NPC `target` can be present at `place`.
    fn add_target_present_node(&mut self, place: &'a PlaceId, target: &'a EntityId) -> NodeId {
        let world = self.world;
        let mut alternatives = Vec::new();
        if let Some(scenery) = world.adventure.places[place].scenery.get(target.as_str()) {
            let visibility = self.build_preconditions(&scenery.when);
            alternatives.push(self.graph.add_and_node(&visibility.nodes, 0));
        }
        if let Some(target) = world.adventure.find_item_id(target) {
            let is_on_floor = world.list_items_at(&ItemLocation::Floor(place.clone())).contains(target);
            alternatives.push(if is_on_floor { TRUE } else { self.get_or_create_fact_node(Fact::Has(target)) });
        }
        if let Some((target, person)) = world.adventure.people.get_key_value(target.as_str()) {
            alternatives.push(self.get_or_create_fact_node(Fact::Stands(target, place)));
            if let Some(follows) = &person.follows {
                let preconditions = self
                    .build_preconditions(follows)
                    .add_required_node(self.get_or_create_fact_node(Fact::Meet(target)));
                alternatives.push(self.add_plan_step_node(
                    StepLocation::Person(target.clone()),
                    StepTask::Arrive,
                    preconditions,
                ));
            }
        }
        self.graph.add_or_node(&alternatives)
    }

    /// `survival_nodes` must be true for the hero to survive entering `to`.
    fn add_exit_producers(&mut self, from: &'a PlaceId, to: &'a PlaceId, exit: &'a Exit, survival_nodes: &[NodeId]) {
        let world = self.world;
        let Preconditions { nodes: mut requirements, lit, .. } = self.build_preconditions(&exit.when);
        requirements.push(self.get_or_create_fact_node(Fact::Reach(from)));
        let found = self.add_exit_found_node(from, to, exit);
        requirements.push(found);
        requirements.extend(survival_nodes);
        if lit == Some(true) && world.adventure.places[from].dark {
            requirements.push(self.get_or_create_fact_node(Fact::Light));
        }
        if let Some(guard) = &exit.guard {
            requirements.push(self.add_guard_bypass(guard, from));
        }
        if let Some(lock) = world.find_lock_between(from, to) {
            for option in self.list_unlock_options(Some(lock), &to.into(), Command::Move(to.clone())) {
                // A key is used by taking the exit, so that option has all of the exit's requirements.
                let nodes = if let Command::Move(_) = option.command { requirements.clone() } else { vec![found] };
                let preconditions =
                    Preconditions { nodes, ..Preconditions::default() }.add_required_node(option.requirement);
                let unlocked = self.add_command_step_at_place(from, option.command, preconditions);
                self.add_unlock_effect(unlocked, from, to);
            }
            requirements.push(self.get_or_create_fact_node(Fact::Unlocked(from, to)));
        }
        let crossed = self.graph.add_and_node(&requirements, EXIT_COST);
        self.add_edge_to_fact(crossed, Fact::Reach(to));
        if world.adventure.has_hidden_exit(to, from) {
            self.add_edge_to_fact(crossed, Fact::Found(to, from));
        }
        if let Some(hazard) = &exit.hazard {
            let check_failed = self.graph.add_and_node(&[crossed, OPTIMISTIC], 0);
            self.add_command_batch_effects(check_failed, &hazard.then, Some(from), true);
        }
    }

    /// Returns a node that is true if `exit` is visible or can be found.
    fn add_exit_found_node(&mut self, from: &'a PlaceId, to: &'a PlaceId, exit: &'a Exit) -> NodeId {
        let Some(dcs) = &exit.hidden else { return TRUE };
        let fact = Fact::Found(from, to);
        let found = self.get_or_create_fact_node(fact);
        if !fact.is_true_in(self.world)
            && let Some(check) = self.find_best_passable_skill_check(dcs.clone())
        {
            let searched = self.add_command_step_at_place(
                from,
                Command::create_skill_check(check.skill, None),
                Preconditions::from_node(check.node),
            );
            self.add_edge_to_fact(searched, fact);
        }
        found
    }

    /// `open_command` opens `target` when there is no lock or the hero has its key.
    fn list_unlock_options(
        &mut self,
        lock: Option<&'a Lock>,
        target: &EntityId,
        open_command: Command,
    ) -> Vec<UnlockOption> {
        let Some(lock) = lock else { return vec![UnlockOption { command: open_command, requirement: TRUE }] };
        let mut options = Vec::new();
        if let Some(key) = &lock.key {
            options.push(UnlockOption {
                command: open_command,
                requirement: self.get_or_create_fact_node(Fact::Has(key)),
            });
        }
        let dcs = Lock::SKILLS.into_iter().filter_map(|skill| Some((skill, lock.get_dc(skill)?)));
        if let Some(check) = self.find_best_passable_skill_check(dcs) {
            options.push(UnlockOption {
                command: Command::create_skill_check(check.skill, Some(target.clone())),
                requirement: check.node,
            });
        }
        options
    }

    /// Returns a node that is true if the hero can get past `guard` at `place`.
    fn add_guard_bypass(&mut self, guard: &'a PersonId, place: &'a PlaceId) -> NodeId {
        if !Fact::Stands(guard, place).is_true_in(self.world) {
            return TRUE;
        }
        let person = self.world.get_npc(guard);
        let facts = [Fact::Defeated(guard), Fact::Swayed(guard), Fact::Moved(guard)];
        let mut alternatives = facts.map(|fact| self.get_or_create_fact_node(fact)).to_vec();
        let stealth_dc = self.world.get_npc_check_difficulty(guard, Skill::Stealth);
        if let Some(check) = self.find_best_passable_skill_check([(Skill::Stealth, stealth_dc)]) {
            alternatives.push(check.node);
        }
        if person.follows.is_some() {
            alternatives.push(OPTIMISTIC);
        }
        self.graph.add_or_node(&alternatives)
    }

    fn add_item_producers(&mut self, location: &'a ItemLocation, item: &'a ItemId) {
        let world = self.world;
        match location {
            ItemLocation::Floor(place) => self.add_pickup_step(TRUE, item, Some(place)),
            ItemLocation::Hands(owner) | ItemLocation::Stall(owner) => {
                // An NPC who still has the item after a defeat drops it only on death.
                let is_defeated = world.get_npc_state(owner).defeated;
                let dropped =
                    self.get_or_create_fact_node(if is_defeated { Fact::Dead(owner) } else { Fact::Defeated(owner) });
                self.add_pickup_step(dropped, item, None);
            }
            _ => self.add_sell_to_trader_step(item),
        }
        if let ItemLocation::Stall(seller) = location {
            let shortfall =
                self.add_counter_shortfall_node(Counter::Gold, world.get_purchase_price(seller, item) - world.gold);
            let affordable = self.graph.add_or_node(&[shortfall, OPTIMISTIC]);
            let bought =
                self.add_command_step_at_npc(seller, Command::Buy(item.clone()), Preconditions::from_node(affordable));
            self.add_edge_to_fact(bought, Fact::Has(item));
        }
    }

    fn add_sell_to_trader_step(&mut self, item: &'a ItemId) {
        let world = self.world;
        let Some(trader) = world.adventure.people.keys().find(|npc| world.is_trader(npc)) else {
            return;
        };
        let penalty = self.graph.add_node(0, SALE_COST);
        let sold = self.add_command_step_at_npc(trader, Command::Sell(item.clone()), Preconditions::from_node(penalty));
        self.add_counter_gain(sold, Counter::Gold, world.get_sale_price(trader, item), false);
    }

    fn add_light_producers(&mut self) {
        let world = self.world;
        for (key, _) in world.adventure.items.iter().filter(|(_, item)| item.light.is_some()) {
            let carried = self.get_or_create_fact_node(Fact::Has(key));
            let fueled = if world.get_remaining_fuel_minutes(key) > 0 { TRUE } else { OPTIMISTIC };
            let usable = self.graph.add_and_node(&[carried, fueled], 0);
            self.add_edge_to_fact(usable, Fact::Light);
        }
        if world.get_hero().spells.iter().any(|spell| world.adventure.spells[spell].is_light_source_spell()) {
            self.add_edge_to_fact(TRUE, Fact::Light);
        }
    }

    /// Adds steps that produce no fact. No plan contains them, but the search tries them as alternatives.
    fn add_light_cast_and_equip_steps(&mut self) {
        let world = self.world;
        for is_lit in [true, false] {
            let node = self.graph.add_node(0, DEFAULT_STEP_COST);
            self.steps
                .insert(node, PlanStep { location: StepLocation::Anywhere, task: StepTask::Arrive, lit: Some(is_lit) });
        }
        let spells = world.get_hero().spells.iter().filter(|spell| world.adventure.spells[*spell].damage.is_none());
        let casts = spells.map(|spell| Command::Cast { spell: spell.clone(), targets: Vec::new() });
        let pack = world.list_items_at(&ItemLocation::Pack);
        let equips = pack.iter().filter(|item| world.get_item(item).get_slot().is_some()).cloned().map(Command::Equip);
        for command in casts.chain(equips) {
            self.add_plan_step_node(StepLocation::Anywhere, StepTask::Execute(command), Preconditions::default());
        }
    }
}
