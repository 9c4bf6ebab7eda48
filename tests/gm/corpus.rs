//! The accuracy of the parser on the model-labelled corpus in `tests/corpus`, with no model.

#[path = "../../examples/measure/native/scoring.rs"]
mod scoring;

use std::collections::BTreeMap;

use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, PlayerInput};
use rushlight::id::PlaceId;
use rushlight::parser;
use scoring::{Score, load_cases};

use crate::session_driver::SessionDriver;

/// Each limit is one case from the measured value, except `max_harmful_count`, which equals it.
/// Tighten them when the parser improves.
struct Limits {
    min_correct_count: usize,
    min_confident_correct_count: usize,
    max_confident_wrong_count: usize,
    max_harmful_count: usize,
}

#[track_caller]
fn assert_within_limits(adventure_path: &str, corpus_path: &str, limits: Limits) {
    let adventure = std::fs::read_to_string(adventure_path).unwrap();
    let mut games_by_place = BTreeMap::new();
    let mut score = Score::default();
    for case in load_cases(&[corpus_path.into()]).unwrap() {
        let game = games_by_place.entry(case.place.clone()).or_insert_with(|| {
            Game::new(Setup {
                adventure: adventure.clone(),
                seed: 1,
                at: case.place.as_deref().map(PlaceId::from),
                ..Setup::default()
            })
            .unwrap()
        });
        let is_confident = parser::parse_input(game.get_world(), &case.text, None, &game.get_dice()).is_confident;
        let mut master = GameMaster::new(game.clone(), GameMasterMode::Builtin, false);
        master.start_turn(PlayerInput::Text(case.text.clone()));
        score.record_case(&case, &master, is_confident);
    }
    println!("{corpus_path}: {score}");
    assert_eq!(score.labelled_count, score.case_count, "every case must have a label");
    assert!(score.correct_count >= limits.min_correct_count, "below min_correct_count: {score}");
    assert!(
        score.confident_correct_count >= limits.min_confident_correct_count,
        "below min_confident_correct_count: {score}"
    );
    let confident_wrong_count = score.confident_count - score.confident_correct_count;
    assert!(confident_wrong_count <= limits.max_confident_wrong_count, "above max_confident_wrong_count: {score}");
    assert!(score.harmful_count <= limits.max_harmful_count, "above max_harmful_count: {score}");
}

#[test]
fn starter_training_set_is_within_limits() {
    let limits = Limits {
        min_correct_count: 377,
        min_confident_correct_count: 237,
        max_confident_wrong_count: 6,
        max_harmful_count: 3,
    };
    assert_within_limits("adventures/starter.toml", "tests/corpus/starter-train.jsonl", limits);
}

#[test]
fn starter_holdout_set_is_within_limits() {
    let limits = Limits {
        min_correct_count: 103,
        min_confident_correct_count: 64,
        max_confident_wrong_count: 2,
        max_harmful_count: 0,
    };
    assert_within_limits("adventures/starter.toml", "tests/corpus/starter-holdout.jsonl", limits);
}

#[test]
fn winter_holdout_set_is_within_limits() {
    let limits = Limits {
        min_correct_count: 163,
        min_confident_correct_count: 115,
        max_confident_wrong_count: 6,
        max_harmful_count: 1,
    };
    assert_within_limits("adventures/winter.toml", "tests/corpus/winter-holdout.jsonl", limits);
}
