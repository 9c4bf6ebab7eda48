//! The strict parser. It succeeds only if each clause starts with its verb and every word is consumed.

use super::clause::Clause;
use super::context::{MAX_CLAUSE_COUNT, MAX_CLAUSE_WORD_COUNT, ParseContext, split_into_clause_segments};
use super::custom_actions::find_custom_action;
use super::dialogue::{find_addressee, has_authored_answer, interpret_direct_speech};
use super::intent::Intent;
use super::lexicon::{
    NEGATIONS, is_hypothetical, match_verb_prefix_phrase, parse_skill_name, strip_verb_prefix_phrases,
};
use super::mention::{EntityCategory, MatchQuality};
use super::mention_finder::{MentionFinder, parse_direction};
use super::questions::{is_question, parse_meta_or_look_question};
use super::scoring::{MIN_GUESS_SCORE, score_actions};
use super::verb_handlers::interpret_verb;
use super::verb_phrases::{VerbMatch, match_leading_verbs};
use super::verbs::Verb;
use crate::id::{ItemId, PersonId};
use crate::protocol::Command;
use crate::rules::{ItemLocation, World};
use crate::text::{
    contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list, split_lowercase_words,
};

/// The maximum number of lead-in phrases, such as "well" or "try to", before a verb.
const MAX_LEAD_IN_COUNT: usize = 10;
/// The maximum number of segments that are joined into one clause, as in "take the key and the rope".
const MAX_JOINED_SEGMENT_COUNT: usize = 4;

/// One way to parse a clause. `clause` records which words it consumed.
pub struct Interpretation {
    pub intents: Vec<Intent>,
    pub clause: Clause,
}

pub fn parse_input_strictly(context: &ParseContext, action_text: &str, quoted_text: &str) -> Option<Vec<Intent>> {
    let world = &context.world;
    if !quoted_text.trim().is_empty() {
        return parse_quoted_question(world, action_text, quoted_text).map(|command| vec![command.into()]);
    }
    let words = split_lowercase_words(action_text);
    let is_single_sentence = !action_text.trim_end_matches(['?', ' ']).contains(['.', '!', '?']);
    if is_question(action_text, &words) && is_single_sentence {
        let mentions_npc = Clause::from_words(world, &words).consume_entity::<PersonId>().is_some();
        if mentions_npc || contains_phrase("you", &words) || !score_actions(world, action_text, "").is_empty() {
            return None;
        }
        return parse_meta_or_look_question(&words).map(|intent| vec![intent]);
    }
    let segments = split_into_clause_segments(action_text);
    if let Some(intents) = parse_indirect_question(context, &segments) {
        return Some(intents);
    }
    if segments.len() > MAX_CLAUSE_COUNT || is_hypothetical(&words) || contains_phrase(NEGATIONS, &words) {
        return None;
    }
    parse_segments(context, &segments).filter(|intents| !intents.is_empty()).or_else(|| parse_bare_noun(world, &words))
}

/// Parses a quoted question that asks for a name or an authored topic, if the input requests no other action.
fn parse_quoted_question(world: &World, action_text: &str, quoted_text: &str) -> Option<Command> {
    let quoted_words = split_lowercase_words(quoted_text);
    let mut clause = Clause::from_words(world, &split_lowercase_words(action_text));
    clause.consume_phrases("i|say|ask|tell");
    let listener = clause.consume_entity::<PersonId>().or_else(|| find_addressee(world, &quoted_words));
    if !clause.is_fully_consumed() || !quoted_text.contains('?') {
        return None;
    }
    let command = interpret_direct_speech(world, listener, &quoted_words)?;
    let suggests_action =
        score_actions(world, "", quoted_text).first().is_some_and(|best| best.score >= MIN_GUESS_SCORE);
    (has_authored_answer(&command) && !suggests_action).then_some(command)
}

