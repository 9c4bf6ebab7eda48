//! Explains why a short command with a known verb has no valid object.

use super::clause::Clause;
use super::intent::Intent;
use super::lexicon::count_verb_prefix_words;
use super::mention::{EntityCategory, Mention};
use super::verb_phrases::{VerbMatch, match_leading_verbs};
use super::verbs::{SimpleVerb, Verb};
use crate::protocol::Command;
use crate::rules::World;
use crate::text::{
    capitalize_first_letter, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list,
};

/// Returns the refusal for a command such as "take the golden crown", where there is no crown. "Buy" with no object
/// greets a trader instead.
pub fn create_invalid_object_response(world: &World, words: &[String]) -> Option<Intent> {
    use EntityCategory::*;
    let lead_in_count = count_verb_prefix_words(words);
    if words.len() <= 4 && count_leading_phrase_words("close|shut|lock", &words[lead_in_count..]).is_some() {
        return Some(Intent::Refusal("There is no need.".into()));
    }
    // "Go to" is a lead-in only if another verb follows it.
    let verb_index = match find_first_phrase_word_index("go to", words) {
        Some(index) if index + 2 == lead_in_count && match_leading_verbs(&words[lead_in_count..]).is_empty() => index,
        _ => lead_in_count,
    };
    let VerbMatch { verb, phrase, rest } =
        match_leading_verbs(&words[verb_index..]).into_iter().find(is_short_transitive_verb_clause)?;
    let clause = Clause::from_words(world, &rest);
    if clause.has_gesture_object() {
        return None;
    }
    let has_no_unknown_word = clause.find_first_unconsumed_word_index().is_none();
    let message = match (verb, clause.mentions.first().map(Mention::get_best_candidate_category)) {
        (Verb::Buy, None) if has_no_unknown_word && world.find_trader().is_some() => {
            return Some(Command::Talk { person: world.find_trader()?.clone(), topic: None }.into());
        }
        (Verb::Buy, Some(Item)) if is_phrase_in_list("buy|purchase", phrase) => "Nobody here has that for sale.",
        (Verb::Take, Some(Npc)) if phrase == "loot" => "Whatever is to be had is on the ground already.",
        (Verb::Take, Some(Scenery)) => "That is best left where it is.",
        (Verb::Attack, Some(Scenery | Item | Exit)) => "It has done nothing to deserve that.",
        (
            Verb::Use | Verb::Drop | Verb::Light | Verb::Consume | Verb::Simple(SimpleVerb::Equip),
            Some(Scenery | Item),
        ) => "You can see no way to do that.",
        (_, Some(_)) => return None,
        _ if has_no_unknown_word => &format!("{} what?", capitalize_first_letter(phrase)),
        (Verb::Cast, _) if phrase == "cast" => &format!("You know no such {}.", world.adventure.words.spell),
        // The message does not depend on whether the place exists, so it reveals nothing.
        (Verb::Go, _) => "You know of no way there from here.",
        (Verb::Buy, _) => "Nobody here has that for sale.",
        (Verb::Talk, _) => "There is nobody like that here.",
        _ if world.has_light_to_see() => "You see nothing like that here.",
        _ => "It is too dark to find anything.",
    };
    Some(Intent::Refusal(message.into()))
}

/// Returns whether the verb takes an object or a destination, and is followed by at most 4 words.
fn is_short_transitive_verb_clause(VerbMatch { verb, rest, .. }: &VerbMatch) -> bool {
    use Verb::*;
    let has_destination = *verb == Go && rest.len() > 1 && rest[0] == "to";
    let takes_object = matches!(
        verb,
        Take | Look | Buy | Attack | Cast | Consume | Simple(SimpleVerb::Equip) | Light | Open | Drop | Use | Talk
    );
    rest.len() <= 4 && (has_destination || takes_object)
}
