//! Detects sentences that state something that did not happen in the turn.

use super::sentence::{HEDGE_PHRASES, Sentence, get_last_word};
use super::turn_facts::TurnFacts;
use super::violation::Violation;
use crate::id::{ItemId, PersonId};
use crate::protocol::{Outcome, Skill};
use crate::rules::{Event, NpcChange, NpcState, Resource, Roll, RollKind, WorldFact};
use crate::text::{
    contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list, split_lowercase_words,
};

const DEATH_PHRASES: &str = "falls dead|drops dead|fall dead|is dead|lies dead|lay dead|down dead|dies|died|killing|kill him|\
    kill her|kill it|kill the|kills|killed|slay|slain|lifeless|corpse|last breath|breathes his last|\
    breathes her last|never to rise|dead body|dead before|is no more|death throes";
const COLLAPSE_PHRASES: &str = "collapses|crumples|topples|falls to the|slumps to the|crashes to the|drops to the|lies still|\
    lies motionless|goes limp|unconscious";
const ATTACK_NOUNS: &str =
    "blade|sword|arrow|blow|strike|fist|weapon|swing|thrust|shot|steel|attack|axe|dagger|point|spell|fireball";
const IMPACT_VERBS: &str = "bites|sinks|pierces|connects|lands|slices|plunges|buries|cleaves|cuts|tears|hits|strikes|slams|\
    finds its mark|finds flesh|opens|engulfs|catches";
const MISS_WORDS: &str = "air|nothing|wide|wall|floor|ground|table|wood|stone|water|misses|past|short|empty|light|\
    shadow|sparks|dust|where|mud|earth";
const HERO_INJURY_PHRASES: &str = "hits you|strikes you|slams into you|cuts you|bites you|wounds you|stabs you|into your ribs|\
    into your side|into your flesh|into your arm|into your leg|into your shoulder|into your chest|your blood spills|\
    you bleed|you are bleeding|your wound|searing pain|pain shoots|pain explodes|pain flares";
const ACTION_VERBS: &str = "says|asks|replies|answers|shouts|calls|whispers|mutters|growls|snarls|roars|laughs|smiles|grins|\
    nods|shrugs|sighs|looks|glances|glares|watches|turns|steps|walks|stands|rises|gets|lunges|attacks|swings|strikes|\
    charges|leans|waves|raises|hands|pours|enters|appears|approaches|follows|frowns|speaks|moves|thrashes|snaps|\
    breathes|groans|blinks|circles|swims";
const FADING_PHRASES: &str =
    "dies down|dies away|died down|died away|smile dies|voice dies|laughter dies|words die|dies on|dies in";
const SURRENDER_PHRASES: &str = "surrenders|yields|begs for mercy|gives up";
const DEPARTURE_PHRASES: &str =
    "flees|runs away|runs off|swims away|flies away|flies off|walks away|walks off|leaves the|disappears|vanishes";
const DISCOVERY_PHRASES: &str = "you discover|you uncover|you find a|you spot a|hidden door|secret passage";
const PERSUASION_PHRASES: &str =
    "believes you|is convinced|agrees|relents|steps aside|stands aside|lets you pass|cowers";
const HERO_DEATH_PHRASES: &str = "you die|you are dead|you have died|youre dead|kills you|your last breath|game over";
const VICTORY_PHRASES: &str =
    "you win|you have won the game|your quest is complete|the adventure is over|adventure is complete";
const APPEARANCE_PHRASES: &str = "turns out|looks like|looks as|looks smaller|looks almost";

type ConsistencyCheck = fn(&TurnFacts, &Sentence) -> bool;

pub(super) fn find_inconsistency(facts: &TurnFacts, sentence: &Sentence) -> Option<Violation> {
    let checks: [(ConsistencyCheck, Violation); 8] = [
        (has_false_npc_outcome, Violation::FalseNpcOutcome),
        (has_false_attack_result, Violation::FalseAttackResult),
        (has_false_injury, Violation::FalseAttackResult),
        (has_absent_npc_action, Violation::AbsentNpcAction),
        (has_false_item_gain, Violation::FalseItemGain),
        (has_false_opening_or_arrival, Violation::FalseExitUse),
        (has_false_success, Violation::FalseSuccess),
        (has_false_ending, Violation::FalseEnding),
    ];
    checks.into_iter().find(|(is_violated, _)| is_violated(facts, sentence)).map(|(_, violation)| violation)
}

