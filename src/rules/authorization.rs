//! Decides which commands each source may execute. The model is untrusted, because the player's text reaches it.
//!
//! Both matches on `Command` are exhaustive, so a new command does not compile until both have an arm for it.

use super::check_effects::get_visible_obstacle_difficulty;
use super::name_resolution::ResolvedCommand;
use super::refusal::{ExecutionResult, Refusal, RefusalReason, refuse_command};
use super::time::{MIN_REST_MINUTES, get_max_rest_fp};
use super::{CommandSource, World};
use crate::adventure::{ImprovisationPolicy, TimeOfDay};
use crate::id::{EntityId, PersonId};
use crate::protocol::{Command, EntityKind, ItemDisposal, Outcome, Skill};

const MAX_MODEL_GRANTED_GOLD: i32 = 25;
const EXTRA_GOLD_PER_VISITED_PLACE: i32 = 2;
const MAX_MODEL_GRANTED_ARROWS: i32 = 12;
const MIN_MODEL_DC: i32 = 5;
const MAX_MODEL_DC: i32 = 30;

/// A resolved command that its source may execute. Only [`authorize_command`] creates one.
pub(super) struct AuthorizedCommand(Command);

impl AuthorizedCommand {
    pub fn as_command(&self) -> &Command {
        &self.0
    }
}

/// The command is returned unchanged, except that damage from the model is capped.
pub(super) fn authorize_command(
    world: &World,
    source: CommandSource,
    command: ResolvedCommand,
) -> Result<AuthorizedCommand, Refusal> {
    let mut command = command.unwrap_command();
    match source {
        CommandSource::Author => {}
        CommandSource::Player => {
            refuse_loss_of_protected_entities(world, &command)?;
            authorize_player_command(world, &command)?;
        }
        CommandSource::Model { minutes, player_asked_to_equip } => {
            refuse_loss_of_protected_entities(world, &command)?;
            authorize_model_command(world, &mut command, minutes, player_asked_to_equip)?;
        }
    }
    Ok(AuthorizedCommand(command))
}

pub(super) fn authorize_duration(world: &World, source: CommandSource, minutes: u32) -> ExecutionResult {
    match source {
        CommandSource::Author => Ok(()),
        CommandSource::Player | CommandSource::Model { .. } => check_turn_duration_limit(world, minutes),
    }
}

#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
fn authorize_player_command(world: &World, command: &Command) -> ExecutionResult {
    use Command::*;
    match command {
        Attack(_) | Cast { .. } | Check { .. } | Move(_) | Look(_) | Talk { .. } | Reveal(_) | Do(_) => Ok(()),
        Take(_) | Carry(_) | Drop { .. } | Buy(_) | Sell(_) | Equip(_) | Unequip(_) | Light { .. } => Ok(()),
        Open { .. } | Gold(..=0) | Arrows(..=0) => Ok(()),
        Rest(minutes) => check_turn_duration_limit(world, *minutes),
        Erase { what, .. } if world.adventure.find_person_id(what).is_some() => {
            refuse_command(RefusalReason::PlayerErasesNpc)
        }
        Erase { .. } => Ok(()),
        Improvise { what: EntityKind::Item, sort, .. } if sort == "prop" => Ok(()),
        Improvise { .. } | AttackedBy(_) | Track(_) | Hp(_) | Fp(_) | End(_) | Gold(1..) | Arrows(1..) => {
            refuse_command(RefusalReason::ForbiddenForPlayer)
        }
        Flag(_) | Unflag(_) if is_open_world(world) => refuse_command(RefusalReason::ForbiddenForPlayer),
        Flag(_) | Unflag(_) | Count { .. } | Put { .. } | Dismiss(_) | Sway(_) | Afflict(_) => {
            refuse_command(RefusalReason::AuthorOnly)
        }
    }
}

