//! Combat and equipment choices that the bot and the plan executor share.

use crate::id::{ItemId, PersonId};
use crate::protocol::Command;
use crate::rules::{ItemLocation, World};

/// Consumes a healing item when the hero has under a third of the maximum HP.
pub fn choose_heal_command(world: &World) -> Option<Command> {
    if world.hp * 3 >= world.get_hero().hp.into() {
        return None;
    }
    let restores_hp = |item: &&ItemId| world.get_item(item).consume.as_ref().is_some_and(|effect| effect.hp.is_some());
    let item = world.list_pack_items(false).find(restores_hp)?;
    Some(Command::Erase { what: item.into(), consumed: true })
}

/// Prefers a damage spell. Otherwise replaces a ranged weapon that has no ammunition, or attacks `foe`.
pub fn choose_attack_command(world: &World, foe: &PersonId) -> Command {
    for key in &world.get_hero().spells {
        let spell = &world.adventure.spells[key];
        if spell.damage.is_some() && world.can_afford_spell(spell) {
            return Command::Cast { spell: key.clone(), targets: vec![foe.clone()] };
        }
    }
    let mut equipped_items = world.list_hero_items().filter(|(location, _)| **location != ItemLocation::Pack);
    if world.arrows == 0
        && let Some((_, weapon)) = equipped_items.find(|(_, item)| world.get_item(item).is_ranged())
    {
        return choose_equip_command(world).unwrap_or_else(|| Command::Unequip(weapon.clone()));
    }
    Command::Attack(vec![foe.clone()])
}

/// Equips the first item in the pack that is better than the one in its slot.
pub fn choose_equip_command(world: &World) -> Option<Command> {
    let item = world.list_items_at(&ItemLocation::Pack).iter().find(|item| world.is_equipment_upgrade(item))?;
    Some(Command::Equip(item.clone()))
}
