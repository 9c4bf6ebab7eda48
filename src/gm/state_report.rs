//! The state JSON for callers outside `gm`, such as `play --json`.

use super::narrator_view::{ResultsView, StateView};
use super::state_json::{build_results_json, build_state_json};
use crate::game::{Game, Turn};
use crate::protocol::Object;
use crate::rules::{BatchResult, World};

/// The state JSON of `world`, with the result fields for `results`.
pub fn build_state_with_results<'a>(world: &World, results: impl IntoIterator<Item = &'a BatchResult>) -> Object {
    let results: Vec<&BatchResult> = results.into_iter().collect();
    let mut state = build_state_json(&StateView::from_world(world));
    state.extend(build_results_json(&ResultsView::new(world, &results)));
    state
}

/// The state JSON of `game`, with the result fields for `turn`.
pub fn build_turn_state(game: &Game, turn: &Turn) -> Object {
    build_state_with_results(game.get_world(), turn.iter_batch_results())
}
