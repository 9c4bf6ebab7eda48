//! A sentence of model prose, tokenized for validation.

use std::ops::Range;

use crate::id::PersonId;
use crate::rules::World;
use crate::rules::entity_matcher::{Tolerance, find_name_range};
use crate::text::sentences::mark_quoted_chars;
use crate::text::{contains_phrase, find_first_phrase_word_index, split_lowercase_words};

/// A phrase that follows one of these is negated, hypothetical or a simile.
pub const HEDGE_PHRASES: &str = "not|never|no|nor|nearly|almost|would|could|might|if|like|as if|as though|than|before|without|\
    fail|fails|try|tries|trying|hoping|aiming|meaning|ready to|about to|threatens|doesnt|dont|cannot|cant|wont|isnt|\
    instead of|far from|half";
/// How many words before a phrase are searched for a hedge.
const HEDGE_WINDOW_WORD_COUNT: usize = 5;

pub struct Sentence<'a> {
    pub text: &'a str,
    /// The words outside quotation marks.
    pub narrated_words: Vec<String>,
    pub quoted_words: Vec<String>,
}

impl Sentence<'_> {
    pub fn new(text: &str) -> Sentence<'_> {
        let tokenize_part = |is_quoted| {
            let characters = mark_quoted_chars(text)
                .map(|scanned| if scanned.is_quoted == is_quoted { scanned.character } else { ' ' });
            split_lowercase_words(&characters.collect::<String>())
        };
        Sentence { text, narrated_words: tokenize_part(false), quoted_words: tokenize_part(true) }
    }

    /// Whether one of `phrases` occurs outside quotation marks.
    pub fn has_phrase_outside_quotes(&self, phrases: &str) -> bool {
        contains_phrase(phrases, &self.narrated_words)
    }

    /// Whether one of `phrases` occurs outside quotation marks, and the first occurrence does not follow a hedge.
    pub fn has_unhedged_phrase(&self, phrases: &str) -> bool {
        find_first_phrase_word_index(phrases, &self.narrated_words).is_some_and(|index| {
            !contains_phrase(HEDGE_PHRASES, &self.narrated_words[index.saturating_sub(HEDGE_WINDOW_WORD_COUNT)..index])
        })
    }

    /// The range of `narrated_words` that first names `npc`.
    pub fn find_npc_mention(&self, world: &World, npc: &PersonId) -> Option<Range<usize>> {
        let mut names: Vec<Vec<String>> =
            world.get_npc_names(npc).names.iter().take(2).map(|name| split_lowercase_words(name)).collect();
        if let Some(role_noun) = get_last_word(&world.get_npc(npc).role) {
            names.push(vec![role_noun]);
        }
        find_name_range(&self.narrated_words, &names, Tolerance::TrailingS)
    }
}

/// The last word of `name` in lower case, which is usually its head noun.
pub fn get_last_word(name: &str) -> Option<String> {
    split_lowercase_words(name).pop()
}
