//! The results of executed commands. NPCs are named by alias, because an NPC's key may contain a hidden name.

use crate::id::{ObjectiveId, PersonId};
use crate::protocol::{ActionResult, Outcome, StrikeResult};
use crate::rules::{BatchResult, ChangeCause, Event, Resource, World, WorldFact};

#[derive(Default)]
pub struct ResultsView {
    pub actions: Vec<ActionResultView>,
    /// The HP that the hero lost in combat, or `None` if there was no attack.
    pub combat_damage: Option<i32>,
    pub killed_attackers: Vec<String>,
    /// The last one, if several were completed.
    pub completed_objective: Option<ObjectiveId>,
    pub is_victory: bool,
    /// The wire key of each refused command.
    pub refused_commands: Vec<String>,
}

pub struct ActionResultView {
    /// The field of the state JSON that holds this result.
    pub field: &'static str,
    pub subject: Option<String>,
    pub text: String,
}

impl ResultsView {
    pub fn new(world: &World, batch_results: &[&BatchResult]) -> ResultsView {
        let get_alias = |name: &PersonId| {
            if world.adventure.people.contains_key(name) { world.get_npc_alias_for_llm(name) } else { name.to_string() }
        };
        let mut view = ResultsView::default();
        let mut has_attack = false;
        let mut combat_damage = 0;
        for batch_result in batch_results {
            for result in batch_result.list_action_results() {
                has_attack |= matches!(result, ActionResult::Attack { .. } | ActionResult::Attacked { .. });
                if let ActionResult::Attacked { attacker, answer: Some(StrikeResult::Killed), .. } = result {
                    view.killed_attackers.push(get_alias(attacker));
                }
                view.actions.push(ActionResultView {
                    field: result.get_state_json_field_name(),
                    subject: result.get_subject_npc_key().map(get_alias),
                    text: result.to_wire_string(),
                });
            }
            for event in &batch_result.events {
                match event {
                    Event::Changed { gauge: Resource::Hp, by, cause: ChangeCause::Fight } => combat_damage -= by,
                    Event::Marked(WorldFact::Achieved(objective)) => view.completed_objective = Some(objective.clone()),
                    Event::Ended(Outcome::Victory) => view.is_victory = true,
                    _ => {}
                }
            }
            for refused in &batch_result.refused {
                view.refused_commands.push(refused.command.keys().next().cloned().unwrap_or_default());
            }
        }
        view.combat_damage = has_attack.then_some(combat_damage);
        view
    }
}
