//! Executes `LOOK`, `TALK`, `REVEAL` and the custom actions of `DO`.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};
use super::{Event, Observation, WorldFact};
use crate::id::{DeedId, EntityId, PersonId, TopicId};
use crate::protocol::ActionResult;

impl CommandExecutor<'_> {
    pub fn execute_look(&mut self, target: Option<&EntityId>) -> ExecutionResult {
        let Some(target) = target else {
            self.observe_current_place();
            return Ok(());
        };
        let world = &self.world;
        let scenery = world.list_visible_scenery().find(|(key, _)| *key == target.as_str());
        // The `then` list of a container runs when it is opened, not when it is examined.
        let scenery_commands = scenery.map(|(key, definition)| {
            (key.clone(), definition.holds.as_ref().map_or(definition.then.clone(), |_| Vec::new()))
        });
        let observation = if let Some((key, _)) = scenery {
            Observation::Scenery(key.clone())
        } else if let Some((npc, _)) = world.list_visible_npcs().find(|(key, _)| *key == target.as_str())
            && world.has_light_to_see()
        {
            Observation::Person(npc.clone())
        } else if let Some(item) = world.adventure.find_item_id(target)
            && (world.is_item_within_reach(item) || world.find_seller(item).is_some())
        {
            Observation::Item(item.clone())
        } else if let Some(to) = world.find_visible_exit_id(target) {
            Observation::Way(to.clone())
        } else {
            return refuse_command(if world.has_light_to_see() {
                RefusalReason::LookTargetNotVisible
            } else {
                RefusalReason::TooDarkToLook
            });
        };
        self.emit_event(Event::Showed(observation));
        if let Some((scenery, then)) = scenery_commands
            && self.record_fact(WorldFact::Examined { place: self.world.current_place.clone(), scenery })
        {
            self.run_author_commands(&then);
        }
        Ok(())
    }

    pub fn execute_talk(&mut self, person: &PersonId, topic: Option<&TopicId>) -> ExecutionResult {
        self.require_present_npc(person)?;
        let npc_state = self.world.get_npc_state(person);
        if npc_state.engaged || (npc_state.hostile && !self.world.get_npc(person).hostile) {
            return refuse_command(RefusalReason::NpcRefusesTalk { npc: self.world.get_display_name(person) });
        }
        self.stop_hiding();
        let known_topic = self.world.list_available_topics(person).find(|(key, _)| Some(*key) == topic);
        match (known_topic.map(|(key, definition)| (key.clone(), definition.then.clone())), topic) {
            (Some((topic, then)), _) => {
                self.emit_event(Event::Showed(Observation::Topic { person: person.clone(), topic: topic.clone() }));
                if self.record_fact(WorldFact::Heard { person: person.clone(), topic }) {
                    self.run_author_commands(&then);
                }
            }
            (None, Some(_)) => self.emit_event(Event::Showed(Observation::NoAnswer(person.clone()))),
            (None, None) => {
                self.emit_event(Event::Showed(Observation::Greeting(person.clone())));
                self.record_fact(WorldFact::Greeted(person.clone()));
            }
        }
        Ok(())
    }

    pub fn reveal_npc_name(&mut self, key: &PersonId, is_author: bool) -> ExecutionResult {
        if !is_author {
            self.require_present_npc(key)?;
        }
        let person = self.world.get_npc(key);
        let is_willing = !self.world.get_npc_state(key).hostile && self.world.evaluate_condition(&person.name_when);
        match person.name.clone().filter(|_| is_author || is_willing || self.world.get_known_npc_name(key).is_some()) {
            None => refuse_command(RefusalReason::NpcWithholdsName { npc: self.world.get_display_name(key) }),
            Some(name) => {
                self.emit_event(Event::Marked(WorldFact::Named(key.clone())));
                self.emit_event_and_return_ok(Event::Ruled(ActionResult::Name(name)))
            }
        }
    }

    pub fn perform_custom_action(&mut self, key: &DeedId) -> ExecutionResult {
        let Some(action) = self
            .world
            .list_custom_actions()
            .find(|(action_key, _)| *action_key == key)
            .map(|(_, action)| action.clone())
        else {
            return refuse_command(RefusalReason::UnknownCustomAction);
        };
        if !self.world.can_perform_custom_action(&action) {
            return refuse_command(RefusalReason::CustomActionNotReady { authored_text: action.otherwise });
        }
        self.emit_event(Event::Showed(Observation::Deed(key.clone())));
        self.record_fact(WorldFact::Did { place: self.world.current_place.clone(), deed: key.clone() });
        self.run_author_commands(&action.then);
        Ok(())
    }
}
