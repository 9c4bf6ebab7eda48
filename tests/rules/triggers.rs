//! Talk, conditions, triggers, objectives, endings and authors' commands.

use rushlight::gm::PlayerInput;
use rushlight::narration::PassageKind;
use rushlight::protocol::Outcome;
use rushlight::rules::{Event, Observation};

use crate::harness::{SALT_MILL, TestGame, create_game_master, parse_json};
use crate::session_driver::SessionDriver;

/// Starts a game in the yard, with a trigger that executes `then` immediately.
fn start_with_author_commands(then: &str) -> TestGame {
    TestGame::start_with(&format!("[[triggers]]\nthen = [{then}]"), "yard")
}

#[test]
fn one_topic_unlocks_another() {
    let mut game = TestGame::start_at("yard");
    let talk_object = "{'TALK':'pedlar','TARGET':'miller'}";
    assert_eq!(game.run_model(talk_object).last_result.events, [Event::Showed(Observation::NoAnswer("pedlar".into()))]);
    game.run_model("{'TALK':'pedlar','TARGET':'mill'}").run_model(talk_object);
    assert_eq!(
        game.last_result.events[0],
        Event::Showed(Observation::Topic { person: "pedlar".into(), topic: "miller".into() })
    );
}

#[test]
fn a_name_is_unknown_until_it_is_given_and_may_be_refused() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'TALK':'Haldane'}", "nobody like that")
        .assert_model_refused("{'REVEAL':'reeve'}", "The reeve gives you no name");
    game.run_model("{'persuade':14,'TARGET':'reeve'}").run_model("{'REVEAL':'reeve'}").run_model("{'TALK':'Haldane'}");
    assert_eq!(game.world.get_display_name(&"reeve".into()), "Haldane");
}

#[test]
fn scenery_commands_run_on_the_first_look_only() {
    let mut game = TestGame::start_at("yard");
    game.run_model("{'LOOK':'trough'}").run_model("{'TAKE':'lantern'}").run_model("{'LOOK':'trough'}");
    assert!(!game.is_on_floor("lantern"));
}

#[test]
fn every_kind_of_condition_comes_true_when_it_should() {
    for (when, object) in [
        ("{ at = 'cellar' }", "{'MOVE':'cellar'}"),
        ("{ visited = 'cellar' }", "{'MOVE':'cellar'}"),
        ("{ unlocked = { from = 'yard', to = 'store' } }", "{'lockpicking':16}"),
        ("{ lit = false }", "{'MOVE':'cellar'}"),
        ("{ has = 'ledger' }", "{'TAKE':'ledger'}"),
        ("{ holds = { who = 'clerk', item = 'bow' } }", "{'DROP':'bow, clerk'}"),
        ("{ defeated = 'reeve' }", "{'ATTACK':'reeve'}"),
        ("{ dead = 'reeve' }", "{'ERASE':'reeve'}"),
        ("{ swayed = 'reeve' }", "{'persuade':14}"),
        ("{ named = 'pedlar' }", "{'REVEAL':'pedlar'}"),
        ("{ flag = 'heard_of_miller' }", "{'TALK':'pedlar','TARGET':'mill'}"),
        ("{ elapsed = 30, at = 'yard' }", "{'TIME':30}"),
        ("{ all = [{ has = 'bow' }, { has = 'ledger' }] }", "{'TAKE':'ledger'}"),
        ("{ any = [{ has = 'pearl' }, { has = 'ledger' }] }", "{'TAKE':'ledger'}"),
        ("{ not = { has = 'bow' } }", "{'DROP':'bow'}"),
    ] {
        let mut game =
            TestGame::start_with(&format!("[[triggers]]\nwhen = {when}\nthen = [{{ FLAG = 'seen' }}]"), "yard");
        assert!(!game.has_flag("seen") && game.run_model(object).has_flag("seen"), "{when}");
    }
}

#[test]
fn a_trigger_fires_once_unless_it_repeats() {
    let extra_toml = "[[triggers]]\nwhen = { at = 'loft' }\nrepeat = true\nthen = [{ GOLD = '+1' }]";
    let mut game = TestGame::start_with(extra_toml, "loft");
    game.run_model("{'TIME':5}")
        .run_model("{'MOVE':'yard'}")
        .run_model("{'ERASE':'reeve'}")
        .run_model("{'MOVE':'loft'}");
    assert_eq!((game.world.hp, game.world.gold), (18, 32));
}

