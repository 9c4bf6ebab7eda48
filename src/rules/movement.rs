//! Movement between places, and the guards, conditions, locks and hazards on exits.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};
use super::refusal_text::get_authored_text_or_default;
use super::{Event, NpcChange, Observation, RollKind, World, WorldFact};
use crate::adventure::{Direction, Exit, Hazard, Lock};
use crate::graph_search::search_breadth_first;
use crate::id::{PersonId, PlaceId};
use crate::protocol::ActionResult;

/// The reason why the hero cannot currently use an exit.
#[derive(Clone, Copy, Debug)]
pub enum Barrier<'a> {
    Guard(&'a PersonId),
    Condition,
    Lock(&'a Lock),
}

impl World {
    pub fn find_exit_lock(&self, to: &PlaceId) -> Option<&Lock> {
        self.find_lock_between(&self.current_place, to)
    }

    /// Returns the lock on the exit from `from` to `to`, unless it has been unlocked from either side.
    pub fn find_lock_between(&self, from: &PlaceId, to: &PlaceId) -> Option<&Lock> {
        let is_unlocked =
            |from: &PlaceId, to: &PlaceId| self.has_fact(&WorldFact::Unlocked { from: from.clone(), to: to.clone() });
        self.adventure.places[from]
            .exits
            .get(to)?
            .lock
            .as_ref()
            .filter(|_| !is_unlocked(from, to) && !is_unlocked(to, from))
    }

    pub fn find_exit_hazard(&self, to: &PlaceId) -> Option<&Hazard> {
        self.find_visible_exit(to)?
            .hazard
            .as_ref()
            .filter(|_| !self.has_fact(&WorldFact::Braved { from: self.current_place.clone(), to: to.clone() }))
    }

    pub fn find_exit_barrier<'a>(&'a self, to: &PlaceId, exit: &'a Exit) -> Option<Barrier<'a>> {
        let is_blocking = |guard: &&PersonId| {
            let npc_state = self.get_npc_state(guard);
            self.is_npc_present(guard)
                && !self.is_hiding
                && (npc_state.hostile || !(npc_state.defeated || npc_state.swayed))
        };
        let lacks_key = |lock: &&Lock| !self.has_key_for_lock(lock);
        if let Some(guard) = exit.guard.as_ref().filter(is_blocking) {
            Some(Barrier::Guard(guard))
        } else if !self.evaluate_condition(&exit.when) {
            Some(Barrier::Condition)
        } else {
            self.find_exit_lock(to).filter(lacks_key).map(Barrier::Lock)
        }
    }

    /// The shortest way there through places already visited, round any lock that the hero has no key to.
    pub fn find_route(&self, goal: &PlaceId) -> Option<Vec<PlaceId>> {
        let is_locked = |from: &PlaceId, to: &PlaceId| {
            self.find_lock_between(from, to).is_some_and(|lock| !self.has_key_for_lock(lock))
        };
        let start = &self.current_place;
        if goal == start {
            return None;
        }
        [true, false].into_iter().find_map(|avoids_locks| {
            let tree = search_breadth_first(&[start], &|place| place == goal, &|place| {
                if place != start && self.get_known_place_name(place).is_none() {
                    return Vec::new();
                }
                let neighbors = self.list_exits_from(place).map(|(to, _)| to);
                neighbors.filter(|to| !(avoids_locks && is_locked(place, to))).collect()
            });
            Some(tree.get_goal_path()?.into_iter().cloned().collect())
        })
    }

    pub fn is_npc_following_hero(&self, npc: &PersonId) -> bool {
        let (npc_state, when) = (self.get_npc_state(npc), self.get_npc(npc).follows.as_ref());
        !npc_state.hostile && !npc_state.dead && when.is_some_and(|when| self.evaluate_condition(when))
    }

    /// Returns the player's text for a move in a `direction` that has no exit.
    pub fn format_no_exit_message(&self, direction: Direction) -> String {
        let authored_text = if direction.is_compass() && self.has_light_to_see() {
            self.get_current_place().beyond.as_str()
        } else {
            ""
        };
        get_authored_text_or_default(authored_text, format!("No way leads {} from here.", direction.as_str()))
    }

    pub(super) fn find_escape_exit(&self) -> Option<&PlaceId> {
        self.list_visible_exits()
            .find(|(to, exit)| self.find_exit_lock(to).is_none() && self.evaluate_condition(&exit.when))
            .map(|(to, _)| to)
    }
}

impl CommandExecutor<'_> {
    pub fn execute_move(&mut self, to: &PlaceId) -> ExecutionResult {
        let from = self.world.current_place.clone();
        let Some(exit) = self.world.find_visible_exit(to).cloned() else {
            return refuse_command(if *to == from {
                RefusalReason::AlreadyAtPlace
            } else {
                RefusalReason::ExitNotVisible
            });
        };
        if let Some(barrier) = self.world.find_exit_barrier(to, &exit) {
            let name = exit.way.clone();
            return refuse_command(match barrier {
                Barrier::Guard(guard) => {
                    RefusalReason::ExitGuarded { guard: self.world.get_display_name(guard), exit: name }
                }
                Barrier::Condition => {
                    RefusalReason::ExitConditionUnmet { exit: name, authored_text: exit.otherwise.clone() }
                }
                Barrier::Lock(lock) => RefusalReason::Locked { target: name, authored_text: lock.text.clone() },
            });
        }
        self.run_attacks_without_counterattack(&self.world.list_foes_in_combat().cloned().collect::<Vec<_>>());
        if self.world.hp > 0 && self.world.find_exit_lock(to).is_some() {
            self.record_fact(WorldFact::Unlocked { from: from.clone(), to: to.clone() });
        }
        if let Some(hazard) = self.world.find_exit_hazard(to).filter(|_| self.world.hp > 0).cloned() {
            self.roll_hazard_check(to, &hazard);
        }
        // An opportunity attack or a hazard may have killed or moved the hero, or ended the game.
        if self.world.hp == 0 || self.world.current_place != from || self.world.ended.is_some() {
            return Ok(());
        }
        self.record_fact(WorldFact::Crossed { from: from.clone(), to: to.clone() });
        self.advance_time(exit.minutes.map_or(0, u32::from));
        if self.world.adventure.has_hidden_exit(to, &from) {
            self.record_fact(WorldFact::Found { from: to.clone(), to: from });
        }
        self.teleport_hero(to)
    }

    fn roll_hazard_check(&mut self, to: &PlaceId, hazard: &Hazard) {
        let get_margin = |(skill, dc): &(&_, &i16)| {
            self.world.list_skill_roll_modifiers(**skill).iter().map(|modifier| modifier.amount).sum::<i32>()
                - i32::from(**dc)
        };
        let Some((&skill, &dc)) = hazard.check.iter().max_by_key(get_margin) else { return };
        let is_success = self
            .roll_against_target_number(
                RollKind::Check(skill),
                &to.into(),
                self.world.list_skill_roll_modifiers(skill),
                dc.into(),
            )
            .is_success();
        self.emit_event(Event::Ruled(ActionResult::Attempt(is_success)));
        if is_success {
            self.record_fact(WorldFact::Braved { from: self.world.current_place.clone(), to: to.clone() });
        } else {
            self.emit_event(Event::Showed(Observation::Hazard(to.clone())));
            self.run_author_commands(&hazard.then);
        }
    }

    pub fn teleport_hero(&mut self, to: &PlaceId) -> ExecutionResult {
        self.end_combat_with_all_foes();
        let followers: Vec<PersonId> =
            self.world.list_present_npcs().filter(|npc| self.world.is_npc_following_hero(npc)).cloned().collect();
        self.emit_event(Event::Moved(to.clone()));
        for follower in &followers {
            self.emit_npc_change(follower, NpcChange::Followed(to.clone()));
        }
        self.enter_current_place();
        Ok(())
    }

    pub fn enter_current_place(&mut self) {
        if let Some(track) = self.world.get_current_place().track {
            self.emit_event(Event::Track(track));
        }
        self.observe_current_place();
        self.record_fact(WorldFact::Visited(self.world.current_place.clone()));
    }

    /// Emits an observation of the current place. If it is lit, records the place as seen and its NPCs as met.
    pub fn observe_current_place(&mut self) {
        self.emit_event(Event::Showed(Observation::Place));
        if self.world.has_light_to_see() {
            self.record_fact(WorldFact::Seen(self.world.current_place.clone()));
            for npc in self.world.list_present_npcs().cloned().collect::<Vec<_>>() {
                self.record_fact(WorldFact::Met(npc));
            }
        }
    }

    pub fn end_combat_with_all_foes(&mut self) {
        for foe in self.world.list_foes_in_combat().cloned().collect::<Vec<_>>() {
            self.emit_npc_change(&foe, NpcChange::Disengaged);
        }
    }
}
