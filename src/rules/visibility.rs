//! What the hero can perceive in the current place. Screens and prompts are built from these queries.

use super::{ItemLocation, NpcState, World, WorldFact};
use crate::adventure::{ConditionalText, CustomAction, Exit, SceneryOrTopic};
use crate::id::{DeedId, EntityId, ItemId, PersonId, PlaceId, SceneryId, TopicId};
use crate::protocol::{Outcome, Track};

impl World {
    pub fn has_light_to_see(&self) -> bool {
        !self.get_current_place().dark
            || self.effects.iter().any(|effect| self.get_effect_state_json_name(&effect.origin).starts_with("LIGHT"))
    }

    /// Items can be found if the place is lit, or after a successful search in the dark.
    fn can_find_items(&self) -> bool {
        self.has_light_to_see() || self.has_fact(&WorldFact::Felt(self.current_place.clone()))
    }

    pub fn list_floor_items(&self) -> &[ItemId] {
        if self.can_find_items() { self.list_items_at(&ItemLocation::Floor(self.current_place.clone())) } else { &[] }
    }

    pub fn list_visible_scenery(&self) -> impl Iterator<Item = (&SceneryId, &SceneryOrTopic)> {
        self.get_current_place()
            .scenery
            .iter()
            .filter(|(_, scenery)| self.can_find_items() && self.evaluate_condition(&scenery.when))
    }

    pub fn list_visible_exits(&self) -> impl Iterator<Item = (&PlaceId, &Exit)> {
        self.list_exits_from(&self.current_place)
    }

