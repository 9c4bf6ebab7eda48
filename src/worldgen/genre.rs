//! The data model of a genre file. `docs/genres.md` is the reference.

use serde::{Deserialize, Serialize};

use crate::adventure::{OrderedMap, Pronoun, Terminology, Theme, TimeOfDay};
use crate::id::SceneryId;
use crate::protocol::Skill;
use crate::text::{contains_phrase, split_lowercase_words};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genre {
    #[serde(rename = "format")]
    _format: u16,
    pub name: String,
    pub blurb: String,
    keywords: Vec<String>,
    pub theme: Theme,
    #[serde(default)]
    pub(super) words: Terminology,
    #[serde(default)]
    pub(super) clock: TimeOfDay,
    pub(super) names: GivenNames,
    pub(super) intros: NonEmptyVec<String>,
    pub(super) deaths: NonEmptyVec<String>,
    pub(super) thresholds: NonEmptyVec<PlaceTemplate>,
    pub(super) havens: NonEmptyVec<PlaceTemplate>,
    pub(super) folk: NonEmptyVec<NpcTemplate>,
    pub(super) traders: NonEmptyVec<NpcTemplate>,
    archetypes: NonEmptyVec<HeroTemplate>,
    pub(super) gear: EquipmentTables,
    pub(super) regions: NonEmptyVec<RegionTemplate>,
    pub(super) lines: DialogueTemplates,
    pub(super) plots: NonEmptyVec<Plot>,
    /// Whether the plots come from `override_story_tables`, in which case a model may also rewrite lairs and vaults.
    #[serde(skip)]
    pub(super) is_frame: bool,
}

/// A list with at least one entry, so that a random draw cannot fail.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(super) struct NonEmptyVec<T>(Vec<T>);

