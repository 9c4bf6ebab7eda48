//! The same seeds must produce the same games natively and in wasm, so that saves are portable between them.

#[path = "rules/command_generator.rs"]
mod command_generator;

use std::sync::Arc;

use rushlight::adventure;
use rushlight::protocol::CommandBatch;
use rushlight::rules::{self, BatchResult, CommandSource, SeededDice, World};
use rushlight::worldgen::{self, Genre, Length, WorldOptions};

/// This depends on the rules, the world generator, the command generator and their data. Update it from a native run.
const EXPECTED_DIGEST: u64 = 0xb73c_2d23_a1ce_62aa;

#[cfg_attr(not(target_arch = "wasm32"), test)]
#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
fn generated_games_have_the_same_digest_on_every_target() {
    let adventure = Arc::new(adventure::load_adventure(include_str!("fixtures/salt-mill.toml")).unwrap());
    let (mut digest, mut event_count) = (0xcbf2_9ce4_8422_2325_u64, 0);
    // A shared URL must generate the same world on every target.
    let genre = Genre::from_toml(include_str!("../adventures/genres/any.toml")).unwrap();
    for seed in [0, 1 << 40, u64::MAX] {
        let world =
            worldgen::generate_world(&genre, &WorldOptions { length: Length::Medium, ..WorldOptions::default() }, seed);
        digest = adventure::serialize_to_toml(&world)
            .bytes()
            .fold(digest, |digest, byte| digest.rotate_left(5) ^ u64::from(byte));
    }
    let mut apply_and_hash = |world: &mut World, batch_result: BatchResult| {
        for event in &batch_result.events {
            rules::apply_event(world, event);
        }
        event_count += batch_result.events.len();
        for byte in serde_json::to_vec(&batch_result.events).unwrap() {
            digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    };
    for (game, start) in (0..64_u64).zip(adventure.places.keys().cycle()) {
        // Seeds use all 64 bits, since a `usize` would lose half of them in wasm.
        let dice = SeededDice(game.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut generator = command_generator::CommandGenerator::new(dice.0);
        let mut world = World::new(adventure.clone(), &"scout".into(), start);
        let start_result = rules::preview_game_start(&world, &dice);
        apply_and_hash(&mut world, start_result);
        for turn in 0..60 {
            world.begin_turn();
            let (batch, parse_errors) = CommandBatch::parse_wire_object(&generator.generate_object(&world));
            let source =
                CommandSource::Model { minutes: batch.minutes.unwrap_or(0), player_asked_to_equip: turn % 2 == 0 };
            let batch_result = rules::preview_batch(&world, source, &batch, &parse_errors, &dice);
            apply_and_hash(&mut world, batch_result);
        }
    }
    assert!(event_count > 5000, "expected more than 5000 events, got {event_count}");
    assert_eq!(digest, EXPECTED_DIGEST, "the digest is now {digest:#x}");
}
