//! The map types of the adventure format.

use std::collections::BTreeMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use indexmap::IndexMap;

use crate::protocol::Skill;

/// A map that keeps its entries in the order of the file.
pub type OrderedMap<K, T> = IndexMap<K, T, BuildHasherDefault<DefaultHasher>>;
/// A bonus or a DC for each of some skills.
pub type SkillMap = BTreeMap<Skill, i16>;
