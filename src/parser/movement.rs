//! Interprets the verbs of movement.

use super::clause::Clause;
use super::intent::Intent;
use super::mention::EntityCategory;
use super::mention_finder::parse_direction;
use super::verbs::Verb;
use crate::adventure::Direction;
use crate::id::{EntityId, PlaceId};
use crate::protocol::{Command, Skill};
use crate::rules::World;
use crate::text::split_lowercase_words;

pub fn interpret_movement(world: &World, verb: Verb, clause: &mut Clause) -> Option<Vec<Intent>> {
    use EntityCategory::*;
    // "Back against the well" and "back up a pace" do not leave the place.
    if clause.verb_phrase == "back" && clause.contains_phrase("against|pace|paces|away") {
        return None;
    }
    if verb == Verb::Leave {
        clause.consume_phrases("house|building|hut|shop|store");
        // "Leave it by the door" drops an item.
        if clause.mentions.first().is_some_and(|mention| mention.get_best_candidate_category() == Item) {
            return None;
        }
    }
    if let Some(destination) = clause.consume_entity::<PlaceId>() {
        // One exit may be mentioned several times, as in "go north through the gate".
        while clause.consume_entity_if::<PlaceId>(|key| *key == destination).is_some() {}
        clause.consume_phrases("go|head|home|i came");
        // Walking up to a door may not mean passing through it.
        if clause.verb_phrase == "approach" || clause.contains_phrase("over to|up to|toward|towards") {
            clause.is_ambiguous = true;
        }
        return Some(create_move_intents(vec![destination]));
    }
    if clause.verb_phrase == "take" {
        return None;
    }
    if let Some(place) = clause.consume_entity_in_categories(&[DistantPlace]) {
        return world.find_route(world.adventure.find_place_id(&place.key)?).map(create_move_intents);
    }
    if verb == Verb::Go
        && clause.mentions.is_empty()
        && let Some(place) = consume_any_place_name(world, clause)
    {
        return Some(create_move_intents(vec![place.clone()]));
    }
    let destination = infer_destination(world, verb, clause);
    if verb == Verb::Go
        && let Some(entity) = clause.consume_entity_in_categories(&[Scenery, Npc, Item])
    {
        return (!clause.is_ambiguous).then(|| vec![Command::Look(Some(entity.key)).into()]);
    }
    if let Some(destination) = destination {
        return clause.is_fully_consumed().then(|| create_move_intents(vec![destination.clone()]));
    }
    let (word, direction) = clause.words.iter().rev().find_map(|word| Some((word.clone(), parse_direction(word)?)))?;
    clause.consume_phrases(&word);
    clause.is_fully_consumed().then(|| vec![Intent::Refusal(world.format_no_exit_message(direction))])
}

fn create_move_intents(route: Vec<PlaceId>) -> Vec<Intent> {
    route.into_iter().map(|place| Command::Move(place).into()).collect()
}

/// Consumes the name of any place in the adventure whose last word ends `clause`. This reveals nothing, because the
/// rules refuse a move to an unknown place with the same message as a move to a nonexistent one.
fn consume_any_place_name<'a>(world: &'a World, clause: &mut Clause) -> Option<&'a PlaceId> {
    for (key, place) in &world.adventure.places {
        let name = split_lowercase_words(&place.name);
        if !name.is_empty() && name.last() == clause.words.last() {
            clause.consume_phrases(&name.join("|"));
            return Some(key);
        }
    }
    None
}

/// Infers the destination of a clause that names no exit, such as "go back" or "press on".
fn infer_destination<'a>(world: &'a World, verb: Verb, clause: &mut Clause) -> Option<&'a PlaceId> {
    let mentions_current_place =
        clause.mentions.iter().any(|mention| mention.get_best_candidate_category() == EntityCategory::CurrentPlace);
    if verb == Verb::Return {
        if mentions_current_place && clause.contains_phrase("to|into") {
            return None;
        }
        clause.consume_phrases("i came");
        let destination = find_exit_to_previous_place(world).or_else(|| find_exit_for_leave_command(world))?;
        return (!clause.consume_phrases("him|her")).then_some(destination);
    }
    let verb_phrase = clause.verb_phrase;
    match verb_phrase {
        "run" if world.list_present_hostile_npcs().next().is_some() => find_exit_for_leave_command(world),
        _ if verb == Verb::Leave || clause.consume_phrases("out|outside|outdoors") => {
            find_exit_for_leave_command(world)
        }
        "descend" => find_exit_toward(world, Direction::Down),
        "ascend" => find_exit_toward(world, Direction::Up),
        _ if clause.consume_phrases("uphill|up the hill") => {
            find_exit_toward(world, Direction::Up).or_else(|| find_exit_for_continue_command(world))
        }
        "cross" | "continue" | "proceed" | "press on" | "carry on" => find_exit_for_continue_command(world),
        _ if mentions_current_place => None,
        "enter" => find_exit_for_enter_command(world),
        _ if clause.consume_phrases("in|inside|indoors") => find_exit_for_enter_command(world),
        _ if clause.consume_phrases("on|onward|onwards|forward|ahead|across") => find_exit_for_continue_command(world),
        _ => None,
    }
}

