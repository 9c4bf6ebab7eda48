//! Saved games.

use rushlight::game::{Entry, Game};
use rushlight::gm::GameMasterMode;
use rushlight::narration::{Passage, PassageKind};
use rushlight::presentation::render_story_as_markdown;
use rushlight::rules::{Dice, SeededDice};
use rushlight::save::{self, DocumentNumber, LoadError, SaveSlot, Store};

use crate::harness::{GameHarness, STARTER};
use crate::memory_store::{MemoryStore, NOW};
use crate::session_driver::SessionDriver;

fn play_and_save(inputs: &[&str]) -> (GameHarness, SaveSlot, MemoryStore) {
    let (mut harness, mut slot, mut store) =
        (GameHarness::new(GameMasterMode::Builtin, "yard"), SaveSlot::default(), MemoryStore::default());
    for input in inputs {
        if *input == "undo" {
            harness.master.undo_turn();
        } else {
            harness.play_text(input, &[]);
        }
        assert!(slot.save_game(&mut store, harness.master.get_game(), NOW));
    }
    (harness, slot, store)
}

#[test]
fn a_loaded_game_equals_the_saved_one() {
    let (harness, _, store) = play_and_save(&["take key", "n", "attack raider", "undo", "undo", "light torch", "d"]);
    let loaded = save::load_game(&store, save::get_current_game_id(&store).unwrap()).unwrap();
    assert_eq!(loaded.game.get_turns(), harness.master.get_game().get_turns());
    assert_eq!(format!("{:?}", loaded.game.get_world()), format!("{:?}", harness.get_world()));
}

#[test]
fn saving_a_turn_costs_the_same_however_long_the_game() {
    let count_written_bytes = |turns| {
        let (mut harness, mut slot, mut store) = play_and_save(&vec!["x sluice"; turns]);
        store.written_byte_count = 0;
        slot.save_game(&mut store, harness.play_text("x sluice", &[]).master.get_game(), NOW);
        store.written_byte_count
    };
    assert!(count_written_bytes(200) < count_written_bytes(3) + 20);
}

#[test]
fn a_full_store_keeps_the_last_good_save_and_catches_up_later() {
    let (mut harness, mut slot, mut store) = play_and_save(&["take key"]);
    store.is_full = true;
    assert!(!slot.save_game(&mut store, harness.play_text("n", &[]).play_text("s", &[]).master.get_game(), NOW));
    assert_eq!(save::load_game(&store, DocumentNumber(1)).unwrap().game.get_turns().len(), 2);
    store.is_full = false;
    assert!(slot.save_game(&mut store, harness.master.get_game(), NOW));
    assert_eq!(
        save::load_game(&store, DocumentNumber(1)).unwrap().game.get_turns(),
        harness.master.get_game().get_turns()
    );
}

#[test]
fn the_turns_before_a_damaged_one_open_as_a_copy() {
    for damage in ["{", r#"{"input": "", "entries": [{"ruling": {"events": [{"moved": "atlantis"}]}}]}"#] {
        let (_, _, mut store) = play_and_save(&["take key", "n", "s"]);
        store.set_value("rushlight.game.1.2", damage);
        let before = store.entries.clone();
        let mut loaded = save::load_game(&store, DocumentNumber(1)).unwrap();
        assert_eq!((loaded.game.get_turns().len(), loaded.lost_turn_count), (2, 2));
        loaded.slot.save_game(&mut store, &loaded.game, NOW);
        assert!(before.iter().all(|(key, value)| !key.starts_with("rushlight.game.") || store.entries[key] == *value));
        assert_eq!(save::get_current_game_id(&store), Some(DocumentNumber(2)));
    }
}

