//! Generates the hero, items and traders. Stats are the same in every genre, which supplies only names and text.

use super::chapter_builder::ChapterBuilder;
use super::genre::ItemTemplate;
use super::{Archetype, Difficulty, Length, WorldOptions};
use crate::adventure::{Armor, ConsumeEffect, DiceRoll, Hero, Item, ItemStatus, SkillMap, Slot, Spell};
use crate::id::{ItemId, PlaceId, SpellId};
use crate::protocol::Skill;
use crate::protocol::Skill::*;
use crate::rules::stat_scaling;

const HERO_KEY: &str = "hero";
const AMMUNITION_PER_BUNDLE: u16 = 10;
const CHARMS: [(Skill, &str); 5] = [
    (Defend, "Blows miss you more often while you carry it."),
    (Fight, "Your aim is truer while you carry it."),
    (Wound, "Your blows bite deeper while you carry it."),
    (Resist, "You take a blow better while you carry it."),
    (Perception, "You notice more while you carry it."),
];

impl ChapterBuilder<'_> {
    /// Creates the hero in the first chapter, and raises its stats in each later one.
    pub fn create_or_level_up_hero(&mut self) {
        if let Some(hero) = self.adventure.heroes.get_mut(HERO_KEY) {
            hero.hp = hero.hp.saturating_add(4);
            for skill in [Fight, Defend, Arcana] {
                *hero.skills.entry(skill).or_default() += 1;
            }
            return;
        }
        let options = self.options;
        let template = self.genre.get_hero_template(options.archetype);
        let name = if options.name.is_empty() { &template.name } else { &options.name };
        let hp = get_starting_hp(options);
        let mut hero = Hero {
            name: name.clone(),
            text: format!("{} {}", template.text, options.backstory).trim().into(),
            hp,
            fp: 8,
            gold: 15,
            items: vec![self.add_healing_item(0), self.add_light_source_item()],
            max_light: Some(12),
            ..Hero::default()
        };
        if options.difficulty == Difficulty::Easy {
            hero.items.push(self.add_healing_item(0));
        }
        let is_marksman = template.kind == Archetype::Marksman;
        hero.equipment
            .insert(Slot::RightHand, self.add_item(&template.weapon, stat_scaling::create_weapon(0, is_marksman)));
        let armor = if template.kind == Archetype::Fighter { Armor::Medium } else { Armor::Light };
        hero.equipment.insert(Slot::Armor, self.add_item(&template.armor, stat_scaling::create_armor(armor)));
        let skills: &[(Skill, i16)] = match template.kind {
            Archetype::Fighter => {
                hero.equipment.insert(
                    Slot::LeftHand,
                    self.add_item(&template.shield, Item { shield: Some(2), ..Item::default() }),
                );
                &[(Fight, 5), (Athletics, 4), (Intimidate, 3), (Survival, 2), (Perception, 1)]
            }
            Archetype::Marksman => {
                hero.arrows = 2 * AMMUNITION_PER_BUNDLE;
                hero.point_blank = true;
                hero.items.push(self.add_item(&template.sidearm, stat_scaling::create_weapon(0, false)));
                &[(Fight, 4), (Defend, 3), (Stealth, 5), (Lockpicking, 5), (Perception, 3), (Acrobatics, 3)]
            }
            Archetype::Adept => {
                hero.fp = 14;
                hero.spells = self.add_spells(&template.attack, &template.ward);
                &[
                    (Fight, 4),
                    (Defend, 3),
                    (Arcana, 5),
                    (Persuade, 5),
                    (Deception, 4),
                    (Insight, 4),
                    (Lockpicking, 2),
                    (Perception, 2),
                ]
            }
        };
        hero.skills = skills.iter().copied().collect();
        self.adventure.heroes.insert(HERO_KEY.into(), hero);
    }

    fn add_spells(&mut self, attack: &ItemTemplate, ward: &ItemTemplate) -> Vec<SpellId> {
        let create_spell = |template: &ItemTemplate| Spell {
            name: template.name.clone(),
            aka: template.aka.clone(),
            text: template.text.clone(),
            ..Spell::default()
        };
        let damage = Some(DiceRoll { count: 1, sides: 6, plus: 0 });
        let effect = Some("WARDED".into());
        let bonus = SkillMap::from([(Defend, 4)]);
        let spells = &mut self.adventure.spells;
        spells.insert("power1".into(), Spell { fp: 3, dc: 12, damage, ..create_spell(attack) });
        spells.insert("power2".into(), Spell { fp: 2, dc: 9, effect, minutes: Some(20), bonus, ..create_spell(ward) });
        spells.keys().cloned().collect()
    }

    pub fn add_healing_item(&mut self, region_index: usize) -> ItemId {
        let remedies = &self.genre.gear.remedies;
        let grade = (region_index / 2).min(remedies.len() - 1);
        self.insert_item(
            format!("remedy{}", grade + 1).into(),
            &remedies[grade],
            stat_scaling::create_healing_item(grade as u16),
        )
    }

    pub fn add_light_source_item(&mut self) -> ItemId {
        self.insert_item("light1".into(), &self.genre.gear.lights[0], stat_scaling::create_light_source())
    }

    /// Adds the consumable that the hero's archetype needs: ammunition, an FP tonic, or `None` for a fighter.
    pub fn add_archetype_consumable(&mut self) -> Option<ItemId> {
        let gear = &self.genre.gear;
        let consume =
            Some(ConsumeEffect { fp: Some(DiceRoll { count: 0, sides: 1, plus: 6 }), ..ConsumeEffect::default() });
        let (template, stats) = match self.options.archetype {
            Archetype::Fighter => return None,
            Archetype::Marksman => {
                (&gear.ammunition[0], Item { arrows: Some(AMMUNITION_PER_BUNDLE), ..Item::default() })
            }
            Archetype::Adept => (&gear.tonics[0], Item { consume, ..Item::default() }),
        };
        Some(self.insert_item("supplies1".into(), template, Item { value: Some(6), ..stats }))
    }

    /// Adds a weapon one grade above what the hero is likely to have in the region at the global `region_index`.
    pub fn add_weapon(&mut self, region_index: usize) -> ItemId {
        let is_ranged = self.options.archetype == Archetype::Marksman;
        let weapons = if is_ranged { &self.genre.gear.ranged } else { &self.genre.gear.weapons };
        let grade = region_index / 2;
        let mut template = weapons[grade.min(weapons.len() - 1)].clone();
        if let Some(excess_grade) = grade.checked_sub(weapons.len()) {
            template.name += &format!(" +{}", excess_grade + 1);
        }
        self.insert_item(
            format!("weapon{}", grade + 1).into(),
            &template,
            stat_scaling::create_weapon(grade as u16 + 1, is_ranged),
        )
    }

    pub fn add_armor(&mut self) -> ItemId {
        let armors = &self.genre.gear.armors;
        match self.options.archetype {
            Archetype::Fighter => {
                self.insert_item("armor2".into(), &armors[armors.len() - 1], stat_scaling::create_armor(Armor::Heavy))
            }
            _ => self.insert_item("armor1".into(), &armors[0], stat_scaling::create_armor(Armor::Medium)),
        }
    }

    pub fn add_skill_bonus_item(&mut self, region_index: usize) -> ItemId {
        let index = *self.rng.get_shuffled_entry("charms", &[0, 1, 2, 3, 4], region_index);
        let charms = &self.genre.gear.charms;
        let index = index % charms.len();
        let (skill, text) = CHARMS[index];
        let status =
            Some(ItemStatus { key: format!("CHARM_{}", index + 1), text: text.into(), bonus: [(skill, 1)].into() });
        self.insert_item(format!("charm{}", index + 1).into(), &charms[index], Item { status, ..Item::default() })
    }

    pub fn add_treasure(&mut self, danger: u16) -> ItemId {
        let template = self.rng.draw_without_replacement("treasures", &self.genre.gear.treasures);
        self.add_item(template, stat_scaling::create_treasure(danger))
    }

    pub fn add_villain_weakness_item(&mut self) -> ItemId {
        let text = "You fight better while you carry it.".into();
        let status = Some(ItemStatus { key: "BANE".into(), text, bonus: [(Fight, 1), (Wound, 2)].into() });
        self.add_item(&self.plot.bane, Item { status, ..Item::default() })
    }

    pub fn add_trader(&mut self, place: &PlaceId, region_index: usize) {
        let template = self.rng.get_shuffled_entry("traders", &self.genre.traders, region_index / 2);
        let trader = self.add_npc(template, place);
        let stock = [
            Some(self.add_healing_item(region_index)),
            Some(self.add_healing_item(region_index + 2)),
            Some(self.add_healing_item(region_index + 4)),
            self.add_archetype_consumable(),
            Some(self.add_light_source_item()),
            Some(self.add_armor()),
            Some(self.add_weapon(region_index)),
        ];
        for item in stock.into_iter().flatten() {
            let price = self.adventure.items[&item].value.unwrap_or_default();
            self.adventure.people[&trader].sells.insert(item, price);
        }
    }
}

/// Calibrated so that the default bot wins about 90% of easy games, 65% of normal ones and 35% of hard ones.
fn get_starting_hp(options: &WorldOptions) -> u16 {
    match (options.length, options.difficulty) {
        (Length::Medium, Difficulty::Easy) => 28,
        (Length::Medium, Difficulty::Normal) => 22,
        (Length::Medium, Difficulty::Hard) => 20,
        (Length::Short | Length::Endless, Difficulty::Easy) => 22,
        (Length::Short | Length::Endless, Difficulty::Normal) => 18,
        (Length::Short | Length::Endless, Difficulty::Hard) => 16,
    }
}
