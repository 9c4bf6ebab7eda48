//! The state and limits that the strict and fallback parsers share.

use super::clause::Clause;
use super::intent::Intent;
use crate::actions::get_direct_object;
use crate::id::{EntityId, ItemId, PersonId};
use crate::rules::{CommandSource, Dice, World, apply_event, preview_batch};
use crate::text::split_lowercase_words;

/// Input with more clauses than this is treated as prose rather than a list of commands.
pub const MAX_CLAUSE_COUNT: usize = 10;
/// Limits the search for a verb in a clause, whose time is quadratic in the word count.
pub const MAX_CLAUSE_WORD_COUNT: usize = 40;

/// A copy of the world as it will be when the current clause is executed.
#[derive(Clone)]
pub struct ParseContext<'a> {
    pub world: World,
    /// The entity that "it" refers to.
    pub antecedent: Option<EntityId>,
    pub dice: &'a dyn Dice,
}

impl ParseContext<'_> {
    /// Returns the context for the next clause, after `intents`, which were parsed from `words`, have been executed.
    pub fn simulate_intents(&self, words: &[String], intents: &[Intent]) -> Self {
        let mut next = self.clone();
        let mut clause = Clause::from_words(&self.world, words);
        if let Some(npc) = clause.consume_entity::<PersonId>() {
            next.world.focused_npc = Some(npc);
        }
        if let Some(item) = clause.consume_entity::<ItemId>() {
            next.antecedent = Some(EntityId::from(&item));
        }
        for intent in intents {
            let Intent::Batch(batch) = intent else { continue };
            if let Some(object) = batch.commands.iter().find_map(get_direct_object) {
                next.antecedent = Some(object);
            }
            for event in &preview_batch(&next.world, CommandSource::Player, batch, &[], self.dice).events {
                apply_event(&mut next.world, event);
            }
        }
        next
    }
}

/// Splits `text` at punctuation, "and" and "then", and returns the words of each non-empty segment.
pub fn split_into_clause_segments(text: &str) -> Vec<Vec<String>> {
    let mut segments = Vec::new();
    for part in text.split(['.', ',', ';', ':', '!', '?', '—', '\n']) {
        for segment in split_lowercase_words(part).split(|word| word == "and" || word == "then") {
            if !segment.is_empty() {
                segments.push(segment.to_vec());
            }
        }
    }
    segments
}
