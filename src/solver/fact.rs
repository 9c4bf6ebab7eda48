//! The facts that the reachability analysis tracks, with their descriptions and hints for authors.

use std::fmt;

use crate::adventure::Predicate;
use crate::id::{ItemId, ObjectiveId, PersonId, PlaceId, SceneryId};
use crate::rules::{World, WorldFact};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact<'a> {
    Victory,
    /// The objective is complete.
    Done(&'a ObjectiveId),
    /// The hero is at the place.
    Reach(&'a PlaceId),
    /// The hidden exit from the first place to the second has been found.
    Found(&'a PlaceId, &'a PlaceId),
    /// The exit from the first place to the second has no closed lock.
    Unlocked(&'a PlaceId, &'a PlaceId),
    /// At the place, the container has been opened.
    Opened(&'a PlaceId, &'a SceneryId),
    /// The hero carries the item.
    Has(&'a ItemId),
    /// The NPC holds the item.
    Holds(&'a PersonId, &'a ItemId),
    /// The hero is in the presence of the NPC.
    Meet(&'a PersonId),
    /// The NPC is at the place.
    Stands(&'a PersonId, &'a PlaceId),
    /// The NPC has left their current place.
    Moved(&'a PersonId),
    Defeated(&'a PersonId),
    Dead(&'a PersonId),
    Swayed(&'a PersonId),
    /// The hero knows the name of the NPC.
    Named(&'a PersonId),
    /// The flag is set.
    Flag(&'a str),
    /// The flag is not set.
    Clear(&'a str),
    /// The counter has at least the value.
    Count(&'a str, i32),
    /// The hero has a usable light source.
    Light,
    /// The trigger with this index has fired.
    Fired(usize),
}

impl<'a> Fact<'a> {
    /// Returns the fact that is equivalent to `predicate`, or `None` if it needs plan segments or nested nodes.
    pub fn from_predicate(predicate: &'a Predicate) -> Option<Fact<'a>> {
        match predicate {
            Predicate::Has(item) => Some(Fact::Has(item)),
            Predicate::Holds { person, item } => Some(Fact::Holds(person, item)),
            Predicate::Defeated(person) => Some(Fact::Defeated(person)),
            Predicate::Dead(person) => Some(Fact::Dead(person)),
            Predicate::Swayed(person) => Some(Fact::Swayed(person)),
            Predicate::Named(person) => Some(Fact::Named(person)),
            Predicate::Flag(flag) => Some(Fact::Flag(flag)),
            Predicate::Done(objective) => Some(Fact::Done(objective)),
            Predicate::Unlocked { from, to } => Some(Fact::Unlocked(from, to)),
            Predicate::At(_)
            | Predicate::Visited(_)
            | Predicate::Lit(_)
            | Predicate::Count { .. }
            | Predicate::Elapsed(_)
            | Predicate::Since { .. }
            | Predicate::All(_)
            | Predicate::Any(_)
            | Predicate::Not(_) => None,
        }
    }

    pub fn is_true_in(self, world: &World) -> bool {
        match self {
            // These facts exist only in the reachability graph, and the world does not record them.
            Fact::Victory | Fact::Meet(_) | Fact::Moved(_) | Fact::Light => false,
            Fact::Done(objective) => world.evaluate_predicate(&Predicate::Done(objective.clone())),
            Fact::Reach(place) => world.evaluate_predicate(&Predicate::At(place.clone())),
            Fact::Unlocked(from, to) => {
                world.evaluate_predicate(&Predicate::Unlocked { from: from.clone(), to: to.clone() })
            }
            Fact::Has(item) => world.evaluate_predicate(&Predicate::Has(item.clone())),
            Fact::Holds(person, item) => {
                world.evaluate_predicate(&Predicate::Holds { person: person.clone(), item: item.clone() })
            }
            Fact::Defeated(person) => world.evaluate_predicate(&Predicate::Defeated(person.clone())),
            Fact::Dead(person) => world.evaluate_predicate(&Predicate::Dead(person.clone())),
            Fact::Swayed(person) => world.evaluate_predicate(&Predicate::Swayed(person.clone())),
            Fact::Named(person) => world.evaluate_predicate(&Predicate::Named(person.clone())),
            Fact::Flag(flag) => world.evaluate_predicate(&Predicate::Flag(flag.into())),
            Fact::Clear(flag) => !world.evaluate_predicate(&Predicate::Flag(flag.into())),
            Fact::Count(counter, at_least) => {
                world.evaluate_predicate(&Predicate::Count { counter: counter.into(), at_least })
            }
            Fact::Found(from, to) => world.has_fact(&WorldFact::Found { from: from.clone(), to: to.clone() }),
            Fact::Opened(place, scenery) => {
                world.has_fact(&WorldFact::Opened { place: place.clone(), scenery: scenery.clone() })
            }
            Fact::Fired(trigger) => world.has_fact(&WorldFact::Fired(trigger)),
            Fact::Stands(person, place) => world.get_npc_state(person).place.as_ref() == Some(place),
        }
    }

    /// Returns the path of the entry that defines the fact in the adventure file, or an empty path if there is none.
    pub fn get_definition_key_path(self) -> Vec<String> {
        let segments: &[&str] = match self {
            Fact::Done(objective) => &["objectives", objective],
            Fact::Reach(place) => &["places", place],
            Fact::Found(from, to) | Fact::Unlocked(from, to) => &["places", from, "exits", to],
            Fact::Opened(place, scenery) => &["places", place, "scenery", scenery],
            Fact::Has(item) => &["items", item],
            Fact::Fired(trigger) => return vec!["triggers".into(), trigger.to_string()],
            _ => &[],
        };
        segments.iter().map(|segment| segment.to_string()).collect()
    }

    /// Returns the hint for an author whose adventure has no way to make the fact true.
    pub fn get_hint(self) -> &'static str {
        match self {
            Fact::Victory => "add an objective that is not optional, or an `ADVENTURE_ENDED` in some `then`",
            Fact::Reach(_) => "give some other place an exit to it",
            Fact::Found(..) => "give `hidden` a DC that a hero can make, or `OPEN` it in some `then`",
            Fact::Unlocked(..) | Fact::Opened(..) => "give the lock a `key` within reach, or a DC that a hero can make",
            Fact::Has(_) => "list it in the `items` of a place or a person, or `PUT` it in some `then`",
            Fact::Meet(_) | Fact::Stands(..) => "give them an `at`, or `PUT` them in some `then`",
            Fact::Defeated(_) | Fact::Dead(_) => "lower their `stats`, and leave out `spared`",
            Fact::Swayed(_) | Fact::Moved(_) => "give them a `dc` that a hero can make, or `SWAY` them in some `then`",
            Fact::Light => "put an item with `light` within reach",
            _ => "bring it about in some `then` that the hero can get to",
        }
    }
}

impl fmt::Display for Fact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fact::Victory => write!(f, "victory"),
            Fact::Done(objective) => write!(f, "the objective `{objective}`"),
            Fact::Reach(place) => write!(f, "a way to `{place}`"),
            Fact::Found(from, to) => write!(f, "the hidden exit from `{from}` to `{to}` found"),
            Fact::Unlocked(from, to) => write!(f, "the exit from `{from}` to `{to}` unlocked"),
            Fact::Opened(place, scenery) => write!(f, "the `{scenery}` in `{place}` opened"),
            Fact::Has(item) => write!(f, "the item `{item}`"),
            Fact::Holds(person, item) => write!(f, "`{item}` given to `{person}`"),
            Fact::Meet(person) => write!(f, "a meeting with `{person}`"),
            Fact::Stands(person, place) => write!(f, "`{person}` to be at `{place}`"),
            Fact::Moved(person) => write!(f, "`{person}` out of the way"),
            Fact::Defeated(person) => write!(f, "`{person}` defeated"),
            Fact::Dead(person) => write!(f, "`{person}` dead"),
            Fact::Swayed(person) => write!(f, "`{person}` won over"),
            Fact::Named(person) => write!(f, "the name of `{person}`"),
            Fact::Flag(flag) => write!(f, "the flag `{flag}`"),
            Fact::Clear(flag) => write!(f, "the flag `{flag}` cleared"),
            Fact::Count(counter, at_least) => write!(f, "the counter `{counter}` at {at_least}"),
            Fact::Light => write!(f, "a light"),
            Fact::Fired(trigger) => write!(f, "trigger {}", trigger + 1),
        }
    }
}
