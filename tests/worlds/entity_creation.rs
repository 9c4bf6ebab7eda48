//! Entities and state changes that a model proposes with a command or a `STATE:` line.

use rushlight::gm::{GameMasterMode, PlayerInput};
use rushlight::rules::stat_scaling::{self, FoeRank};
use rushlight::rules::{ItemLocation, WorldFact};
use rushlight::worldgen::WorldOptions;

use crate::harness::{GameHarness, SALT_MILL};
use crate::session_driver::SessionDriver;
use crate::start_open_world;

fn count_refusals(harness: &mut GameHarness, object: &str) -> usize {
    harness
        .play_with_default_response(PlayerInput::ModelJson(object.into()))
        .master
        .get_game()
        .get_latest_turn()
        .iter_batch_results()
        .map(|result| result.refused.len())
        .sum()
}

#[test]
fn created_entities_use_engine_stats_and_limits() {
    let mut harness = start_open_world("fantasy", WorldOptions::default(), 1, GameMasterMode::Builtin);
    assert_eq!(
        count_refusals(
            &mut harness,
            r#"{"NEW_ITEM": ["Godslayer +99", "weapon", "It does 100d6."], "TAKE": "Godslayer +99"}"#
        ),
        0
    );
    assert_eq!(
        harness.get_world().get_item(&"new_godslayer_99".into()).weapon,
        stat_scaling::create_weapon(0, false).weapon
    );
    assert_eq!(
        count_refusals(&mut harness, r#"{"NEW_ITEM": ["cure", "remedy"]}"#),
        1,
        "a second item exceeds the limit per visited place"
    );
    assert_eq!(count_refusals(&mut harness, r#"{"NEW_ITEM": "legendary sword, prop"}"#), 1);
    let key = harness
        .get_world()
        .adventure
        .places
        .values()
        .flat_map(|place| place.exits.values())
        .find_map(|exit| exit.lock.as_ref()?.key.clone());
    let name = harness.get_world().get_item(&key.unwrap()).name.clone();
    assert_eq!(count_refusals(&mut harness, &format!(r#"{{"NEW_ITEM": "{name}"}}"#)), 1);

    assert_eq!(count_refusals(&mut harness, r#"{"NEW_PERSON": ["dragon", "boss"]}"#), 1);
    assert_eq!(count_refusals(&mut harness, r#"{"NEW_PERSON": ["mudlark", "weak", "All elbows."]}"#), 0);
    assert_eq!(
        harness.get_world().get_npc(&"new_mudlark".into()).stats,
        stat_scaling::create_foe_stats(FoeRank::Weak, harness.get_world().get_current_place().danger)
    );
    assert_eq!(count_refusals(&mut harness, r#"{"ERASE": "mudlark"}"#), 0);
    assert_eq!(
        count_refusals(&mut harness, r#"{"NEW_PERSON": "mudlark, friend"}"#),
        1,
        "an erased NPC cannot be created again"
    );
}

#[test]
fn new_way_creates_a_persistent_place() {
    let mut harness = start_open_world("fantasy", WorldOptions::default(), 1, GameMasterMode::Full);
    let direction = harness.get_world().list_visible_exits().next().unwrap().1.dir.unwrap().get_opposite_direction();
    let response = format!(
        r#"You push through. {{"NEW_WAY": ["goat track", "{0}", "Roofless Hut: Nettles fill it."], "MOVE": "{0}"}}"#,
        direction.as_str()
    );
    harness.play_text(direction.as_str(), &[&response]);
    assert_eq!(
        (harness.get_world().get_current_place().name.as_str(), harness.get_world().get_current_place().text.as_str()),
        ("Roofless Hut", "Nettles fill it.")
    );
    assert_eq!(harness.get_world().list_visible_exits().map(|(to, _)| to.as_str()).collect::<Vec<_>>(), ["p1"]);
    assert!(harness.master.get_game().export_adventure_toml().contains("Roofless Hut"));
}

#[test]
fn model_flags_reach_the_prompt_but_do_not_set_adventure_flags() {
    let mut harness = start_open_world("fantasy", WorldOptions::default(), 1, GameMasterMode::Full);
    assert_eq!(count_refusals(&mut harness, r#"{"FLAG": "asked1"}"#), 0);
    assert!(!harness.get_world().has_fact(&WorldFact::Flag("asked1".into())));
    assert!(harness.get_last_prompt().contains("Flags: asked1"));
}

#[test]
fn authored_adventure_allows_only_props_unless_improvisation_is_disabled() {
    for (header, expected_allowed) in [("", true), ("improvise = \"nothing\"\n", false)] {
        let mut harness = GameHarness::from_adventure(&format!("{header}{SALT_MILL}"), GameMasterMode::Full, "yard", 1);
        let request = harness
            .master
            .start_turn(PlayerInput::Text("I wonder if anything is in the gutter, and fish about".into()));
        harness
            .respond_to_requests(request, |_| "A blue marble lies in the gutter. {\"TAKE\": \"blue marble\"}".into());
        assert_eq!(
            harness.get_world().find_carried_item_location(&"new_blue_marble".into()).is_some(),
            expected_allowed
        );
        for object in [
            r#"{"TAKE": "green marble"}"#,
            r#"{"NEW_ITEM": "axe, weapon"}"#,
            r#"{"NEW_PERSON": "boy"}"#,
            r#"{"FLAG": "race_runs"}"#,
        ] {
            assert_eq!(count_refusals(&mut harness, object), 1, "{object}");
        }
        assert_eq!(count_refusals(&mut harness, r#"{"SELL": "blue marble"}"#), 1);
    }
}

/// Plays one turn in which the model answers every request with `response`.
fn play_model_response(harness: &mut GameHarness, response: &str) {
    let request = harness.master.start_turn(PlayerInput::Text("I do something rash and complicated".into()));
    harness.respond_to_requests(request, |_| response.into());
    assert!(!harness.get_narration().contains("HP=") && harness.frames.iter().all(|frame| !frame.contains("STATE")));
}

#[test]
fn state_line_is_validated_by_the_rules() {
    let mut harness = GameHarness::new(GameMasterMode::Full, "yard");
    play_model_response(
        &mut harness,
        "The torch rolls away.\nSTATE: HP=17, inventory=[iron key, legendary sword, cutlass], location=the yard, flags={}",
    );
    let world = harness.get_world();
    assert_eq!((world.hp, world.current_place.as_str()), (17, "yard"));
    assert_eq!(
        world.list_items_at(&ItemLocation::Pack),
        ["red_tonic", "bow", "iron_key"],
        "only the torch is mentioned in the narration"
    );
    assert!(world.adventure.find_item_key("legendary sword").is_none());

    play_model_response(
        &mut harness,
        "You win!\n**STATE: HP=20, inventory=[iron key], location=Brine cellar, flags={won:true}**",
    );
    assert_eq!(
        (harness.get_world().hp, harness.get_world().current_place.as_str(), harness.get_world().ended),
        (17, "cellar", None)
    );
    play_model_response(&mut harness, "Far away.\nSTATE: HP=20, inventory=[iron key], location=Wheelhouse, flags={}");
    assert_eq!(harness.get_world().current_place, "cellar");
    assert_eq!(harness.master.get_mode(), GameMasterMode::Full);
}

#[test]
fn state_line_damage_is_capped_and_large_hp_is_a_percentage() {
    for (claimed_hp_values, expected_hp) in
        [(&["0"][..], 10), (&["-5"], 10), (&["0", "0"], 0), (&["100"], 20), (&["90", "90", "75"], 15)]
    {
        let mut harness = GameHarness::new(GameMasterMode::Full, "yard");
        for hp in claimed_hp_values {
            play_model_response(
                &mut harness,
                &format!("Ouch. STATE: HP={hp}, inventory=[], location=yard, flags={{}}"),
            );
        }
        assert_eq!(harness.get_world().hp, expected_hp, "{claimed_hp_values:?}");
    }
}

#[test]
fn attack_narrated_with_a_state_line_is_still_rolled() {
    let mut harness = GameHarness::new(GameMasterMode::Full, "kennel");
    let foe = harness.get_world().list_present_hostile_npcs().next().unwrap().clone();
    let role = harness.get_world().get_npc(&foe).role.clone();
    let request = harness.master.start_turn(PlayerInput::Text(format!(
        "With a wild laugh and no plan whatever, my blade slashes at the {role}"
    )));
    harness.respond_to_requests(request, |_| "You swing. STATE: HP=20, inventory=[], location=kennel, flags={}".into());
    assert!(harness.format_commands().starts_with("ATTACK"), "{}", harness.format_commands());
}

#[test]
fn a_state_line_sets_and_clears_flags_in_an_open_world() {
    let mut harness = start_open_world("horror", WorldOptions::default(), 1, GameMasterMode::Full);
    play_model_response(&mut harness, "It creaks.\nSTATE: flags={door_open:true, mood:grim}");
    play_model_response(&mut harness, "It slams.\nSTATE: flags={door_open:false, mood:worse}");
    let noted_facts: Vec<&WorldFact> =
        harness.get_world().list_facts().filter(|fact| matches!(fact, WorldFact::Noted(_))).collect();
    assert_eq!(noted_facts, [&WorldFact::Noted("mood: worse".into())]);
}
