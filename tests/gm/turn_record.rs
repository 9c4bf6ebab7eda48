//! Which inputs and prose are recorded in a game.

use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, PlayerInput, SessionEffect, SessionInput};
use rushlight::protocol::{Command, CommandBatch, Skill};
use rushlight::save;

use crate::harness::{GameHarness, SALT_MILL, STARTER, format_sse_event};
use crate::session_driver::SessionDriver;

fn reload_game(game: &Game) -> Game {
    save::import_game(&save::export_game(game, "")).unwrap().game
}

fn start_adventure(adventure: &str, mode: GameMasterMode) -> GameHarness {
    GameHarness::from_setup(Setup { adventure: adventure.into(), seed: 1, ..Setup::default() }, mode)
}

#[test]
fn a_pending_question_can_be_answered_after_a_reload() {
    let mut master = GameMaster::new(
        start_adventure(SALT_MILL, GameMasterMode::Builtin).master.get_game().clone(),
        GameMasterMode::Builtin,
        true,
    );
    master.start_turn(PlayerInput::Text("My fist meets the jaw of the reeve".into()));
    assert!(
        master.get_game().get_latest_turn().join_narration().starts_with("Do you mean to attack"),
        "{}",
        master.get_game().get_latest_turn().join_narration()
    );

    let mut reloaded = GameMaster::new(reload_game(master.get_game()), GameMasterMode::Builtin, true);
    for master in [&mut master, &mut reloaded] {
        master.start_turn(PlayerInput::Text("yes".into()));
    }
    assert!(reloaded.get_game().get_latest_turn().input.starts_with("Attack"));
    assert_eq!(reloaded.get_game().get_turns(), master.get_game().get_turns());
}

#[test]
fn a_choice_round_trips_a_skill_check_without_a_dc() {
    let orders = CommandBatch::from_each_command([
        Command::Move("lane".into()),
        Command::create_skill_check(Skill::Persuade, Some("girl".into())),
    ]);
    let choice = rushlight::game::Choice { orders };
    assert_eq!(serde_json::from_value::<rushlight::game::Choice>(serde_json::json!(choice)).unwrap(), choice);
}

#[test]
fn each_journal_note_names_the_place_of_its_event() {
    let mut harness = start_adventure(STARTER, GameMasterMode::Builtin);
    harness.play_text("go west, then go east", &[]);
    for game in [harness.master.get_game(), &reload_game(harness.master.get_game())] {
        let notes: Vec<String> = game.build_current_journal().notes.into_iter().map(|note| note.text).collect();
        assert!(
            notes.iter().any(|note| note.starts_with("You met") && note.ends_with("Chandler’s shop.")),
            "{notes:?}"
        );
    }
}

#[test]
fn input_after_the_end_is_answered_but_is_not_a_turn() {
    let mut harness = start_adventure(STARTER, GameMasterMode::Builtin);
    for line in include_str!("../walkthroughs/starter/fallen.txt").lines().filter(|line| !line.starts_with('#')) {
        harness.play_text(line, &[]);
    }
    while harness.get_world().ended.is_none() {
        harness.play_text("wait 8 hours", &[]);
    }
    let turns = harness.master.get_game().get_turns().to_vec();
    let start_place = harness.get_world().adventure.start.clone();
    for input in
        [PlayerInput::Text("help".into()), PlayerInput::Text("go north".into()), PlayerInput::TravelTo(start_place)]
    {
        let effects = harness.master.handle_input(SessionInput::Play(input));
        assert!(
            matches!(&effects[..], [SessionEffect::ShowUnrecordedTurn(turn), SessionEffect::Render] if !turn.join_narration().is_empty())
        );
        assert_eq!(harness.master.get_game().get_turns(), turns);
    }
    harness.master.undo_turn();
    assert_eq!(harness.get_world().ended, None);
}

#[test]
fn the_previous_prose_is_saved_until_a_retelling_succeeds() {
    let mut harness = GameHarness::new(GameMasterMode::Full, "yard");
    harness.play_text("take key", &["The key is cold. {\"TIME\": 0}"]);
    harness.master.retell_turn().unwrap();
    harness.master.receive_chunk(format_sse_event("The key is heavy. {\"TIME\": 0}").as_bytes());
    assert!(harness.master.get_exportable_game().get_latest_turn().join_narration().contains("The key is cold."));
    harness.master.receive_chunk(b"data: [DONE]\n\n");
    harness.master.finish_request(Ok(()));
    assert!(harness.master.get_exportable_game().get_latest_turn().join_narration().contains("The key is heavy."));
}

#[test]
fn can_retell_is_true_exactly_when_a_retelling_sends_a_request() {
    for mode in [GameMasterMode::Builtin, GameMasterMode::Guided, GameMasterMode::Full] {
        for input in ["take key", "inventory", "drop the moon", "go up", "wait"] {
            let mut harness = GameHarness::new(mode, "yard");
            harness.play_with_default_response(PlayerInput::Text(input.into()));
            let is_offered = harness.master.can_retell();
            assert_eq!(harness.master.retell_turn().is_some(), is_offered, "{mode:?}: {input}");
            assert!(is_offered || mode == GameMasterMode::Builtin || input != "take key");
        }
    }
}
