//! The places that the hero knows, as a map and as a list.

use std::collections::BTreeMap;

use super::PlayerView;
use super::map_model::MapModel;
use crate::adventure::{GridCell, compute_map_layout};
use crate::id::PlaceId;
use crate::text::join_with_conjunction;

/// The positions of all places, including undiscovered ones. It is slow to compute, so a screen caches it.
#[derive(PartialEq, Eq)]
pub struct MapLayout(BTreeMap<PlaceId, GridCell>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownPlace {
    pub key: PlaceId,
    pub name: String,
    pub is_here: bool,
    /// Such as "north to the Hall (locked) and down to somewhere new". Empty if there are none.
    pub exits: String,
}

impl<'a> PlayerView<'a> {
    pub fn get_current_place_key(self) -> &'a PlaceId {
        &self.get_world().current_place
    }

    pub fn get_current_place_name(self) -> &'a str {
        &self.get_world().get_current_place().name
    }

    /// Changes whenever this game's [`MapLayout`] does.
    pub fn get_layout_version(self) -> usize {
        self.get_world().adventure.places.len()
    }

    pub fn compute_map_layout(self) -> MapLayout {
        MapLayout(compute_map_layout(&self.get_world().adventure))
    }

    pub fn build_map(self, layout: &MapLayout) -> MapModel {
        MapModel::new(&self.get_world().adventure, &layout.0, Some(self.get_world()))
    }

    pub fn list_known_places(self) -> Vec<KnownPlace> {
        let world = self.get_world();
        let mut places = Vec::new();
        for (key, place) in &world.adventure.places {
            if world.get_known_place_name(key).is_none() {
                continue;
            }
            let exits = world.list_exits_from(key).map(|(to, exit)| {
                let direction = exit.dir.map_or_else(|| format!("by the {}", exit.way), |dir| dir.as_str().into());
                let locked = if world.find_lock_between(key, to).is_some() { " (locked)" } else { "" };
                format!("{direction} to {}{locked}", world.get_known_place_name(to).unwrap_or("somewhere new"))
            });
            places.push(KnownPlace {
                key: key.clone(),
                name: place.name.clone(),
                is_here: *key == world.current_place,
                exits: join_with_conjunction(&exits.collect::<Vec<_>>(), "and"),
            });
        }
        places
    }
}
