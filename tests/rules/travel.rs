//! Exits, barriers, darkness, light and rest.

use crate::harness::{TestGame, parse_json};

#[test]
fn move_takes_at_least_the_exit_minutes() {
    for (object, minutes) in
        [("{'MOVE':'north'}", 5), ("{'MOVE':'north','TIME':0}", 5), ("{'MOVE':'north','TIME':8}", 8)]
    {
        assert_eq!(TestGame::start_at("yard").run_model(object).world.elapsed_minutes, minutes);
    }
}

#[test]
fn exit_minutes_may_exceed_the_daily_limit() {
    let mut game =
        TestGame::start_with("[places.port]\nname = 'Port'\nexits.yard = { way = 'ship', minutes = 3000 }", "port");
    assert_eq!(game.run_player("{'MOVE':'yard'}").world.elapsed_minutes, 3000);
}

#[test]
fn key_unlocks_an_exit_permanently_from_both_sides() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'MOVE':'store'}", "locked")
        .run_model("{'TAKE':'iron key'}")
        .run_model("{'MOVE':'store'}");
    assert_eq!(
        game.run_model("{'DROP':'iron key'}")
            .run_model("{'MOVE':'yard'}")
            .run_model("{'MOVE':'store'}")
            .world
            .current_place,
        "store"
    );
}

#[test]
fn defeated_guard_does_not_block_an_exit() {
    assert_eq!(
        TestGame::start_at("yard").run_model("{'ATTACK':'reeve'}").run_model("{'MOVE':'loft'}").world.current_place,
        "loft"
    );
}

#[test]
fn custom_action_requires_its_item_opens_an_exit_and_runs_once() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'MOVE':'wheelhouse'}", "The wheel blocks")
        .assert_model_refused("{'DO':'raise'}", "The chain is too short");
    game.run_model("{'BUY':'twine'}")
        .run_model("{'DO':'Raise the sluice'}")
        .assert_model_refused("{'DO':'raise'}", "not something");
    assert_eq!(game.run_model("{'MOVE':'wheelhouse'}").world.current_place, "wheelhouse");
}

#[test]
fn a_hazard_is_rolled_until_it_is_passed_once() {
    let mut game = TestGame::start_at("yard");
    for (dice, rolls) in [("survival=10", 1), ("survival=11", 1), ("survival=1", 0)] {
        assert_eq!(game.set_dice(dice).run_model("{'MOVE':'marsh'}").format_rolls().len(), rolls);
        game.run_model("{'MOVE':'yard'}");
    }
}

#[test]
fn affliction_applies_its_modifier_until_it_expires_or_is_cured() {
    for cure_object in ["{'TIME':120}", "{'ERASE':'bitter bark','TARGET':'PC'}"] {
        let mut game =
            TestGame::start_with("[[triggers]]\nthen = [{ TAKE = 'bitter_bark', AFFLICT = 'ague' }]", "yard");
        assert_eq!(game.run_model("{'ATTACK':'reeve'}").get_modifier("ague"), -2);
        assert_eq!(game.run_model(cure_object).get_field("active_effects"), parse_json("[]"));
    }
}

#[test]
fn darkness_hides_npcs_and_items() {
    for light in ["{'LIGHT':'torch'}", "{'CAST':'glow'}"] {
        let mut game = TestGame::start_at("cellar");
        game.assert_model_refused("{'TAKE':'pearl'}", "too dark")
            .assert_model_refused("{'TALK':'hermit'}", "nobody like that");
        assert_eq!(game.get_field("adventure_npc"), parse_json("{}"));
        assert!(game.run_model(light).run_model("{'TALK':'hermit'}").run_model("{'TAKE':'pearl'}").has_item("pearl"));
    }
}

#[test]
fn search_in_the_dark_reveals_items() {
    assert!(
        TestGame::start_at("cellar").run_model("{'perception':10}").run_model("{'TAKE':'pearl'}").has_item("pearl")
    );
}

#[test]
fn light_duration_is_capped_by_its_fuel() {
    let mut game = TestGame::start_at("cellar");
    assert!(game.run_model("{'LIGHT':'torch – 9000','TIME':59}").world.has_light_to_see());
    game.assert_model_refused("{'LIGHT':'torch'}", "already lit").run_model("{'TIME':1}");
    assert!(!game.world.has_light_to_see() && !game.has_item("torch"));
}

#[test]
fn extinguished_or_dropped_light_keeps_its_fuel() {
    for extinguish_object in ["{'LIGHT':'torch – 0'}", "{'DROP':'torch'}"] {
        let mut game = TestGame::start_at("cellar");
        game.run_model("{'LIGHT':'torch','TIME':20}").run_model(extinguish_object).run_model("{'TIME':500}");
        assert_eq!(
            (game.world.has_light_to_see(), game.world.get_remaining_fuel_minutes(&"torch".into())),
            (false, 40)
        );
    }
}

#[test]
fn second_torch_starts_with_full_fuel() {
    let mut game = TestGame::start_at("store");
    game.run_model("{'TAKE':'torch'}").run_model("{'LIGHT':'torch','TIME':200}");
    assert_eq!((game.has_item("torch"), game.world.get_remaining_fuel_minutes(&"torch".into())), (true, 60));
}

#[test]
fn rest_restores_fp_by_the_table_and_never_hp() {
    for (minutes, fp) in [(29, 0), (30, 2), (45, 3), (60, 5), (120, 6), (240, 8), (359, 8), (360, 12)] {
        let mut game = TestGame::start_at("yard");
        let world = &game.run_model("{'FP':-12,'HP':-5}").run_player(&format!("{{'REST':{minutes}}}")).world;
        assert_eq!((world.fp, world.hp, world.elapsed_minutes), (fp, 15, minutes));
    }
}
