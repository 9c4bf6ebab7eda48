//! The current place and its contents, as the hero perceives them.

use crate::actions::format_topic_label;
use crate::adventure::{Exit, ImprovisationPolicy, Lock, Pronoun, SkillMap};
use crate::id::{EntityId, PersonId, PlaceId, SceneryId};
use crate::rules::{Barrier, ItemLocation, SecretOwner, World, WorldFact};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneView {
    pub place_name: String,
    pub description: String,
    pub is_dark: bool,
    /// Names only. The descriptions are omitted until the hero examines the scenery.
    pub scenery: Vec<String>,
    pub items: Vec<String>,
    pub exits: Vec<ExitView>,
    pub npcs: Vec<NpcView>,
    pub custom_actions: Vec<LabeledKey>,
    pub objectives: Vec<String>,
    /// The flags that the model set. The author's flags are omitted.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExitView {
    /// The name that the model uses for this exit in a `MOVE` command.
    pub alias: String,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NpcView {
    pub alias: String,
    pub role: String,
    pub name: Option<String>,
    pub description: String,
    pub pronoun: Option<&'static str>,
    pub mood: Mood,
    pub is_hurt: bool,
    pub dcs: Vec<String>,
    pub items_for_sale: Vec<String>,
    /// The text of a topic is omitted until the hero asks about it.
    pub topics: Vec<LabeledKey>,
    pub known_facts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabeledKey {
    pub key: EntityId,
    pub label: String,
}

/// An NPC's attitude to the hero, or the state that overrides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Dead,
    Hostile,
    Beaten,
    Resentful,
    Neutral,
    Friendly,
}

impl Mood {
    pub fn as_str(self) -> &'static str {
        match self {
            Mood::Dead => "dead",
            Mood::Hostile => "hostile",
            Mood::Beaten => "beaten",
            Mood::Resentful => "resentful",
            Mood::Neutral => "neutral",
            Mood::Friendly => "friendly",
        }
    }
}

impl SceneView {
    pub fn from_world(world: &World) -> SceneView {
        let place = world.get_current_place();
        let description = if world.has_light_to_see() {
            world.get_place_text().clone()
        } else {
            format!("Too dark to see. {}", place.dark_text)
        };
        SceneView {
            place_name: place.name.clone(),
            description: description.trim().into(),
            is_dark: !world.has_light_to_see(),
            scenery: world.list_visible_scenery().map(|(key, _)| format_scenery_name_and_state(world, key)).collect(),
            items: world.list_floor_items().iter().map(|item| world.get_item(item).name.clone()).collect(),
            exits: world.list_visible_exits().map(|(to, exit)| build_exit_view(world, to, exit)).collect(),
            npcs: world.list_visible_npcs().map(|(key, _)| build_npc_view(world, key)).collect(),
            custom_actions: world
                .list_custom_actions()
                .filter(|(_, action)| world.can_perform_custom_action(action))
                .map(|(key, action)| LabeledKey { key: key.into(), label: action.label.clone() })
                .collect(),
            flags: world
                .list_facts()
                .filter_map(|fact| if let WorldFact::Noted(flag) = fact { Some(flag.clone()) } else { None })
                .collect(),
            objectives: world.list_open_objectives().iter().map(|objective| objective.text.clone()).collect(),
        }
    }
}

fn format_scenery_name_and_state(world: &World, key: &SceneryId) -> String {
    let name = key.replace('_', " ");
    let Some(container) = world.find_closed_container(key) else { return name };
    format!("{name} ({})", container.lock.as_ref().map_or("shut".into(), |lock| list_lock_annotations(lock).join(", ")))
}

fn list_lock_annotations(lock: &Lock) -> Vec<String> {
    let dcs = Lock::SKILLS.iter().filter_map(|skill| Some(format!("{} {}", skill.get_name(), lock.get_dc(*skill)?)));
    ["locked".into()].into_iter().chain(dcs).collect()
}

fn build_exit_view(world: &World, to: &PlaceId, exit: &Exit) -> ExitView {
    let mut notes = vec![exit.way.clone()];
    if let Some(direction) = exit.dir {
        notes.push(direction.as_str().into());
    }
    if let Some(lock) = world.find_exit_lock(to) {
        notes.extend(list_lock_annotations(lock));
    }
    if world.find_exit_hazard(to).is_some() {
        notes.push("hazard".into());
    }
    if let Some(guard) = &exit.guard
        && matches!(world.find_exit_barrier(to, exit), Some(Barrier::Guard(_)))
    {
        notes.push(format!("guarded by {}", world.get_npc_alias_for_llm(guard)));
    }
    // The key of an unvisited place may reveal what is there, so a unique exit name or direction is used instead.
    let has_unique_name = world.list_visible_exits().filter(|(_, other)| other.way == exit.way).count() == 1;
    let has_unique_direction =
        exit.dir.is_some() && world.list_visible_exits().filter(|(_, other)| other.dir == exit.dir).count() == 1;
    let alias = if world.get_known_place_name(to).is_some() {
        to.to_string()
    } else if has_unique_name {
        notes.remove(0)
    } else if has_unique_direction {
        notes.remove(1)
    } else {
        to.to_string()
    };
    ExitView { alias, notes }
}

fn format_skill_dcs(dcs: &SkillMap) -> Vec<String> {
    dcs.iter().map(|(skill, dc)| format!("{} {dc}", skill.get_name())).collect()
}

fn build_npc_view(world: &World, key: &PersonId) -> NpcView {
    let (npc, state) = (world.get_npc(key), world.get_npc_state(key));
    let mood = match state.regard {
        _ if state.dead => Mood::Dead,
        _ if state.hostile => Mood::Hostile,
        _ if state.defeated => Mood::Beaten,
        ..0 => Mood::Resentful,
        0 if !state.swayed => Mood::Neutral,
        _ => Mood::Friendly,
    };
    let stock = world.list_items_at(&ItemLocation::Stall(key.clone())).iter();
    let learned_secrets = npc.secrets.iter().enumerate().filter(|(secret, _)| {
        world.has_fact(&WorldFact::Learned { owner: SecretOwner::Person(key.clone()), secret: *secret })
    });
    // In an open world the greeting states what the NPC wants, which the model needs to write their dialogue.
    let is_greeting_included = world.adventure.improvise == ImprovisationPolicy::Anything
        && !npc.greeting.is_empty()
        && world.focused_npc.as_ref() == Some(key);
    let greeting = is_greeting_included.then(|| format!("they say “{}”", npc.greeting));
    NpcView {
        alias: world.get_npc_alias_for_llm(key),
        role: npc.role.clone(),
        name: world.get_known_npc_name(key).map(String::from),
        description: if world.has_light_to_see() && !state.dead {
            world.get_npc_description(key).trim().into()
        } else {
            String::new()
        },
        pronoun: match npc.pronoun {
            Pronoun::He => Some("he"),
            Pronoun::She => Some("she"),
            Pronoun::It => Some("it"),
            Pronoun::They => None,
        },
        mood,
        is_hurt: state.wounds + state.armor_damage > 0,
        dcs: if state.dead { Vec::new() } else { format_skill_dcs(&npc.dc) },
        items_for_sale: stock
            .map(|item| format!("{} {}", world.get_item(item).name, world.get_purchase_price(key, item)))
            .collect(),
        topics: world
            .list_available_topics(key)
            .filter(|_| !state.dead)
            .map(|(key, topic)| LabeledKey { key: key.into(), label: format_topic_label(key, topic) })
            .collect(),
        known_facts: learned_secrets.map(|(_, secret)| secret.text.clone()).chain(greeting).collect(),
    }
}
