//! Display summaries of a batch's dice rolls, and of what the hero gained and lost.

use crate::adventure::Adventure;
use crate::id::PersonId;
use crate::protocol::ActionResult;
use crate::rules::{
    BatchResult, ChangeCause, Event, ItemLocation, NpcChange, Resource, Roll, RollKind, RollModifier, WorldFact,
};
use crate::text::capitalize_first_letter;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RollSummary {
    pub face: i32,
    pub title: String,
    /// The arithmetic, such as "16 + 3 fight = 19 against 14".
    pub formula: String,
    pub outcome: String,
    /// Whether the result benefits the hero.
    pub is_favorable: bool,
}

/// A gain or loss of a resource or an item, or a completed objective.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeroChange {
    pub text: String,
    pub is_gain: bool,
}

pub fn summarize_rolls(adventure: &Adventure, result: &BatchResult) -> Vec<RollSummary> {
    let mut opponents: Vec<&PersonId> =
        result.list_action_results().filter_map(ActionResult::get_subject_npc_key).collect();
    opponents.dedup();
    let rolls = result.events.iter().enumerate().filter_map(|(index, event)| match event {
        Event::Rolled(roll) => Some((roll, &result.events[index + 1..])),
        _ => None,
    });
    let summarize_roll = |(roll, later_events): (&Roll, &[Event])| {
        let title =
            match (roll.step, adventure.people.get(roll.subject.as_str()), adventure.spells.get(roll.subject.as_str()))
            {
                (RollKind::Cast, _, Some(spell)) => format!("{} {}", adventure.words.cast, spell.name),
                (kind, Some(opponent), _) if opponents.len() > 1 => format!("{} · {}", kind.get_name(), opponent.role),
                (kind, ..) => kind.get_name().into(),
            };
        RollSummary {
            face: roll.face,
            title: capitalize_first_letter(&title),
            formula: format_roll_formula(roll),
            outcome: describe_roll_outcome(adventure, roll, later_events),
            is_favorable: roll.is_success(),
        }
    };
    rolls.map(summarize_roll).collect()
}

fn format_roll_formula(roll: &Roll) -> String {
    let terms: String = roll
        .modifiers
        .iter()
        .map(|RollModifier { label, amount }| {
            format!(" {} {} {label}", if *amount < 0 { '−' } else { '+' }, amount.abs())
        })
        .collect();
    match roll.step {
        RollKind::Heal => format!("rolled {}", roll.face),
        RollKind::Morale => format!("{} on a d100; nerve holds up to {}", roll.face, roll.against),
        RollKind::Hit | RollKind::Wound | RollKind::Defend | RollKind::Resist | RollKind::Cast | RollKind::Check(_) => {
            if terms.is_empty() {
                format!("{} against {}", roll.face, roll.against)
            } else {
                format!("{}{terms} = {} against {}", roll.face, roll.get_total(), roll.against)
            }
        }
    }
}

fn describe_roll_outcome(adventure: &Adventure, roll: &Roll, later_events: &[Event]) -> String {
    let mut consequences = later_events.iter().take_while(|event| !matches!(event, Event::Rolled(_)));
    let outcome = match (roll.step, roll.is_success()) {
        (RollKind::Resist | RollKind::Heal, _) => {
            let change = consequences.find_map(|event| match event {
                Event::Changed { gauge, by, .. } => Some(format_resource_delta(adventure, *gauge, *by)),
                _ => None,
            });
            return change.unwrap_or_else(|| "No change".into());
        }
        (RollKind::Wound, true)
            if consequences.any(|event| matches!(event, Event::Person { change: NpcChange::Died, .. })) =>
        {
            "Slain"
        }
        (RollKind::Wound, true) => "Wounded",
        (RollKind::Wound, false) => "Armor holds",
        (RollKind::Hit, true) => "Hit",
        (RollKind::Hit, false) => "Miss",
        (RollKind::Morale, true) => "Loses heart",
        (RollKind::Morale, false) => "Fights on",
        (RollKind::Defend, true) => "Blocked",
        (RollKind::Defend, false) => "Struck",
        (RollKind::Cast | RollKind::Check(_), true) => "Success",
        (RollKind::Cast | RollKind::Check(_), false) => "Failure",
    };
    outcome.into()
}

fn format_resource_delta(adventure: &Adventure, resource: Resource, delta: i32) -> String {
    let magnitude = delta.saturating_abs();
    let amount = match resource {
        Resource::Hp => format!("{magnitude} HP"),
        Resource::Fp => format!("{magnitude} FP"),
        Resource::Gold => adventure.words.format_money(magnitude),
        Resource::Arrows => adventure.words.format_ammunition(magnitude),
    };
    format!("{}{amount}", if delta < 0 { '−' } else { '+' })
}

/// The changes to the character sheet that no roll summary shows. They come from events, never from prose.
pub fn list_hero_gains_and_losses(adventure: &Adventure, result: &BatchResult) -> Vec<HeroChange> {
    let has_heal_roll =
        result.events.iter().any(|event| matches!(event, Event::Rolled(Roll { step: RollKind::Heal, .. })));
    let changes = result.events.iter().filter_map(|event| match event {
        Event::Changed { gauge: Resource::Hp, cause: ChangeCause::Fight, .. } => None,
        Event::Changed { cause: ChangeCause::Item, .. } if has_heal_roll => None,
        Event::Changed { gauge, by, .. } => {
            Some(HeroChange { text: format_resource_delta(adventure, *gauge, *by), is_gain: *by > 0 })
        }
        Event::Item { item, from, to } if from.is_with_hero() != to.is_with_hero() => {
            let is_gain = *to == ItemLocation::Pack;
            let item = adventure.items.get(item).filter(|item| item.arrows.is_none())?;
            Some(HeroChange { text: format!("{} {}", if is_gain { '+' } else { '−' }, item.name), is_gain })
        }
        Event::Marked(WorldFact::Achieved(objective)) => {
            let objective_text = adventure.objectives.get(objective)?.text.trim_end_matches('.');
            Some(HeroChange { text: format!("Done: {objective_text}"), is_gain: true })
        }
        _ => None,
    });
    changes.collect()
}
