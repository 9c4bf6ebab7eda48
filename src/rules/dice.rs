//! Dice whose result depends only on the seed, the action, the target and the attempt, so that undo cannot reroll.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::id::EntityId;
use crate::protocol::Skill;

pub trait Dice {
    /// Returns a value from 1 to `sides` for attempt number `attempt` at the action and target that `key` identifies.
    fn roll_die(&self, key: &str, attempt: u32, sides: u32) -> u32;
}

#[derive(Clone, Copy, Debug)]
pub struct SeededDice(pub u64);

impl Dice for SeededDice {
    fn roll_die(&self, key: &str, attempt: u32, sides: u32) -> u32 {
        // FNV-1a, because the standard hasher may change between compilers.
        let bytes = self.0.to_le_bytes().into_iter().chain(attempt.to_le_bytes()).chain(key.bytes());
        let hash =
            bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        // Scaling 64 bits leaves a bias of under one part in 10^17.
        let draw = Pcg32::seed_from_u64(hash).next_u64();
        1 + ((u128::from(draw) * u128::from(sides)) >> 64) as u32
    }
}

/// One recorded roll, with its modifiers and the number that it is compared against.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub step: RollKind,
    /// The key of the NPC, place, exit, spell or item that the roll is for.
    pub subject: EntityId,
    pub face: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<RollModifier>,
    pub against: i32,
}

/// One term that is added to a roll. Saves store it as `[label, amount]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(String, i32)", into = "(String, i32)")]
pub struct RollModifier {
    pub label: String,
    pub amount: i32,
}

impl RollModifier {
    pub fn new(label: impl Into<String>, amount: i32) -> RollModifier {
        RollModifier { label: label.into(), amount }
    }
}

impl From<(String, i32)> for RollModifier {
    fn from((label, amount): (String, i32)) -> RollModifier {
        RollModifier { label, amount }
    }
}

impl From<RollModifier> for (String, i32) {
    fn from(modifier: RollModifier) -> (String, i32) {
        (modifier.label, modifier.amount)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RollKind {
    Hit,
    Wound,
    /// The foe's morale check. A success for the hero means that the foe flees or surrenders.
    Morale,
    Defend,
    Resist,
    Cast,
    Heal,
    Check(Skill),
}

impl RollKind {
    pub fn get_name(self) -> &'static str {
        match self {
            RollKind::Hit => "hit",
            RollKind::Wound => "wound",
            RollKind::Morale => "morale",
            RollKind::Defend => "defend",
            RollKind::Resist => "resist",
            RollKind::Cast => "cast",
            RollKind::Heal => "heal",
            RollKind::Check(skill) => skill.get_name(),
        }
    }

    pub(super) fn build_roll_key(self, subject: &str) -> String {
        format!("{}:{subject}", self.get_name())
    }
}

impl Roll {
    pub fn get_total(&self) -> i32 {
        self.face + self.modifiers.iter().map(|modifier| modifier.amount).sum::<i32>()
    }

    pub fn is_success(&self) -> bool {
        if self.step == RollKind::Morale { self.get_total() > self.against } else { self.get_total() >= self.against }
    }

    /// Returns the probability of success, in percent, for a d20 with these modifiers.
    pub fn get_success_chance_percent(&self) -> i32 {
        let min_face = self.against - (self.get_total() - self.face);
        (21 - min_face).clamp(0, 20) * 5
    }
}
