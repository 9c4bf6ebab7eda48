//! Applies events to the world. This file has no rules, so a change to the rules cannot alter the replay of a save.

use std::sync::Arc;

use super::{
    ChangeCause, EffectOrigin, Event, ItemLocation, NpcChange, NpcState, Observation, Resource, ResourceLevel, Roll,
    RollKind, World, WorldFact,
};
use crate::adventure::AdventurePatch;
use crate::id::{ItemId, PlaceId};
use crate::protocol::{ActionResult, Track};

pub fn apply_event(world: &mut World, event: &Event) {
    world.invalidate_triggers(event);
    match event {
        Event::Rolled(roll) => update_roll_attempt_counters(world, roll),
        Event::Ruled(ActionResult::Attack { target: foe, .. } | ActionResult::Attacked { attacker: foe, .. }) => {
            world.turn_counters.fought_npcs.insert(foe.clone());
        }
        Event::Showed(
            Observation::Person(who)
            | Observation::Greeting(who)
            | Observation::NoAnswer(who)
            | Observation::Topic { person: who, .. },
        ) => {
            world.focused_npc = Some(who.clone());
        }
        Event::Showed(Observation::Rest(_)) => world.turn_counters.has_rested = true,
        Event::Ruled(_) | Event::Showed(_) => {}
        Event::Changed { gauge, by, cause } => change_resource(world, *gauge, *by, *cause),
        Event::Time(minutes) => advance_time(world, *minutes),
        Event::Moved(to) => {
            world.previous_place = Some(std::mem::replace(&mut world.current_place, to.clone()));
            world.focused_npc = None;
            world.is_hiding = false;
            world.turn_counters.recent_success_turns = 0;
        }
        Event::Item { item, from, to } => move_item(world, item, from, to),
        Event::Person { who, change } => {
            if let Some(index) = world.adventure.people.get_index_of(who) {
                let previous_place = world.npc_states[index].place.clone();
                apply_npc_change(&mut Arc::make_mut(&mut world.npc_states)[index], change);
                update_npcs_by_place_index(world, index, previous_place);
            }
            if matches!(change, NpcChange::Engaged | NpcChange::Swayed | NpcChange::Regard(_)) {
                world.focused_npc = Some(who.clone());
            }
        }
        Event::Marked(fact) => {
            if let WorldFact::Named(who) = fact {
                world.focused_npc = Some(who.clone());
            }
            if let WorldFact::Flag(flag) = fact
                && !world.has_fact(fact)
            {
                world.flag_set_minutes.insert(flag.clone(), world.elapsed_minutes);
            }
            world.set_fact(fact, true);
        }
        Event::Unmarked(fact) => world.set_fact(fact, false),
        Event::Counted { counter, by } => {
            let count = world.counters.entry(counter.clone()).or_default();
            *count = count.saturating_add(*by);
        }
        Event::Began(effect) => {
            world.effects.retain(|active| active.origin != effect.origin);
            world.effects.push(effect.clone());
        }
        Event::Ceased(origin) => world.effects.retain(|effect| effect.origin != *origin),
        Event::Hiding(hiding) => world.is_hiding = *hiding,
        Event::Track(track) => world.track = Some(*track).filter(|track| *track != Track::Stop),
        Event::Ended(outcome) => world.ended = Some(*outcome),
        Event::Grew(text) => {
            if let Some(patch) = AdventurePatch::from_toml(text) {
                world.apply_patch(patch);
            }
        }
    }
}

impl World {
    /// Returns whether the keys that the world would store from `event` exist in the adventure. It is false only for a
    /// corrupt save.
    pub fn has_valid_keys(&self, event: &Event) -> bool {
        let adventure = &self.adventure;
        match event {
            Event::Moved(place) | Event::Marked(WorldFact::Visited(place)) => adventure.places.contains_key(place),
            Event::Item { item, .. } => adventure.items.contains_key(item),
            Event::Person { who, .. }
            | Event::Marked(WorldFact::Named(who))
            | Event::Showed(
                Observation::Person(who)
                | Observation::Greeting(who)
                | Observation::NoAnswer(who)
                | Observation::Topic { person: who, .. },
            ) => adventure.people.contains_key(who),
            Event::Began(effect) => match &effect.origin {
                EffectOrigin::Spell(spell) => adventure.spells.contains_key(spell),
                EffectOrigin::Light(item) => adventure.items.contains_key(item),
                EffectOrigin::Affliction(affliction) => adventure.afflictions.contains_key(affliction),
            },
            // These store no key that is later used to index the adventure.
            Event::Marked(_) | Event::Unmarked(_) | Event::Showed(_) | Event::Rolled(_) | Event::Ruled(_) => true,
            Event::Changed { .. } | Event::Time(_) | Event::Counted { .. } | Event::Ceased(_) => true,
            Event::Hiding(_) | Event::Track(_) | Event::Ended(_) | Event::Grew(_) => true,
        }
    }
}

