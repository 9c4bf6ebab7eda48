//! Adds every way in which meeting, questioning, swaying, fighting or giving to an NPC can make a fact true.

use super::graph::{Counter, OPTIMISTIC, Preconditions, ReachabilityGraph, TRUE};
use crate::adventure::Person;
use crate::id::{ItemId, PersonId, PlaceId};
use crate::protocol::{Command, Skill};
use crate::rules::{FEARLESS_MORALE, SecretOwner, WorldFact, get_roll_needed_to_hit};
use crate::solver::and_or_graph::NodeId;
use crate::solver::fact::Fact;
use crate::solver::plan::{StepLocation, StepTask};

impl<'a> ReachabilityGraph<'a> {
    pub(super) fn add_npc_producers(&mut self, key: &'a PersonId, person: &'a Person) {
        let state = self.world.get_npc_state(key);
        let dead = self.get_or_create_fact_node(Fact::Dead(key));
        self.add_edge_to_fact(dead, Fact::Defeated(key));
        if state.dead {
            return;
        }
        if let Some(place) = &state.place {
            self.add_meet_npc_producer(key, place);
        }
        let met = self.get_or_create_fact_node(Fact::Meet(key));
        self.add_topic_steps(key, person);
        self.add_npc_secret_steps(key, person);
        self.add_learn_npc_name_step(key, person);
        self.add_sway_npc_step(key);
        if person.spared.is_none() {
            self.add_combat_steps(key, person, met);
        }
    }

    fn add_meet_npc_producer(&mut self, key: &'a PersonId, place_key: &'a PlaceId) {
        let world = self.world;
        let place = &world.adventure.places[place_key];
        let is_guard = place.exits.values().any(|exit| exit.guard.as_ref() == Some(key));
        let needs_light = place.dark && !world.is_visible_in_darkness(key, is_guard);
        let reached = self.get_or_create_fact_node(Fact::Reach(place_key));
        let visible = if needs_light { self.get_or_create_fact_node(Fact::Light) } else { TRUE };
        let seen = self.graph.add_and_node(&[reached, visible], 0);
        self.add_edge_to_fact(seen, Fact::Meet(key));
    }

    fn add_topic_steps(&mut self, key: &'a PersonId, person: &'a Person) {
        for (topic_key, topic) in person.topics.iter().filter(|(_, topic)| !topic.then.is_empty()) {
            if self.world.has_fact(&WorldFact::Heard { person: key.clone(), topic: topic_key.clone() }) {
                continue;
            }
            let preconditions = self.build_preconditions(&topic.when);
            let command = Command::Talk { person: key.clone(), topic: Some(topic_key.clone()) };
            let heard = self.add_command_step_at_npc(key, command, preconditions);
            self.add_command_batch_effects(heard, &topic.then, None, false);
        }
    }

    fn add_npc_secret_steps(&mut self, key: &'a PersonId, person: &'a Person) {
        for secret in self.list_unlearned_secrets(SecretOwner::Person(key.clone()), &person.secrets) {
            let Some(check) = self.find_best_passable_skill_check(secret.check.clone()) else { continue };
            let command = Command::create_skill_check(check.skill, Some(key.into()));
            let learned = self.add_command_step_at_npc(key, command, Preconditions::from_node(check.node));
            self.add_command_batch_effects(learned, &secret.then, None, false);
        }
    }

    fn add_learn_npc_name_step(&mut self, key: &'a PersonId, person: &'a Person) {
        if person.name.is_none() || Fact::Named(key).is_true_in(self.world) {
            return;
        }
        let hostility_enders = [Fact::Swayed(key), Fact::Defeated(key)].map(|fact| self.get_or_create_fact_node(fact));
        let mut preconditions = self.build_preconditions(&person.name_when);
        let is_hostile = self.world.get_npc_state(key).hostile;
        preconditions.nodes.push(if is_hostile { self.graph.add_or_node(&hostility_enders) } else { TRUE });
        let named = self.add_command_step_at_npc(key, Command::Reveal(key.clone()), preconditions);
        self.add_edge_to_fact(named, Fact::Named(key));
    }