/// Whether `sentence` says that an NPC died, collapsed, surrendered or left when none that it can refer to did.
pub(super) fn has_false_npc_outcome(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let named_npcs = world.list_visible_npcs().filter(|(key, _)| sentence.find_npc_mention(world, key).is_some());
    let mut subjects: Vec<&NpcState> = named_npcs.map(|(_, state)| state).collect();
    // A pronoun can refer to any visible NPC. With no name and no pronoun, the subject may be a thing, such as a candle.
    if subjects.is_empty() && sentence.has_phrase_outside_quotes("he|she|him|her|foe|enemy|opponent|creature") {
        subjects = world.list_visible_npcs().map(|(_, state)| state).collect();
    }
    if subjects.is_empty() {
        return false;
    }
    let ends_with_dead = sentence.narrated_words.last().is_some_and(|last| last == "dead")
        && sentence.has_unhedged_phrase("dead")
        && !sentence.has_phrase_outside_quotes("stops dead");
    let states_death = (sentence.has_unhedged_phrase(DEATH_PHRASES) || ends_with_dead)
        && !sentence.has_phrase_outside_quotes(FADING_PHRASES);
    let has_false_death = states_death && !subjects.iter().any(|state| state.dead);
    let has_false_surrender = sentence.has_unhedged_phrase(SURRENDER_PHRASES)
        && subjects.iter().all(|state| state.hostile && !state.defeated);
    let has_false_collapse =
        sentence.has_unhedged_phrase(COLLAPSE_PHRASES) && !subjects.iter().any(|state| state.defeated);
    let has_false_departure = sentence.has_unhedged_phrase(DEPARTURE_PHRASES)
        && !facts
            .has_event(|event| matches!(event, Event::Person { change: NpcChange::Fled(_) | NpcChange::Went(_), .. }));
    // Outside combat, collapsing or walking away may be a harmless gesture.
    let is_movement_significant = facts.is_strict || facts.has_enemies();
    has_false_death || has_false_surrender || (is_movement_significant && (has_false_collapse || has_false_departure))
}

/// Whether `sentence` narrates the hero's miss as a hit, or a hit as a miss.
fn has_false_attack_result(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let (world, words) = (facts.world, &sentence.narrated_words);
    // Finds a phrase such as "your sword", and takes the next words as what the weapon does.
    let weapon_noun = world.get_equipped_weapon().and_then(|weapon| get_last_word(&weapon.name)).unwrap_or_default();
    let weapon_index = (1..words.len()).find(|index| {
        words[index.saturating_sub(2)..*index].contains(&"your".into())
            && (is_phrase_in_list(ATTACK_NOUNS, &words[*index]) || words[*index] == weapon_noun)
    });
    let verb_phrase = weapon_index.map_or(&[][..], |index| &words[index + 1..words.len().min(index + 5)]);
    if has_attack_roll_with_outcome(facts, true) {
        let states_miss =
            contains_phrase("misses|goes wide|whistles past", verb_phrase) || sentence.has_unhedged_phrase("you miss");
        return states_miss && !has_attack_roll_with_outcome(facts, false);
    }
    let states_impact = contains_phrase(IMPACT_VERBS, verb_phrase)
        && !contains_phrase(HEDGE_PHRASES, verb_phrase)
        && !sentence.has_phrase_outside_quotes(MISS_WORDS);
    states_impact
        && (sentence.has_phrase_outside_quotes("him|her|his|flesh|its")
            || world.list_present_npcs().any(|npc| sentence.find_npc_mention(world, npc).is_some()))
}

