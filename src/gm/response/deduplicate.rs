//! Removes the commands that a model repeats when it narrates their outcome.

use crate::game::Turn;
use crate::id::PersonId;
use crate::protocol::{Command, CommandBatch};
use crate::rules::name_resolution::{replace_item_keys_with_names, resolve_command_names};
use crate::rules::{ChangeCause, Event, ItemLocation, Resource, World};

/// Removes from `batch` what `turn` has already executed or refused. Also clears `minutes` if it only repeats their
/// duration.
pub(crate) fn remove_duplicate_commands(world: &World, turn: &Turn, mut batch: CommandBatch) -> CommandBatch {
    let original_count = batch.commands.len();
    let earlier_batches: Vec<CommandBatch> =
        turn.iter_batch_results().map(|result| CommandBatch::parse_wire_object(&result.order).0).collect();
    let refused: Vec<Command> = turn
        .iter_batch_results()
        .flat_map(|result| &result.refused)
        .flat_map(|refused| CommandBatch::parse_wire_object(&refused.command).0.commands)
        .collect();
    let previous_opponents: Vec<&PersonId> = earlier_batches
        .iter()
        .flat_map(|batch| &batch.commands)
        .filter(|earlier_command| !refused.contains(earlier_command))
        .flat_map(get_combat_opponents)
        .collect();
    for command in &mut batch.commands {
        *command = resolve_command_names(world, command);
        if let Command::Attack(opponents) | Command::AttackedBy(opponents) = command {
            opponents.retain(|opponent| !previous_opponents.contains(&opponent));
        }
    }
    batch.commands.retain(|command| match command {
        Command::Attack(opponents) | Command::AttackedBy(opponents) => !opponents.is_empty(),
        _ => true,
    });
    batch.commands.retain(|command| {
        let wire_command = replace_item_keys_with_names(world, command);
        let mut earlier_commands = earlier_batches.iter().flat_map(|batch| &batch.commands);
        // A refused command may be tried again in another form, such as with the right DC.
        let is_repeated = earlier_commands.any(|earlier| {
            *earlier == wire_command || (!refused.contains(earlier) && earlier.is_same_action(&wire_command))
        });
        !is_repeated && !turn.iter_events().any(|event| is_command_already_applied(event, command))
    });
    let has_only_track_commands = batch.commands.iter().all(|command| matches!(command, Command::Track(_)));
    let iter_earlier_minutes = || earlier_batches.iter().filter_map(|batch| batch.minutes);
    let is_time_counted = batch.minutes.is_some_and(|minutes| {
        iter_earlier_minutes().any(|earlier| earlier == minutes) || iter_earlier_minutes().sum::<u32>() == minutes
    });
    if has_only_track_commands && (batch.commands.len() < original_count || is_time_counted) {
        batch.minutes = None;
    }
    batch
}

fn get_combat_opponents(command: &Command) -> &[PersonId] {
    if let Command::Attack(opponents) | Command::AttackedBy(opponents) = command { opponents } else { &[] }
}

/// Whether the engine has already made the change that the command asks for.
fn is_command_already_applied(event: &Event, command: &Command) -> bool {
    let (resource, amount) = match command {
        Command::Hp(by) => (Resource::Hp, by),
        Command::Fp(by) => (Resource::Fp, by),
        Command::Gold(by) => (Resource::Gold, by),
        Command::Arrows(by) => (Resource::Arrows, by),
        Command::Take(expected_item) | Command::Carry(expected_item) => {
            return matches!(event, Event::Item { item, to: ItemLocation::Pack, .. } if item == expected_item);
        }
        _ => return false,
    };
    match event {
        Event::Changed { gauge, by, cause } if *gauge == resource => {
            by == amount
                || (by.signum() == amount.signum()
                    && matches!(cause, ChangeCause::Trade | ChangeCause::Item | ChangeCause::Rest | ChangeCause::Spell))
        }
        _ => false,
    }
}
