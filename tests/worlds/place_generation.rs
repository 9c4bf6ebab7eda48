//! Names and descriptions that a model generates when a place is first entered.

use rushlight::game::Game;
use rushlight::gm::{GameMasterMode, PlayerInput};
use rushlight::llm::{LlmErrorKind, Request};
use rushlight::worldgen::WorldOptions;

use crate::harness::{GameHarness, join_message_contents};
use crate::session_driver::SessionDriver;
use crate::{join_narration, run_bot_until, start_open_world};

fn get_last_prompt_line(request: &Request) -> &str {
    request.messages.last().unwrap().content.lines().last().unwrap()
}

/// Returns a mock model that uses the next of 12 words in each response, so that responses differ.
fn create_mock_model() -> impl FnMut(&Request) -> String {
    let mut words =
        ["Amber", "Birch", "Cinder", "Dun", "Elder", "Flint", "Gorse", "Hazel", "Ivory", "Jet", "Kelp", "Loam"]
            .into_iter()
            .cycle();
    move |request| {
        let word = words.next().unwrap();
        match get_last_prompt_line(request) {
            prompt if prompt.starts_with("Invent a place") => {
                format!("{word} Wharf: {word} barrels roll about. A pebble holds the door.")
            }
            prompt if prompt.starts_with("Invent") => format!("{word} cooper: She smells of {word}."),
            prompt if prompt.starts_with("Name a small") => format!("{word} whistle"),
            prompt if prompt.starts_with("Name") => format!("the {word} Marches"),
            prompt if prompt.contains("what they want") => format!("I only want my {word} back."),
            _ => "Quiet. {\"TIME\": 0}".into(),
        }
    }
}

fn get_forward_direction(harness: &GameHarness) -> String {
    harness.get_world().list_visible_exits().last().unwrap().1.dir.unwrap().as_str().into()
}

fn move_forward(harness: &mut GameHarness, model: impl FnMut(&Request) -> String) {
    let request = harness.master.start_turn(PlayerInput::Text(get_forward_direction(harness)));
    harness.respond_to_requests(request, model);
}

#[test]
fn generated_text_is_narrated_saved_and_not_requested_again() {
    for mode in [GameMasterMode::Guided, GameMasterMode::Full] {
        let mut harness = start_open_world("fantasy", WorldOptions::default(), 2, mode);
        assert!(harness.requests.is_empty() && !harness.get_narration().is_empty());
        move_forward(&mut harness, create_mock_model());
        let narration = harness.get_narration();
        assert!(
            ["Amber Wharf", "Amber barrels roll about.", "birch cooper", "She smells of Birch."]
                .iter()
                .all(|part| narration.contains(part)),
            "{narration}"
        );
        let game = harness.master.get_game();
        assert_eq!(
            Game::from_turns(game.get_setup().clone(), game.get_turns().to_vec()).unwrap().get_world().adventure,
            game.get_world().adventure
        );

        harness.master.undo_turn();
        move_forward(&mut harness, |request| {
            assert!(!join_message_contents(request).lines().last().unwrap().starts_with("Invent"));
            "Quiet. {\"TIME\": 0}".into()
        });
        assert_eq!(harness.get_world().get_current_place().name, "Amber Wharf");
    }
}

#[test]
fn prefetching_adjacent_places_does_not_change_the_game() {
    let mut harness = start_open_world("horror", WorldOptions::default(), 4, GameMasterMode::Guided);
    let list_entries = |harness: &GameHarness| {
        harness.master.get_game().get_turns().iter().map(|turn| turn.entries.clone()).collect::<Vec<_>>()
    };
    let expected_entries = list_entries(&harness);
    let request = harness.master.prefetch_place_text();
    assert!(request.is_some() && !harness.master.is_busy());
    harness.respond_to_requests(request, create_mock_model());
    assert_eq!(list_entries(&harness), expected_entries);
    harness.master.start_turn(PlayerInput::Text(get_forward_direction(&harness)));
    assert_eq!(harness.get_world().get_current_place().name, "Amber Wharf");
}

