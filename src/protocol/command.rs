//! Commands, with the wire form, the parser and the properties of each.
//!
//! Every match on a command here is exhaustive. A new variant needs a `WireKey` to be written, and a `WireKey` cannot
//! be declared without its parser.

use serde_json::{Value, json};

use super::parse::{
    is_hero_alias, parse_comma_separated_pair, parse_id, parse_integer, parse_keyword, parse_minutes, parse_name,
    parse_name_and_minutes, parse_names,
};
use super::{
    CommandProperties, DefaultDuration, EntityKind, ItemDisposal, Object, Operands, Outcome, ParseErrorKind, Reference,
    Skill, StoryEffect, Track,
};
use crate::id::{AfflictionId, DeedId, EntityId, ItemId, PersonId, PlaceId, SceneryId, SpellId, TopicId};

/// One request to the rules. An id's type says what kind of entity it must resolve to. Until
/// `rules::name_resolution` has resolved the command, an id may hold any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Attack(Vec<PersonId>),
    AttackedBy(Vec<PersonId>),
    Cast {
        spell: SpellId,
        targets: Vec<PersonId>,
    },
    Check {
        skill: Skill,
        dc: Option<i32>,
        target: Option<EntityId>,
    },
    Track(Track),
    Hp(i32),
    Fp(i32),
    Take(ItemId),
    Carry(ItemId),
    Drop {
        item: ItemId,
        to: Option<PersonId>,
    },
    Light {
        item: ItemId,
        minutes: Option<u32>,
    },
    Arrows(i32),
    Gold(i32),
    End(Outcome),
    Reveal(PersonId),
    Erase {
        what: EntityId,
        consumed: bool,
    },
    Move(PlaceId),
    Buy(ItemId),
    Sell(ItemId),
    Equip(ItemId),
    Unequip(ItemId),
    Rest(u32),
    Look(Option<EntityId>),
    Talk {
        person: PersonId,
        topic: Option<TopicId>,
    },
    Do(DeedId),
    /// Opens the container `to`. For an author, `to` may also be an exit, and `from` may be any place.
    Open {
        to: EntityId,
        from: Option<PlaceId>,
    },
    /// Creates an entity of the category `sort` with the description `look`. For an exit, `sort` is the direction and
    /// `look` describes the destination as "Name: text".
    Improvise {
        what: EntityKind,
        name: String,
        sort: String,
        look: String,
    },
    // The remaining commands are for authors. In an open world, the model may also set and clear its own flags.
    Flag(String),
    Unflag(String),
    Count {
        counter: String,
        by: i32,
    },
    Put {
        what: EntityId,
        place: Option<PlaceId>,
    },
    Dismiss(PersonId),
    Sway(PersonId),
    Afflict(AfflictionId),
}

/// Parses a key's value, given the `TARGET` of the same object.
type CommandParser = fn(&Value, Option<&Value>) -> Result<Command, ParseErrorKind>;

/// Declares `WireKey` and `COMMAND_PARSERS` from one list, so that both have the same entries in the same order.
macro_rules! define_wire_keys {
    ($($key:ident: $parser:expr,)*) => {
        /// The key of a command in a wire object. A skill check has none, because its key is the skill's name.
        #[expect(non_camel_case_types, reason = "a variant is spelled as its wire key")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum WireKey { $($key,)* }

        impl WireKey {
            /// Every key, in execution order.
            pub const ALL: &[WireKey] = &[$(WireKey::$key,)*];

            pub fn get_name(self) -> &'static str {
                match self { $(WireKey::$key => stringify!($key),)* }
            }
        }

        pub(super) const COMMAND_PARSERS: &[(&str, CommandParser)] = &[$((stringify!($key), $parser),)*];
    };
}

