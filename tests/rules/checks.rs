//! The effects and the modifiers of skill checks.

use rushlight::rules::{SecretOwner, WorldFact};

use crate::harness::{TestGame, parse_json};

fn has_learned_secret(game: &TestGame, owner: SecretOwner) -> bool {
    game.world.has_fact(&WorldFact::Learned { owner, secret: 0 })
}

#[test]
fn total_equal_to_the_dc_succeeds() {
    for (face, result) in [("history=13", "Success"), ("history=12", "Failure")] {
        assert_eq!(
            TestGame::start_at("marsh").set_dice(face).run_model("{'history':13}").get_field("attempt_result?"),
            result
        );
    }
}

#[test]
fn perception_and_investigation_reveal_a_hidden_exit() {
    for search in ["{'perception':14}", "{'investigation':14}"] {
        let mut game = TestGame::start_at("cellar");
        game.assert_model_refused("{'MOVE':'kennel'}", "no way there").run_model(search);
        assert_eq!(game.run_model("{'MOVE':'drain'}").world.current_place, "kennel");
    }
}

#[test]
fn insight_and_history_reveal_only_the_secrets_of_their_target() {
    let (pedlar, yard) = (|| SecretOwner::Person("pedlar".into()), || SecretOwner::Place("yard".into()));
    let mut game = TestGame::start_at("yard");
    game.run_model("{'insight':10,'TARGET':'clerk'}").run_model("{'history':10,'TARGET':'sluice'}");
    assert!(!has_learned_secret(&game, pedlar()) && !has_learned_secret(&game, yard()));
    game.run_model("{'TALK':'pedlar'}").run_model("{'insight':10}").run_model("{'history':10,'TARGET':'trough'}");
    assert!(has_learned_secret(&game, pedlar()) && has_learned_secret(&game, yard()));
}

#[test]
fn each_social_skill_gets_the_hero_past_a_guard() {
    for (check, regard) in [("'persuade':14", 1), ("'deception':12", 1), ("'intimidate':12", -1)] {
        let mut game = TestGame::start_at("yard");
        game.assert_model_refused("{'MOVE':'loft'}", "bars the way").run_model(&format!("{{{check}}}"));
        assert_eq!(game.world.get_npc_state(&"reeve".into()).regard, regard);
        assert_eq!(game.run_model("{'MOVE':'loft'}").world.current_place, "loft");
    }
}

#[test]
fn persuasion_success_lowers_prices_and_failure_raises_them() {
    for (dice, gold) in [("", 22), ("persuade=1", 19)] {
        let mut game = TestGame::start_at("yard");
        game.set_dice(dice).run_model("{'persuade':12,'TARGET':'pedlar'}");
        assert_eq!(game.run_model("{'BUY':'twine'}").world.gold, gold);
    }
}

#[test]
fn gift_raises_regard() {
    let mut game = TestGame::start_at("yard");
    assert_eq!(game.run_model("{'DROP':'bow, reeve'}").run_model("{'persuade':14}").get_modifier("goodwill"), 1);
}

#[test]
fn social_checks_end_combat_but_a_fearless_foe_accepts_only_listed_skills() {
    let mut game = TestGame::start_at("wheelhouse");
    game.run_model("{'ATTACK':'wight'}").assert_model_refused("{'intimidate':10}", "will not be moved");
    game.set_dice("deception=20").run_model("{'deception':19}");
    assert_eq!(game.format_rolls()[0], "deception 20-2 v 19");
    let mut game = TestGame::start_at("drove_road");
    game.set_dice("hit=1").run_model("{'ATTACK':'raider'}").run_model("{'intimidate':12}");
    assert_eq!((game.world.is_engaged(), game.world.list_present_hostile_npcs().count()), (false, 0));
}

#[test]
fn stealth_bypasses_a_guard_and_gives_a_surprise_modifier() {
    assert_eq!(
        TestGame::start_at("yard").run_model("{'stealth':13}").run_model("{'MOVE':'loft'}").world.current_place,
        "loft"
    );
    let mut game = TestGame::start_at("wheelhouse");
    assert_eq!(game.run_model("{'stealth':12}").format_rolls().len(), 1, "no foe strikes a hidden hero");
    assert_eq!(game.set_dice("wound=1").run_model("{'ATTACK':'wight'}").get_modifier("surprise"), 4);
    assert_eq!(game.run_model("{'ATTACK':'wight'}").get_modifier("surprise"), 0);
    assert!(TestGame::start_at("wheelhouse").set_dice("stealth=1").run_model("{'stealth':12}").world.is_engaged());
}

