//! Scores the actions on items and gold.

use super::scorer::{ActionScorer, count_keyword_matches, has_keyword, score_keywords};
use crate::id::ItemId;
use crate::parser::clause::Clause;
use crate::parser::keywords::{
    BUY_KEYWORDS, CONSUME_KEYWORDS, DROP_KEYWORDS, EQUIP_KEYWORDS, GIVE_KEYWORDS, LIGHT_KEYWORDS, OBSERVATION_WORDS,
    PAY_KEYWORDS, SELL_KEYWORDS, TAKE_KEYWORDS, UNEQUIP_KEYWORDS,
};
use crate::parser::lexicon::is_lexicon_word;
use crate::parser::mention::{EntityCategory, EntityMatch, MatchQuality};
use crate::protocol::Command;
use crate::rules::{ItemLocation, World};
use crate::text::contains_phrase;

pub fn score_item_actions(scorer: &mut ActionScorer) {
    let world = scorer.world;
    let mentioned_items = scorer.list_mentioned_entities(EntityCategory::Item);
    for item in &mentioned_items {
        score_mentioned_item(scorer, item);
    }
    if mentioned_items.is_empty()
        && let Some((_, key)) = world.list_hero_items().find(|(_, key)| world.get_item(key).light.is_some())
    {
        let score = score_keywords(LIGHT_KEYWORDS, &scorer.action_words) - 2;
        scorer.record_score(score, Command::Light { item: key.clone(), minutes: None });
    }
}

fn score_mentioned_item(scorer: &mut ActionScorer, entity: &EntityMatch) {
    let Some(key) = &entity.to_id::<ItemId>() else { return };
    let world = scorer.world;
    let action_words = &scorer.action_words.clone();
    let asserted_words = &scorer.asserted_words.clone();
    let item = world.get_item(key);
    let observation_count = count_keyword_matches(OBSERVATION_WORDS, asserted_words).min(2);
    let match_penalty = if entity.quality == MatchQuality::Descriptor { 1 } else { 0 };
    if world.list_floor_items().contains(key) {
        let score = 1 + score_keywords(TAKE_KEYWORDS, action_words) - 2 * observation_count - match_penalty;
        scorer.record_score(score, Command::Take(key.clone()));
    }
    if is_purchasable(world, key) {
        let score = score_keywords(BUY_KEYWORDS, asserted_words) - 2 * observation_count - match_penalty;
        scorer.record_score(score, Command::Buy(key.clone()));
    }
    if item.light.is_some() && world.is_item_within_reach(key) {
        let idiom_count = count_keyword_matches("my face|my eyes", action_words);
        let score = score_keywords(LIGHT_KEYWORDS, action_words) - 2 * idiom_count - match_penalty;
        scorer.record_score(score, Command::Light { item: key.clone(), minutes: None });
    }
    let Some(location) = world.find_carried_item_location(key) else { return };
    if item.consume.is_some() && !has_unknown_qualifier(scorer, key) {
        let score = score_keywords(CONSUME_KEYWORDS, action_words);
        scorer.record_score(score, Command::Erase { what: key.into(), consumed: true });
    }
    if world.find_trader().is_some() {
        scorer.record_score(score_keywords(SELL_KEYWORDS, asserted_words) - match_penalty, Command::Sell(key.clone()));
    }
    if let Some(npc) = scorer.find_target_npc()
        && !world.get_npc_state(&npc).hostile
    {
        let score = score_gift_keywords(scorer) - observation_count - match_penalty;
        scorer.record_score(score, Command::Drop { item: key.clone(), to: Some(npc) });
    }
    let score = score_keywords(DROP_KEYWORDS, action_words) - match_penalty;
    scorer.record_score(score, Command::Drop { item: key.clone(), to: None });
    if matches!(location, ItemLocation::Worn(_)) {
        let score = score_keywords(UNEQUIP_KEYWORDS, action_words) - match_penalty;
        scorer.record_score(score, Command::Unequip(key.clone()));
    } else if item.get_slot().is_some() {
        scorer.record_score(score_keywords(EQUIP_KEYWORDS, action_words) - match_penalty, Command::Equip(key.clone()));
    }
}

fn score_gift_keywords(scorer: &ActionScorer) -> i32 {
    let words = &scorer.asserted_words;
    // Weak keywords alone must not reach the guess threshold, because a gift cannot be taken back.
    let mut score = if has_keyword(GIVE_KEYWORDS.strong, words) { score_keywords(GIVE_KEYWORDS, words) } else { 1 };
    score -= 3 * count_keyword_matches(
        "keep the|keep my|give me|taste of|can i have|pay for it|for cash|for a price",
        words,
    );
    let has_recipient =
        scorer.has_npc_mention() || !scorer.quoted_words.is_empty() || has_keyword("he|she", &scorer.action_words);
    if !has_recipient {
        score -= 2;
    }
    score
}

/// Returns whether a mention of `key` is qualified as a different item, such as "potion of flying" or "mana potion".
fn has_unknown_qualifier(scorer: &ActionScorer, key: &ItemId) -> bool {
    let words = &scorer.asserted_words;
    scorer.mentions.iter().filter(|mention| mention.has_candidate(&key.into())).any(|mention| {
        let has_of_phrase = words.get(mention.word_range.end).is_some_and(|next| next == "of");
        let previous_word = words[..mention.word_range.start].last();
        has_of_phrase || (words.len() <= 6 && previous_word.is_some_and(|word| !is_lexicon_word(word)))
    })
}

fn is_purchasable(world: &World, item: &ItemId) -> bool {
    world.find_seller(item).is_some() && world.find_carried_item_location(item).is_none()
}

/// Scores a payment. If an item that is for sale is mentioned, the score is added to that of buying it instead.
pub fn score_payment(scorer: &mut ActionScorer) {
    let words = &scorer.asserted_words;
    let mut clause = Clause::from_words(scorer.world, words);
    let mut amount = None;
    let score = if clause.consume_entity_in_categories(&[EntityCategory::Gold]).is_some() {
        let is_single_coin = contains_phrase("a coin|a gold|coin", words);
        amount = clause.consume_number().or(is_single_coin.then_some(1)).filter(|amount| *amount > 0);
        score_keywords(PAY_KEYWORDS, words) + if amount.is_some() { 1 } else { -1 }
    } else {
        2 * count_keyword_matches(PAY_KEYWORDS.strong, &scorer.action_words)
            + 2 * count_keyword_matches("on me|keep the change|my round|my treat", &scorer.quoted_words)
    };
    let mentioned_items = scorer.list_mentioned_entities(EntityCategory::Item);
    if let Some(item) =
        mentioned_items.iter().filter_map(EntityMatch::to_id).find(|item| is_purchasable(scorer.world, item))
    {
        let command = Command::Buy(item);
        let existing = scorer.scored_commands.iter().find(|scored| scored.command == command);
        scorer.record_score(existing.map_or(0, |scored| scored.score) + score, command);
    } else {
        let inquiry_count = count_keyword_matches("my pack|count my|how much|how many|find", words);
        scorer.record_score(score - 2 * inquiry_count, Command::Gold(-(amount.unwrap_or(1) as i32)));
    }
}
