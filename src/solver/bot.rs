//! A naive automated player, for measuring difficulty.
//!
//! It sees only what a player sees, explores the nearest unvisited place, fights whatever blocks it, and never undoes,
//! trades or sneaks. It interprets no clue. When nothing is left to explore, it runs fallback rounds: it searches, asks
//! names and persuades in every place, and only in the last round performs an action that ends the game.

use std::collections::{BTreeMap, BTreeSet};

use super::simulation::{is_game_over, play_turn, start_game};
use super::tactics::{choose_attack_command, choose_equip_command, choose_heal_command};
use crate::adventure::{Item, Lock};
use crate::graph_search::search_breadth_first;
use crate::id::{DeedId, ItemId, PlaceId, SceneryId};
use crate::protocol::{Command, Outcome, Skill};
use crate::rules::{Barrier, Dice, ItemLocation, World, WorldFact};

const FALLBACK_ROUND_COUNT: usize = 4;
const MAX_TURNS_PER_PLACE: usize = 60;

pub struct BotGameResult {
    /// `None` if the bot ran out of commands or turns.
    pub outcome: Option<Outcome>,
    pub turn_count: usize,
}

/// Plays a new `world` with the bot until the game or its first chapter ends.
pub fn run_bot_game(world: World, dice: &dyn Dice) -> BotGameResult {
    let mut world = start_game(world, dice);
    let mut bot = Bot::default();
    let mut turn_count = 0;
    while !is_game_over(&world) && turn_count < MAX_TURNS_PER_PLACE * world.adventure.places.len() {
        let Some(command) = bot.choose_command(&world) else { break };
        play_turn(&mut world, &command.into(), dice);
        turn_count += 1;
    }
    BotGameResult {
        outcome: world.ended.or(world.has_completed_required_objectives().then_some(Outcome::Victory)),
        turn_count,
    }
}

#[derive(Debug, Default)]
pub struct Bot {
    /// The exits, as source and destination, that had a barrier when the bot last saw them.
    blocked_exits: BTreeSet<(PlaceId, PlaceId)>,
    /// A place is revisited when the world has gained facts, because they may enable an action there.
    fact_count_at_last_visit: BTreeMap<PlaceId, usize>,
    discarded_items: BTreeSet<ItemId>,
    fallback_progress: BTreeMap<PlaceId, FallbackProgress>,
}

/// The state of the fallback rounds in one place.
#[derive(Debug, Default)]
struct FallbackProgress {
    completed_round_count: usize,
    /// The commands already tried in the current round.
    tried_commands: Vec<Command>,
}

/// When the pack is full, the bot drops an item of the greatest variant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DropPriority {
    /// A light, or an item with no price, which the story may need.
    PossiblyRequired,
    /// A consumable, or an item with a status bonus.
    Supply,
    SpareEquipment,
    /// An item with a price and no use.
    Treasure,
}

impl DropPriority {
    fn from_item(item: &Item) -> DropPriority {
        if item.consume.is_some() || item.status.is_some() {
            DropPriority::Supply
        } else if item.value.is_none() || item.light.is_some() {
            DropPriority::PossiblyRequired
        } else if item.get_slot().is_some() {
            DropPriority::SpareEquipment
        } else {
            DropPriority::Treasure
        }
    }
}

impl Bot {
    pub fn choose_command(&mut self, world: &World) -> Option<Command> {
        let local_command = choose_heal_command(world)
            .or_else(|| world.list_present_hostile_npcs().next().map(|foe| choose_attack_command(world, foe)))
            .or_else(|| self.choose_current_place_command(world));
        if local_command.is_some() {
            return local_command;
        }
        let fact_count = world.list_facts().count();
        self.fact_count_at_last_visit.insert(world.current_place.clone(), fact_count);
        for (to, exit) in world.list_visible_exits() {
            let edge = (world.current_place.clone(), to.clone());
            match world.find_exit_barrier(to, exit) {
                Some(Barrier::Guard(guard)) if world.get_npc(guard).spared.is_none() => {
                    return Some(choose_attack_command(world, guard));
                }
                Some(_) => self.blocked_exits.insert(edge),
                None => self.blocked_exits.remove(&edge),
            };
        }
        self.choose_exploration_command(world, fact_count).or_else(|| self.choose_fallback_command(world))
    }

