//! The data model of an adventure file.
//!
//! Numbers are 16 bits wide, so that a typo cannot overflow the rules' arithmetic.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::interactions::deserialize_texts_or_tables;
use super::{
    Affliction, Condition, ConditionalText, Direction, Item, Lock, Lore, OrderedMap, Pronoun, SceneryOrTopic, Secret,
    SkillMap, Slot, Spell, Terminology, Theme, TimeOfDay,
};
use crate::id::{
    AfflictionId, DeedId, EntityId, HeroId, ItemId, ObjectiveId, PersonId, PlaceId, SceneryId, SpellId, TopicId,
};
use crate::protocol::{Command, CommandBatch, Outcome, Track};

/// A rectangle of a floor plan, in grid squares. Files store it as `[x, y, width, height]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i16; 4]", into = "[i16; 4]")]
pub struct FloorRect {
    /// The west edge.
    pub x: i16,
    /// The north edge.
    pub y: i16,
    pub width: i16,
    pub height: i16,
}

impl From<[i16; 4]> for FloorRect {
    fn from([x, y, width, height]: [i16; 4]) -> FloorRect {
        FloorRect { x, y, width, height }
    }
}

impl From<FloorRect> for [i16; 4] {
    fn from(rect: FloorRect) -> [i16; 4] {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Adventure {
    pub format: u16,
    pub title: String,
    #[serde(default = "get_default_genre")]
    pub genre: String,
    #[serde(default)]
    pub intro: String,
    pub start: PlaceId,
    #[serde(default)]
    pub clock: TimeOfDay,
    pub capture: Option<Condition>,
    pub theme: Option<Theme>,
    /// One line for the library.
    #[serde(default)]
    pub blurb: String,
    pub cover: Option<String>,
    /// Audio files to play in place of the synthesised tracks.
    #[serde(default)]
    pub music: BTreeMap<Track, String>,
    #[serde(default)]
    pub words: Terminology,
    #[serde(default)]
    pub improvise: ImprovisationPolicy,
    /// Whether finishing every objective only ends a chapter.
    #[serde(default)]
    pub endless: bool,
    pub heroes: OrderedMap<HeroId, Hero>,
    pub places: OrderedMap<PlaceId, Place>,
    #[serde(default)]
    pub people: OrderedMap<PersonId, Person>,
    #[serde(default)]
    pub items: OrderedMap<ItemId, Item>,
    #[serde(default)]
    pub spells: OrderedMap<SpellId, Spell>,
    #[serde(default)]
    pub afflictions: OrderedMap<AfflictionId, Affliction>,
    #[serde(default)]
    pub objectives: OrderedMap<ObjectiveId, Objective>,
    #[serde(default)]
    pub triggers: Vec<Trigger>,
    #[serde(default)]
    pub endings: Vec<Ending>,
    #[serde(default)]
    pub hints: Vec<Hint>,
    #[serde(default)]
    pub lore: Vec<Lore>,
}

impl Adventure {
    /// Returns the name of the cover image, which defaults to the genre.
    pub fn get_cover_name(&self) -> &str {
        self.cover.as_ref().unwrap_or(&self.genre)
    }

    pub fn has_hidden_exit(&self, from: &PlaceId, to: &PlaceId) -> bool {
        self.places[from].exits.get(to).is_some_and(|exit| exit.hidden.is_some())
    }

    pub fn find_place_id(&self, text: &str) -> Option<&PlaceId> {
        self.places.get_key_value(text).map(|(id, _)| id)
    }

    pub fn find_person_id(&self, text: &str) -> Option<&PersonId> {
        self.people.get_key_value(text).map(|(id, _)| id)
    }

    pub fn find_item_id(&self, text: &str) -> Option<&ItemId> {
        self.items.get_key_value(text).map(|(id, _)| id)
    }

    /// Returns the key of the item whose key is `name` or, failing that, whose name is `name` in any ASCII case.
    pub fn find_item_key(&self, name: &str) -> Option<&ItemId> {
        let by_name = || self.items.iter().find(|(_, item)| item.name.eq_ignore_ascii_case(name));
        self.items.get_key_value(name).or_else(by_name).map(|(key, _)| key)
    }
}

/// What a model may add to the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ImprovisationPolicy {
    Nothing,
    #[default]
    Props,
    Anything,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn get_default_genre() -> String {
    "fantasy".into()
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Hero {
    pub name: String,
    pub text: String,
    pub hp: u16,
    pub fp: u16,
    pub gold: u16,
    pub arrows: u16,
    pub skills: SkillMap,
    pub equipment: BTreeMap<Slot, ItemId>,
    pub items: Vec<ItemId>,
    pub spells: Vec<SpellId>,
    pub point_blank: bool,
    pub max_light: Option<u16>,
    pub max_heavy: Option<u16>,
}

impl Hero {
    /// Returns the maximum number of heavy items in the pack if `heavy`, and otherwise of light items.
    pub fn get_pack_capacity(&self, heavy: bool) -> usize {
        if heavy { self.max_heavy.unwrap_or(2) } else { self.max_light.unwrap_or(5) }.into()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    pub name: String,
    pub aka: Vec<String>,
    pub text: String,
    pub again: String,
    pub beyond: String,
    pub region: String,
    #[serde(skip_serializing_if = "is_default")]
    pub danger: u16,
    /// Whether a model may rewrite the texts of this place and its people until the hero arrives.
    pub draft: bool,
    pub dark: bool,
    pub dark_text: String,
    pub track: Option<Track>,
    pub items: Vec<ItemId>,
    #[serde(deserialize_with = "deserialize_texts_or_tables")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::create_texts_or_tables_schema"))]
    pub scenery: OrderedMap<SceneryId, SceneryOrTopic>,
    pub exits: OrderedMap<PlaceId, Exit>,
    pub secrets: Vec<Secret>,
    pub deeds: OrderedMap<DeedId, CustomAction>,
    pub later: Vec<ConditionalText>,
    pub plan: Vec<FloorRect>,
    pub round: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Exit {
    pub way: String,
    pub aka: Vec<String>,
    pub dir: Option<Direction>,
    pub minutes: Option<u16>,
    pub text: String,
    pub lock: Option<Lock>,
    pub hidden: Option<SkillMap>,
    pub found: String,
    pub guard: Option<PersonId>,
    pub when: Condition,
    pub otherwise: String,
    pub hazard: Option<Hazard>,
    pub plan: Vec<FloorRect>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Hazard {
    pub check: SkillMap,
    pub text: String,
    pub then: Vec<CommandBatch>,
    pub avoided: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct CustomAction {
    pub label: String,
    pub verbs: Vec<String>,
    pub on: Option<EntityId>,
    pub with: Option<ItemId>,
    pub when: Condition,
    pub otherwise: String,
    pub text: String,
    pub then: Vec<CommandBatch>,
    pub repeat: bool,
}

impl CustomAction {
    pub fn is_game_ending(&self) -> bool {
        self.then.iter().flat_map(|batch| &batch.commands).any(|command| matches!(command, Command::End(_)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Person {
    pub at: Option<PlaceId>,
    pub role: String,
    pub aka: Vec<String>,
    pub text: String,
    pub name: Option<String>,
    pub known: bool,
    pub name_when: Condition,
    pub pronoun: Pronoun,
    pub greeting: String,
    pub later: Vec<ConditionalText>,
    pub shrugs: Vec<String>,
    pub spared: Option<String>,
    #[serde(deserialize_with = "deserialize_texts_or_tables")]
    #[cfg_attr(test, schemars(schema_with = "super::schema::create_texts_or_tables_schema"))]
    pub topics: OrderedMap<TopicId, SceneryOrTopic>,
    pub secrets: Vec<Secret>,
    pub hostile: bool,
    pub follows: Option<Condition>,
    pub dc: SkillMap,
    pub swayed: String,
    pub items: Vec<ItemId>,
    #[serde(skip_serializing_if = "is_default")]
    pub gold: u16,
    pub sells: OrderedMap<ItemId, u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub stats: Stats,
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Stats {
    pub fight: u16,
    pub lethality: u16,
    pub agility: u16,
    pub armor: u16,
    pub damage: u16,
    pub morale: u16,
    pub wounds: u16,
}

/// The stats of an ordinary non-combatant.
impl Default for Stats {
    fn default() -> Stats {
        Stats { fight: 8, lethality: 8, agility: 9, armor: 8, damage: 1, morale: 20, wounds: 1 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub text: String,
    pub when: Condition,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub after: Condition,
    #[serde(default)]
    pub done: String,
    #[serde(default)]
    pub then: Vec<CommandBatch>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Trigger {
    pub when: Condition,
    pub text: String,
    pub then: Vec<CommandBatch>,
    pub repeat: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub outcome: Outcome,
    #[serde(default)]
    pub when: Condition,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Hint {
    pub when: Condition,
    pub steps: Vec<String>,
}
