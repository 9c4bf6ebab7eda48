//! What a skill check can achieve in the current place, and at which DC.

use super::shared_queries::{FEARLESS_MORALE, can_substitute_for_skill};
use super::{EffectOrigin, SecretOwner, World, WorldFact};
use crate::adventure::{Secret, SkillMap};
use crate::id::{AfflictionId, EntityId, PersonId, PlaceId, SceneryId};
use crate::protocol::Skill;

const DEFAULT_DC: i16 = 12;

/// An effect of a successful check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum CheckEffect {
    RevealExit(PlaceId),
    RevealSecret(SecretOwner, usize),
    UnlockExit(PlaceId),
    OpenContainer(SceneryId),
    ClearHazard(PlaceId),
    Sway(PersonId),
    Hide,
    Cure(AfflictionId),
    /// Makes the items and scenery of a dark place available.
    SearchByTouch,
}

pub(super) struct PossibleEffect {
    pub effect: CheckEffect,
    pub dc: Option<i32>,
}

/// Returns the first DC that exists of: a visible obstacle's, the lowest of the secrets', `proposed_dc`, and the
/// default.
pub(super) fn get_effective_check_difficulty(
    world: &World,
    skill: Skill,
    proposed_dc: Option<i32>,
    target: Option<&EntityId>,
) -> i32 {
    let find_secret_dc =
        || list_possible_skill_check_effects(world, skill, target).iter().filter_map(|candidate| candidate.dc).min();
    get_visible_obstacle_difficulty(world, skill, target)
        .or_else(find_secret_dc)
        .or(proposed_dc)
        .unwrap_or(DEFAULT_DC.into())
}

/// Returns the lowest authored DC among the obstacles that are not secret.
pub(super) fn get_visible_obstacle_difficulty(world: &World, skill: Skill, target: Option<&EntityId>) -> Option<i32> {
    let candidates = list_possible_skill_check_effects(world, skill, target);
    candidates
        .iter()
        .filter(|candidate| !matches!(candidate.effect, CheckEffect::RevealExit(_) | CheckEffect::RevealSecret(..)))
        .filter_map(|candidate| candidate.dc)
        .min()
}

/// Returns the most likely target of a check that has no `TARGET`.
pub(super) fn infer_check_target(world: &World, skill: Skill) -> Option<EntityId> {
    if skill.is_social() || skill == Skill::Insight {
        let focused_npc = world.focused_npc.as_ref().filter(|npc| world.is_npc_present(npc));
        let find_guard = || world.list_present_npcs().find(|npc| world.is_guard(npc));
        return world
            .list_present_hostile_npcs()
            .next()
            .or(focused_npc)
            .or_else(find_guard)
            .or_else(|| world.list_present_npcs().next())
            .map(EntityId::from);
    }
    let matching_lock = world
        .list_locked_exits_and_containers()
        .find(|key| world.find_lock(key).is_some_and(|lock| lock.get_dc(skill).is_some()));
    matching_lock.or_else(|| world.list_locked_exits_and_containers().find(|_| skill == Skill::Lockpicking))
}

fn find_difficulty_for_skill(dcs: &SkillMap, skill: Skill) -> Option<i32> {
    find_authored_difficulty(dcs, skill).map(i32::from)
}

fn find_authored_difficulty(dcs: &SkillMap, skill: Skill) -> Option<i16> {
    let find_search_dc = || dcs.iter().find(|(listed, _)| can_substitute_for_skill(skill, **listed)).map(|(_, dc)| dc);
    dcs.get(&skill).or_else(find_search_dc).copied()
}