#[test]
fn cyclic_triggers_terminate_and_do_not_block_other_triggers() {
    let extra_toml = "[[triggers]]\nwhen = { not = { flag = 'on' } }\nrepeat = true\nthen = [{ FLAG = 'on' }]
        [[triggers]]\nwhen = { flag = 'on' }\nrepeat = true\nthen = [{ UNFLAG = 'on' }]
        [[triggers]]\nwhen = { has = 'pearl' }\nthen = [{ FLAG = 'late' }]";
    let mut game = TestGame::start_with(extra_toml, "cellar");
    game.run_model("{'LIGHT':'torch'}").run_model("{'TAKE':'pearl'}");
    assert_eq!((game.has_flag("late"), game.world.gold), (true, 80));
}

#[test]
fn recursive_custom_action_terminates() {
    let extra_toml =
        "[places.well]\nname = 'Well'\ndeeds.shout = { label = 'Shout', repeat = true, then = [{ DO = 'shout' }] }";
    assert!(TestGame::start_with(extra_toml, "well").run_model("{'DO':'shout'}").last_result.events.len() < 500);
}

#[test]
fn author_commands_bypass_model_limits() {
    let world = start_with_author_commands(
        "{ HP = '-15' }, { HP = '+3', GOLD = '+500', ARROWS = '+40' }, { MOVE = 'kennel', TIME = 2000 }",
    )
    .world;
    assert_eq!(
        (world.hp, world.gold, world.arrows, world.current_place.as_str(), world.elapsed_minutes),
        (8, 530, 42, "kennel", 2000)
    );
    assert_eq!(start_with_author_commands("{ GOLD = '-99' }").world.gold, 0);
    assert_eq!(start_with_author_commands("{ ADVENTURE_ENDED = 'victory' }").world.ended, Some(Outcome::Victory));
    let game = start_with_author_commands("{ ERASE = 'ledger' }, { ERASE = 'wight' }, { REVEAL = 'reeve' }");
    assert!(!game.is_on_floor("ledger") && game.world.get_npc_state(&"wight".into()).dead);
    assert_eq!(game.world.get_display_name(&"reeve".into()), "Haldane");
}

#[test]
fn author_take_finds_or_creates_the_item_and_overflows_to_the_floor() {
    let game = start_with_author_commands("{ TAKE = 'compass' }, { TAKE = 'lantern' }, { TAKE = 'bitter bark' }");
    assert!(game.has_item("compass") && game.has_item("lantern") && game.is_on_floor("bitter_bark"));
    assert_eq!(game.world.find_seller(&"compass".into()), None);
}

#[test]
fn author_item_key_takes_priority_over_item_names() {
    let extra_toml = "[items.gem]\nname = 'compass'\n[items.a]\nname = 'odd coin'\n[items.b]\nname = 'odd coin'
        [[triggers]]\nthen = [{ TAKE = 'gem' }, { PUT = 'compass' }, { PUT = 'a' }, { PUT = 'b' }, { TAKE = 'odd coin' }]";
    let game = TestGame::start_with(extra_toml, "marsh");
    assert!(game.has_item("gem") && game.is_on_floor("compass") && game.has_item("a"));
}

#[test]
fn author_commands_move_npcs_and_open_exits() {
    for (then, place) in
        [("{ DISMISS = 'reeve' }", "loft"), ("{ SWAY = 'reeve' }", "loft"), ("{ OPEN = 'store' }", "store")]
    {
        assert_eq!(
            start_with_author_commands(then).run_model(&format!("{{'MOVE':'{place}'}}")).world.current_place,
            place
        );
    }
    let mut game = start_with_author_commands(
        "{ PUT = 'hermit' }, { PUT = 'lantern', TARGET = 'kennel' }, { OPEN = 'kennel', TARGET = 'cellar' }",
    );
    assert!(game.world.is_npc_present(&"hermit".into()));
    assert!(game.run_model("{'MOVE':'cellar'}").run_model("{'MOVE':'kennel'}").is_on_floor("lantern"));
}