    fn choose_exploration_command(&self, world: &World, fact_count: usize) -> Option<Command> {
        let is_unvisited = |place: &PlaceId| world.get_known_place_name(place).is_none();
        let needs_revisit =
            |place: &PlaceId| self.fact_count_at_last_visit.get(place).is_none_or(|count| *count < fact_count);
        let has_forceable_lock = |place: &PlaceId| {
            self.blocked_exits.iter().any(|(from, to)| from == place && can_force_lock(world, from, to))
        };
        self.choose_move_toward(world, &is_unvisited)
            .or_else(|| choose_unlock_skill_check(world))
            .or_else(|| self.choose_move_toward(world, &needs_revisit))
            .or_else(|| self.choose_move_toward(world, &has_forceable_lock))
            .or_else(|| self.choose_fallback_move(world))
    }

    /// Returns the first move toward the nearest other place that `is_goal` accepts, through visited places only.
    fn choose_move_toward(&self, world: &World, is_goal: &dyn Fn(&PlaceId) -> bool) -> Option<Command> {
        let start = &world.current_place;
        let is_passable = |from: &PlaceId, to: &PlaceId| {
            !self.blocked_exits.contains(&(from.clone(), to.clone()))
                || (from != start && world.find_lock_between(from, to).is_some_and(|lock| world.has_key_for_lock(lock)))
        };
        let tree = search_breadth_first(&[start], &|place| place != start && is_goal(place), &|from| {
            if from != start && world.get_known_place_name(from).is_none() {
                return Vec::new();
            }
            world.list_exits_from(from).map(|(to, _)| to).filter(|to| is_passable(from, to)).collect()
        });
        let next_place = *tree.get_goal_path()?.first()?;
        Some(Command::Move(next_place.clone()))
    }

    /// Moves toward a place that has completed fewer fallback rounds than the current place.
    fn choose_fallback_move(&self, world: &World) -> Option<Command> {
        let count_rounds =
            |place: &PlaceId| self.fallback_progress.get(place).map_or(0, |progress| progress.completed_round_count);
        let last_round = count_rounds(&world.current_place).min(FALLBACK_ROUND_COUNT);
        (1..=last_round).find_map(|round| self.choose_move_toward(world, &|place| count_rounds(place) < round))
    }

    /// Returns the next command of the fallback round in the current place. A search ends each round.
    fn choose_fallback_command(&mut self, world: &World) -> Option<Command> {
        let progress = self.fallback_progress.entry(world.current_place.clone()).or_default();
        let round = progress.completed_round_count + 1;
        if round > FALLBACK_ROUND_COUNT {
            return None;
        }
        let mut candidates = Vec::new();
        for person in world.list_present_npcs() {
            if world.get_known_npc_name(person).is_none() {
                candidates.push(Command::Reveal(person.clone()));
            }
            if !world.get_npc_state(person).swayed {
                candidates.push(Command::create_skill_check(Skill::Persuade, Some(person.into())));
            }
            candidates.push(Command::create_skill_check(Skill::Insight, Some(person.into())));
        }
        for (key, action) in world.list_custom_actions() {
            if world.can_perform_custom_action(action) && (round == FALLBACK_ROUND_COUNT || !action.is_game_ending()) {
                candidates.push(Command::Do(key.clone()));
            }
        }
        if let Some(command) = candidates.into_iter().find(|command| !progress.tried_commands.contains(command)) {
            progress.tried_commands.push(command.clone());
            return Some(command);
        }
        progress.completed_round_count = round;
        progress.tried_commands.clear();
        Some(Command::create_skill_check(Skill::Perception, None))
    }

    /// Chooses among the actions that the page would suggest in the current place.
    fn choose_current_place_command(&mut self, world: &World) -> Option<Command> {
        choose_light_command(world)
            .or_else(|| choose_custom_action(world))
            .or_else(|| self.choose_pickup_command(world))
            .or_else(|| choose_equip_command(world))
            .or_else(|| choose_look_command(world))
            .or_else(|| choose_open_command(world))
            .or_else(|| choose_talk_command(world))
            .or_else(|| choose_gift_command(world))
    }

