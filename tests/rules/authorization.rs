//! The limits on commands from the model and from the player.

use rushlight::gm::{GameMasterMode, NarratorConfig, PlayerInput};
use rushlight::protocol::Outcome;

use crate::harness::{SALT_MILL, TestGame, create_game_master};
use crate::session_driver::SessionDriver;

#[test]
fn positive_hp_from_the_model_is_refused() {
    TestGame::start_at("yard").run_model("{'HP':-5}").assert_model_refused("{'HP':'+1','TIME':600}", "Only a remedy");
}

#[test]
fn fp_grant_is_limited_by_time() {
    for (minutes, max_fp) in [(30, 4), (59, 4), (60, 8), (359, 8)] {
        let mut game = TestGame::start_at("yard");
        game.run_model("{'FP':-12}")
            .assert_model_refused(&format!("{{'FP':{},'TIME':{minutes}}}", max_fp + 1), "at most");
        assert_eq!(game.run_model(&format!("{{'FP':{max_fp},'TIME':{minutes}}}")).world.fp, max_fp);
        game.try_next_phase("{'FP':1,'TIME':30}").assert_refused("no more rest");
    }
    let mut game = TestGame::start_at("yard");
    game.run_model("{'FP':-12}").assert_model_refused("{'FP':'+1','TIME':29}", "30 minutes");
    assert_eq!(game.try_model("{'FP':'+12','TIME':9999}").world.fp, 0);
    assert_eq!(game.try_model("{'REST':30,'FP':'+4','TIME':30}").world.fp, 2);
    assert_eq!(game.run_model("{'FP':'+99','TIME':480}").world.fp, 12);
    TestGame::start_at("wheelhouse").assert_model_refused("{'FP':'+2','TIME':30}", "no more rest");
}

#[test]
fn model_cannot_change_hp_fp_or_arrows_in_combat() {
    for object in ["{'HP':'-1'}", "{'ARROWS':'-1'}", "{'ARROWS':'+1'}", "{'FP':'-1'}"] {
        TestGame::start_at("wheelhouse").run_model("{'ATTACK':'wight'}").assert_model_refused(object, "In a fight");
        TestGame::start_at("drove_road")
            .run_model("{'ATTACK':'raider'}")
            .try_next_phase(object)
            .assert_refused("In a fight");
    }
}

#[test]
fn model_damage_is_capped_at_half_of_max_hp_per_turn() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(game.run_model("{'HP':-7}").try_next_phase("{'HP':-999}").world.hp, 10);
    game.try_next_phase("{'HP':-1}").assert_refused("all the harm");
    assert_eq!(game.run_model("{'HP':-3}").world.hp, 7);
}

#[test]
fn take_refuses_items_that_are_absent_in_the_dark_or_held_by_npcs() {
    for (place, item, reason) in [
        ("yard", "pearl", "nothing like that"),
        ("yard", "vorpal sword", "nothing like that"),
        ("cellar", "pearl", "too dark"),
        ("drove_road", "raider badge", "nothing like that"),
        ("yard", "compass", "wants 90 gold"),
    ] {
        for key in ["TAKE", "CARRY"] {
            TestGame::start_at(place).assert_model_refused(&format!("{{'{key}':'{item}'}}"), reason);
        }
    }
}

#[test]
fn gold_grants_are_limited_to_25_per_game() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'GOLD':'+26'}", "No such gold").run_model("{'GOLD':'+20'}").run_model("{'GOLD':'-20'}");
    assert_eq!(game.run_model("{'GOLD':'+5'}").assert_model_refused("{'GOLD':'+1'}", "No such gold").world.gold, 35);
    game.assert_model_refused("{'ARROWS':'+13'}", "No more than 12");
}

