//! Changes to an adventure during play. A patch is saved in the adventure format, so it is as stable as that format.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use super::{
    Adventure, Ending, Hero, Hint, Item, Objective, OrderedMap, Person, Place, Trigger, parse_toml, serialize_to_toml,
};
use crate::id::{HeroId, ItemId, ObjectiveId, PersonId, PlaceId};

/// The added and replaced entries. List elements are keyed by their index. A patch never removes an entry.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AdventurePatch {
    heroes: OrderedMap<HeroId, Hero>,
    places: OrderedMap<PlaceId, Place>,
    people: OrderedMap<PersonId, Person>,
    items: OrderedMap<ItemId, Item>,
    objectives: OrderedMap<ObjectiveId, Objective>,
    triggers: OrderedMap<String, Trigger>,
    endings: OrderedMap<String, Ending>,
    hints: OrderedMap<String, Hint>,
}

impl AdventurePatch {
    pub fn from_diff(old: &Adventure, new: &Adventure) -> AdventurePatch {
        AdventurePatch {
            heroes: diff_maps(&old.heroes, &new.heroes),
            places: diff_maps(&old.places, &new.places),
            people: diff_maps(&old.people, &new.people),
            items: diff_maps(&old.items, &new.items),
            objectives: diff_maps(&old.objectives, &new.objectives),
            triggers: diff_lists(&old.triggers, &new.triggers),
            endings: diff_lists(&old.endings, &new.endings),
            hints: diff_lists(&old.hints, &new.hints),
        }
    }

    pub fn from_toml(text: &str) -> Option<AdventurePatch> {
        parse_toml(text, |_| Vec::new()).ok()
    }

    pub fn to_toml(&self) -> String {
        serialize_to_toml(self)
    }
}

impl Adventure {
    pub fn apply_patch(&mut self, patch: AdventurePatch) {
        self.heroes.extend(patch.heroes);
        self.places.extend(patch.places);
        self.people.extend(patch.people);
        self.items.extend(patch.items);
        self.objectives.extend(patch.objectives);
        patch_list(&mut self.triggers, patch.triggers);
        patch_list(&mut self.endings, patch.endings);
        patch_list(&mut self.hints, patch.hints);
    }
}

fn diff_maps<K: Clone + Eq + Hash, T: Clone + PartialEq>(
    old: &OrderedMap<K, T>,
    new: &OrderedMap<K, T>,
) -> OrderedMap<K, T> {
    let changed = new.iter().filter(|(key, entry)| old.get(*key) != Some(entry));
    changed.map(|(key, entry)| (key.clone(), entry.clone())).collect()
}

fn diff_lists<T: Clone + PartialEq>(old: &[T], new: &[T]) -> OrderedMap<String, T> {
    let changed = new.iter().enumerate().filter(|(index, entry)| old.get(*index) != Some(entry));
    changed.map(|(index, entry)| (index.to_string(), entry.clone())).collect()
}

fn patch_list<T>(list: &mut Vec<T>, entries: OrderedMap<String, T>) {
    for (index, entry) in entries {
        match index.parse().ok().and_then(|index: usize| list.get_mut(index)) {
            Some(old) => *old = entry,
            None => list.push(entry),
        }
    }
}
