//! The parser's entry points.

use super::context::ParseContext;
use super::intent::{Intent, ParseResult};
use super::keywords::GESTURE_NOUNS;
use super::lexicon::{NEGATIONS, is_filler_word, strip_verb_prefix_phrases};
use super::mention::EntityCategory;
use super::mention_finder::MentionFinder;
use super::normalize::normalize_input;
use super::redundancy::remove_redundant_intents;
use super::verb_phrases::match_leading_verbs;
use super::verbs::Verb;
use super::{fallback, strict};
use crate::id::EntityId;
use crate::protocol::Command;
use crate::rules::{Dice, ItemLocation, World};
use crate::text::{contains_phrase, is_phrase_in_list, split_lowercase_words};

/// Parses `text`. `antecedent` is the entity that "it" refers to, from the previous turn. `dice` is used to simulate
/// each clause, so that the next clause is parsed against the world that it will be executed in.
pub fn parse_input(world: &World, text: &str, antecedent: Option<&EntityId>, dice: &dyn Dice) -> ParseResult {
    let context = ParseContext { world: world.clone(), antecedent: antecedent.cloned(), dice };
    let finder = MentionFinder::from_world(world);
    let text = normalize_input(text, &finder.name_index, world);
    let words = split_lowercase_words(&text);
    let SplitInput { action_text, quoted_text } = split_action_and_quoted_text(&text);
    let mut result = match strict::parse_input_strictly(&context, &action_text, &quoted_text) {
        Some(intents) => ParseResult { intents, is_confident: true, ..ParseResult::default() },
        None => fallback::parse_with_fallback(&context, &action_text, &quoted_text),
    };

    let may_be_single_action = !result.is_confident && !contains_phrase("and|then", &words);
    let is_single_move = may_be_single_action || contains_phrase("and leave|and go out|and step out|and exit", &words);
    remove_redundant_intents(world, is_single_move, &mut result.intents);
    for candidate in &mut result.candidates {
        remove_redundant_intents(world, is_single_move, &mut candidate.intents);
    }

    for entity in finder.find_mentions(&words, antecedent).into_iter().flat_map(|mention| mention.candidates) {
        let is_entity = entity.category != EntityCategory::CurrentPlace && !entity.key.is_empty();
        if is_entity && !result.mentioned_entities.contains(&entity.key) {
            result.mentioned_entities.push(entity.key);
        }
    }
    result
}

struct SplitInput {
    /// The text outside quotation marks.
    action_text: String,
    /// The text inside quotation marks.
    quoted_text: String,
}

fn split_action_and_quoted_text(text: &str) -> SplitInput {
    let parts: Vec<&str> = text.split(['"', '“', '”']).collect();
    let join_alternate_parts = |start| parts.iter().skip(start).step_by(2).copied().collect::<Vec<_>>().join(" , ");
    SplitInput { action_text: join_alternate_parts(0), quoted_text: join_alternate_parts(1) }
}

/// A request to take or look at an object, which need not be a known entity.
pub struct ObjectRequest {
    /// True for a request to take the object, and false for a request to look at it.
    pub is_take: bool,
    /// The object's name, of 1 to 3 words.
    pub object_words: Vec<String>,
}

pub fn parse_take_or_look_request(text: &str) -> Option<ObjectRequest> {
    let words = split_lowercase_words(text);
    let verb_match = match_leading_verbs(strip_verb_prefix_phrases(&words))
        .into_iter()
        .find(|verb_match| matches!(verb_match.verb, Verb::Take | Verb::Look))?;
    let object_words: Vec<String> = (verb_match.rest.into_iter())
        .skip_while(|word| is_filler_word(word))
        .take_while(|word| !is_filler_word(word))
        .collect();
    let is_gesture = is_phrase_in_list(GESTURE_NOUNS, object_words.last()?);
    let is_movement = contains_phrase("get in|get into|get on|get under", &words);
    if is_gesture || is_movement || object_words.len() > 3 || contains_phrase(NEGATIONS, &words) {
        return None;
    }
    Some(ObjectRequest { is_take: verb_match.verb == Verb::Take, object_words })
}

/// Returns whether `text` could be a request to change equipment. The model may change equipment only in that case.
pub fn is_possible_equipment_request(world: &World, text: &str, result: &ParseResult) -> bool {
    let is_unworn_equipment = |key: &EntityId| {
        world.adventure.find_item_id(key).is_some_and(|item| {
            world.get_item(item).get_slot().is_some()
                && !matches!(world.find_carried_item_location(item), Some(ItemLocation::Worn(_)))
        })
    };
    let mut candidate_commands =
        result.candidates.iter().flat_map(|candidate| &candidate.intents).flat_map(Intent::get_commands);
    result.mentioned_entities.iter().any(is_unworn_equipment)
        || candidate_commands.any(|command| matches!(command, Command::Equip(_) | Command::Unequip(_)))
        || contains_phrase("arrow|shoot|nock|equip|wield|weapon|weapons", &split_lowercase_words(text))
}
