//! A character and lore, ready to be added to any adventure or open world.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::adventure::{self, Adventure, Diagnostics, Lore, OrderedMap, Person};
use crate::id::PersonId;
use crate::worldgen::join_imported_text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportedContent {
    pub companions: Vec<Person>,
    /// A card's scenario, truncated to the length limit of an open world's premise.
    pub premise: String,
    pub lore: Vec<Lore>,
}

/// Selects which parts of a character card are imported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum CardRole {
    #[default]
    Companion,
    Premise,
}

#[derive(Serialize)]
struct Additions<'a> {
    people: OrderedMap<PersonId, Person>,
    lore: &'a [Lore],
}

impl CardRole {
    pub const ALL: [CardRole; 2] = [CardRole::Companion, CardRole::Premise];

    pub fn as_str(self) -> &'static str {
        match self {
            CardRole::Companion => "companion",
            CardRole::Premise => "premise",
        }
    }
}

impl ImportedContent {
    pub fn merge_content(&mut self, other: ImportedContent) {
        // A card's embedded lorebook is often imported as a separate file too, so duplicates are skipped.
        let existing_texts: BTreeSet<String> = self.lore.iter().map(|lore| lore.text.clone()).collect();
        self.lore.extend(other.lore.into_iter().filter(|lore| !existing_texts.contains(&lore.text)));
        self.companions.retain(|person| !other.companions.contains(person));
        self.companions.extend(other.companions);
        if self.premise.is_empty() {
            self.premise = other.premise;
        }
    }

    pub fn apply_role(mut self, role: CardRole) -> ImportedContent {
        match role {
            CardRole::Companion => self.premise.clear(),
            CardRole::Premise => self.companions.clear(),
        }
        self
    }

    /// Returns all imported text, so that world generation can avoid the names in it.
    pub fn join_text(&self) -> String {
        join_imported_text(self.companions.iter(), &self.lore)
    }

    /// Appends the companions and lore to the TOML `source`, preserving its formatting and comments where possible.
    pub fn append_to_adventure_toml(&self, source: &str) -> Result<String, Diagnostics> {
        if self.companions.is_empty() && self.lore.is_empty() {
            return Ok(source.into());
        }
        let mut merged: Adventure = adventure::load_adventure(source)?;
        let keys = (1..)
            .map(|number| PersonId::from(format!("companion{number}")))
            .filter(|key| !merged.people.contains_key(key));
        let companions =
            self.companions.iter().map(|person| Person { at: Some(merged.start.clone()), ..person.clone() });
        let additions = Additions { people: keys.zip(companions).collect(), lore: &self.lore };
        let appended = format!("{}\n\n{}", source.trim_end(), adventure::serialize_to_toml(&additions));
        if adventure::load_adventure(&appended).is_ok() {
            return Ok(appended);
        }
        // TOML cannot add to a table that was written inline.
        merged.people.extend(additions.people);
        merged.lore.extend_from_slice(&self.lore);
        let rewritten = adventure::serialize_to_toml(&merged);
        adventure::load_adventure(&rewritten).map(|_| rewritten)
    }
}
