//! Conditions: the predicates that they consist of, and their TOML form.

use serde::{Deserialize, Serialize};

use crate::id::{ItemId, ObjectiveId, PersonId, PlaceId};

/// A conjunction of predicates. The default has none, and so is always true.
///
/// It has at most one predicate of each variant, in the order of their declaration, as its TOML table does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "ConditionTable", into = "ConditionTable")]
pub struct Condition {
    predicates: Vec<Predicate>,
}

/// One test in a [`Condition`]. Code that interprets conditions matches this enum exhaustively, so a new kind of test
/// does not compile until the rules, the validator and the solver all handle it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Predicate {
    At(PlaceId),
    Visited(PlaceId),
    Has(ItemId),
    Holds {
        person: PersonId,
        item: ItemId,
    },
    Defeated(PersonId),
    Dead(PersonId),
    Swayed(PersonId),
    Named(PersonId),
    Flag(String),
    Done(ObjectiveId),
    Unlocked {
        from: PlaceId,
        to: PlaceId,
    },
    Lit(bool),
    Count {
        counter: String,
        at_least: i32,
    },
    Elapsed(u32),
    Since {
        flag: String,
        minutes: u32,
    },
    All(Vec<Condition>),
    /// A [`Condition`] omits this predicate if the list is empty, because an empty `any` is the same as an absent one.
    Any(Vec<Condition>),
    Not(Condition),
}

impl Condition {
    /// Creates the conjunction of `predicates`. If a variant is repeated, the earlier predicate moves under `All`.
    pub fn from_predicates(predicates: impl IntoIterator<Item = Predicate>) -> Condition {
        let mut table = ConditionTable::default();
        for predicate in predicates {
            if let Some(replaced) = table.insert_predicate(predicate) {
                table.all.push(replaced.into());
            }
        }
        table.into()
    }

    pub fn list_predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.predicates.iter()
    }

    /// Returns the place of the `At` predicate, without looking in nested conditions.
    pub fn find_required_place(&self) -> Option<&PlaceId> {
        self.list_predicates().find_map(|predicate| match predicate {
            Predicate::At(place) => Some(place),
            _ => None,
        })
    }

    /// Returns the value of the `Lit` predicate, without looking in nested conditions.
    pub fn find_required_light_state(&self) -> Option<bool> {
        self.list_predicates().find_map(|predicate| match predicate {
            Predicate::Lit(is_lit) => Some(*is_lit),
            _ => None,
        })
    }

    /// Returns the NPC and the item of the `Holds` predicate, without looking in nested conditions.
    pub fn find_held_item(&self) -> Option<HeldItem> {
        self.list_predicates().find_map(|predicate| match predicate {
            Predicate::Holds { person, item } => Some(HeldItem { who: person.clone(), item: item.clone() }),
            _ => None,
        })
    }

    /// Returns the flag of the `Since` predicate, without looking in nested conditions.
    pub fn find_timer_flag(&self) -> Option<&String> {
        self.list_predicates().find_map(|predicate| match predicate {
            Predicate::Since { flag, .. } => Some(flag),
            _ => None,
        })
    }

    /// Lists the flags and counters that the condition reads, without nested conditions. The two share a namespace.
    pub fn list_read_flags_and_counters(&self) -> impl Iterator<Item = &String> {
        // Diagnostics follow this order: the flags, then the counter.
        let flags = self.list_predicates().filter_map(|predicate| match predicate {
            Predicate::Flag(flag) | Predicate::Since { flag, .. } => Some(flag),
            _ => None,
        });
        let counters = self.list_predicates().filter_map(|predicate| match predicate {
            Predicate::Count { counter, .. } => Some(counter),
            _ => None,
        });
        flags.chain(counters)
    }

    /// Lists this condition and, recursively, those under `all` and `any`, but not those under `not`.
    pub fn list_non_negated_conditions(&self) -> Vec<&Condition> {
        let mut conditions = vec![self];
        for predicate in self.list_predicates() {
            if let Predicate::All(nested) | Predicate::Any(nested) = predicate {
                conditions.extend(nested.iter().flat_map(Condition::list_non_negated_conditions));
            }
        }
        conditions
    }
}

impl From<Predicate> for Condition {
    fn from(predicate: Predicate) -> Condition {
        Condition::from_predicates([predicate])
    }
}

// A derived schema would define `ConditionTable` under its own name.
#[cfg(test)]
impl schemars::JsonSchema for Condition {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Condition".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ConditionTable::json_schema(generator)
    }
}

// The doc comments from here on are descriptions in `adventures/schema.json`.

