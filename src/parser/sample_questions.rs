//! Matches what the player says against the sample questions of an imported character card.
//!
//! An authored topic has chosen keywords, but a sample question does not. One shared word is therefore not enough: most
//! of the input's terms must be in the question.

use std::cmp::Reverse;

use crate::adventure::SceneryOrTopic;
use crate::id::{PersonId, TopicId};
use crate::rules::World;
use crate::rules::entity_matcher::is_plural_of;
use crate::text::{is_phrase_in_list, is_stop_word, is_unspaced_script_char, split_lowercase_words};

/// Words that occur in questions on any subject. They support a match, but cannot make one alone.
const GENERIC_WORDS: &str = "favourite|favorite|best|time|day|today|tonight|night|way|thing|things|people|idea|kind|\
    sort|name|good|old|long|far|next|first|last|subject|happened|happen|place|need|help|make|made|see|feel";
/// Particles, pronouns and question words of Chinese, which is matched character by character.
const STOP_CHARACTERS: &str =
    "的了吗嗎呢吧啊呀你您我他她们們是在有什么麼怎样樣为為哪这這那个個最喜欢歡爱愛问問请請关關于於事";

/// Returns the topic of `npc` whose sample question matches `input` best, or the first such topic if several are tied.
pub fn find_topic(world: &World, npc: &PersonId, input: &[String]) -> Option<TopicId> {
    let names = world.get_npc_names(npc).names.join(" ");
    let name_terms = extract_search_terms(&split_lowercase_words(&names));
    let mut input_terms = extract_search_terms(input);
    input_terms.retain(|term| !name_terms.contains(term));
    let scores = world
        .list_available_topics(npc)
        .filter_map(|(key, topic)| Some((score_sample_question_match(topic, input, &input_terms)?, key)));
    scores.min_by_key(|(score, _)| Reverse(*score)).map(|(_, key)| key.clone())
}

/// Counts the `input_terms` that are in the question of `topic`. Returns `None` if they are too few or too generic.
fn score_sample_question_match(topic: &SceneryOrTopic, input: &[String], input_terms: &[String]) -> Option<usize> {
    let mut question = split_lowercase_words(topic.label.as_deref().unwrap_or_default());
    if !question.is_empty() && input.ends_with(&question) {
        return Some(usize::MAX);
    }
    question.extend(topic.aka.iter().flat_map(|phrase| split_lowercase_words(phrase)));
    let question_terms = extract_search_terms(&question);
    let is_shared = |term: &&String| {
        question_terms.iter().any(|other| other == *term || is_plural_of(term, other) || is_plural_of(other, term))
    };
    let shared: Vec<&String> = input_terms.iter().filter(is_shared).collect();
    let is_specific = shared.len() > 1 || shared.iter().any(|term| !is_phrase_in_list(GENERIC_WORDS, term));
    let is_majority = 2 * shared.len() > input_terms.len() || shared.len() >= 4;
    (is_specific && is_majority).then_some(shared.len())
}

/// Returns `words` without stop words. A word in an unspaced script is split into its characters.
fn extract_search_terms(words: &[String]) -> Vec<String> {
    let mut terms = Vec::new();
    for word in words {
        if word.starts_with(is_unspaced_script_char) {
            terms.extend(word.chars().filter(|c| !STOP_CHARACTERS.contains(*c)).map(String::from));
        } else if !is_stop_word(word) {
            terms.push(word.clone());
        }
    }
    terms
}
