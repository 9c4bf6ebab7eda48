//! A verb phrase and the words after it. Tracks which words an interpretation has consumed.

use std::ops::Range;

use super::keywords::GESTURE_NOUNS;
use super::lexicon::{PREPOSITIONS, is_adverb, is_filler_word};
use super::mention::{CategoryId, EntityCategory, EntityMatch, MatchQuality, Mention};
use super::mention_finder::MentionFinder;
use super::numbers::parse_leading_number;
use crate::id::{EntityId, ItemId, PersonId};
use crate::rules::World;
use crate::text::{contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list};

#[derive(Clone, Debug)]
pub struct Clause {
    /// The verb phrase as it is spelled in the lexicon, or empty if there is none.
    pub verb_phrase: &'static str,
    /// The words after the verb phrase.
    pub words: Vec<String>,
    /// The mentions in `words` that have not been consumed.
    pub mentions: Vec<Mention>,
    /// For each word, whether it has been consumed. Filler words and adverbs start as consumed.
    consumed: Vec<bool>,
    /// The word index of the earliest consumed mention.
    pub object_index: Option<usize>,
    /// Whether a consumed mention matched only a descriptor.
    pub has_weak_match: bool,
    /// Whether the words have another equally plausible interpretation.
    pub is_ambiguous: bool,
}

impl Clause {
    pub fn new(
        verb_phrase: &'static str,
        words: Vec<String>,
        finder: &MentionFinder,
        antecedent: Option<&EntityId>,
    ) -> Self {
        Clause {
            verb_phrase,
            mentions: finder.find_mentions(&words, antecedent),
            consumed: words.iter().map(|word| is_filler_word(word) || is_adverb(word)).collect(),
            words,
            object_index: None,
            has_weak_match: false,
            is_ambiguous: false,
        }
    }

    /// Creates a clause with no verb phrase and no antecedent.
    pub fn from_words(world: &World, words: &[String]) -> Self {
        Clause::new("", words.to_vec(), &MentionFinder::from_world(world), None)
    }

    /// Consumes the best mention with a candidate that satisfies `predicate`, and returns that candidate. A noun is
    /// preferred to a pronoun, and a pronoun to a descriptor. A mention with two tied candidates is skipped.
    pub fn consume_best_entity_match(&mut self, predicate: impl Fn(&EntityMatch) -> bool) -> Option<EntityMatch> {
        let matches = self.mentions.iter().enumerate().filter_map(|(index, mention)| {
            let mut candidates = mention.candidates.iter().filter(|entity| predicate(entity));
            let entity = candidates.next()?;
            let rank = (entity.quality == MatchQuality::Descriptor, mention.is_pronoun, index);
            (!candidates.any(|other| entity.is_tied_with(other))).then_some((rank, entity))
        });
        let ((is_descriptor, _, index), entity) = matches.min_by_key(|(rank, _)| *rank)?;
        let entity = entity.clone();
        let word_range = self.mentions.remove(index).word_range;
        if is_descriptor {
            self.has_weak_match = true;
            self.is_ambiguous = true;
        }
        self.object_index = Some(self.object_index.map_or(word_range.start, |index| index.min(word_range.start)));
        self.consume_word_range(word_range);
        Some(entity)
    }

    /// Consumes the best mention of an entity in any of `categories`.
    pub fn consume_entity_in_categories(&mut self, categories: &[EntityCategory]) -> Option<EntityMatch> {
        self.consume_best_entity_match(|entity| categories.contains(&entity.category))
    }

    pub fn consume_entity<Id: CategoryId>(&mut self) -> Option<Id> {
        self.consume_entity_in_categories(&[Id::CATEGORY])?.to_id()
    }

    pub fn consume_entity_if<Id: CategoryId>(&mut self, predicate: impl Fn(&Id) -> bool) -> Option<Id> {
        self.consume_best_entity_match(|entity| entity.to_id().is_some_and(|id| predicate(&id)))?.to_id()
    }

    pub fn consume_present_npc(&mut self, world: &World) -> Option<PersonId> {
        self.consume_entity_if::<PersonId>(|npc| world.is_npc_present(npc))
    }

    pub fn consume_carried_item(&mut self, world: &World) -> Option<ItemId> {
        self.consume_entity_if::<ItemId>(|item| world.find_carried_item_location(item).is_some())
    }

    /// Consumes a list of entities joined by "and", such as "the key and the rope", and returns their distinct keys.
    pub fn consume_entity_list<Id: CategoryId>(&mut self, predicate: impl Fn(&Id) -> bool) -> Vec<Id> {
        let mut keys = Vec::new();
        while let Some(key) = self.consume_entity_if(&predicate) {
            if !keys.contains(&key) {
                keys.push(key);
            }
            if !self.mentions.iter().any(|mention| !mention.is_pronoun && self.is_preceded_by("and", mention)) {
                break;
            }
        }
        keys
    }

    /// Consumes every occurrence of a phrase in `list`. Returns whether there was one.
    pub fn consume_phrases(&mut self, list: &str) -> bool {
        let mut has_match = false;
        for index in 0..self.words.len() {
            if let Some(word_count) = count_leading_phrase_words(list, &self.words[index..]) {
                self.consume_word_range(index..index + word_count);
                has_match = true;
            }
        }
        has_match
    }

    /// Consumes the first number. A bare "one" has the lowest priority, because it may be a pronoun: "the tall one".
    pub fn consume_number(&mut self) -> Option<u32> {
        let (index, number) = (0..self.words.len())
            .filter_map(|index| Some((index, parse_leading_number(&self.words[index..])?)))
            .min_by_key(|(index, number)| number.word_count == 1 && self.words[*index] == "one")?;
        self.consume_word_range(index..index + number.word_count);
        Some(number.value)
    }