#[derive(Debug, thiserror::Error)]
pub(super) enum ListError {
    #[error("this list needs at least one entry")]
    Empty,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GivenNames {
    pub he: NonEmptyVec<String>,
    pub she: NonEmptyVec<String>,
    pub they: NonEmptyVec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlaceTemplate {
    pub name: String,
    pub text: String,
    pub again: String,
    pub dark_text: String,
    pub scenery: OrderedMap<SceneryId, String>,
    pub way: String,
    pub beyond: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NpcTemplate {
    pub name: String,
    pub role: String,
    pub aka: Vec<String>,
    pub text: String,
    pub pronoun: Pronoun,
    pub greeting: String,
    pub shrugs: Vec<String>,
    pub swayed: String,
    pub beast: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ItemTemplate {
    pub name: String,
    pub aka: Vec<String>,
    pub text: String,
    pub used: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Archetype {
    #[default]
    Fighter,
    Marksman,
    Adept,
}

/// The name and description that a genre gives to an archetype.
pub struct ArchetypeDescription<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct HeroTemplate {
    pub kind: Archetype,
    pub name: String,
    pub text: String,
    pub weapon: ItemTemplate,
    pub armor: ItemTemplate,
    pub shield: ItemTemplate,
    pub sidearm: ItemTemplate,
    pub attack: ItemTemplate,
    pub ward: ItemTemplate,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EquipmentTables {
    pub remedies: NonEmptyVec<ItemTemplate>,
    pub tonics: NonEmptyVec<ItemTemplate>,
    pub lights: NonEmptyVec<ItemTemplate>,
    pub weapons: NonEmptyVec<ItemTemplate>,
    pub ranged: NonEmptyVec<ItemTemplate>,
    pub armors: NonEmptyVec<ItemTemplate>,
    pub charms: NonEmptyVec<ItemTemplate>,
    pub treasures: NonEmptyVec<ItemTemplate>,
    pub keepsakes: NonEmptyVec<ItemTemplate>,
    pub ammunition: NonEmptyVec<ItemTemplate>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RegionTemplate {
    pub name: String,
    pub arrival: String,
    pub beyond: String,
    pub places: NonEmptyVec<PlaceTemplate>,
    pub ways: NonEmptyVec<String>,
    pub gate: GateTemplate,
    pub bypass: BypassTemplate,
    pub hazard: HazardTemplate,
    pub caches: NonEmptyVec<CacheTemplate>,
    pub foes: NonEmptyVec<NpcTemplate>,
    pub wardens: NonEmptyVec<NpcTemplate>,
    pub allies: NonEmptyVec<NpcTemplate>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GateTemplate {
    pub way: String,
    pub text: String,
    pub opened: String,
    pub key: ItemTemplate,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BypassTemplate {
    pub way: String,
    pub found: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HazardTemplate {
    pub way: String,
    pub skill: Skill,
    pub text: String,
    pub avoided: String,
}

/// Scenery that hides items. As a mystery's clue, it also has a `mark` that identifies suspects.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CacheTemplate {
    pub name: String,
    pub seen: String,
    pub opened: String,
    #[serde(default)]
    pub mark: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DialogueTemplates {
    pub key_held: NonEmptyVec<String>,
    pub key_hidden: NonEmptyVec<String>,
    pub key_given: NonEmptyVec<String>,
    pub bypass: NonEmptyVec<String>,
    pub bane: NonEmptyVec<String>,
    pub errand: NonEmptyVec<String>,
    pub thanks: NonEmptyVec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum QuestKind {
    Recover,
    Rescue,
    Escape,
    Unmask,
    #[default]
    Defeat,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Plot {
    pub kind: QuestKind,
    pub title: String,
    pub hook: String,
    pub plea: String,
    pub rumour: String,
    pub villain: NpcTemplate,
    pub lair: PlaceTemplate,
    pub bane: ItemTemplate,
    pub climax: String,
    pub ending: String,
    pub vault: PlaceTemplate,
    pub prize: ItemTemplate,
    pub captive: NpcTemplate,
    pub parts: Vec<ItemTemplate>,
    pub clues: Vec<CacheTemplate>,
}

impl Archetype {
    pub const ALL: [Archetype; 3] = [Archetype::Fighter, Archetype::Marksman, Archetype::Adept];

    pub fn as_str(self) -> &'static str {
        match self {
            Archetype::Fighter => "fighter",
            Archetype::Marksman => "marksman",
            Archetype::Adept => "adept",
        }
    }
}

impl Genre {
    pub fn get_archetype_description(&self, archetype: Archetype) -> ArchetypeDescription<'_> {
        let template = self.get_hero_template(archetype);
        ArchetypeDescription { name: &template.name, text: &template.text }
    }

    /// Counts the genre's keywords that occur in `premise`, as written or with a plural "s".
    pub fn count_keyword_matches(&self, premise: &str) -> usize {
        let premise = split_lowercase_words(premise);
        let is_in_premise = |keyword: &&String| {
            let keyword = split_lowercase_words(keyword).join(" ");
            contains_phrase(&format!("{keyword}|{keyword}s"), &premise)
        };
        self.keywords.iter().filter(is_in_premise).count()
    }

    pub(super) fn get_hero_templates(&self) -> &[HeroTemplate] {
        &self.archetypes
    }

    pub(super) fn get_hero_template(&self, archetype: Archetype) -> &HeroTemplate {
        self.archetypes.iter().find(|template| template.kind == archetype).unwrap_or(&self.archetypes[0])
    }

    /// Replaces the havens, NPCs, regions, dialogue and plots with those of `frame`. All other tables are unchanged.
    pub(super) fn override_story_tables(self, frame: Genre) -> Genre {
        let Genre { havens, folk, traders, regions, lines, plots, .. } = frame;
        Genre { havens, folk, traders, regions, lines, plots, is_frame: true, ..self }
    }
}

impl<T> TryFrom<Vec<T>> for NonEmptyVec<T> {
    type Error = ListError;

    fn try_from(list: Vec<T>) -> Result<NonEmptyVec<T>, ListError> {
        if list.is_empty() { Err(ListError::Empty) } else { Ok(NonEmptyVec(list)) }
    }
}

impl<T> std::ops::Deref for NonEmptyVec<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}
