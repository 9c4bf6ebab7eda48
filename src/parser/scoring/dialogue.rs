//! Scores an indirect request for an NPC's name.

use super::scorer::ActionScorer;
use crate::parser::mention::{EntityCategory, Mention};
use crate::parser::mention_finder::MentionFinder;
use crate::protocol::Command;
use crate::text::{contains_phrase, find_first_phrase_word_index, is_phrase_in_list};

const NAME_REQUEST_SCORE: i32 = 3;

pub fn score_name_request(scorer: &mut ActionScorer, action_words: &[String], quoted_words: &[String]) {
    let words = [action_words, quoted_words].concat();
    let Some(name_index) = find_first_phrase_word_index("name", &words) else { return };
    let is_request =
        contains_phrase("ask|asks|what|whats|fishing|learn|know|get|find out|tell me|have a|got a", &words);
    let is_negated = contains_phrase("dont|not|never|if", action_words) || contains_phrase("dont", quoted_words);
    if !is_request || is_negated {
        return;
    }
    let mentions = MentionFinder::from_world(scorer.world).find_mentions(&words, None);
    // The owner of the name is the mention that ends at most 2 words before "name".
    let owner_category = (mentions.iter())
        .rfind(|mention| {
            !mention.is_pronoun && (mention.word_range.end..=mention.word_range.end + 2).contains(&name_index)
        })
        .map(Mention::get_best_candidate_category);
    let has_other_owner = words[..name_index].last().is_some_and(|previous| {
        let is_unknown_possessive = previous.ends_with('s') && previous != "his" && owner_category.is_none();
        is_unknown_possessive || is_phrase_in_list("my|the|in|by", previous)
    });
    if has_other_owner || owner_category.is_some_and(|category| category != EntityCategory::Npc) {
        return;
    }
    let mentioned_npc = (mentions.iter())
        .filter(|mention| mention.has_category(EntityCategory::Npc))
        .min_by_key(|mention| mention.is_pronoun)
        .and_then(|mention| mention.candidates.iter().find(|entity| entity.category == EntityCategory::Npc));
    if let Some(npc) = mentioned_npc.and_then(|npc| npc.to_id()).or_else(|| scorer.find_target_npc()) {
        scorer.record_score(NAME_REQUEST_SCORE, Command::Reveal(npc));
    }
}
