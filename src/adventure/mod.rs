//! The adventure file format: its types, loading and diagnostics. `docs/adventures.md` is the reference.

mod collections;
mod condition;
mod deserialize_error;
mod deserializer;
mod diagnostic;
mod interactions;
mod items;
mod load;
mod lore;
mod map_layout;
mod model;
mod patch;
mod scalars;
#[cfg(test)]
mod schema;
mod serialize;
mod spells;
mod terminology;
mod theme;
mod toml_document;
mod validate;
mod validator;

pub use collections::{OrderedMap, SkillMap};
pub use condition::{Condition, HeldItem, Predicate};
pub use diagnostic::{Diagnostic, Diagnostics, MAX_DIAGNOSTIC_COUNT, PathDiagnostic, PathDiagnostics};
pub use interactions::{ConditionalText, Lock, SceneryOrTopic, Secret};
pub use items::{Armor, ConsumeEffect, Item, ItemStatus, Slot, Weapon};
pub use load::{MAX_FILE_BYTES, diagnose_adventure, load_adventure, load_metadata, parse_toml};
pub use lore::{KeywordText, Lore, SecondaryKeywordMode};
pub use map_layout::{GridCell, compute_map_layout, get_direction_offset};
pub use model::{
    Adventure, CustomAction, Ending, Exit, FloorRect, Hazard, Hero, Hint, ImprovisationPolicy, Objective, Person,
    Place, Stats, Trigger,
};
pub use patch::AdventurePatch;
pub use scalars::{DiceRoll, Direction, Pronoun, TimeOfDay};
pub use serialize::serialize_to_toml;
pub use spells::{Affliction, Spell};
pub use terminology::Terminology;
pub use theme::Theme;
pub use validate::is_valid_adventure;
