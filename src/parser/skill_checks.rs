//! Interprets the verbs that request a skill check.

use super::clause::Clause;
use super::lexicon::PREPOSITIONS;
use super::mention::{EntityCategory, Mention};
use crate::id::{EntityId, PlaceId, SceneryId};
use crate::protocol::{Command, Skill};
use crate::rules::{World, WorldFact};

pub fn interpret_skill_check(world: &World, skill: Skill, clause: &mut Clause) -> Option<Vec<Command>> {
    match skill {
        _ if skill.is_social() || skill == Skill::Insight => {
            Some(vec![interpret_skill_check_on_npc(world, skill, clause)?])
        }
        Skill::Lockpicking => Some(vec![interpret_lockpicking(world, clause)?]),
        Skill::Stealth => interpret_stealth(clause),
        _ => Some(vec![interpret_skill_check_on_object(world, skill, clause)?]),
    }
}

fn interpret_skill_check_on_npc(world: &World, skill: Skill, clause: &mut Clause) -> Option<Command> {
    if world.list_present_npcs().count() == 0 {
        return None;
    }
    let npc = clause.consume_present_npc(world);
    if npc.is_some() {
        clause.consume_words_from_phrase_onward("to|into|that|about|until|for|over|with|so|and tell|by");
    }
    Some(Command::create_skill_check(skill, npc.as_ref().map(EntityId::from)))
}

fn interpret_lockpicking(world: &World, clause: &mut Clause) -> Option<Command> {
    // "Pick" means lockpicking only with a word for a lock, or with a target that can have one.
    let is_explicit = clause.consume_phrases("lock|padlock|keyhole") || clause.verb_phrase != "pick";
    let container = clause.consume_entity_if::<SceneryId>(|key| world.find_closed_container(key).is_some());
    let target = container.as_ref().map(EntityId::from).or_else(|| {
        let exit = clause.consume_entity_if::<PlaceId>(|key| is_explicit || world.find_exit_lock(key).is_some());
        exit.as_ref().map(EntityId::from)
    });
    (is_explicit || target.is_some()).then(|| Command::create_skill_check(Skill::Lockpicking, target))
}

fn interpret_stealth(clause: &mut Clause) -> Option<Vec<Command>> {
    let check = Command::create_skill_check(Skill::Stealth, None);
    if let Some(destination) = clause.consume_entity::<PlaceId>() {
        return Some(vec![check, Command::Move(destination)]);
    }
    clause.consume_phrases("shadow|shadows|corner|dark|darkness");
    // With an item as the direct object, as in "hide the key", the hero is not hiding.
    let is_direct_object = |mention: &Mention| {
        mention.word_range.start <= 1
            && mention.get_best_candidate_category() == EntityCategory::Item
            && !clause.is_preceded_by(PREPOSITIONS, mention)
    };
    (!clause.mentions.iter().any(is_direct_object)).then(|| vec![check])
}

fn interpret_skill_check_on_object(world: &World, skill: Skill, clause: &mut Clause) -> Option<Command> {
    use EntityCategory::*;
    let is_skill_name = clause.verb_phrase.get(..6) == skill.get_name().get(..6) && clause.verb_phrase != "investigate";
    if skill == Skill::History && !is_skill_name && clause.find_first_unconsumed_word_index().is_none() {
        return None;
    }
    if skill.is_search() {
        // The words after "for" are what the hero seeks, so they are not the target of the search.
        clause.consume_words_from_phrase_onward("for");
        if clause.verb_phrase.ends_with("for")
            && let Some(first_word) = clause.words.first().cloned()
        {
            clause.consume_words_from_phrase_onward(&first_word);
        }
    }
    let target = clause.consume_entity_in_categories(&[Scenery, Exit, Item, Npc]).map(|entity| entity.key);
    clause.consume_phrases("wound|wounds|injuries");
    if let Some(target) = &target
        && let Some(command) = find_command_without_roll(world, skill, clause, target)
    {
        return Some(command);
    }
    // "Treat the orc to my sword" is not first aid.
    let is_healing_foe = skill == Skill::Medicine
        && world.list_present_hostile_npcs().any(|foe| target.as_deref() == Some(foe.as_str()));
    if is_healing_foe
        || (clause.verb_phrase == "challenge" && !clause.consume_phrases("wrestle|wrestling|race|strength"))
    {
        return None;
    }
    // An athletics verb such as "push" needs a target, and is an attack rather than a check if the target is an NPC.
    let is_check = match &target {
        _ if skill != Skill::Athletics || is_skill_name => true,
        None => clause.has_verb_in("jump|leap|swim"),
        Some(target) => {
            world.find_present_npc_id(target).is_none() || clause.has_verb_in("wrestle|arm wrestle|challenge|jump|leap")
        }
    };
    is_check.then(|| Command::create_skill_check(skill, target))
}

/// Returns a command that achieves the check's goal with no roll: opening a container that the hero can open, using a
/// key that the hero has, or looking at scenery that has an effect when it is first examined.
fn find_command_without_roll(world: &World, skill: Skill, clause: &Clause, target: &EntityId) -> Option<Command> {
    if let Some(key) = world.find_closed_container_id(target)
        && world.find_closed_container(key).is_some_and(|container| world.can_open_container(container))
        && (skill.is_search() || skill == Skill::Athletics)
    {
        return Some(Command::create_open_container_command(key));
    }
    if let Some(to) = world.find_visible_exit_id(target)
        && world.find_exit_lock(to).is_some_and(|lock| world.has_key_for_lock(lock))
        && clause.has_verb_in("pry|prise|wrench")
    {
        return Some(Command::Move(to.clone()));
    }
    let (key, scenery) = world.list_visible_scenery().find(|(key, _)| *key == target.as_str())?;
    let is_examined = world.has_fact(&WorldFact::Examined { place: world.current_place.clone(), scenery: key.clone() });
    (!scenery.then.is_empty() && !is_examined && skill.is_search()).then(|| Command::Look(Some(target.clone())))
}
