//! Interprets the verbs that take, transfer or use items and gold.

use super::clause::Clause;
use super::mention::EntityCategory;
use super::verbs::APPLY_VERBS;
use crate::adventure::Item;
use crate::id::{EntityId, ItemId, PersonId};
use crate::protocol::Command;
use crate::rules::{EffectOrigin, ItemLocation, World};

pub fn interpret_take(world: &World, clause: &mut Clause) -> Vec<Command> {
    if clause.has_verb_in("put|slip|stick|stash|add|stuff|tuck")
        && !clause.consume_phrases("pack|bag|pocket|pouch|belt|inventory|backpack|sleeve")
    {
        return Vec::new();
    }
    let mut items = clause.consume_entity_list::<ItemId>(|item| {
        world.list_floor_items().contains(item) || world.find_npc_holding_reclaimable_item(item).is_some()
    });
    if items.is_empty() && clause.consume_phrases("all|everything|both") && clause.is_fully_consumed() {
        items = world.list_floor_items().to_vec();
    }
    if items.is_empty() && clause.has_verb_in("take|pick up|grab|steal|carry") && !clause.consume_phrases("out|off") {
        items = clause.consume_entity_list::<ItemId>(|item| {
            world.find_seller(item).is_some() || world.get_item(item).consume.is_none()
        });
        // The rules refuse to take an item that is carried or for sale, so this interpretation needs a full match.
        if !clause.is_fully_consumed() {
            return Vec::new();
        }
    }
    items.into_iter().map(Command::Take).collect()
}

pub fn interpret_drop(world: &World, clause: &mut Clause) -> Option<Vec<Command>> {
    if has_destination(clause) {
        return Some(vec![consume_payment(clause)?]);
    }
    if clause.is_first_mention_preceded_by("under|on|over|behind|beside|by") {
        return None;
    }
    Some(consume_carried_items(world, clause).into_iter().map(|item| Command::Drop { item, to: None }).collect())
}

pub fn interpret_throw(world: &World, clause: &mut Clause) -> Option<Command> {
    let can_drop = !has_destination(clause);
    match consume_payment(clause) {
        None if can_drop => Some(Command::Drop { item: clause.consume_carried_item(world)?, to: None }),
        payment => payment,
    }
}

/// Returns whether the object is put into or thrown at something other than the floor, which `Drop` cannot express.
fn has_destination(clause: &Clause) -> bool {
    if clause.verb_phrase == "put" && clause.contains_phrase("to|against") {
        return true;
    }
    let prepositions =
        if clause.verb_phrase.ends_with(" down") { "in|into|inside|through" } else { "in|into|inside|through|at" };
    !clause.has_verb_in("drop|leave|discard|ditch|dump|abandon")
        && clause.contains_phrase(prepositions)
        && !clause.contains_phrase("floor|ground|corner|mud|dirt|feet")
}

pub fn interpret_give(world: &World, clause: &mut Clause) -> Option<Vec<Command>> {
    if let Some(payment) = consume_payment(clause) {
        return Some(vec![payment]);
    }
    if clause.consume_phrases("taste|black eye|piece of my mind")
        || clause.words.first().is_some_and(|word| word == "me")
    {
        return None;
    }
    let items = consume_carried_items(world, clause);
    // "To the porter" must not default to a different NPC when no porter is present.
    let has_unknown_recipient = clause.contains_phrase("to") && clause.find_first_unconsumed_word_index().is_some();
    let has_default_recipient =
        world.list_present_npcs().count() == 1 && clause.has_verb_in("give|hand over|offer") && !has_unknown_recipient;
    if clause.has_verb_in("toss|throw") && clause.consume_phrases("at") {
        return None;
    }
    let recipient = match clause.consume_present_npc(world) {
        Some(npc) => npc,
        None if has_default_recipient => world.list_present_npcs().next()?.clone(),
        None => return None,
    };
    Some(items.into_iter().map(|item| Command::Drop { item, to: Some(recipient.clone()) }).collect())
}

