//! Matches the start of a clause against the verb phrases of the lexicon.

use super::lexicon::{PARTICLES, PREPOSITIONS, is_inflection_of, is_likely_typo_of};
use super::verbs::{VERBS, Verb};
use crate::sort::Sort;
use crate::text::{count_leading_phrase_words, is_phrase_in_list};

pub struct VerbMatch {
    pub verb: Verb,
    /// The verb phrase as it is spelled in the lexicon.
    pub phrase: &'static str,
    /// The input words that are not part of the verb phrase.
    pub rest: Vec<String>,
}

/// Returns every verb phrase that `words` starts with, longest first. Typos are accepted only if nothing else matches.
pub fn match_leading_verbs(words: &[String]) -> Vec<VerbMatch> {
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    let matches = match_verb_phrases_by_first_word(rest, &|head| first == head || is_inflection_of(first, head));
    if !matches.is_empty() {
        return matches;
    }
    // Adding a new letter to a short verb usually makes a different word: "splash" from "slash", "creepy" from "creep".
    let is_different_word =
        |head: &str| first.len() > head.len() && head.len() < 6 && first.chars().any(|c| !head.contains(c));
    match_verb_phrases_by_first_word(rest, &|head| is_likely_typo_of(first, head) && !is_different_word(head))
}

/// Returns the verb phrases whose first word satisfies `is_head`, and whose other words are in `following_words`.
fn match_verb_phrases_by_first_word(following_words: &[String], is_head: &dyn Fn(&str) -> bool) -> Vec<VerbMatch> {
    let mut matches = Vec::new();
    for &(verb, phrases) in VERBS.iter() {
        for phrase in phrases.split('|') {
            let (head, tail) = phrase.split_once(' ').unwrap_or((phrase, ""));
            if is_head(head)
                && let Some(rest) = strip_verb_phrase_remainder(tail, following_words)
            {
                matches.push(VerbMatch { verb, phrase, rest });
            }
        }
    }
    matches.sort_stable_by_key(|verb_match| verb_match.rest.len());
    matches
}

/// Removes `tail`, a verb phrase without its first word, from the start of `words`. A particle may also follow the
/// object, as in "pick the key up". Returns `None` if `tail` is absent.
pub fn strip_verb_phrase_remainder(tail: &str, words: &[String]) -> Option<Vec<String>> {
    if tail.is_empty() {
        return Some(words.to_vec());
    }
    if let Some(word_count) = count_leading_phrase_words(tail, words) {
        return Some(words[word_count..].to_vec());
    }
    let index = words.iter().take(5).position(|word| word == tail)?;
    // In "put the key on the table", "on" has its own object, so it is a preposition rather than a particle.
    let has_object = words
        .get(index + 1)
        .is_some_and(|next| !is_phrase_in_list(PREPOSITIONS, next) && !is_phrase_in_list("and|again|now|first", next));
    (is_phrase_in_list(PARTICLES, tail) && !has_object).then(|| [&words[..index], &words[index + 1..]].concat())
}
