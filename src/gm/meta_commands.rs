//! The answers to out-of-character commands such as "inventory". They take no game time and no model request.

use crate::game::Game;
use crate::id::ItemId;
use crate::parser::{MetaCommand, RULE_EXPLANATIONS};
use crate::rules::{ItemLocation, World};
use crate::text::{add_indefinite_article, count_occurrences, join_with_conjunction};

const MAX_JOURNAL_NOTE_COUNT: usize = 12;
const HELP_TEXT: &str = "Say what you do in your own words: “take the lantern”, “ask her about the key”, “sneak past”, “go \
north, then light the torch”. Shorthand works too: n, s, e, w, x (examine), l (look), i (inventory) and again. Anything \
risky is a d20 plus your bonuses. Half an hour’s rest restores FP; only remedies restore HP. Say “hint” if you \
are stuck, “undo” to take back a turn, and start with “ooc” to ask me something out of character.";

pub(super) fn answer_meta_command(game: &Game, command: MetaCommand) -> String {
    let world = game.get_world();
    let hero = world.get_hero();
    match command {
        MetaCommand::Inventory => describe_inventory(world),
        MetaCommand::Health => {
            let (health, fatigue) =
                (world.get_health().get_name().to_lowercase(), world.get_fatigue().get_name().to_lowercase());
            format!(
                "{} You are {health} ({} of {} HP) and {fatigue} ({} of {} FP).",
                hero.text, world.hp, hero.hp, world.fp, hero.fp
            )
            .trim()
            .into()
        }
        MetaCommand::Spells if hero.spells.is_empty() => format!("You know no {}s.", world.adventure.words.spell),
        MetaCommand::Spells => {
            let spells = hero.spells.iter().map(|key| &world.adventure.spells[key]);
            format!(
                "You know {}.",
                join_with_conjunction(
                    &spells.map(|spell| format!("{} ({} FP)", spell.name, spell.fp)).collect::<Vec<_>>(),
                    "and"
                )
            )
        }
        MetaCommand::Time => format!("It is {}.", world.get_clock()),
        MetaCommand::Objectives => describe_objectives(world),
        MetaCommand::Hint => find_next_hint(game)
            .unwrap_or_else(|| format!("{} Look closely at things, and talk to everyone.", describe_objectives(world))),
        MetaCommand::Map => {
            let place_names: Vec<String> = world
                .adventure
                .places
                .keys()
                .filter_map(|key| world.get_known_place_name(key))
                .map(String::from)
                .collect();
            format!(
                "You have been to {}. Say “go to” and the name of any of them.",
                join_with_conjunction(&place_names, "and")
            )
        }
        MetaCommand::Help => HELP_TEXT.into(),
        MetaCommand::Rule(rule) => RULE_EXPLANATIONS[rule].1.into(),
        MetaCommand::Journal => {
            let notes = game.build_current_journal().notes;
            let latest_notes: Vec<&str> = notes[notes.len().saturating_sub(MAX_JOURNAL_NOTE_COUNT)..]
                .iter()
                .map(|note| note.text.as_str())
                .collect();
            if latest_notes.is_empty() { "Nothing has happened yet.".into() } else { latest_notes.join("\n") }
        }
    }
}

fn describe_inventory(world: &World) -> String {
    let list_item_names = |is_equipped: bool| {
        let items = world.list_hero_items().filter(|(location, _)| (**location != ItemLocation::Pack) == is_equipped);
        let format_item = |(item, count): (&ItemId, usize)| {
            add_indefinite_article(&world.get_item(item).name)
                + &if count > 1 { format!(" (×{count})") } else { String::new() }
        };
        count_occurrences(items.map(|(_, item)| item)).into_iter().map(format_item).collect::<Vec<_>>()
    };
    let mut carried = list_item_names(false);
    if world.arrows > 0 {
        carried.push(world.adventure.words.format_ammunition(world.arrows));
    }
    carried.push(world.adventure.words.format_money(world.gold));
    let carried = join_with_conjunction(&carried, "and");
    let equipped = join_with_conjunction(&list_item_names(true), "and");
    if equipped.is_empty() {
        format!("You carry {carried}.")
    } else {
        format!("You are equipped with {equipped}. You carry {carried}.")
    }
}

fn describe_objectives(world: &World) -> String {
    let objectives: Vec<&str> = world.list_open_objectives().iter().map(|objective| objective.text.as_str()).collect();
    if objectives.is_empty() {
        "Nothing is asked of you.".into()
    } else {
        format!("Still to do: {}", objectives.join(" "))
    }
}

/// The first step of the applicable hint that has not been shown, or else its last step.
fn find_next_hint(game: &Game) -> Option<String> {
    let world = game.get_world();
    let steps = &world.adventure.hints.iter().find(|hint| world.evaluate_condition(&hint.when))?.steps;
    let is_already_shown = |step: &&String| {
        game.get_recent_searchable_turns()
            .iter()
            .flat_map(|turn| turn.iter_visible_passages())
            .any(|passage| passage.text == **step)
    };
    steps.iter().find(|step| !is_already_shown(step)).or(steps.last()).cloned()
}
