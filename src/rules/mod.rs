//! The game rules. [`preview_command`] turns a command into events or a refusal, and [`apply_event`] applies an event
//! to the world and cannot fail. [`execute_batch`] executes a whole wire object. `docs/rules.md` lists the numbers.

mod apply;
mod author_commands;
mod authorization;
mod batch;
mod check_effects;
mod combat;
mod conditions;
mod containers;
mod dice;
mod dispatch;
mod entity_creation;
pub mod entity_matcher;
mod event;
mod executor;
mod interaction;
mod inventory;
mod magic;
mod modifiers;
mod movement;
pub mod name_resolution;
mod objectives;
mod refusal;
mod refusal_text;
mod shared_queries;
mod skill_checks;
mod source;
pub mod stat_scaling;
mod time;
mod trade;
mod trigger_index;
mod trigger_scheduling;
mod triggers;
mod victory_requirements;
mod visibility;
mod world;

pub use apply::apply_event;
pub use batch::{
    BatchResult, RefusedCommand, execute_batch, preview_adventure_update, preview_batch, preview_game_start,
};
pub use dice::{Dice, Roll, RollKind, RollModifier, SeededDice};
pub use dispatch::preview_command;
pub use entity_creation::is_valid_prop_name;
pub use event::{
    ChangeCause, Effect, EffectOrigin, Event, ItemLocation, NpcChange, Observation, Resource, SecretOwner, WorldFact,
};
pub use modifiers::{Fatigue, Health};
pub use movement::Barrier;
pub use objectives::KnownObjective;
pub use refusal::{Refusal, RefusalReason};
pub use shared_queries::{CHECK_DIE_SIDES, FEARLESS_MORALE, can_substitute_for_skill, get_roll_needed_to_hit};
pub use source::CommandSource;
pub use time::{FULL_REST_MINUTES, MIN_REST_MINUTES};
pub use victory_requirements::VictoryRequirements;
pub use world::{NpcState, ResourceLevel, World};
