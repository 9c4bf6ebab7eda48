//! Decides whether words refer to an entity. The parser, name resolution, the journal, implicit items and the narration
//! validator all use these names and comparisons, each with its own [`MatchTier`] and [`Tolerance`].
//!
//! The `list_known_*` methods return only entities that the hero knows of, so a match never reveals a secret.

use std::ops::Range;

use super::event::ItemLocation;
use super::world::World;
use crate::id::{EntityId, ItemId, PersonId};
use crate::text::{is_within_typo_distance, split_lowercase_words};

/// An entity's key, and the names that refer to it. The primary name is first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntityNames {
    pub key: EntityId,
    pub names: Vec<String>,
}

/// How much of a name must match, and where. The examples are for the name "rusty iron key".
#[derive(Clone, Copy, Debug)]
pub enum MatchTier {
    /// The words equal the name. Both are compared as single strings, so a typo may be a missing space.
    Equal,
    /// The words contain the name as a consecutive run: "take the rusty iron key".
    ContainsName,
    /// The words contain each word of the name, in any order: "the iron key is rusty".
    ContainsAllWords,
    /// The words contain the last word of the name: "take the key".
    ContainsHeadNoun,
    /// Each of the words is in the name: "rusty key".
    PartOfName,
    /// The name ends with the words: "iron key".
    SuffixOfName,
}

/// How a word may differ from a word of a name, and still match it.
#[derive(Clone, Copy, Debug)]
pub enum Tolerance {
    Exact,
    /// The word may have an extra "s". This covers possessives, because tokenization deletes apostrophes.
    TrailingS,
    /// The word may have an extra "s", or "ves" in place of "f".
    Plural,
    /// The word may have any extra suffix.
    AnySuffix,
    /// Either word may be a regular plural of the other, or the word may be derived, as "rusted" is from "rusty".
    Inflection,
    /// The word may be within the edit distance of [`is_within_typo_distance`].
    Typo,
    /// A comparison of `(word, name_word)` that needs data from a higher layer, such as the parser's lexicon.
    Custom(fn(&str, &str) -> bool),
}

impl Tolerance {
    pub fn is_match(self, word: &str, name_word: &str) -> bool {
        match self {
            Tolerance::Exact => word == name_word,
            Tolerance::TrailingS => word == name_word || word.strip_suffix('s') == Some(name_word),
            Tolerance::Plural => {
                Tolerance::TrailingS.is_match(word, name_word) || word.replace("ves", "f") == name_word
            }
            Tolerance::AnySuffix => word.starts_with(name_word),
            // The parser compares every word with every name, and most pairs differ in their first byte.
            Tolerance::Inflection => word.bytes().next() == name_word.bytes().next() && is_inflection(word, name_word),
            Tolerance::Typo => is_within_typo_distance(word, name_word),
            Tolerance::Custom(compare_words) => compare_words(word, name_word),
        }
    }
}

fn is_inflection(word: &str, name_word: &str) -> bool {
    // "Step" is a common verb, so it does not match the name "steps".
    word == name_word
        || is_plural_of(word, name_word)
        || (is_plural_of(name_word, word) && word != "step")
        || is_ed_or_ing_form(word, name_word)
}

pub fn is_plural_of(word: &str, singular: &str) -> bool {
    singular.len() > 2
        && word
            .strip_prefix(singular)
            .is_some_and(|suffix| suffix == "s" || (suffix == "es" && singular.ends_with(['s', 'x', 'h'])))
}

/// Returns whether `word` is an "-ed" or "-ing" form of `base`: "rusted" of "rusty", or "shielding" of "shield".
fn is_ed_or_ing_form(word: &str, base: &str) -> bool {
    base.len() > 4
        && (base.strip_suffix('y').is_some_and(|stem| word.strip_suffix("ed") == Some(stem))
            || word.strip_suffix("ing") == Some(base))
}

/// Returns whether `words` matches `name` at `tier`. Both are tokenized. An empty `name` is never contained in `words`.
pub fn matches_name(words: &[String], name: &[String], tier: MatchTier, tolerance: Tolerance) -> bool {
    let is_in_words = |name_word: &String| words.iter().any(|word| tolerance.is_match(word, name_word));
    let is_in_name = |word: &String| name.iter().any(|name_word| tolerance.is_match(word, name_word));
    match tier {
        MatchTier::Equal => tolerance.is_match(&words.join(" "), &name.join(" ")),
        MatchTier::ContainsName => (0..words.len()).any(|index| starts_with_name(&words[index..], name, tolerance)),
        MatchTier::ContainsAllWords => !name.is_empty() && name.iter().all(is_in_words),
        MatchTier::ContainsHeadNoun => name.last().is_some_and(is_in_words),
        MatchTier::PartOfName => words.iter().all(is_in_name),
        MatchTier::SuffixOfName => {
            name.len().checked_sub(words.len()).is_some_and(|start| starts_with_name(words, &name[start..], tolerance))
        }
    }
}

fn starts_with_name(words: &[String], name: &[String], tolerance: Tolerance) -> bool {
    !name.is_empty()
        && words.len() >= name.len()
        && words.iter().zip(name).all(|(word, name_word)| tolerance.is_match(word, name_word))
}

