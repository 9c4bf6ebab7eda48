//! The words that a player may use for one entity: its names, their head nouns and synonyms, and descriptive words.

use std::sync::LazyLock;

use super::lexicon::{SYNONYMS, is_filler_word};
use super::mention::{EntityCategory, MatchQuality};
use crate::adventure::{Pronoun, Slot};
use crate::id::{EntityId, ItemId, PersonId};
use crate::rules::World;
use crate::rules::entity_matcher::{MatchTier, Tolerance, matches_name};
use crate::sort::Sort;
use crate::text::{is_phrase_in_list, split_lowercase_words, strip_leading_article};

const GENERIC_PERSON_NOUNS: &str = "man|woman|guy|lady|fellow|one|bloke|dude|person|thing|creature";

/// Each word in [`SYNONYMS`] paired with its group, sorted by word for binary search.
static SYNONYM_INDEX: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut entries: Vec<_> = SYNONYMS.iter().flat_map(|group| group.split('|').map(|word| (word, *group))).collect();
    entries.sort_stable_by_key(|(word, _)| *word);
    entries
});

pub struct EntityVocabulary {
    pub category: EntityCategory,
    pub key: EntityId,
    /// The tokenized names, without leading articles.
    names: Vec<Vec<String>>,
    head_nouns: Vec<String>,
    /// Words that describe the entity but are not part of a name.
    descriptors: Vec<String>,
}

pub struct NameMatch {
    pub word_count: usize,
    pub quality: MatchQuality,
}

impl EntityVocabulary {
    pub fn new(category: EntityCategory, key: EntityId, names: &[String]) -> EntityVocabulary {
        let mut entity =
            EntityVocabulary { category, key, names: Vec::new(), head_nouns: Vec::new(), descriptors: Vec::new() };
        for name in names {
            let words: Vec<String> = split_lowercase_words(name)
                .into_iter()
                .skip_while(|word| is_phrase_in_list("the|a|an", word))
                .collect();
            let Some(last_word) = words.last() else { continue };
            entity.add_head_noun(last_word);
            for pair in words.windows(2) {
                if pair[1] == "of" {
                    entity.add_head_noun(&pair[0]);
                }
            }
            entity.names.push(words);
        }
        entity
    }

    pub fn has_head_noun(&self, word: &str) -> bool {
        self.head_nouns.iter().any(|noun| noun == word)
    }

    /// Adds `noun` and its synonyms.
    fn add_head_noun(&mut self, noun: &str) {
        self.head_nouns.push(noun.into());
        let start = SYNONYM_INDEX.partition_point(|(word, _)| *word < noun);
        for (_, group) in SYNONYM_INDEX[start..].iter().take_while(|(word, _)| *word == noun) {
            self.head_nouns.extend(group.split('|').map(String::from));
        }
    }

    fn add_head_nouns(&mut self, nouns: &[&str]) {
        for noun in nouns {
            self.add_head_noun(noun);
        }
    }

    /// Adds nouns for the entity's type, such as "weapon" or "corpse", and words from its description.
    pub fn add_category_and_description_terms(&mut self, world: &World) {
        let (adventure, key) = (&world.adventure, &self.key);
        match self.category {
            EntityCategory::Npc if let Some(npc) = adventure.find_person_id(key) => self.add_npc_terms(world, npc),
            EntityCategory::Item if let Some(item) = adventure.find_item_id(key) => self.add_item_terms(world, item),
            EntityCategory::Exit
                if adventure.find_place_id(key).is_some_and(|to| world.find_exit_lock(to).is_some()) =>
            {
                self.add_head_noun("lock")
            }
            _ => {}
        }
    }

