//! Searches each sentence for verbs at any position, allowing unmatched words. Part of the fallback parser.

use super::clause::Clause;
use super::context::{MAX_CLAUSE_COUNT, MAX_CLAUSE_WORD_COUNT, ParseContext, split_into_clause_segments};
use super::dialogue::{find_addressee, has_authored_answer, interpret_direct_speech};
use super::intent::Intent;
use super::lexicon::{
    NEGATIONS, QUESTION_WORDS, count_verb_prefix_words, count_words_before_negation_or_hedge, parse_skill_name,
    strip_hypothetical_clause,
};
use super::mention::EntityCategory;
use super::questions::{is_question, parse_meta_or_look_question};
use super::scoring::{MIN_GUESS_SCORE, ScoredCommand, score_actions};
use super::strict::{Interpretation, list_interpretations, parse_clause};
use crate::actions::needs_confirmation;
use crate::protocol::{Command, Skill};
use crate::rules::World;
use crate::text::{contains_phrase, count_leading_phrase_words, is_phrase_in_list, split_lowercase_words};

/// Phrases that introduce an action that the hero does not take.
const REJECTED_ALTERNATIVE_MARKERS: &str = "without|instead of|rather than";

#[derive(Default)]
pub struct VerbScan {
    pub intents: Vec<Intent>,
    /// The mechanical `intents`, and those implied by segments with no verb, such as "key in pocket".
    pub intents_with_implied: Vec<Intent>,
    /// Whether a verb was out of position or separated from its object, or a significant segment was not parsed.
    pub is_inexact: bool,
}

#[derive(Default)]
struct SegmentMatch {
    intents: Vec<Intent>,
    is_inexact: bool,
}

pub fn scan_text_for_verb_intents(context: &ParseContext, text: &str) -> VerbScan {
    let mut scan = VerbScan::default();
    let mut segment_context = context.clone();
    let mut remaining_segment_count = 2 * MAX_CLAUSE_COUNT;
    for sentence in text.split_inclusive(['.', '!', '?', ';']).take(MAX_CLAUSE_COUNT) {
        let words = split_lowercase_words(sentence);
        if words.is_empty() {
            continue;
        }
        if let Some(check) = parse_named_skill_check(&context.world, &words) {
            scan.intents.push(check.into());
        } else if is_question(sentence, &words) {
            scan.intents.extend(parse_question(&context.world, &words));
        } else if let Some(asserted_text) = strip_hypothetical_clause(sentence) {
            for segment in split_into_clause_segments(asserted_text).iter().take(remaining_segment_count) {
                remaining_segment_count -= 1;
                segment_context = scan.add_intents_from_segment(&segment_context, segment);
            }
        }
    }
    scan
}

impl VerbScan {
    /// Adds the intents of `segment`, and returns the context for the next segment.
    fn add_intents_from_segment<'a>(&mut self, context: &ParseContext<'a>, segment: &[String]) -> ParseContext<'a> {
        use EntityCategory::*;
        let is_truncated = segment.len() > MAX_CLAUSE_WORD_COUNT;
        let segment = &segment[..segment.len().min(MAX_CLAUSE_WORD_COUNT)];
        let SegmentMatch { intents, is_inexact } = search_segment_for_verb(context, segment).unwrap_or_default();
        self.is_inexact |= is_truncated || is_inexact;
        if intents.is_empty() {
            // A segment that mentions an object but has no known verb may be the main action.
            let mentions_object = Clause::from_words(&context.world, segment)
                .consume_entity_in_categories(&[Item, Exit, Spell, Gold])
                .is_some();
            // So may a segment after a move, as in "I go down and nurse him".
            let follows_move = segment.len() > 1 && self.intents.last().is_some_and(Intent::is_move);
            let is_significant = mentions_object || follows_move || contains_phrase(NEGATIONS, segment);
            if is_significant && count_leading_phrase_words(REJECTED_ALTERNATIVE_MARKERS, segment).is_none() {
                self.is_inexact = true;
            }
            if mentions_object
                && let Some(intent) = infer_implied_intent(&context.world, segment)
                && intent.is_mechanical()
            {
                self.intents_with_implied.push(intent);
            }
        }
        self.intents_with_implied.extend(intents.iter().filter(|intent| intent.is_mechanical()).cloned());
        self.intents_with_implied.dedup();
        let next_context = context.simulate_intents(segment, &intents);
        self.intents.extend(intents);
        next_context
    }
}

