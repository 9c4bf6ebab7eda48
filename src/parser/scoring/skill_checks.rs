//! Scores skill checks.

use super::scorer::{ActionScorer, has_keyword, score_keywords};
use crate::id::EntityId;
use crate::parser::keywords::{SKILL_CHECK_KEYWORDS, SPOKEN_CHECK_KEYWORDS};
use crate::parser::lexicon::is_hypothetical;
use crate::parser::mention::EntityCategory;
use crate::protocol::{Command, Skill};
use crate::text::{contains_phrase, find_first_phrase_word_index};

pub fn score_skill_checks(
    scorer: &mut ActionScorer,
    action_words: &[String],
    quoted_words: &[String],
    is_question: bool,
) {
    let world = scorer.world;
    let is_negated = !is_question
        && quoted_words.is_empty()
        && find_first_phrase_word_index("dont|not|wont|no need|refuse|never|no way", action_words)
            .is_some_and(|index| index <= 2);
    let is_rules_question = is_question && contains_phrase("would|could you|how does|this game", action_words);
    if is_negated || is_rules_question || is_hypothetical(action_words) {
        return;
    }
    let npc = scorer.find_target_npc();
    let locked_exit = (world.list_visible_exits().map(|(key, _)| key))
        .find(|key| scorer.is_mentioned(EntityCategory::Exit, key) && world.find_exit_lock(key).is_some());
    // A question can request a check of perception or knowledge, but a physical check only with "can I".
    let allows_physical_check = !is_question || contains_phrase("can i|could i", action_words);
    let mut record_check = |skill: Skill, mut score: i32| {
        let target = match skill {
            _ if skill.is_social() || skill == Skill::Insight => {
                if world.list_present_npcs().next().is_none() {
                    return;
                }
                npc.as_ref().map(EntityId::from)
            }
            Skill::Athletics | Skill::Acrobatics | Skill::Lockpicking | Skill::Stealth if !allows_physical_check => {
                return;
            }
            Skill::Athletics | Skill::Acrobatics | Skill::Lockpicking => locked_exit.map(EntityId::from),
            _ => None,
        };
        if score > 0 && locked_exit.is_some() && matches!(skill, Skill::Athletics | Skill::Lockpicking) {
            score += 1;
        }
        scorer.record_score(score, Command::create_skill_check(skill, target));
    };
    for &(skill, keywords) in SKILL_CHECK_KEYWORDS {
        let speech_score = if skill == Skill::Medicine { score_keywords(keywords, quoted_words) } else { 0 };
        record_check(skill, score_keywords(keywords, action_words) + speech_score);
    }
    for &(skill, keywords) in SPOKEN_CHECK_KEYWORDS {
        let weak_keyword_penalty = if has_keyword(keywords.strong, quoted_words) { 0 } else { 1 };
        record_check(skill, score_keywords(keywords, quoted_words) - weak_keyword_penalty);
    }
}
