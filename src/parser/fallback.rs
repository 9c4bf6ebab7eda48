//! The fallback parser, for input that the strict parser rejects. It ranks the verb scan against the keyword scores.

use std::cmp::Reverse;

use super::clause::Clause;
use super::context::{ParseContext, split_into_clause_segments};
use super::dialogue::{find_addressee, interpret_direct_speech, is_unquoted_speech};
use super::intent::{Intent, ParseResult, ScoredIntents};
use super::lexicon::{
    BODY_LANGUAGE_VERBS, HYPOTHETICAL_MARKERS, NEGATIONS, is_hypothetical, is_lexicon_word, strip_verb_prefix_phrases,
};
use super::questions::is_question;
use super::redundancy::is_equivalent_command;
use super::refusals::create_invalid_object_response;
use super::scoring::{MIN_GUESS_SCORE, ScoredCommand, score_actions};
use super::verb_phrases::match_leading_verbs;
use super::verb_scan::{VerbScan, scan_text_for_verb_intents};
use crate::id::{ItemId, SpellId};
use crate::protocol::Command;
use crate::rules::World;
use crate::rules::name_resolution::resolve_command_names;
use crate::sort::Sort;
use crate::text::{contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, split_lowercase_words};

/// The score of a verb found with its object. It equals two strong keywords.
const VERB_MATCH_SCORE: i32 = 4;
/// The score of a verb that is out of position or separated from its object.
const INEXACT_VERB_MATCH_SCORE: i32 = 3;

struct PartitionedIntents {
    /// The intents that invoke the rules.
    actions: Vec<Intent>,
    /// The intents to use if there is no action. Players often look or talk only as a preamble to an action.
    fallback_intents: Vec<Intent>,
}

pub fn parse_with_fallback(context: &ParseContext, action_text: &str, quoted_text: &str) -> ParseResult {
    let world = &context.world;
    let words = split_lowercase_words(action_text);
    let has_speech = !quoted_text.trim().is_empty();
    let scan = scan_text_for_verb_intents(context, action_text);
    let is_inexact = scan.is_inexact;
    let PartitionedIntents { actions, fallback_intents } = partition_intents(world, scan, action_text, quoted_text);

    let is_in_actions = |scored: &ScoredCommand| {
        actions.iter().flat_map(Intent::get_commands).any(|command| {
            is_equivalent_command(
                &resolve_command_names(world, command),
                &resolve_command_names(world, &scored.command),
            )
        })
    };
    let (supporting, mut competing): (Vec<_>, Vec<_>) =
        score_actions(world, action_text, quoted_text).into_iter().partition(is_in_actions);
    // A clear command that cannot be executed must not be replaced by a guess.
    let is_short_refusal =
        matches!(fallback_intents[..], [Intent::Refusal(_)]) && strip_verb_prefix_phrases(&words).len() <= 3;
    if is_short_refusal || is_unknown_spell_cast(world, &words) {
        competing.clear();
    }

    // Speech adds uncertainty, so with speech any competing action prevents confidence.
    let has_competitor = competing.first().is_some_and(|best| has_speech || best.score >= MIN_GUESS_SCORE);
    // A long question usually requests something more complex than its verbs express.
    let is_long_question = action_text.contains('?') && words.len() > 14;
    let is_confident = !actions.is_empty()
        && !is_inexact
        && !has_competitor
        && !is_long_question
        && !contains_phrase(HYPOTHETICAL_MARKERS, &words);

    let mut candidates = Vec::new();
    if !actions.is_empty() {
        let verb_score = if is_inexact { INEXACT_VERB_MATCH_SCORE } else { VERB_MATCH_SCORE };
        let score = supporting.first().map_or(verb_score, |best| best.score.max(verb_score));
        candidates.push(ScoredIntents { score, intents: actions });
    }
    for ScoredCommand { score, command } in competing {
        candidates.push(ScoredIntents { score, intents: vec![command.into()] });
    }
    candidates.sort_stable_by_key(|candidate| Reverse(candidate.score));
    let best_guess = candidates.first().filter(|candidate| candidate.score >= MIN_GUESS_SCORE);

    let is_only_look = match &fallback_intents[..] {
        [intent] => matches!(intent.get_commands(), [Command::Look(Some(_))]) && starts_with_verb(&words),
        _ => false,
    };
    let is_body_language = !has_speech && is_only_body_language(world, action_text);
    let has_no_action = candidates.is_empty() || (best_guess.is_none() && (is_only_look || is_body_language));
    let is_open_ended = has_no_action
        && if has_speech {
            is_speech_without_action(world, &words, quoted_text)
        } else {
            is_body_language || is_clearly_non_action(action_text, &fallback_intents)
        };
    ParseResult {
        intents: best_guess.map_or(&fallback_intents, |candidate| &candidate.intents).clone(),
        is_confident: is_confident || is_open_ended,
        is_open_ended,
        candidates,
        fallback_intents,
        mentioned_entities: Vec::new(),
    }
}

