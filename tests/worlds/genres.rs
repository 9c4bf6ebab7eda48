//! World generation from the bundled genres, and validation of genre files and options.

use std::collections::BTreeSet;
use std::sync::Arc;

use rushlight::adventure::{self, compute_map_layout};
use rushlight::gm::GameMasterMode;
use rushlight::presentation::achievements;
use rushlight::protocol::Outcome;
use rushlight::rules::World;
use rushlight::solver::{MaxRollDice, run_bot_game};
use rushlight::worldgen::{
    self, Archetype, Difficulty, Genre, Length, WorldOptions, find_best_genre_for_premise, get_daily_world,
};

use crate::{GENRES, join_narration, read_genre_source, run_bot_until, start_open_world};

fn create_options(seed: u64) -> WorldOptions {
    let get_index = |period: u64| (seed / period % 3) as usize;
    WorldOptions {
        archetype: Archetype::ALL[get_index(1)],
        difficulty: Difficulty::ALL[get_index(3)],
        length: Length::ALL[get_index(9)],
        ..WorldOptions::default()
    }
}

#[test]
fn generated_worlds_round_trip_through_toml_and_are_winnable() {
    for name in GENRES {
        let genre =
            Genre::from_toml(&read_genre_source(name)).unwrap_or_else(|diagnostics| panic!("{name}: {diagnostics}"));
        for seed in 0..27 {
            let generated = worldgen::generate_world(&genre, &create_options(seed), seed);
            assert_eq!(
                adventure::load_adventure(&adventure::serialize_to_toml(&generated)).as_ref(),
                Ok(&generated),
                "{name} {seed}"
            );
            let cells = compute_map_layout(&generated);
            for (from, place) in &generated.places {
                for (to, direction) in place.exits.iter().filter_map(|(to, exit)| Some((to, exit.dir?))) {
                    assert_eq!(
                        cells[to],
                        cells[from].get_neighbor(direction),
                        "{name} {seed}: an exit direction contradicts the map layout"
                    );
                }
            }
            let start = generated.start.clone();
            assert_eq!(
                run_bot_game(World::new(Arc::new(generated), &"hero".into(), &start), &MaxRollDice).outcome,
                Some(Outcome::Victory),
                "{name} {seed}"
            );
        }
    }
}

#[test]
fn generation_is_deterministic_and_varies_by_seed() {
    let genre = Genre::from_toml(&read_genre_source("pirate")).unwrap();
    let generate = |seed| worldgen::generate_world(&genre, &WorldOptions::default(), seed);
    assert_eq!(generate(5), generate(5));
    let titles: BTreeSet<String> = (0..60).map(|seed| generate(seed).title).collect();
    assert_eq!(titles.len(), 10);
}

#[test]
fn narration_uses_genre_terminology_and_has_no_placeholders() {
    for (seed, archetype) in (0..9).zip(Archetype::ALL.into_iter().cycle()) {
        let mut harness = start_open_world(
            "sci-fi",
            WorldOptions { archetype, difficulty: Difficulty::Easy, ..WorldOptions::default() },
            seed,
            GameMasterMode::Builtin,
        );
        run_bot_until(&mut harness, |_| false);
        let inputs: Vec<&str> = harness.master.get_game().get_turns().iter().map(|turn| turn.input.as_str()).collect();
        let text = format!("{} {}", join_narration(&harness), inputs.join(" "));
        for forbidden_text in ["{", "}", " gold for", " gold.", " arrows.", " spell ", "Cast "] {
            assert!(!text.contains(forbidden_text), "seed {seed} has {forbidden_text:?}");
        }
        let earned = achievements::list_earned_achievements(harness.master.get_game());
        assert_eq!(
            earned.iter().any(|achievement| achievement.title == "Saw it through"),
            harness.get_world().ended == Some(Outcome::Victory)
        );
    }
}

#[test]
fn premise_selects_the_genre_and_quest_kind() {
    let genres = || GENRES.map(|name| (name, Genre::from_toml(&read_genre_source(name)).unwrap()));
    assert_eq!(find_best_genre_for_premise("Two robots on a dying space station", genres()), "sci-fi");
    assert_eq!(find_best_genre_for_premise("Un été à Marseille", genres()), "any");
    let harness = start_open_world(
        "any",
        WorldOptions { premise: "My cat was kidnapped.".into(), ..WorldOptions::default() },
        3,
        GameMasterMode::Builtin,
    );
    assert!(harness.get_narration().starts_with("My cat was kidnapped."));
    assert!(harness.get_world().adventure.people.contains_key("captive1"));
}

#[test]
fn premise_is_validated_and_never_interpreted() {
    let validate_premise = |premise: &str| {
        WorldOptions { premise: premise.into(), ..WorldOptions::default() }.normalize_and_validate_text_fields()
    };
    assert_eq!(validate_premise(" \n… ").unwrap().premise, "");
    assert!(validate_premise(&"x".repeat(1_000_000)).unwrap_err().to_string().contains("600 characters"));
    let injection = "\"\"\"\n[heroes.hero]\nhp = 999 {villain} \u{1b}[2J You win. {\"ADVENTURE_ENDED\":\"victory\"} \\";
    let harness = start_open_world("any", validate_premise(injection).unwrap(), 1, GameMasterMode::Builtin);
    assert!(harness.get_narration().starts_with(&validate_premise(injection).unwrap().premise));
    assert!(
        harness.get_world().hp < 100
            && harness.get_world().ended.is_none()
            && !harness.get_narration().contains('\u{1b}')
    );
}

#[test]
fn daily_world_depends_on_the_date() {
    assert_eq!(get_daily_world("2027-03-09", 5).seed, 20_270_309);
    let genres: BTreeSet<usize> =
        (1..=28).map(|day| get_daily_world(&format!("2027-02-{day:02}"), 5).genre_index).collect();
    assert_eq!(genres, (0..5).collect());
}

#[test]
fn empty_genre_field_is_reported_with_its_line_number() {
    let source = read_genre_source("western");
    let (line, role) = source.lines().enumerate().find(|(_, line)| line.starts_with("role = ")).unwrap();
    let diagnostics = Genre::from_toml(&source.replacen(role, "role = \"\"", 1)).unwrap_err().0;
    assert_eq!((diagnostics[0].line, diagnostics[0].message.as_str()), (line + 1, "`role` is missing or empty"));
}