#[test]
fn erase_refuses_absent_and_required_entities() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'ERASE':'raider'}", "nobody like that")
        .assert_model_refused("{'ERASE':'pearl'}", "nothing like that");
    game.assert_model_refused("{'ERASE':'ledger'}", "you will need").run_model("{'TAKE':'ledger','BUY':'twine'}");
    for object in ["{'ERASE':'ledger'}", "{'SELL':'ledger'}", "{'DROP':'ledger, reeve'}", "{'ERASE':'twine'}"] {
        game.assert_model_refused(object, "you will need");
    }
    game.run_model("{'history':13}").assert_model_refused("{'ERASE':'Wick'}", "not so easily removed");
}

#[test]
fn indirectly_required_entities_are_protected() {
    let objective_toml = "[objectives.more]\ntext = 'More.'\nwhen =";
    for (extra_toml, erased) in [
        (
            "{ flag = 'told' }\n[people.sage]\nat = 'yard'\nrole = 'sage'
            secrets = [{ text = 'So.', check = { insight = 9 }, then = [{ FLAG = 'told' }] }]",
            "sage",
        ),
        ("{ named = 'sage' }\n[people.sage]\nrole = 'sage'\nname = 'Ib'\nname_when = { has = 'bow' }", "bow"),
        (
            "{ dead = 'imp' }\n[people.imp]\nrole = 'imp'\n[[triggers]]\nwhen.has = 'plate'\nthen = [{ PUT = 'imp' }]",
            "plate",
        ),
        ("{ has = 'compass' }\n[[triggers]]\nwhen.has = 'plate'\nthen = [{ PUT = 'compass' }]", "plate"),
        ("{ has = 'raider_badge' }\n[[triggers]]\nwhen.has = 'plate'\nthen = [{ TAKE = 'raider badge' }]", "plate"),
        ("{ done = 'side' }\n[objectives.side]\ntext = 'Side.'\noptional = true\nwhen.has = 'plate'", "plate"),
    ] {
        let mut game = TestGame::start_with(&format!("{objective_toml} {extra_toml}"), "yard");
        assert_eq!(game.try_model(&format!("{{'ERASE':'{erased}'}}")).last_result.refused.len(), 1, "{extra_toml}");
    }
}

#[test]
fn required_light_is_kept_when_its_fuel_runs_out() {
    let mut game =
        TestGame::start_with("[objectives.more]\ntext = 'More.'\nwhen = { has = 'torch', at = 'loft' }", "cellar");
    game.run_model("{'LIGHT':'torch','TIME':600}").assert_model_refused("{'LIGHT':'torch'}", "no light");
    assert!(game.has_item("torch") && !game.world.has_light_to_see());
}

#[test]
fn required_foe_can_be_erased_only_after_a_recent_successful_check() {
    let mut game = TestGame::start_at("wheelhouse");
    game.assert_model_refused("{'ERASE':'wight'}", "not so easily").run_model("{'athletics':30}");
    game.assert_model_refused("{'ERASE':'wight'}", "not so easily")
        .run_model("{'athletics':10}")
        .run_model("{'LOOK':'around'}");
    game.assert_model_refused("{'ERASE':'wight'}", "not so easily").run_model("{'athletics':10}");
    assert_eq!(game.run_model("{'ERASE':'wight'}").get_field("objective_completed?"), "lay_wight");
}

#[test]
fn dc_must_be_from_5_to_30() {
    let mut game = TestGame::start_at("marsh");
    game.run_model("{'history':5}").run_model("{'history':30}");
    game.assert_model_refused("{'history':4}", "5 to 30").assert_model_refused("{'history':31}", "5 to 30");
}

#[test]
fn a_wrong_dc_for_a_visible_obstacle_is_refused() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'lockpicking':5}", "is 16")
        .assert_model_refused("{'persuade':5,'TARGET':'reeve'}", "is 14");
    game.assert_model_refused("{'stealth':25}", "is 13").assert_model_refused("{'survival':5}", "is 11");
}

#[test]
fn secret_dc_replaces_the_model_dc_without_a_refusal() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(
        game.set_dice("insight=14").run_model("{'insight':5,'TARGET':'pedlar'}").format_rolls(),
        ["insight 14 v 15"]
    );
    assert_eq!(TestGame::start_at("cellar").run_model("{'perception':30}").format_rolls(), ["perception 20-4 v 14"]);
}

