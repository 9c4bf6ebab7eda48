//! Matches a clause against the custom actions of the current place.

use std::cmp::Reverse;

use super::clause::Clause;
use super::lexicon::{is_inflection_of, is_likely_typo_of};
use super::mention::EntityCategory;
use super::verb_phrases::{match_leading_verbs, strip_verb_phrase_remainder};
use crate::adventure::{CustomAction, Predicate};
use crate::id::{DeedId, EntityId};
use crate::rules::World;
use crate::sort::Sort;
use crate::text::{count_leading_phrase_words, is_phrase_in_list, split_lowercase_words};

const OPPOSITE_PARTICLES: [(&str, &str); 4] = [("on", "off"), ("off", "on"), ("up", "down"), ("down", "up")];

/// Creates a clause from the words after the verb.
type ClauseFactory<'a> = &'a dyn Fn(Vec<String>) -> Clause;

pub struct CustomActionMatch {
    pub key: DeedId,
    pub clause: Clause,
}

/// The criteria for choosing between matching actions, most significant first. A greater rank is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MatchRank {
    is_fully_consumed: bool,
    has_object: bool,
    is_available: bool,
    label_word_count: usize,
}

/// Returns the custom action that matches `words` best. Returns `None` if the best two are tied and have different
/// targets, because the wrong one may be irreversible.
pub fn find_custom_action(world: &World, words: &[String], create_clause: ClauseFactory) -> Option<CustomActionMatch> {
    let mut matches = Vec::new();
    for (key, action) in world.list_custom_actions() {
        let Some(clause) = match_custom_action(world, action, words, create_clause) else { continue };
        let label = split_lowercase_words(&action.label);
        let is_label_word = |word: &&String| label.contains(word) && !is_phrase_in_list("the|a|an", word);
        let rank = MatchRank {
            is_fully_consumed: clause.is_fully_consumed(),
            has_object: clause.object_index.is_some(),
            is_available: world.can_perform_custom_action(action),
            label_word_count: words.iter().filter(is_label_word).count(),
        };
        matches.push((rank, &action.on, CustomActionMatch { key: key.clone(), clause }));
    }
    matches.sort_stable_by_key(|(rank, ..)| Reverse(*rank));
    let mut matches = matches.into_iter();
    let (rank, target, best_match) = matches.next()?;
    let is_tied = matches.next().is_some_and(|(next_rank, next_target, _)| next_rank == rank && next_target != target);
    (!is_tied).then_some(best_match)
}

/// Matches `words` against `action`. The verb may be in `action.verbs`, the first word of the label, or a form of
/// "use".
fn match_custom_action(
    world: &World,
    action: &CustomAction,
    words: &[String],
    create_clause: ClauseFactory,
) -> Option<Clause> {
    let label = split_lowercase_words(&action.label);
    let verbs: Vec<Vec<String>> = action.verbs.iter().map(|verb| split_lowercase_words(verb)).collect();
    if has_opposite_particle(words, &label, &verbs) {
        return None;
    }
    let after_listed_verb = verbs.iter().filter_map(|verb| strip_verb_phrase(verb, words)).min_by_key(Vec::len);
    let has_listed_verb = after_listed_verb.is_some();
    let after_action_verb = after_listed_verb.or_else(|| strip_verb_phrase(label.get(..1)?, words));
    let has_action_verb = after_action_verb.is_some();
    let is_builtin_verb = || !match_leading_verbs(words).is_empty();
    let mut clause = create_clause(match after_action_verb {
        // After a verb that only this action has, "it" can only be the action's target.
        Some(rest) if rest == ["it"] && !is_builtin_verb() => Vec::new(),
        Some(rest) => rest,
        None => words[count_leading_phrase_words("use|put|apply", words)?..].to_vec(),
    });

    let has_target = clause.consume_best_entity_match(|entity| action.on.as_ref() == Some(&entity.key)).is_some();
    let conditions = action.when.list_non_negated_conditions();
    let is_required_item = |key: &str| {
        let mut predicates = conditions.iter().flat_map(|condition| condition.list_predicates());
        predicates.any(|predicate| matches!(predicate, Predicate::Has(item) if item == key))
    };
    let has_tool =
        clause.consume_best_entity_match(|entity| action.with.as_deref() == Some(entity.key.as_str())).is_some()
            || clause.consume_best_entity_match(|entity| is_required_item(&entity.key)).is_some();
    clause.consume_phrases(&label.join("|"));

    // The first word of the label is not enough by itself: "shut up" must not match "Shut the gate".
    let is_verb_match =
        has_listed_verb || (has_action_verb && (has_target || clause.words.iter().all(|word| label.contains(word))));
    // A built-in verb must be followed by the action's target, but a verb that only this action has need not be.
    let has_unique_verb = is_verb_match && !is_builtin_verb();
    let is_intransitive = has_action_verb && action.on.is_none() && action.with.is_none() && clause.words.is_empty();
    if has_unique_verb || (has_tool && action.on.is_none()) {
        let is_action_target =
            |key: &EntityId| world.get_current_place().deeds.values().any(|other| other.on.as_ref() == Some(key));
        clause.consume_best_entity_match(|entity| match entity.category {
            EntityCategory::Exit => true,
            EntityCategory::Scenery => has_target || !is_action_target(&entity.key),
            _ => false,
        });
    }
    let has_other_object = clause.mentions.iter().any(|mention| match mention.get_best_candidate_category() {
        EntityCategory::Item => !clause.is_preceded_by("with|using|from", mention),
        EntityCategory::Scenery => !has_target && !has_tool && !clause.is_fully_consumed(),
        _ => false,
    });
    let is_target_sufficient = has_target && (action.with.is_none() || clause.is_fully_consumed());
    let is_match = has_tool || has_unique_verb || is_intransitive || is_target_sufficient;
    ((is_match && !has_other_object) || words == label).then_some(clause)
}

/// Returns whether the second or last of `words` reverses a particle of the action, as "off" does for "Turn it on".
fn has_opposite_particle(words: &[String], label: &[String], verbs: &[Vec<String>]) -> bool {
    let is_in_action = |particle: &str| label.iter().chain(verbs.iter().flatten()).any(|word| word == particle);
    let is_in_input = |particle: &str| words.get(1).into_iter().chain(words.last()).any(|word| word == particle);
    (OPPOSITE_PARTICLES.into_iter())
        .any(|(particle, opposite)| is_in_input(particle) && !is_in_action(particle) && is_in_action(opposite))
}

/// Removes `verb_phrase` from the start of `words`. Its particle may follow the object.
fn strip_verb_phrase(verb_phrase: &[String], words: &[String]) -> Option<Vec<String>> {
    let (head, tail) = verb_phrase.split_first()?;
    let (first, rest) = words.split_first()?;
    let is_head = first == head || is_inflection_of(first, head) || is_likely_typo_of(first, head);
    if is_head { strip_verb_phrase_remainder(&tail.join(" "), rest) } else { None }
}
