//! The types in which a command describes itself, so that the rules need no match of their own on commands.

use super::Skill;
use crate::id::{AfflictionId, DeedId, EntityId, ItemId, PersonId, PlaceId, SpellId, TopicId};

/// The facts about a command that do not depend on the world.
#[derive(Clone, Copy, Debug)]
pub struct CommandProperties<'a> {
    /// The time that the command takes when its object has no `TIME`.
    pub duration: DefaultDuration<'a>,
    /// Whether foes who are present get an opportunity attack.
    pub provokes_attack: bool,
    /// Whether the command is an action of the hero that takes no time, such as looking or talking.
    pub is_free_action: bool,
    /// The NPCs that the command harms or brings into combat.
    pub harmed_npcs: &'a [PersonId],
    /// The item that the hero may be unable to get back after the command.
    pub disposal: Option<ItemDisposal<'a>>,
    /// The operand of `ERASE`: an NPC that the command harms, or an item that it disposes of.
    pub erased_entity: Option<&'a EntityId>,
    pub story_effect: StoryEffect<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum DefaultDuration<'a> {
    Minutes(u32),
    /// The travel time of the exit to this place.
    TravelTo(&'a PlaceId),
}

#[derive(Clone, Copy, Debug)]
pub struct ItemDisposal<'a> {
    pub item: &'a ItemId,
    /// The NPC who receives the item as a gift.
    pub receiver: Option<&'a PersonId>,
}

/// How a command in an author's `then` list can contribute to victory.
#[derive(Clone, Copy, Debug)]
pub enum StoryEffect<'a> {
    None,
    /// Sets this flag or changes this counter.
    SetsFlag(&'a String),
    /// Makes this item or NPC available.
    Provides(&'a str),
    /// Is always assumed to be required for victory.
    MayUnblockVictory,
}

impl CommandProperties<'_> {
    /// The defaults for an action of the hero: it takes 1 minute and provokes opportunity attacks.
    pub(super) const ACTION: CommandProperties<'static> = CommandProperties {
        duration: DefaultDuration::Minutes(1),
        provokes_attack: true,
        is_free_action: false,
        harmed_npcs: &[],
        disposal: None,
        erased_entity: None,
        story_effect: StoryEffect::None,
    };

    /// The defaults for a command that takes no time and provokes no attack.
    pub(super) const INSTANT: CommandProperties<'static> =
        CommandProperties { duration: DefaultDuration::Minutes(0), provokes_attack: false, ..Self::ACTION };
}

/// A name in a command, classified by the part of the adventure that it refers to.
#[derive(Clone, Copy, Debug)]
pub enum Reference<'a> {
    Place(&'a PlaceId),
    Npc(&'a PersonId),
    Item(&'a ItemId),
    ItemOrNpc(&'a EntityId),
    Spell(&'a SpellId),
    Affliction(&'a AfflictionId),
    /// `to` is a container or an exit's destination, and `from` is the place that has the exit.
    ExitOrContainer {
        to: &'a EntityId,
        from: Option<&'a PlaceId>,
    },
    /// A flag that the command sets, or a counter that it changes.
    WrittenFlag(&'a String),
}

/// The fields of a command that name resolution rewrites, classified by the kind of entity that they refer to.
#[derive(Debug)]
pub enum Operands<'a> {
    None,
    Npc(&'a mut PersonId),
    Npcs(&'a mut Vec<PersonId>),
    Item(&'a mut ItemId),
    ItemToTake(&'a mut ItemId),
    Gift { item: &'a mut ItemId, receiver: &'a mut PersonId },
    LightSource { item: &'a mut ItemId, minutes: &'a mut Option<u32> },
    Spell { spell: &'a mut SpellId, targets: &'a mut Vec<PersonId> },
    Check { skill: Skill, dc: &'a mut Option<i32>, target: &'a mut Option<EntityId> },
    EntityToErase { name: &'a mut EntityId, is_consumed: bool },
    EntityToPut(&'a mut EntityId),
    Exit(&'a mut PlaceId),
    AnyEntity(&'a mut EntityId),
    Container(&'a mut EntityId),
    Dialogue { npc: &'a mut PersonId, topic: &'a mut Option<TopicId> },
    CustomAction(&'a mut DeedId),
}
