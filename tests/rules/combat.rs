//! Attacks, morale, spells and defeated foes.

use rushlight::protocol::Outcome;

use crate::harness::{TestGame, parse_json};

#[test]
fn an_attack_rolls_hit_wound_morale_defend_and_resist_in_that_order() {
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("hit=10 wound=11 morale=60 defend=9 resist=10").run_model("{'ATTACK':'raider'}");
    let rolls = ["hit 10+2 v 12", "wound 11+1+1 v 14", "morale 60 v 60", "defend 9+2 v 12", "resist 10+2 v 13"];
    assert_eq!((game.format_rolls(), game.world.hp), (rolls.map(String::from).to_vec(), 15));
}

#[test]
fn attacked_by_rolls_defend_and_resist_before_the_counterattack() {
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("defend=9 resist=11 hit=9").run_model("{'ATTACKED_BY':'raider'}");
    assert_eq!(game.format_rolls(), ["defend 9+2 v 12", "resist 11+2 v 13", "hit 9+2 v 12"]);
    assert_eq!(game.world.hp, 17, "half of 5, rounded up");
}

#[test]
fn failed_wound_roll_lowers_armor_until_combat_ends() {
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("wound=1").run_model("{'ATTACK':'raider'}").run_model("{'ATTACK':'raider'}");
    assert_eq!(game.get_field("adventure_npc")["raider"]["Armor"], 12);
    game.run_model("{'MOVE':'yard'}").run_model("{'MOVE':'drove_road'}");
    assert_eq!(game.get_field("adventure_npc")["raider"]["Armor"], 14);
}

#[test]
fn weapon_inflicts_one_wound_and_a_spell_two() {
    let mut game = TestGame::start_at("drove_road");
    assert_eq!(game.run_model("{'ATTACK':'brute'}").world.get_npc_state(&"brute".into()).wounds, 1);
    assert_eq!(game.run_model("{'CAST':'scald'}").get_field("spell_result?"), "Success target dead");
}

#[test]
fn an_unhurt_foe_has_twenty_more_morale() {
    for (dice, is_engaged) in [("hit=1 morale=80", true), ("hit=1 morale=81", false), ("wound=1 morale=61", false)] {
        assert_eq!(
            TestGame::start_at("drove_road").set_dice(dice).run_model("{'ATTACK':'raider'}").world.is_engaged(),
            is_engaged
        );
    }
}

#[test]
fn dead_and_surrendered_foes_drop_loot_once() {
    for dice in ["", "hit=1 morale=100"] {
        let mut game = TestGame::start_at("drove_road");
        game.set_dice(dice).run_model("{'ATTACK':'raider'}");
        assert!(game.is_on_floor("raider_badge") && game.world.get_npc_state(&"raider".into()).defeated);
        assert_eq!(game.set_dice("").try_model("{'ATTACK':'raider'}").world.gold, 37);
        game.run_model("{'MOVE':'yard'}")
            .run_model("{'MOVE':'drove_road'}")
            .assert_model_refused("{'ATTACKED_BY':'raider'}", "is dead");
    }
}

#[test]
fn low_morale_foe_flees_or_surrenders_if_there_is_no_exit() {
    let mut game = TestGame::start_at("drove_road");
    let npc_state =
        game.set_dice("hit=1 morale=100").run_model("{'ATTACK':'cutpurse'}").world.get_npc_state(&"cutpurse".into());
    assert_eq!((npc_state.place.as_deref(), npc_state.defeated), (Some("yard"), true));

    let mut game = TestGame::start_with("[people.thief]\nat = 'store'\nrole = 'thief'", "store");
    game.set_dice("hit=1 morale=100").run_model("{'ATTACK':'thief'}");
    assert_eq!(game.get_field("attack_result?"), "PC missed, Target surrendered");
}

#[test]
fn each_extra_foe_costs_two_on_every_roll() {
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("wound=1 defend=1").run_model("{'ATTACK':['raider','cutpurse','brute']}");
    let rolls = ["hit 20+2-4 v 12", "wound 1+1+1-4 v 14", "morale 1 v 60", "defend 1+2-4 v 12", "resist 20+2-4 v 13"];
    assert_eq!(game.format_rolls()[..5], rolls);
    assert_eq!(game.run_model("{'ATTACK':'raider'}").get_modifier("outnumbered"), -4);
}

#[test]
fn a_damage_spell_reaches_several_foes_at_no_penalty() {
    let mut game = TestGame::start_at("kennel");
    game.run_model("{'CAST':'scald','TARGET':['hound1','hound2']}");
    assert_eq!(game.format_rolls(), ["cast 20+1 v 14", "wound 20+2+1 v 10", "wound 20+2+1 v 10"]);
}