/// Interprets a payment, as a purchase if `clause` also mentions an item that is for sale.
pub fn interpret_pay(world: &World, clause: &mut Clause) -> Option<Command> {
    let payment = consume_payment(clause)?;
    let item = clause.consume_entity_if::<ItemId>(|item| world.find_seller(item).is_some());
    Some(item.map_or(payment, Command::Buy))
}

pub fn interpret_buy(world: &World, clause: &mut Clause) -> Vec<Command> {
    let items = clause.consume_entity_list::<ItemId>(|item| world.find_seller(item).is_some());
    // A stated price or quantity is consumed but ignored.
    consume_payment(clause);
    clause.consume_number();
    // "Take the rope" may not be an offer to pay for it.
    clause.is_ambiguous |= clause.has_verb_in("get|take|have|by");
    items.into_iter().map(Command::Buy).collect()
}

pub fn interpret_sell(world: &World, clause: &mut Clause) -> Vec<Command> {
    let items = consume_carried_items(world, clause);
    clause.consume_entity::<PersonId>();
    items.into_iter().map(Command::Sell).collect()
}

/// Consumes an amount of gold and its recipient, and returns the `Gold` command that spends it.
fn consume_payment(clause: &mut Clause) -> Option<Command> {
    clause.consume_entity_in_categories(&[EntityCategory::Gold])?;
    clause.consume_entity::<PersonId>();
    clause.consume_phrases("single|another|luck|wish");
    let is_single_coin = clause.contains_phrase("a coin|a gold|a single|another coin");
    let amount = clause.consume_number().or(is_single_coin.then_some(1))?;
    (amount > 0).then_some(Command::Gold(-(amount as i32)))
}

fn consume_carried_items(world: &World, clause: &mut Clause) -> Vec<ItemId> {
    clause.consume_entity_list::<ItemId>(|item| world.find_carried_item_location(item).is_some())
}

pub fn interpret_ignite_light_source(world: &World, clause: &mut Clause) -> Option<Vec<Command>> {
    let item = resolve_light_source(world, clause)?;
    Some(prepend_take_if_needed(world, &item, Command::Light { item: item.clone(), minutes: None }))
}

pub fn interpret_extinguish_light(world: &World, clause: &mut Clause) -> Option<Command> {
    let is_lit = |item: &ItemId| world.is_effect_active(&EffectOrigin::Light(item.clone()));
    let item = clause.consume_entity_if::<ItemId>(is_lit).or_else(|| resolve_light_source(world, clause))?;
    Some(Command::Light { item, minutes: Some(0) })
}

fn resolve_light_source(world: &World, clause: &mut Clause) -> Option<ItemId> {
    resolve_named_or_only_item(world, clause, "light|flame", |item| item.light.is_some())
}

pub fn interpret_consume(world: &World, clause: &mut Clause) -> Option<Command> {
    let mentions_item = clause.mentions.iter().any(|mention| mention.has_category(EntityCategory::Item));
    if !mentions_item && !clause.verb_phrase.starts_with("heal") {
        return None;
    }
    let item = resolve_named_or_only_item(world, clause, "", |item| item.consume.is_some())?;
    if clause.has_verb_in(APPLY_VERBS)
        && clause.is_first_mention_preceded_by("on|onto|into|to")
        && let Some(npc) = clause.consume_present_npc(world)
    {
        return Some(Command::Drop { item, to: Some(npc) });
    }
    Some(Command::Erase { what: EntityId::from(&item), consumed: true })
}

/// Returns the mentioned item that satisfies `predicate`. If `clause` has no object except a phrase in `generic_nouns`,
/// returns the hero's only such item.
fn resolve_named_or_only_item(
    world: &World,
    clause: &mut Clause,
    generic_nouns: &str,
    predicate: fn(&Item) -> bool,
) -> Option<ItemId> {
    let is_suitable = |key: &ItemId| predicate(world.get_item(key));
    if let Some(key) = clause.consume_entity_if::<ItemId>(|key| world.is_item_within_reach(key) && is_suitable(key)) {
        return Some(key);
    }
    clause.consume_phrases(generic_nouns);
    if !clause.is_fully_consumed() || !clause.mentions.is_empty() || clause.contains_phrase("one|this|that") {
        return None;
    }
    let mut keys = world.list_hero_items().map(|(_, key)| key).filter(|key| is_suitable(key));
    let first_key = keys.next()?;
    keys.all(|key| key == first_key).then(|| first_key.clone())
}

