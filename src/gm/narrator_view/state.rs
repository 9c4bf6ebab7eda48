//! The values of the state JSON: the hero's character sheet, and the statistics of the NPCs who are present.

use crate::adventure::{Armor, Slot, Spell, Stats};
use crate::id::{PersonId, SpellId};
use crate::rules::{ItemLocation, World};

pub struct StateView<'a> {
    pub time_of_day: String,
    pub elapsed_minutes: u32,
    pub is_engaged: bool,
    pub engaged_npc_alias: Option<String>,
    pub arrows: i32,
    pub gold: i32,
    pub npcs: Vec<NpcStatsView>,
    pub light_items: PackView<'a>,
    pub heavy_items: PackView<'a>,
    pub armor: Option<Armor>,
    pub right_hand_item: Option<&'a str>,
    pub left_hand_item: Option<&'a str>,
    pub item_statuses: Vec<ItemStatusView<'a>>,
    pub health_level: &'static str,
    pub fatigue_level: &'static str,
    pub spells: Vec<SpellView<'a>>,
    pub effect_flags: Vec<String>,
}

pub struct NpcStatsView {
    pub alias: String,
    pub stats: Stats,
    pub armor_damage: i32,
}

pub struct PackView<'a> {
    pub item_names: Vec<&'a str>,
    pub capacity: usize,
}

pub struct ItemStatusView<'a> {
    pub key: &'a str,
    pub item_name: &'a str,
    pub description: &'a str,
    /// `None` for an item in the pack.
    pub slot: Option<Slot>,
}

pub struct SpellView<'a> {
    pub key: &'a SpellId,
    pub definition: &'a Spell,
}

impl StateView<'_> {
    pub fn from_world(world: &World) -> StateView<'_> {
        let hero = world.get_hero();
        let build_pack_view = |is_heavy| PackView {
            item_names: world.list_pack_items(is_heavy).map(|item| world.get_item(item).name.as_str()).collect(),
            capacity: hero.get_pack_capacity(is_heavy),
        };
        let get_equipped_name = |slot| world.get_equipped_item(slot).map(|item| world.get_item(item).name.as_str());
        let build_stats_view = |key: &PersonId| NpcStatsView {
            alias: world.get_npc_alias_for_llm(key),
            stats: world.get_npc(key).stats,
            armor_damage: world.get_npc_state(key).armor_damage,
        };
        StateView {
            time_of_day: world.get_clock().to_string(),
            elapsed_minutes: world.elapsed_minutes,
            is_engaged: world.is_engaged(),
            engaged_npc_alias: world.list_foes_in_combat().next().map(|key| world.get_npc_alias_for_llm(key)),
            arrows: world.arrows,
            gold: world.gold,
            npcs: world.list_present_npcs().map(build_stats_view).collect(),
            light_items: build_pack_view(false),
            heavy_items: build_pack_view(true),
            armor: world.get_worn_armor(),
            right_hand_item: get_equipped_name(Slot::RightHand),
            left_hand_item: get_equipped_name(Slot::LeftHand),
            item_statuses: list_item_statuses(world),
            health_level: world.get_health().get_name(),
            fatigue_level: world.get_fatigue().get_name(),
            spells: hero.spells.iter().map(|key| SpellView { key, definition: &world.adventure.spells[key] }).collect(),
            effect_flags: world.effects.iter().map(|effect| world.get_effect_state_json_name(&effect.origin)).collect(),
        }
    }
}

fn list_item_statuses(world: &World) -> Vec<ItemStatusView<'_>> {
    let mut statuses = Vec::new();
    for (location, item) in world.list_items_with_active_status_effect() {
        if let Some(status) = &item.status {
            let slot = if let ItemLocation::Worn(slot) = location { Some(*slot) } else { None };
            statuses.push(ItemStatusView { key: &status.key, item_name: &item.name, description: &status.text, slot });
        }
    }
    statuses
}