#[test]
fn a_newer_save_is_refused() {
    let (_, _, mut store) = play_and_save(&["n"]);
    store.set_value("rushlight.game.1.head", r#"{"format": 2}"#);
    assert_eq!(save::load_game(&store, DocumentNumber(1)).unwrap_err(), LoadError::NewerFormat);
}

#[test]
fn a_game_that_another_tab_has_changed_is_never_overwritten() {
    let (mut harness, mut slot, mut store) = play_and_save(&["take key"]);
    let mut other = save::load_game(&store, DocumentNumber(1)).unwrap().slot;
    other.save_game(&mut store, play_and_save(&["take key", "d"]).0.master.get_game(), NOW);
    slot.save_game(&mut store, harness.play_text("n", &[]).master.get_game(), NOW);
    let places: Vec<String> = save::list_games(&store).into_iter().map(|game| game.place).collect();
    assert_eq!(places, ["Drove road", "Brine cellar"]);
}

/// Plays, rewinds and edits at random, with a store that becomes full during some saves.
#[test]
fn the_stored_game_is_always_a_prefix_of_a_played_game() {
    for seed in 0..4 {
        let roll = |key, step, sides| SeededDice(seed).roll_die(key, step, sides) as usize;
        let (mut harness, mut slot, mut store) = play_and_save(&["wait"]);
        let mut history = vec![harness.master.get_game().get_turns().to_vec()];
        for step in 0..260 {
            let turn_count = harness.master.get_game().get_turns().len();
            match roll("act", step, 40) {
                1 => harness.master.rewind_to(turn_count.saturating_sub(roll("back", step, 45))),
                2 | 3 if !store.is_full => {
                    let turn = roll("turn", step, turn_count as u32) - 1;
                    harness.master.edit_passage(turn, 1, &format!("Edit {step}."));
                    slot.mark_turn_edited(turn);
                }
                _ => {
                    harness.play_text(&format!("wait {step} minutes"), &[]);
                }
            }
            let is_edit = matches!(roll("act", step, 40), 2 | 3);
            store.is_full = false;
            let should_fill = roll("full", step, 4) == 1 && !is_edit;
            store.remaining_write_count = should_fill.then(|| roll("left", step, 4) - 1);
            let turns = harness.master.get_game().get_turns();
            let is_saved = slot.save_game(&mut store, harness.master.get_game(), NOW);
            history.push(turns.to_vec());
            let loaded = save::load_game(&store, DocumentNumber(1)).unwrap();
            assert_eq!(loaded.lost_turn_count, 0);
            assert!(
                history.iter().any(|played| played.starts_with(loaded.game.get_turns())),
                "seed {seed}, step {step}"
            );
            assert!(!is_saved || loaded.game.get_turns() == turns, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn two_thousand_turns_of_full_prose_take_under_half_the_quota() {
    let words: Vec<&str> = STARTER.split_whitespace().filter(|word| word.chars().all(char::is_lowercase)).collect();
    let (mut harness, mut slot, mut store) = play_and_save(&[]);
    let mut turns = harness.master.get_game().get_turns().to_vec();
    for turn in 0..2000 {
        // Random words compress worse than any real prose.
        let word = |index| words[SeededDice(turn).roll_die("word", index, words.len() as u32) as usize - 1];
        harness.play_text(["n", "s", "search", "x sluice"][turn as usize % 4], &[]);
        let mut narrated_turn = harness.master.get_game().get_latest_turn().clone();
        narrated_turn
            .entries
            .push(Entry::Passage(Passage::new(PassageKind::Model, (0..110).map(word).collect::<Vec<_>>().join(" "))));
        turns.push(narrated_turn);
    }
    let game = Game::from_turns(harness.master.get_game().get_setup().clone(), turns).unwrap();
    assert!(slot.save_game(&mut store, &game, NOW));
    // Some browsers count two bytes for each character.
    let bytes: usize = store.entries.iter().map(|(key, value)| 2 * (key.len() + value.len())).sum();
    assert!(bytes < 5 << 19, "{bytes}");
    assert_eq!(save::load_game(&store, DocumentNumber(1)).unwrap().game.get_turns(), game.get_turns());
}

#[test]
fn turns_load_up_to_a_damaged_block_and_all_load_without_a_manifest() {
    let (_, _, intact_store) = play_and_save(&["wait"; 100]);
    let mut store = intact_store.clone();
    store.set_value("rushlight.game.1.block1", &intact_store.entries["rushlight.game.1.block1"].replace('A', "B"));
    let loaded = save::load_game(&store, DocumentNumber(1)).unwrap();
    assert_eq!((loaded.game.get_turns().len(), loaded.lost_turn_count), (32, 69));

    let mut store = intact_store.clone();
    store.set_value("rushlight.game.1.tip", "?");
    assert_eq!(save::load_game(&store, DocumentNumber(1)).unwrap().game.get_turns().len(), 101);
    assert_eq!(save::list_games(&store).len(), 1);
}

#[test]
fn a_file_is_imported_up_to_its_last_intact_turn_or_refused_with_its_cause() {
    let (harness, ..) = play_and_save(&["take key", "n", "attack raider"]);
    let file = save::export_game(harness.master.get_game(), "Été");
    let save::ImportedGame { game, name, damage } =
        save::import_game(&format!("\u{feff}{}", file.replace('\n', "\r\n"))).unwrap();
    assert_eq!((game.get_turns(), name.as_str()), (harness.master.get_game().get_turns(), "Été"));
    assert_eq!(damage, None);
    let damaged_files = [
        (file[..file.len() - 40].to_string(), 2, None),
        (file[..file.len() - 2].to_string(), 3, Some(0)),
        (file.replace("\"moved\":\"drove_road\"", "\"moved\":\"atlantis\""), 1, Some(2)),
    ];
    for (text, last_turn_index, lost_turn_count) in damaged_files {
        let imported = save::import_game(&text).unwrap();
        assert_eq!(imported.damage, Some(save::Damage { last_turn_index, lost_turn_count }));
        assert_eq!(imported.game.get_turns(), &game.get_turns()[..=last_turn_index]);
    }
    let error_cases = [
        (file[..200].to_string(), LoadError::Damaged),
        (r#"{"rushlight": "saved game", "format": 2, "turns": 7}"#.into(), LoadError::NewerFormat),
        ("[1, 2]".into(), LoadError::NotASave),
        ("[".repeat(100_000), LoadError::NotASave),
    ];
    for (text, expected) in error_cases {
        assert_eq!(save::import_game(&text).unwrap_err(), expected);
    }
}

/// These files are never rewritten. A new format gets files of its own.
#[test]
fn format_1_loads_without_loss() {
    let entries = serde_json::from_str(include_str!("../fixtures/saves/format-1.storage.json")).unwrap();
    let stored = save::load_game(&MemoryStore { entries, ..MemoryStore::default() }, DocumentNumber(1)).unwrap();
    let imported = save::import_game(include_str!("../fixtures/saves/format-1.rushlight.json")).unwrap().game;
    assert_eq!((stored.lost_turn_count, stored.game.get_turns()), (0, imported.get_turns()));
    assert_eq!(render_story_as_markdown(&imported), include_str!("../fixtures/saves/format-1.md"));
}
