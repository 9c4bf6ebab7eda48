//! Each target passes arbitrary bytes to one parser, and then plays with whatever it accepts. None may panic.

use std::sync::LazyLock;

use rushlight::actions::{self, complete_input};
use rushlight::game::{Game, Setup};
use rushlight::gm::{
    GameMaster, GameMasterMode, NarratorConfig, PlayerInput, build_resumed_game_recap, build_state_with_results,
};
use rushlight::import::{self, Import};
use rushlight::llm::{ApiFormat, Request, StreamDecoder};
use rushlight::presentation::render_story_as_markdown;
use rushlight::{adventure, save, solver};
use serde_json::json;

use crate::session_driver::SessionDriver;

pub type FuzzTarget = fn(&[u8]);

pub const TARGETS: [(&str, FuzzTarget); 6] = [
    ("reply", fuzz_model_responses),
    ("stream", fuzz_stream_decoder),
    ("words", fuzz_player_input),
    ("adventure", fuzz_adventure_source),
    ("save", fuzz_saved_turns),
    ("import", fuzz_import),
];

static SALT_MILL_GAME: LazyLock<Game> = LazyLock::new(|| {
    Game::new(Setup { adventure: include_str!("../tests/fixtures/salt-mill.toml").into(), ..Setup::default() }).unwrap()
});

pub fn find_target(name: &str) -> FuzzTarget {
    TARGETS.iter().find(|(target_name, _)| *target_name == name).expect("name must be listed in TARGETS").1
}

/// `bytes` holds model responses, separated by zero bytes.
fn fuzz_model_responses(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for mode in [GameMasterMode::Full, GameMasterMode::Guided] {
        let mut master = GameMaster::new(SALT_MILL_GAME.clone(), mode, false);
        for response in text.split('\0').take(8) {
            if master.is_busy() || master.start_turn(PlayerInput::Text("I wonder, and try my luck".into())).is_some() {
                master.receive_chunk(
                    format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": response } }] })).as_bytes(),
                );
                master.list_visible_entries();
                master.receive_chunk(b"data: [DONE]\n\n");
                master.finish_request(Ok(()));
            }
        }
    }
}

/// The first byte sets the chunk size for the remaining bytes.
fn fuzz_stream_decoder(bytes: &[u8]) {
    let Some((size, rest)) = bytes.split_first() else { return };
    for api_format in [ApiFormat::OpenAi, ApiFormat::Anthropic, ApiFormat::Ollama, ApiFormat::Plain] {
        let mut decoder = StreamDecoder::new(api_format);
        for chunk in rest.chunks(1 + usize::from(*size)) {
            decoder.push_chunk(chunk);
            decoder.get_text();
        }
        decoder.finish_response().ok();
        decoder.estimate_tokens(&Request::default());
    }
}

/// `bytes` holds one player input per line.
fn fuzz_player_input(bytes: &[u8]) {
    let mut master = GameMaster::new(SALT_MILL_GAME.clone(), GameMasterMode::Builtin, false);
    for line in String::from_utf8_lossy(bytes).lines().take(6) {
        complete_input(master.get_game().get_world(), line);
        master.start_turn(PlayerInput::Text(line.into()));
    }
}

fn fuzz_adventure_source(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    solver::check_adventure(&text, 20_000);
    if let Ok(game) = Game::new(Setup { adventure: text.into(), ..Setup::default() }) {
        exercise_game(game);
    }
}

/// `bytes` holds one saved turn per line, since most of a whole save file is its adventure.
fn fuzz_saved_turns(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    save::import_game(&text).ok();
    let turns = text.lines().filter_map(|turn| serde_json::from_str(turn.trim_end_matches(',')).ok()).collect();
    if let Ok(game) = Game::from_turns(SALT_MILL_GAME.get_setup().clone(), turns) {
        exercise_game(game);
    }
}

/// Every successful import must produce an adventure that loads.
fn fuzz_import(bytes: &[u8]) {
    match import::import_file(bytes) {
        Ok(Import::Dungeon(text, _)) => {
            adventure::load_adventure(&text).unwrap();
        }
        Ok(Import::Additions(content, _)) => {
            content.append_to_adventure_toml(&SALT_MILL_GAME.get_setup().adventure).unwrap();
        }
        _ => {}
    }
}

fn exercise_game(game: Game) {
    render_story_as_markdown(&game);
    build_resumed_game_recap(&game);
    game.build_current_journal();
    rushlight::presentation::achievements::list_earned_achievements(&game);
    for result in game.get_turns().iter().flat_map(|turn| turn.iter_batch_results()) {
        rushlight::presentation::roll_summary::summarize_rolls(&game.get_world().adventure, result);
        rushlight::presentation::roll_summary::list_hero_gains_and_losses(&game.get_world().adventure, result);
    }
    build_state_with_results(game.get_world(), game.get_latest_turn().iter_batch_results());
    let mut master = GameMaster::new(game, GameMasterMode::Builtin, false);
    for turn in 0..4 {
        let available = actions::list_available_actions(master.get_game().get_world());
        let Some(action) = available.get(turn * 3 % available.len().max(1)) else { break };
        master.start_turn(PlayerInput::Commands(vec![action.command.clone().into()]));
    }
    master.rewind_to(master.get_game().get_turns().len().saturating_sub(5));
    master.set_narrator(NarratorConfig::from_mode(GameMasterMode::Full));
    master.retell_turn();
    master.start_turn(PlayerInput::Text("I wonder about him".into()));
}
