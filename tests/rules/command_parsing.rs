//! Every form of every command, as models write them.

use rushlight::gm::{PlayerInput, build_state_with_results};
use rushlight::protocol::{CommandBatch, Skill, Track};
use rushlight::rules::ItemLocation;
use serde_json::Value;

use crate::harness::{SALT_MILL, TestGame, create_game_master, parse_json};
use crate::session_driver::SessionDriver;

#[test]
fn every_form_is_accepted_in_curly_quotes_and_recorded_in_its_plain_form() {
    let forms = [
        ("yard", "{“TIME”: 10}", "{'TIME':10}"),
        ("drove_road", "{“ATTACK”: “raider”, “TIME”: 1}", "{'ATTACK':'raider','TIME':1}"),
        ("kennel", "{“ATTACK”: [“hound1”, “black hound”], “TIME”: 1}", "{'ATTACK':['hound1','hound2'],'TIME':1}"),
        ("drove_road", "{“ATTACKED_BY”: “raider”, “TIME”: 1}", "{'ATTACKED_BY':'raider','TIME':1}"),
        ("kennel", "{“ATTACKED_BY”: [“hound1”, “hound2”]}", "{'ATTACKED_BY':['hound1','hound2'],'TIME':1}"),
        ("yard", "{“CAST”: “ward”, “TIME”: 1}", "{'CAST':'ward','TIME':1}"),
        ("yard", "{“CAST”: “ward”, “TARGET”: “PC”}", "{'CAST':'ward','TIME':1}"),
        ("kennel", "{“CAST”: “scald”, “TARGET”: “hound1”}", "{'CAST':'scald','TARGET':'hound1','TIME':1}"),
        (
            "kennel",
            "{“CAST”: “scald”, “TARGET”: [“hound1”, “hound2”]}",
            "{'CAST':'scald','TARGET':['hound1','hound2'],'TIME':1}",
        ),
        ("loft", "{“stealth”: 14, “TIME”: 1}", "{'stealth':14,'TIME':1}"),
        ("yard", "{“lockpicking”: 16, “TIME”: 1}", "{'lockpicking':16,'TARGET':'store','TIME':1}"),
        ("yard", "{“TRACK”: “anxiety1”, “TIME”: 0}", "{'TRACK':'anxiety1','TIME':0}"),
        ("yard", "{“HP”: “-2”, “TIME”: 0} // a fall", "{'HP':'-2','TIME':0}"),
        ("yard", "{“HP”: “–2”}", "{'HP':'-2','TIME':0}"),
        ("yard", "{“FP”: “+3”, “TIME”: 30}", "{'FP':'+3','TIME':30}"),
        ("yard", "{“TAKE”: “iron key”, “TIME”: 1}", "{'TAKE':'iron key','TIME':1}"),
        ("yard", "{“take”: “iron_key”, “time”: “1”}", "{'TAKE':'iron key','TIME':1}"),
        ("yard", "{“CARRY”: “sack of salt”, “TIME”: 1}", "{'CARRY':'sack of salt','TIME':1}"),
        ("yard", "{“TAKE”: “the millstone”}", "{'CARRY':'small millstone','TIME':1}"),
        ("yard", "{“DROP”: “torch”, “TIME”: 1}", "{'DROP':'torch','TIME':1}"),
        ("yard", "{“DROP”: “red tonic, Wick”, “TIME”: 1}", "{'DROP':'red tonic, clerk','TIME':1}"),
        ("yard", "{“DROP”: “torch, pedler”}", "{'DROP':'torch, pedlar','TIME':1}"),
        ("yard", "{“LIGHT”: “torch – 60”, “TIME”: 1}", "{'LIGHT':'torch – 60','TIME':1}"),
        ("yard", "{“LIGHT”: “torch-20”}", "{'LIGHT':'torch – 20','TIME':1}"),
        ("yard", "{“LIGHT”: “torch”}", "{'LIGHT':'torch – 60','TIME':1}"),
        ("yard", "{“ARROWS”: “-1”, “TIME”: 0}", "{'ARROWS':'-1','TIME':0}"),
        ("yard", "{“GOLD”: -10, “TIME”: 1}", "{'GOLD':'-10','TIME':1}"),
        ("kennel", "{“ADVENTURE_ENDED”: “Defeat”, “TIME”: 0}", "{'ADVENTURE_ENDED':'defeat','TIME':0}"),
        ("yard", "{“REVEAL”: “pedlar”, “TIME”: 1}", "{'REVEAL':'pedlar','TIME':1}"),
        ("yard", "{“ERASE”: “reeve”, “TIME”: 1}", "{'ERASE':'reeve','TIME':1}"),
        ("yard", "{“ERASE”: “red tonic”, “TARGET”: “PC”, “TIME”: 0}", "{'ERASE':'red_tonic','TARGET':'PC','TIME':0}"),
        ("yard", "{“MOVE”: “drove_road”, “TIME”: 5}", "{'MOVE':'drove_road','TIME':5}"),
        ("yard", "{“BUY”: “twine”}", "{'BUY':'ball of twine','TIME':1}"),
        ("yard", "{“SELL”: “bow”}", "{'SELL':'bow','TIME':1}"),
        ("yard", "{“REST”: 45}", "{'REST':45,'TIME':45}"),
        ("yard", "{“LOOK”: “around”}", "{'LOOK':'around','TIME':0}"),
        ("yard", "{“TALK”: “pedlar”, “TARGET”: “the mill”}", "{'TALK':'pedlar','TARGET':'mill','TIME':0}"),
    ];
    for (place, input_text, expected) in forms {
        let mut game_master = create_game_master(SALT_MILL, 1, Some(place));
        game_master.start_turn(PlayerInput::ModelJson(input_text.into()));
        let batch_result = game_master.get_game().get_latest_turn().iter_batch_results().next().unwrap();
        assert_eq!(batch_result.refused, [], "{input_text}");
        assert_eq!(Value::from(batch_result.order.clone()), parse_json(expected), "{input_text}");
    }
}

