//! Generated worlds persist across turns, saves and added chapters.

use std::sync::Arc;

use rushlight::game::Game;
use rushlight::gm::{GameMaster, GameMasterMode, PlayerInput};
use rushlight::protocol::{Command, Outcome};
use rushlight::rules::World;
use rushlight::solver::{MaxRollDice, run_bot_game};
use rushlight::worldgen::{Difficulty, Length, WorldOptions, count_chapters};
use rushlight::{adventure, save};

use crate::session_driver::SessionDriver;
use crate::{run_bot_until, start_open_world};

#[test]
fn dropped_item_persists_after_200_turns_and_a_reload() {
    let mut harness = start_open_world(
        "western",
        WorldOptions { difficulty: Difficulty::Easy, ..WorldOptions::default() },
        3,
        GameMasterMode::Builtin,
    );
    let move_to = |harness: &mut crate::harness::GameHarness, to: &str| {
        harness.play_with_default_response(PlayerInput::Commands(vec![Command::Move(to.into()).into()])).get_narration()
    };
    move_to(&mut harness, "p2");
    harness.play_with_default_response(PlayerInput::Commands(vec![
        Command::Drop { item: "light1".into(), to: None }.into(),
    ]));
    let expected_description = harness.play_text("look", &[]).get_narration();
    assert!(expected_description.contains(&harness.get_world().get_item(&"light1".into()).name));
    for turn in 0..199 {
        move_to(&mut harness, ["p1", "p2"][turn % 2]);
    }
    let game = save::import_game(&save::export_game(harness.master.get_game(), "")).unwrap().game;
    harness.master = GameMaster::new(game, GameMasterMode::Builtin, false);
    move_to(&mut harness, "p2");
    assert_eq!(harness.play_text("look", &[]).get_narration(), expected_description);
}

#[test]
fn an_endless_world_adds_a_chapter_whenever_one_ends() {
    let options = WorldOptions { difficulty: Difficulty::Easy, length: Length::Endless, ..WorldOptions::default() };
    let mut harnesses = (0..10).map(|seed| {
        let mut harness = start_open_world("fantasy", options.clone(), seed, GameMasterMode::Builtin);
        run_bot_until(&mut harness, |harness| count_chapters(&harness.get_world().adventure) == 3);
        assert_ne!(harness.get_world().ended, Some(Outcome::Victory));
        harness
    });
    let mut harness = harnesses.find(|harness| harness.get_world().ended.is_none()).unwrap();
    assert_eq!(count_chapters(&harness.get_world().adventure), 3);
    let game = harness.master.get_game();
    assert_eq!(
        Game::from_turns(game.get_setup().clone(), game.get_turns().to_vec()).unwrap().get_world().adventure,
        game.get_world().adventure
    );

    let exported = Arc::new(adventure::load_adventure(&game.export_adventure_toml()).unwrap());
    assert_eq!(
        run_bot_game(World::new(exported, &"hero".into(), &"p1".into()), &MaxRollDice).outcome,
        Some(Outcome::Victory)
    );
    harness.master.undo_turn();
    assert_eq!(count_chapters(&harness.get_world().adventure), 2);
}

#[test]
fn endless_world_has_unique_place_names_after_its_tables_are_exhausted() {
    let genre = rushlight::worldgen::Genre::from_toml(&crate::read_genre_source("horror")).unwrap();
    let options = WorldOptions { length: Length::Endless, ..WorldOptions::default() };
    let initial = rushlight::worldgen::generate_world(&genre, &options, 8);
    let extended = (0..12).fold(initial, |adventure, _| {
        rushlight::worldgen::extend_world_by_one_chapter(&adventure, &genre, &options, 8)
    });
    let names: std::collections::BTreeSet<&String> = extended.places.values().map(|place| &place.name).collect();
    assert_eq!((count_chapters(&extended), names.len()), (13, extended.places.len()));
    assert!(adventure::is_valid_adventure(&extended));
}
