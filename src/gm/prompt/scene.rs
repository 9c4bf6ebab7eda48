//! The scene as lines of a prompt.

use crate::gm::narrator_view::{LabeledKey, NpcView, SceneView};

/// One line for each part of the scene, so that a later request repeats only the lines that changed.
pub(super) fn format_scene_lines(scene: &SceneView) -> Vec<String> {
    let exits: Vec<String> =
        scene.exits.iter().map(|exit| format_with_note(&exit.alias, &exit.notes.join(", "))).collect();
    let npcs: Vec<String> = scene.npcs.iter().map(|npc| format_with_note(&npc.alias, npc.mood.as_str())).collect();
    let mut lines = vec![
        format_place_line(scene),
        format_list("Scenery", &scene.scenery),
        format_list("Items here", &scene.items),
        format_list("Ways", &exits),
        format_list("People", &npcs),
    ];
    lines.extend(scene.npcs.iter().map(format_npc_line));
    if !scene.custom_actions.is_empty() {
        let actions: Vec<String> =
            scene.custom_actions.iter().map(|action| format_with_note(&action.key, &action.label)).collect();
        lines.push(format_list("Deeds", &actions));
    }
    if !scene.flags.is_empty() {
        lines.push(format_list("Flags", &scene.flags));
    }
    lines.push(format_list("Objectives", &scene.objectives));
    lines
}

pub(super) fn format_place_line(scene: &SceneView) -> String {
    format!("Place: {}. {}", scene.place_name, scene.description)
}

fn format_list(title: &str, entries: &[String]) -> String {
    if entries.is_empty() { format!("{title}: none") } else { format!("{title}: {}", entries.join("; ")) }
}

fn format_npc_line(npc: &NpcView) -> String {
    let format_topic = |LabeledKey { key, label }: &LabeledKey| {
        if label.ends_with(key.as_str()) { key.to_string() } else { format_with_note(key, label) }
    };
    let topics: Vec<String> = npc.topics.iter().map(format_topic).collect();
    let role = format_with_note(&npc.role, npc.pronoun.unwrap_or_default());
    let name = npc.name.as_deref().unwrap_or("[NAME HIDDEN]");
    let mut line = format!("{}: {role}, {name}. {}", npc.alias, npc.description);
    let sections =
        [("Topics", &topics), ("Sells", &npc.items_for_sale), ("DCs", &npc.dcs), ("The hero knows", &npc.known_facts)];
    for (title, entries) in sections {
        if !entries.is_empty() {
            line += &format!(" {title}: {}.", entries.join(", "));
        }
    }
    line
}

fn format_with_note(name: &str, note: &str) -> String {
    if note.is_empty() { name.into() } else { format!("{name} ({note})") }
}
