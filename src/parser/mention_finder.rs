//! Finds mentions of entities by name, pronoun, direction or misspelled name.

use super::lexicon::{is_filler_word, is_likely_typo_of};
use super::mention::{EntityCategory, EntityMatch, MatchQuality, Mention, scan_mentions};
use super::name_index::NameIndex;
use crate::adventure::{Direction, Pronoun};
use crate::id::{EntityId, PersonId};
use crate::rules::World;
use crate::rules::entity_matcher::Tolerance;

/// A [`NameIndex`], with the world that is needed to resolve pronouns and directions.
pub struct MentionFinder<'a> {
    world: &'a World,
    pub name_index: NameIndex,
}

impl<'a> MentionFinder<'a> {
    pub fn from_world(world: &'a World) -> MentionFinder<'a> {
        MentionFinder { world, name_index: NameIndex::from_world(world) }
    }

    /// Finds the mentions in `words`. `antecedent` is the entity that "it" refers to.
    pub fn find_mentions(&self, words: &[String], antecedent: Option<&EntityId>) -> Vec<Mention> {
        scan_mentions(words, |index| {
            (self.name_index.match_name_at(words, index, Tolerance::Inflection))
                .or_else(|| self.match_pronoun_or_direction(&words[index], index, antecedent))
                .or_else(|| self.match_misspelled_name(words, index))
        })
    }

    fn match_misspelled_name(&self, words: &[String], index: usize) -> Option<Mention> {
        let mention = self.name_index.match_name_at(words, index, Tolerance::Custom(is_inflection_or_typo))?;
        // The role of an absent NPC is not a typo: "widow" must not match "window".
        (!self.is_npc_role(&words[index])).then_some(mention)
    }

    /// Returns whether `word` is the last word of the role of any NPC in the adventure.
    fn is_npc_role(&self, word: &str) -> bool {
        self.world.adventure.people.values().any(|npc| npc.role.rsplit(' ').next() == Some(word))
    }

    fn match_pronoun_or_direction(&self, word: &str, index: usize, antecedent: Option<&EntityId>) -> Option<Mention> {
        let mut candidates = Vec::new();
        let mut add_candidate = |category, key: EntityId| {
            candidates.push(EntityMatch { category, key, quality: MatchQuality::FullName });
        };
        let direction = parse_direction(word);
        match word {
            "him" | "her" | "them" => {
                for npc in self.resolve_personal_pronoun(word) {
                    add_candidate(EntityCategory::Npc, npc.into());
                }
            }
            "it" => {
                if let Some(key) = antecedent {
                    for category in self.name_index.list_categories_for_entity_key(key) {
                        add_candidate(category, key.clone());
                    }
                }
                if let Some(foe) = self.world.list_present_hostile_npcs().next() {
                    add_candidate(EntityCategory::Npc, foe.into());
                }
            }
            _ => {
                let direction = direction?;
                for (destination, exit) in self.world.list_visible_exits() {
                    if exit.dir == Some(direction) {
                        add_candidate(EntityCategory::Exit, destination.into());
                    }
                }
            }
        }
        let is_pronoun = direction.is_none() || is_filler_word(word);
        (!candidates.is_empty()).then_some(Mention { word_range: index..index + 1, candidates, is_pronoun })
    }

    /// Returns the first foe that `pronoun` agrees with, or else the focused NPC, or else all such NPCs who are
    /// present.
    fn resolve_personal_pronoun(&self, pronoun: &str) -> Vec<&PersonId> {
        let world = self.world;
        let is_in_agreement = |npc: &&PersonId| {
            [pronoun, Pronoun::They.get_object_pronoun()].contains(&world.get_npc(npc).pronoun.get_object_pronoun())
        };
        let present_npcs: Vec<&PersonId> = world.list_present_npcs().filter(is_in_agreement).collect();
        let focused_npc = present_npcs.iter().copied().find(|npc| world.focused_npc.as_ref() == Some(*npc));
        match world.list_present_hostile_npcs().find(is_in_agreement).or(focused_npc) {
            Some(npc) => vec![npc],
            None => present_npcs,
        }
    }
}

/// Parses a direction, ignoring a suffix such as those of "upstairs", "northward" and "eastern".
pub fn parse_direction(word: &str) -> Option<Direction> {
    let stem = ["stairs", "wards", "ward", "ern"].iter().find_map(|suffix| word.strip_suffix(suffix));
    Direction::from_word(stem.unwrap_or(word))
}

fn is_inflection_or_typo(word: &str, name_word: &str) -> bool {
    word.bytes().next() == name_word.bytes().next()
        && (Tolerance::Inflection.is_match(word, name_word)
            || is_likely_typo_of(word, name_word)
            || is_c_k_spelling_variant(word, name_word))
}

/// Returns whether the two words differ only by "c" and "k", as "ork" and "orc" do.
fn is_c_k_spelling_variant(word: &str, name_word: &str) -> bool {
    word.len() == name_word.len()
        && word.bytes().zip(name_word.bytes()).all(|(a, b)| a == b || matches!((a, b), (b'k', b'c') | (b'c', b'k')))
}