// The keys of one object execute in this order: preparation, action, movement, then consequences.
define_wire_keys! {
    NEW_ITEM: |value, _| parse_new_entity(EntityKind::Item, value),
    NEW_PERSON: |value, _| parse_new_entity(EntityKind::Person, value),
    NEW_WAY: |value, _| parse_new_entity(EntityKind::Way, value),
    FLAG: |value, _| parse_name(value).map(Command::Flag),
    UNFLAG: |value, _| parse_name(value).map(Command::Unflag),
    COUNT: |value, _| parse_counter_command(value),
    PUT: |value, target| Ok(Command::Put { what: parse_id(value)?, place: target.map(parse_id).transpose()? }),
    OPEN: |value, target| Ok(Command::Open { to: parse_id(value)?, from: target.map(parse_id).transpose()? }),
    SWAY: |value, _| parse_id(value).map(Command::Sway),
    TRACK: |value, _| parse_keyword(value, Track::CHOICES).map(Command::Track),
    REVEAL: |value, _| parse_id(value).map(Command::Reveal),
    TALK: parse_talk_command,
    LOOK: |value, _| Ok(Command::Look(Some(parse_id(value)?).filter(|name| name != "around"))),
    SELL: |value, _| parse_id(value).map(Command::Sell),
    DROP: |value, _| parse_drop_command(value),
    BUY: |value, _| parse_id(value).map(Command::Buy),
    TAKE: |value, _| parse_id(value).map(Command::Take),
    CARRY: |value, _| parse_id(value).map(Command::Carry),
    UNEQUIP: |value, _| parse_id(value).map(Command::Unequip),
    EQUIP: |value, _| parse_id(value).map(Command::Equip),
    LIGHT: |value, _| parse_name_and_minutes(value).map(|(item, minutes)| Command::Light { item: item.into(), minutes }),
    GOLD: |value, _| parse_integer(value).map(Command::Gold),
    CAST: parse_cast_command,
    // Skill checks, whose keys are the skill names, execute here.
    DO: |value, _| parse_id(value).map(Command::Do),
    ATTACK: |value, _| parse_names(value).map(Command::Attack),
    ERASE: |value, target| Ok(Command::Erase { what: parse_id(value)?, consumed: target.is_some_and(is_hero_alias) }),
    DISMISS: |value, _| parse_id(value).map(Command::Dismiss),
    MOVE: |value, _| parse_id(value).map(Command::Move),
    ATTACKED_BY: |value, _| parse_names(value).map(Command::AttackedBy),
    REST: |value, _| parse_minutes(value).map(Command::Rest),
    ARROWS: |value, _| parse_integer(value).map(Command::Arrows),
    HP: |value, _| parse_integer(value).map(Command::Hp),
    FP: |value, _| parse_integer(value).map(Command::Fp),
    AFFLICT: |value, _| parse_id(value).map(Command::Afflict),
    ADVENTURE_ENDED: |value, _| parse_keyword(value, "victory or defeat").map(Command::End),
}

/// The index in `COMMAND_PARSERS` after which skill checks execute.
pub(super) const CHECK_RANK: usize = WireKey::CAST as usize;

/// The keys that take one name, and whose list of names `expand_item_lists_to_objects` expands into several objects.
pub(super) const SPLITTABLE_KEYS: [&str; 7] = ["TAKE", "CARRY", "DROP", "BUY", "SELL", "FLAG", "UNFLAG"];

impl Command {
    pub fn create_skill_check(skill: Skill, target: Option<EntityId>) -> Command {
        Command::Check { skill, dc: None, target }
    }

    pub fn create_open_container_command(container: &SceneryId) -> Command {
        Command::Open { to: container.into(), from: None }
    }

