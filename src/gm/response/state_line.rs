//! Converts a line such as `STATE: HP=90, inventory=[sword], location=forge, flags={door_open:true}` into the commands
//! that would make it true. The rules authorize those like any other model commands.

use serde_json::json;

use crate::adventure::ImprovisationPolicy;
use crate::game::Game;
use crate::id::ItemId;
use crate::protocol::{Command, Object};
use crate::rules::name_resolution::resolve_command_names;
use crate::rules::{Event, ItemLocation, World, WorldFact};
use crate::text::{split_lowercase_words, strip_leading_article};

/// The maximum that a model assumes, since the prompt does not give the hero's HP.
const ASSUMED_MAX_HP: i64 = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct StateLine {
    hp: Option<i64>,
    inventory: Option<Vec<String>>,
    location: Option<String>,
    flags: Vec<Flag>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Flag {
    name: String,
    value: String,
}

#[derive(Default)]
struct FlagChanges {
    set: Vec<String>,
    cleared: Vec<String>,
}

impl StateLine {
    /// Returns `None` if `line` has no known field. A list without its closing bracket is ignored.
    pub fn parse_line(line: &str) -> Option<StateLine> {
        let lowercase_line = line.to_ascii_lowercase();
        let find_value = |field: &str| {
            let remainders =
                lowercase_line.match_indices(field).map(|(offset, _)| line[offset + field.len()..].trim_start());
            remainders.filter_map(|rest| rest.strip_prefix(['=', ':'])).map(str::trim_start).next()
        };
        let strip_decoration =
            |text: &str| text.trim_matches([' ', '"', '\'', '“', '”', '*', '`', '.', ']']).to_string();
        let parse_list = |field: &str, open: char, close: char| {
            let (content, _) = find_value(field)?.strip_prefix(open)?.split_once(close)?;
            Some(content.split(',').map(strip_decoration).filter(|entry| !entry.is_empty()).collect::<Vec<_>>())
        };
        let parse_flag = |entry: String| {
            let (name, value) = entry.split_once([':', '=']).unwrap_or((&entry, "true"));
            Flag { name: strip_decoration(name), value: strip_decoration(value) }
        };
        let state = StateLine {
            hp: find_value("hp").and_then(|hp| {
                hp.split(|character: char| !character.is_ascii_digit() && character != '-').next()?.parse().ok()
            }),
            inventory: parse_list("inventory", '[', ']'),
            location: find_value("location")
                .and_then(|rest| rest.split(',').next())
                .map(strip_decoration)
                .filter(|name| !name.is_empty()),
            flags: parse_list("flags", '{', '}').unwrap_or_default().into_iter().map(parse_flag).collect(),
        };
        (state != StateLine::default()).then_some(state)
    }

    /// A value that is unchanged from the model's `previous` line produces no command.
    pub fn to_wire_object(&self, previous: &StateLine, game: &Game, prose: &str) -> Object {
        let world = game.get_world();
        let mut object = Object::from_iter([("TIME".into(), json!(0))]);
        let mut insert_names = |key: &str, names: Vec<String>| {
            if !names.is_empty() {
                object.insert(key.into(), json!(names));
            }
        };
        if let Some(inventory) = &self.inventory {
            let listed_items: Vec<ItemId> = inventory.iter().map(|name| resolve_item_key(world, name)).collect();
            let was_listed =
                |name: &ItemId| previous.inventory.iter().flatten().any(|old| resolve_item_key(world, old) == *name);
            let was_handled = |name: &ItemId| {
                game.get_latest_turn()
                    .iter_events()
                    .any(|event| matches!(event, Event::Item { item, .. } if item == name))
            };
            let gained_items = listed_items.iter().filter(|item| {
                world.find_carried_item_location(item).is_none() && !was_listed(item) && !was_handled(item)
            });
            insert_names("TAKE", gained_items.map(ItemId::to_string).collect());
            // Models omit carried items by mistake, so an item is dropped only if the input or `prose` mentions it.
            let turn_words = split_lowercase_words(&format!("{} {prose}", game.get_latest_turn().input));
            let is_mentioned = |item: &&ItemId| {
                split_lowercase_words(&world.get_item(item).name).last().is_some_and(|name| turn_words.contains(name))
            };
            let pack = world.list_items_at(&ItemLocation::Pack).iter();
            insert_names(
                "DROP",
                pack.filter(|item| !listed_items.contains(item) && !was_handled(item))
                    .filter(is_mentioned)
                    .map(ItemId::to_string)
                    .collect(),
            );
        }
        if world.adventure.improvise == ImprovisationPolicy::Anything {
            let FlagChanges { set, cleared } = self.compute_flag_changes(world);
            insert_names("FLAG", set);
            insert_names("UNFLAG", cleared);
        }
        let has_moved = game.get_latest_turn().iter_events().any(|event| matches!(event, Event::Moved(_)));
        if let Some(name) = &self.location
            && !has_moved
            && self.location != previous.location
            && !is_current_place(world, name)
        {
            object.insert("MOVE".into(), json!(name));
        }
        if let Some(hp) = self.hp
            && (hp <= 0 || self.hp != previous.hp)
        {
            let delta = compute_hp_delta(world, hp, previous.hp);
            if delta != 0 {
                object.insert("HP".into(), json!(delta));
            }
        }
        if object.len() > 1 {
            object.remove("TIME");
        }
        object
    }

    fn compute_flag_changes(&self, world: &World) -> FlagChanges {
        let current_flags: Vec<&String> = world
            .list_facts()
            .filter_map(|fact| if let WorldFact::Noted(flag) = fact { Some(flag) } else { None })
            .collect();
        let mut changes = FlagChanges::default();
        for Flag { name, value } in &self.flags {
            let flag = match value.to_lowercase().as_str() {
                "false" => None,
                "true" => Some(name.clone()),
                _ => Some(format!("{name}: {value}")),
            };
            let outdated_flags =
                current_flags.iter().filter(|old| old.split(':').next() == Some(name) && flag.as_ref() != Some(old));
            changes.cleared.extend(outdated_flags.map(|old| old.to_string()));
            if let Some(flag) = flag
                && !current_flags.contains(&&flag)
            {
                changes.set.push(flag);
            }
        }
        changes
    }
}

fn resolve_item_key(world: &World, name: &str) -> ItemId {
    match resolve_command_names(world, &Command::Carry(name.into())) {
        Command::Carry(key) => key,
        _ => name.into(),
    }
}

/// Models paraphrase place names, so one shared word is a match, unless `name` resolves to an exit.
fn is_current_place(world: &World, name: &str) -> bool {
    let place_words = split_lowercase_words(&format!(
        "{} {} {}",
        world.current_place,
        strip_leading_article(&world.get_current_place().name),
        world.get_current_place().aka.join(" ")
    ));
    let is_exit = matches!(resolve_command_names(world, &Command::Move(name.into())), Command::Move(to) if world.find_visible_exit(&to).is_some());
    let name_words = split_lowercase_words(strip_leading_article(name));
    name_words.iter().all(|word| place_words.contains(word))
        || (!is_exit && name_words.iter().any(|word| word.len() > 3 && place_words.contains(word)))
}

/// A `claimed_hp` of 0 or less requests the maximum damage, which the rules cap. A value above the hero's maximum is
/// treated as a percentage.
fn compute_hp_delta(world: &World, claimed_hp: i64, previous_hp: Option<i64>) -> i64 {
    let (current_hp, max_hp) = (i64::from(world.hp), i64::from(world.get_hero().hp));
    match (claimed_hp.min(ASSUMED_MAX_HP.max(max_hp)), previous_hp.filter(|previous_hp| *previous_hp > max_hp)) {
        (..=0, _) => -max_hp,
        (claimed_hp, Some(previous_hp)) => {
            ((claimed_hp - previous_hp.min(ASSUMED_MAX_HP)) * max_hp).div_euclid(ASSUMED_MAX_HP)
        }
        (claimed_hp, None) if claimed_hp > max_hp => {
            ((claimed_hp - ASSUMED_MAX_HP) * max_hp).div_euclid(ASSUMED_MAX_HP)
        }
        (claimed_hp, None) => claimed_hp - current_hp,
    }
}
