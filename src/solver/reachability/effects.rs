//! Translates the commands of a `then` list into edges of the reachability graph.

use super::graph::{Counter, OPTIMISTIC, ReachabilityGraph, TRUE};
use crate::id::{EntityId, ItemId, PersonId, PlaceId};
use crate::protocol::{Command, CommandBatch, Outcome};
use crate::solver::and_or_graph::NodeId;
use crate::solver::fact::Fact;

/// Returns whether the first command in `batches` that ends the game is a defeat.
pub(super) fn is_defeat_ending(batches: &[CommandBatch]) -> bool {
    let mut commands = batches.iter().flat_map(|batch| &batch.commands);
    commands.find(|command| matches!(command, Command::End(_))) == Some(&Command::End(Outcome::Defeat))
}

impl<'a> ReachabilityGraph<'a> {
    /// Adds the effects of running `batches` when `cause` is true. `hero_place` is `None` if it is not known.
    pub(super) fn add_command_batch_effects(
        &mut self,
        cause: NodeId,
        batches: &'a [CommandBatch],
        mut hero_place: Option<&'a PlaceId>,
        is_repeatable: bool,
    ) {
        if is_defeat_ending(batches) {
            return;
        }
        for command in batches.iter().flat_map(|batch| &batch.commands) {
            self.add_command_effect(cause, command, hero_place, is_repeatable);
            if let Command::Move(place) = command {
                hero_place = Some(place);
            }
            // The effect of a spell or an affliction may give light.
            if let Command::Cast { .. } | Command::Afflict(_) = command {
                let assumed = self.graph.add_and_node(&[cause, OPTIMISTIC], 0);
                self.add_edge_to_fact(assumed, Fact::Light);
            }
        }
    }

    fn add_command_effect(
        &mut self,
        cause: NodeId,
        command: &'a Command,
        hero_place: Option<&'a PlaceId>,
        is_repeatable: bool,
    ) {
        let adventure = &self.world.adventure;
        let resolve_item = |name: &'a ItemId| adventure.find_item_key(name).unwrap_or(name);
        match command {
            Command::End(_) => self.add_edge_to_fact(cause, Fact::Victory),
            Command::Flag(flag) => self.add_edge_to_fact(cause, Fact::Flag(flag)),
            Command::Unflag(flag) => self.add_edge_to_fact(cause, Fact::Clear(flag)),
            Command::Count { counter, by } => self.add_counter_gain(cause, Counter::Named(counter), *by, is_repeatable),
            Command::Gold(amount) => self.add_counter_gain(cause, Counter::Gold, *amount, is_repeatable),
            Command::Move(place) => self.add_edge_to_fact(cause, Fact::Reach(place)),
            Command::Take(item) | Command::Carry(item) => self.add_edge_to_fact(cause, Fact::Has(resolve_item(item))),
            Command::Drop { item, to: Some(person) } => {
                self.add_edge_to_fact(cause, Fact::Holds(person, resolve_item(item)))
            }
            Command::Put { what, place } => {
                let place = place.as_ref().or(hero_place);
                if let Some(person) = adventure.find_person_id(what) {
                    self.add_npc_arrival(cause, person, place);
                } else if let Some(item) = adventure.find_item_key(what) {
                    self.add_pickup_step(cause, item, place);
                }
            }
            Command::Dismiss(person) => self.add_edge_to_fact(cause, Fact::Moved(person)),
            Command::Open { to, from } => {
                for place in self.list_possible_places(from.as_ref().or(hero_place)) {
                    self.add_open_effect(cause, place, to);
                }
            }
            Command::Sway(person) => self.add_edge_to_fact(cause, Fact::Swayed(person)),
            Command::Reveal(person) => self.add_edge_to_fact(cause, Fact::Named(person)),
            Command::Erase { what, .. } if let Some(person) = adventure.find_person_id(what) => {
                self.add_edge_to_fact(cause, Fact::Dead(person))
            }
            Command::Attack(targets) | Command::AttackedBy(targets) | Command::Cast { targets, .. } => {
                let assumed = self.graph.add_and_node(&[cause, OPTIMISTIC], 0);
                for target in targets.iter().filter(|target| adventure.people.contains_key(*target)) {
                    self.add_edge_to_fact(assumed, Fact::Dead(target));
                }
            }
            _ => {}
        }
    }

    /// Returns `known_place`, or every place if it is `None`.
    fn list_possible_places(&self, known_place: Option<&'a PlaceId>) -> Vec<&'a PlaceId> {
        match known_place {
            Some(place) => vec![place],
            None => self.world.adventure.places.keys().collect(),
        }
    }

    fn add_npc_arrival(&mut self, cause: NodeId, person: &'a PersonId, place: Option<&'a PlaceId>) {
        self.add_edge_to_fact(cause, Fact::Moved(person));
        let reached = place.map_or(TRUE, |place| self.get_or_create_fact_node(Fact::Reach(place)));
        let met = self.graph.add_and_node(&[cause, reached], 0);
        self.add_edge_to_fact(met, Fact::Meet(person));
        for place in self.list_possible_places(place) {
            self.add_edge_to_fact(cause, Fact::Stands(person, place));
        }
    }

    /// `target` is the destination of an exit of `place`, or one of its containers.
    fn add_open_effect(&mut self, cause: NodeId, place: &'a PlaceId, target: &'a EntityId) {
        let definition = &self.world.adventure.places[place];
        if let Some((to, _)) = definition.exits.get_key_value(target.as_str()) {
            self.add_edge_to_fact(cause, Fact::Found(place, to));
            self.add_unlock_effect(cause, place, to);
        } else if let Some((container, _)) = definition.scenery.get_key_value(target.as_str()) {
            self.add_edge_to_fact(cause, Fact::Opened(place, container));
        }
    }

    /// Unlocks the exit in both directions, as `World::find_lock_between` does.
    pub(super) fn add_unlock_effect(&mut self, cause: NodeId, from: &'a PlaceId, to: &'a PlaceId) {
        self.add_edge_to_fact(cause, Fact::Unlocked(from, to));
        self.add_edge_to_fact(cause, Fact::Unlocked(to, from));
    }
}