/// Returns the action with the highest keyword score in `segment`, unless it is a check, a rest or a payment.
fn infer_implied_intent(world: &World, segment: &[String]) -> Option<Intent> {
    let ScoredCommand { score, command } = score_actions(world, &segment.join(" "), "").into_iter().next()?;
    let is_excluded = matches!(command, Command::Check { .. } | Command::Rest(_) | Command::Gold(_));
    (score >= MIN_GUESS_SCORE && !is_excluded).then(|| command.into())
}

/// Parses a request for a check by the name of its skill, such as "can I roll insight on her?"
fn parse_named_skill_check(world: &World, words: &[String]) -> Option<Command> {
    use EntityCategory::*;
    let (index, skill) = words.iter().enumerate().find_map(|(index, word)| Some((index, parse_skill_name(word)?)))?;
    let preceding_words = &words[..index];
    let has_request_prefix = preceding_words.last().is_none_or(|previous| {
        is_phrase_in_list("roll|rolling|rolls|use|using|with|at|try|some", previous)
            || (previous == "for" && contains_phrase("roll|rolling|check|go|try", preceding_words))
    });
    let has_request_suffix = words.get(index + 1).is_some_and(|next| is_phrase_in_list("check|roll", next));
    let is_verb = matches!(skill, Skill::Persuade | Skill::Intimidate) && words[index] == skill.get_name();
    let is_negated_or_question =
        contains_phrase(NEGATIONS, preceding_words) || contains_phrase("how|what|whats|if|my", preceding_words);
    if !(has_request_prefix || has_request_suffix) || is_verb || is_negated_or_question {
        return None;
    }
    let categories: &[EntityCategory] = if skill.is_social() { &[Npc] } else { &[Npc, Scenery, Exit] };
    let target = Clause::from_words(world, words).consume_entity_in_categories(categories).map(|entity| entity.key);
    Some(Command::create_skill_check(skill, target))
}

/// Parses a question as speech if it addresses an NPC, and otherwise as a meta command, a topic or a look.
fn parse_question(world: &World, words: &[String]) -> Option<Intent> {
    use EntityCategory::*;
    if contains_phrase("for sale|can i buy", words)
        && let Some(trader) = world.find_trader()
    {
        return Some(Command::Talk { person: trader.clone(), topic: None }.into());
    }
    let speech_command = interpret_direct_speech(world, find_addressee(world, words), words);
    // An addressee must be in the first two words, as in "Nurse, who was here?"
    let starts_with_addressee =
        find_addressee(world, &words[..words.len().min(2)]).is_some() && !is_phrase_in_list(QUESTION_WORDS, &words[0]);
    if (starts_with_addressee || contains_phrase("you|your", words))
        && !contains_phrase("describe|remind|repeat", words)
    {
        return speech_command.map(Intent::from);
    }
    if let Some(intent) = parse_meta_or_look_question(words) {
        return Some(intent);
    }
    let entity = Clause::from_words(world, words).consume_entity_in_categories(&[Scenery, Npc, Item, Exit]);
    if let Some(command) = speech_command
        && has_authored_answer(&command)
        && (world.focused_npc.is_some() || entity.is_none())
    {
        return Some(command.into());
    }
    Some(Command::Look(Some(entity?.key)).into())
}