    pub fn consume_word_range(&mut self, word_range: Range<usize>) {
        self.consumed[word_range].fill(true);
    }

    /// Consumes all words and mentions from the first phrase in `list` onward, as free text such as a topic.
    pub fn consume_words_from_phrase_onward(&mut self, list: &str) {
        if let Some(index) = find_first_phrase_word_index(list, &self.words) {
            self.consumed[index..].fill(true);
            self.mentions.retain(|mention| mention.word_range.start < index);
        }
    }

    /// Returns whether a phrase in `list` occurs in `words`. Consumes nothing.
    pub fn contains_phrase(&self, list: &str) -> bool {
        contains_phrase(list, &self.words)
    }

    pub fn has_verb_in(&self, list: &str) -> bool {
        is_phrase_in_list(list, self.verb_phrase)
    }

    /// Returns whether the word before `mention`, ignoring determiners, is in `list`.
    pub fn is_preceded_by(&self, list: &str, mention: &Mention) -> bool {
        self.words[..mention.word_range.start]
            .iter()
            .rfind(|word| !is_phrase_in_list("the|a|an|one|my|that|this|his|her|some", word))
            .is_some_and(|word| is_phrase_in_list(list, word))
    }

    /// Returns whether the first unconsumed mention is preceded by a word in `list`.
    pub fn is_first_mention_preceded_by(&self, list: &str) -> bool {
        self.mentions.first().is_some_and(|mention| self.is_preceded_by(list, mention))
    }

    /// Returns whether every word is consumed or belongs to an optional mention: a pronoun, the current place, or the
    /// object of a preposition.
    pub fn is_fully_consumed(&self) -> bool {
        let is_optional = |mention: &Mention| {
            mention.is_pronoun
                || mention.get_best_candidate_category() == EntityCategory::CurrentPlace
                || self.is_preceded_by(PREPOSITIONS, mention)
                || !self.consumed[mention.word_range.clone()].contains(&false)
        };
        self.mentions.iter().all(is_optional)
            && (0..self.words.len()).all(|index| self.is_word_consumed_or_in_mention(index))
    }

    /// Returns whether every word and every mention is consumed, and the interpretation is unambiguous.
    pub fn is_exact_match(&self) -> bool {
        self.is_fully_consumed() && self.mentions.is_empty() && !self.is_ambiguous
    }

    /// Returns whether the word at `index` is consumed or is part of a mention.
    fn is_word_consumed_or_in_mention(&self, index: usize) -> bool {
        self.consumed[index] || self.mentions.iter().any(|mention| mention.word_range.contains(&index))
    }

    /// Returns the index of the first word that is not consumed.
    pub fn find_first_unconsumed_word_index(&self) -> Option<usize> {
        self.consumed.iter().position(|is_consumed| !is_consumed)
    }

    /// Returns whether the clause is unambiguous, and any unconsumed words are in a modifier after the object, such as
    /// "with a grin". If `needs_confirmation` is set, "off", "over" and "into" do not start a modifier.
    pub fn is_close_match(&self, needs_confirmation: bool) -> bool {
        if self.is_ambiguous {
            return false;
        }
        let Some(unmatched_index) = self.find_first_unconsumed_word_index() else { return true };
        let starts_modifier = |word: &String| {
            let may_change_meaning = needs_confirmation && is_phrase_in_list("off|over|into", word);
            (is_phrase_in_list(PREPOSITIONS, word) && !may_change_meaning)
                || is_phrase_in_list("so|because|until|till|while|as|like|that|about", word)
        };
        let Some(modifier_index) = self.words[..=unmatched_index].iter().rposition(starts_modifier) else {
            return false;
        };
        self.object_index.is_none_or(|index| index < modifier_index)
            && unmatched_index - modifier_index <= 2
            && !self.has_unmatched_of_phrase()
    }

    /// Returns whether the object is followed by "of" and an unknown word. "The potion of flying" is a different
    /// potion.
    pub fn has_unmatched_of_phrase(&self) -> bool {
        let (Some(object_index), Some(unmatched_index)) = (self.object_index, self.find_first_unconsumed_word_index())
        else {
            return false;
        };
        unmatched_index > 1
            && self.words[unmatched_index - 1] == "of"
            && (object_index + 1..=object_index + 3).contains(&unmatched_index)
    }

    /// Returns whether an unknown adjective precedes the object. "The mana potion" is a different potion, but "the
    /// whole potion" is not.
    pub fn has_unmatched_adjective(&self) -> bool {
        let Some(index) = self.object_index.and_then(|index| index.checked_sub(1)) else { return false };
        !self.consumed[index]
            && !is_phrase_in_list("whole|entire|last|only|small|tiny|red|trusty|precious|damn|old", &self.words[index])
    }

    /// Returns whether the direct object is a gesture, as in "shoot him a grin" or "rest my elbows".
    pub fn has_gesture_object(&self) -> bool {
        let direct_object_end =
            self.words.iter().take_while(|word| !is_phrase_in_list(PREPOSITIONS, word) && *word != "and").count();
        (1..direct_object_end).any(|index| {
            is_phrase_in_list(GESTURE_NOUNS, &self.words[index])
                && !self.is_word_consumed_or_in_mention(index)
                && contains_phrase("a|an|my|the", &self.words[index.saturating_sub(3)..index])
        })
    }
}
