//! Invariants that must hold for any wire object, button press or text input.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use rushlight::actions;
use rushlight::adventure::Slot;
use rushlight::game::Game;
use rushlight::gm::{GameMaster, PlayerInput, build_state_with_results};
use rushlight::id::{ItemId, PlaceId};
use rushlight::rules::{Event, ItemLocation, World};
use serde_json::Value;

use crate::command_generator::CommandGenerator;
use crate::harness::{SALT_MILL, create_game_master};
use crate::session_driver::SessionDriver;

const ADVENTURES: [&str; 2] = [SALT_MILL, include_str!("../../adventures/starter.toml")];
const WORDS: &str = "take drop give attack cast light drink buy sell equip ask search sneak open go look rest wait \
    north down the my to with about and then not it all him torch key door gold 3 99999999999 ? , .";

#[derive(Clone, Debug)]
pub enum GeneratedInput {
    Wire(u64),
    RawWire(String),
    Tap(Index),
    Words(String),
}

pub fn generate_inputs() -> impl Strategy<Value = Vec<GeneratedInput>> {
    let words = prop::collection::vec(select(WORDS.split_whitespace().collect::<Vec<_>>()), 1..6);
    let input_strategy = prop_oneof![
        8 => any::<u64>().prop_map(GeneratedInput::Wire),
        1 => "\\{?[\"“”{}\\[\\]:,/\\\\ –a-zA-Z0-9]{0,30}\\}?".prop_map(GeneratedInput::RawWire),
        8 => any::<Index>().prop_map(GeneratedInput::Tap),
        2 => words.prop_map(|words| GeneratedInput::Words(words.join(" "))),
        1 => "\\PC{0,30}".prop_map(GeneratedInput::Words),
    ];
    prop::collection::vec(input_strategy, 20..60)
}

/// Generates an adventure index, a seed, a starting place and a sequence of inputs.
fn generate_games() -> impl Strategy<Value = (usize, u64, Index, Vec<GeneratedInput>)> {
    (0..ADVENTURES.len(), any::<u64>(), any::<Index>(), generate_inputs())
}

fn start_game(adventure: usize, seed: u64, place: Index) -> GameMaster {
    let places = rushlight::adventure::load_adventure(ADVENTURES[adventure]).unwrap().places;
    create_game_master(ADVENTURES[adventure], seed, places.keys().nth(place.index(places.len())).map(PlaceId::as_str))
}

pub fn build_input(world: &World, generated_input: &GeneratedInput) -> PlayerInput {
    match generated_input {
        GeneratedInput::Wire(seed) => {
            PlayerInput::ModelJson(Value::from(CommandGenerator::new(*seed).generate_object(world)).to_string())
        }
        GeneratedInput::RawWire(text) => PlayerInput::ModelJson(text.clone()),
        GeneratedInput::Words(text) => PlayerInput::Text(text.clone()),
        GeneratedInput::Tap(index) => match &actions::list_available_actions(world)[..] {
            [] => PlayerInput::Text("look".into()),
            available_actions => PlayerInput::Commands(vec![index.get(available_actions).command.clone().into()]),
        },
    }
}

/// Formats every field of `world` from `hero` on, including private ones. The adventure and the caches are excluded.
pub fn format_world_state(world: &World) -> String {
    let debug_text = format!("{world:?}");
    debug_text[debug_text.rfind(" hero: ").unwrap()..].into()
}

pub fn assert_in_range(game: &Game) {
    let (world, hero) = (game.get_world(), game.get_world().get_hero());
    assert!((0..=hero.hp.into()).contains(&world.hp) && (0..=hero.fp.into()).contains(&world.fp));
    assert!(world.gold >= 0 && world.arrows >= 0);
    assert!(world.hp > 0 || world.ended.is_some());
    assert!([false, true].iter().all(|heavy| world.list_pack_items(*heavy).count() <= hero.get_pack_capacity(*heavy)));
    assert!(Slot::ALL.iter().all(|slot| world.list_items_at(&ItemLocation::Worn(*slot)).len() <= 1));
    assert_eq!(&build_state_with_results(world, game.get_latest_turn().iter_batch_results())["gold"], world.gold);
}