#[test]
fn lock_opens_only_with_listed_skills() {
    for check in ["{'lockpicking':16}", "{'athletics':18,'TARGET':'oak door'}"] {
        assert_eq!(
            TestGame::start_at("yard").run_model(check).run_model("{'MOVE':'store'}").world.current_place,
            "store"
        );
    }
    let mut game = TestGame::start_at("yard");
    game.assert_model_refused("{'acrobatics':10,'TARGET':'oak door'}", "cannot get past");
    game.assert_model_refused("{'lockpicking':10,'TARGET':'hatch'}", "no lock");
}

#[test]
fn dc_of_an_easier_secret_does_not_replace_the_lock_dc() {
    let extra_toml = "[places.roof]\nname = 'Roof'\nsecrets = [{ text = 'A nest.', check = { acrobatics = 6 } }]
        exits.loft = { way = 'skylight', lock = { acrobatics = 15 } }";
    let mut game = TestGame::start_with(extra_toml, "roof");
    assert_eq!(game.set_dice("acrobatics=10").run_model("{'acrobatics':15}").get_field("attempt_result?"), "Failure");
    assert_eq!(
        game.set_dice("").run_model("{'acrobatics':15}").run_model("{'MOVE':'loft'}").world.current_place,
        "loft"
    );
}

#[test]
fn survival_clears_a_hazard_and_medicine_cures_its_affliction() {
    assert_eq!(
        TestGame::start_at("yard").run_model("{'survival':11}").run_model("{'MOVE':'marsh'}").format_rolls(),
        [""; 0]
    );
    let mut game = TestGame::start_at("yard");
    assert_eq!(
        game.set_dice("survival=1").run_model("{'MOVE':'marsh'}").get_field("active_effects"),
        parse_json("['AGUE']")
    );
    assert_eq!(game.run_model("{'medicine':12}").get_field("active_effects"), parse_json("[]"));
}

#[test]
fn retry_takes_five_minutes_with_a_penalty_of_at_most_two() {
    let mut game = TestGame::start_at("yard");
    game.set_dice("lockpicking=1");
    for (penalty, elapsed) in [(0, 1), (-1, 6), (-2, 11), (-2, 16)] {
        game.run_model("{'lockpicking':16,'TIME':1}");
        assert_eq!((game.get_modifier("another try"), game.world.elapsed_minutes), (penalty, elapsed));
    }
}

#[test]
fn a_failed_exertion_costs_fp() {
    assert_eq!(TestGame::start_at("marsh").run_model("{'athletics':30}").run_model("{'acrobatics':30}").world.fp, 10);
}

#[test]
fn situational_modifiers_are_labelled_on_the_roll() {
    for (place, setup_object, object, label, amount) in [
        ("cellar", "{}", "{'perception':14}", "dark", -4),
        ("cellar", "{}", "{'stealth':14}", "dark", 4),
        ("cellar", "{'LIGHT':'torch'}", "{'perception':14}", "dark", 0),
        ("marsh", "{'HP':-5}", "{'athletics':10}", "wounded", -1),
        ("marsh", "{'FP':-5}", "{'CAST':'glow'}", "tired", -1),
        ("marsh", "{'FP':-10}", "{'athletics':10}", "tired", -2),
        ("drove_road", "{'FP':-10}", "{'ATTACK':'raider'}", "tired", -1),
        ("marsh", "{}", "{'stealth':10}", "armor", -1),
        ("marsh", "{'CAST':'fade'}", "{'stealth':10}", "fade", 10),
        ("wheelhouse", "{'ATTACK':'wight'}", "{'history':10}", "engaged", -2),
        ("wheelhouse", "{'ATTACK':'wight'}", "{'stealth':10}", "engaged", -4),
    ] {
        assert_eq!(
            TestGame::start_at(place).run_model(setup_object).run_model(object).get_modifier(label),
            amount,
            "{object} after {setup_object}"
        );
    }
}
