//! Resolves the names in a command to keys. Only entities that the hero knows of can match an inexact name, so a guess
//! reveals no secret. A name that matches nothing is left unchanged, and the rule for the command refuses it.

use super::check_effects::{get_effective_check_difficulty, infer_check_target};
use super::entity_matcher::{EntityNames, find_best_matching_entity_key};
use super::{CommandSource, World};
use crate::id::{EntityId, ItemId, PersonId, PlaceId};
use crate::protocol::{Command, Operands};

/// A command whose names have been resolved against the world. The executor accepts only this type.
pub(super) struct ResolvedCommand(Command);

impl ResolvedCommand {
    pub fn new(world: &World, source: CommandSource, command: &Command) -> ResolvedCommand {
        let mut command = command.clone();
        resolve_operands(world, command.get_operands_mut(), source == CommandSource::Author);
        // `TAKE` of a heavy item means `CARRY`.
        if let Command::Take(key) = &command
            && world.adventure.items.get(key).is_some_and(|item| item.heavy)
        {
            command = Command::Carry(key.clone());
        }
        ResolvedCommand(command)
    }

    pub fn unwrap_command(self) -> Command {
        self.0
    }
}

/// Returns `command` as it would be resolved for the player or the model: with keys in place of names, and with
/// defaults for an omitted target, DC or duration.
pub fn resolve_command_names(world: &World, command: &Command) -> Command {
    ResolvedCommand::new(world, CommandSource::Player, command).unwrap_command()
}

/// Converts a resolved command to its recorded form, in which items have their display names. `ERASE` keeps the key.
pub fn replace_item_keys_with_names(world: &World, command: &Command) -> Command {
    let mut command = command.clone();
    if let Operands::Item(item)
    | Operands::ItemToTake(item)
    | Operands::Gift { item, .. }
    | Operands::LightSource { item, .. } = command.get_operands_mut()
        && let Some(definition) = world.adventure.items.get(&*item)
    {
        *item = definition.name.as_str().into();
    }
    command
}

fn resolve_operands(world: &World, operands: Operands, is_author: bool) {
    let adventure = &world.adventure;
    match operands {
        // An author can refer to an entity anywhere in the world, so only an exact key or name matches.
        Operands::ItemToTake(name) if is_author => *name = resolve_item_by_exact_name(world, name),
        Operands::EntityToPut(name) | Operands::EntityToErase { name, is_consumed: false } if is_author => {
            if adventure.find_person_id(name).is_none() {
                *name = EntityId::from(&resolve_item_by_exact_name(world, name));
            }
        }
        Operands::Container(_) if is_author => {}

        Operands::None | Operands::EntityToPut(_) => {}
        Operands::Npc(name) => *name = resolve_npc(world, name),
        Operands::Npcs(names) => *names = resolve_distinct_npcs(world, names),
        Operands::Item(name) | Operands::ItemToTake(name) => *name = resolve_item(world, name),
        Operands::Gift { item, receiver } => {
            *item = resolve_item(world, item);
            *receiver = resolve_npc(world, receiver);
        }
        Operands::LightSource { item, minutes } => {
            *item = resolve_item(world, item);
            if minutes.is_none() && adventure.items.contains_key(item) {
                *minutes = Some(world.get_remaining_fuel_minutes(item)).filter(|fuel_minutes| *fuel_minutes > 0);
            }
        }
        Operands::Spell { spell, targets } => {
            if !adventure.spells.contains_key(spell) {
                *spell = resolve_name_to_candidate_key(spell, &world.list_known_spells());
            }
            *targets = match adventure.spells.get(spell) {
                Some(definition) if definition.damage.is_none() => Vec::new(),
                Some(_) if targets.is_empty() => world.list_present_hostile_npcs().cloned().collect(),
                Some(_) | None => resolve_distinct_npcs(world, targets),
            };
        }
        Operands::Check { skill, dc, target } => {
            *target = match target {
                Some(name) => Some(resolve_any_entity(world, name)),
                None => infer_check_target(world, skill),
            };
            if dc.is_none() {
                *dc = Some(get_effective_check_difficulty(world, skill, None, target.as_ref()));
            }
        }
        Operands::EntityToErase { name, .. } => *name = resolve_npc_or_item(world, name),
        Operands::Exit(name) => *name = resolve_exit(world, name),
        Operands::AnyEntity(name) => *name = resolve_any_entity(world, name),
        Operands::Container(name) => *name = resolve_name_to_candidate_key(name, &world.list_known_scenery()),
        Operands::Dialogue { npc, topic } => {
            *npc = resolve_npc(world, npc);
            if let Some(topic) = topic
                && world.is_npc_present(npc)
            {
                *topic = resolve_name_to_candidate_key(topic, &world.list_known_topics(npc));
            }
        }
        Operands::CustomAction(name) => {
            let candidates: Vec<EntityNames> = world
                .list_custom_actions()
                .map(|(key, action)| EntityNames { key: key.into(), names: vec![action.label.clone()] })
                .collect();
            *name = resolve_name_to_candidate_key(name, &candidates);
        }
    }
}