#[test]
fn all_thirteen_checks_roll_against_the_dc_given() {
    let names = "stealth lockpicking perception investigation persuade deception intimidate insight acrobatics \
        athletics history medicine survival";
    assert!(names.split_whitespace().eq(Skill::CHECKS.map(Skill::get_name)));
    for name in names.split_whitespace() {
        let mut game = TestGame::start_at("marsh");
        let roll = &game.run_model(&format!("{{'{name}':17}}")).format_rolls()[0];
        assert!(roll.starts_with(name) && roll.ends_with("v 17"), "{roll}");
    }
}

#[test]
fn every_track_plays_until_stop() {
    let mut game = TestGame::start_at("yard");
    use Track::*;
    for (name, track) in [("anxiety1", Anxiety1), ("combat1", Combat1), ("mystery1", Mystery1), ("sadness1", Sadness1)]
    {
        assert_eq!(game.run_model(&format!("{{'TRACK':'{name}'}}")).world.track, Some(track));
    }
    assert_eq!(game.run_model("{'TRACK':'stop'}").world.track, None);
}

#[test]
fn erase_heals_only_under_one_of_the_four_names_for_the_pc() {
    for (target, hp) in [("PC", 13), ("pg", 13), ("Player", 13), ("GIOCATORE", 13), ("clerk", 10), ("me", 10)] {
        let mut game = TestGame::start_at("yard");
        game.run_model("{'HP':'-10'}").run_model(&format!("{{'ERASE':'red_tonic','TARGET':'{target}'}}"));
        assert_eq!((game.world.hp, game.has_item("red_tonic")), (hp, false), "{target}");
    }
    let mut game = TestGame::start_at("yard");
    assert_eq!(game.run_model("{'HP':'-10'}").run_model("{'ERASE':'red_tonic'}").world.hp, 10);
    assert!(!game.run_model("{'ERASE':'bow','TARGET':'PC'}").has_item("bow"));
}

#[test]
fn erase_prefers_an_npc_to_an_item_with_a_similar_name() {
    let extra_toml = "[items.cap]\nname = 'reeve cap'\n[[triggers]]\nthen = [{ PUT = 'cap' }]";
    let mut game = TestGame::start_with(extra_toml, "yard");
    game.run_model("{'ERASE':'reeve'}");
    assert!(game.world.get_npc_state(&"reeve".into()).dead && game.is_on_floor("cap"));
}

#[test]
fn item_within_reach_takes_priority_over_an_item_with_the_same_name() {
    let extra_toml =
        "[items.gem]\nname = 'pearl'\n[items.fake]\nname = 'millstone'\n[[triggers]]\nthen = [{ PUT = 'gem' }]";
    let mut game = TestGame::start_with(extra_toml, "yard");
    assert!(game.run_model("{'TAKE':'pearl'}").has_item("gem"));
    assert!(game.run_player("{'CARRY':'millstone'}").has_item("millstone"));
}

#[test]
fn move_tolerates_a_typo_but_follows_exits_only() {
    for name in ["drove_road", "drove_raod", "Drove Road", "field gate", "north"] {
        assert_eq!(
            TestGame::start_at("yard").run_model(&format!("{{'MOVE':'{name}'}}")).world.current_place,
            "drove_road"
        );
    }
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'MOVE':'kennel'}", "no way there")
        .assert_model_refused("{'MOVE':'moon'}", "no way there");
    game.assert_model_refused("{'MOVE':'yard'}", "there already");
}

#[test]
fn keys_apply_in_a_fixed_order_however_they_are_written() {
    let mut game = TestGame::start_at("yard");
    game.run_model("{'TIME':9,'MOVE':'store','TAKE':'iron key','DROP':'bow'}");
    assert_eq!((game.world.current_place.as_str(), game.world.elapsed_minutes), ("store", 9));
    assert_eq!(game.last_result.order.keys().collect::<Vec<_>>(), ["DROP", "TAKE", "MOVE", "TIME"]);
    assert!(game.world.list_items_at(&ItemLocation::Floor("yard".into())).contains(&"bow".into()));
}

