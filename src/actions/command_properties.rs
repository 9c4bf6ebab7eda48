//! What the player's interface needs to know about each command: its label, annotation, icon, category and direct
//! object, and whether it needs confirmation. Every match lists all commands, so a new command does not compile until
//! it is added.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::labels::{format_entity_noun_phrase, format_topic_label};
use crate::adventure::CustomAction;
use crate::id::{EntityId, PersonId, PlaceId, TopicId};
use crate::protocol::{Command, CommandBatch, Skill};
use crate::rules::{Barrier, CommandSource, Event, RollKind, SeededDice, World, preview_command};
use crate::text::{format_minutes_as_words, join_with_conjunction, lowercase_first_letter, lowercase_leading_article};

/// Returns the label of `command` as an imperative phrase: "attack the orc". A command that only the model or an author
/// can issue is labelled with its JSON.
pub fn format_command_label(world: &World, command: &Command) -> String {
    use Command::*;
    let format_entity = |key: &str| format_entity_noun_phrase(world, key);
    let format_entities = |keys: &[PersonId]| {
        join_with_conjunction(&keys.iter().map(|key| format_entity(key)).collect::<Vec<_>>(), "and")
    };
    let format_item = |key: &str| match world.adventure.items.get(key) {
        Some(item) => format!("the {}", item.name),
        None => format_entity(key),
    };
    match command {
        Attack(targets) => format!("attack {}", format_entities(targets)),
        Cast { spell, targets } => {
            let verb = &world.adventure.words.cast;
            let name = world.adventure.spells.get(spell).map_or(spell.as_str(), |spell| &spell.name);
            if targets.is_empty() {
                format!("{verb} {name}")
            } else {
                format!("{verb} {name} at {}", format_entities(targets))
            }
        }
        Check { skill, target, .. } => format_skill_action_label(world, *skill, target.as_ref()),
        Take(item) | Carry(item) => format!("take {}", format_item(item)),
        Drop { item, to: None } => format!("drop {}", format_item(item)),
        Drop { item, to: Some(npc) } => format!("give {} to {}", format_item(item), format_entity(npc)),
        Light { item, minutes: Some(0) } => format!("put out {}", format_item(item)),
        Light { item, .. } => format!("light {}", format_item(item)),
        Gold(amount) => format!("spend {}", world.adventure.words.format_money(amount.abs())),
        Arrows(_) => "take a shot".into(),
        Reveal(npc) => format!("ask {}’s name", format_entity(npc)),
        Erase { what, consumed: true } => format!("use {}", format_item(what)),
        Erase { what, consumed: false } => format!("destroy {}", format_item(what)),
        Move(destination) => format_move_action_label(world, destination),
        Buy(item) => format!("buy {}", format_item(item)),
        Sell(item) => format!("sell {}", format_item(item)),
        Equip(item) => format!("equip {}", format_item(item)),
        Unequip(item) => format!("put away {}", format_item(item)),
        Rest(minutes) => format!("rest for {}", format_minutes_as_words(*minutes)),
        Open { to, .. } => format!("open {}", format_entity(to)),
        Look(None) => "look around".into(),
        Look(Some(target)) => format!("look at {}", format_entity(target)),
        Talk { person, topic } => format_talk_action_label(world, person, topic.as_ref()),
        Do(key) => match world.get_current_place().deeds.get(key) {
            Some(action) => lowercase_first_letter(&action.label),
            None => key.to_string(),
        },
        AttackedBy(_)
        | Track(_)
        | Hp(_)
        | Fp(_)
        | End(_)
        | Improvise { .. }
        | Flag(_)
        | Unflag(_)
        | Count { .. }
        | Put { .. }
        | Dismiss(_)
        | Sway(_)
        | Afflict(_) => serde_json::Value::from(command.to_wire_object()).to_string(),
    }
}

/// Returns whether `command` would start a fight, end the game, or destroy or spend something, so that the player must
/// confirm it if it was only guessed from their input.
pub fn needs_confirmation(world: &World, command: &Command) -> bool {
    use Command::*;
    match command {
        Attack(targets) => targets.iter().any(|npc| world.is_npc_present(npc) && !world.get_npc_state(npc).hostile),
        Do(key) => world.get_current_place().deeds.get(key).is_some_and(CustomAction::is_game_ending),
        Drop { to, .. } => to.is_some(),
        Cast { .. } | Erase { .. } | Buy(_) | Sell(_) | Gold(_) | Arrows(_) => true,
        Check { .. }
        | Take(_)
        | Carry(_)
        | Light { .. }
        | Reveal(_)
        | Move(_)
        | Equip(_)
        | Unequip(_)
        | Rest(_)
        | Look(_)
        | Talk { .. }
        | Open { .. }
        | Improvise { .. } => false,
        // The parser never produces these commands, so they are never a guess.
        AttackedBy(_)
        | Track(_)
        | Hp(_)
        | Fp(_)
        | End(_)
        | Flag(_)
        | Unflag(_)
        | Count { .. }
        | Put { .. }
        | Dismiss(_)
        | Sway(_)
        | Afflict(_) => false,
    }
}

