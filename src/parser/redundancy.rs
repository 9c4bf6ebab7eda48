//! Removes intents that repeat another intent or have no effect.

use super::intent::Intent;
use crate::actions::get_direct_object;
use crate::protocol::Command;
use crate::rules::{ItemLocation, World};

/// Merges adjacent intents that describe one action. If `is_single_move` is set, also removes a final move back to the
/// current place, so that "open the door and leave" passes through the door once.
pub fn remove_redundant_intents(world: &World, is_single_move: bool, intents: &mut Vec<Intent>) {
    let mut merged: Vec<Intent> = Vec::new();
    for intent in intents.drain(..) {
        match merged.last_mut() {
            Some(previous) if is_superseded_by(world, previous, &intent) => *previous = intent,
            _ => merged.push(intent),
        }
    }
    if is_single_move
        && let [.., previous, last] = &merged[..]
        && previous.is_move()
        && matches!(last.get_commands(), [Command::Move(destination)] if *destination == world.current_place)
    {
        merged.pop();
    }
    // "I draw my sword and attack" is only an attack if the sword is already equipped.
    if let [first, _, ..] = &merged[..]
        && let [Command::Equip(item)] = first.get_commands()
        && matches!(world.find_carried_item_location(item), Some(ItemLocation::Worn(_)))
    {
        merged.remove(0);
    }
    *intents = merged;
}

fn is_superseded_by(world: &World, previous: &Intent, next: &Intent) -> bool {
    match (previous.get_commands(), next.get_commands()) {
        // Dropping, replacing or selling an item also unequips it.
        ([Command::Unequip(_)], [Command::Drop { .. } | Command::Equip(_) | Command::Sell(_)]) => {
            is_same_equipment_slot(world, previous, next)
        }
        // The later command usually has the details, as in "I lie down and rest for ten minutes".
        ([first], [second]) => is_equivalent_command(first, second),
        _ => previous == next,
    }
}

fn is_same_equipment_slot(world: &World, first: &Intent, second: &Intent) -> bool {
    let get_slot = |intent: &Intent| {
        let item = intent.get_commands().iter().find_map(get_direct_object)?;
        world.adventure.items.get(item.as_str())?.get_slot()
    };
    get_slot(first) == get_slot(second)
}

/// Returns whether two commands are the same action. Any two `Gold` commands are, because two interpretations of one
/// payment may differ in the amount.
pub fn is_equivalent_command(first: &Command, second: &Command) -> bool {
    first.is_same_action(second) || matches!((first, second), (Command::Gold(_), Command::Gold(_)))
}