/// Finds a verb at any position in `segment`, if its subject is the hero and it is neither negated nor hypothetical.
fn search_segment_for_verb(context: &ParseContext, segment: &[String]) -> Option<SegmentMatch> {
    if let Some(intents) = parse_clause(context, segment)
        && !matches!(intents[..], [Intent::MetaCommand(_) | Intent::Refusal(_)])
    {
        return Some(SegmentMatch { intents, is_inexact: false });
    }
    // In "instead of forcing it I knock", the rejected alternative ends at "I".
    if count_leading_phrase_words(REJECTED_ALTERNATIVE_MARKERS, segment).is_some()
        && let Some(subject_index) = segment.iter().position(|word| is_phrase_in_list("i|ill", word))
    {
        return search_segment_for_verb(context, &segment[subject_index..]);
    }
    let end = count_words_before_negation_or_hedge(segment);
    let lead_in_count = count_verb_prefix_words(segment);
    // The words after the lead-in are tried before the lead-in itself.
    let start = lead_in_count.min(end);
    let verb_indices =
        (start..end).chain(0..start).filter(|index| is_hero_verb_position(segment, *index, lead_in_count));
    for index in verb_indices.take(MAX_CLAUSE_COUNT) {
        let best_interpretation = list_interpretations(context, &segment[index..end])
            .filter(|interpretation| is_plausible(&context.world, interpretation))
            .min_by_key(|interpretation| !interpretation.intents.iter().any(Intent::is_mechanical));
        if let Some(Interpretation { intents, clause }) = best_interpretation {
            let is_close_match = clause.is_close_match(has_command_to_confirm(&context.world, &intents));
            return Some(SegmentMatch { intents, is_inexact: index > lead_in_count || !is_close_match });
        }
    }
    None
}

/// Returns whether the words before `segment[index]` allow it to be a verb whose subject is the hero.
fn is_hero_verb_position(segment: &[String], index: usize, lead_in_count: usize) -> bool {
    let Some(previous) = segment[..index].last() else { return true };
    let can_be_verb = index <= lead_in_count
        || is_phrase_in_list("i|ill|id|to|we|lets|just|will|gonna", previous)
        || previous.ends_with("ly");
    let has_other_subject =
        contains_phrase("he|she|they|him|her|them|you|someone|people", &segment[index.saturating_sub(2)..index]);
    let is_request_to_npc = index > lead_in_count + 1
        && previous == "to"
        && contains_phrase("tell|ask|order|dare|invite|warn|wait for", &segment[..index]);
    can_be_verb && !has_other_subject && !is_request_to_npc
}

fn has_command_to_confirm(world: &World, intents: &[Intent]) -> bool {
    intents.iter().flat_map(Intent::get_commands).any(|command| needs_confirmation(world, command))
}

/// Returns whether an interpretation is acceptable despite unmatched words. A command that needs confirmation must have
/// an object that is close to its verb and has no unknown qualifier.
fn is_plausible(world: &World, Interpretation { intents, clause }: &Interpretation) -> bool {
    let is_irreversible = has_command_to_confirm(world, intents);
    let erases_item =
        intents.iter().flat_map(Intent::get_commands).any(|command| matches!(command, Command::Erase { .. }));
    let has_valid_object = match clause.object_index {
        Some(object_index) if is_irreversible => {
            let has_qualifier = clause.has_unmatched_of_phrase() || (erases_item && clause.has_unmatched_adjective());
            object_index <= 5
                && clause.find_first_unconsumed_word_index().is_none_or(|index| index + 2 >= object_index)
                && !has_qualifier
        }
        Some(object_index) => object_index <= 6,
        // Unmatched words may be a different object: "knock the mud off" is not the custom action "knock".
        None if matches!(intents[0].get_commands(), [Command::Do(_)]) => {
            clause.find_first_unconsumed_word_index().is_none()
        }
        None => !is_irreversible,
    };
    has_valid_object
        && !clause.has_weak_match
        && !clause.has_gesture_object()
        && intents.iter().all(|intent| matches!(intent, Intent::Batch(_)))
}
