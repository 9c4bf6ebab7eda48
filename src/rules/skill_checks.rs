//! Executes the 13 skill checks and applies their effects.

use super::check_effects::{CheckEffect, get_effective_check_difficulty, list_possible_skill_check_effects};
use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};

use super::{ChangeCause, EffectOrigin, Event, NpcChange, Resource, RollKind, RollModifier, WorldFact};
use crate::adventure::Lock;
use crate::id::{EntityId, PersonId};
use crate::protocol::{ActionResult, Skill};

const RETRY_MINUTES: u32 = 5;

impl CommandExecutor<'_> {
    pub fn execute_skill_check(
        &mut self,
        skill: Skill,
        proposed_dc: Option<i32>,
        target: Option<&EntityId>,
    ) -> ExecutionResult {
        if let Some(target) = target {
            self.validate_check_target(skill, target)?;
        }
        let candidates = list_possible_skill_check_effects(self.world, skill, target);
        let dc = get_effective_check_difficulty(self.world, skill, proposed_dc, target);
        let npc = target.and_then(|target| self.world.find_present_npc_id(target)).cloned();
        // Checks against scenery share the place as their subject, so changing the target does not reset the retry
        // penalty.
        let is_obstacle =
            |key: &&EntityId| self.world.find_visible_exit_id(key).is_some() || self.world.find_lock(key).is_some();
        let subject = npc
            .as_ref()
            .map(EntityId::from)
            .or(target.filter(is_obstacle).cloned())
            .unwrap_or_else(|| EntityId::from(&self.world.current_place));
        let failure_count = self
            .world
            .roll_attempts
            .get(&RollKind::Check(skill).build_roll_key(&subject))
            .map_or(0, |attempts| attempts.consecutive_failures);

        let mut modifiers = self.world.list_skill_roll_modifiers(skill);
        modifiers.push(RollModifier::new("another try", -failure_count.min(2)));
        if let Some(npc) = npc.as_ref().filter(|_| skill.is_social()) {
            let regard = self.world.get_npc_state(npc).regard;
            modifiers.push(RollModifier::new(if regard > 0 { "goodwill" } else { "ill will" }, regard));
            self.stop_hiding();
        }
        let roll = self.roll_against_target_number(RollKind::Check(skill), &subject, modifiers, dc);
        self.emit_event(Event::Ruled(ActionResult::Attempt(roll.is_success())));
        if roll.is_success() {
            for candidate in candidates {
                if candidate.dc.is_none_or(|required_dc| roll.get_total() >= required_dc) {
                    self.apply_check_effect(skill, candidate.effect);
                }
            }
        } else {
            self.apply_failed_check_penalty(skill, npc.as_ref());
        }
        if failure_count > 0 && !self.world.is_engaged() {
            self.advance_time(RETRY_MINUTES);
        }
        Ok(())
    }

    fn validate_check_target(&self, skill: Skill, target: &EntityId) -> ExecutionResult {
        let world = &self.world;
        if let Some(target) = world.adventure.find_person_id(target)
            && (skill.is_social() || skill == Skill::Insight)
        {
            self.require_present_npc(target)?;
            if skill.is_social() && !world.can_be_swayed_by(target, skill) {
                return refuse_command(RefusalReason::NpcImmuneToSkill { npc: world.get_display_name(target) });
            }
        }
        let exit_name =
            world.find_visible_exit_id(target).and_then(|to| world.find_visible_exit(to)).map(|exit| exit.way.clone());
        let Some(name) = exit_name.or_else(|| world.find_closed_container_id(target).map(|_| target.replace('_', " ")))
        else {
            return Ok(());
        };
        match world.find_lock(target) {
            Some(lock) if Lock::SKILLS.contains(&skill) && lock.get_dc(skill).is_none() => {
                if world.find_visible_exit_id(target).is_some() {
                    refuse_command(RefusalReason::WrongSkillForExit { exit: name })
                } else {
                    refuse_command(RefusalReason::WrongSkillForContainer { container: name })
                }
            }
            None if skill == Skill::Lockpicking => refuse_command(RefusalReason::NoLockToPick { target: name }),
            _ => Ok(()),
        }
    }

    fn apply_check_effect(&mut self, skill: Skill, effect: CheckEffect) {
        let from = self.world.current_place.clone();
        match effect {
            CheckEffect::RevealExit(to) => {
                self.record_fact(WorldFact::Found { from, to });
            }
            CheckEffect::UnlockExit(to) => {
                self.record_fact(WorldFact::Unlocked { from, to });
            }
            CheckEffect::OpenContainer(key) => self.force_open_container(&from, &key),
            CheckEffect::ClearHazard(to) => {
                self.record_fact(WorldFact::Braved { from, to });
            }
            CheckEffect::SearchByTouch => {
                self.record_fact(WorldFact::Felt(from));
            }
            CheckEffect::Cure(affliction) => self.emit_event(Event::Ceased(EffectOrigin::Affliction(affliction))),
            CheckEffect::RevealSecret(owner, secret) => {
                let then = self.world.get_secret(&owner, secret).then.clone();
                self.record_fact(WorldFact::Learned { owner, secret });
                self.run_author_commands(&then);
            }
            CheckEffect::Sway(npc) if self.world.get_npc_state(&npc).swayed => {}
            CheckEffect::Sway(npc) => {
                self.emit_npc_change(&npc, NpcChange::Regard(if skill == Skill::Intimidate { -1 } else { 1 }));
                self.emit_npc_change(&npc, NpcChange::Swayed);
            }
            CheckEffect::Hide => {
                self.end_combat_with_all_foes();
                self.emit_event(Event::Hiding(true));
            }
        }
    }

    fn apply_failed_check_penalty(&mut self, skill: Skill, npc: Option<&PersonId>) {
        if let Some(npc) = npc
            && skill.is_social()
        {
            self.emit_npc_change(npc, NpcChange::Regard(-1));
        } else if skill.is_physical_skill() {
            self.adjust_resource(Resource::Fp, -1, ChangeCause::Strain);
        } else if skill == Skill::Stealth {
            self.stop_hiding();
        }
    }
}