    pub fn get_properties(&self) -> CommandProperties<'_> {
        use Command::*;
        let (action, instant) = (CommandProperties::ACTION, CommandProperties::INSTANT);
        match self {
            Attack(npcs) | Cast { targets: npcs, .. } => CommandProperties { harmed_npcs: npcs, ..action },
            AttackedBy(npcs) => CommandProperties { harmed_npcs: npcs, provokes_attack: false, ..action },
            Take(item) | Carry(item) => CommandProperties { story_effect: StoryEffect::Provides(item), ..action },
            Drop { item, to: Some(npc) } => {
                CommandProperties { disposal: Some(ItemDisposal { item, receiver: Some(npc) }), ..action }
            }
            Sell(item) => CommandProperties { disposal: Some(ItemDisposal { item, receiver: None }), ..action },
            Erase { what, consumed } => {
                CommandProperties { provokes_attack: *consumed, erased_entity: Some(what), ..action }
            }
            Move(place) => CommandProperties { duration: DefaultDuration::TravelTo(place), ..action },
            Rest(minutes) => CommandProperties { duration: DefaultDuration::Minutes(*minutes), ..action },
            Open { .. } => CommandProperties { story_effect: StoryEffect::MayUnblockVictory, ..action },
            Put { what, .. } => CommandProperties { story_effect: StoryEffect::Provides(what), ..action },
            Count { counter, .. } => CommandProperties { story_effect: StoryEffect::SetsFlag(counter), ..action },
            Buy(_) | Equip(_) | Unequip(_) | Light { .. } | Drop { to: None, .. } => action,
            Check { .. } | Reveal(_) | Do(_) | Dismiss(_) | Sway(_) | Afflict(_) => action,
            Look(_) | Talk { .. } => CommandProperties { is_free_action: true, ..instant },
            Flag(flag) => CommandProperties { story_effect: StoryEffect::SetsFlag(flag), ..instant },
            End(Outcome::Victory) => CommandProperties { story_effect: StoryEffect::MayUnblockVictory, ..instant },
            End(Outcome::Defeat) | Track(_) | Improvise { .. } | Unflag(_) => instant,
            Hp(_) | Fp(_) | Gold(_) | Arrows(_) => instant,
        }
    }

    pub fn is_free_action(&self) -> bool {
        self.get_properties().is_free_action
    }

    pub fn get_operands_mut(&mut self) -> Operands<'_> {
        use Command::*;
        match self {
            Reveal(npc) => Operands::Npc(npc),
            Attack(npcs) | AttackedBy(npcs) => Operands::Npcs(npcs),
            Buy(item) | Sell(item) | Equip(item) | Unequip(item) | Drop { item, to: None } => Operands::Item(item),
            Take(item) | Carry(item) => Operands::ItemToTake(item),
            Drop { item, to: Some(receiver) } => Operands::Gift { item, receiver },
            Light { item, minutes } => Operands::LightSource { item, minutes },
            Cast { spell, targets } => Operands::Spell { spell, targets },
            Check { skill, dc, target } => Operands::Check { skill: *skill, dc, target },
            Erase { what, consumed } => Operands::EntityToErase { name: what, is_consumed: *consumed },
            Put { what, .. } => Operands::EntityToPut(what),
            Move(place) => Operands::Exit(place),
            Look(Some(name)) => Operands::AnyEntity(name),
            Open { to, .. } => Operands::Container(to),
            Talk { person, topic } => Operands::Dialogue { npc: person, topic },
            Do(action) => Operands::CustomAction(action),
            Look(None) | Track(_) | Hp(_) | Fp(_) | Gold(_) | Arrows(_) | End(_) | Rest(_) => Operands::None,
            // These take a new name, or an exact key that was validated when the adventure was loaded.
            Improvise { .. } | Flag(_) | Unflag(_) | Count { .. } | Dismiss(_) | Sway(_) | Afflict(_) => Operands::None,
        }
    }

    /// Lists the names that the loader validates when an adventure contains the command.
    pub fn list_references(&self) -> Vec<Reference<'_>> {
        use Command::*;
        match self {
            Flag(flag) | Count { counter: flag, .. } => vec![Reference::WrittenFlag(flag)],
            Move(place) => vec![Reference::Place(place)],
            Open { to, from } => vec![Reference::ExitOrContainer { to, from: from.as_ref() }],
            Attack(npcs) | AttackedBy(npcs) => npcs.iter().map(Reference::Npc).collect(),
            Reveal(npc) | Dismiss(npc) | Sway(npc) | Talk { person: npc, .. } => vec![Reference::Npc(npc)],
            Take(item) | Carry(item) | Buy(item) | Sell(item) => vec![Reference::Item(item)],
            Equip(item) | Unequip(item) | Light { item, .. } | Drop { item, to: None } => vec![Reference::Item(item)],
            Drop { item, to: Some(npc) } => vec![Reference::Item(item), Reference::Npc(npc)],
            Erase { what, .. } | Put { what, place: None } => vec![Reference::ItemOrNpc(what)],
            Put { what, place: Some(place) } => vec![Reference::ItemOrNpc(what), Reference::Place(place)],
            Afflict(affliction) => vec![Reference::Affliction(affliction)],
            Cast { spell, .. } => vec![Reference::Spell(spell)],
            Check { .. } | Look(_) | Do(_) | Improvise { .. } | Unflag(_) => Vec::new(),
            Track(_) | Hp(_) | Fp(_) | Gold(_) | Arrows(_) | End(_) | Rest(_) => Vec::new(),
        }
    }

    /// Returns whether `other` attempts the same action. The DC, the targets and the duration of a check, a spell, a
    /// light or a rest are ignored.
    pub fn is_same_action(&self, other: &Command) -> bool {
        use Command::*;
        match self {
            Check { skill, .. } => {
                let Check { skill: other_skill, .. } = other else { return false };
                skill == other_skill || (skill.is_search() && other_skill.is_search())
            }
            Light { item, minutes } => {
                let Light { item: other_item, minutes: other_minutes } = other else { return false };
                // A duration of 0 extinguishes the light, which is a different action from lighting it.
                item == other_item && (*minutes == Some(0)) == (*other_minutes == Some(0))
            }
            Cast { spell, .. } => matches!(other, Cast { spell: other_spell, .. } if spell == other_spell),
            Improvise { name, .. } => matches!(other, Improvise { name: other_name, .. } if name == other_name),
            Rest(_) => matches!(other, Rest(_)),
            Attack(_) | AttackedBy(_) | Track(_) | Hp(_) | Fp(_) | Gold(_) | Arrows(_) | End(_) => self == other,
            Take(_) | Carry(_) | Drop { .. } | Buy(_) | Sell(_) | Equip(_) | Unequip(_) => self == other,
            Reveal(_) | Erase { .. } | Move(_) | Look(_) | Talk { .. } | Do(_) | Open { .. } => self == other,
            Flag(_) | Unflag(_) | Count { .. } | Put { .. } | Dismiss(_) | Sway(_) | Afflict(_) => self == other,
        }
    }

    pub fn to_wire_object(&self) -> Object {
        use Command::*;
        use WireKey::*;
        let format_signed = |amount: &i32| json!(format!("{amount:+}"));
        let format_names = |names: &[PersonId]| if let [name] = names { json!(name) } else { json!(names) };
        let format_target = |name: Option<&str>| name.map(|name| json!(name));
        let (key, value, target) = match self {
            Check { skill, dc, target } => {
                return build_wire_object(skill.get_name(), json!(dc), format_target(target.as_deref()));
            }
            Attack(targets) => (ATTACK, format_names(targets), None),
            AttackedBy(attackers) => (ATTACKED_BY, format_names(attackers), None),
            Cast { spell, targets } => (CAST, json!(spell), (!targets.is_empty()).then(|| format_names(targets))),
            Track(track) => (TRACK, json!(track), None),
            Hp(amount) => (HP, format_signed(amount), None),
            Fp(amount) => (FP, format_signed(amount), None),
            Take(item) => (TAKE, json!(item), None),
            Carry(item) => (CARRY, json!(item), None),
            Drop { item, to: None } => (DROP, json!(item), None),
            Drop { item, to: Some(npc) } => (DROP, json!(format!("{item}, {npc}")), None),
            Light { item, minutes: None } => (LIGHT, json!(item), None),
            Light { item, minutes: Some(minutes) } => (LIGHT, json!(format!("{item} – {minutes}")), None),
            Arrows(amount) => (ARROWS, format_signed(amount), None),
            Gold(amount) => (GOLD, format_signed(amount), None),
            End(outcome) => (ADVENTURE_ENDED, json!(outcome), None),
            Reveal(npc) => (REVEAL, json!(npc), None),
            Erase { what, consumed } => (ERASE, json!(what), consumed.then(|| json!("PC"))),
            Move(place) => (MOVE, json!(place), None),
            Buy(item) => (BUY, json!(item), None),
            Sell(item) => (SELL, json!(item), None),
            Equip(item) => (EQUIP, json!(item), None),
            Unequip(item) => (UNEQUIP, json!(item), None),
            Rest(minutes) => (REST, json!(minutes), None),
            Look(name) => (LOOK, json!(name.as_deref().unwrap_or("around")), None),
            Talk { person, topic } => (TALK, json!(person), format_target(topic.as_deref())),
            Do(action) => (DO, json!(action), None),
            Improvise { what, name, sort, look } => {
                let key = match what {
                    EntityKind::Item => NEW_ITEM,
                    EntityKind::Person => NEW_PERSON,
                    EntityKind::Way => NEW_WAY,
                };
                (key, json!([name, sort, look]), None)
            }
            Flag(flag) => (FLAG, json!(flag), None),
            Count { counter, by } => (COUNT, json!(format!("{counter}, {by:+}")), None),
            Unflag(flag) => (UNFLAG, json!(flag), None),
            Put { what, place } => (PUT, json!(what), format_target(place.as_deref())),
            Dismiss(npc) => (DISMISS, json!(npc), None),
            Open { to, from } => (OPEN, json!(to), format_target(from.as_deref())),
            Sway(npc) => (SWAY, json!(npc), None),
            Afflict(affliction) => (AFFLICT, json!(affliction), None),
        };
        build_wire_object(key.get_name(), value, target)
    }
}

