//! Executes `CAST`.

use super::combat::RoundModifiers;
use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, Refusal, RefusalReason};
use super::{ChangeCause, Effect, EffectOrigin, Event, Resource, RollKind};
use crate::adventure::{DiceRoll, Spell};
use crate::id::{PersonId, SpellId};
use crate::protocol::{ActionResult, FoeReaction, Skill, SpellResult};

const WOUNDS_PER_SPELL: i32 = 2;

impl CommandExecutor<'_> {
    pub fn cast_spell(&mut self, key: &SpellId, targets: &[PersonId]) -> ExecutionResult {
        let create_result = |result| ActionResult::Spell { target: None, result };
        if !self.world.get_hero().spells.contains(key) {
            return Err(Refusal::new(RefusalReason::UnknownSpell {
                spell_term: self.world.adventure.words.spell.clone(),
            })
            .attach_failure_results([create_result(SpellResult::Invalid)]));
        }
        let adventure = self.world.adventure.clone();
        let spell = &adventure.spells[key];
        if !self.world.can_afford_spell(spell) {
            let reason = RefusalReason::FpInsufficient {
                spell: spell.name.clone(),
                cost: spell.fp.into(),
                available: self.world.fp,
            };
            return Err(Refusal::new(reason).attach_failure_results([create_result(SpellResult::NotEnoughFp)]));
        }
        match spell.damage {
            Some(_) if targets.is_empty() => {
                Err(Refusal::new(RefusalReason::SpellTargetMissing { spell: spell.name.clone() })
                    .attach_failure_results([create_result(SpellResult::Invalid)]))
            }
            Some(damage) => self.cast_damage_spell(key, spell, damage, targets),
            None => {
                let is_success = self.roll_spell_check(key, spell);
                let result = if is_success { SpellResult::Success } else { SpellResult::Failure };
                self.emit_event(Event::Ruled(create_result(result)));
                if is_success && spell.effect.is_some() {
                    let until = spell.minutes.map(|minutes| self.world.elapsed_minutes + u32::from(minutes));
                    self.emit_event(Event::Began(Effect { origin: EffectOrigin::Spell(key.clone()), until }));
                }
                Ok(())
            }
        }
    }

    /// Returns whether the cast succeeds. The FP are spent in either case.
    fn roll_spell_check(&mut self, key: &SpellId, spell: &Spell) -> bool {
        let is_success = self
            .roll_against_target_number(
                RollKind::Cast,
                &key.into(),
                self.world.list_skill_roll_modifiers(Skill::Arcana),
                spell.dc.into(),
            )
            .is_success();
        self.adjust_resource(Resource::Fp, -i32::from(spell.fp), ChangeCause::Spell);
        is_success
    }

    fn cast_damage_spell(
        &mut self,
        key: &SpellId,
        spell: &Spell,
        damage: DiceRoll,
        targets: &[PersonId],
    ) -> ExecutionResult {
        let foes = self.require_present_foes(targets, |name| ActionResult::Spell {
            target: Some(name),
            result: SpellResult::Invalid,
        })?;
        let is_success = self.roll_spell_check(key, spell);
        let round = self.start_combat_round(&foes);
        let mut survivors = Vec::new();
        for target in targets {
            let result = if !foes.contains(target) {
                SpellResult::Invalid
            } else {
                self.bring_foe_into_combat(target);
                let dice = Some((spell.name.clone(), damage));
                if !is_success {
                    SpellResult::Failure
                } else if self.roll_and_apply_foe_wounds(target, RoundModifiers::default(), dice, WOUNDS_PER_SPELL) {
                    SpellResult::Killed
                } else {
                    SpellResult::Unaffected
                }
            };
            self.emit_event(Event::Ruled(ActionResult::Spell { target: Some(target.clone()), result }));
            match result {
                SpellResult::Killed => self.apply_foe_reaction(target, FoeReaction::Died),
                SpellResult::Invalid => {}
                _ => survivors.push(target),
            }
        }
        for foe in survivors {
            if self.world.hp == 0 {
                break;
            }
            match self.resolve_foe_reaction(foe, round) {
                FoeReaction::StruckBack(defence) => {
                    self.emit_event(Event::Ruled(ActionResult::Attacked {
                        attacker: foe.clone(),
                        defence,
                        answer: None,
                    }));
                }
                reaction => self.apply_foe_reaction(foe, reaction),
            }
        }
        Ok(())
    }
}