/// Returns the first range of `words` that matches one of `names`. At the same index, the earlier name is preferred.
pub fn find_name_range(words: &[String], names: &[Vec<String>], tolerance: Tolerance) -> Option<Range<usize>> {
    (0..words.len()).find_map(|index| {
        let name = names.iter().find(|name| starts_with_name(&words[index..], name, tolerance))?;
        Some(index..index + name.len())
    })
}

/// Returns the key of the candidate that `query` refers to. The first tier with any match decides, and the result is
/// `None` if two different keys match at that tier.
pub fn find_best_matching_entity_key<'a>(query: &str, candidates: &'a [EntityNames]) -> Option<&'a EntityId> {
    const TIERS: [(MatchTier, Tolerance); 4] = [
        (MatchTier::Equal, Tolerance::Exact),
        (MatchTier::PartOfName, Tolerance::Exact),
        (MatchTier::Equal, Tolerance::Typo),
        (MatchTier::PartOfName, Tolerance::Typo),
    ];
    if let Some(candidate) = candidates.iter().find(|candidate| candidate.key == query) {
        return Some(&candidate.key);
    }
    let query_words = tokenize_without_determiners(query);
    if query_words.is_empty() {
        return None;
    }
    for (tier, tolerance) in TIERS {
        let is_match = |name: &str| matches_name(&query_words, &tokenize_without_determiners(name), tier, tolerance);
        let mut matches = candidates
            .iter()
            .filter(|candidate| is_match(&candidate.key) || candidate.names.iter().any(|name| is_match(name)));
        if let Some(first) = matches.next() {
            return matches.all(|other| other.key == first.key).then_some(&first.key);
        }
    }
    None
}

fn tokenize_without_determiners(text: &str) -> Vec<String> {
    split_lowercase_words(text).into_iter().filter(|word| !matches!(word.as_str(), "the" | "a" | "an" | "my")).collect()
}

impl EntityNames {
    fn new(key: impl Into<EntityId>, names: &[&str], aliases: &[String]) -> EntityNames {
        let names = names.iter().copied().map(String::from).chain(aliases.iter().cloned());
        EntityNames { key: key.into(), names: names.collect() }
    }

    /// Returns whether `words` matches any of the entity's names at `tier`.
    pub fn matches_words(&self, words: &[String], tier: MatchTier, tolerance: Tolerance) -> bool {
        self.names.iter().any(|name| matches_name(words, &split_lowercase_words(name), tier, tolerance))
    }
}

impl World {
    /// Returns the NPC's role, then their name if the hero knows it, then their aliases.
    pub fn get_npc_names(&self, key: &PersonId) -> EntityNames {
        let npc = self.get_npc(key);
        let mut names = vec![npc.role.clone()];
        if let Some(name) = self.get_known_npc_name(key) {
            names.push(name.into());
        }
        names.extend_from_slice(&npc.aka);
        EntityNames { key: key.into(), names }
    }

    pub fn get_item_names(&self, key: &ItemId) -> EntityNames {
        let item = self.get_item(key);
        EntityNames::new(key, &[&item.name], &item.aka)
    }

    pub fn list_known_npcs(&self) -> Vec<EntityNames> {
        self.list_visible_npcs().map(|(key, _)| self.get_npc_names(key)).collect()
    }

    /// Lists the items that the hero has, that are on the floor, that are for sale here, or that the hero has lent.
    pub fn list_known_items(&self) -> Vec<EntityNames> {
        let items_for_sale =
            self.list_present_npcs().flat_map(|npc| self.list_items_at(&ItemLocation::Stall(npc.clone())));
        self.list_hero_items()
            .map(|(_, key)| key)
            .chain(self.list_floor_items())
            .chain(items_for_sale)
            .chain(self.list_items_reclaimable_from_npcs())
            .map(|key| self.get_item_names(key))
            .collect()
    }

    pub fn list_known_scenery(&self) -> Vec<EntityNames> {
        self.list_visible_scenery().map(|(key, scenery)| EntityNames::new(key, &[key], &scenery.aka)).collect()
    }

    /// Lists the visible exits by destination key. The names include those of the destination, visited or not.
    pub fn list_known_exits(&self) -> Vec<EntityNames> {
        let mut exits = Vec::new();
        for (key, exit) in self.list_visible_exits() {
            let destination = &self.adventure.places[key];
            let mut entity = EntityNames::new(key, &[&exit.way, key, &destination.name], &exit.aka);
            entity.names.extend_from_slice(&destination.aka);
            exits.push(entity);
        }
        exits
    }

    pub fn list_known_spells(&self) -> Vec<EntityNames> {
        let spells = self.get_hero().spells.iter().map(|key| (key, &self.adventure.spells[key]));
        spells.map(|(key, spell)| EntityNames::new(key, &[&spell.name], &spell.aka)).collect()
    }

    pub fn list_known_topics(&self, npc: &PersonId) -> Vec<EntityNames> {
        let mut topics = Vec::new();
        for (key, topic) in self.list_available_topics(npc) {
            let authored_names: Vec<&String> = topic.label.iter().chain(&topic.aka).collect();
            // Each capitalized word is also a name, so that "Nanny" matches the topic "Nanny Nine".
            let proper_nouns = authored_names
                .iter()
                .flat_map(|name| name.split(' '))
                .filter(|word| word.len() > 3 && word.starts_with(char::is_uppercase));
            let mut names = vec![key.to_string()];
            names.extend(authored_names.iter().copied().cloned());
            names.extend(proper_nouns.map(String::from));
            topics.push(EntityNames { key: key.into(), names });
        }
        topics
    }
}