/// `batch_minutes` is the `TIME` of the object that contains `command`.
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
fn authorize_model_command(
    world: &World,
    command: &mut Command,
    batch_minutes: u32,
    player_asked_to_equip: bool,
) -> ExecutionResult {
    use Command::*;
    match command {
        Attack(_) | Cast { .. } | Move(_) | Look(_) | Talk { .. } | Reveal(_) | Do(_) | Open { .. } => Ok(()),
        Drop { .. } | Buy(_) | Sell(_) | Light { .. } | Track(_) | Improvise { .. } => Ok(()),
        Hp(_) | Fp(_) | Arrows(_) if has_combat_this_turn(world) => {
            refuse_command(RefusalReason::ResourceChangeInCombat { arrows_term: world.adventure.words.arrows.clone() })
        }
        Hp(0) | Fp(..=0) | Gold(..=0) => Ok(()),
        Hp(1..) => refuse_command(RefusalReason::HealingWithoutItem),
        Hp(change @ ..=-1) => {
            *change = -cap_model_damage(world, -*change)?;
            Ok(())
        }
        Fp(amount @ 1..) => check_fp_grant_limit(world, *amount, batch_minutes),
        Gold(amount @ 1..) => check_gold_grant_limit(world, *amount),
        Arrows(amount) => check_arrow_grant_limit(world, *amount),
        Rest(minutes) => check_turn_duration_limit(world, *minutes),
        Take(item) | Carry(item) if world.find_npc_holding_reclaimable_item(item).is_some() => {
            refuse_command(RefusalReason::ItemHeldByNpc)
        }
        Take(_) | Carry(_) => Ok(()),
        Equip(_) | Unequip(_) if player_asked_to_equip => Ok(()),
        Equip(_) | Unequip(_) => refuse_command(RefusalReason::EquipmentChangeNotRequested),
        Check { skill, dc: Some(dc), target } => validate_model_check_difficulty(world, *skill, *dc, target.as_ref()),
        Check { dc: None, .. } => Ok(()),
        AttackedBy(attackers) => refuse_repeat_npc_attack_in_turn(world, attackers),
        Erase { what, .. } => authorize_model_erase_command(world, what),
        End(outcome) => authorize_model_end_game_command(world, *outcome),
        Flag(_) | Unflag(_) if is_open_world(world) => Ok(()),
        Flag(_) | Unflag(_) | Count { .. } | Put { .. } | Dismiss(_) | Sway(_) | Afflict(_) => {
            refuse_command(RefusalReason::AuthorOnly)
        }
    }
}

fn is_open_world(world: &World) -> bool {
    world.adventure.improvise == ImprovisationPolicy::Anything
}

fn has_combat_this_turn(world: &World) -> bool {
    world.is_engaged() || !world.turn_counters.fought_npcs.is_empty()
}

/// Applies the restrictions that are the same for the player and the model.
fn refuse_loss_of_protected_entities(world: &World, command: &Command) -> ExecutionResult {
    let properties = command.get_properties();
    if let Some(disposal) = properties.disposal {
        refuse_disposal_of_required_item(world, disposal)?;
    }
    if let Some(entity) = properties.erased_entity {
        if let Some(item) = world.adventure.find_item_id(entity) {
            refuse_disposal_of_required_item(world, ItemDisposal { item, receiver: None })?;
        }
        if let Some(npc) = world.adventure.find_person_id(entity) {
            refuse_harm_to_protected_npcs(world, std::slice::from_ref(npc))?;
        }
    }
    refuse_harm_to_protected_npcs(world, properties.harmed_npcs)
}

/// Refuses to dispose of the last copy of an item that victory requires, unless a condition expects it as a gift.
fn refuse_disposal_of_required_item(world: &World, ItemDisposal { item, receiver }: ItemDisposal) -> ExecutionResult {
    let has_spare_copy = world.list_hero_items().filter(|(_, key)| *key == item).count() > 1;
    if !world.is_item_within_reach(item) || has_spare_copy {
        return Ok(());
    }
    let requirements = world.get_victory_requirements();
    let is_expected_gift = receiver.is_some_and(|npc| requirements.is_expected_gift(npc, item));
    if requirements.items.contains(item) && !is_expected_gift {
        return refuse_command(RefusalReason::ItemRequiredForVictory { item: world.get_item(item).name.clone() });
    }
    Ok(())
}

/// Refuses to harm an NPC whom the author has marked `spared`, such as a child.
fn refuse_harm_to_protected_npcs(world: &World, harmed_npcs: &[PersonId]) -> ExecutionResult {
    for npc in harmed_npcs {
        if world.is_npc_present(npc)
            && let Some(text) = &world.get_npc(npc).spared
        {
            return refuse_command(RefusalReason::NpcSpared { authored_text: text.clone() });
        }
    }
    Ok(())
}

fn check_turn_duration_limit(world: &World, minutes: u32) -> ExecutionResult {
    if world.turn_counters.minutes.saturating_add(minutes) > TimeOfDay::MINUTES_PER_DAY {
        return refuse_command(RefusalReason::TurnTooLong { max_minutes: TimeOfDay::MINUTES_PER_DAY });
    }
    Ok(())
}