    /// Lists the exits of `place` that are not hidden, or that the hero has found.
    pub fn list_exits_from<'a>(&'a self, place: &'a PlaceId) -> impl Iterator<Item = (&'a PlaceId, &'a Exit)> {
        let is_found = move |to: &PlaceId| self.has_fact(&WorldFact::Found { from: place.clone(), to: to.clone() });
        self.adventure.places[place].exits.iter().filter(move |(to, exit)| exit.hidden.is_none() || is_found(to))
    }

    pub fn find_visible_exit(&self, to: &PlaceId) -> Option<&Exit> {
        self.list_visible_exits().find(|(key, _)| *key == to).map(|(_, exit)| exit)
    }

    /// Returns the destination of the visible exit whose id is `text`.
    pub fn find_visible_exit_id(&self, text: &str) -> Option<&PlaceId> {
        self.list_visible_exits().map(|(to, _)| to).find(|to| *to == text)
    }

    /// Lists the custom actions of the current place that can still be performed and whose target is available.
    pub fn list_custom_actions(&self) -> impl Iterator<Item = (&DeedId, &CustomAction)> {
        let is_available = |target: &EntityId| {
            self.list_visible_scenery().any(|(key, _)| key == target.as_str())
                || self.find_present_npc_id(target).is_some()
                || self.adventure.find_item_id(target).is_some_and(|item| self.is_item_within_reach(item))
        };
        self.get_current_place().deeds.iter().filter(move |(key, action)| {
            !self.is_custom_action_exhausted(&self.current_place, key)
                && action.on.as_ref().map_or(self.can_find_items(), is_available)
        })
    }

    pub fn can_perform_custom_action(&self, action: &CustomAction) -> bool {
        self.evaluate_condition(&action.when)
            && action.with.as_ref().is_none_or(|item| self.find_carried_item_location(item).is_some())
    }

    pub fn is_item_within_reach(&self, item: &ItemId) -> bool {
        self.find_carried_item_location(item).is_some() || self.list_floor_items().iter().any(|key| key == item)
    }

    /// Lists the NPCs in the current place, alive or dead. In the dark, only foes, guards and NPCs already met are
    /// visible.
    pub fn list_visible_npcs(&self) -> impl Iterator<Item = (&PersonId, &NpcState)> {
        let npc_indices = self.npcs_by_place.get(&self.current_place).map_or(&[][..], Vec::as_slice).iter();
        npc_indices
            .filter_map(|index| Some((self.adventure.people.get_index(*index)?.0, &self.npc_states[*index])))
            .filter(|(key, _)| self.has_light_to_see() || self.is_visible_in_darkness(key, self.is_guard(key)))
    }

    /// Lists the visible NPCs who are alive.
    pub fn list_present_npcs(&self) -> impl Iterator<Item = &PersonId> {
        self.list_visible_npcs().filter(|(_, npc_state)| !npc_state.dead).map(|(key, _)| key)
    }

    pub fn is_npc_present(&self, npc: &PersonId) -> bool {
        self.list_present_npcs().any(|key| key == npc)
    }

    /// Returns the id of the present NPC whose id is `text`.
    pub fn find_present_npc_id(&self, text: &str) -> Option<&PersonId> {
        self.list_present_npcs().find(|key| *key == text)
    }

    pub fn is_guard(&self, npc: &PersonId) -> bool {
        self.list_visible_exits().any(|(_, exit)| exit.guard.as_ref() == Some(npc))
    }

    /// Lists the present NPCs who are hostile.
    pub fn list_present_hostile_npcs(&self) -> impl Iterator<Item = &PersonId> {
        self.list_present_npcs().filter(|npc| self.get_npc_state(npc).hostile)
    }

    pub fn list_foes_in_combat(&self) -> impl Iterator<Item = &PersonId> {
        self.list_present_npcs().filter(|npc| self.get_npc_state(npc).engaged)
    }

    pub fn is_engaged(&self) -> bool {
        self.list_foes_in_combat().next().is_some()
    }

    /// Returns the last track that was requested, unless combat or a defeat overrides it.
    pub fn get_current_track(&self) -> Option<Track> {
        match self.ended {
            Some(Outcome::Defeat) => Some(Track::Sadness1),
            None if self.is_engaged() => Some(Track::Combat1),
            _ => self.track,
        }
    }

    pub fn list_available_topics(&self, npc: &PersonId) -> impl Iterator<Item = (&TopicId, &SceneryOrTopic)> {
        self.get_npc(npc).topics.iter().filter(|(_, topic)| self.evaluate_condition(&topic.when))
    }

    /// Returns the current place's text from its last `later` entry whose condition is true.
    pub fn get_place_text_override(&self) -> Option<&String> {
        self.find_active_text_override(&self.get_current_place().later, |entry| &entry.text)
    }

    pub fn get_place_text(&self) -> &String {
        self.get_place_text_override().unwrap_or(&self.get_current_place().text)
    }

    pub fn get_npc_description(&self, npc: &PersonId) -> &String {
        self.find_active_text_override(&self.get_npc(npc).later, |entry| &entry.text).unwrap_or(&self.get_npc(npc).text)
    }

    pub fn get_npc_greeting(&self, npc: &PersonId) -> &String {
        self.find_active_text_override(&self.get_npc(npc).later, |entry| &entry.greeting)
            .unwrap_or(&self.get_npc(npc).greeting)
    }

    fn find_active_text_override<'a>(
        &self,
        overrides: &'a [ConditionalText],
        get_field: fn(&ConditionalText) -> &String,
    ) -> Option<&'a String> {
        overrides
            .iter()
            .rfind(|entry| !get_field(entry).is_empty() && self.evaluate_condition(&entry.when))
            .map(get_field)
    }

    /// Returns the NPC's name if the hero knows it.
    pub fn get_known_npc_name(&self, key: &PersonId) -> Option<&str> {
        let npc = self.get_npc(key);
        npc.name.as_deref().filter(|_| npc.known || self.has_fact(&WorldFact::Named(key.clone())))
    }

    /// Returns the NPC's name if the hero knows it, such as "Brenna", or else the role, such as "the innkeeper".
    pub fn get_display_name(&self, npc: &PersonId) -> String {
        self.get_known_npc_name(npc).map_or_else(|| format!("the {}", self.get_npc(npc).role), String::from)
    }

    /// Returns the identifier that the model sees for an NPC: `key`, or the role and a number if `key` would reveal the
    /// name.
    pub fn get_npc_alias_for_llm(&self, key: &PersonId) -> String {
        let npc = self.get_npc(key);
        let name = npc.name.as_deref().filter(|_| !npc.known).unwrap_or_default().to_lowercase();
        let role = npc.role.to_lowercase();
        let reveals_name = name
            .split(|character: char| !character.is_alphanumeric())
            .any(|word| word.len() > 2 && !role.contains(word) && key.to_lowercase().contains(word));
        if !reveals_name {
            return key.to_string();
        }
        let number = self.adventure.people.get_index_of(key).unwrap_or_default() + 1;
        format!("{}_{number}", role.replace(' ', "_"))
    }

    /// Returns the place's name if the hero has visited it.
    pub fn get_known_place_name(&self, key: &PlaceId) -> Option<&str> {
        self.has_fact(&WorldFact::Visited(key.clone())).then(|| self.adventure.places[key].name.as_str())
    }
}
