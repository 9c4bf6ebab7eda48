//! Lists the actions that the hero can take now, and marks those to suggest.

use super::command_properties::{format_annotation, format_command_label};
use crate::adventure::{Item, Lock};
use crate::id::{EntityId, ItemId, PersonId};
use crate::protocol::{Command, Skill};
use crate::rules::name_resolution::resolve_command_names;
use crate::rules::{
    Barrier, CommandSource, EffectOrigin, Health, ItemLocation, SeededDice, VictoryRequirements, World, WorldFact,
    preview_command,
};
use crate::sort::Sort;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub command: Command,
    /// An imperative phrase, such as "attack the orc".
    pub label: String,
    /// The keys of the entities that the action involves. The primary entity is first.
    pub entities: Vec<EntityId>,
    /// Whether the action gets a button before the player selects any entity.
    pub is_suggested: bool,
}

impl Action {
    /// Returns the note shown beside the label: the action's cost, its chance of success, or "locked".
    pub fn format_annotation(&self, world: &World) -> Option<String> {
        format_annotation(world, &self.command)
    }
}

/// Lists the actions that the rules accept from the player now, in order of priority.
pub fn list_available_actions(world: &World) -> Vec<Action> {
    if world.ended.is_some() {
        return Vec::new();
    }
    let mut builder = ActionListBuilder {
        world,
        victory_requirements: world.get_victory_requirements(),
        actions: Vec::new(),
        is_peaceful: world.list_present_hostile_npcs().next().is_none(),
    };
    builder.add_custom_actions();
    for foe in world.list_present_hostile_npcs() {
        builder.add_npc_actions(foe);
    }
    builder.add_inventory_actions();
    builder.add_non_damage_spell_actions();
    let mut friendly_npcs: Vec<&PersonId> =
        world.list_present_npcs().filter(|npc| !world.get_npc_state(npc).hostile).collect();
    friendly_npcs.sort_stable_by_key(|npc| world.focused_npc.as_ref() != Some(npc));
    for npc in friendly_npcs {
        builder.add_npc_actions(npc);
    }
    builder.add_floor_item_actions();
    builder.add_container_actions();
    builder.add_exit_actions();
    builder.add_scenery_skill_and_rest_actions();
    builder.actions
}

/// Lists the available actions whose primary entity is in `keys`, with the suggested actions first.
pub fn list_actions_for_entities(world: &World, keys: &[EntityId]) -> Vec<Action> {
    let mut actions = list_available_actions(world);
    actions.retain(|action| action.entities.first().is_some_and(|key| keys.contains(key)));
    actions.sort_stable_by_key(|action| !action.is_suggested);
    actions
}

/// Returns the player-facing reason why [`list_available_actions`] has no action for the entity `key`.
pub fn explain_why_entity_has_no_action(world: &World, key: &EntityId) -> String {
    if world.ended.is_some() {
        return "The adventure is over.".into();
    }
    let spell = world.get_hero().spells.iter().find(|spell| *spell == key.as_str());
    let cast_command = spell.map(|spell| Command::Cast { spell: spell.clone(), targets: Vec::new() });
    match cast_command.map(|command| preview_command(world, CommandSource::Player, &command, &SeededDice(0))) {
        Some(Err(refusal)) => refusal.reason.to_player_text(),
        _ => "There is nothing to do with that here.".into(),
    }
}

struct ActionListBuilder<'a> {
    world: &'a World,
    victory_requirements: &'a VictoryRequirements,
    actions: Vec<Action>,
    /// Whether no foe is present.
    is_peaceful: bool,
}

