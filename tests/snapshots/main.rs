//! Snapshots of observable behaviour. Only `harness` imports the library, and only `terminal` runs the binary.
//!
//! Regenerate with `INSTA_UPDATE=always scripts/dev cargo test --test snapshots`, then review `git diff`.
#![cfg(not(target_arch = "wasm32"))]

mod diagnostics;
mod harness;
mod imports;
mod parser;
mod prompts;
#[path = "../support/session_driver.rs"]
mod session_driver;
mod snapshot;
mod terminal;
mod transcripts;
mod worlds;

const ADVENTURES: [&str; 4] = ["starter", "winter", "one-over", "tare"];
const GENRES: [&str; 6] = ["fantasy", "sci-fi", "horror", "pirate", "western", "any"];
const SALT_MILL_PATH: &str = "tests/fixtures/salt-mill.toml";

fn read_file(path: impl AsRef<std::path::Path>) -> String {
    let path = path.as_ref();
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}
