//! Item definitions and equipment slots.

use serde::{Deserialize, Serialize};

use super::{DiceRoll, SkillMap};
use crate::id::AfflictionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    RightHand,
    LeftHand,
    Armor,
}

impl Slot {
    pub const ALL: [Slot; 3] = [Slot::RightHand, Slot::LeftHand, Slot::Armor];
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Item {
    pub name: String,
    pub aka: Vec<String>,
    pub text: String,
    pub heavy: bool,
    pub value: Option<u16>,
    pub weapon: Option<Weapon>,
    pub arrows: Option<u16>,
    pub shield: Option<i16>,
    pub armor: Option<Armor>,
    pub light: Option<u16>,
    pub lit: String,
    pub consume: Option<ConsumeEffect>,
    pub status: Option<ItemStatus>,
}

impl Item {
    /// Returns the slot that the item is equipped in, or `None` if it cannot be equipped.
    pub fn get_slot(&self) -> Option<Slot> {
        let weapon_slot = self.weapon.as_ref().map(|_| Slot::RightHand);
        weapon_slot.or(self.shield.map(|_| Slot::LeftHand)).or(self.armor.map(|_| Slot::Armor))
    }

    pub fn is_worthless(&self) -> bool {
        self.value == Some(0)
    }

    pub fn is_ranged(&self) -> bool {
        self.weapon.as_ref().is_some_and(|weapon| weapon.ranged)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub damage: DiceRoll,
    #[serde(default)]
    pub ranged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Armor {
    Light,
    Medium,
    Heavy,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ConsumeEffect {
    pub hp: Option<DiceRoll>,
    pub fp: Option<DiceRoll>,
    pub cures: Option<AfflictionId>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ItemStatus {
    pub key: String,
    pub text: String,
    pub bonus: SkillMap,
}
