//! Finds repeating triggers that fire each other in a cycle. The rules stop such a cycle, but it is an authoring error.

use std::collections::{BTreeMap, BTreeSet};

use super::fact::Fact;
use crate::adventure::{Adventure, MAX_DIAGNOSTIC_COUNT, PathDiagnostic, PathDiagnostics, Predicate, Trigger};
use crate::graph_search::search_breadth_first;
use crate::protocol::Command;
use crate::text::join_with_conjunction;

pub fn find_trigger_cycles(adventure: &Adventure) -> PathDiagnostics {
    let triggers = &adventure.triggers;
    let repeating_indices: Vec<usize> = (0..triggers.len()).filter(|index| triggers[*index].repeat).collect();
    let mut indices_by_cause: BTreeMap<Fact, Vec<usize>> = BTreeMap::new();
    for &index in &repeating_indices {
        for cause in list_trigger_causes(&triggers[index]) {
            indices_by_cause.entry(cause).or_default().push(index);
        }
    }
    let list_successors = |index: usize| -> Vec<usize> {
        let effects = list_trigger_effects(&triggers[index]);
        effects.iter().filter_map(|effect| indices_by_cause.get(effect)).flatten().copied().collect()
    };
    let mut diagnostics = PathDiagnostics::new();
    let mut reported_indices = BTreeSet::new();
    for start in repeating_indices {
        if reported_indices.contains(&start) || diagnostics.len() >= MAX_DIAGNOSTIC_COUNT {
            continue;
        }
        let tree = search_breadth_first(&[start], &|index| list_successors(index).contains(&start), &list_successors);
        let Some(path) = tree.get_goal_path() else { continue };
        let cycle: BTreeSet<usize> = path.into_iter().chain([start]).collect();
        diagnostics.push(create_cycle_diagnostic(start, &cycle));
        reported_indices.extend(cycle);
    }
    diagnostics
}

fn create_cycle_diagnostic(trigger_index: usize, cycle: &BTreeSet<usize>) -> PathDiagnostic {
    let numbers: Vec<String> = cycle.iter().map(|index| (index + 1).to_string()).collect();
    let description = match cycle.len() {
        1 => "it sets itself off".into(),
        _ => format!("triggers {} set each other off", join_with_conjunction(&numbers, "and")),
    };
    PathDiagnostic::new(
        Fact::Fired(trigger_index).get_definition_key_path(),
        format!("this trigger is in a loop: {description}"),
    )
    .attach_hint("leave out a `repeat`, or wait with `since`")
}

/// Lists the facts that can make `trigger` fire again at once.
fn list_trigger_causes(trigger: &Trigger) -> Vec<Fact<'_>> {
    let mut causes = Vec::new();
    for condition in trigger.when.list_non_negated_conditions() {
        for predicate in condition.list_predicates() {
            match predicate {
                // The timer must expire before the trigger fires, so the trigger cannot be part of a cycle.
                Predicate::Since { minutes: 1.., .. } => return Vec::new(),
                Predicate::Flag(flag) => causes.push(Fact::Flag(flag)),
                Predicate::At(place) => causes.push(Fact::Reach(place)),
                Predicate::Has(item) => causes.push(Fact::Has(item)),
                Predicate::Count { counter, .. } => causes.push(Fact::Count(counter, 1)),
                Predicate::Not(negated) => {
                    for negated_predicate in negated.list_predicates() {
                        if let Predicate::Flag(flag) = negated_predicate {
                            causes.push(Fact::Clear(flag));
                        }
                    }
                }
                // `list_trigger_effects` produces no fact for these.
                Predicate::Visited(_)
                | Predicate::Holds { .. }
                | Predicate::Defeated(_)
                | Predicate::Dead(_)
                | Predicate::Swayed(_)
                | Predicate::Named(_)
                | Predicate::Done(_)
                | Predicate::Unlocked { .. }
                | Predicate::Lit(_)
                | Predicate::Elapsed(_)
                | Predicate::Since { .. } => {}
                // The outer loop visits the nested conditions.
                Predicate::All(_) | Predicate::Any(_) => {}
            }
        }
    }
    causes
}

/// Lists the facts that the `then` of `trigger` makes true and does not undo.
fn list_trigger_effects(trigger: &Trigger) -> Vec<Fact<'_>> {
    let mut effects = Vec::new();
    for command in trigger.then.iter().flat_map(|batch| &batch.commands) {
        let (effect, undone_effect) = match command {
            Command::Flag(flag) => (Fact::Flag(flag), Some(Fact::Clear(flag))),
            Command::Unflag(flag) => (Fact::Clear(flag), Some(Fact::Flag(flag))),
            Command::Move(place) => (Fact::Reach(place), None),
            Command::Take(item) | Command::Carry(item) => (Fact::Has(item), None),
            Command::Count { counter, by: 1.. } => (Fact::Count(counter, 1), None),
            Command::End(_) => return Vec::new(),
            _ => continue,
        };
        effects.retain(|earlier| Some(*earlier) != undone_effect);
        effects.push(effect);
    }
    effects
}