pub(super) fn list_possible_skill_check_effects(
    world: &World,
    skill: Skill,
    target: Option<&EntityId>,
) -> Vec<PossibleEffect> {
    let mut candidates = Vec::new();
    let mut add_authored_effect = |effect, dc: Option<i32>| {
        if dc.is_some() {
            candidates.push(PossibleEffect { effect, dc });
        }
    };
    let is_targeted = |key: &str| target.is_none_or(|target| target == key);
    let mut add_secrets = |owner: SecretOwner, secrets: &[Secret]| {
        for (index, secret) in secrets.iter().enumerate() {
            let is_about_other_target =
                secret.about.as_ref().zip(target).is_some_and(|(about, target)| about != target.as_str());
            if !is_about_other_target && !world.has_fact(&WorldFact::Learned { owner: owner.clone(), secret: index }) {
                add_authored_effect(
                    CheckEffect::RevealSecret(owner.clone(), index),
                    find_difficulty_for_skill(&secret.check, skill),
                );
            }
        }
    };
    add_secrets(SecretOwner::Place(world.current_place.clone()), &world.get_current_place().secrets);
    for npc in world.list_present_npcs().filter(|npc| is_targeted(npc)) {
        add_secrets(SecretOwner::Person(npc.clone()), &world.get_npc(npc).secrets);
    }
    for (to, exit) in &world.get_current_place().exits {
        if world.find_visible_exit(to).is_none() {
            add_authored_effect(
                CheckEffect::RevealExit(to.clone()),
                exit.hidden.as_ref().and_then(|dcs| find_difficulty_for_skill(dcs, skill)),
            );
        } else if is_targeted(to) {
            add_authored_effect(
                CheckEffect::UnlockExit(to.clone()),
                world.find_exit_lock(to).and_then(|lock| lock.get_dc(skill)).map(i32::from),
            );
            add_authored_effect(
                CheckEffect::ClearHazard(to.clone()),
                world.find_exit_hazard(to).and_then(|hazard| find_difficulty_for_skill(&hazard.check, skill)),
            );
        }
    }
    for (key, container) in
        world.list_closed_containers().filter(|(key, _)| target.is_some_and(|target| target == key.as_str()))
    {
        add_authored_effect(
            CheckEffect::OpenContainer(key.clone()),
            container.lock.as_ref().and_then(|lock| lock.get_dc(skill)).map(i32::from),
        );
    }
    for effect in &world.effects {
        if let EffectOrigin::Affliction(key) = &effect.origin {
            add_authored_effect(
                CheckEffect::Cure(key.clone()),
                find_difficulty_for_skill(&world.adventure.afflictions[key].cure, skill),
            );
        }
    }
    if skill == Skill::Stealth {
        let dc =
            world.list_present_npcs().filter_map(|npc| find_difficulty_for_skill(&world.get_npc(npc).dc, skill)).max();
        candidates.push(PossibleEffect { effect: CheckEffect::Hide, dc });
    }
    if let Some(npc) = target.and_then(|target| world.find_present_npc_id(target))
        && skill.is_social()
    {
        candidates.push(PossibleEffect {
            effect: CheckEffect::Sway(npc.clone()),
            dc: find_difficulty_for_skill(&world.get_npc(npc).dc, skill),
        });
    }
    if skill.is_search() && !world.has_light_to_see() && !world.has_fact(&WorldFact::Felt(world.current_place.clone()))
    {
        candidates.push(PossibleEffect { effect: CheckEffect::SearchByTouch, dc: None });
    }
    candidates
}

impl World {
    /// A foe with a morale of 100 or more is affected only by the skills for which the author gave a DC.
    pub fn can_be_swayed_by(&self, npc: &PersonId, skill: Skill) -> bool {
        let definition = self.get_npc(npc);
        !(definition.hostile && definition.stats.morale >= FEARLESS_MORALE) || definition.dc.contains_key(&skill)
    }

    /// Returns the DC of a `skill` check against `npc`, if no other obstacle or secret sets it.
    pub fn get_npc_check_difficulty(&self, npc: &PersonId, skill: Skill) -> i16 {
        find_authored_difficulty(&self.get_npc(npc).dc, skill).unwrap_or(DEFAULT_DC)
    }

    pub fn get_secret(&self, owner: &SecretOwner, index: usize) -> &Secret {
        match owner {
            SecretOwner::Place(place) => &self.adventure.places[place].secrets[index],
            SecretOwner::Person(npc) => &self.get_npc(npc).secrets[index],
        }
    }
}