#[test]
fn bow_rolls_against_agility_uses_arrows_and_has_a_penalty_when_engaged() {
    let mut game = TestGame::start_at("drove_road");
    game.run_player("{'EQUIP':'bow'}").set_dice("hit=1").run_model("{'ATTACK':'raider'}");
    assert_eq!(game.format_rolls(), ["hit 1+2 v 15", "morale 1 v 80", "defend 20 v 12"]);
    assert_eq!(game.run_model("{'ATTACK':'raider'}").get_modifier("engaged"), -4);
    assert_eq!(
        game.assert_model_refused("{'ATTACK':'raider'}", "no arrows").get_field("arrows_result?"),
        "NotEnoughArrows"
    );
    assert_eq!(game.set_dice("").run_model("{'ATTACKED_BY':'raider'}").format_rolls().last().unwrap(), "wound 20 v 14");
}

#[test]
fn armor_modifies_resist_and_items_and_spells_modify_defend() {
    let extra_toml =
        "[items.coat]\nname = 'coat'\narmor = 'light'\n[[triggers]]\nthen = [{ TAKE = 'coat' }, { TAKE = 'plate' }]";
    for (armor, resist) in [("coat", "resist 20+1 v 13"), ("plate", "resist 20+4 v 13")] {
        let mut game = TestGame::start_with(extra_toml, "drove_road");
        game.run_player(&format!("{{'EQUIP':'{armor}'}}")).set_dice("defend=1").run_model("{'ATTACKED_BY':'raider'}");
        assert_eq!(game.format_rolls()[1], resist);
    }
    let mut game = TestGame::start_at("yard");
    game.run_model("{'TAKE':'lucky foot','CAST':'ward'}").run_model("{'ATTACKED_BY':'reeve'}");
    assert_eq!(["buckler", "lucky foot", "ward"].map(|label| game.get_modifier(label)), [2, 1, 4]);
}

#[test]
fn noncombat_actions_provoke_opportunity_attacks() {
    for object in ["{'LIGHT':'torch'}", "{'CAST':'ward'}", "{'history':10}", "{'ERASE':'red_tonic','TARGET':'PC'}"] {
        let mut game = TestGame::start_at("wheelhouse");
        game.set_dice("defend=1 resist=1").run_model(object);
        assert_eq!((game.world.hp, game.world.get_npc_state(&"wight".into()).wounds), (16, 0), "{object}");
    }
    assert_eq!(TestGame::start_at("wheelhouse").set_dice("defend=1 resist=1").run_player("{'TIME':1}").world.hp, 16);
    assert_eq!(TestGame::start_at("wheelhouse").run_model("{'LOOK':'wight'}").format_rolls(), [""; 0]);
    let mut game = TestGame::start_at("kennel");
    assert_eq!(game.run_model("{'ATTACK':'hound1'}").get_field("attacked_result?"), "PC defended, Attacker survives");
}

#[test]
fn time_that_the_model_spends_in_a_fight_is_one_round() {
    let mut game = TestGame::start_at("wheelhouse");
    assert!(!game.run_model("{'TIME':1}").world.is_engaged(), "telling of an arrival starts no fight");
    game.set_dice("hit=1 defend=1 resist=1").run_model("{'ATTACK':'wight'}");
    assert_eq!(game.try_next_phase("{'TIME':1}").world.hp, 16);
    assert_eq!(game.run_model("{'TIME':0}").world.hp, 16);
    assert_eq!(game.run_model("{'TIME':600}").world.hp, 12);
}

#[test]
fn move_provokes_an_attack_only_when_engaged() {
    assert_eq!(TestGame::start_at("wheelhouse").run_model("{'MOVE':'yard'}").format_rolls(), [""; 0]);
    let mut game = TestGame::start_at("wheelhouse");
    game.run_model("{'ATTACK':'wight'}").set_dice("defend=1 resist=1").run_model("{'MOVE':'yard'}");
    assert_eq!((game.world.current_place.as_str(), game.world.hp), ("yard", 16));
}

#[test]
fn fatal_opportunity_attack_cancels_the_move_and_ends_the_game() {
    let mut game = TestGame::start_at("drove_road");
    game.run_model("{'ATTACK':'brute'}").set_dice("defend=1 resist=1").run_model("{'MOVE':'yard'}");
    assert_eq!((game.world.current_place.as_str(), game.world.ended), ("drove_road", Some(Outcome::Defeat)));
}

#[test]
fn attacks_stop_when_the_hero_dies() {
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("defend=1 resist=1").run_model("{'ATTACK':['brute','raider']}");
    assert_eq!(game.get_field("attack_result?"), parse_json("{'brute':'PC dead','raider':'PC dead'}"));
    assert!(!game.world.get_npc_state(&"raider".into()).dead);
}

#[test]
fn attacked_npc_refuses_to_talk_or_trade() {
    let mut game = TestGame::start_at("yard");
    game.set_dice("hit=1").run_model("{'ATTACK':'pedlar'}");
    game.assert_model_refused("{'TALK':'pedlar'}", "no mood").assert_model_refused("{'BUY':'twine'}", "will not deal");
    game.assert_model_refused("{'REVEAL':'pedlar'}", "no name").assert_model_refused("{'REST':60}", "cannot rest");
}
