//! Containers: scenery that holds items until it is opened.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};
use super::{ItemLocation, World, WorldFact};
use crate::adventure::{Lock, SceneryOrTopic};
use crate::id::{EntityId, PlaceId, SceneryId};

impl World {
    pub fn list_closed_containers(&self) -> impl Iterator<Item = (&SceneryId, &SceneryOrTopic)> {
        let is_open = |key: &SceneryId| {
            self.has_fact(&WorldFact::Opened { place: self.current_place.clone(), scenery: key.clone() })
        };
        self.list_visible_scenery().filter(move |(key, scenery)| scenery.holds.is_some() && !is_open(key))
    }

    pub fn find_closed_container(&self, key: &SceneryId) -> Option<&SceneryOrTopic> {
        self.list_closed_containers().find(|(container_key, _)| *container_key == key).map(|(_, scenery)| scenery)
    }

    /// Returns the id of the visible, closed container whose id is `text`.
    pub fn find_closed_container_id(&self, text: &str) -> Option<&SceneryId> {
        self.list_closed_containers().map(|(key, _)| key).find(|key| *key == text)
    }

    pub fn can_open_container(&self, container: &SceneryOrTopic) -> bool {
        container.lock.as_ref().is_none_or(|lock| self.has_key_for_lock(lock))
    }

    pub fn has_key_for_lock(&self, lock: &Lock) -> bool {
        lock.key.as_ref().is_some_and(|key| self.find_carried_item_location(key).is_some())
    }

    /// Returns the closed lock of the visible exit or container `key`.
    pub fn find_lock(&self, key: &EntityId) -> Option<&Lock> {
        self.find_visible_exit_id(key)
            .and_then(|to| self.find_exit_lock(to))
            .or_else(|| self.find_closed_container(self.find_closed_container_id(key)?)?.lock.as_ref())
    }

    /// Lists the keys of the visible exits and containers that are locked.
    pub fn list_locked_exits_and_containers(&self) -> impl Iterator<Item = EntityId> {
        let exits = self.list_visible_exits().map(|(to, _)| EntityId::from(to));
        let keys = exits.chain(self.list_closed_containers().map(|(key, _)| key.into()));
        keys.filter(|key| self.find_lock(key).is_some())
    }
}

impl CommandExecutor<'_> {
    pub fn open_container(&mut self, key: &EntityId) -> ExecutionResult {
        let name = key.replace('_', " ");
        let Some((key, container)) = self.world.list_closed_containers().find(|(id, _)| *id == key.as_str()) else {
            let is_open = self
                .world
                .list_visible_scenery()
                .any(|(scenery_key, scenery)| scenery_key == key.as_str() && scenery.holds.is_some());
            return refuse_command(if is_open {
                RefusalReason::ContainerAlreadyOpen { container: name }
            } else {
                RefusalReason::ContainerNotVisible
            });
        };
        if let Some(lock) = container.lock.as_ref().filter(|_| !self.world.can_open_container(container)) {
            return refuse_command(RefusalReason::Locked { target: name, authored_text: lock.text.clone() });
        }
        self.force_open_container(&self.world.current_place.clone(), &key.clone());
        Ok(())
    }

    pub fn force_open_container(&mut self, place: &PlaceId, key: &SceneryId) {
        let adventure = self.world.adventure.clone();
        let Some(container) = adventure.places[place].scenery.get(key) else { return };
        let Some(items) = &container.holds else { return };
        if self.record_fact(WorldFact::Opened { place: place.clone(), scenery: key.clone() }) {
            for item in items {
                self.move_item(item, ItemLocation::Nowhere, ItemLocation::Floor(place.clone()));
            }
            self.run_author_commands(&container.then);
        }
    }
}