/// Whether `sentence` invents an injury, or denies one that the hero took.
fn has_false_injury(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let (world, words) = (facts.world, &sentence.narrated_words);
    let has_lost_hp = facts.has_event(|event| matches!(event, Event::Changed { gauge: Resource::Hp, by: ..0, .. }));
    let has_full_hp = world.hp == i32::from(world.get_hero().hp);
    let states_injury = sentence.has_unhedged_phrase(HERO_INJURY_PHRASES)
        && !sentence.has_phrase_outside_quotes("smell|scent|stench|thought|wind|cold|heat|your wound");
    let invents_injury = states_injury && !has_lost_hp && (has_full_hp || facts.has_enemies());
    let denies_injury = has_lost_hp
        && find_first_phrase_word_index("unharmed|unscathed|untouched|unhurt", words)
            .is_some_and(|index| contains_phrase("you|youre", &words[index.saturating_sub(3)..index]));
    let is_everyone_unhurt = has_full_hp
        && world.list_visible_npcs().all(|(_, state)| state.wounds + state.armor_damage == 0 && !state.dead);
    let blood_phrases = if facts.is_strict {
        "blood|bloody|bloodied|bleeding|bleeds|wound|wounded|wounds|gash"
    } else {
        "blood sprays|blood spurts|blood pours|drawing blood|draws blood"
    };
    let invents_blood =
        is_everyone_unhurt && !has_attack_roll_with_outcome(facts, true) && sentence.has_unhedged_phrase(blood_phrases);
    invents_injury || denies_injury || invents_blood
}

/// Whether the hero made an attack or spell roll whose result equals `is_success`.
fn has_attack_roll_with_outcome(facts: &TurnFacts, is_success: bool) -> bool {
    facts.has_event(|event| match event {
        Event::Rolled(roll @ Roll { step: RollKind::Hit | RollKind::Cast, .. }) => roll.is_success() == is_success,
        _ => false,
    })
}

fn has_absent_npc_action(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let has_left_this_turn = |npc: &PersonId| {
        facts.has_event(|event| match event {
            Event::Person { who, change } => who == npc && (!facts.is_strict || *change != NpcChange::Died),
            Event::Moved(_) => {
                !facts.is_strict
                    && world.get_npc_state(npc).place == world.previous_place
                    && !world.get_npc_state(npc).dead
            }
            _ => false,
        })
    };
    let shares_role_with_present_npc = |npc: &PersonId| {
        let role_noun = get_last_word(&world.get_npc(npc).role);
        world.list_present_npcs().any(|other| get_last_word(&world.get_npc(other).role) == role_noun)
    };
    let is_absent =
        |npc: &&PersonId| !world.is_npc_present(npc) && !has_left_this_turn(npc) && !shares_role_with_present_npc(npc);
    world.adventure.people.keys().filter(is_absent).any(|npc| implies_npc_presence(facts, sentence, npc))
}

/// Whether `sentence` has `npc` act. A strict check also counts a mention of an NPC who is in another place.
fn implies_npc_presence(facts: &TurnFacts, sentence: &Sentence, npc: &PersonId) -> bool {
    let (world, words) = (facts.world, &sentence.narrated_words);
    let Some(mention) = sentence.find_npc_mention(world, npc) else { return false };
    let following_words = &words[mention.end..];
    let is_object = mention.start > 1
        && is_phrase_in_list("of|at|over|beside|near|past|from|to|on|about", &words[mention.start - 2]);
    let has_action_verb = find_first_phrase_word_index(ACTION_VERBS, &following_words[..following_words.len().min(2)])
        .is_some_and(|index| count_leading_phrase_words(APPEARANCE_PHRASES, &following_words[index..]).is_none());
    if has_action_verb && !is_object {
        return true;
    }
    if !facts.is_strict {
        return false;
    }
    if world.get_npc_state(npc).place.as_ref() == Some(&world.current_place) {
        return contains_phrase(ACTION_VERBS, following_words);
    }
    !contains_phrase(
        &split_lowercase_words(&world.get_npc(npc).role).join(" "),
        &split_lowercase_words(&world.get_current_place().text),
    )
}