/// Reduces `damage` so that the model's total for the turn is at most half of the hero's maximum HP.
fn cap_model_damage(world: &World, damage: i32) -> Result<i32, Refusal> {
    let max_damage = (i32::from(world.get_hero().hp) / 2).max(1);
    let remaining_damage = max_damage - world.turn_counters.model_damage;
    if remaining_damage <= 0 {
        return refuse_command(RefusalReason::DamageLimitReached { max_damage });
    }
    Ok(damage.min(remaining_damage))
}

fn check_fp_grant_limit(world: &World, amount: i32, minutes: u32) -> ExecutionResult {
    if world.turn_counters.has_rested || world.list_present_hostile_npcs().next().is_some() {
        return refuse_command(RefusalReason::RestUnavailable);
    }
    check_turn_duration_limit(world, minutes)?;
    match get_max_rest_fp(minutes) {
        0 => refuse_command(RefusalReason::RestTooShort { min_minutes: MIN_REST_MINUTES }),
        max_fp if amount > max_fp => refuse_command(RefusalReason::FpExceedsRest { minutes, max_fp }),
        _ => Ok(()),
    }
}

/// The limit is per game. An open world has no end, so there it grows with the number of visited places.
fn check_gold_grant_limit(world: &World, amount: i32) -> ExecutionResult {
    let mut max_gold = MAX_MODEL_GRANTED_GOLD - world.model_granted_gold;
    if is_open_world(world) {
        max_gold += EXTRA_GOLD_PER_VISITED_PLACE * world.count_visited_authored_places() as i32;
    }
    if amount > max_gold {
        let gold_term = world.adventure.words.gold.clone();
        return refuse_command(RefusalReason::GoldLimitExceeded { max_gold, gold_term });
    }
    Ok(())
}

fn check_arrow_grant_limit(world: &World, amount: i32) -> ExecutionResult {
    if amount > MAX_MODEL_GRANTED_ARROWS {
        return refuse_command(RefusalReason::ArrowLimitExceeded {
            max_arrows: MAX_MODEL_GRANTED_ARROWS,
            formatted_limit: world.adventure.words.format_ammunition(MAX_MODEL_GRANTED_ARROWS),
        });
    }
    Ok(())
}

/// A `dc` that differs from the DC of a secret is accepted and later replaced, because a refusal would reveal the
/// secret.
fn validate_model_check_difficulty(world: &World, skill: Skill, dc: i32, target: Option<&EntityId>) -> ExecutionResult {
    if !(MIN_MODEL_DC..=MAX_MODEL_DC).contains(&dc) {
        return refuse_command(RefusalReason::DcOutOfRange { min_dc: MIN_MODEL_DC, max_dc: MAX_MODEL_DC });
    }
    if let Some(expected_dc) = get_visible_obstacle_difficulty(world, skill, target)
        && expected_dc != dc
    {
        return refuse_command(RefusalReason::DcMismatch { expected_dc });
    }
    Ok(())
}

fn refuse_repeat_npc_attack_in_turn(world: &World, attackers: &[PersonId]) -> ExecutionResult {
    match attackers.iter().find(|npc| world.turn_counters.fought_npcs.contains(*npc)) {
        Some(npc) => refuse_command(RefusalReason::AttackerAlreadyFought { npc: world.get_display_name(npc) }),
        None => Ok(()),
    }
}

/// A foe that victory requires can be erased only just after a successful check.
fn authorize_model_erase_command(world: &World, entity: &EntityId) -> ExecutionResult {
    let Some(key) = world.find_present_npc_id(entity) else { return Ok(()) };
    // In an open world, foes are the main obstacles although most appear in no objective.
    let is_strong_obstacle = is_open_world(world) && world.get_npc(key).stats.wounds > 1;
    let requirements = world.get_victory_requirements();
    let is_protected_for_victory = if requirements.foes.contains(key) {
        world.turn_counters.recent_success_turns == 0
    } else {
        requirements.living_npcs.contains(key)
    };
    if is_strong_obstacle || is_protected_for_victory {
        return refuse_command(RefusalReason::NpcNotErasable { npc: world.get_display_name(key) });
    }
    Ok(())
}

fn authorize_model_end_game_command(world: &World, outcome: Outcome) -> ExecutionResult {
    let adventure = &world.adventure;
    match outcome {
        Outcome::Victory if adventure.objectives.values().any(|objective| !objective.optional) => {
            refuse_command(RefusalReason::ObjectivesIncomplete)
        }
        Outcome::Defeat if !adventure.capture.as_ref().is_some_and(|condition| world.evaluate_condition(condition)) => {
            refuse_command(RefusalReason::DefeatConditionUnmet)
        }
        Outcome::Victory | Outcome::Defeat => Ok(()),
    }
}