/// Parses "ask her if …", where "if" introduces a topic rather than a hypothetical.
fn parse_indirect_question(context: &ParseContext, segments: &[Vec<String>]) -> Option<Vec<Intent>> {
    let [segment] = segments else { return None };
    let words = strip_verb_prefix_phrases(segment);
    if words.first()? != "ask" || find_first_phrase_word_index("if|whether", words)? > 4 {
        return None;
    }
    let intents = parse_clause(context, words)?;
    intents.iter().flat_map(Intent::get_commands).all(has_authored_answer).then_some(intents)
}

/// Parses `segments` in order. Adjacent segments are joined when the "and" between them is part of a name or a list.
fn parse_segments(context: &ParseContext, segments: &[Vec<String>]) -> Option<Vec<Intent>> {
    if segments.is_empty() {
        return Some(Vec::new());
    }
    (1..=segments.len().min(MAX_JOINED_SEGMENT_COUNT)).find_map(|segment_count| {
        let (joined, remaining) = segments.split_at(segment_count);
        let mut intents = parse_clause(context, &joined.join(&"and".to_string()))?;
        if !remaining.is_empty() {
            let next_context = context.simulate_intents(&joined.concat(), &intents);
            intents.extend(parse_segments(&next_context, remaining)?);
        }
        Some(intents)
    })
}

/// Parses one clause, if its verb comes first after any lead-ins and every word is consumed.
pub fn parse_clause(context: &ParseContext, words: &[String]) -> Option<Vec<Intent>> {
    if words.len() > MAX_CLAUSE_WORD_COUNT {
        return None;
    }
    parse_clause_with_lead_ins(context, words, MAX_LEAD_IN_COUNT)
}

fn parse_clause_with_lead_ins(context: &ParseContext, words: &[String], max_lead_ins: usize) -> Option<Vec<Intent>> {
    let parse_from = |index: usize| match &words[index..] {
        [] => Some(Vec::new()),
        rest => parse_clause_with_lead_ins(context, rest, max_lead_ins.checked_sub(1)?),
    };
    // In "going to pocket the key", "going to" is the future tense rather than movement.
    let is_future_tense = count_leading_phrase_words("going to|go to|proceed to", words).is_some()
        && !match_leading_verbs(&words[2..]).is_empty();
    let future_intents = if is_future_tense { parse_from(2) } else { None };
    if future_intents.as_ref().is_some_and(|intents| intents.iter().any(Intent::is_mechanical)) {
        return future_intents;
    }
    if let Some(command) = parse_verbless_clause(&context.world, words) {
        return Some(vec![command.into()]);
    }
    for Interpretation { intents, clause } in list_interpretations(context, words) {
        if clause.is_fully_consumed() && !clause.is_ambiguous {
            return Some(intents);
        }
    }
    if is_future_tense { future_intents } else { parse_from(match_skill_prefix_or_lead_in(words)?) }
}

/// Returns the word count of a leading phrase such as "roll for" before a skill's name, or else of a lead-in.
fn match_skill_prefix_or_lead_in(words: &[String]) -> Option<usize> {
    if let Some(word_count) =
        count_leading_phrase_words("roll|roll for|roll a|roll an|make a|make an|do a|do an|use", words)
        && words.get(word_count).is_some_and(|word| parse_skill_name(word).is_some())
    {
        return Some(word_count);
    }
    match_verb_prefix_phrase(words)
}