#[test]
fn invalid_response_falls_back_to_the_genre_text() {
    let mut baseline = start_open_world("western", WorldOptions::default(), 6, GameMasterMode::Builtin);
    let haven = baseline.get_world().get_current_place().name.clone();
    move_forward(&mut baseline, |_| unreachable!());
    let responses = [
        "",
        "As an AI language model: I cannot invent places.",
        "no colon here, at all.",
        &format!("{haven}: It is the first place over again."),
        &format!("{}: Dust lies on everything.", "Very ".repeat(30)),
        &format!("Long Hall: {}", "It goes on and on. ".repeat(60)),
        "Hall: <script>alert(1)</script> stands here.",
        "The Sailmaker’s Loft: It is taken from the examples.",
    ];
    for response in responses {
        let mut harness = start_open_world("western", WorldOptions::default(), 6, GameMasterMode::Guided);
        move_forward(&mut harness, |request| {
            if get_last_prompt_line(request).starts_with("Invent a place") { response.into() } else { String::new() }
        });
        assert_eq!(harness.get_narration(), baseline.get_narration(), "{response}");
    }
}

#[test]
fn move_succeeds_when_the_model_request_fails() {
    let mut harness = start_open_world("pirate", WorldOptions::default(), 1, GameMasterMode::Guided);
    assert!(harness.master.start_turn(PlayerInput::Text(get_forward_direction(&harness))).is_some());
    assert_eq!(harness.master.finish_request(Err(LlmErrorKind::InvalidKey.into())), None);
    assert_eq!(harness.get_world().current_place, "p2");
    assert!(harness.master.get_last_error().is_some());
}

#[test]
fn plot_names_are_generated_from_the_premise_before_narration() {
    let options =
        WorldOptions { premise: "Otters must recover what the dam builders stole.".into(), ..WorldOptions::default() };
    let mut harness = start_open_world("any", options, 9, GameMasterMode::Guided);
    let default_name = harness.get_world().get_npc(&"villain1".into()).name.clone().unwrap();
    assert!(!harness.get_narration().contains(&default_name));
    move_forward(&mut harness, create_mock_model());
    assert!(
        harness
            .requests
            .iter()
            .filter(|request| get_last_prompt_line(request).starts_with("Name"))
            .all(|request| join_message_contents(request).contains("Otters"))
    );
    assert_eq!(harness.get_world().get_npc(&"villain1".into()).name.as_deref(), Some("the Amber Marches"));
    run_bot_until(&mut harness, |_| false);
    assert!(
        join_narration(&harness).contains("Amber Marches")
            && !join_narration(&harness).to_lowercase().contains(&default_name.to_lowercase())
    );
}

#[test]
fn item_mentioned_only_in_a_description_is_taken_or_refused_in_narration() {
    let mut harness = start_open_world("fantasy", WorldOptions::default(), 2, GameMasterMode::Guided);
    move_forward(&mut harness, create_mock_model());
    harness.master.set_narrator(rushlight::gm::NarratorConfig::from_mode(GameMasterMode::Builtin));
    assert_eq!(harness.play_text("pick up the pebble", &[]).get_narration().matches("pebble").count(), 1);
    assert!(harness.get_world().find_carried_item_location(&"new_pebble".into()).is_some());
    assert!(harness.play_text("take the barrels", &[]).get_narration().contains("leave the barrels be"));
    assert!(harness.play_text("x barrels", &[]).get_narration().contains("barrels roll about"));
    assert!(harness.play_text("take the feather", &[]).get_narration().contains("nothing like that"));
    harness.play_with_default_response(PlayerInput::TravelTo("p1".into()));
    let unused_direction = ["north", "south", "east", "west"]
        .into_iter()
        .find(|dir| harness.get_world().list_visible_exits().all(|(_, exit)| exit.dir.unwrap().as_str() != *dir));
    assert_eq!(
        harness.play_text(unused_direction.unwrap(), &[]).get_narration(),
        harness.get_world().get_current_place().beyond
    );
}
