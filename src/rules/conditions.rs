//! Evaluates an adventure's conditions against the world.

use super::{ItemLocation, World, WorldFact};
use crate::adventure::{Condition, Predicate};

impl World {
    pub fn evaluate_condition(&self, condition: &Condition) -> bool {
        condition.list_predicates().all(|predicate| self.evaluate_predicate(predicate))
    }

    pub fn evaluate_predicate(&self, predicate: &Predicate) -> bool {
        match predicate {
            Predicate::At(place) => self.current_place == *place,
            Predicate::Visited(place) => self.has_fact(&WorldFact::Visited(place.clone())),
            Predicate::Has(item) => self.find_carried_item_location(item).is_some(),
            Predicate::Holds { person, item } => {
                self.list_items_at(&ItemLocation::Hands(person.clone())).iter().any(|held| held == item)
            }
            Predicate::Defeated(person) => self.get_npc_state(person).defeated,
            Predicate::Dead(person) => self.get_npc_state(person).dead,
            Predicate::Swayed(person) => self.get_npc_state(person).swayed,
            Predicate::Named(person) => self.get_known_npc_name(person).is_some(),
            Predicate::Flag(flag) => self.has_fact(&WorldFact::Flag(flag.into())),
            Predicate::Done(objective) => self.is_objective_complete(objective),
            Predicate::Unlocked { from, to } => self.find_lock_between(from, to).is_none(),
            Predicate::Lit(is_lit) => *is_lit == self.has_light_to_see(),
            Predicate::Count { counter, at_least } => self.get_counter(counter) >= *at_least,
            Predicate::Elapsed(minutes) => self.elapsed_minutes >= *minutes,
            Predicate::Since { flag, minutes } => {
                self.get_flag_timer_deadline(flag, *minutes).is_some_and(|deadline| self.elapsed_minutes >= deadline)
            }
            Predicate::All(conditions) => conditions.iter().all(|inner| self.evaluate_condition(inner)),
            Predicate::Any(conditions) => conditions.iter().any(|inner| self.evaluate_condition(inner)),
            Predicate::Not(inner) => !self.evaluate_condition(inner),
        }
    }

    /// Returns the elapsed minute at which `flag` will have been set for `minutes`, or `None` if `flag` is not set.
    pub fn get_flag_timer_deadline(&self, flag: &str, minutes: u32) -> Option<u32> {
        Some(self.get_flag_set_minute(flag)?.saturating_add(minutes))
    }
}