    fn add_sway_npc_step(&mut self, key: &'a PersonId) {
        let world = self.world;
        if Fact::Swayed(key).is_true_in(world) {
            return;
        }
        let skills = Skill::CHECKS.into_iter().filter(|skill| skill.is_social() && world.can_be_swayed_by(key, *skill));
        let dcs = skills.map(|skill| (skill, world.get_npc_check_difficulty(key, skill)));
        let Some(check) = self.find_best_passable_skill_check(dcs) else { return };
        let swayed = self.add_command_step_at_npc(
            key,
            Command::create_skill_check(check.skill, Some(key.into())),
            Preconditions::from_node(check.node),
        );
        self.add_edge_to_fact(swayed, Fact::Swayed(key));
    }

    /// Adds one step that defeats the NPC and one that kills them, where each is possible.
    fn add_combat_steps(&mut self, key: &'a PersonId, person: &'a Person, met: NodeId) {
        let world = self.world;
        let lowest_hit_target =
            get_roll_needed_to_hit(person.stats, false).min(get_roll_needed_to_hit(person.stats, true));
        let has_damage_spell =
            world.get_hero().spells.iter().any(|spell| world.adventure.spells[spell].damage.is_some());
        let can_hit = match self
            .find_best_passable_skill_check([(Skill::Fight, lowest_hit_target.try_into().unwrap_or(i16::MAX))])
        {
            Some(check) => Some(check.node),
            None if has_damage_spell => Some(TRUE),
            None => None,
        };
        // An NPC who cannot be hit may still fail a morale roll.
        let can_defeat = can_hit.or((person.stats.morale < FEARLESS_MORALE).then_some(OPTIMISTIC));
        let mut add_combat_step = |requirement: NodeId, must_kill: bool| {
            let task = StepTask::Defeat { person: key.clone(), must_kill };
            let preconditions = Preconditions::from_node(met).add_required_node(requirement);
            let step = self.add_plan_step_node(StepLocation::Person(key.clone()), task, preconditions);
            self.add_edge_to_fact(step, if must_kill { Fact::Dead(key) } else { Fact::Defeated(key) });
            // The gold is credited to the defeat step only, so that it is not counted twice.
            if !must_kill && !world.has_fact(&WorldFact::Looted(key.clone())) {
                self.add_counter_gain(step, Counter::Gold, person.gold.into(), false);
            }
        };
        if let Some(requirement) = can_defeat
            && !Fact::Defeated(key).is_true_in(world)
        {
            add_combat_step(requirement, false);
        }
        if let Some(requirement) = can_hit {
            add_combat_step(requirement, true);
        }
    }

    /// Adds a step for each `Holds` fact that is already in the graph, so it must run after every condition is added.
    pub(super) fn add_gift_steps(&mut self) {
        let adventure = &self.world.adventure;
        let mut gifts: Vec<(NodeId, &PersonId, &ItemId)> = Vec::new();
        for (fact, node) in &self.facts {
            if let Fact::Holds(person, item) = fact
                && let Some((person, _)) = adventure.people.get_key_value(*person)
                && let Some((item, _)) = adventure.items.get_key_value(*item)
            {
                gifts.push((*node, person, item));
            }
        }
        // Sorting by node removes any dependence on the hash map's iteration order.
        gifts.sort();
        for (_, person, item) in gifts {
            let preconditions = Preconditions::from_node(self.get_or_create_fact_node(Fact::Has(item)));
            let given = self.add_command_step_at_npc(
                person,
                Command::Drop { item: item.clone(), to: Some(person.clone()) },
                preconditions,
            );
            self.add_edge_to_fact(given, Fact::Holds(person, item));
        }
    }
}