#[test]
fn each_key_is_accepted_or_refused_independently() {
    let mut game = TestGame::start_at("yard");
    game.try_model("{'TAKE':'ledger','FLY':'up','MOVE':'moon','TIME':2}");
    assert_eq!((game.has_item("ledger"), game.last_result.refused.len(), game.world.elapsed_minutes), (true, 2, 2));
}

#[test]
fn refused_command_takes_no_time() {
    let mut game = TestGame::start_at("wheelhouse");
    assert_eq!(game.try_model("{'REST':600,'LIGHT':'torch'}").world.elapsed_minutes, 1);
    TestGame::start_at("yard").try_player("{'REST':2000}").assert_refused("No more than a day");
}

#[test]
fn nulls_and_an_empty_target_are_ignored() {
    for target in ["null", "''", "[]"] {
        let mut game = TestGame::start_at("yard");
        game.run_model(&format!("{{'ATTACK':null,'CAST':'ward','TARGET':{target},'TIME':null}}"));
        assert_eq!(game.get_field("spell_result?"), "Success");
    }
}

#[test]
fn unknown_malformed_and_impossible_commands_are_refused_with_a_reason() {
    let oversized_list = format!("{{'ATTACK':{:?}}}", ["reeve"; 21]);
    let mut game = TestGame::start_at("yard");
    for (object, reason) in [
        ("{'FLY':'up','TIME':5}", "FLY is not a command"),
        ("{'fight':12}", "is not a command"),
        ("{'ATTACK':7}", "needs a name"),
        ("{'ATTACK':[]}", "needs a name"),
        (&oversized_list, "at most 20"),
        ("{'TAKE':' '}", "needs a name"),
        ("{'GOLD':'lots'}", "whole number"),
        ("{'GOLD':-1.5}", "whole number"),
        ("{'HP':-99999999999}", "whole number"),
        ("{'stealth':'hard'}", "whole number"),
        ("{'TIME':-5}", "cannot be negative"),
        ("{'TRACK':'polka'}", "must be anxiety1"),
        ("{'ADVENTURE_ENDED':'draw'}", "victory or defeat"),
        ("{'DROP':'ledger','TIME':5}", "not carrying"),
        ("{'DROP':'torch, raider'}", "nobody like that"),
        ("{'LIGHT':'bow – 60'}", "no light"),
        ("{'REVEAL':'hermit'}", "nobody like that"),
        ("{'BUY':'ledger'}", "for sale"),
        ("{'LOOK':'dragon'}", "nothing like that"),
        ("{'DO':'dance'}", "not something you can do"),
    ] {
        game.assert_model_refused(object, reason);
    }
}

#[test]
fn incomplete_json_is_refused() {
    for text in ["", "take the key", "[1]", "{\"TAKE\": \"iron key\", \"TI"] {
        let mut game_master = create_game_master(SALT_MILL, 1, None);
        let before = build_state_with_results(game_master.get_game().get_world(), []);
        game_master.start_turn(PlayerInput::ModelJson(text.into()));
        assert_eq!(
            game_master
                .get_game()
                .get_latest_turn()
                .iter_batch_results()
                .flat_map(|batch_result| &batch_result.refused)
                .count(),
            1,
            "{text}"
        );
        assert_eq!(build_state_with_results(game_master.get_game().get_world(), []), before);
    }
}

#[test]
fn batch_round_trips_through_its_wire_object() {
    for object in [
        "{'SELL':'bow','DROP':'torch, clerk','UNEQUIP':'buckler','EQUIP':'bow','LIGHT':'torch – 5','TIME':3}",
        "{'CAST':'scald','TARGET':['a','b'],'DO':'raise','ATTACKED_BY':'a','HP':'-2'}",
        "{'FLAG':'a','UNFLAG':'b','PUT':'c','TARGET':'d','SWAY':'e','DISMISS':'f','AFFLICT':'g'}",
    ] {
        let batch: CommandBatch = serde_json::from_value(parse_json(object)).unwrap();
        assert_eq!(Value::from(batch.to_wire_object()), parse_json(object));
    }
}

#[test]
fn every_key_parses_to_a_command_that_is_written_with_the_same_key() {
    for key in rushlight::protocol::list_command_keys().filter(|key| *key != "TARGET") {
        let batch: CommandBatch = ["10", "stop", "victory"]
            .iter()
            .find_map(|value| serde_json::from_value(serde_json::json!({ key: value })).ok())
            .unwrap_or_else(|| panic!("no sample value is valid for the key {key}"));
        let object = batch.to_wire_object();
        assert_eq!(object.keys().collect::<Vec<_>>(), [key]);
        assert_eq!(CommandBatch::parse_wire_object(&object), (batch, Vec::new()));
    }
}
