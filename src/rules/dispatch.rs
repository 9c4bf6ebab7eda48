//! Authorizes one resolved command and routes it to the rule that executes it.

use super::authorization::{AuthorizedCommand, authorize_command};
use super::executor::CommandExecutor;
use super::name_resolution::ResolvedCommand;
use super::refusal::{ExecutionResult, Refusal, RefusalReason, refuse_command};
use super::{ChangeCause, CommandSource, Dice, Event, NpcChange, Resource, World, WorldFact};
use crate::protocol::Command;

/// Returns the events that `command` and its triggers would produce, without changing `world`.
pub fn preview_command(
    world: &World,
    source: CommandSource,
    command: &Command,
    dice: &dyn Dice,
) -> Result<Vec<Event>, Refusal> {
    let command = ResolvedCommand::new(world, source, command);
    let mut world = world.clone();
    let mut executor = CommandExecutor::new(&mut world, dice);
    executor.execute_command(source, command)?;
    executor.run_pending_triggers();
    Ok(executor.events)
}

impl CommandExecutor<'_> {
    pub fn execute_command(&mut self, source: CommandSource, command: ResolvedCommand) -> ExecutionResult {
        if let Some(outcome) = self.world.ended {
            // The protocol tells the model to announce an ending that the engine has already recorded.
            let command = command.unwrap_command();
            let is_announcement = command == Command::End(outcome) || matches!(command, Command::Track(_));
            return if is_announcement { Ok(()) } else { refuse_command(RefusalReason::GameOver) };
        }
        let command = authorize_command(self.world, source, command)?;
        self.dispatch_command(source, &command)
    }

    fn dispatch_command(&mut self, source: CommandSource, command: &AuthorizedCommand) -> ExecutionResult {
        let is_author = source == CommandSource::Author;
        match command.as_command() {
            Command::Move(place) if is_author => self.teleport_hero(place),
            Command::Take(item) | Command::Carry(item) if is_author => self.grant_item(item),
            Command::Erase { what, consumed: false } if is_author => self.force_erase_entity(what),
            Command::Attack(targets) => self.execute_attack(targets),
            Command::AttackedBy(attackers) => self.execute_npc_attacks_on_hero(attackers),
            Command::Cast { spell, targets } => self.cast_spell(spell, targets),
            Command::Check { skill, dc, target } => self.execute_skill_check(*skill, *dc, target.as_ref()),
            Command::Track(track) => self.emit_event_and_return_ok(Event::Track(*track)),
            Command::Hp(amount) => self.execute_resource_command(Resource::Hp, *amount, source),
            Command::Fp(amount) => self.execute_resource_command(Resource::Fp, *amount, source),
            Command::Gold(amount) => self.execute_resource_command(Resource::Gold, *amount, source),
            Command::Arrows(amount) => self.execute_resource_command(Resource::Arrows, *amount, source),
            Command::Take(item) => self.take_item(item),
            Command::Carry(item) => self.take_heavy_item(item),
            Command::Drop { item, to: None } => self.drop_item(item),
            Command::Drop { item, to: Some(person) } => self.give_item(item, person),
            Command::Light { item, minutes } => self.light_or_extinguish_item(item, *minutes),
            Command::End(outcome) => self.emit_event_and_return_ok(Event::Ended(*outcome)),
            Command::Reveal(person) => self.reveal_npc_name(person, is_author),
            Command::Erase { what, consumed } => self.kill_npc_or_destroy_item(what, *consumed),
            Command::Move(place) => self.execute_move(place),
            Command::Buy(item) => self.buy_item(item),
            Command::Sell(item) => self.sell_item(item),
            Command::Equip(item) => self.equip_item(item),
            Command::Unequip(item) => self.unequip_item(item),
            Command::Rest(minutes) => self.execute_rest(*minutes),
            Command::Look(what) => self.execute_look(what.as_ref()),
            Command::Talk { person, topic } => self.execute_talk(person, topic.as_ref()),
            Command::Do(action) => self.perform_custom_action(action),
            Command::Improvise { what, name, sort, look } => self.create_entity(*what, name, sort, look),
            Command::Flag(flag) if !is_author => self.set_model_memory_flag(flag),
            Command::Unflag(flag) if !is_author => {
                self.emit_event_and_return_ok(Event::Unmarked(WorldFact::Noted(flag.clone())))
            }
            Command::Flag(flag) => self.emit_event_and_return_ok(Event::Marked(WorldFact::Flag(flag.clone()))),
            Command::Unflag(flag) => self.emit_event_and_return_ok(Event::Unmarked(WorldFact::Flag(flag.clone()))),
            Command::Count { counter, by } => {
                self.emit_event_and_return_ok(Event::Counted { counter: counter.clone(), by: *by })
            }
            Command::Put { what, place } => self.put_item_or_npc_in_place(what, place.as_ref()),
            Command::Dismiss(person) => {
                self.emit_event_and_return_ok(Event::Person { who: person.clone(), change: NpcChange::Went(None) })
            }
            Command::Open { to, from } if is_author => self.force_open_exit_or_container(to, from.as_ref()),
            Command::Open { to, .. } => self.open_container(to),
            Command::Sway(person) => {
                self.emit_event_and_return_ok(Event::Person { who: person.clone(), change: NpcChange::Swayed })
            }
            Command::Afflict(affliction) => self.apply_affliction(affliction),
        }
    }

    fn execute_resource_command(&mut self, resource: Resource, amount: i32, source: CommandSource) -> ExecutionResult {
        let cause = match source {
            CommandSource::Player => ChangeCause::Player,
            CommandSource::Model { .. } => ChangeCause::Model,
            CommandSource::Author => ChangeCause::Author,
        };
        if source != CommandSource::Author {
            self.require_resource(resource, -amount)?;
        }
        self.adjust_resource(resource, amount, cause);
        if resource == Resource::Gold && source != CommandSource::Author {
            self.apply_bribe(-amount);
        }
        Ok(())
    }
}