/// Lazily lists the interpretations of `words`, which start with a verb. A custom action comes first.
pub fn list_interpretations<'a>(
    context: &'a ParseContext,
    words: &[String],
) -> impl Iterator<Item = Interpretation> + use<'a> {
    let world = &context.world;
    let finder = MentionFinder::from_world(world);
    let antecedent = context.antecedent.as_ref();
    let custom_action = find_custom_action(world, words, &|rest| Clause::new("", rest, &finder, antecedent))
        .map(|found| Interpretation { intents: vec![Command::Do(found.key).into()], clause: found.clause });
    let mut verbs = match_leading_verbs(words);
    // A leading direction implies "go", and a leading spell name implies "cast".
    if starts_with_direction(words) {
        verbs.insert(0, VerbMatch { verb: Verb::Go, phrase: "go", rest: words.to_vec() });
    } else if starts_with_spell(&finder, words) {
        verbs.push(VerbMatch { verb: Verb::Cast, phrase: "cast", rest: words.to_vec() });
    }
    custom_action.into_iter().chain(verbs.into_iter().filter_map(move |VerbMatch { verb, phrase, rest }| {
        let mut clause = Clause::new(phrase, rest, &finder, antecedent);
        let intents = interpret_verb(world, verb, &mut clause)?;
        Some(Interpretation { intents, clause })
    }))
}

fn starts_with_direction(words: &[String]) -> bool {
    let [first, rest @ ..] = words else { return false };
    let is_particle = is_phrase_in_list("in|out|up|down", first)
        && rest.first().is_some_and(|second| !is_phrase_in_list("the|stairs", second));
    parse_direction(first).is_some() && !is_particle
}

fn starts_with_spell(finder: &MentionFinder, words: &[String]) -> bool {
    let allows_typos = words.first().is_some_and(|first| first.len() > 5);
    let mentions =
        if allows_typos { finder.find_mentions(words, None) } else { finder.name_index.find_mentions(words) };
    let Some(mention) = mentions.first().filter(|mention| mention.word_range.start == 0) else { return false };
    let is_spell_name = (mention.candidates.iter())
        .any(|entity| entity.category == EntityCategory::Spell && entity.quality == MatchQuality::FullName);
    is_spell_name && (mention.candidates.len() == 1 || contains_phrase("spell", words))
}

/// Parses an item followed by a particle or a recipient: "torch on", "bow out", "potion to the girl".
fn parse_verbless_clause(world: &World, words: &[String]) -> Option<Command> {
    let last_word = words.last()?;
    if words.len() > 5 || !(is_phrase_in_list("on|off|out|away", last_word) || contains_phrase("to", words)) {
        return None;
    }
    let mut clause = Clause::from_words(world, words);
    let item = clause.consume_carried_item(world)?;
    let definition = world.get_item(&item);
    let is_packed = world.find_carried_item_location(&item) == Some(ItemLocation::Pack);
    let command = match last_word.as_str() {
        "on" if definition.light.is_some() => Command::Light { item, minutes: None },
        "off" if definition.light.is_some() => Command::Light { item, minutes: Some(0) },
        "on" | "out" if definition.get_slot().is_some() && is_packed => Command::Equip(item),
        "off" | "away" if definition.get_slot().is_some() && !is_packed => Command::Unequip(item),
        // Weapons are excluded because "sword to the orc" means an attack.
        _ if clause.is_first_mention_preceded_by("to") && definition.weapon.is_none() => {
            Command::Drop { item, to: Some(clause.consume_present_npc(world)?) }
        }
        _ => return None,
    };
    (clause.object_index == Some(0) && clause.is_exact_match()).then_some(command)
}

/// Parses a name with no verb as a move to an exit or a look at an entity. With "please", it can be a purchase.
fn parse_bare_noun(world: &World, words: &[String]) -> Option<Vec<Intent>> {
    use EntityCategory::*;
    let mut clause = Clause::from_words(world, words);
    if contains_phrase("please", words) {
        let mut purchase_clause = clause.clone();
        let items = purchase_clause.consume_entity_list::<ItemId>(|item| world.find_seller(item).is_some());
        if !items.is_empty() && purchase_clause.is_exact_match() {
            return Some(items.into_iter().map(|item| Command::Buy(item).into()).collect());
        }
    }
    let entity = clause.consume_entity_in_categories(&[Exit, Scenery, Npc, Item])?;
    let command = if let Some(to) = entity.to_id() { Command::Move(to) } else { Command::Look(Some(entity.key)) };
    clause.is_exact_match().then(|| vec![command.into()])
}