#[test]
fn no_more_than_a_day_passes_in_a_turn() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'TIME':1441}", "a day")
        .assert_model_refused("{'REST':1441}", "a day")
        .run_model("{'TIME':1440}");
    game.try_next_phase("{'TIME':1}").assert_refused("a day");
}

#[test]
fn invalid_time_or_move_in_the_same_batch_does_not_avoid_an_opportunity_attack() {
    let mut game = TestGame::start_at("wheelhouse");
    game.set_dice("defend=1 resist=1").try_model("{'LIGHT':'torch','TIME':9999}");
    assert_eq!((game.world.hp, game.world.elapsed_minutes), (16, 1));

    let (mut single_batch, mut separate_batches) = (TestGame::start_at("kennel"), TestGame::start_at("kennel"));
    single_batch.set_dice("defend=1").run_model("{'TAKE':'pearl','MOVE':'drove_road'}");
    separate_batches.set_dice("defend=1").run_model("{'TAKE':'pearl'}").run_model("{'MOVE':'drove_road'}");
    assert_eq!((single_batch.world.hp, separate_batches.world.hp), (16, 16));
}

#[test]
fn a_foe_fights_once_a_round() {
    TestGame::start_at("wheelhouse")
        .run_model("{'ATTACK':'wight'}")
        .try_next_phase("{'ATTACKED_BY':'wight'}")
        .assert_refused("already fought");
    let mut game = TestGame::start_at("wheelhouse");
    game.try_model("{'ATTACK':'wight','attack':'wight'}");
    assert_eq!((game.world.get_npc_state(&"wight".into()).wounds, game.last_result.refused.len()), (1, 1));
}

#[test]
fn the_model_ends_the_game_only_where_the_author_allows() {
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'ADVENTURE_ENDED':'victory'}", "objectives stand");
    game.assert_model_refused("{'ADVENTURE_ENDED':'defeat'}", "not beaten");
    assert_eq!(
        TestGame::start_at("kennel").run_model("{'ADVENTURE_ENDED':'defeat'}").world.ended,
        Some(Outcome::Defeat)
    );
}

#[test]
fn model_equip_is_refused_unless_the_player_requested_it() {
    TestGame::start_at("yard")
        .assert_model_refused("{'EQUIP':'bow'}", "for the player")
        .assert_model_refused("{'UNEQUIP':'cutlass'}", "for the player");
    for (input_text, weapon) in
        [("would my bow be wiser, I wonder?", "bow"), ("I hum a tune and wonder why", "cutlass")]
    {
        let mut game_master = create_game_master(SALT_MILL, 1, None);
        game_master.set_narrator(NarratorConfig::from_mode(GameMasterMode::Full));
        assert!(game_master.start_turn(PlayerInput::Text(input_text.into())).is_some());
        let delta = serde_json::json!({ "choices": [{ "delta": { "content": "So. {\"EQUIP\": \"bow\"}" } }] });
        game_master.receive_chunk(format!("data: {delta}\n\ndata: [DONE]\n\n").as_bytes());
        game_master.finish_request(Ok(()));
        assert_eq!(game_master.get_game().get_world().get_equipped_weapon().unwrap().name, weapon, "{input_text}");
    }
}

#[test]
fn author_commands_are_refused_from_the_model_and_the_player() {
    let mut game = TestGame::start_at("yard");
    for key in ["FLAG", "UNFLAG", "PUT", "DISMISS", "SWAY", "AFFLICT"] {
        let object = format!("{{'{key}':'reeve'}}");
        game.assert_model_refused(&object, "author").try_player(&object).assert_refused("author");
    }
}

#[test]
fn model_commands_are_refused_from_the_player() {
    let mut game = TestGame::start_at("yard");
    for object in ["{'HP':1}", "{'FP':1}", "{'GOLD':1}", "{'ARROWS':1}", "{'ADVENTURE_ENDED':'victory'}"] {
        game.try_player(object).assert_refused("not up to you");
    }
    game.try_player("{'ERASE':'reeve'}").assert_refused("take a fight");
}