fn build_wire_object(key: &str, value: Value, target: Option<Value>) -> Object {
    let mut object = Object::new();
    object.insert(key.into(), value);
    if let Some(target) = target {
        object.insert("TARGET".into(), target);
    }
    object
}

pub(super) fn parse_skill_check_command(
    skill: Skill,
    dc: &Value,
    target: Option<&Value>,
) -> Result<Command, ParseErrorKind> {
    let target =
        target.filter(|target| !is_hero_alias(target)).and_then(|target| parse_names(target).ok()?.into_iter().next());
    Ok(Command::Check { skill, dc: Some(parse_integer(dc)?), target })
}

fn parse_cast_command(value: &Value, target: Option<&Value>) -> Result<Command, ParseErrorKind> {
    Ok(Command::Cast { spell: parse_id(value)?, targets: target.map(parse_names).transpose()?.unwrap_or_default() })
}

/// Parses a name, a category and a description, from a list or a comma-separated string. Only the name is required.
fn parse_new_entity(kind: EntityKind, value: &Value) -> Result<Command, ParseErrorKind> {
    let parts = if value.is_array() { value.clone() } else { parse_name(value)?.splitn(3, ',').collect() };
    let get_part = |index: usize| parts[index].as_str().unwrap_or_default().trim().to_string();
    let name = parse_name(&parts[0])?;
    Ok(Command::Improvise { what: kind, name, sort: get_part(1).to_lowercase(), look: get_part(2) })
}

fn parse_drop_command(value: &Value) -> Result<Command, ParseErrorKind> {
    let (item, receiver) = parse_comma_separated_pair(value)?;
    Ok(Command::Drop { item: item.into(), to: receiver.map(PersonId::from) })
}

fn parse_counter_command(value: &Value) -> Result<Command, ParseErrorKind> {
    let (counter, increment) = parse_comma_separated_pair(value)?;
    Ok(Command::Count { counter, by: increment.map_or(Ok(1), |increment| parse_integer(&increment.into()))? })
}

/// The topic may follow a comma in `value`, which leaves `TARGET` free for a check in the same object.
fn parse_talk_command(value: &Value, target: Option<&Value>) -> Result<Command, ParseErrorKind> {
    let (person, mut topic) = parse_comma_separated_pair(value)?;
    if topic.is_none() {
        topic = target.map(parse_name).transpose()?;
    }
    Ok(Command::Talk { person: person.into(), topic: topic.map(TopicId::from) })
}
