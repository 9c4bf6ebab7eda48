//! Computes the modifiers of a roll, each with the label that the roll summary shows.

use super::shared_queries::DARK_STEALTH_MODIFIER;
use super::{EffectOrigin, ItemLocation, RollModifier, World};
use crate::adventure::{Armor, Item, SkillMap, Slot};
use crate::id::ItemId;
use crate::protocol::Skill;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Healthy,
    Wounded,
    Critical,
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fatigue {
    Fresh,
    Tired,
    Exhausted,
}

impl Health {
    pub fn get_name(self) -> &'static str {
        match self {
            Health::Healthy => "Healthy",
            Health::Wounded => "Wounded",
            Health::Critical => "Critical",
            Health::Dead => "Dead",
        }
    }
}

impl Fatigue {
    pub fn get_name(self) -> &'static str {
        match self {
            Fatigue::Fresh => "Fresh",
            Fatigue::Tired => "Tired",
            Fatigue::Exhausted => "Exhausted",
        }
    }
}

impl World {
    pub fn get_health(&self) -> Health {
        let maximum = i32::from(self.get_hero().hp);
        match self.hp {
            0 => Health::Dead,
            hp if hp * 4 <= maximum => Health::Critical,
            hp if hp * 4 <= maximum * 3 => Health::Wounded,
            _ => Health::Healthy,
        }
    }

    pub fn get_fatigue(&self) -> Fatigue {
        let maximum = i32::from(self.get_hero().fp);
        match self.fp {
            fp if fp * 3 >= maximum * 2 => Fatigue::Fresh,
            fp if fp * 4 >= maximum => Fatigue::Tired,
            _ => Fatigue::Exhausted,
        }
    }

    pub fn get_worn_armor(&self) -> Option<Armor> {
        self.get_item(self.get_equipped_item(Slot::Armor)?).armor
    }

    /// Lists the items whose status applies: equipped items, and pack items that have no slot. Duplicates count once.
    pub fn list_items_with_active_status_effect(&self) -> Vec<(&ItemLocation, &Item)> {
        let mut active_items: Vec<(&ItemLocation, &ItemId)> = Vec::new();
        for (location, key) in self.list_hero_items() {
            let item = self.get_item(key);
            if item.status.is_some()
                && (*location != ItemLocation::Pack || item.get_slot().is_none())
                && active_items.iter().all(|(_, active_key)| *active_key != key)
            {
                active_items.push((location, key));
            }
        }
        active_items.into_iter().map(|(location, key)| (location, self.get_item(key))).collect()
    }

    pub(super) fn list_skill_roll_modifiers(&self, skill: Skill) -> Vec<RollModifier> {
        let get_bonus = |bonuses: &SkillMap| bonuses.get(&skill).copied().map_or(0, i32::from);
        let mut modifiers = vec![RollModifier::new(skill.get_name(), self.get_base_skill_bonus(skill))];
        modifiers.extend(self.get_equipment_modifier(skill));
        for (_, item) in self.list_items_with_active_status_effect() {
            if let Some(status) = &item.status {
                modifiers.push(RollModifier::new(item.name.as_str(), get_bonus(&status.bonus)));
            }
        }
        for effect in &self.effects {
            let amount = match &effect.origin {
                EffectOrigin::Spell(spell) => get_bonus(&self.adventure.spells[spell].bonus),
                EffectOrigin::Affliction(affliction) => get_bonus(&self.adventure.afflictions[affliction].bonus),
                EffectOrigin::Light(_) => 0,
            };
            modifiers.push(RollModifier::new(self.get_effect_name(&effect.origin), amount));
        }
        modifiers.extend(self.list_situational_modifiers(skill));
        modifiers
    }

    fn get_equipment_modifier(&self, skill: Skill) -> Option<RollModifier> {
        let select_by_armor = |light, medium, heavy| {
            let amount = match self.get_worn_armor()? {
                Armor::Light => light,
                Armor::Medium => medium,
                Armor::Heavy => heavy,
            };
            Some(RollModifier::new("armor", amount))
        };
        match skill {
            // A ranged weapon needs both hands, so the shield does not apply.
            Skill::Defend if !self.get_equipped_weapon().is_some_and(Item::is_ranged) => {
                let shield = self.get_item(self.get_equipped_item(Slot::LeftHand)?);
                Some(RollModifier::new(&shield.name, shield.shield?.into()))
            }
            Skill::Resist => select_by_armor(1, 2, 4),
            Skill::Stealth | Skill::Acrobatics => select_by_armor(0, -1, -3),
            _ => None,
        }
    }

    fn list_situational_modifiers(&self, skill: Skill) -> [RollModifier; 4] {
        use Skill::*;
        let dark = match skill {
            _ if self.has_light_to_see() => 0,
            Stealth => DARK_STEALTH_MODIFIER,
            Fight | Perception | Investigation | Lockpicking | Acrobatics | Medicine | Survival => -4,
            _ => 0,
        };
        let wounds = match (self.get_health(), skill) {
            (Health::Wounded, Athletics | Acrobatics) => -1,
            (Health::Critical, Athletics | Acrobatics | Stealth | Fight) => -2,
            _ => 0,
        };
        let fatigue = match (self.get_fatigue(), skill) {
            (Fatigue::Tired, Arcana | Athletics | Acrobatics) | (Fatigue::Exhausted, Fight) => -1,
            (Fatigue::Exhausted, Arcana | Athletics | Acrobatics) => -2,
            _ => 0,
        };
        let engaged = match skill {
            _ if !self.is_engaged() => 0,
            Fight if self.get_equipped_weapon().is_some_and(Item::is_ranged) && !self.get_hero().point_blank => -4,
            Stealth => -4,
            _ if Skill::CHECKS.contains(&skill) => -2,
            _ => 0,
        };
        [
            RollModifier::new("dark", dark),
            RollModifier::new("wounded", wounds),
            RollModifier::new("tired", fatigue),
            RollModifier::new("engaged", engaged),
        ]
    }
}