fn update_roll_attempt_counters(world: &mut World, roll: &Roll) {
    let attempts = world.roll_attempts.entry(roll.step.build_roll_key(&roll.subject)).or_default();
    attempts.count += 1;
    attempts.consecutive_failures = if roll.is_success() { 0 } else { attempts.consecutive_failures + 1 };
    if matches!(roll.step, RollKind::Check(_)) && roll.is_success() {
        world.turn_counters.recent_success_turns = 2;
    }
}

fn change_resource(world: &mut World, resource: Resource, amount: i32, cause: ChangeCause) {
    let ResourceLevel { value, max_value } = world.get_resource_value_and_max(resource);
    let value = value.saturating_add(amount).clamp(0, max_value);
    match resource {
        Resource::Hp => world.hp = value,
        Resource::Fp => world.fp = value,
        Resource::Gold => world.gold = value,
        Resource::Arrows => world.arrows = value,
    }
    if cause == ChangeCause::Model {
        let counters = &mut world.turn_counters;
        match resource {
            Resource::Hp => counters.model_damage = counters.model_damage.saturating_sub(amount),
            Resource::Gold => world.model_granted_gold = world.model_granted_gold.saturating_add(amount.max(0)),
            Resource::Fp if amount > 0 => counters.has_rested = true,
            Resource::Fp | Resource::Arrows => {}
        }
    }
}

fn advance_time(world: &mut World, minutes: u32) {
    for effect in &world.effects {
        if let (EffectOrigin::Light(item), Some(until)) = (&effect.origin, effect.until) {
            let burned_minutes = world.burned_minutes.entry(item.clone()).or_default();
            *burned_minutes = burned_minutes.saturating_add(minutes.min(until.saturating_sub(world.elapsed_minutes)));
        }
    }
    world.elapsed_minutes = world.elapsed_minutes.saturating_add(minutes);
    world.turn_counters.minutes = world.turn_counters.minutes.saturating_add(minutes);
}

fn move_item(world: &mut World, item: &ItemId, from: &ItemLocation, to: &ItemLocation) {
    let items_by_location = Arc::make_mut(&mut world.items_by_location);
    if let Some(items) = items_by_location.get_mut(from)
        && let Some(index) = items.iter().position(|key| key == item)
    {
        items.remove(index);
    }
    if *to == ItemLocation::Nowhere {
        // The next item with this key starts with full fuel.
        world.burned_minutes.remove(item);
    } else {
        items_by_location.entry(to.clone()).or_default().push(item.clone());
    }
}

fn update_npcs_by_place_index(world: &mut World, npc_index: usize, from: Option<PlaceId>) {
    let to = &world.npc_states[npc_index].place;
    if *to == from {
        return;
    }
    let npcs_by_place = Arc::make_mut(&mut world.npcs_by_place);
    if let Some(npc_indices) = from.and_then(|place| npcs_by_place.get_mut(&place)) {
        npc_indices.retain(|other| *other != npc_index);
    }
    if let Some(npc_indices) = to.clone().map(|place| npcs_by_place.entry(place).or_default()) {
        npc_indices.insert(npc_indices.partition_point(|other| *other < npc_index), npc_index);
    }
}

fn apply_npc_change(state: &mut NpcState, change: &NpcChange) {
    match change {
        NpcChange::Engaged => {
            state.engaged = true;
            state.hostile = true;
            state.swayed = false;
        }
        NpcChange::Dented => state.armor_damage += 1,
        NpcChange::Wounded => state.wounds += 1,
        NpcChange::Regard(amount) => state.regard = state.regard.saturating_add(*amount).clamp(-3, 3),
        NpcChange::Disengaged => clear_npc_combat_state(state),
        NpcChange::Died => {
            state.dead = true;
            mark_npc_defeated(state);
        }
        NpcChange::Fled(place) => {
            state.place = Some(place.clone());
            mark_npc_defeated(state);
        }
        NpcChange::Surrendered => mark_npc_defeated(state),
        NpcChange::Swayed => {
            state.swayed = true;
            state.hostile = false;
            clear_npc_combat_state(state);
        }
        NpcChange::Went(place) => {
            state.place = place.clone();
            clear_npc_combat_state(state);
        }
        NpcChange::Followed(place) => {
            state.place = Some(place.clone());
            clear_npc_combat_state(state);
        }
    }
}

fn mark_npc_defeated(state: &mut NpcState) {
    state.defeated = true;
    state.hostile = false;
    clear_npc_combat_state(state);
}

fn clear_npc_combat_state(state: &mut NpcState) {
    state.engaged = false;
    state.armor_damage = 0;
}