/// Divides the intents of `scan` and of any speech into actions and fallback intents.
fn partition_intents(world: &World, scan: VerbScan, action_text: &str, quoted_text: &str) -> PartitionedIntents {
    let words = split_lowercase_words(action_text);
    let quoted_words = split_lowercase_words(quoted_text);
    let (mut actions, mut fallback_intents): (Vec<Intent>, Vec<Intent>) =
        scan.intents.into_iter().partition(Intent::is_mechanical);
    let is_sequence = scan.intents_with_implied.last().is_some_and(Intent::is_move) || contains_phrase("then", &words);
    if is_sequence && scan.intents_with_implied.len() > actions.len().max(1) {
        actions = scan.intents_with_implied;
    }
    let speech_command = if !quoted_words.is_empty() {
        let listener = Clause::from_words(world, &words).consume_present_npc(world);
        interpret_direct_speech(world, listener.or_else(|| find_addressee(world, &quoted_words)), &quoted_words)
    } else if fallback_intents.is_empty() && is_unquoted_speech(action_text.trim(), &words) {
        interpret_direct_speech(world, find_addressee(world, &words), &words).filter(Command::is_free_action)
    } else {
        None
    };
    match speech_command {
        Some(command) if command.is_free_action() => fallback_intents = vec![command.into()],
        Some(command) => actions.push(command.into()),
        None => {}
    }
    if fallback_intents.is_empty()
        && let Some(intent) = create_invalid_object_response(world, &words)
    {
        fallback_intents.push(intent);
    }
    // A payment is a purchase if the speech mentions an item that is for sale.
    if let [action] = &mut actions[..]
        && matches!(action.get_commands(), [Command::Gold(_)])
        && let Some(item) = Clause::from_words(world, &quoted_words)
            .consume_entity_if::<ItemId>(|item| world.find_seller(item).is_some())
    {
        *action = Command::Buy(item).into();
    }
    PartitionedIntents { actions, fallback_intents }
}

/// Returns whether `words` casts a spell that the hero does not know. "Cast lightning" must not be guessed as a
/// fireball.
fn is_unknown_spell_cast(world: &World, words: &[String]) -> bool {
    let [verb, rest @ ..] = strip_verb_prefix_phrases(words) else { return false };
    verb == "cast"
        && rest.first().is_some_and(|word| !is_lexicon_word(word))
        && Clause::from_words(world, rest).consume_entity::<SpellId>().is_none()
}

/// Returns whether the input is only a short quotation that is a question or mentions no item.
fn is_speech_without_action(world: &World, action_words: &[String], quoted_text: &str) -> bool {
    let quoted_words = split_lowercase_words(quoted_text);
    let is_only_speech = action_words.is_empty()
        || (action_words.len() <= 8 && contains_phrase("say|ask|tell|remark|call|mutter", action_words));
    let is_remark = quoted_text.trim_end().ends_with('?')
        || Clause::from_words(world, &quoted_words).consume_entity::<ItemId>().is_none();
    is_only_speech && is_remark && quoted_words.len() <= 12 && !quoted_text.contains("...")
}

/// Returns whether `text` is a single sentence that is a question, a negation, a hypothetical or a free action.
fn is_clearly_non_action(text: &str, fallback_intents: &[Intent]) -> bool {
    let mut sentences =
        text.split_inclusive(['.', '!', '?']).filter(|sentence| !split_lowercase_words(sentence).is_empty());
    let (Some(sentence), None) = (sentences.next(), sentences.next()) else { return false };
    let words = split_lowercase_words(sentence);
    let is_negated = find_first_phrase_word_index(NEGATIONS, &words).is_some_and(|index| index <= 3)
        && !sentence.trim_end_matches(['.', ' ']).contains([',', ':'])
        && !contains_phrase("instead|rather|without", &words);
    let is_only_hypothetical =
        is_hypothetical(&words) && !contains_phrase("but|so|instead", &words) && !sentence.contains(':');
    let is_free_action = starts_with_verb(&words)
        && !fallback_intents.is_empty()
        && !contains_phrase("into|whether|if|hit", &words)
        && !text.contains(':');
    is_question(sentence, &words) || is_negated || is_only_hypothetical || is_free_action
}

/// Returns whether every segment of `text` is a posture or a gesture, such as sitting down, nodding or humming.
fn is_only_body_language(world: &World, text: &str) -> bool {
    let is_body_language = |segment: &Vec<String>| {
        let words = strip_verb_prefix_phrases(segment);
        count_leading_phrase_words(BODY_LANGUAGE_VERBS, words).is_some()
            || (match_leading_verbs(words).iter())
                .any(|verb_match| Clause::from_words(world, &verb_match.rest).has_gesture_object())
    };
    let segments = split_into_clause_segments(text);
    !segments.is_empty()
        && segments.iter().all(is_body_language)
        && !contains_phrase("until|till|so", &split_lowercase_words(text))
}

fn starts_with_verb(words: &[String]) -> bool {
    !match_leading_verbs(strip_verb_prefix_phrases(words)).is_empty()
}