/// Returns the note shown beside the label of `command`: its cost, its chance of success, or "locked".
pub(super) fn format_annotation(world: &World, command: &Command) -> Option<String> {
    use Command::*;
    let terminology = &world.adventure.words;
    match command {
        Attack(_) => format_success_chance(world, command),
        Cast { spell, .. } => {
            Some(format!("{} FP · {}", world.adventure.spells[spell].fp, format_success_chance(world, command)?))
        }
        Check { skill, target, .. } => {
            // The DC of an untargeted search or an insight check would reveal whether there is anything to find.
            let is_dc_public = *skill == Skill::Stealth || (target.is_some() && *skill != Skill::Insight);
            if is_dc_public { format_success_chance(world, command) } else { None }
        }
        Buy(item) => Some(terminology.format_money(world.get_purchase_price(world.find_seller(item)?, item))),
        Sell(item) => Some(format!("+{}", terminology.format_money(world.get_sale_price(world.find_trader()?, item)))),
        Open { to, .. } => (!world
            .can_open_container(world.find_closed_container(world.find_closed_container_id(to)?)?))
        .then(|| "locked".into()),
        Move(destination) => {
            let barrier = world.find_exit_barrier(destination, world.find_visible_exit(destination)?);
            matches!(barrier, Some(Barrier::Lock(_))).then(|| "locked".into())
        }
        AttackedBy(_)
        | Track(_)
        | Hp(_)
        | Fp(_)
        | Take(_)
        | Carry(_)
        | Drop { .. }
        | Light { .. }
        | Arrows(_)
        | Gold(_)
        | End(_)
        | Reveal(_)
        | Erase { .. }
        | Equip(_)
        | Unequip(_)
        | Rest(_)
        | Look(_)
        | Talk { .. }
        | Do(_)
        | Improvise { .. }
        | Flag(_)
        | Unflag(_)
        | Count { .. }
        | Put { .. }
        | Dismiss(_)
        | Sway(_)
        | Afflict(_) => None,
    }
}

/// Returns the key of the entity that "it" refers to after `command`.
pub fn get_direct_object(command: &Command) -> Option<EntityId> {
    use Command::*;
    match command {
        Move(place) => Some(place.into()),
        Open { to, .. } => Some(to.clone()),
        Look(target) | Check { target, .. } => target.clone(),
        Take(item) | Carry(item) | Buy(item) | Sell(item) | Equip(item) | Unequip(item) => Some(item.into()),
        Drop { item, .. } | Light { item, .. } => Some(item.into()),
        Attack(_)
        | AttackedBy(_)
        | Cast { .. }
        | Track(_)
        | Hp(_)
        | Fp(_)
        | Arrows(_)
        | Gold(_)
        | End(_)
        | Reveal(_)
        | Erase { .. }
        | Rest(_)
        | Talk { .. }
        | Do(_)
        | Improvise { .. }
        | Flag(_)
        | Unflag(_)
        | Count { .. }
        | Put { .. }
        | Dismiss(_)
        | Sway(_)
        | Afflict(_) => None,
    }
}

/// Returns the name of the icon on the button for `command`.
pub fn get_command_icon_name(command: &Command) -> &'static str {
    use Command::*;
    match command {
        Attack(_) => "attack",
        Cast { .. } => "spell",
        Check { skill, .. } if skill.is_search() => "search",
        Check { .. } => "dice",
        Erase { .. } => "potion",
        Move(_) => "go",
        Look(_) => "look",
        Talk { .. } | Reveal(_) => "talk",
        Buy(_) | Sell(_) => "coins",
        Light { .. } => "flame",
        Equip(_) | Unequip(_) => "weapon",
        Rest(_) => "rest",
        Do(_) => "deed",
        Take(_) | Carry(_) | Drop { .. } | Open { .. } | Gold(_) | Arrows(_) => "take",
        // These commands have no button.
        AttackedBy(_) | Track(_) | Hp(_) | Fp(_) | End(_) | Improvise { .. } => "take",
        Flag(_) | Unflag(_) | Count { .. } | Put { .. } | Dismiss(_) | Sway(_) | Afflict(_) => "take",
    }
}

/// Returns the category under which a small model can choose `command` in guided mode.
pub fn get_action_category(command: &Command) -> Option<&'static str> {
    use Command::*;
    Some(match command {
        Attack(_) => "attack someone",
        Cast { .. } => "cast a spell",
        Take(_) | Carry(_) => "pick something up",
        Drop { to: None, .. } => "drop something",
        Drop { .. } => "give something away",
        Move(_) => "go somewhere else",
        Gold(_) => "spend coins",
        Reveal(_) => "ask their name",
        Light { .. } => "light a flame",
        Equip(_) => "ready a weapon",
        Unequip(_) => "put gear away",
        Buy(_) => "buy something",
        Sell(_) => "sell something",
        Erase { consumed: true, .. } => "drink or eat",
        Rest(_) => "rest or sleep",
        Check { skill, .. } => match skill {
            Skill::Stealth => "hide or sneak",
            Skill::Lockpicking => "pick a lock",
            Skill::Persuade => "persuade",
            Skill::Deception => "lie or pretend",
            Skill::Intimidate => "threaten",
            Skill::Insight => "read their feelings",
            Skill::Acrobatics => "do acrobatics",
            Skill::Athletics => "climb or use force",
            Skill::History => "recall history",
            Skill::Medicine => "treat or diagnose",
            Skill::Survival => "track or forage",
            Skill::Perception | Skill::Investigation => "search or listen",
            // These are never the skill of a check.
            Skill::Fight | Skill::Arcana | Skill::Wound | Skill::Defend | Skill::Resist => return None,
        },
        Erase { consumed: false, .. } | Look(_) | Talk { .. } | Do(_) | Open { .. } | Arrows(_) => return None,
        AttackedBy(_) | Track(_) | Hp(_) | Fp(_) | End(_) | Improvise { .. } => return None,
        Flag(_) | Unflag(_) | Count { .. } | Put { .. } | Dismiss(_) | Sway(_) | Afflict(_) => return None,
    })
}

