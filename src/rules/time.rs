//! Advances the clock, and executes the rules that depend on it: rest, lights and timed effects.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};
use super::{ChangeCause, Effect, EffectOrigin, Event, ItemLocation, Observation, Resource};
use crate::id::ItemId;

pub const MIN_REST_MINUTES: u32 = 30;
pub const FULL_REST_MINUTES: u32 = 6 * 60;

/// Returns the upper bound that the protocol sets on the FP restored by a rest of `minutes`.
pub(super) fn get_max_rest_fp(minutes: u32) -> i32 {
    match minutes {
        ..MIN_REST_MINUTES => 0,
        MIN_REST_MINUTES..60 => 4,
        60..FULL_REST_MINUTES => 8,
        _ => u16::MAX.into(),
    }
}

impl CommandExecutor<'_> {
    pub fn advance_time(&mut self, minutes: u32) {
        if minutes == 0 {
            return;
        }
        self.emit_event(Event::Time(minutes));
        let now = self.world.elapsed_minutes;
        let expired_effects = self.world.effects.iter().filter(|effect| effect.until.is_some_and(|until| until <= now));
        for origin in expired_effects.map(|effect| effect.origin.clone()).collect::<Vec<_>>() {
            self.emit_event(Event::Ceased(origin.clone()));
            if let EffectOrigin::Light(item) = origin
                && let Some(from) = self
                    .world
                    .find_carried_item_location(&item)
                    .filter(|_| self.world.get_remaining_fuel_minutes(&item) == 0)
                && !self.is_last_copy_of_required_item(&item)
            {
                self.move_item(&item, from, ItemLocation::Nowhere);
            }
        }
    }

    /// Returns whether `item` is the hero's only copy of an item that victory requires. Such a light is kept when its
    /// fuel runs out.
    fn is_last_copy_of_required_item(&self, item: &ItemId) -> bool {
        self.world.list_hero_items().filter(|(_, key)| *key == item).count() == 1
            && self.world.get_victory_requirements().items.contains(item)
    }

    pub fn execute_rest(&mut self, minutes: u32) -> ExecutionResult {
        if let Some(foe) = self.world.list_present_hostile_npcs().next() {
            return refuse_command(RefusalReason::RestNearFoe { npc: self.world.get_display_name(foe) });
        }
        let base_fp = if minutes < 60 { minutes / 15 } else { 4 + minutes / 60 } as i32;
        let max_fp = get_max_rest_fp(minutes);
        self.emit_event(Event::Showed(Observation::Rest(minutes)));
        self.adjust_resource(
            Resource::Fp,
            if minutes < FULL_REST_MINUTES { base_fp.min(max_fp) } else { max_fp },
            ChangeCause::Rest,
        );
        self.advance_time(minutes);
        Ok(())
    }

    /// A `minutes` of 0 extinguishes the light and preserves its remaining fuel.
    pub fn light_or_extinguish_item(&mut self, item: &ItemId, minutes: Option<u32>) -> ExecutionResult {
        self.require_carried_item(item)?;
        let name = &self.world.get_item(item).name;
        let origin = EffectOrigin::Light(item.clone());
        let fuel_minutes = self.world.get_remaining_fuel_minutes(item);
        match (self.world.is_effect_active(&origin), minutes) {
            _ if fuel_minutes == 0 => refuse_command(RefusalReason::NoFuel { item: name.clone() }),
            (true, Some(0)) => self.emit_event_and_return_ok(Event::Ceased(origin)),
            (false, Some(0)) => refuse_command(RefusalReason::LightNotLit { item: name.clone() }),
            (true, _) => refuse_command(RefusalReason::LightAlreadyLit { item: name.clone() }),
            (false, _) => {
                let until = self.world.elapsed_minutes + minutes.unwrap_or(fuel_minutes).min(fuel_minutes);
                self.emit_event_and_return_ok(Event::Began(Effect { origin, until: Some(until) }))
            }
        }
    }
}
