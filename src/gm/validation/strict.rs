//! The additional checks for a small model's flavor text, which must not add any fact to the scene.

use super::sentence::{Sentence, get_last_word};
use super::turn_facts::TurnFacts;
use super::violation::Violation;
use crate::adventure::Pronoun;
use crate::id::PersonId;
use crate::rules::entity_matcher::{MatchTier, Tolerance, matches_name};
use crate::rules::{EffectOrigin, Event, Observation};
use crate::text::{contains_phrase, is_phrase_in_list, split_lowercase_words};

/// Always `None` unless `facts.is_strict` is set.
pub(super) fn find_strict_violation(facts: &TurnFacts, sentence: &Sentence) -> Option<Violation> {
    if !facts.is_strict {
        None
    } else if implies_state_change(facts, sentence) {
        Some(Violation::StateChange)
    } else if has_false_light_or_time_of_day(facts, sentence) {
        Some(Violation::FalseLighting)
    } else if has_invented_person_or_speech(facts, sentence) {
        Some(Violation::InventedBystander)
    } else {
        None
    }
}

/// Item transfers, movement, and attacks or truces are changes of state, which only the engine may narrate.
fn implies_state_change(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let transfer_phrases = "hands you|hands over|handing|gives you|offers you|back to you|your money|takes your|takes off|\
        your pocket|coin|coins|change|pulls out|holds out";
    let movement_phrases =
        "walks away|walks out|walks off|leaves the|goes back|heads|runs|climbs down|steps down|jumps down";
    let scene_text = format!(
        "{} {}",
        world.get_current_place().text,
        world.list_present_npcs().map(|npc| world.get_npc(npc).text.as_str()).collect::<String>()
    );
    let absent_items = world
        .adventure
        .items
        .iter()
        .filter(|(key, _)| !world.is_item_within_reach(key) && world.find_seller(key).is_none());
    let names_absent_item = absent_items
        .filter_map(|(_, item)| get_last_word(&item.name))
        .any(|name| sentence.narrated_words.contains(&name) && !scene_text.contains(&name));
    let combat_phrases = "sleep|sleeps|asleep|retreats|back into|dives|hides|bites|hits|strikes|knocks|grabs|your arm|\
        your leg|your face|your hand|your head|your shoulder|relaxes|calm|gently";
    let attack_phrases = "attacks|lunges|slashes|stabs|charges|claws at|snaps at|swings at|strikes at|bites at";
    sentence.has_phrase_outside_quotes(transfer_phrases)
        || sentence.has_phrase_outside_quotes(movement_phrases)
        || names_absent_item
        || sentence.has_phrase_outside_quotes(if facts.has_enemies() { combat_phrases } else { attack_phrases })
}

fn has_false_light_or_time_of_day(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let mentions_light = sentence.has_phrase_outside_quotes(
        "warm|glow|glows|glowing|light|lights|lit|flicker|flickers|flickering|flame|flames|shines|burns|burning|casts|\
         casting|illuminates|beam|fire|firelight|gleam|gleams|glints",
    );
    let unlit_items =
        world.adventure.items.iter().filter(|(key, item)| {
            item.light.is_some() && !world.is_effect_active(&EffectOrigin::Light((*key).clone()))
        });
    let names_unlit_item = unlit_items
        .flat_map(|(_, item)| get_last_word(&item.name))
        .any(|name| sentence.narrated_words.iter().any(|word| word.starts_with(&name)));
    let wrong_time_words = if world.get_clock().is_night() {
        "sun|sunlight|sunshine|sunlit|morning|daylight|noon|afternoon|dawn"
    } else {
        "moon|moonlight|moonlit|starlight|midnight"
    };
    let has_false_glow = mentions_light && (names_unlit_item || !world.has_light_to_see());
    let has_false_time = sentence.has_phrase_outside_quotes(wrong_time_words)
        && !contains_phrase(wrong_time_words, &split_lowercase_words(&world.get_current_place().text));
    has_false_glow || has_false_time
}

/// A small model invents bystanders, and confuses the pronouns of NPCs.
fn has_invented_person_or_speech(facts: &TurnFacts, sentence: &Sentence) -> bool {
    let world = facts.world;
    let matches_any_npc = |pronoun| {
        world.list_visible_npcs().any(|(key, _)| [pronoun, Pronoun::They].contains(&world.get_npc(key).pronoun))
    };
    let is_reply_expected = facts.has_event(|event| matches!(event, Event::Showed(Observation::NoAnswer(_))));
    let npc_name_words: Vec<String> = world
        .list_visible_npcs()
        .flat_map(|(key, _)| world.get_npc_names(key).names)
        .flat_map(|name| split_lowercase_words(&name))
        .collect();
    let bystander_nouns = "stranger|person|figure|someone|somebody|crowd|customers|customer|villagers|people|mother|father|\
        friend|husband|wife|children|child|dog|voices|footsteps";
    // Detects one NPC used as two, as in "The girl pats Maud's head" when the girl is Maud.
    let is_named_twice = |npc: &PersonId| {
        let is_mentioned = |name: &str| {
            matches_name(
                &sentence.narrated_words,
                &split_lowercase_words(name),
                MatchTier::ContainsHeadNoun,
                Tolerance::AnySuffix,
            )
        };
        world.get_known_npc_name(npc).is_some_and(is_mentioned) && is_mentioned(&world.get_npc(npc).role)
    };
    let has_bystander = sentence
        .narrated_words
        .iter()
        .any(|word| is_phrase_in_list(bystander_nouns, word) && !npc_name_words.contains(word));
    let has_wrong_pronoun = (sentence.has_phrase_outside_quotes("he|him|his|himself|man")
        && !matches_any_npc(Pronoun::He))
        || (sentence.has_phrase_outside_quotes("she|her|herself|woman") && !matches_any_npc(Pronoun::She));
    let names_hero = get_last_word(&world.get_hero().name).is_some_and(|name| sentence.narrated_words.contains(&name));
    let has_unprompted_speech = !sentence.quoted_words.is_empty() && !is_reply_expected;
    has_wrong_pronoun
        || has_bystander
        || names_hero
        || has_unprompted_speech
        || world.list_present_npcs().any(is_named_twice)
}