#[test]
fn optional_objective_is_listed_after_its_condition_and_rewards_once() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(game.world.list_known_objectives().count(), 2);
    assert_eq!(game.run_model("{'LIGHT':'torch','MOVE':'cellar'}").world.list_known_objectives().count(), 3);
    game.run_model("{'TAKE':'pearl'}").run_model("{'DROP':'pearl'}").run_model("{'TAKE':'pearl'}");
    assert_eq!((game.world.gold, game.world.ended), (80, None));
}

#[test]
fn the_last_objective_wins_the_game_and_then_nothing_more_happens() {
    let mut game = TestGame::start_at("yard");
    game.run_model("{'TAKE':'ledger','BUY':'twine'}")
        .run_model("{'DROP':'ledger, clerk','DO':'raise','MOVE':'wheelhouse'}");
    assert_eq!(game.get_field("final_victory?"), parse_json("null"));
    game.run_model("{'CAST':'scald'}");
    assert_eq!(
        (game.get_field("objective_completed?"), game.get_field("final_victory?")),
        ("lay_wight".into(), true.into())
    );
    assert_eq!(game.run_model("{'ADVENTURE_ENDED':'victory','TIME':1}").last_result.events, []);
    game.assert_model_refused("{'MOVE':'yard'}", "is over")
        .assert_model_refused("{'ADVENTURE_ENDED':'defeat'}", "is over");
    game.assert_model_refused("{'TIME':60}", "is over");
    assert_eq!(game.world.ended, Some(Outcome::Victory));
}

#[test]
fn first_matching_ending_is_narrated() {
    for (when, then, expected_text) in [
        ("elapsed = 1", "ADVENTURE_ENDED = 'victory'", "You leave the mill turning."),
        ("done = 'find_pearl'", "ADVENTURE_ENDED = 'victory'", "richer than you came."),
        ("elapsed = 1", "HP = '-20'", "The mill stays still."),
    ] {
        let adventure = format!("{SALT_MILL}\n[[triggers]]\nwhen.{when}\nthen = [{{ {then} }}]");
        let mut game_master = create_game_master(&adventure, 1, Some("cellar"));
        game_master.start_turn(PlayerInput::ModelJson("{\"LIGHT\": \"torch\"}".into()));
        if game_master.get_game().get_world().ended.is_none() {
            game_master.start_turn(PlayerInput::ModelJson("{\"TAKE\": \"pearl\"}".into()));
        }
        let last = game_master.get_game().get_latest_turn().iter_visible_passages().last().unwrap();
        assert!(last.voice == PassageKind::Ending && last.text.contains(expected_text), "{last:?}");
    }
}

#[test]
fn a_timer_runs_from_when_its_flag_was_set() {
    let timer = "when = { since = { flag = 'heard_of_miller', minutes = 20 } }\nthen = [{ FLAG = 'seen' }]";
    let mut game = TestGame::start_with(&format!("[[triggers]]\n{timer}"), "yard");
    assert!(
        !game.run_model("{'TIME':60}").run_model("{'TALK':'pedlar, mill'}").run_model("{'TIME':19}").has_flag("seen")
    );
    assert!(game.run_model("{'TIME':1}").has_flag("seen"));
}

#[test]
fn only_the_author_can_change_a_counter() {
    let triggers = "[[triggers]]\nthen = [{ COUNT = 'drips, +3' }, { COUNT = 'drips, -2' }]\n\
        [[triggers]]\nwhen = { at = 'cellar' }\nthen = [{ COUNT = 'drips' }]\n\
        [[triggers]]\nwhen = { flag = 'heard_of_miller', count = { of = 'drips', at_least = 2 } }\nthen = [{ FLAG = 'seen' }]";
    let mut game = TestGame::start_with(triggers, "yard");
    assert!(
        !game.run_model("{'TALK':'pedlar, mill'}").assert_model_refused("{'COUNT':'drips'}", "author").has_flag("seen")
    );
    assert!(game.run_model("{'MOVE':'cellar'}").has_flag("seen"));
}

#[test]
fn a_follower_goes_with_the_hero_while_their_condition_holds() {
    let mut game = TestGame::start_with("[people.dog]\nat = 'yard'\nrole = 'dog'\nfollows = { has = 'bow' }", "yard");
    assert!(game.run_model("{'MOVE':'drove_road'}").world.is_npc_present(&"dog".into()));
    assert!(!game.run_model("{'DROP':'bow'}").run_model("{'MOVE':'yard'}").world.is_npc_present(&"dog".into()));
}
