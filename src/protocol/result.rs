//! The results of actions, and the exact strings that the protocol uses for them.

use serde::{Deserialize, Serialize};

use crate::id::PersonId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionResult {
    /// The hero attacked `target`.
    Attack {
        target: PersonId,
        hit: bool,
        fate: FoeReaction,
    },
    InvalidTarget(PersonId),
    /// `attacker` attacked first. `answer` is the counterattack, and is `None` if the hero was busy or is dead.
    Attacked {
        attacker: PersonId,
        defence: DefenceResult,
        answer: Option<StrikeResult>,
    },
    InvalidAttacker(PersonId),
    Spell {
        target: Option<PersonId>,
        result: SpellResult,
    },
    Attempt(bool),
    Carry(bool),
    NotEnoughArrows,
    NotEnoughGold,
    Name(String),
}

/// What a foe does after being attacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FoeReaction {
    Died,
    Fled,
    Surrendered,
    StruckBack(DefenceResult),
}

/// The result of an attack on the hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefenceResult {
    Defended,
    Resisted,
    Hit,
    Dead,
}

/// The result of an attack by the hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StrikeResult {
    Killed,
    Landed,
    Missed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpellResult {
    Success,
    Killed,
    Unaffected,
    Failure,
    Invalid,
    NotEnoughFp,
}

impl ActionResult {
    /// Returns the name of the field of the state JSON that holds this result.
    pub fn get_state_json_field_name(&self) -> &'static str {
        match self {
            ActionResult::Attack { .. } | ActionResult::InvalidTarget(_) => "attack_result?",
            ActionResult::Attacked { .. } | ActionResult::InvalidAttacker(_) => "attacked_result?",
            ActionResult::Spell { .. } => "spell_result?",
            ActionResult::Attempt(_) => "attempt_result?",
            ActionResult::Carry(_) => "carry_result?",
            ActionResult::NotEnoughArrows => "arrows_result?",
            ActionResult::NotEnoughGold => "gold_result?",
            ActionResult::Name(_) => "revealed_name?",
        }
    }

    /// Returns the NPC under whose key the result is listed when its field has several results.
    pub fn get_subject_npc_key(&self) -> Option<&PersonId> {
        match self {
            ActionResult::Attack { target: name, .. }
            | ActionResult::Attacked { attacker: name, .. }
            | ActionResult::InvalidTarget(name)
            | ActionResult::InvalidAttacker(name) => Some(name),
            ActionResult::Spell { target, .. } => target.as_ref(),
            ActionResult::Attempt(_)
            | ActionResult::Carry(_)
            | ActionResult::NotEnoughArrows
            | ActionResult::NotEnoughGold
            | ActionResult::Name(_) => None,
        }
    }

    pub fn to_wire_string(&self) -> String {
        match self {
            ActionResult::Attack { fate: FoeReaction::StruckBack(DefenceResult::Dead), .. }
            | ActionResult::Attacked { defence: DefenceResult::Dead, .. } => {
                DefenceResult::Dead.to_wire_string().into()
            }
            ActionResult::Attack { hit, fate, .. } => {
                let miss_prefix = if *hit { "" } else { "PC missed, " };
                match fate {
                    FoeReaction::Died => "Target dead".into(),
                    FoeReaction::Fled => format!("{miss_prefix}Target fled"),
                    FoeReaction::Surrendered => format!("{miss_prefix}Target surrendered"),
                    FoeReaction::StruckBack(defence) => {
                        format!("{miss_prefix}{}, Target survived", defence.to_wire_string())
                    }
                }
            }
            ActionResult::Attacked { defence, answer, .. } => {
                let answer = match answer {
                    Some(StrikeResult::Killed) => "Attacker dead",
                    Some(StrikeResult::Landed) | None => "Attacker survives",
                    Some(StrikeResult::Missed) => "PC missed",
                };
                format!("{}, {answer}", defence.to_wire_string())
            }
            ActionResult::InvalidTarget(_) => "Invalid target".into(),
            ActionResult::InvalidAttacker(_) => "Invalid attacker".into(),
            ActionResult::Spell { result, .. } => result.to_wire_string().into(),
            ActionResult::Attempt(true) => "Success".into(),
            ActionResult::Attempt(false) => "Failure".into(),
            ActionResult::Carry(true) => "ACK".into(),
            ActionResult::Carry(false) => "NACK".into(),
            ActionResult::NotEnoughArrows => "NotEnoughArrows".into(),
            ActionResult::NotEnoughGold => "NotEnoughGold".into(),
            ActionResult::Name(name) => name.clone(),
        }
    }
}

impl DefenceResult {
    fn to_wire_string(self) -> &'static str {
        match self {
            DefenceResult::Defended => "PC defended",
            DefenceResult::Resisted => "PC resisted",
            DefenceResult::Hit => "PC hit",
            DefenceResult::Dead => "PC dead",
        }
    }
}

impl SpellResult {
    fn to_wire_string(self) -> &'static str {
        match self {
            SpellResult::Success => "Success",
            SpellResult::Killed => "Success target dead",
            SpellResult::Unaffected => "Success target unaffected",
            SpellResult::Failure => "Failure",
            SpellResult::Invalid => "Invalid",
            SpellResult::NotEnoughFp => "NotEnoughFP",
        }
    }
}
