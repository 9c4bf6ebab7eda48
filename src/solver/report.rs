//! The full check of an adventure file, as `rushlight check` and the editor report it.

use std::sync::Arc;

use super::fact::Fact;
use super::reachability::{BlockerExplainer, ReachabilityGraph};
use super::search::{Winnability, prove_winnable};
use super::spoiler_lint::find_hidden_name_leaks;
use super::trigger_cycle_lint::find_trigger_cycles;
use crate::adventure::{Adventure, Diagnostic, MAX_DIAGNOSTIC_COUNT, PathDiagnostics, diagnose_adventure};
use crate::id::HeroId;
use crate::rules::World;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckReport {
    /// As much of the adventure as the loader could recover.
    pub adventure: Option<Arc<Adventure>>,
    /// Whether the source loads without repairs, and so can be played.
    pub is_loadable: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// One result for each hero. Empty unless `is_loadable`.
    pub hero_results: Vec<(HeroId, Winnability)>,
}

/// `work_budget` limits the search for each hero separately.
pub fn check_adventure(source: &str, work_budget: usize) -> CheckReport {
    let mut report = CheckReport::default();
    let diagnostics = diagnose_adventure(source, |adventure, is_loadable| {
        let adventure = Arc::new(adventure);
        let mut start_worlds = Vec::new();
        for hero in adventure.heroes.keys() {
            let world = World::new(adventure.clone(), hero, &adventure.start);
            if is_loadable {
                report.hero_results.push((hero.clone(), prove_winnable(&world, work_budget)));
            }
            start_worlds.push(world);
        }
        let mut diagnostics = report.list_unwinnable_diagnostics();
        diagnostics.extend(find_unreachable_content(&start_worlds));
        diagnostics.extend(find_hidden_name_leaks(&adventure));
        diagnostics.extend(find_trigger_cycles(&adventure));
        report.adventure = Some(adventure);
        report.is_loadable = is_loadable;
        diagnostics
    });
    CheckReport { diagnostics, ..report }
}

impl CheckReport {
    /// Returns whether there is no diagnostic and every hero is proven to win.
    pub fn has_passed(&self) -> bool {
        self.diagnostics.is_empty()
            && self.hero_results.iter().all(|(_, result)| matches!(result, Winnability::Winnable(_)))
    }

    /// Returns one line of text for each hero.
    pub fn format_hero_results(&self) -> Vec<String> {
        let format_result = |(hero, result): &(HeroId, Winnability)| match result {
            Winnability::Winnable(batches) => {
                format!("{hero}: winnable, in {} turn{}", batches.len(), if batches.len() == 1 { "" } else { "s" })
            }
            Winnability::Blocked(_) => format!("{hero}: cannot be won"),
            Winnability::NotProven(failure) => {
                format!("{hero}: not proven. On the best line that was found, {failure}")
            }
        };
        self.hero_results.iter().map(format_result).collect()
    }

    /// Returns one diagnostic for each distinct reason that blocks a hero.
    fn list_unwinnable_diagnostics(&self) -> PathDiagnostics {
        let mut diagnostics = PathDiagnostics::new();
        for (_, result) in &self.hero_results {
            let Winnability::Blocked(reason) = result else { continue };
            let mut diagnostic = reason.clone();
            diagnostic.message = format!("it cannot be won: {}", reason.message);
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
        diagnostics
    }
}

/// Reports the places, items and triggers that no hero can reach. `start_worlds` has one world for each hero.
fn find_unreachable_content(start_worlds: &[World]) -> PathDiagnostics {
    let graphs: Vec<ReachabilityGraph> = start_worlds.iter().map(ReachabilityGraph::from_world).collect();
    let adventure = &start_worlds[0].adventure;
    let places = adventure.places.keys().map(|key| (Fact::Reach(key), format!("the place `{key}` is unreachable")));
    let items = adventure.items.keys().map(|key| (Fact::Has(key), format!("the item `{key}` is unobtainable")));
    let triggers = (0..adventure.triggers.len()).map(|index| (Fact::Fired(index), "this trigger never fires".into()));
    let is_unreachable = |fact| !graphs.iter().any(|graph| graph.is_reachable(fact));
    let unreachable = places.chain(items).chain(triggers).filter(|(fact, _)| is_unreachable(*fact));
    let mut explainer = None;
    let mut diagnostics = PathDiagnostics::new();
    for (fact, summary) in unreachable.take(MAX_DIAGNOSTIC_COUNT) {
        let mut diagnostic =
            explainer.get_or_insert_with(|| BlockerExplainer::new(&graphs[0])).explain_unreachable_fact(fact);
        diagnostic.path = fact.get_definition_key_path();
        diagnostic.message = format!("{summary}: {}", diagnostic.message);
        diagnostics.push(diagnostic);
    }
    diagnostics
}
