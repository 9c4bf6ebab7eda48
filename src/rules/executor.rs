//! The state and the primitives that all rules share. A rule must refuse before it emits any event, so that a refusal
//! leaves the world unchanged.

use super::refusal::{ExecutionResult, Refusal, RefusalReason, refuse_command};
use super::shared_queries::CHECK_DIE_SIDES;
use super::{
    ChangeCause, Dice, Event, NpcChange, Resource, ResourceLevel, Roll, RollKind, RollModifier, World, WorldFact,
    apply_event,
};
use crate::adventure::DiceRoll;
use crate::id::{EntityId, PersonId};
use crate::protocol::ActionResult;

pub(super) const MAX_AUTHOR_COMMAND_COUNT: u32 = 200;

/// Each rule is a method of this type, defined in the file for its subject. An event is applied as soon as it is
/// emitted, so later steps see its effect.
pub(super) struct CommandExecutor<'a> {
    pub world: &'a mut World,
    pub events: Vec<Event>,
    pub dice: &'a dyn Dice,
    /// Limits the commands that `then` lists may still execute, because they can recurse.
    pub remaining_author_commands: u32,
}

impl<'a> CommandExecutor<'a> {
    pub fn new(world: &'a mut World, dice: &'a dyn Dice) -> CommandExecutor<'a> {
        CommandExecutor { world, events: Vec::new(), dice, remaining_author_commands: MAX_AUTHOR_COMMAND_COUNT }
    }

    pub fn emit_event(&mut self, event: Event) {
        apply_event(self.world, &event);
        self.events.push(event);
    }

    pub fn emit_event_and_return_ok(&mut self, event: Event) -> ExecutionResult {
        self.emit_event(event);
        Ok(())
    }

    /// Emits `fact` if it is not yet true, and returns whether it was emitted.
    pub fn record_fact(&mut self, fact: WorldFact) -> bool {
        let is_new = !self.world.has_fact(&fact);
        if is_new {
            self.emit_event(Event::Marked(fact));
        }
        is_new
    }

    pub fn emit_npc_change(&mut self, who: &PersonId, change: NpcChange) {
        self.emit_event(Event::Person { who: who.clone(), change });
    }

    /// Adds `amount` to `resource`, clamped to the range from 0 to its maximum.
    pub fn adjust_resource(&mut self, resource: Resource, amount: i32, cause: ChangeCause) {
        let ResourceLevel { value, max_value } = self.world.get_resource_value_and_max(resource);
        let amount = (value + amount).clamp(0, max_value) - value;
        if amount != 0 {
            self.emit_event(Event::Changed { gauge: resource, by: amount, cause });
        }
    }

    pub fn require_resource(&self, resource: Resource, cost: i32) -> ExecutionResult {
        let terminology = &self.world.adventure.words;
        let (resource_term, formatted_cost, result) = match resource {
            Resource::Gold => (&terminology.gold, terminology.format_money(cost), ActionResult::NotEnoughGold),
            Resource::Arrows => {
                (&terminology.arrows, terminology.format_ammunition(cost), ActionResult::NotEnoughArrows)
            }
            Resource::Hp | Resource::Fp => return Ok(()),
        };
        let reason = match self.world.get_resource_value_and_max(resource).value {
            available if available >= cost => return Ok(()),
            0 => RefusalReason::ResourceEmpty { cost, resource_term: resource_term.clone() },
            available => RefusalReason::ResourceInsufficient { cost: formatted_cost, available },
        };
        Err(Refusal::new(reason).attach_failure_results([result]))
    }

    /// Rolls a d20, or a d100 for morale, and emits and returns the roll.
    pub fn roll_against_target_number(
        &mut self,
        kind: RollKind,
        subject: &EntityId,
        modifiers: Vec<RollModifier>,
        against: i32,
    ) -> Roll {
        let sides = if kind == RollKind::Morale { 100 } else { CHECK_DIE_SIDES.into() };
        let face = self.roll_single_die(kind, subject, "", sides);
        let modifiers = modifiers.into_iter().filter(|modifier| modifier.amount != 0).collect();
        let roll = Roll { step: kind, subject: subject.clone(), face, modifiers, against };
        self.emit_event(Event::Rolled(roll.clone()));
        roll
    }

    /// Rolls the extra `dice`, such as damage, that belong to the next roll of this `kind` and `subject`.
    pub fn roll_dice_sum(&self, kind: RollKind, subject: &str, dice: DiceRoll) -> i32 {
        let faces =
            (0..dice.count).map(|die| self.roll_single_die(kind, subject, &format!("#{die}"), dice.sides.into()));
        faces.sum::<i32>() + i32::from(dice.plus)
    }

    fn roll_single_die(&self, kind: RollKind, subject: &str, die: &str, sides: u32) -> i32 {
        let key = kind.build_roll_key(subject);
        let attempt = self.world.roll_attempts.get(&key).map_or(0, |attempts| attempts.count);
        self.dice.roll_die(&(key + die), attempt, sides) as i32
    }

    /// Refuses unless `npc` is alive and visible in the current place.
    pub fn require_present_npc(&self, npc: &PersonId) -> ExecutionResult {
        match self.world.list_visible_npcs().find(|(key, _)| *key == npc) {
            Some((_, npc_state)) if npc_state.dead => {
                refuse_command(RefusalReason::NpcDead { npc: self.world.get_display_name(npc) })
            }
            Some(_) => Ok(()),
            None => refuse_command(RefusalReason::NpcNotVisible),
        }
    }

    pub fn stop_hiding(&mut self) {
        if self.world.is_hiding {
            self.emit_event(Event::Hiding(false));
        }
    }
}
