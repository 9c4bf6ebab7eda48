//! Rules that both the command executor and the solver's reachability analysis evaluate.
//!
//! They do not depend on the hero's current place, because the solver evaluates them for every place.

use super::{World, WorldFact};
use crate::adventure::{Spell, Stats};
use crate::id::{DeedId, PersonId, PlaceId};
use crate::protocol::Skill;

/// The die of every roll except morale.
pub const CHECK_DIE_SIDES: u8 = 20;
/// An NPC with at least this morale never flees or surrenders.
pub const FEARLESS_MORALE: u16 = 100;
pub(super) const SURPRISE_MODIFIER: i32 = 4;
pub(super) const DARK_STEALTH_MODIFIER: i32 = 4;
/// An upper bound on the bonus from an NPC's regard.
const MAX_SOCIAL_MODIFIER: i32 = 4;

/// Returns whether a check with `attempted` can use a DC that the author gave for `listed`.
pub fn can_substitute_for_skill(attempted: Skill, listed: Skill) -> bool {
    attempted == listed || (attempted.is_search() && listed.is_search())
}

/// Returns the roll total that hits a foe with `stats`.
pub fn get_roll_needed_to_hit(stats: Stats, is_ranged: bool) -> u16 {
    if is_ranged { stats.agility } else { stats.fight }
}

impl World {
    pub fn can_afford_spell(&self, spell: &Spell) -> bool {
        self.fp >= spell.fp.into()
    }

    /// Returns the hero's own bonus for `skill`, without items, effects or the situation.
    pub fn get_base_skill_bonus(&self, skill: Skill) -> i32 {
        self.get_hero().skills.get(&skill).copied().map_or(0, i32::from)
    }

    /// Returns whether `npc` buys items while not hostile.
    pub fn is_trader(&self, npc: &PersonId) -> bool {
        !self.get_npc(npc).sells.is_empty()
    }

    /// Returns whether the custom action `action` of `place` has been performed and does not repeat.
    pub fn is_custom_action_exhausted(&self, place: &PlaceId, action: &DeedId) -> bool {
        !self.adventure.places[place].deeds[action].repeat
            && self.has_fact(&WorldFact::Did { place: place.clone(), deed: action.clone() })
    }

    /// Returns whether the hero notices `person` without light. `is_guard` is whether `person` guards an exit there.
    pub fn is_visible_in_darkness(&self, person: &PersonId, is_guard: bool) -> bool {
        is_guard || self.get_npc_state(person).hostile || self.has_fact(&WorldFact::Met(person.clone()))
    }

    /// Returns an upper bound on what items, spells, afflictions and the situation can add to a roll of `skill`.
    pub fn compute_max_skill_bonus(&self, skill: Skill) -> i32 {
        let situational_bonus = match skill {
            Skill::Stealth => DARK_STEALTH_MODIFIER,
            Skill::Fight => SURPRISE_MODIFIER,
            _ if skill.is_social() => MAX_SOCIAL_MODIFIER,
            _ => 0,
        };
        let adventure = &self.adventure;
        let items = adventure.items.values().flat_map(|item| &item.status).map(|status| &status.bonus);
        let spells = adventure.spells.values().map(|spell| &spell.bonus);
        let afflictions = adventure.afflictions.values().map(|affliction| &affliction.bonus);
        let bonuses = items.chain(spells).chain(afflictions).filter_map(|bonuses| bonuses.get(&skill));
        bonuses.map(|bonus| i32::from(*bonus).max(0)).fold(situational_bonus, i32::saturating_add)
    }
}
