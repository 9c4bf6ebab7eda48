//! Interprets the verbs for attacks and spells.

use super::clause::Clause;
use super::items::prepend_equip_if_needed;
use super::mention::{EntityCategory, Mention, is_spell_also_item};
use super::verbs::Verb;
use crate::adventure::Item;
use crate::id::{ItemId, PersonId, SpellId};
use crate::protocol::{Command, Skill};
use crate::rules::{ItemLocation, World};

/// Interprets an attack, and equips a suitable weapon first if needed. An attack on a lock is an athletics check.
pub fn interpret_attack(world: &World, verb: Verb, clause: &mut Clause) -> Option<Vec<Command>> {
    let is_spell = |mention: &Mention| mention.candidates.iter().all(|entity| entity.category == EntityCategory::Spell);
    if clause.mentions.iter().any(is_spell) {
        return Some(vec![interpret_spell_cast(world, clause)?]);
    }
    // Outside combat, "cut her off" means to interrupt.
    if clause.verb_phrase == "cut"
        && clause.contains_phrase("off|short")
        && world.list_present_hostile_npcs().next().is_none()
    {
        return None;
    }
    let is_ranged = clause.consume_entity_in_categories(&[EntityCategory::Arrow]).is_some() || verb == Verb::Shoot;
    let named_weapon = clause.consume_entity_if::<ItemId>(|key| {
        world.find_carried_item_location(key).is_some() && world.get_item(key).weapon.is_some()
    });
    let targets = resolve_attack_targets(world, clause);
    if targets.is_empty() {
        let locked_entity = clause.consume_best_entity_match(|entity| world.find_lock(&entity.key).is_some())?;
        return Some(vec![Command::create_skill_check(Skill::Athletics, Some(locked_entity.key))]);
    }
    clause.consume_phrases("head|face|throat|neck|chest|leg|legs|arm|gut|heart|fist|fists|eye|eyes|jaw|nose|stomach");
    let accepts_any_weapon =
        !is_ranged && clause.has_verb_in("attack|fight|kill|hit|slay|finish|finish off|engage|kick|punch");
    let weapon = match &named_weapon {
        None if !accepts_any_weapon => find_replacement_weapon(world, is_ranged),
        weapon => weapon.as_ref(),
    };
    let attack = Command::Attack(targets);
    Some(match weapon {
        Some(weapon) => prepend_equip_if_needed(world, weapon, attack),
        None => vec![attack],
    })
}

/// Returns a packed weapon whose type matches `is_ranged`, unless the equipped weapon already matches.
fn find_replacement_weapon(world: &World, is_ranged: bool) -> Option<&ItemId> {
    let is_suitable = |item: &Item| item.weapon.is_some() && item.is_ranged() == is_ranged;
    if world.get_equipped_weapon().is_some_and(is_suitable) {
        return None;
    }
    world.list_items_at(&ItemLocation::Pack).iter().find(|key| is_suitable(world.get_item(key)))
}

/// Returns all foes for "all", or else the mentioned NPCs. A verb with no object targets one foe, preferably engaged.
fn resolve_attack_targets(world: &World, clause: &mut Clause) -> Vec<PersonId> {
    let targets_all = clause.consume_phrases("all|both|everyone|everybody");
    let named_targets = clause.consume_entity_list::<PersonId>(|_| true);
    if targets_all && world.list_present_hostile_npcs().next().is_some() {
        return world.list_present_hostile_npcs().cloned().collect();
    }
    let has_no_object = named_targets.is_empty() && clause.is_fully_consumed() && clause.mentions.is_empty();
    if has_no_object && !clause.has_verb_in("elbow|knee|club|deck|beat|cut|engage|finish") {
        return world.list_foes_in_combat().chain(world.list_present_hostile_npcs()).take(1).cloned().collect();
    }
    named_targets
}

pub fn interpret_spell_cast(world: &World, clause: &mut Clause) -> Option<Command> {
    let is_explicit_magic = clause.has_verb_in("cast|conjure|invoke|summon|channel|chant|weave")
        || clause.contains_phrase("spell|magic|magical|arcane");
    let spells: Vec<&SpellId> = (world.get_hero().spells.iter())
        .filter(|key| is_explicit_magic || !is_spell_also_item(&clause.mentions, key))
        .collect();
    let spell = clause.consume_entity_if::<SpellId>(|key| spells.contains(&key))?;
    clause.consume_phrases("magic|magical|arcane");
    let deals_damage = world.adventure.spells[&spell].damage.is_some();
    let targets = if deals_damage { resolve_attack_targets(world, clause) } else { Vec::new() };
    Some(Command::Cast { spell, targets })
}
