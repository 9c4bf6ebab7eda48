//! Formats a turn for the terminal, as text or as the JSON of `--json`.

use serde_json::{Value, json};

use crate::narration::PassageKind;
use crate::presentation::PlayerView;
use crate::presentation::turn_report::TurnReport;
use crate::presentation::turn_view::EntryView;
use crate::protocol::Object;

/// `context` is the state JSON that a model would be given after the turn.
pub fn format_turn_json(view: PlayerView, report: TurnReport, context: Object, model_call_count: u32) -> Value {
    let refusals =
        report.refusals.iter().map(|refusal| json!({ "command": refusal.command, "reason": refusal.reason }));
    json!({
        "commands": report.batches,
        "refused": refusals.collect::<Vec<_>>(),
        "narration": report.narration,
        "model_calls": model_call_count,
        "context": context,
        "location": report.place_key,
        "hp": view.get_health().current,
        "fp": view.get_fatigue().current,
        "ended": view.get_outcome(),
    })
}

pub fn format_transcript_entries(entries: Vec<EntryView>) -> String {
    let paragraphs = entries.into_iter().map(|entry| match entry {
        EntryView::Result { rolls, changes } => {
            let rolls = rolls.iter().map(|roll| format!("  [{}: {}. {}]", roll.title, roll.formula, roll.outcome));
            let changes = changes.iter().map(|change| format!("  [{}]", change.text));
            rolls.chain(changes).collect::<Vec<_>>().join("\n")
        }
        EntryView::Passage(passage) => match passage.voice {
            PassageKind::Retold => String::new(),
            PassageKind::Heading => format!("── {} ──", passage.text),
            PassageKind::Aside => format!("({})", passage.text),
            _ => passage.text,
        },
    });
    strip_control_chars(
        &paragraphs.filter(|text| !text.is_empty()).map(|text| format!("\n{text}\n")).collect::<String>(),
    )
}

pub fn format_status_or_ending_summary(view: PlayerView) -> String {
    let (health, fatigue, total_tokens) = (view.get_health(), view.get_fatigue(), view.get_total_tokens());
    match view.get_outcome() {
        Some(outcome) => {
            let statistics: Vec<String> = view
                .list_statistics()
                .iter()
                .map(|statistic| format!("{} {}", statistic.name, statistic.value))
                .collect();
            let earned: String = view
                .list_achievements()
                .iter()
                .map(|achievement| format!("★ {}: {}\n", achievement.title, achievement.description))
                .collect();
            format!("{earned}{}\nThe end: {}.", statistics.join(" · "), json!(outcome).as_str().unwrap_or_default())
        }
        None => format!(
            "{} · {}/{} HP · {}/{} FP · {}{}",
            view.get_clock(),
            health.current,
            health.maximum,
            fatigue.current,
            fatigue.maximum,
            view.format_money(),
            if total_tokens.is_zero() {
                String::new()
            } else {
                format!(" · tokens: {} (game: {total_tokens})", view.get_latest_turn_tokens())
            }
        ),
    }
}

/// Removes control characters except newlines, so that a model or a file cannot inject terminal escape codes.
pub fn strip_control_chars(text: &str) -> String {
    text.chars().filter(|character| *character == '\n' || !character.is_control()).collect()
}
