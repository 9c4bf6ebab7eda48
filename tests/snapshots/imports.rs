//! The adventures and summaries that `rushlight import` produces from character cards and lorebooks.

use crate::snapshot::{assert_snapshot, compute_digest};
use crate::terminal::run_import;
use crate::{SALT_MILL_PATH, read_file};

const BEEKEEPER_PATH: &str = "tests/fixtures/imports/beekeeper.json";

/// Returns the summary, and the text that importing `json` appends to the salt mill adventure.
fn import_into_salt_mill(name: &str, json: &str) -> String {
    let (adventure, summary) = run_import(json, &["--into", SALT_MILL_PATH]);
    let appended_text = adventure.strip_prefix(read_file(SALT_MILL_PATH).trim_end()).unwrap_or(&adventure);
    format!("\n=== {name}\n{summary}{appended_text}")
}

/// Each section of the script is one file.
fn import_script_sections(script_path: &str) -> String {
    let mut text = String::new();
    for section in read_file(script_path).split("=== ").skip(1) {
        let (name, json) = section.split_once('\n').unwrap();
        text += &import_into_salt_mill(name, json);
    }
    text
}

#[test]
fn import_character_cards() {
    let beekeeper = read_file(BEEKEEPER_PATH);
    let mut text = import_into_salt_mill("V2 card with a lorebook", &beekeeper);
    let (adventure, summary) = run_import(&beekeeper, &["--as", "premise", "--seed", "1"]);
    text += &format!("\n=== V2 card as a premise\n{summary}adventure {}\n", compute_digest(&adventure));
    text += &import_script_sections("tests/snapshots/scripts/character-cards.txt");
    assert_snapshot("imported-character-cards", &text);
}

#[test]
fn import_lorebooks() {
    assert_snapshot("imported-lorebooks", &import_script_sections("tests/snapshots/scripts/lorebooks.txt"));
}
