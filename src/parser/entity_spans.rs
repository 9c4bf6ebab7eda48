//! Finds entity names in narration, so that the page can render them as links.

use std::ops::Range;

use super::mention::{EntityCategory, EntityMatch, MatchQuality};
use super::name_index::NameIndex;
use crate::actions::format_entity_noun_phrase;
use crate::id::EntityId;
use crate::rules::World;
use crate::rules::entity_matcher::{MatchTier, Tolerance, matches_name};
use crate::sort::Sort;
use crate::text::split_lowercase_words;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntitySpan {
    pub byte_range: Range<usize>,
    pub key: EntityId,
}

/// Returns one span for each entity in `text`, in text order: the first use of its display name, or else of an alias.
pub fn find_entity_spans(world: &World, name_index: &NameIndex, text: &str) -> Vec<EntitySpan> {
    let byte_ranges = find_word_byte_ranges(text);
    let words: Vec<String> =
        byte_ranges.iter().map(|range| split_lowercase_words(&text[range.clone()]).concat()).collect();
    let mut display_name_spans = Vec::new();
    let mut alias_spans = Vec::new();
    for mention in name_index.find_mentions(&words) {
        let EntityMatch { category, key, quality } = mention.candidates[0].clone();
        let Range { start, end } = mention.word_range;
        let display_name = split_lowercase_words(&format_entity_noun_phrase(world, &key));
        let is_display_name =
            matches_name(&words[start..end], &display_name, MatchTier::SuffixOfName, Tolerance::Exact);
        let is_link = match category {
            EntityCategory::Item => is_display_name && world.list_hero_items().all(|(_, item)| item != key.as_str()),
            EntityCategory::Exit => is_display_name,
            EntityCategory::Npc | EntityCategory::Scenery => is_display_name || quality == MatchQuality::FullName,
            _ => false,
        };
        if is_link {
            let list = if is_display_name { &mut display_name_spans } else { &mut alias_spans };
            list.push(EntitySpan { byte_range: byte_ranges[start].start..byte_ranges[end - 1].end, key });
        }
    }
    let mut spans: Vec<EntitySpan> = Vec::new();
    for span in display_name_spans.into_iter().chain(alias_spans) {
        if spans.iter().all(|other| other.key != span.key) {
            spans.push(span);
        }
    }
    spans.sort_stable_by_key(|span| span.byte_range.start);
    spans
}

fn find_word_byte_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut offset = 0;
    for part in text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '’' && c != '\'') {
        let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
        if !word.is_empty() {
            ranges.push(offset..offset + word.len());
        }
        offset += part.len();
    }
    ranges
}
