//! Combat. The player makes every roll, against the foe's stats.

use std::collections::BTreeSet;

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, Refusal};
use super::shared_queries::{FEARLESS_MORALE, SURPRISE_MODIFIER, get_roll_needed_to_hit};
use super::{ChangeCause, CommandSource, Event, ItemLocation, NpcChange, Resource, RollKind, RollModifier, WorldFact};
use crate::adventure::{DiceRoll, Item};
use crate::id::PersonId;
use crate::protocol::{ActionResult, DefenceResult, FoeReaction, Skill, StrikeResult};

const MODIFIER_PER_EXTRA_FOE: i32 = -2;
const UNHURT_MORALE_BONUS: i32 = 20;
/// A foe with less morale flees instead of surrendering, if there is an exit.
const MIN_SURRENDER_MORALE: u16 = 40;

/// The modifiers that apply to the rolls of one round.
#[derive(Clone, Copy, Default)]
pub(super) struct RoundModifiers {
    outnumbered: i32,
    surprise: i32,
}

impl CommandExecutor<'_> {
    pub fn execute_attack(&mut self, targets: &[PersonId]) -> ExecutionResult {
        let foes = self.require_present_foes(targets, ActionResult::InvalidTarget)?;
        if self.has_ranged_weapon() {
            self.require_resource(Resource::Arrows, foes.len() as i32)?;
        }
        let round = self.start_combat_round(&foes);
        for target in targets {
            let result = if !foes.contains(target) {
                ActionResult::InvalidTarget(target.clone())
            } else if self.world.hp == 0 {
                ActionResult::Attack {
                    target: target.clone(),
                    hit: false,
                    fate: FoeReaction::StruckBack(DefenceResult::Dead),
                }
            } else {
                let answer = self.resolve_hero_strike(target, round);
                let fate = if answer == StrikeResult::Killed {
                    FoeReaction::Died
                } else {
                    self.resolve_foe_reaction(target, round)
                };
                ActionResult::Attack { target: target.clone(), hit: answer != StrikeResult::Missed, fate }
            };
            self.record_combat_result(result);
        }
        Ok(())
    }

    pub fn execute_npc_attacks_on_hero(&mut self, attackers: &[PersonId]) -> ExecutionResult {
        let foes = self.require_present_foes(attackers, ActionResult::InvalidAttacker)?;
        self.stop_hiding();
        let round = self.start_combat_round(&foes);
        for attacker in attackers {
            if !foes.contains(attacker) {
                self.record_combat_result(ActionResult::InvalidAttacker(attacker.clone()));
                continue;
            }
            let defence = self.resolve_foe_strike(attacker, round);
            let answer = (defence != DefenceResult::Dead).then(|| self.resolve_hero_strike(attacker, round));
            self.record_combat_result(ActionResult::Attacked { attacker: attacker.clone(), defence, answer });
        }
        Ok(())
    }

    /// Each foe who has not fought the hero in this batch attacks once, with no counterattack.
    pub fn run_opportunity_attacks(&mut self, source: CommandSource) {
        let mut exempt_npcs: BTreeSet<&PersonId> = self.events.iter().filter_map(get_foe_from_attack_event).collect();
        exempt_npcs.extend(self.events.iter().filter_map(get_arriving_npc));
        if source != CommandSource::Player {
            // All of the model's batches in one turn count as one round.
            exempt_npcs.extend(self.world.turn_counters.fought_npcs.iter());
        }
        let attackers: Vec<PersonId> =
            self.world.list_present_hostile_npcs().filter(|foe| !exempt_npcs.contains(foe)).cloned().collect();
        if !self.world.is_hiding && self.world.ended.is_none() {
            self.run_attacks_without_counterattack(&attackers);
        }
    }

    /// Each of `foes` attacks the hero once, with no counterattack.
    pub fn run_attacks_without_counterattack(&mut self, foes: &[PersonId]) {
        let round = self.start_combat_round(foes);
        for foe in foes {
            if self.world.hp > 0 {
                let defence = self.resolve_foe_strike(foe, round);
                self.record_combat_result(ActionResult::Attacked { attacker: foe.clone(), defence, answer: None });
            }
        }
    }

    /// Returns the NPCs in `names` who are alive and present. If there are none, refuses with a result for each name.
    pub fn require_present_foes(
        &self,
        names: &[PersonId],
        create_invalid_result: impl Fn(PersonId) -> ActionResult,
    ) -> Result<Vec<PersonId>, Refusal> {
        let foes: Vec<PersonId> = names.iter().filter(|name| self.world.is_npc_present(name)).cloned().collect();
        if foes.is_empty() {
            let first = names.first().cloned().unwrap_or_default();
            self.require_present_npc(&first)
                .map_err(|refusal| refusal.attach_failure_results(names.iter().cloned().map(create_invalid_result)))?;
        }
        Ok(foes)
    }

    pub fn start_combat_round(&mut self, foes: &[PersonId]) -> RoundModifiers {
        let opponents: BTreeSet<&PersonId> = foes.iter().chain(self.world.list_foes_in_combat()).collect();
        let outnumbered = MODIFIER_PER_EXTRA_FOE * (opponents.len() as i32 - 1).max(0);
        let round = RoundModifiers { outnumbered, surprise: if self.world.is_hiding { SURPRISE_MODIFIER } else { 0 } };
        if !foes.is_empty() {
            self.stop_hiding();
        }
        round
    }

    pub fn bring_foe_into_combat(&mut self, foe: &PersonId) {
        let npc_state = self.world.get_npc_state(foe);
        let (was_hostile, was_engaged) = (npc_state.hostile, npc_state.engaged);
        if !was_hostile {
            self.emit_npc_change(foe, NpcChange::Regard(-6));
        }
        if !was_engaged {
            self.emit_npc_change(foe, NpcChange::Engaged);
        }
    }

    fn has_ranged_weapon(&self) -> bool {
        self.world.get_equipped_weapon().is_some_and(Item::is_ranged)
    }

    fn roll_with_round_modifiers(
        &mut self,
        round: RoundModifiers,
        kind: RollKind,
        foe: &PersonId,
        mut modifiers: Vec<RollModifier>,
        target_number: i32,
    ) -> bool {
        modifiers.push(RollModifier::new("outnumbered", round.outnumbered));
        if matches!(kind, RollKind::Hit | RollKind::Wound) {
            modifiers.push(RollModifier::new("surprise", round.surprise));
        }
        self.roll_against_target_number(kind, &foe.into(), modifiers, target_number).is_success()
    }

    fn resolve_hero_strike(&mut self, foe: &PersonId, round: RoundModifiers) -> StrikeResult {
        let stats = self.world.get_npc(foe).stats;
        // With no arrows, a counterattack is unarmed.
        let weapon = self.world.get_equipped_weapon().filter(|weapon| !weapon.is_ranged() || self.world.arrows > 0);
        let is_ranged = weapon.is_some_and(Item::is_ranged);
        let dice = weapon.and_then(|item| Some((item.name.clone(), item.weapon.as_ref()?.damage)));
        let modifiers = self.world.list_skill_roll_modifiers(Skill::Fight);
        self.bring_foe_into_combat(foe);
        if is_ranged {
            self.adjust_resource(Resource::Arrows, -1, ChangeCause::Fight);
        }
        let target_number = get_roll_needed_to_hit(stats, is_ranged);
        if !self.roll_with_round_modifiers(round, RollKind::Hit, foe, modifiers, target_number.into()) {
            return StrikeResult::Missed;
        }
        if self.roll_and_apply_foe_wounds(foe, round, dice, 1) { StrikeResult::Killed } else { StrikeResult::Landed }
    }

    /// Rolls against the foe's armor, and inflicts `wound_count` wounds on success. Returns whether the foe is killed.
    pub fn roll_and_apply_foe_wounds(
        &mut self,
        foe: &PersonId,
        round: RoundModifiers,
        dice: Option<(String, DiceRoll)>,
        wound_count: i32,
    ) -> bool {
        let stats = self.world.get_npc(foe).stats;
        let mut modifiers = Vec::new();
        if let Some((label, dice)) = dice {
            modifiers.push(RollModifier::new(label, self.roll_dice_sum(RollKind::Wound, foe, dice)));
        }
        modifiers.extend(self.world.list_skill_roll_modifiers(Skill::Wound));
        let armor = i32::from(stats.armor) - self.world.get_npc_state(foe).armor_damage;
        if !self.roll_with_round_modifiers(round, RollKind::Wound, foe, modifiers, armor) {
            self.emit_npc_change(foe, NpcChange::Dented);
            return false;
        }
        for _ in 0..wound_count {
            self.emit_npc_change(foe, NpcChange::Wounded);
        }
        self.world.get_npc_state(foe).wounds >= stats.wounds.into()
    }

    /// Rolls the morale of a surviving foe, who then counterattacks, flees or surrenders.
    pub fn resolve_foe_reaction(&mut self, foe: &PersonId, round: RoundModifiers) -> FoeReaction {
        let morale = self.world.get_npc(foe).stats.morale;
        let npc_state = self.world.get_npc_state(foe);
        let effective_morale =
            i32::from(morale) + if npc_state.wounds + npc_state.armor_damage == 0 { UNHURT_MORALE_BONUS } else { 0 };
        if effective_morale >= FEARLESS_MORALE.into()
            || !self
                .roll_against_target_number(RollKind::Morale, &foe.into(), Vec::new(), effective_morale)
                .is_success()
        {
            FoeReaction::StruckBack(self.resolve_foe_strike(foe, round))
        } else if morale < MIN_SURRENDER_MORALE && self.world.find_escape_exit().is_some() {
            FoeReaction::Fled
        } else {
            FoeReaction::Surrendered
        }
    }

    fn resolve_foe_strike(&mut self, foe: &PersonId, round: RoundModifiers) -> DefenceResult {
        if self.world.hp == 0 {
            return DefenceResult::Dead;
        }
        self.bring_foe_into_combat(foe);
        let stats = self.world.get_npc(foe).stats;
        let defend_modifiers = self.world.list_skill_roll_modifiers(Skill::Defend);
        if self.roll_with_round_modifiers(round, RollKind::Defend, foe, defend_modifiers, stats.fight.into()) {
            return DefenceResult::Defended;
        }
        let resist_modifiers = self.world.list_skill_roll_modifiers(Skill::Resist);
        let is_resisted =
            self.roll_with_round_modifiers(round, RollKind::Resist, foe, resist_modifiers, stats.lethality.into());
        let damage = if is_resisted { stats.damage.div_ceil(2) } else { stats.damage };
        self.adjust_resource(Resource::Hp, -i32::from(damage), ChangeCause::Fight);
        if self.world.hp == 0 {
            DefenceResult::Dead
        } else if is_resisted {
            DefenceResult::Resisted
        } else {
            DefenceResult::Hit
        }
    }

    /// Emits `result`, and then applies its consequence to the foe.
    fn record_combat_result(&mut self, result: ActionResult) {
        self.emit_event(Event::Ruled(result.clone()));
        match result {
            ActionResult::Attack { target, fate, .. } => self.apply_foe_reaction(&target, fate),
            ActionResult::Attacked { attacker, answer: Some(StrikeResult::Killed), .. } => {
                self.apply_foe_reaction(&attacker, FoeReaction::Died)
            }
            _ => {}
        }
    }

    pub fn apply_foe_reaction(&mut self, foe: &PersonId, reaction: FoeReaction) {
        match (reaction, self.world.find_escape_exit()) {
            (FoeReaction::StruckBack(_), _) => {}
            (FoeReaction::Fled, Some(to)) => self.emit_npc_change(foe, NpcChange::Fled(to.clone())),
            (FoeReaction::Died, _) => {
                self.emit_npc_change(foe, NpcChange::Died);
                self.drop_npc_loot(foe);
            }
            (FoeReaction::Fled | FoeReaction::Surrendered, _) => {
                self.emit_npc_change(foe, NpcChange::Surrendered);
                self.drop_npc_loot(foe);
            }
        }
    }

    fn drop_npc_loot(&mut self, npc: &PersonId) {
        let Some(place) = self.world.get_npc_state(npc).place.clone() else { return };
        for location in [ItemLocation::Hands(npc.clone()), ItemLocation::Stall(npc.clone())] {
            for item in self.world.list_items_at(&location).to_vec() {
                self.move_item(&item, location.clone(), ItemLocation::Floor(place.clone()));
            }
        }
        let gold = self.world.get_npc(npc).gold;
        if gold > 0 && place == self.world.current_place && self.record_fact(WorldFact::Looted(npc.clone())) {
            self.adjust_resource(Resource::Gold, gold.into(), ChangeCause::Loot);
        }
    }
}

fn get_foe_from_attack_event(event: &Event) -> Option<&PersonId> {
    match event {
        Event::Ruled(ActionResult::Attack { target: foe, .. } | ActionResult::Attacked { attacker: foe, .. }) => {
            Some(foe)
        }
        _ => None,
    }
}

/// An NPC who arrived during this batch gets no opportunity attack.
fn get_arriving_npc(event: &Event) -> Option<&PersonId> {
    if let Event::Person { who, change: NpcChange::Went(_) } = event { Some(who) } else { None }
}
