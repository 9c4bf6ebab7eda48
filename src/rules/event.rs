//! Events: the changes to a world, as plain data. Their serialized form is part of the save format.

use serde::{Deserialize, Serialize};

use super::Roll;
use crate::adventure::Slot;
use crate::id::{AfflictionId, DeedId, EntityId, ItemId, ObjectiveId, PersonId, PlaceId, SceneryId, SpellId, TopicId};
use crate::protocol::{ActionResult, EntityKind, Outcome, Track};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Rolled(Roll),
    Ruled(ActionResult),
    Showed(Observation),
    Changed {
        gauge: Resource,
        by: i32,
        cause: ChangeCause,
    },
    Time(u32),
    Moved(PlaceId),
    Item {
        item: ItemId,
        from: ItemLocation,
        to: ItemLocation,
    },
    Person {
        who: PersonId,
        change: NpcChange,
    },
    Marked(WorldFact),
    Unmarked(WorldFact),
    Counted {
        counter: String,
        by: i32,
    },
    Began(Effect),
    Ceased(EffectOrigin),
    Hiding(bool),
    Track(Track),
    Ended(Outcome),
    /// The adventure has changed. The string is the TOML of an [`crate::adventure::AdventurePatch`].
    Grew(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    Hp,
    Fp,
    Gold,
    Arrows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeCause {
    Fight,
    Spell,
    Strain,
    Rest,
    Item,
    Trade,
    Loot,
    Player,
    Model,
    Author,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemLocation {
    Pack,
    Worn(Slot),
    Floor(PlaceId),
    Hands(PersonId),
    /// For sale by this NPC.
    Stall(PersonId),
    Nowhere,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NpcChange {
    /// The NPC enters combat with the hero, and remains hostile after it.
    Engaged,
    Disengaged,
    Dented,
    Wounded,
    Died,
    Fled(PlaceId),
    Surrendered,
    Swayed,
    Regard(i32),
    Went(Option<PlaceId>),
    Followed(PlaceId),
}

/// A boolean fact about one game. The world stores the set of facts that are true.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorldFact {
    Visited(PlaceId),
    /// The hero has seen the place while it was lit.
    Seen(PlaceId),
    /// A dark place has been searched by touch.
    Felt(PlaceId),
    Met(PersonId),
    Greeted(PersonId),
    Named(PersonId),
    Looted(PersonId),
    Heard {
        person: PersonId,
        topic: TopicId,
    },
    Gave {
        person: PersonId,
        item: ItemId,
    },
    Examined {
        place: PlaceId,
        scenery: SceneryId,
    },
    Opened {
        place: PlaceId,
        scenery: SceneryId,
    },
    Learned {
        owner: SecretOwner,
        secret: usize,
    },
    Found {
        from: PlaceId,
        to: PlaceId,
    },
    Unlocked {
        from: PlaceId,
        to: PlaceId,
    },
    Crossed {
        from: PlaceId,
        to: PlaceId,
    },
    Braved {
        from: PlaceId,
        to: PlaceId,
    },
    Did {
        place: PlaceId,
        deed: DeedId,
    },
    Flag(String),
    /// A flag that the model has set. Conditions cannot read it.
    Noted(String),
    Improvised {
        place: PlaceId,
        what: EntityKind,
        key: EntityId,
    },
    Fired(usize),
    Achieved(ObjectiveId),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretOwner {
    Place(PlaceId),
    Person(PersonId),
}

/// Something that the hero perceives, recorded so that it can be narrated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Observation {
    Place,
    Scenery(SceneryId),
    Item(ItemId),
    Person(PersonId),
    Way(PlaceId),
    Greeting(PersonId),
    Topic { person: PersonId, topic: TopicId },
    NoAnswer(PersonId),
    Deed(DeedId),
    Hazard(PlaceId),
    Rest(u32),
    Consumed(ItemId),
    Wait,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub origin: EffectOrigin,
    /// The value of `elapsed_minutes` at which the effect ends, or `None` if it has no duration.
    pub until: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EffectOrigin {
    Spell(SpellId),
    Light(ItemId),
    Affliction(AfflictionId),
}

impl ItemLocation {
    pub fn is_with_hero(&self) -> bool {
        matches!(self, ItemLocation::Pack | ItemLocation::Worn(_))
    }
}