fn has_false_item_gain(facts: &TurnFacts, sentence: &Sentence) -> bool {
    const TAKE_PHRASES: &str = "you take|you pick up|you pocket|you grab|you snatch|you tuck|you slip|you stow|you buy|\
        you lift|you hoist|you now have|you receive|hands you|gives you";
    const POSSESSION_PHRASES: &str = "is yours|is now yours|into your pack|into your pocket|into your coat|into your bag|\
        into your belt|your coins|in your pack|in your hand|in your hands";
    let world = facts.world;
    let taken_words = find_first_phrase_word_index(TAKE_PHRASES, &sentence.narrated_words)
        .map(|index| &sentence.narrated_words[index + 2..sentence.narrated_words.len().min(index + 7)]);
    let Some(object_words) = taken_words
        .or_else(|| sentence.has_unhedged_phrase(POSSESSION_PHRASES).then_some(&sentence.narrated_words[..]))
    else {
        return false;
    };
    let get_head_noun =
        |name: &str| split_lowercase_words(name.split(" of ").next().unwrap_or(name)).pop().unwrap_or_default();
    let is_or_was_carried = |key: &ItemId| {
        world.find_carried_item_location(key).is_some()
            || facts.has_event(|event| matches!(event, Event::Item { item, .. } if item == key))
    };
    let list_item_nouns = |is_owned: bool| {
        world
            .adventure
            .items
            .iter()
            .filter(move |(key, _)| is_or_was_carried(key) == is_owned)
            .map(|(_, item)| get_head_noun(&item.name))
    };
    let refused_takes = facts
        .refused
        .iter()
        .flat_map(|refused| &refused.command)
        .filter(|(key, _)| is_phrase_in_list("TAKE|CARRY|BUY", key));
    let mut unowned_nouns =
        list_item_nouns(false).chain(refused_takes.filter_map(|(_, name)| name.as_str()).map(get_head_noun));
    unowned_nouns.any(|name| object_words.contains(&name) && list_item_nouns(true).all(|owned_noun| owned_noun != name))
}

fn has_false_opening_or_arrival(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let has_moved_or_unlocked =
        facts.has_event(|event| matches!(event, Event::Moved(_) | Event::Marked(WorldFact::Unlocked { .. })));
    let lock_nouns = world
        .list_visible_exits()
        .filter(|(to, _)| world.find_exit_lock(to).is_some())
        .flat_map(|(_, exit)| get_last_word(&exit.way))
        .chain(["lock".into()]);
    let mentions_lock = world.list_visible_exits().any(|(to, _)| world.find_exit_lock(to).is_some())
        && lock_nouns.into_iter().any(|word| sentence.narrated_words.contains(&word));
    let opening_phrases = "clicks open|swings open|springs open|creaks open|bursts open|flies open|falls open|gives way|unlocks|\
        opens|is open|ajar|stands open";
    let was_move_refused = facts.refused.iter().any(|refused| refused.command.contains_key("MOVE"));
    let arrival_phrases = "you step into|you step through|you enter|you emerge|you arrive|you walk into|you walk through|\
        you pass through|you make your way|you find yourself|you reach the";
    let has_false_opening = mentions_lock && sentence.has_unhedged_phrase(opening_phrases);
    let has_false_arrival = was_move_refused && sentence.has_unhedged_phrase(arrival_phrases);
    !has_moved_or_unlocked && (has_false_opening || has_false_arrival)
}

fn has_false_success(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let has_failed_check = |is_relevant_skill: &dyn Fn(Skill) -> bool| {
        facts.has_event(|event| match event {
            Event::Rolled(roll @ Roll { step: RollKind::Check(skill), .. }) => {
                is_relevant_skill(*skill) && !roll.is_success()
            }
            _ => false,
        })
    };
    if !has_failed_check(&|_| true) {
        let has_roll = facts.has_event(|event| matches!(event, Event::Rolled(_)));
        return !has_roll && sentence.has_unhedged_phrase("you succeed|successfully");
    }
    let states_success =
        sentence.has_unhedged_phrase("you succeed|successfully") || sentence.has_unhedged_phrase("you manage to");
    let states_persuasion = sentence.has_unhedged_phrase(PERSUASION_PHRASES)
        || (facts.is_strict && sentence.has_unhedged_phrase("smiles|smile|nods|warmly|friendly"));
    let has_false_discovery = has_failed_check(&Skill::is_search) && sentence.has_unhedged_phrase(DISCOVERY_PHRASES);
    let has_false_persuasion = has_failed_check(&Skill::is_social) && states_persuasion;
    let has_false_stealth = has_failed_check(&|skill| skill == Skill::Stealth)
        && sentence.has_unhedged_phrase("unnoticed|unseen|undetected");
    states_success || has_false_discovery || has_false_persuasion || has_false_stealth
}

fn has_false_ending(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let has_false_death = facts.world.hp > 0 && sentence.has_unhedged_phrase(HERO_DEATH_PHRASES);
    let has_false_victory =
        facts.world.ended != Some(Outcome::Victory) && sentence.has_unhedged_phrase(VICTORY_PHRASES);
    has_false_death || has_false_victory
}
