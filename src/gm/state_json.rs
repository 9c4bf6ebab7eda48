//! The protocol's state JSON.

use serde_json::{Value, json};

use super::narrator_view::{NpcStatsView, ResultsView, StateView};
use crate::adventure::{Slot, Spell};
use crate::protocol::Object;
use crate::text::format_minutes_compact;

pub(super) fn build_state_json(state: &StateView) -> Object {
    let npcs: Object = state.npcs.iter().map(|npc| (npc.alias.clone(), build_npc_stats_json(npc))).collect();
    let spells: Object =
        state.spells.iter().map(|spell| (spell.key.to_string(), build_spell_json(spell.definition))).collect();
    let inventory = json!({
        "light": state.light_items.item_names,
        "heavy": state.heavy_items.item_names,
        "maxLight": state.light_items.capacity,
        "maxHeavy": state.heavy_items.capacity,
    });
    let equipment =
        json!({ "armor": state.armor, "rightHand": state.right_hand_item, "leftHand": state.left_hand_item });
    let fields = [
        ("HH:MM", json!(state.time_of_day)),
        ("elapsed", json!(format_minutes_compact(state.elapsed_minutes))),
        ("engaged", json!(state.is_engaged)),
        ("engaged_with", json!(state.engaged_npc_alias)),
        ("arrows", json!(state.arrows)),
        ("gold", json!(state.gold)),
        ("adventure_npc", npcs.into()),
        ("inventory", inventory),
        ("equipment", equipment),
        ("equipment_statuses", build_item_statuses_json(state, true)),
        ("inventory_statuses", build_item_statuses_json(state, false)),
        ("status", json!({ "HL": state.health_level, "FL": state.fatigue_level })),
        ("available_spells", spells.into()),
        ("active_effects", json!(state.effect_flags)),
    ];
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn build_npc_stats_json(NpcStatsView { stats, armor_damage, .. }: &NpcStatsView) -> Value {
    json!({
        "Fight": stats.fight,
        "Lethality": stats.lethality,
        "Agility": stats.agility,
        "Armor": i32::from(stats.armor) - armor_damage,
        "damage": stats.damage,
        "morale": stats.morale,
    })
}

fn build_spell_json(spell: &Spell) -> Value {
    let mut entry = json!({ "FP_cost": spell.fp, "DC": spell.dc });
    if let Some(minutes) = spell.minutes {
        entry["duration"] = minutes.into();
    }
    if let Some(damage) = spell.damage {
        entry["damage"] = damage.to_string().into();
    }
    entry
}

fn build_item_statuses_json(state: &StateView, is_equipped: bool) -> Value {
    let mut statuses = Object::new();
    for status in state.item_statuses.iter().filter(|status| status.slot.is_some() == is_equipped) {
        let source = match status.slot {
            Some(Slot::Armor) => "armor",
            Some(Slot::RightHand) => "weapon_right",
            Some(Slot::LeftHand) => "weapon_left",
            None => "inventory",
        };
        let entry = json!({ "source": source, "name": status.item_name, "description": status.description });
        statuses.insert(status.key.into(), entry);
    }
    statuses.into()
}

/// A field holds one result string, or an object with a string for each subject if there were several.
pub(super) fn build_results_json(results: &ResultsView) -> Object {
    let mut object = Object::new();
    for action in &results.actions {
        let same_field = results.actions.iter().filter(|other| other.field == action.field);
        let by_subject: Object =
            same_field.filter_map(|other| Some((other.subject.clone()?, other.text.clone().into()))).collect();
        let value = if by_subject.len() > 1 { by_subject.into() } else { action.text.clone().into() };
        object.insert(action.field.into(), value);
    }
    if let Some(damage) = results.combat_damage {
        object.insert("total_damage_taken".into(), damage.into());
    }
    if object.get("attacked_result?").is_some_and(Value::is_object) {
        object.insert("attackers_killed".into(), json!(results.killed_attackers));
    }
    if let Some(objective) = &results.completed_objective {
        object.insert("objective_completed?".into(), objective.as_str().into());
    }
    if results.is_victory {
        object.insert("final_victory?".into(), true.into());
    }
    object
}
