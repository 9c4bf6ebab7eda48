//! Parses the player's text into commands, without a model.
//!
//! [`parse_input`] normalizes the text and tries the strict parser, which succeeds only if it consumes every word.
//! Otherwise the fallback parser searches for verbs anywhere in the text and scores actions by keywords.

mod clause;
mod combat;
mod context;
mod custom_actions;
mod dialogue;
mod durations;
mod entity_spans;
mod entity_vocabulary;
mod fallback;
mod input;
mod intent;
mod items;
mod keywords;
mod lexicon;
mod mention;
mod mention_finder;
mod meta_command;
mod movement;
mod name_index;
mod normalize;
mod numbers;
mod questions;
mod redundancy;
mod refusals;
mod sample_questions;
mod scoring;
mod skill_checks;
mod strict;
mod verb_handlers;
mod verb_phrases;
mod verb_scan;
mod verbs;

pub use dialogue::{create_unknown_topic_talk_intent, has_authored_answer};
pub use entity_spans::{EntitySpan, find_entity_spans};
pub use input::{ObjectRequest, is_possible_equipment_request, parse_input, parse_take_or_look_request};
pub use intent::{Intent, ParseResult, ScoredIntents};
pub use lexicon::is_lexicon_word;
pub use meta_command::{MetaCommand, RULE_EXPLANATIONS};
pub use name_index::NameIndex;
pub use questions::{parse_rules_or_status_question, strip_out_of_character_marker};
pub use scoring::MIN_GUESS_SCORE;
