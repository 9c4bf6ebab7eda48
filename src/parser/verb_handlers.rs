//! Dispatches each verb class to the function that interprets it.
//!
//! Each `interpret_*` function consumes the words that it uses from the clause, and returns `None` or an empty list if
//! the verb does not apply. The caller then checks which words are left.

use super::clause::Clause;
use super::durations::{NIGHT_MINUTES, consume_duration_or_end_time};
use super::intent::Intent;
use super::mention::{CategoryId, EntityCategory};
use super::skill_checks::interpret_skill_check;
use super::verbs::{EntityConsumer, SimpleVerb, Verb, interpret_simple_verb};
use super::{combat, dialogue, items, movement};
use crate::id::{EntityId, PlaceId, SceneryId};
use crate::protocol::{Command, CommandBatch, Skill};
use crate::rules::World;
use crate::text::{contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list};

/// Phrases after "look for" that do not name an object, as in "look for a moment".
const NON_SEARCH_OBJECTS: &str = "me|a moment|a while|a bit|a second|a minute|a time|a long|a good|a few|a little";

impl EntityConsumer for Clause {
    fn consume_entity_if<Id: CategoryId>(&mut self, predicate: impl Fn(&Id) -> bool) -> Option<Id> {
        Clause::consume_entity_if(self, predicate)
    }
}

pub fn interpret_verb(world: &World, verb: Verb, clause: &mut Clause) -> Option<Vec<Intent>> {
    let commands = match verb {
        Verb::Go | Verb::Leave | Verb::Return => return movement::interpret_movement(world, verb, clause),
        Verb::MetaCommand(command) => {
            let has_no_object = clause.words.iter().all(|word| is_phrase_in_list("me|please|pls", word));
            return has_no_object.then(|| vec![Intent::MetaCommand(command)]);
        }
        Verb::Wait => {
            let default_minutes = if world.list_present_hostile_npcs().next().is_some() { 1 } else { 10 };
            let minutes = consume_duration_or_end_time(clause, world.get_clock()).unwrap_or(default_minutes);
            return clause.is_fully_consumed().then(|| vec![CommandBatch::from_minutes(minutes).into()]);
        }
        Verb::Climb => vec![movement::interpret_climb(world, clause)],
        Verb::Open => vec![interpret_open_verb(world, clause)?],
        Verb::Look | Verb::Take | Verb::Simple(SimpleVerb::Destroy) if is_container_search(world, clause) => {
            let container = clause.consume_entity_if::<SceneryId>(|key| world.find_closed_container(key).is_some())?;
            vec![Command::create_open_container_command(&container)]
        }
        Verb::Look => vec![interpret_look_verb(clause)?],
        Verb::Take => items::interpret_take(world, clause),
        Verb::Drop => items::interpret_drop(world, clause)?,
        Verb::Throw => vec![items::interpret_throw(world, clause)?],
        Verb::Give => items::interpret_give(world, clause)?,
        Verb::Pay => vec![items::interpret_pay(world, clause)?],
        Verb::Buy => items::interpret_buy(world, clause),
        Verb::Sell => items::interpret_sell(world, clause),
        Verb::Simple(verb) => vec![interpret_simple_verb(world, verb, clause)?],
        Verb::Light => items::interpret_ignite_light_source(world, clause)?,
        Verb::Douse => vec![items::interpret_extinguish_light(world, clause)?],
        Verb::Consume => vec![items::interpret_consume(world, clause)?],
        Verb::Use => items::interpret_use(world, clause)?,
        Verb::Attack | Verb::Shoot => combat::interpret_attack(world, verb, clause)?,
        Verb::Cast => vec![combat::interpret_spell_cast(world, clause)?],
        // "Talk her into it" is persuasion.
        Verb::Talk if clause.verb_phrase == "talk" && clause.contains_phrase("into|out of|round|around") => {
            interpret_skill_check(world, Skill::Persuade, clause)?
        }
        Verb::Talk => vec![dialogue::interpret_talk(world, clause)?],
        Verb::Rest => {
            let default_minutes = if clause.verb_phrase.contains("short") { 30 } else { 60 };
            vec![Command::Rest(consume_duration_or_end_time(clause, world.get_clock()).unwrap_or(default_minutes))]
        }
        Verb::Sleep => {
            vec![Command::Rest(consume_duration_or_end_time(clause, world.get_clock()).unwrap_or(NIGHT_MINUTES))]
        }
        Verb::Check(skill) => match items::interpret_bandage(world, clause) {
            Some(command) => vec![command],
            None => interpret_skill_check(world, skill, clause)?,
        },
    };
    (!commands.is_empty()).then(|| commands.into_iter().map(Intent::from).collect())
}

fn interpret_open_verb(world: &World, clause: &mut Clause) -> Option<Command> {
    use EntityCategory::*;
    let entity = clause.consume_entity_in_categories(&[Exit, Scenery, Item])?;
    Some(match entity.category {
        Exit => Command::Move(entity.to_id()?),
        Item => items::find_unlock_command(world, &entity.to_id()?).unwrap_or(Command::Look(Some(entity.key))),
        _ if let Some(container) = world.find_closed_container_id(&entity.key) => {
            Command::create_open_container_command(container)
        }
        _ => Command::Look(Some(entity.key)),
    })
}

/// Returns whether `clause` is about the contents of a closed container: "look in the chest", "loot the chest".
fn is_container_search(world: &World, clause: &Clause) -> bool {
    let [mention] = &clause.mentions[..] else { return false };
    let is_container = (mention.candidates.iter()).any(|entity| {
        entity.category == EntityCategory::Scenery && world.find_closed_container_id(&entity.key).is_some()
    });
    is_container && (clause.has_verb_in("loot|empty") || clause.contains_phrase("in|into|inside"))
}

/// Interprets "look at" as `Look`, and "look for" as a skill check.
fn interpret_look_verb(clause: &mut Clause) -> Option<Command> {
    use EntityCategory::*;
    let target = (clause.consume_entity_in_categories(&[Scenery, Npc, Item]).map(|entity| entity.key))
        .or_else(|| clause.consume_entity::<PlaceId>().as_ref().map(EntityId::from));
    if let Some(skill) = find_search_skill(&clause.words) {
        clause.consume_words_from_phrase_onward("for");
        return Some(Command::create_skill_check(skill, target));
    }
    (target.is_some() || clause.is_fully_consumed()).then_some(Command::Look(target))
}

/// Returns the skill that finds the object after "for" in `words`, if there is such an object.
fn find_search_skill(words: &[String]) -> Option<Skill> {
    let object = &words[find_first_phrase_word_index("for", words)? + 1..];
    if object.is_empty() || count_leading_phrase_words(NON_SEARCH_OBJECTS, object).is_some() {
        None
    } else if contains_phrase("tracks|footprints|prints|trail", object) {
        Some(Skill::Survival)
    } else if contains_phrase("illness|sickness|fever|wounds|injuries|symptoms|poison", object) {
        Some(Skill::Medicine)
    } else {
        Some(Skill::Perception)
    }
}
