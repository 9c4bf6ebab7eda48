//! Import of One Page Dungeon files.

use rushlight::adventure::{compute_map_layout, load_adventure};
use rushlight::import::{Import, ImportSummary, import_file};
use rushlight::presentation::map_model::MapModel;
use serde_json::{Value, json};

use crate::{TestPlayer, check_source};

const VAULT: &str = include_str!("../fixtures/imports/vault.json");

fn import_dungeon(json: &str) -> (String, ImportSummary) {
    match import_file(json.as_bytes()) {
        Ok(Import::Dungeon(adventure, account)) => (adventure, account),
        other => panic!("{other:?}"),
    }
}

#[test]
fn import_preserves_doors_notes_and_story() {
    let (source, account) = import_dungeon(VAULT);
    assert!(check_source(&source).has_passed(), "{:?}", check_source(&source).diagnostics);
    assert_eq!(
        account.format_lines(),
        [
            "Imported: 8 places, 3 locked ways, 1 secret door, 6 notes, 2 foes and a goal, “Bring the corkscrew Örm out of the vault”.",
            "Left out: the level below the stairs, which is not in the file, 1 room that no door leads to and 1 note that is in no room."
        ]
    );
    let adventure = load_adventure(&source).unwrap();
    let roles: Vec<&str> = adventure.people.values().map(|person| person.role.as_str()).collect();
    assert_eq!(roles, ["tinker", "wolf", "monstrous wolf"]);
    assert!(source.contains("Всё спокойно, café fermé"));

    let mut player = TestPlayer::from_source(&source);
    player
        .assert_response("in", "You see a dented coffer")
        .assert_response("open the coffer", "A crooked, singing dagger is there");
    player
        .assert_response("take the key", "key")
        .assert_response("south", "Water lies")
        .assert_response("ask the tinker to join me", "Gladly");
    player
        .assert_response("out", "The tinker is with you")
        .assert_response("in", "")
        .assert_response("east", "You fit the key to one of the keyholes");
    player.assert_response("east", "It takes 2 keys");
}

#[test]
fn map_matches_the_file_and_hides_unvisited_rooms() {
    let (source, _) = import_dungeon(VAULT);
    let adventure = load_adventure(&source).unwrap();
    let full_map = MapModel::new(&adventure, &compute_map_layout(&adventure), None);
    let collect_cells = |rects: Vec<[i16; 4]>| -> std::collections::BTreeSet<(i16, i16)> {
        rects
            .into_iter()
            .flat_map(|[x, y, w, h]| (x..x + w).flat_map(move |x| (y..y + h).map(move |y| (x, y))))
            .collect()
    };
    let map_rects = full_map
        .rooms
        .iter()
        .flat_map(|room| room.plan.clone())
        .chain(full_map.ways.iter().flat_map(|way| way.plan.clone().unwrap()));
    let file: Value = serde_json::from_str(VAULT).unwrap();
    let rects = file["rects"].as_array().unwrap().iter().filter(|rect| rect["x"] != 30);
    assert_eq!(
        collect_cells(map_rects.map(<[i16; 4]>::from).collect()),
        collect_cells(
            rects.map(|rect| ["x", "y", "w", "h"].map(|field| rect[field].as_i64().unwrap() as i16)).collect()
        )
    );

    let player = TestPlayer::from_source(&source);
    let player_map = MapModel::new(&adventure, &compute_map_layout(&adventure), Some(player.0.get_game().get_world()));
    let visible_rooms: Vec<(&str, usize)> =
        player_map.rooms.iter().map(|room| (room.label.as_str(), room.plan.len())).collect();
    assert_eq!(visible_rooms, [("Entrance", 1), ("doorway", 0)]);
}

#[test]
fn dungeon_is_winnable_with_any_one_element_removed_or_changed() {
    let file: Value = serde_json::from_str(VAULT).unwrap();
    let mut variants = vec![json!({ "rects": file["rects"], "doors": file["doors"] })];
    for list in ["rects", "doors", "notes"] {
        for index in 0..file[list].as_array().unwrap().len() {
            let mut variant = file.clone();
            variant[list].as_array_mut().unwrap().remove(index);
            variants.push(variant);
        }
    }
    for (door, kind) in (1..11).flat_map(|door| [1, 4, 6, 7].map(|kind| (door, kind))) {
        let mut variant = file.clone();
        variant["doors"][door]["type"] = kind.into();
        variants.push(variant);
    }
    for (pointer, text) in [("/notes/0/text", ", sitting on a chair"), ("/story", "It is overrun with s.")] {
        let mut variant = file.clone();
        *variant.pointer_mut(pointer).unwrap() = text.into();
        variants.push(variant);
    }
    for variant in variants {
        let report = check_source(&import_dungeon(&variant.to_string()).0);
        assert!(report.has_passed(), "{variant}\n{:?} {:?}", report.diagnostics, report.format_hero_results());
    }
}
