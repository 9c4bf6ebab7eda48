//! Runs the `rushlight` binary and formats its output.

use std::io::{Seek, Write};
use std::process::{Command, Output};

use serde_json::{Map, Value};

use crate::snapshot::compute_digest;

fn run_binary(arguments: &[&str], stdin_text: &str) -> Output {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(stdin_text.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    Command::new(env!("CARGO_BIN_EXE_rushlight")).args(arguments).stdin(stdin).output().unwrap()
}

/// Returns the stdout, stderr and exit code of `rushlight check` on a file that contains `source`.
pub fn run_check(source: &str, options: &[&str]) -> String {
    let mut file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    file.write_all(source.as_bytes()).unwrap();
    let path = file.path().to_str().unwrap();
    let output = run_binary(&[&["check", path], options].concat(), "");
    let stdout = String::from_utf8(output.stdout).unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    format!("{stdout}{stderr}exit code {}\n", output.status.code().unwrap()).replace(path, "FILE")
}

/// Runs `rushlight import` on a file that contains `json`. Returns its stdout, and its stderr with the exit code.
pub fn run_import(json: &str, options: &[&str]) -> (String, String) {
    let mut file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    file.write_all(json.as_bytes()).unwrap();
    let path = file.path().to_str().unwrap();
    let output = run_binary(&[&["import", path], options].concat(), "");
    let stderr = String::from_utf8(output.stderr).unwrap().replace(path, "FILE");
    (String::from_utf8(output.stdout).unwrap(), format!("{stderr}exit code {}\n", output.status.code().unwrap()))
}

fn run_play(arguments: &[&str], inputs: &[String]) -> String {
    let output = run_binary(&[&["play"], arguments].concat(), &inputs.join("\n"));
    assert!(output.status.success(), "play {arguments:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Plays `inputs` twice, without and with `--json`. Only the first run asks for confirmation of a guess.
///
/// Shows the first `shown_turn_count` turns, counting the opening. The digests cover every byte of both runs.
pub fn record_transcript(arguments: &str, inputs: &[String], shown_turn_count: usize) -> String {
    let mut transcript = format!("\n=== play {arguments}\n");
    let arguments: Vec<&str> = arguments.split_whitespace().collect();
    let text = run_play(&arguments, inputs);
    let json = run_play(&[&arguments[..], &["--json"]].concat(), inputs);
    let text_turns: Vec<&str> = text.split_terminator("\n> ").collect();
    let json_turns: Vec<&str> = json.lines().collect();
    assert_eq!(text_turns.len(), inputs.len() + 1, "text turn count of {arguments:?}");
    assert_eq!(json_turns.len(), inputs.len() + 1, "JSON turn count of {arguments:?}");

    let mut previous_fields = Map::new();
    for (index, text_turn) in text_turns.iter().enumerate().take(shown_turn_count) {
        if index > 0 {
            transcript += &format!("\n> {}\n", inputs[index - 1]);
        }
        for line in text_turn.lines().filter(|line| !line.is_empty()) {
            transcript += &format!("{line}\n");
        }
        let fields = flatten_fields(json_turns[index]);
        let changes = format_changed_fields(&previous_fields, &fields);
        if index > 0 && !changes.is_empty() {
            transcript += &format!("json:{changes}\n");
        }
        previous_fields = fields;
    }
    let status = text.trim_end_matches("\n> ").lines().last().unwrap();
    let (text_digest, json_digest) = (compute_digest(&text), compute_digest(&json));
    transcript + &format!("--- {} inputs, text {text_digest}, json {json_digest}: {status}\n", inputs.len())
}

/// Returns the `--json` output for the opening, unabridged.
pub fn record_opening_json(arguments: &[&str]) -> String {
    run_play(&[arguments, &["--json"]].concat(), &[])
}

/// Merges `context` into the top level, and removes the fields that the text of the turn repeats.
fn flatten_fields(json_line: &str) -> Map<String, Value> {
    let mut fields: Map<String, Value> = serde_json::from_str(json_line).unwrap();
    let Some(Value::Object(context)) = fields.shift_remove("context") else { panic!("no context in {json_line}") };
    fields.extend(context);
    for name in ["narration", "HH:MM", "elapsed", "adventure_npc"] {
        fields.shift_remove(name);
    }
    fields
}

fn format_changed_fields(previous_fields: &Map<String, Value>, fields: &Map<String, Value>) -> String {
    let mut text = String::new();
    for (name, value) in fields {
        let is_shown = match name.as_str() {
            "commands" | "refused" => value != &Value::Array(Vec::new()),
            _ => name.ends_with('?') || previous_fields.get(name) != Some(value),
        };
        if is_shown {
            text += &format!(" {name}={}", value.to_string().replace('"', ""));
        }
    }
    text
}
