//! The state and keyword counting that all action scores share.

use crate::id::{EntityId, ItemId, PersonId};
use crate::parser::clause::Clause;
use crate::parser::keywords::KeywordSet;
use crate::parser::lexicon::{
    QUESTION_WORDS, count_words_before_negation_or_hedge, is_inflection_of, strip_hypothetical_clause,
};
use crate::parser::mention::{EntityCategory, EntityMatch, Mention};
use crate::parser::mention_finder::MentionFinder;
use crate::parser::questions::is_question;
use crate::protocol::Command;
use crate::rules::World;
use crate::text::{count_leading_phrase_words, split_lowercase_words};

pub struct ScoredCommand {
    pub score: i32,
    pub command: Command,
}

pub struct ActionScorer<'a> {
    pub world: &'a World,
    /// The asserted words outside quotation marks. A word is asserted unless it is in a question, negation or
    /// hypothetical.
    pub action_words: Vec<String>,
    /// The asserted words inside quotation marks.
    pub quoted_words: Vec<String>,
    /// `action_words` followed by `quoted_words`.
    pub asserted_words: Vec<String>,
    /// The mentions in `asserted_words`.
    pub mentions: Vec<Mention>,
    pub scored_commands: Vec<ScoredCommand>,
}

impl<'a> ActionScorer<'a> {
    pub fn new(world: &'a World, action_text: &str, quoted_text: &str) -> ActionScorer<'a> {
        let action_words = extract_asserted_words(action_text);
        let quoted_words = extract_asserted_words(quoted_text);
        let asserted_words = [&action_words[..], &quoted_words].concat();
        // The antecedent of "it" may be in a negated clause: "No need for the sword, so away it goes."
        let all_words = split_lowercase_words(&format!("{action_text} {quoted_text}"));
        let antecedent = Clause::from_words(world, &all_words).consume_entity::<ItemId>().as_ref().map(EntityId::from);
        let mentions = MentionFinder::from_world(world).find_mentions(&asserted_words, antecedent.as_ref());
        ActionScorer { world, action_words, quoted_words, asserted_words, mentions, scored_commands: Vec::new() }
    }

    /// Raises the score of `command` to `score`. A score of 0 or less is ignored.
    pub fn record_score(&mut self, score: i32, command: Command) {
        match self.scored_commands.iter_mut().find(|scored| scored.command == command) {
            Some(scored) => scored.score = scored.score.max(score),
            None if score > 0 => self.scored_commands.push(ScoredCommand { score, command }),
            None => {}
        }
    }

    pub fn list_mentioned_entities(&self, category: EntityCategory) -> Vec<EntityMatch> {
        let candidates = self.mentions.iter().flat_map(|mention| &mention.candidates);
        candidates.filter(|entity| entity.category == category).cloned().collect()
    }

    pub fn is_mentioned(&self, category: EntityCategory, key: &str) -> bool {
        self.list_mentioned_entities(category).iter().any(|entity| entity.key == *key)
    }

    pub fn has_npc_mention(&self) -> bool {
        self.mentions.iter().any(|mention| mention.has_category(EntityCategory::Npc))
    }

    /// Returns the best-matching present NPC that is mentioned, or else the first foe, or else the only NPC present.
    pub fn find_target_npc(&self) -> Option<PersonId> {
        let world = self.world;
        let mentioned_npc = (self.list_mentioned_entities(EntityCategory::Npc).into_iter())
            .filter(|npc| world.find_present_npc_id(&npc.key).is_some())
            .max_by_key(|npc| npc.quality);
        if let Some(npc) = mentioned_npc {
            return npc.to_id();
        }
        let mut present_npcs = world.list_present_npcs();
        let only_npc = present_npcs.next().filter(|_| present_npcs.next().is_none());
        world.list_present_hostile_npcs().next().or(only_npc).cloned()
    }
}

/// Tokenizes `text` without its questions, and without the part of each clause from a negation or hypothetical onward.
fn extract_asserted_words(text: &str) -> Vec<String> {
    let mut asserted_words = Vec::new();
    for sentence in text.split_inclusive(['.', '!', '?', ';']) {
        let words = split_lowercase_words(sentence);
        if is_question(sentence, &words)
            && (count_leading_phrase_words(QUESTION_WORDS, &words).is_some() || words.len() > 6)
        {
            continue;
        }
        let Some(sentence) = strip_hypothetical_clause(sentence) else { continue };
        for clause in sentence.split([',', ':', '—']).flat_map(|part| part.split(" so ")).map(split_lowercase_words) {
            asserted_words.extend_from_slice(&clause[..count_words_before_negation_or_hedge(&clause)]);
        }
    }
    asserted_words
}

/// Counts the phrases in `list` that occur in `words`. The first word of a phrase may be inflected.
pub fn count_keyword_matches(list: &str, words: &[String]) -> i32 {
    let is_in_words = |phrase: &&str| {
        let keyword: Vec<&str> = phrase.split(' ').collect();
        (words.windows(keyword.len()))
            .any(|run| (run[0] == keyword[0] || is_inflection_of(&run[0], keyword[0])) && run[1..] == keyword[1..])
    };
    list.split('|').filter(is_in_words).count() as i32
}

pub fn has_keyword(list: &str, words: &[String]) -> bool {
    count_keyword_matches(list, words) > 0
}

/// Returns 2 for each strong keyword in `words`, plus 1 for each weak one.
pub fn score_keywords(keywords: KeywordSet, words: &[String]) -> i32 {
    2 * count_keyword_matches(keywords.strong, words) + count_keyword_matches(keywords.weak, words)
}