    fn add_npc_terms(&mut self, world: &World, key: &PersonId) {
        let npc = world.get_npc(key);
        if world.has_light_to_see() {
            // In a description such as "The blacksmith took over", the words after the role are not a noun phrase.
            let starts_with_role =
                split_lowercase_words(strip_leading_article(&npc.text)).starts_with(&split_lowercase_words(&npc.role));
            if !starts_with_role && let Some(noun) = extract_head_noun(&npc.text) {
                self.add_head_noun(&noun);
            }
            self.descriptors = (split_lowercase_words(&npc.text).into_iter().take(4))
                .filter(|word| word.len() > 3 && !is_filler_word(word) && !is_phrase_in_list("they|them", word))
                .collect();
        }
        for word in split_lowercase_words(world.get_known_npc_name(key).unwrap_or_default()) {
            if word.len() > 2 && !is_filler_word(&word) {
                self.add_head_noun(&word);
            }
        }
        self.add_head_nouns(match npc.pronoun {
            Pronoun::He => &["man", "guy", "fellow"],
            Pronoun::She => &["woman", "lady"],
            Pronoun::It => &["creature", "thing", "beast", "monster"],
            Pronoun::They if world.list_present_npcs().count() == 1 => {
                &["man", "woman", "guy", "fellow", "lady", "creature", "thing"]
            }
            Pronoun::They => &[],
        });
        let state = world.get_npc_state(key);
        if state.dead {
            self.add_head_nouns(&["body", "corpse"]);
        } else if state.hostile {
            self.add_head_nouns(&["enemy", "foe"]);
        }
    }

    fn add_item_terms(&mut self, world: &World, key: &ItemId) {
        let item = world.get_item(key);
        if item.armor.is_some() {
            self.add_head_nouns(&["armor", "armour"]);
        }
        if world.get_equipped_item(Slot::RightHand) == Some(key) {
            self.add_head_noun("weapon");
        }
        self.descriptors =
            split_lowercase_words(&item.text).into_iter().take(3).filter(|word| word.len() > 5).collect();
        if item.name.contains("potion") {
            self.descriptors.extend(split_lowercase_words("bottle flask"));
        }
        if item.consume.as_ref().is_some_and(|effect| effect.hp.is_some()) {
            self.descriptors.extend(split_lowercase_words("health healing"));
        }
    }

    /// Matches the longest run at the start of `words` that refers to this entity.
    pub fn match_leading_words(&self, words: &[String], tolerance: Tolerance) -> Option<NameMatch> {
        let matches_any_term =
            |terms: &[String], word: &String| terms.iter().any(|term| tolerance.is_match(word, term));
        let is_head_noun = |word: &String| matches_any_term(&self.head_nouns, word);
        let is_name_word =
            |word: &String| is_head_noun(word) || self.names.iter().any(|name| matches_any_term(name, word));
        let is_filler =
            |word: &String| is_filler_word(word) && !self.names.iter().any(|name| name.last() == Some(word));

        let word_count =
            words.iter().take_while(|word| is_name_word(word) || matches_any_term(&self.descriptors, word)).count();
        let mut run = &words[..word_count];
        // A descriptor can only precede a name, so trailing descriptors are removed along with trailing filler words.
        while let [leading_words @ .., last] = run
            && (is_filler(last) || (!is_name_word(last) && leading_words.iter().any(is_name_word)))
        {
            run = leading_words;
        }
        if is_filler(run.first()?) {
            return None;
        }
        // A descriptor followed by a generic noun identifies an NPC, as in "the bald man".
        if self.category == EntityCategory::Npc
            && !run.iter().any(is_name_word)
            && words.get(run.len()).is_some_and(|next| is_phrase_in_list(GENERIC_PERSON_NOUNS, next))
        {
            return Some(NameMatch { word_count: run.len() + 1, quality: MatchQuality::HeadNoun });
        }
        let quality = if self.names.iter().any(|name| matches_name(run, name, MatchTier::ContainsName, tolerance)) {
            MatchQuality::FullName
        } else if run.iter().any(is_head_noun) {
            MatchQuality::HeadNoun
        } else {
            MatchQuality::Descriptor
        };
        Some(NameMatch { word_count: run.len(), quality })
    }
}

/// Returns the head of the noun phrase that starts `description`: "guard" in "A scarred caravan guard, drinking alone."
fn extract_head_noun(description: &str) -> Option<String> {
    let words = split_lowercase_words(description.split([',', '.', ';', ':']).next()?);
    let (first_word, rest) = words.split_first()?;
    if !is_phrase_in_list("a|an|the", first_word) {
        return None;
    }
    let continues_noun_phrase = |word: &&String| {
        let may_be_verb = word.ends_with('s') || word.ends_with("ing");
        !is_filler_word(word) && !is_phrase_in_list("who|is|has|no|so", word) && !may_be_verb
    };
    rest.iter().take_while(continues_noun_phrase).last().cloned()
}