/// Joins the labels of the commands in `batch`. A batch with no commands is labelled as waiting.
pub fn format_batch_label(world: &World, batch: &CommandBatch) -> String {
    match batch.commands.as_slice() {
        [] => match batch.minutes {
            Some(minutes @ 2..) => format!("wait for {}", format_minutes_as_words(minutes)),
            _ => "wait".into(),
        },
        // The player is not told that an item was created so that they could take it.
        [Command::Improvise { .. }, take_command] => format_command_label(world, take_command),
        commands => {
            let labels: Vec<String> = commands.iter().map(|command| format_command_label(world, command)).collect();
            join_with_conjunction(&labels, "and")
        }
    }
}

fn format_move_action_label(world: &World, destination: &PlaceId) -> String {
    let verb = if world.is_engaged() { "flee" } else { "go" };
    let exit = world.find_visible_exit(destination);
    let direction = exit.and_then(|exit| exit.dir).map(|dir| format!(" {}", dir.as_str())).unwrap_or_default();
    match (world.get_known_place_name(destination), exit) {
        (Some(name), _) => format!("{verb}{direction} to {}", lowercase_leading_article(name)),
        (None, Some(exit)) => format!("{verb}{direction} by the {}", exit.way),
        (None, None) => format!("{verb} on"),
    }
}

fn format_talk_action_label(world: &World, npc_key: &PersonId, topic_key: Option<&TopicId>) -> String {
    let listener = format_entity_noun_phrase(world, npc_key);
    if let Some(topic_key) = topic_key
        && let Some(npc) = world.adventure.people.get(npc_key)
        && let Some(topic) = npc.topics.get(topic_key)
    {
        format!("ask {listener} about {}", format_topic_label(topic_key, topic))
    } else {
        format!("talk to {listener}")
    }
}

fn format_skill_action_label(world: &World, skill: Skill, target: Option<&EntityId>) -> String {
    let has_lock = target.is_some_and(|key| world.find_lock(key).is_some());
    match (skill, target.map(|key| format_entity_noun_phrase(world, key))) {
        (Skill::Perception | Skill::Investigation, Some(target)) => format!("search {target}"),
        (Skill::Perception | Skill::Investigation, None) => "search this place".into(),
        (Skill::Stealth, _) if has_guarded_exit(world) => "sneak past".into(),
        (Skill::Stealth, _) => "hide".into(),
        (Skill::Lockpicking, Some(target)) => format!("pick the lock of {target}"),
        (Skill::Athletics, Some(target)) if has_lock => format!("force {target}"),
        (Skill::Acrobatics, Some(target)) if has_lock => format!("slip past {target}"),
        (Skill::Persuade, Some(target)) => format!("persuade {target}"),
        (Skill::Deception, Some(target)) => format!("trick {target}"),
        (Skill::Intimidate, Some(target)) => format!("threaten {target}"),
        (Skill::Insight, Some(target)) => format!("size up {target}"),
        (Skill::History, _) => "recall history".into(),
        (Skill::Survival, _) => "read the land".into(),
        (Skill::Medicine, _) => "give first aid".into(),
        (skill, _) => format!("try {}", skill.get_name()),
    }
}

fn has_guarded_exit(world: &World) -> bool {
    world.list_visible_exits().any(|(key, exit)| matches!(world.find_exit_barrier(key, exit), Some(Barrier::Guard(_))))
}

/// Returns the chance that the first roll of `command` succeeds, if it is an attack, spell or skill check roll.
fn format_success_chance(world: &World, command: &Command) -> Option<String> {
    for event in preview_command(world, CommandSource::Player, command, &SeededDice(0)).ok()? {
        if let Event::Rolled(roll) = event {
            let is_attempt = matches!(roll.step, RollKind::Hit | RollKind::Cast | RollKind::Check(_));
            return is_attempt.then(|| format!("{}%", roll.get_success_chance_percent()));
        }
    }
    None
}

/// For example "take the key, then go north".
pub fn describe_batches(world: &World, batches: &[CommandBatch]) -> String {
    batches.iter().map(|batch| format_batch_label(world, batch)).collect::<Vec<_>>().join(", then ")
}
