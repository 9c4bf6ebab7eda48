//! Maps each key to the triggers and objectives whose conditions read it. Only the entries that an event has marked
//! dirty are evaluated again, so the cost of a turn does not grow with the size of the adventure.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Event, WorldFact};
use crate::adventure::{Adventure, Condition, Predicate};
use crate::id::PlaceId;

/// Pseudo-keys for the clock and for the light level. A collision with a real key only causes extra evaluations.
const CLOCK_KEY: &str = "the clock";
const LIGHT_KEY: &str = "the light";

/// An entry id is the index of a trigger, or the trigger count plus the index of an objective.
#[derive(Clone, Debug)]
pub(super) struct TriggerIndex {
    trigger_count: usize,
    /// The ids of the entries whose conditions read each key.
    dependents: Arc<BTreeMap<String, Vec<usize>>>,
    /// The ids of the entries that may be due.
    pub dirty: Vec<usize>,
}

impl TriggerIndex {
    /// Every entry starts dirty.
    pub fn from_adventure(adventure: &Adventure) -> TriggerIndex {
        let trigger_conditions = adventure.triggers.iter().map(|trigger| &trigger.when);
        let objective_conditions = adventure.objectives.values().map(|objective| &objective.when);
        let mut dependents: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        let mut dirty = Vec::new();
        for (entry_id, condition) in trigger_conditions.chain(objective_conditions).enumerate() {
            visit_condition_keys(condition, &mut |key| dependents.entry(key.into()).or_default().push(entry_id));
            dirty.push(entry_id);
        }
        TriggerIndex { trigger_count: adventure.triggers.len(), dependents: Arc::new(dependents), dirty }
    }

    /// Marks dirty the entries whose conditions `event` can change. `current_place` is the place before the event.
    pub fn mark_dirty_for_event(&mut self, event: &Event, current_place: &PlaceId) {
        match event {
            Event::Moved(destination) => self.mark_dirty_for_keys(&[current_place, destination, LIGHT_KEY]),
            Event::Began(_) | Event::Ceased(_) => self.mark_dirty_for_keys(&[LIGHT_KEY]),
            Event::Time(_) => self.mark_dirty_for_keys(&[CLOCK_KEY]),
            Event::Item { item, .. } => self.mark_dirty_for_keys(&[item]),
            Event::Person { who, .. } => self.mark_dirty_for_keys(&[who]),
            Event::Counted { counter, .. } => self.mark_dirty_for_keys(&[counter]),
            Event::Marked(fact) | Event::Unmarked(fact) => self.mark_dirty_for_fact(fact),
            // Applying a patch discards the whole index.
            Event::Grew(_) => {}
            // No condition reads the state that these events change.
            Event::Rolled(_) | Event::Ruled(_) | Event::Showed(_) | Event::Changed { .. } => {}
            Event::Hiding(_) | Event::Track(_) | Event::Ended(_) => {}
        }
    }

    fn mark_dirty_for_fact(&mut self, fact: &WorldFact) {
        use WorldFact::*;
        match fact {
            Visited(place) => self.mark_dirty_for_keys(&[place]),
            Named(person) => self.mark_dirty_for_keys(&[person]),
            Flag(flag) => self.mark_dirty_for_keys(&[flag]),
            Achieved(objective) => self.mark_dirty_for_keys(&[objective]),
            Unlocked { from, to } => self.mark_dirty_for_keys(&[from, to]),
            Fired(index) if *index < self.trigger_count => self.dirty.push(*index),
            // The index is out of range only in a corrupt save.
            Fired(_) => {}
            // No condition reads these facts.
            Seen(_) | Felt(_) | Met(_) | Greeted(_) | Looted(_) | Noted(_) | Heard { .. } | Gave { .. } => {}
            Examined { .. } | Opened { .. } | Learned { .. } | Did { .. } | Improvised { .. } => {}
            Found { .. } | Crossed { .. } | Braved { .. } => {}
        }
    }

    fn mark_dirty_for_keys(&mut self, keys: &[&str]) {
        for key in keys {
            if let Some(entry_ids) = self.dependents.get(*key) {
                self.dirty.extend_from_slice(entry_ids);
            }
        }
    }
}

/// Calls `visit_key` with each key that `condition` or a nested condition reads.
fn visit_condition_keys(condition: &Condition, visit_key: &mut dyn FnMut(&str)) {
    for predicate in condition.list_predicates() {
        match predicate {
            Predicate::At(place) | Predicate::Visited(place) | Predicate::Unlocked { from: place, .. } => {
                visit_key(place)
            }
            Predicate::Has(item) | Predicate::Holds { item, .. } => visit_key(item),
            Predicate::Defeated(person)
            | Predicate::Dead(person)
            | Predicate::Swayed(person)
            | Predicate::Named(person) => visit_key(person),
            Predicate::Flag(key) | Predicate::Count { counter: key, .. } => visit_key(key),
            Predicate::Done(objective) => visit_key(objective),
            Predicate::Lit(_) => visit_key(LIGHT_KEY),
            Predicate::Elapsed(_) => visit_key(CLOCK_KEY),
            Predicate::Since { flag, .. } => {
                visit_key(flag);
                visit_key(CLOCK_KEY);
            }
            Predicate::All(conditions) | Predicate::Any(conditions) => {
                for inner in conditions {
                    visit_condition_keys(inner, visit_key);
                }
            }
            Predicate::Not(inner) => visit_condition_keys(inner, visit_key),
        }
    }
}
