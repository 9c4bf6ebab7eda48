//! Finds the names of known entities in a list of words.

use std::cmp::Reverse;

use super::entity_vocabulary::EntityVocabulary;
use super::mention::{EntityCategory, EntityMatch, MatchQuality, Mention, scan_mentions};
use crate::id::EntityId;
use crate::rules::entity_matcher::{EntityNames, Tolerance};
use crate::rules::{World, WorldFact};
use crate::sort::Sort;

/// The vocabulary of every entity that the hero can refer to now.
pub struct NameIndex {
    entities: Vec<EntityVocabulary>,
}

impl NameIndex {
    pub fn from_world(world: &World) -> NameIndex {
        let mut entities = Vec::new();
        let known_entities = [
            (EntityCategory::Npc, world.list_known_npcs()),
            (EntityCategory::Item, world.list_known_items()),
            (EntityCategory::Exit, world.list_known_exits()),
            (EntityCategory::Scenery, world.list_known_scenery()),
            (EntityCategory::Spell, world.list_known_spells()),
        ];
        for (category, list) in known_entities {
            for EntityNames { key, names } in list {
                let mut entity = EntityVocabulary::new(category, key, &names);
                entity.add_category_and_description_terms(world);
                entities.push(entity);
            }
        }
        for fact in world.list_facts() {
            let WorldFact::Visited(key) = fact else { continue };
            let place = &world.adventure.places[key];
            let mut names: Vec<String> = vec![key.to_string(), place.name.clone()];
            names.extend_from_slice(&place.aka);
            if *key == world.current_place {
                names.extend(["room", "area", "place", "surroundings"].map(String::from));
                entities.push(EntityVocabulary::new(EntityCategory::CurrentPlace, key.into(), &names));
            } else if world.find_visible_exit(key).is_none() {
                entities.push(EntityVocabulary::new(EntityCategory::DistantPlace, key.into(), &names));
            }
        }
        let terminology = &world.adventure.words;
        let gold_names = ["gold", "coin", "gold piece", "gold coin", "gp", "money", &terminology.gold];
        entities.push(EntityVocabulary::new(EntityCategory::Gold, EntityId::default(), &gold_names.map(String::from)));
        let arrow_names = ["arrow", &terminology.arrows];
        entities.push(EntityVocabulary::new(
            EntityCategory::Arrow,
            EntityId::default(),
            &arrow_names.map(String::from),
        ));
        NameIndex { entities }
    }

    pub(super) fn has_head_noun(&self, word: &str) -> bool {
        self.entities.iter().any(|entity| entity.has_head_noun(word))
    }

    /// Lists the category of each entity that has `key`.
    pub(super) fn list_categories_for_entity_key(&self, key: &EntityId) -> impl Iterator<Item = EntityCategory> {
        self.entities.iter().filter(move |entity| entity.key == *key).map(|entity| entity.category)
    }

    /// Finds the mentions by name in `words`. Pronouns, directions and typos are not matched.
    pub(super) fn find_mentions(&self, words: &[String]) -> Vec<Mention> {
        scan_mentions(words, |index| self.match_name_at(words, index, Tolerance::Inflection))
    }

    pub(super) fn match_name_at(&self, words: &[String], index: usize, tolerance: Tolerance) -> Option<Mention> {
        let mut best_rank = None;
        let mut candidates = Vec::new();
        for entity in &self.entities {
            let Some(name_match) = entity.match_leading_words(&words[index..], tolerance) else { continue };
            // A match of a noun outranks a longer match of descriptors alone.
            let rank = Some((name_match.quality > MatchQuality::Descriptor, name_match.word_count));
            if rank > best_rank {
                best_rank = rank;
                candidates.clear();
            }
            if rank == best_rank {
                let key = entity.key.clone();
                candidates.push(EntityMatch { category: entity.category, key, quality: name_match.quality });
            }
        }
        let (_, word_count) = best_rank?;
        candidates.sort_stable_by_key(|entity| Reverse(entity.quality));
        Some(Mention { word_range: index..index + word_count, candidates, is_pronoun: false })
    }
}