fn prepend_take_if_needed(world: &World, item: &ItemId, command: Command) -> Vec<Command> {
    if world.find_carried_item_location(item).is_some() {
        vec![command]
    } else {
        vec![Command::Take(item.clone()), command]
    }
}

pub fn prepend_equip_if_needed(world: &World, weapon: &ItemId, command: Command) -> Vec<Command> {
    let is_packed = world.find_carried_item_location(weapon) == Some(ItemLocation::Pack);
    if is_packed { vec![Command::Equip(weapon.clone()), command] } else { vec![command] }
}

/// Returns the command that opens the exit or container here that `item` unlocks.
pub fn find_unlock_command(world: &World, item: &ItemId) -> Option<Command> {
    let target = (world.list_locked_exits_and_containers())
        .find(|target| world.find_lock(target).is_some_and(|lock| lock.key.as_ref() == Some(item)))?;
    Some(match world.find_visible_exit_id(&target) {
        Some(to) => Command::Move(to.clone()),
        None => Command::Open { to: target, from: None },
    })
}

/// Interprets "use" according to the type of its object. Other verbs in its class, such as "insert", apply only to
/// keys.
pub fn interpret_use(world: &World, clause: &mut Clause) -> Option<Vec<Command>> {
    let is_generic_verb = clause.verb_phrase == "use";
    let has_spell_word = clause.consume_phrases("spell");
    let object = clause.consume_best_entity_match(|entity| match entity.category {
        EntityCategory::Item => !has_spell_word && entity.to_id().is_some_and(|item| world.is_item_within_reach(&item)),
        EntityCategory::Spell | EntityCategory::Exit => is_generic_verb,
        _ => false,
    })?;
    if let Some(spell) = object.to_id() {
        let targets = clause.consume_entity_list::<PersonId>(|_| true);
        return Some(vec![Command::Cast { spell, targets }]);
    }
    if let Some(to) = object.to_id() {
        return Some(vec![Command::Move(to)]);
    }
    let key: ItemId = object.to_id()?;
    if let Some(unlock_command) = find_unlock_command(world, &key) {
        clause.consume_phrases("unlock");
        let target = clause.consume_best_entity_match(|entity| {
            entity.category == EntityCategory::Exit || world.find_closed_container_id(&entity.key).is_some()
        });
        return Some(vec![match target.and_then(|entity| entity.to_id()) {
            Some(container) => Command::create_open_container_command(&container),
            None => unlock_command,
        }]);
    }
    if !is_generic_verb {
        return None;
    }
    let item = world.get_item(&key);
    Some(match clause.consume_entity::<PersonId>() {
        Some(npc) if item.weapon.is_some() => prepend_equip_if_needed(world, &key, Command::Attack(vec![npc])),
        Some(npc) if item.consume.is_some() => vec![Command::Drop { item: key, to: Some(npc) }],
        None if item.consume.is_some() => vec![Command::Erase { what: EntityId::from(&key), consumed: true }],
        None if item.light.is_some() => {
            prepend_take_if_needed(world, &key, Command::Light { item: key.clone(), minutes: None })
        }
        None if item.get_slot().is_some() => prepend_take_if_needed(world, &key, Command::Equip(key.clone())),
        _ => return None,
    })
}

/// Interprets "bandage myself" as consuming a bandage, if the hero has one.
pub fn interpret_bandage(world: &World, clause: &Clause) -> Option<Command> {
    if clause.verb_phrase != "bandage" || !clause.mentions.is_empty() {
        return None;
    }
    let bandage = world.list_pack_items(false).find(|key| {
        let item = world.get_item(key);
        item.consume.is_some() && item.name.contains("bandage")
    })?;
    Some(Command::Erase { what: bandage.into(), consumed: true })
}
