//! The parts that places and NPCs share: scenery and topics, secrets, locks and conditional texts.

use std::fmt;
use std::hash::Hash;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Condition, OrderedMap, SkillMap};
use crate::id::{ItemId, SceneryId};
use crate::protocol::{CommandBatch, Skill};

/// Text that replaces that of a place or a person while `when` is true. The last matching entry is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConditionalText {
    pub when: Condition,
    pub text: String,
    pub greeting: String,
}

/// A piece of scenery, or a topic of conversation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SceneryOrTopic {
    pub text: String,
    pub aka: Vec<String>,
    pub label: Option<String>,
    pub when: Condition,
    pub then: Vec<CommandBatch>,
    /// The items inside. Setting this makes the scenery a container.
    pub holds: Option<Vec<ItemId>>,
    pub lock: Option<Lock>,
    pub opened: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Lock {
    pub key: Option<ItemId>,
    pub lockpicking: Option<i16>,
    pub athletics: Option<i16>,
    pub acrobatics: Option<i16>,
    pub text: String,
    pub opened: String,
}

impl Lock {
    pub const SKILLS: [Skill; 3] = [Skill::Lockpicking, Skill::Athletics, Skill::Acrobatics];

    /// Returns whether some skill check can open the lock.
    pub fn can_open_with_skill_check(&self) -> bool {
        Lock::SKILLS.into_iter().any(|skill| self.get_dc(skill).is_some())
    }

    pub fn get_dc(&self, skill: Skill) -> Option<i16> {
        match skill {
            Skill::Lockpicking => self.lockpicking,
            Skill::Athletics => self.athletics,
            Skill::Acrobatics => self.acrobatics,
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Secret {
    pub text: String,
    pub check: SkillMap,
    pub about: Option<SceneryId>,
    pub then: Vec<CommandBatch>,
}

/// Deserializes a map whose entries are each a table, or a string as shorthand for `{ text = "…" }`.
///
/// An untagged enum would lose the path of an error inside the table.
pub(super) fn deserialize_texts_or_tables<'de, D: Deserializer<'de>, K: Deserialize<'de> + Eq + Hash>(
    deserializer: D,
) -> Result<OrderedMap<K, SceneryOrTopic>, D::Error> {
    let entries = OrderedMap::<K, TextOrTable>::deserialize(deserializer)?;
    Ok(entries.into_iter().map(|(key, TextOrTable(entry))| (key, entry)).collect())
}

struct TextOrTable(SceneryOrTopic);

impl<'de> Deserialize<'de> for TextOrTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<TextOrTable, D::Error> {
        deserializer.deserialize_any(TextOrTableVisitor).map(TextOrTable)
    }
}

struct TextOrTableVisitor;

impl<'de> Visitor<'de> for TextOrTableVisitor {
    type Value = SceneryOrTopic;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text, or a table with a `text`")
    }

    fn visit_str<E>(self, text: &str) -> Result<SceneryOrTopic, E> {
        Ok(SceneryOrTopic { text: text.into(), ..SceneryOrTopic::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<SceneryOrTopic, A::Error> {
        SceneryOrTopic::deserialize(MapAccessDeserializer::new(map))
    }
}
