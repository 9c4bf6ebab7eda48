//! Derives from an adventure's conditions which items and NPCs victory requires. The result is an over-approximation.

use std::collections::BTreeSet;

use crate::adventure::{Adventure, Condition, HeldItem, Lock, Predicate};
use crate::id::{ItemId, ObjectiveId, PersonId};
use crate::protocol::{CommandBatch, StoryEffect};

#[derive(Debug, Default)]
pub struct VictoryRequirements {
    pub items: BTreeSet<ItemId>,
    /// The NPCs who must be defeated.
    pub foes: BTreeSet<PersonId>,
    /// The NPCs who must stay alive, to give information or to receive an item.
    pub living_npcs: BTreeSet<PersonId>,
    /// Every gift that any condition tests for, whether or not victory requires it.
    gifts: Vec<HeldItem>,
    flags: BTreeSet<String>,
    named_npcs: BTreeSet<PersonId>,
    objectives: BTreeSet<ObjectiveId>,
}

/// One way in which the story can progress: its prerequisites and its effects.
#[derive(Default)]
struct ProgressionStep<'a> {
    condition: Option<&'a Condition>,
    items: Vec<&'a ItemId>,
    person: Option<&'a PersonId>,
    batches: &'a [CommandBatch],
    yielded_items: &'a [ItemId],
    is_required: bool,
    /// The objective that this step completes.
    objective: Option<&'a ObjectiveId>,
    /// The NPC whose name this step makes available.
    named_npc: Option<&'a PersonId>,
}

impl VictoryRequirements {
    pub(super) fn from_adventure(adventure: &Adventure) -> VictoryRequirements {
        let mut steps = list_progression_steps(adventure);
        let conditions = steps.iter().flat_map(|step| step.condition).flat_map(Condition::list_non_negated_conditions);
        let mut requirements = VictoryRequirements {
            gifts: conditions.filter_map(Condition::find_held_item).collect(),
            ..VictoryRequirements::default()
        };
        // A prerequisite is usually written before the step that needs it, so reverse order reaches the fixed point
        // sooner.
        steps.reverse();
        loop {
            let previous_count = steps.len();
            steps.retain(|step| {
                let is_needed = requirements.depends_on_step(adventure, step);
                if is_needed {
                    requirements.add_prerequisites(step);
                }
                !is_needed
            });
            if steps.len() == previous_count {
                return requirements;
            }
        }
    }

    pub fn is_expected_gift(&self, person: &PersonId, item: &ItemId) -> bool {
        self.gifts.iter().any(|gift| gift.who == *person && gift.item == *item)
    }

    fn depends_on_step(&self, adventure: &Adventure, step: &ProgressionStep) -> bool {
        step.is_required
            || step.objective.is_some_and(|objective| self.objectives.contains(objective))
            || step.named_npc.is_some_and(|person| self.named_npcs.contains(person))
            || step.yielded_items.iter().any(|item| self.items.contains(item))
            || self.has_required_command(adventure, step.batches)
    }

    fn has_required_command(&self, adventure: &Adventure, then: &[CommandBatch]) -> bool {
        then.iter().flat_map(|batch| &batch.commands).any(|command| match command.get_properties().story_effect {
            StoryEffect::None => false,
            StoryEffect::SetsFlag(flag) => self.flags.contains(flag),
            StoryEffect::Provides(name) => {
                adventure.find_item_key(name).is_some_and(|item| self.items.contains(item))
                    || self.foes.contains(name)
                    || self.living_npcs.contains(name)
            }
            StoryEffect::MayUnblockVictory => true,
        })
    }

    fn add_prerequisites(&mut self, step: &ProgressionStep) {
        self.items.extend(step.items.iter().copied().cloned());
        self.living_npcs.extend(step.person.cloned());
        for condition in step.condition.into_iter().flat_map(Condition::list_non_negated_conditions) {
            for predicate in condition.list_predicates() {
                self.add_predicate_requirements(predicate);
            }
        }
    }

    fn add_predicate_requirements(&mut self, predicate: &Predicate) {
        match predicate {
            Predicate::Has(item) => {
                self.items.insert(item.clone());
            }
            Predicate::Holds { person, item } => {
                self.items.insert(item.clone());
                self.living_npcs.insert(person.clone());
            }
            Predicate::Defeated(person) | Predicate::Dead(person) => {
                self.foes.insert(person.clone());
            }
            Predicate::Swayed(person) => {
                self.living_npcs.insert(person.clone());
            }
            Predicate::Named(person) => {
                self.living_npcs.insert(person.clone());
                self.named_npcs.insert(person.clone());
            }
            Predicate::Flag(flag) | Predicate::Since { flag, .. } | Predicate::Count { counter: flag, .. } => {
                self.flags.insert(flag.into());
            }
            Predicate::Done(objective) => {
                self.objectives.insert(objective.clone());
            }
            Predicate::At(_)
            | Predicate::Visited(_)
            | Predicate::Unlocked { .. }
            | Predicate::Lit(_)
            | Predicate::Elapsed(_) => {}
            // The caller visits the conditions under `all` and `any`. Those under `not` are not requirements.
            Predicate::All(_) | Predicate::Any(_) | Predicate::Not(_) => {}
        }
    }
}

fn list_progression_steps(adventure: &Adventure) -> Vec<ProgressionStep<'_>> {
    let create_step =
        |when, then| ProgressionStep { condition: Some(when), batches: then, ..ProgressionStep::default() };
    let mut steps = Vec::new();
    steps.extend(adventure.objectives.iter().map(|(key, objective)| ProgressionStep {
        is_required: !objective.optional,
        objective: Some(key),
        ..create_step(&objective.when, &objective.then)
    }));
    steps.extend(adventure.triggers.iter().map(|trigger| create_step(&trigger.when, &trigger.then)));
    for (key, person) in &adventure.people {
        steps.extend(
            person
                .topics
                .values()
                .map(|topic| ProgressionStep { person: Some(key), ..create_step(&topic.when, &topic.then) }),
        );
        steps.extend(person.secrets.iter().map(|secret| ProgressionStep {
            person: Some(key),
            batches: &secret.then,
            ..ProgressionStep::default()
        }));
        steps.push(ProgressionStep { named_npc: Some(key), ..create_step(&person.name_when, &[]) });
    }
    for place in adventure.places.values() {
        steps.extend(place.scenery.values().map(|scenery| ProgressionStep {
            items: find_required_key_item(&scenery.lock).collect(),
            yielded_items: scenery.holds.as_deref().unwrap_or_default(),
            ..create_step(&scenery.when, &scenery.then)
        }));
        for action in place.deeds.values() {
            let target = action.on.as_deref();
            let items =
                [action.with.as_deref(), target].into_iter().filter_map(|key| adventure.find_item_id(key?)).collect();
            let person = target.and_then(|key| adventure.find_person_id(key));
            steps.push(ProgressionStep { items, person, ..create_step(&action.when, &action.then) });
        }
        for exit in place.exits.values() {
            steps.push(ProgressionStep {
                items: find_required_key_item(&exit.lock).collect(),
                is_required: true,
                ..create_step(&exit.when, &[])
            });
        }
    }
    steps
}

/// Returns the key item of `lock` if no skill check can open the lock.
fn find_required_key_item(lock: &Option<Lock>) -> impl Iterator<Item = &ItemId> {
    lock.iter().filter(|lock| !lock.can_open_with_skill_check()).flat_map(|lock| &lock.key)
}