fn count_items_by_location(world: &World) -> BTreeMap<(ItemLocation, ItemId), u32> {
    let mut counts = BTreeMap::new();
    for (location, item) in world.list_all_items() {
        *counts.entry((location.clone(), item.clone())).or_default() += 1;
    }
    counts
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })]

    #[test]
    fn resources_and_slots_stay_in_range((adventure, seed, place, inputs) in generate_games()) {
        let mut game_master = start_game(adventure, seed, place);
        for generated_input in &inputs {
            game_master.start_turn(build_input(game_master.get_game().get_world(), generated_input));
            assert_in_range(game_master.get_game());
        }
    }

    #[test]
    fn item_events_account_for_every_item_location((adventure, seed, place, inputs) in generate_games()) {
        let mut game_master = start_game(adventure, seed, place);
        let mut expected = count_items_by_location(game_master.get_game().get_world());
        for generated_input in &inputs {
            // The game records no turn after its end.
            if game_master.get_game().get_world().ended.is_some() {
                break;
            }
            game_master.start_turn(build_input(game_master.get_game().get_world(), generated_input));
            for event in game_master.get_game().get_latest_turn().iter_events() {
                let Event::Item { item, from, to } = event else { continue };
                if *from != ItemLocation::Nowhere {
                    let count = expected.entry((from.clone(), item.clone())).or_default();
                    prop_assert!(*count > 0, "{event:?}");
                    *count -= 1;
                }
                *expected.entry((to.clone(), item.clone())).or_default() += 1;
            }
            expected.retain(|(location, _), count| *location != ItemLocation::Nowhere && *count > 0);
            prop_assert_eq!(&count_items_by_location(game_master.get_game().get_world()), &expected);
        }
    }

    #[test]
    fn a_refusal_has_a_reason_and_changes_nothing((adventure, seed, place, inputs) in generate_games()) {
        let mut game_master = start_game(adventure, seed, place);
        for generated_input in &inputs {
            // The game records no turn after its end.
            if game_master.get_game().get_world().ended.is_some() {
                break;
            }
            let mut before = game_master.get_game().get_world().clone();
            game_master.start_turn(build_input(&before, generated_input));
            let batch_results: Vec<_> = game_master.get_game().get_latest_turn().iter_batch_results().collect();
            let [result] = batch_results[..] else { continue };
            prop_assert!(result.refused.iter().all(|refused| !refused.reason.is_empty()));
            let is_refused = |key: &String| result.refused.iter().any(|refused| refused.command.contains_key(key));
            let mut keys = result.order.keys().filter(|key| !["TIME", "TARGET"].contains(&key.as_str()));
            if !result.refused.is_empty() && keys.all(is_refused) {
                before.begin_turn();
                let after = game_master.get_game().get_world();
                prop_assert_eq!(format_world_state(after), format_world_state(&before), "{:?}", result);
            }
        }
    }

    #[test]
    fn a_replayed_game_equals_the_live_one((adventure, seed, place, inputs) in generate_games()) {
        let mut game_master = start_game(adventure, seed, place);
        for generated_input in &inputs {
            game_master.start_turn(build_input(game_master.get_game().get_world(), generated_input));
        }
        let live = game_master.get_game();
        let turns = serde_json::from_str(&serde_json::to_string(live.get_turns()).unwrap()).unwrap();
        let replayed = Game::from_turns(live.get_setup().clone(), turns).unwrap();
        prop_assert_eq!(replayed.get_turns(), live.get_turns());
        prop_assert_eq!(format_world_state(replayed.get_world()), format_world_state(live.get_world()));
    }

    #[test]
    fn undo_and_the_same_action_give_the_same_dice((adventure, seed, place, inputs) in generate_games()) {
        let mut game_master = start_game(adventure, seed, place);
        // Text input is skipped, because it may answer a clarifying question that undo has discarded.
        for generated_input in inputs.iter().filter(|input| !matches!(input, GeneratedInput::Words(_))) {
            // The game records no turn after its end.
            if game_master.get_game().get_world().ended.is_some() {
                break;
            }
            let input = build_input(game_master.get_game().get_world(), generated_input);
            game_master.start_turn(input.clone());
            let first: Vec<_> = game_master.get_game().get_latest_turn().iter_batch_results().cloned().collect();
            game_master.undo_turn();
            game_master.start_turn(input);
            let second: Vec<_> = game_master.get_game().get_latest_turn().iter_batch_results().cloned().collect();
            prop_assert_eq!(second, first);
        }
    }
}

#[test]
fn unrelated_action_does_not_change_a_roll() {
    let roll = |first: &str| {
        let mut game_master = create_game_master(SALT_MILL, 7, None);
        game_master.start_turn(PlayerInput::ModelJson(first.into()));
        game_master.start_turn(PlayerInput::ModelJson(r#"{"lockpicking": 16}"#.into()));
        game_master
            .get_game()
            .get_latest_turn()
            .iter_events()
            .find(|event| matches!(event, Event::Rolled(_)))
            .cloned()
            .unwrap()
    };
    assert_eq!(roll(r#"{"history": 13, "TIME": 9}"#), roll(r#"{"TAKE": "ledger"}"#));
}
