//! The pack, equipment, gifts and trade.

use rushlight::rules::ItemLocation;

use crate::harness::{TestGame, parse_json};

#[test]
fn player_can_take_back_an_unneeded_gift_but_the_model_cannot() {
    let mut game = TestGame::start_at("yard");
    game.run_player("{'DROP': 'torch, clerk'}")
        .assert_model_refused("{'TAKE': 'torch'}", "someone else's hands")
        .run_player("{'TAKE': 'torch'}");
    assert!(game.world.find_carried_item_location(&"torch".into()).is_some());
    assert_eq!(game.world.get_npc_state(&"clerk".into()).regard, 0);
    TestGame::start_at("kennel").assert_model_refused("{'DROP': 'torch, hound1'}", "no mood for gifts");
}

#[test]
fn spared_npc_cannot_be_harmed() {
    let mut game = TestGame::start_with("[people.child]\nat = 'yard'\nrole = 'child'\nspared = 'Not her.'", "yard");
    for object in ["{'ATTACK': 'child'}", "{'CAST': 'scald', 'TARGET': 'child'}", "{'ERASE': 'child'}"] {
        game.assert_model_refused(object, "Not her.");
    }
}

#[test]
fn pack_holds_five_light_and_two_heavy_items_besides_equipment() {
    let mut game = TestGame::start_at("yard");
    game.run_model("{'TAKE':'ledger','CARRY':'millstone'}").run_model("{'TAKE':'iron key','CARRY':'sack of salt'}");
    game.assert_model_refused("{'TAKE':'lucky foot'}", "pack is too full")
        .assert_model_refused("{'BUY':'twine'}", "pack is too full");
    game.assert_model_refused("{'TAKE':'old plate'}", "arms are too full");
    game.try_player("{'UNEQUIP':'buckler'}").assert_refused("pack is too full");
    assert!(game.run_model("{'TAKE':'lucky foot','DROP':'torch'}").has_item("hare_foot"));
}

#[test]
fn dropped_item_stays_in_its_place() {
    let mut game = TestGame::start_at("yard");
    game.run_model("{'DROP':'cutlass'}")
        .run_model("{'MOVE':'north'}")
        .assert_model_refused("{'TAKE':'cutlass'}", "nothing like that");
    assert_eq!(game.get_field("equipment")["rightHand"], parse_json("null"));
    assert!(game.run_model("{'MOVE':'yard'}").run_model("{'TAKE':'cutlass'}").has_item("cutlass"));
}

#[test]
fn gift_moves_to_the_npc_inventory() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(
        game.run_model("{'DROP':'torch, Wick'}").world.list_items_at(&ItemLocation::Hands("clerk".into())),
        ["torch"]
    );
    assert!(!game.has_item("torch"));
}

#[test]
fn equipping_swaps_with_the_pack_or_the_floor_if_that_is_full() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(
        game.run_player("{'EQUIP':'bow'}").get_field("inventory")["light"],
        parse_json("['torch','red tonic','cutlass']")
    );
    game.try_player("{'EQUIP':'bow'}").assert_refused("already");
    game.try_player("{'EQUIP':'torch'}").assert_refused("not something to wield");
    game.run_player("{'TAKE':'ledger','CARRY':'old plate'}").run_player("{'TAKE':'iron key','EQUIP':'old plate'}");
    assert!(game.is_on_floor("brigandine"));
    game.run_player("{'DROP':'torch','UNEQUIP':'buckler'}");
    assert_eq!(game.get_field("equipment"), parse_json("{'armor':'heavy','rightHand':'bow','leftHand':null}"));
}

#[test]
fn a_potion_heals_no_higher_than_the_maximum() {
    assert_eq!(
        TestGame::start_at("yard").run_model("{'HP':-1}").run_model("{'ERASE':'red tonic','TARGET':'PC'}").world.hp,
        20
    );
}

#[test]
fn a_purchase_costs_the_sellers_price_once_however_it_is_written() {
    for object in ["{'BUY':'twine'}", "{'BUY':'twine','GOLD':'-10'}", "{'TAKE':'twine','GOLD':'-1'}"] {
        let mut game = TestGame::start_at("yard");
        game.run_model(object).assert_model_refused("{'BUY':'twine'}", "for sale");
        assert_eq!((game.has_item("twine"), game.world.gold), (true, 20), "{object}");
    }
    TestGame::start_at("yard").assert_model_refused("{'TAKE':'compass','GOLD':'-1'}", "That takes 90 gold");
}

#[test]
fn a_trader_pays_half_and_sells_back_at_full() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(game.run_model("{'SELL':'bow','GOLD':'+20'}").world.gold, 36);
    assert_eq!(game.run_model("{'BUY':'bow'}").world.gold, 24);
    TestGame::start_at("marsh").assert_model_refused("{'SELL':'bow'}", "Nobody here is buying");
}
