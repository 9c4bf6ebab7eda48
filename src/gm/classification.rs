//! Combines a small model's classification of the input with the parser's candidates.

use super::prompt::examples::{LOOK_CATEGORY, NO_ACTION_CATEGORY, TALK_CATEGORY};
use crate::actions;
use crate::parser::{self, Intent, MIN_GUESS_SCORE, ParseResult, ScoredIntents};
use crate::protocol::Command;
use crate::rules::World;
use crate::text::split_lowercase_words;

/// The score that the model's answer adds to a parser candidate.
const MODEL_VOTE_WEIGHT: i32 = 2;

/// `answer` is a vote for an available action of that category, if the parser scored the action or the input names its
/// object.
pub(super) fn select_intents_with_model_vote(world: &World, parse_result: &ParseResult, answer: &str) -> Vec<Intent> {
    let is_chosen = |category: &str| split_lowercase_words(category) == split_lowercase_words(answer);
    let mentioned_commands = actions::list_actions_for_entities(world, &parse_result.mentioned_entities)
        .into_iter()
        .map(|action| action.command);
    // A small model classifies any mention of an NPC as a skill check or a request for their name, so those commands
    // also need a parser score. So does a command that needs confirmation.
    let mentioned_commands = mentioned_commands.filter(|command| {
        !matches!(command, Command::Check { .. } | Command::Reveal(_)) && !actions::needs_confirmation(world, command)
    });
    let mut candidates = parse_result
        .candidates
        .iter()
        .cloned()
        .chain(mentioned_commands.map(|command| ScoredIntents { score: 0, intents: vec![command.into()] }));
    let chosen = candidates.find(|ScoredIntents { intents, .. }| {
        intents.iter().flat_map(Intent::get_commands).filter_map(actions::get_action_category).any(is_chosen)
    });
    let best_score = parse_result.candidates.first().map_or(0, |best| best.score);
    let is_weak_risky_guess = best_score == MIN_GUESS_SCORE
        && parse_result
            .intents
            .iter()
            .flat_map(Intent::get_commands)
            .any(|command| actions::needs_confirmation(world, command));
    match chosen {
        Some(ScoredIntents { score, intents }) if score + MODEL_VOTE_WEIGHT > best_score => intents,
        _ if is_weak_risky_guess && [TALK_CATEGORY, LOOK_CATEGORY, NO_ACTION_CATEGORY].into_iter().any(is_chosen) => {
            parse_result.fallback_intents.clone()
        }
        _ if parse_result.intents.is_empty() && is_chosen(TALK_CATEGORY) => {
            parser::create_unknown_topic_talk_intent(world).into_iter().collect()
        }
        _ => parse_result.intents.clone(),
    }
}
