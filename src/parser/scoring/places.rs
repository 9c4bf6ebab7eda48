//! Scores movement and the custom actions of the current place.

use super::scorer::{ActionScorer, count_keyword_matches, has_keyword, score_keywords};
use crate::adventure::{CustomAction, Direction};
use crate::id::{EntityId, PlaceId};
use crate::parser::keywords::{LEAVE_KEYWORDS, MOVE_KEYWORDS, OBSERVATION_WORDS};
use crate::parser::mention::{MatchQuality, Mention};
use crate::parser::movement::find_exit_for_leave_command;
use crate::protocol::Command;

pub fn score_movement(scorer: &mut ActionScorer) {
    let world = scorer.world;
    let words = &scorer.action_words.clone();
    let mut keyword_score = score_keywords(MOVE_KEYWORDS, words);
    if has_keyword(OBSERVATION_WORDS, words) {
        keyword_score -= 2;
    }
    let unquoted_mentions: Vec<Mention> =
        scorer.mentions.iter().filter(|mention| mention.word_range.end <= words.len()).cloned().collect();
    for mention in unquoted_mentions {
        for entity in &mention.candidates {
            let Some(to) = entity.to_id::<PlaceId>() else { continue };
            let mut score = keyword_score
                + match entity.quality {
                    // A pronoun, or a bare "up" or "down", seldom refers to an exit.
                    _ if mention.is_pronoun => -2,
                    MatchQuality::FullName => 1,
                    MatchQuality::HeadNoun => 0,
                    MatchQuality::Descriptor => -1,
                };
            // A long description of an action at a blocked exit is more likely a skill check.
            let exit = world.find_visible_exit(&to);
            if words.len() > 9 && exit.is_some_and(|exit| world.find_exit_barrier(&to, exit).is_some()) {
                score -= 2;
            }
            scorer.record_score(score, Command::Move(to));
        }
    }
    for (direction, keywords) in [
        (Direction::Down, "below|beneath|underground|down there|down i go|down we go"),
        (Direction::Up, "above|overhead|up there|up i go|up we go"),
    ] {
        if has_keyword(keywords, words)
            && let Some((destination, _)) = world.list_visible_exits().find(|(_, exit)| exit.dir == Some(direction))
        {
            scorer.record_score(keyword_score, Command::Move(destination.clone()));
        }
    }
    if let Some(destination) = find_exit_for_leave_command(world) {
        scorer.record_score(score_keywords(LEAVE_KEYWORDS, words), Command::Move(destination.clone()));
    }
}

pub fn score_custom_actions(scorer: &mut ActionScorer) {
    for (key, action) in scorer.world.list_custom_actions() {
        scorer.record_score(score_custom_action(scorer, action), Command::Do(key.clone()));
    }
}

fn score_custom_action(scorer: &ActionScorer, action: &CustomAction) -> i32 {
    let words = &scorer.action_words;
    let verb_count = count_keyword_matches(&action.verbs.join("|").to_lowercase(), words);
    let objects = action.on.iter().cloned().chain(action.with.iter().map(EntityId::from));
    let object_count = objects.filter(|key| is_entity_mentioned_unambiguously(scorer, key)).count() as i32;
    let mut score = verb_count + object_count - 2 * count_keyword_matches(OBSERVATION_WORDS, words);
    // A mention of an NPC, with no verb or tool, does not indicate which action is meant.
    let is_only_npc_mention = verb_count == 0
        && object_count < 2
        && action.on.as_ref().is_some_and(|key| scorer.world.find_present_npc_id(key).is_some());
    if object_count > 0 && !is_only_npc_mention && words.len() > 4 && scorer.world.can_perform_custom_action(action) {
        score += 1;
    }
    score
}

/// Returns whether a mention refers to `key` with no tie. With two levers, "the lever" refers to neither.
fn is_entity_mentioned_unambiguously(scorer: &ActionScorer, key: &EntityId) -> bool {
    scorer.mentions.iter().any(|Mention { candidates, .. }| {
        let entity = candidates.iter().find(|entity| entity.key == *key);
        entity.is_some_and(|entity| !candidates.iter().any(|other| entity.is_tied_with(other)))
    })
}
