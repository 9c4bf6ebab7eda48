//! A range of input words that refers to an entity.

use std::ops::Range;

use crate::id::{EntityId, ItemId, PersonId, PlaceId, SceneryId, SpellId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityCategory {
    Npc,
    Item,
    Scenery,
    Exit,
    Spell,
    /// A visited place that no exit of the current place leads to.
    DistantPlace,
    CurrentPlace,
    Gold,
    Arrow,
}

/// An id type that the key of a mention in `CATEGORY` narrows to.
pub trait CategoryId: for<'a> From<&'a str> + PartialEq {
    const CATEGORY: EntityCategory;
}

impl CategoryId for PersonId {
    const CATEGORY: EntityCategory = EntityCategory::Npc;
}

impl CategoryId for ItemId {
    const CATEGORY: EntityCategory = EntityCategory::Item;
}

impl CategoryId for SceneryId {
    const CATEGORY: EntityCategory = EntityCategory::Scenery;
}

impl CategoryId for PlaceId {
    const CATEGORY: EntityCategory = EntityCategory::Exit;
}

impl CategoryId for SpellId {
    const CATEGORY: EntityCategory = EntityCategory::Spell;
}

/// How specifically some words identify an entity, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchQuality {
    /// Only a descriptive word: "rusty" for the rusty key.
    Descriptor,
    /// The head noun of a name, or a synonym of it: "key" for the rusty key.
    HeadNoun,
    FullName,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntityMatch {
    pub category: EntityCategory,
    /// Empty for gold and arrows.
    pub key: EntityId,
    pub quality: MatchQuality,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub word_range: Range<usize>,
    /// The entities that the words could refer to, best match first. Never empty.
    pub candidates: Vec<EntityMatch>,
    /// Also true for a direction that is a filler word, such as "up".
    pub is_pronoun: bool,
}

impl EntityMatch {
    /// Returns the key as an `Id`, or `None` if the match is in another category.
    pub fn to_id<Id: CategoryId>(&self) -> Option<Id> {
        (self.category == Id::CATEGORY).then(|| self.key.as_str().into())
    }

    /// Returns whether `other` is a different entity of the same category that matches equally well.
    pub fn is_tied_with(&self, other: &EntityMatch) -> bool {
        self.key != other.key && self.category == other.category && self.quality == other.quality
    }
}

impl Mention {
    /// Returns the category of the best candidate.
    pub fn get_best_candidate_category(&self) -> EntityCategory {
        self.candidates[0].category
    }

    pub fn has_category(&self, category: EntityCategory) -> bool {
        self.candidates.iter().any(|entity| entity.category == category)
    }

    pub fn has_candidate(&self, key: &EntityId) -> bool {
        self.candidates.iter().any(|entity| entity.key == *key)
    }
}

/// Calls `match_at` for each word index that is not inside an earlier mention, and collects the mentions.
pub fn scan_mentions(words: &[String], match_at: impl Fn(usize) -> Option<Mention>) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut index = 0;
    while index < words.len() {
        match match_at(index) {
            Some(mention) => {
                index = mention.word_range.end;
                mentions.push(mention);
            }
            None => index += 1,
        }
    }
    mentions
}

/// Returns whether a mention of `spell` could also refer to an item, as in "raise my shield".
pub fn is_spell_also_item(mentions: &[Mention], spell: &SpellId) -> bool {
    mentions.iter().any(|mention| mention.has_candidate(&spell.into()) && mention.has_category(EntityCategory::Item))
}
