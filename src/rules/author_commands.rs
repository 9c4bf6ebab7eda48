//! Commands that only an author's `then` list can execute. They create, remove and open entities without the usual
//! preconditions. Their keys were validated when the adventure was loaded.

use super::executor::CommandExecutor;
use super::refusal::ExecutionResult;
use super::{Effect, EffectOrigin, Event, ItemLocation, NpcChange, WorldFact};
use crate::id::{AfflictionId, EntityId, ItemId, PlaceId};
use crate::protocol::FoeReaction;

impl CommandExecutor<'_> {
    /// Gives the hero `item`. It is taken from a present NPC or from the floor if it is there, and is created
    /// otherwise.
    pub fn grant_item(&mut self, item: &ItemId) -> ExecutionResult {
        let world = &self.world;
        let npc_locations = world
            .list_present_npcs()
            .flat_map(|person| [ItemLocation::Hands(person.clone()), ItemLocation::Stall(person.clone())]);
        let from = npc_locations
            .chain([ItemLocation::Floor(world.current_place.clone())])
            .find(|location| world.list_items_at(location).contains(item));
        self.store_or_drop_item(item, from.unwrap_or(ItemLocation::Nowhere));
        Ok(())
    }

    /// Removes one copy of the item `key`, preferring the hero's, or kills the NPC `key`. Either may be in any place.
    pub fn force_erase_entity(&mut self, key: &EntityId) -> ExecutionResult {
        let copy = self.world.list_all_items().find(|(_, item)| *item == key.as_str());
        if let Some((from, item)) = copy.map(|(location, item)| (location.clone(), item.clone())) {
            self.move_item(&item, from, ItemLocation::Nowhere);
        } else if let Some(npc) = self.world.adventure.find_person_id(key).cloned()
            && !self.world.get_npc_state(&npc).dead
        {
            self.apply_foe_reaction(&npc, FoeReaction::Died);
        }
        Ok(())
    }

    pub fn put_item_or_npc_in_place(&mut self, key: &EntityId, place: Option<&PlaceId>) -> ExecutionResult {
        let place = place.unwrap_or(&self.world.current_place).clone();
        if let Some(npc) = self.world.adventure.find_person_id(key).cloned() {
            if !self.world.get_npc_state(&npc).dead {
                self.emit_npc_change(&npc, NpcChange::Went(Some(place)));
                if self.world.is_npc_present(&npc) && self.world.has_light_to_see() {
                    self.record_fact(WorldFact::Met(npc));
                }
            }
        } else if let Some(item) = self.world.adventure.find_item_id(key).cloned() {
            self.move_item(&item, ItemLocation::Nowhere, ItemLocation::Floor(place));
        }
        Ok(())
    }

    pub fn force_open_exit_or_container(&mut self, to: &EntityId, from: Option<&PlaceId>) -> ExecutionResult {
        let from = from.unwrap_or(&self.world.current_place).clone();
        if let Some((container, _)) = self.world.adventure.places[&from].scenery.get_key_value(to.as_str()) {
            self.force_open_container(&from, &container.clone());
        }
        let Some(to) = &self.world.adventure.find_place_id(to).cloned() else { return Ok(()) };
        let is_hidden = self.world.adventure.places[&from].exits.get(to).is_some_and(|exit| exit.hidden.is_some());
        if is_hidden {
            self.record_fact(WorldFact::Found { from: from.clone(), to: to.clone() });
        }
        if self.world.find_lock_between(&from, to).is_some() {
            self.record_fact(WorldFact::Unlocked { from, to: to.clone() });
        }
        Ok(())
    }

    pub fn apply_affliction(&mut self, affliction: &AfflictionId) -> ExecutionResult {
        let minutes = self.world.adventure.afflictions[affliction].minutes;
        let until = minutes.map(|minutes| self.world.elapsed_minutes + u32::from(minutes));
        self.emit_event_and_return_ok(Event::Began(Effect {
            origin: EffectOrigin::Affliction(affliction.clone()),
            until,
        }))
    }
}
