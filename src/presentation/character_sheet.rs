//! The hero's resources, objectives, inventory, spells, effects and skills.

use super::PlayerView;
use crate::adventure::Slot;
use crate::id::{EntityId, ItemId};
use crate::rules::{KnownObjective, Resource, ResourceLevel, World};
use crate::text::{count_occurrences, format_minutes_compact};

/// Until the game ends, only the latest completed objectives are listed.
const MAX_COMPLETED_OBJECTIVE_COUNT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gauge {
    pub current: i32,
    pub maximum: i32,
    /// Such as "wounded".
    pub level_name: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    pub icon_name: Option<&'static str>,
    pub name: String,
    /// A count, a cost, a bonus or the time left.
    pub note: Option<String>,
    /// The entity that the tag stands for, if it has actions.
    pub key: Option<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectiveView {
    pub text: String,
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CharacterSheet {
    /// The open ones first.
    pub objectives: Vec<ObjectiveView>,
    pub equipped_items: Vec<Tag>,
    pub pack_items: Vec<Tag>,
    /// Such as "3 / 10".
    pub pack_usage: String,
    pub heavy_items: Vec<Tag>,
    pub heavy_usage: String,
    /// The adventure's word for a spell.
    pub spell_term: String,
    pub spells: Vec<Tag>,
    pub effects: Vec<Tag>,
    pub skills: Vec<Tag>,
}

impl Tag {
    fn from_name(name: &str) -> Tag {
        Tag { name: name.into(), ..Tag::default() }
    }

    fn from_item(world: &World, key: &ItemId) -> Tag {
        Tag { key: Some(key.into()), ..Tag::from_name(&world.get_item(key).name) }
    }
}

impl<'a> PlayerView<'a> {
    pub fn get_hero_name(self) -> &'a str {
        &self.get_world().get_hero().name
    }

    pub fn get_health(self) -> Gauge {
        let ResourceLevel { value: current, max_value: maximum } =
            self.get_world().get_resource_value_and_max(Resource::Hp);
        Gauge { current, maximum, level_name: self.get_world().get_health().get_name() }
    }

    pub fn get_fatigue(self) -> Gauge {
        let ResourceLevel { value: current, max_value: maximum } =
            self.get_world().get_resource_value_and_max(Resource::Fp);
        Gauge { current, maximum, level_name: self.get_world().get_fatigue().get_name() }
    }

    pub fn format_money(self) -> String {
        self.get_world().adventure.words.format_money(self.get_world().gold)
    }

    pub fn build_character_sheet(self) -> CharacterSheet {
        let world = self.get_world();
        let hero = world.get_hero();
        let format_usage =
            |is_heavy| format!("{} / {}", world.list_pack_items(is_heavy).count(), hero.get_pack_capacity(is_heavy));
        let spells = hero.spells.iter().map(|key| {
            let spell = &world.adventure.spells[key];
            let note = Some(format!("{} FP", spell.fp));
            Tag { icon_name: Some("spell"), name: spell.name.clone(), note, key: Some(key.into()) }
        });
        let effects = world.effects.iter().map(|effect| {
            let note = effect.until.map(|until| format_minutes_compact(until.saturating_sub(world.elapsed_minutes)));
            Tag { note, ..Tag::from_name(world.get_effect_name(&effect.origin)) }
        });
        let skills = hero
            .skills
            .iter()
            .map(|(skill, bonus)| Tag { note: Some(format!("{bonus:+}")), ..Tag::from_name(skill.get_name()) });
        CharacterSheet {
            objectives: build_objective_views(world),
            equipped_items: build_equipped_item_tags(world),
            pack_items: self.list_pack_items(),
            pack_usage: format_usage(false),
            heavy_items: world.list_pack_items(true).map(|key| Tag::from_item(world, key)).collect(),
            heavy_usage: format_usage(true),
            spell_term: world.adventure.words.spell.clone(),
            spells: spells.collect(),
            effects: effects.collect(),
            skills: skills.collect(),
        }
    }

    fn list_pack_items(self) -> Vec<Tag> {
        let world = self.get_world();
        let mut tags = Vec::new();
        for (key, count) in count_occurrences(world.list_pack_items(false)) {
            tags.push(Tag { note: (count > 1).then(|| format!("×{count}")), ..Tag::from_item(world, key) });
        }
        tags.push(Tag { icon_name: Some("coins"), ..Tag::from_name(&self.format_money()) });
        if world.arrows > 0 {
            tags.push(Tag::from_name(&world.adventure.words.format_ammunition(world.arrows)));
        }
        tags
    }
}

fn build_equipped_item_tags(world: &World) -> Vec<Tag> {
    let mut tags = Vec::new();
    for (slot, icon_name) in Slot::ALL.into_iter().zip(["weapon", "shield", "armor"]) {
        if let Some(key) = world.get_equipped_item(slot) {
            tags.push(Tag { icon_name: Some(icon_name), ..Tag::from_item(world, key) });
        }
    }
    tags
}

fn build_objective_views(world: &World) -> Vec<ObjectiveView> {
    let mut views = Vec::new();
    for objective in world.list_open_objectives() {
        views.push(ObjectiveView { text: objective.text.clone(), is_complete: false });
    }
    let completed: Vec<_> = world.list_known_objectives().filter(|known| known.is_complete).collect();
    let hidden_count =
        if world.ended.is_some() { 0 } else { completed.len().saturating_sub(MAX_COMPLETED_OBJECTIVE_COUNT) };
    for KnownObjective { objective, .. } in &completed[hidden_count..] {
        views.push(ObjectiveView { text: objective.text.clone(), is_complete: true });
    }
    views
}