    /// Takes an item from the floor, or first drops a less useful one to free capacity.
    fn choose_pickup_command(&mut self, world: &World) -> Option<Command> {
        let get_drop_priority = |item: &ItemId| DropPriority::from_item(world.get_item(item));
        for item in world.list_floor_items() {
            if self.discarded_items.contains(item) {
                continue;
            }
            if world.has_pack_capacity_for(item) {
                return Some(Command::Take(item.clone()));
            }
            let candidates = world.list_pack_items(world.get_item(item).heavy).chain([item]);
            let least_useful = candidates.max_by_key(|candidate| get_drop_priority(candidate))?;
            // A dropped supply is not marked as discarded, so the bot can pick it up again later.
            if least_useful == item || get_drop_priority(least_useful) != DropPriority::Supply {
                self.discarded_items.insert(least_useful.clone());
            }
            if least_useful != item {
                return Some(Command::Drop { item: least_useful.clone(), to: None });
            }
        }
        None
    }
}

fn choose_light_command(world: &World) -> Option<Command> {
    if world.has_light_to_see() {
        return None;
    }
    let (_, item) = world.list_hero_items().find(|(_, item)| world.get_remaining_fuel_minutes(item) > 0)?;
    Some(Command::Light { item: item.clone(), minutes: None })
}

/// Chooses a custom action that has never been performed and does not end the game.
fn choose_custom_action(world: &World) -> Option<Command> {
    let is_new =
        |key: &DeedId| !world.has_fact(&WorldFact::Did { place: world.current_place.clone(), deed: key.clone() });
    let mut actions = world.list_custom_actions();
    let (key, _) = actions
        .find(|(key, action)| is_new(key) && world.can_perform_custom_action(action) && !action.is_game_ending())?;
    Some(Command::Do(key.clone()))
}

fn choose_look_command(world: &World) -> Option<Command> {
    let is_examined = |key: &SceneryId| {
        world.has_fact(&WorldFact::Examined { place: world.current_place.clone(), scenery: key.clone() })
    };
    let (key, _) = world.list_visible_scenery().find(|(key, _)| !is_examined(key))?;
    Some(Command::Look(Some(key.into())))
}

fn choose_open_command(world: &World) -> Option<Command> {
    let (key, _) = world.list_closed_containers().find(|(_, container)| world.can_open_container(container))?;
    Some(Command::create_open_container_command(key))
}

fn choose_talk_command(world: &World) -> Option<Command> {
    for person in world.list_present_npcs() {
        for (topic, _) in world.list_available_topics(person) {
            if !world.has_fact(&WorldFact::Heard { person: person.clone(), topic: topic.clone() }) {
                return Some(Command::Talk { person: person.clone(), topic: Some(topic.clone()) });
            }
        }
    }
    None
}

/// Gives an item that some condition expects. The page marks those gifts, so a player knows them too.
fn choose_gift_command(world: &World) -> Option<Command> {
    for person in world.list_present_npcs().filter(|person| !world.get_npc_state(person).defeated) {
        for item in world.list_items_at(&ItemLocation::Pack) {
            if world.get_victory_requirements().is_expected_gift(person, item)
                && !world.has_fact(&WorldFact::Gave { person: person.clone(), item: item.clone() })
            {
                return Some(Command::Drop { item: item.clone(), to: Some(person.clone()) });
            }
        }
    }
    None
}

fn can_force_lock(world: &World, from: &PlaceId, to: &PlaceId) -> bool {
    world.find_lock_between(from, to).is_some_and(Lock::can_open_with_skill_check)
}

/// Chooses the check against a lock in the current place with the best margin of skill bonus over DC.
fn choose_unlock_skill_check(world: &World) -> Option<Command> {
    let attempts =
        world.list_locked_exits_and_containers().flat_map(|target| Lock::SKILLS.map(|skill| (target.clone(), skill)));
    let margins = attempts.filter_map(|(target, skill)| {
        let bonus = world.get_hero().skills.get(&skill).unwrap_or(&0);
        Some((bonus - world.find_lock(&target)?.get_dc(skill)?, skill, target))
    });
    margins.max().map(|(_, skill, target)| Command::create_skill_check(skill, Some(target)))
}