impl ActionListBuilder<'_> {
    /// Appends an action for `command`, unless the list already has one.
    fn add_action(&mut self, command: Command, entities: &[EntityId], is_suggested: bool) {
        if self.actions.iter().all(|action| action.command != command) {
            let label = format_command_label(self.world, &command);
            let entities = entities.to_vec();
            self.actions.push(Action { command, label, entities, is_suggested });
        }
    }

    fn add_custom_actions(&mut self) {
        let world = self.world;
        for (key, action) in world.list_custom_actions().filter(|(_, action)| world.can_perform_custom_action(action)) {
            let is_done = world.has_fact(&WorldFact::Did { place: world.current_place.clone(), deed: key.clone() });
            let entities: Vec<EntityId> =
                action.on.iter().cloned().chain(action.with.iter().map(EntityId::from)).collect();
            self.add_action(Command::Do(key.clone()), &entities, !is_done);
        }
    }

    fn add_npc_actions(&mut self, key: &PersonId) {
        let world = self.world;
        let npc = world.get_npc(key);
        let state = world.get_npc_state(key);
        let guards_exit = world.list_visible_exits().any(|(destination, exit)| {
            matches!(world.find_exit_barrier(destination, exit), Some(Barrier::Guard(guard)) if guard == key)
        });
        let is_obstacle = state.hostile || guards_exit;
        let is_provoked = state.hostile && !npc.hostile;
        if !state.engaged && !is_provoked {
            self.add_dialogue_actions(key, self.is_peaceful && !state.hostile);
        }
        if npc.spared.is_none() {
            self.add_attack_actions(key, state.hostile);
        }
        let has_social_dc = npc.dc.keys().any(|skill| skill.is_social());
        for skill in [Skill::Persuade, Skill::Deception, Skill::Intimidate] {
            if world.can_be_swayed_by(key, skill) {
                let is_preferred_skill = npc.dc.contains_key(&skill) || (skill == Skill::Persuade && !has_social_dc);
                self.add_action(
                    Command::create_skill_check(skill, Some(key.into())),
                    &[key.into()],
                    is_obstacle && is_preferred_skill,
                );
            }
        }
        if is_obstacle && !world.is_hiding {
            self.add_action(Command::create_skill_check(Skill::Stealth, None), &[key.into()], !state.engaged);
        }
        self.add_action(Command::create_skill_check(Skill::Insight, Some(key.into())), &[key.into()], false);
        self.add_action(Command::Look(Some(key.into())), &[key.into()], false);
    }

    fn add_attack_actions(&mut self, target: &PersonId, is_suggested: bool) {
        let world = self.world;
        self.add_action(Command::Attack(vec![target.clone()]), &[target.into()], is_suggested);
        for spell_key in &world.get_hero().spells {
            let spell = &world.adventure.spells[spell_key];
            if spell.damage.is_some() && world.fp >= spell.fp.into() {
                let command = Command::Cast { spell: spell_key.clone(), targets: vec![target.clone()] };
                self.add_action(command, &[target.into(), spell_key.into()], is_suggested);
            }
        }
    }

    /// Suggests a greeting first, and the topics, name and purchases only after it. Suggests nothing unless
    /// `can_suggest`.
    fn add_dialogue_actions(&mut self, key: &PersonId, can_suggest: bool) {
        let world = self.world;
        let npc = world.get_npc(key);
        let is_greeted = world.has_fact(&WorldFact::Greeted(key.clone()))
            || world.list_facts().any(|fact| matches!(fact, WorldFact::Heard { person, .. } if person == key));
        let is_conversing = can_suggest && is_greeted;
        self.add_action(Command::Talk { person: key.clone(), topic: None }, &[key.into()], can_suggest && !is_greeted);
        for (topic, _) in world.list_available_topics(key) {
            let is_discussed = world.has_fact(&WorldFact::Heard { person: key.clone(), topic: topic.clone() });
            let command = Command::Talk { person: key.clone(), topic: Some(topic.clone()) };
            self.add_action(command, &[key.into()], is_conversing && !is_discussed);
        }
        if world.get_known_npc_name(key).is_none() && !world.get_npc_state(key).hostile {
            self.add_action(Command::Reveal(key.clone()), &[key.into()], is_conversing && npc.name.is_some());
        }
        for item in world.list_items_at(&ItemLocation::Stall(key.clone())) {
            let is_affordable = world.get_purchase_price(key, item) <= world.gold;
            let is_suggested = is_conversing && is_affordable && npc.sells.contains_key(item);
            self.add_action(Command::Buy(item.clone()), &[item.into(), key.into()], is_suggested);
        }
    }

    fn add_inventory_actions(&mut self) {
        let world = self.world;
        for (location, key) in world.list_hero_items() {
            let item = world.get_item(key);
            if item.light.is_some() {
                let is_lit = world.is_effect_active(&EffectOrigin::Light(key.clone()));
                let command = Command::Light { item: key.clone(), minutes: is_lit.then_some(0) };
                self.add_action(command, &[key.into()], !world.has_light_to_see());
            }
            if let Some(effect) = &item.consume {
                let would_heal = world.get_health() != Health::Healthy && effect.hp.is_some();
                let would_cure = (effect.cures.clone())
                    .is_some_and(|affliction| world.is_effect_active(&EffectOrigin::Affliction(affliction)));
                self.add_action(
                    Command::Erase { what: key.into(), consumed: true },
                    &[key.into()],
                    would_heal || would_cure,
                );
            }
            if item.get_slot().is_some() {
                if *location == ItemLocation::Pack {
                    let is_armed =
                        world.get_equipped_weapon().is_some_and(|weapon| !weapon.is_ranged() || world.arrows > 0);
                    let is_suggested = world.is_equipment_upgrade(key) && (self.is_peaceful || !is_armed);
                    self.add_action(Command::Equip(key.clone()), &[key.into()], is_suggested);
                } else {
                    self.add_action(Command::Unequip(key.clone()), &[key.into()], false);
                }
            }
            self.add_action(Command::Look(Some(key.into())), &[key.into()], false);
            self.add_item_transfer_actions(key);
        }
    }

    /// Adds an action for each spell that deals no damage and that the hero has the FP for.
    fn add_non_damage_spell_actions(&mut self) {
        let world = self.world;
        for key in &world.get_hero().spells {
            let spell = &world.adventure.spells[key];
            if spell.damage.is_none() && world.fp >= spell.fp.into() {
                let is_suggested = !self.is_peaceful && !world.is_effect_active(&EffectOrigin::Spell(key.clone()));
                self.add_action(Command::Cast { spell: key.clone(), targets: Vec::new() }, &[key.into()], is_suggested);
            }
        }
    }

    /// Adds the actions that give, sell or drop the item `key`.
    fn add_item_transfer_actions(&mut self, key: &ItemId) {
        let world = self.world;
        let is_required = self.victory_requirements.items.contains(key);
        for npc in world.list_present_npcs() {
            let is_expected_gift = self.victory_requirements.is_expected_gift(npc, key);
            let is_optional_gift = !is_required && !world.get_npc_state(npc).hostile;
            let has_custom_action =
                self.actions.iter().any(|action| action.entities == [EntityId::from(npc), key.into()]);
            if (is_expected_gift || is_optional_gift) && !has_custom_action {
                let command = Command::Drop { item: key.clone(), to: Some(npc.clone()) };
                self.add_action(command, &[key.into(), npc.into()], is_expected_gift);
            }
        }
        let item = world.get_item(key);
        if world.find_trader().is_some() && !is_required && !item.is_worthless() {
            self.add_action(Command::Sell(key.clone()), &[key.into()], is_sale_only_item(item) && self.is_peaceful);
        }
        self.add_action(Command::Drop { item: key.clone(), to: None }, &[key.into()], false);
    }

    fn add_floor_item_actions(&mut self) {
        let world = self.world;
        // Name resolution turns `Take` into `Carry` for a heavy item.
        let create_take_command = |item: &ItemId| resolve_command_names(world, &Command::Take(item.clone()));
        for item in world.list_items_reclaimable_from_npcs() {
            self.add_action(create_take_command(item), &[item.into()], false);
        }
        for item in world.list_floor_items() {
            self.add_action(create_take_command(item), &[item.into()], self.is_peaceful);
            self.add_action(Command::Look(Some(item.into())), &[item.into()], false);
        }
    }

    fn add_container_actions(&mut self) {
        let world = self.world;
        for (key, container) in world.list_closed_containers() {
            let can_open = world.can_open_container(container);
            self.add_action(Command::create_open_container_command(key), &[key.into()], self.is_peaceful && can_open);
            self.add_lock_skill_check_actions(&key.into(), !can_open);
        }
    }

    fn add_exit_actions(&mut self) {
        let world = self.world;
        for (destination, exit) in world.list_visible_exits() {
            let barrier = world.find_exit_barrier(destination, exit);
            self.add_action(
                Command::Move(destination.clone()),
                &[destination.into()],
                self.is_peaceful || barrier.is_none(),
            );
            self.add_lock_skill_check_actions(&destination.into(), matches!(barrier, Some(Barrier::Lock(_))));
            self.add_action(Command::Look(Some(destination.into())), &[destination.into()], false);
        }
    }

    /// Adds a check for each skill that can open the lock of the exit or container `key`.
    fn add_lock_skill_check_actions(&mut self, key: &EntityId, is_blocking: bool) {
        let Some(lock) = self.world.find_lock(key) else { return };
        for skill in Lock::SKILLS {
            if lock.get_dc(skill).is_some() {
                self.add_action(
                    Command::create_skill_check(skill, Some(key.clone())),
                    std::slice::from_ref(key),
                    self.is_peaceful && is_blocking,
                );
            }
        }
    }

    fn add_scenery_skill_and_rest_actions(&mut self) {
        let world = self.world;
        for (key, _) in world.list_visible_scenery() {
            let is_examined =
                world.has_fact(&WorldFact::Examined { place: world.current_place.clone(), scenery: key.clone() });
            self.add_action(Command::Look(Some(key.into())), &[key.into()], self.is_peaceful && !is_examined);
        }
        self.add_action(Command::create_skill_check(Skill::Perception, None), &[], self.is_peaceful);
        self.add_action(Command::Look(None), &[], false);
        for skill in [Skill::Stealth, Skill::History, Skill::Survival, Skill::Medicine] {
            self.add_action(
                Command::create_skill_check(skill, None),
                &[],
                self.is_peaceful && can_cure_affliction(world, skill),
            );
        }
        if self.is_peaceful {
            self.add_action(Command::Rest(60), &[], world.fp * 2 < world.get_hero().fp.into());
        }
    }
}

/// Returns whether `item` has a sale value and no other property.
fn is_sale_only_item(item: &Item) -> bool {
    let treasure = Item {
        name: item.name.clone(),
        aka: item.aka.clone(),
        text: item.text.clone(),
        value: item.value.or(Some(0)),
        ..Item::default()
    };
    *item == treasure
}

/// Returns whether a check of `skill` can cure one of the hero's active afflictions.
fn can_cure_affliction(world: &World, skill: Skill) -> bool {
    world.effects.iter().any(|effect| match &effect.origin {
        EffectOrigin::Affliction(key) => world.adventure.afflictions[key].cure.contains_key(&skill),
        _ => false,
    })
}