/// A condition. It is true when every key that is given is true.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct ConditionTable {
    at: Option<PlaceId>,
    visited: Option<PlaceId>,
    has: Option<ItemId>,
    holds: Option<HeldItem>,
    defeated: Option<PersonId>,
    dead: Option<PersonId>,
    swayed: Option<PersonId>,
    named: Option<PersonId>,
    flag: Option<String>,
    done: Option<ObjectiveId>,
    unlocked: Option<ExitRef>,
    lit: Option<bool>,
    elapsed: Option<u32>,
    since: Option<FlagTimer>,
    count: Option<CounterThreshold>,
    all: Vec<Condition>,
    any: Vec<Condition>,
    not: Option<Condition>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct HeldItem {
    pub who: PersonId,
    pub item: ItemId,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct ExitRef {
    from: PlaceId,
    to: PlaceId,
}

/// A timer, which starts when its flag is set.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct FlagTimer {
    flag: String,
    minutes: u32,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct CounterThreshold {
    of: String,
    at_least: i32,
}

impl ConditionTable {
    /// Sets the key for `predicate`, and returns the predicate that the key held before. `All` appends to its list.
    fn insert_predicate(&mut self, predicate: Predicate) -> Option<Predicate> {
        match predicate {
            Predicate::At(place) => self.at.replace(place).map(Predicate::At),
            Predicate::Visited(place) => self.visited.replace(place).map(Predicate::Visited),
            Predicate::Has(item) => self.has.replace(item).map(Predicate::Has),
            Predicate::Holds { person, item } => {
                self.holds.replace(HeldItem { who: person, item }).map(HeldItem::into_predicate)
            }
            Predicate::Defeated(person) => self.defeated.replace(person).map(Predicate::Defeated),
            Predicate::Dead(person) => self.dead.replace(person).map(Predicate::Dead),
            Predicate::Swayed(person) => self.swayed.replace(person).map(Predicate::Swayed),
            Predicate::Named(person) => self.named.replace(person).map(Predicate::Named),
            Predicate::Flag(flag) => self.flag.replace(flag).map(Predicate::Flag),
            Predicate::Done(objective) => self.done.replace(objective).map(Predicate::Done),
            Predicate::Unlocked { from, to } => {
                self.unlocked.replace(ExitRef { from, to }).map(ExitRef::into_predicate)
            }
            Predicate::Lit(is_lit) => self.lit.replace(is_lit).map(Predicate::Lit),
            Predicate::Count { counter, at_least } => {
                self.count.replace(CounterThreshold { of: counter, at_least }).map(CounterThreshold::into_predicate)
            }
            Predicate::Elapsed(minutes) => self.elapsed.replace(minutes).map(Predicate::Elapsed),
            Predicate::Since { flag, minutes } => {
                self.since.replace(FlagTimer { flag, minutes }).map(FlagTimer::into_predicate)
            }
            Predicate::All(conditions) => {
                self.all.extend(conditions);
                None
            }
            Predicate::Any(conditions) => {
                let replaced = std::mem::replace(&mut self.any, conditions);
                (!replaced.is_empty()).then_some(Predicate::Any(replaced))
            }
            Predicate::Not(condition) => self.not.replace(condition).map(Predicate::Not),
        }
    }
}

impl HeldItem {
    fn into_predicate(self) -> Predicate {
        Predicate::Holds { person: self.who, item: self.item }
    }
}

impl ExitRef {
    fn into_predicate(self) -> Predicate {
        Predicate::Unlocked { from: self.from, to: self.to }
    }
}

impl FlagTimer {
    fn into_predicate(self) -> Predicate {
        Predicate::Since { flag: self.flag, minutes: self.minutes }
    }
}

impl CounterThreshold {
    fn into_predicate(self) -> Predicate {
        Predicate::Count { counter: self.of, at_least: self.at_least }
    }
}

impl From<ConditionTable> for Condition {
    fn from(table: ConditionTable) -> Condition {
        // The pattern names every field, so a new field does not compile until it has a predicate.
        let ConditionTable {
            at,
            visited,
            has,
            holds,
            defeated,
            dead,
            swayed,
            named,
            flag,
            done,
            unlocked,
            lit,
            elapsed,
            since,
            count,
            all,
            any,
            not,
        } = table;
        let predicates = [
            at.map(Predicate::At),
            visited.map(Predicate::Visited),
            has.map(Predicate::Has),
            holds.map(HeldItem::into_predicate),
            defeated.map(Predicate::Defeated),
            dead.map(Predicate::Dead),
            swayed.map(Predicate::Swayed),
            named.map(Predicate::Named),
            flag.map(Predicate::Flag),
            done.map(Predicate::Done),
            unlocked.map(ExitRef::into_predicate),
            lit.map(Predicate::Lit),
            count.map(CounterThreshold::into_predicate),
            elapsed.map(Predicate::Elapsed),
            since.map(FlagTimer::into_predicate),
            (!all.is_empty()).then_some(Predicate::All(all)),
            (!any.is_empty()).then_some(Predicate::Any(any)),
            not.map(Predicate::Not),
        ];
        Condition { predicates: predicates.into_iter().flatten().collect() }
    }
}

impl From<Condition> for ConditionTable {
    fn from(condition: Condition) -> ConditionTable {
        let mut table = ConditionTable::default();
        for predicate in condition.predicates {
            table.insert_predicate(predicate);
        }
        table
    }
}

#[test]
fn a_repeated_predicate_variant_survives_serialization() {
    let [first, second] = ["first", "second"].map(|flag| Predicate::Flag(flag.into()));
    let condition = Condition::from_predicates([first.clone(), second.clone(), Predicate::At("hall".into())]);
    assert_eq!(condition.predicates, [Predicate::At("hall".into()), second, Predicate::All(vec![first.into()])]);
    let json = serde_json::to_string(&condition).unwrap();
    assert_eq!(serde_json::from_str::<Condition>(&json).unwrap(), condition);
}