fn find_exit_toward(world: &World, direction: Direction) -> Option<&PlaceId> {
    world.list_visible_exits().find(|(_, exit)| exit.dir == Some(direction)).map(|(key, _)| key)
}

/// Returns the destination for "leave". With a foe present, it is the previous place or else any unblocked exit.
pub fn find_exit_for_leave_command(world: &World) -> Option<&PlaceId> {
    if world.list_present_hostile_npcs().next().is_some() {
        let unblocked_exit =
            world.list_visible_exits().find(|(key, exit)| world.find_exit_barrier(key, exit).is_none());
        return find_exit_to_previous_place(world).or(unblocked_exit.map(|(key, _)| key));
    }
    let mut exits = world.list_visible_exits().map(|(key, _)| key);
    let only_exit = exits.next().filter(|_| exits.next().is_none());
    find_exit_toward(world, Direction::Out)
        .or(find_unlocked_door(world))
        .or(find_exit_to_previous_place(world))
        .or(only_exit)
}

/// Returns the destination for "enter": the exit with direction `In`, or else a door that does not lead back. A locked
/// door is preferred.
fn find_exit_for_enter_command(world: &World) -> Option<&PlaceId> {
    find_exit_toward(world, Direction::In).or_else(|| {
        (world.list_visible_exits())
            .filter(|(key, exit)| exit.way.contains("door") && find_exit_to_previous_place(world) != Some(key))
            .map(|(key, _)| key)
            .max_by_key(|key| world.find_exit_lock(key).is_some())
    })
}

fn find_exit_to_previous_place(world: &World) -> Option<&PlaceId> {
    world.previous_place.as_ref().filter(|place| world.find_visible_exit(place).is_some())
}

/// Returns the destination for "continue": a guarded exit, or else the only exit that does not lead back.
fn find_exit_for_continue_command(world: &World) -> Option<&PlaceId> {
    if let Some((key, _)) = world.list_visible_exits().find(|(_, exit)| exit.guard.is_some()) {
        return Some(key);
    }
    let mut exits =
        world.list_visible_exits().map(|(key, _)| key).filter(|key| find_exit_to_previous_place(world) != Some(key));
    exits.next().filter(|_| exits.next().is_none())
}

fn find_unlocked_door(world: &World) -> Option<&PlaceId> {
    let mut exits = world.list_visible_exits();
    exits.find(|(key, exit)| exit.way.contains("door") && world.find_exit_lock(key).is_none()).map(|(key, _)| key)
}

pub fn interpret_climb(world: &World, clause: &mut Clause) -> Command {
    use EntityCategory::*;
    let enters_exit = clause.mentions.iter().any(|mention| mention.has_category(Exit))
        && clause.contains_phrase("in|into|aboard|through");
    let object = if enters_exit { None } else { clause.consume_entity_in_categories(&[Scenery, Item]) };
    match (object, clause.consume_entity::<PlaceId>()) {
        (Some(object), _) => Command::create_skill_check(Skill::Athletics, Some(object.key)),
        (None, Some(exit)) => match world.find_exit_lock(&exit) {
            Some(lock) if lock.get_dc(Skill::Acrobatics).is_some() => {
                Command::create_skill_check(Skill::Acrobatics, Some(EntityId::from(&exit)))
            }
            Some(_) => Command::create_skill_check(Skill::Athletics, Some(EntityId::from(&exit))),
            None => Command::Move(exit),
        },
        (None, None) => Command::create_skill_check(Skill::Athletics, None),
    }
}
