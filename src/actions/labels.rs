//! Labels for entities and topics, as the player sees them.

use crate::adventure::SceneryOrTopic;
use crate::id::TopicId;
use crate::rules::World;

/// Returns the display name of the NPC, scenery, exit, item or spell `key`, with its article: "the rusty key".
pub fn format_entity_noun_phrase(world: &World, key: &str) -> String {
    let adventure = &world.adventure;
    if let Some(npc) = adventure.find_person_id(key) {
        return world.get_display_name(npc);
    }
    if world.get_current_place().scenery.contains_key(key) {
        return format_key_as_noun_phrase(key);
    }
    let name = (world.find_visible_exit_id(key).and_then(|to| world.find_visible_exit(to)).map(|exit| &exit.way))
        .or_else(|| adventure.items.get(key).map(|item| &item.name))
        .or_else(|| adventure.spells.get(key).map(|spell| &spell.name));
    name.map_or_else(|| format_key_as_noun_phrase(key), |name| format!("the {name}"))
}

pub fn format_topic_label(key: &TopicId, topic: &SceneryOrTopic) -> String {
    topic.label.clone().unwrap_or_else(|| format_key_as_noun_phrase(key))
}

/// Formats the key `old_well` as "the old well".
fn format_key_as_noun_phrase(key: &str) -> String {
    format!("the {}", key.replace('_', " "))
}