/// Returns the key of the best match among `candidates`, or `name` itself if there is no unique match.
fn resolve_name_to_candidate_key<Id: From<String>>(name: &str, candidates: &[EntityNames]) -> Id {
    find_best_matching_entity_key(name, candidates).map_or(name, EntityId::as_str).to_string().into()
}

/// Lists the known NPCs, with the alias that the model sees as an additional name.
fn list_npc_candidates(world: &World) -> Vec<EntityNames> {
    let mut npcs = world.list_known_npcs();
    for (npc, (key, _)) in npcs.iter_mut().zip(world.list_visible_npcs()) {
        npc.names.push(world.get_npc_alias_for_llm(key));
    }
    npcs
}

fn resolve_npc(world: &World, name: &str) -> PersonId {
    if world.adventure.people.contains_key(name) {
        return name.into();
    }
    resolve_name_to_candidate_key(name, &list_npc_candidates(world))
}

fn resolve_distinct_npcs(world: &World, names: &[PersonId]) -> Vec<PersonId> {
    let mut keys = Vec::new();
    for name in names {
        let key = resolve_npc(world, name);
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

fn resolve_item_by_exact_name(world: &World, name: &str) -> ItemId {
    world.adventure.find_item_key(name).cloned().unwrap_or_else(|| name.into())
}

fn resolve_item(world: &World, name: &str) -> ItemId {
    let known_items = world.list_known_items();
    let key_match = known_items.iter().find(|item| item.key == name);
    let find_name_match = || known_items.iter().find(|item| item.names[0].eq_ignore_ascii_case(name));
    if let Some(item) = key_match.or_else(find_name_match) {
        return item.key.as_str().into();
    }
    // The exact name of an item that is elsewhere must not match a known item with a similar name.
    let is_alias = known_items.iter().any(|item| item.names.iter().any(|alias| alias.eq_ignore_ascii_case(name)));
    if !is_alias && let Some(key) = world.adventure.find_item_key(name) {
        return key.clone();
    }
    resolve_name_to_candidate_key(name, &known_items)
}

/// NPCs and items are ranked together, so that "orc" matches the orc and not the item "orc tooth".
fn resolve_npc_or_item(world: &World, name: &str) -> EntityId {
    if world.adventure.people.contains_key(name) {
        return name.into();
    }
    let best_key: EntityId =
        resolve_name_to_candidate_key(name, &[list_npc_candidates(world), world.list_known_items()].concat());
    if world.adventure.find_person_id(&best_key).is_some() {
        best_key
    } else {
        EntityId::from(&resolve_item(world, name))
    }
}

fn resolve_exit(world: &World, name: &str) -> PlaceId {
    if world.adventure.places.contains_key(name) {
        return name.into();
    }
    let mut candidates = world.list_known_exits();
    for (candidate, (_, exit)) in candidates.iter_mut().zip(world.list_visible_exits()) {
        if let Some(direction) = exit.dir {
            candidate.names.push(direction.as_str().into());
        }
    }
    resolve_name_to_candidate_key(name, &candidates)
}

fn resolve_any_entity(world: &World, name: &str) -> EntityId {
    if world.adventure.people.contains_key(name) || world.adventure.items.contains_key(name) {
        return name.into();
    }
    let candidates =
        [list_npc_candidates(world), world.list_known_items(), world.list_known_scenery(), world.list_known_exits()];
    resolve_name_to_candidate_key(name, &candidates.concat())
}
