//! Taking, dropping, giving, equipping and consuming items.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, Refusal, RefusalReason, refuse_command};
use super::{
    ChangeCause, EffectOrigin, Event, ItemLocation, NpcChange, Observation, Resource, Roll, RollKind, World, WorldFact,
};
use crate::adventure::{ConsumeEffect, Item, Weapon};
use crate::id::{EntityId, ItemId, PersonId};
use crate::protocol::{ActionResult, FoeReaction};

impl World {
    /// Returns whether `item` rates higher than the item that is equipped in its slot.
    pub fn is_equipment_upgrade(&self, item: &ItemId) -> bool {
        let rate_item = |key: &ItemId| match self.get_item(key) {
            item if item.is_ranged() && self.arrows == 0 => 0,
            Item { weapon: Some(Weapon { damage, .. }), .. } => {
                i32::from(damage.count) * (i32::from(damage.sides) + 1) + 2 * i32::from(damage.plus)
            }
            Item { armor: Some(armor), .. } => 1 + *armor as i32,
            item => item.shield.map_or(0, i32::from),
        };
        self.get_item(item)
            .get_slot()
            .is_some_and(|slot| rate_item(item) > self.get_equipped_item(slot).map_or(0, rate_item))
    }

    /// Lists the items that the hero gave to present NPCs and can take back.
    pub fn list_items_reclaimable_from_npcs(&self) -> impl Iterator<Item = &ItemId> {
        self.list_present_npcs()
            .flat_map(|person| self.list_items_at(&ItemLocation::Hands(person.clone())))
            .filter(|item| self.find_npc_holding_reclaimable_item(item).is_some())
    }

    /// Returns the present NPC who received `item` from the hero and would return it, because no condition expects the
    /// gift.
    pub fn find_npc_holding_reclaimable_item(&self, item: &ItemId) -> Option<&PersonId> {
        self.list_present_npcs().find(|person| {
            self.has_fact(&WorldFact::Gave { person: (*person).clone(), item: item.clone() })
                && self.list_items_at(&ItemLocation::Hands((*person).clone())).iter().any(|key| key == item)
                && !self.get_npc_state(person).hostile
                && !self.get_victory_requirements().is_expected_gift(person, item)
        })
    }
}

impl CommandExecutor<'_> {
    pub fn take_item(&mut self, item: &ItemId) -> ExecutionResult {
        let from = if self.world.list_floor_items().iter().any(|key| key == item) {
            ItemLocation::Floor(self.world.current_place.clone())
        } else if let Some(borrower) = self.world.find_npc_holding_reclaimable_item(item) {
            ItemLocation::Hands(borrower.clone())
        } else {
            return refuse_command(self.get_unavailable_item_refusal(item));
        };
        self.require_pack_capacity(item)?;
        self.move_item(item, from.clone(), ItemLocation::Pack);
        self.unpack_ammunition(item);
        if let ItemLocation::Hands(person) = from {
            if !self.world.get_item(item).is_worthless() {
                self.emit_npc_change(&person, NpcChange::Regard(-1));
            }
            self.emit_event(Event::Unmarked(WorldFact::Gave { person, item: item.clone() }));
        }
        Ok(())
    }

    pub fn take_heavy_item(&mut self, item: &ItemId) -> ExecutionResult {
        self.take_item(item).map_err(|refusal| refusal.attach_failure_results([ActionResult::Carry(false)]))?;
        self.emit_event_and_return_ok(Event::Ruled(ActionResult::Carry(true)))
    }

    pub fn drop_item(&mut self, item: &ItemId) -> ExecutionResult {
        let from = self.require_carried_item(item)?;
        self.move_item(item, from, ItemLocation::Floor(self.world.current_place.clone()));
        Ok(())
    }

    pub fn give_item(&mut self, item: &ItemId, person: &PersonId) -> ExecutionResult {
        let from = self.require_carried_item(item)?;
        self.require_present_npc(person)?;
        if self.world.get_npc_state(person).hostile
            && !self.world.get_victory_requirements().is_expected_gift(person, item)
        {
            return refuse_command(RefusalReason::NpcRefusesGift { npc: self.world.get_display_name(person) });
        }
        self.stop_hiding();
        self.move_item(item, from, ItemLocation::Hands(person.clone()));
        if !self.world.get_item(item).is_worthless() {
            self.emit_npc_change(person, NpcChange::Regard(1));
        }
        self.record_fact(WorldFact::Gave { person: person.clone(), item: item.clone() });
        Ok(())
    }

    pub fn equip_item(&mut self, item: &ItemId) -> ExecutionResult {
        let from = self.require_carried_item(item)?;
        let name = &self.world.get_item(item).name;
        let Some(slot) = self.world.get_item(item).get_slot() else {
            return refuse_command(RefusalReason::ItemNotEquippable { item: name.clone() });
        };
        if from != ItemLocation::Pack {
            return refuse_command(RefusalReason::ItemAlreadyEquipped { item: name.clone() });
        }
        let previous_item = self.world.get_equipped_item(slot).cloned();
        self.move_item(item, from, ItemLocation::Worn(slot));
        if let Some(previous_item) = previous_item {
            self.store_or_drop_item(&previous_item, ItemLocation::Worn(slot));
        }
        Ok(())
    }

    pub fn unequip_item(&mut self, item: &ItemId) -> ExecutionResult {
        self.require_carried_item(item)?;
        let equipped =
            self.world.list_hero_items().find(|(location, key)| *key == item && **location != ItemLocation::Pack);
        let Some(from) = equipped.map(|(location, _)| location.clone()) else {
            return refuse_command(RefusalReason::ItemNotEquipped { item: self.world.get_item(item).name.clone() });
        };
        self.require_pack_capacity(item)?;
        self.move_item(item, from, ItemLocation::Pack);
        Ok(())
    }

    /// Kills an NPC outside combat, or destroys an item. The item's effect applies only if `is_consumed`.
    pub fn kill_npc_or_destroy_item(&mut self, entity: &EntityId, is_consumed: bool) -> ExecutionResult {
        let item = self.world.adventure.find_item_id(entity).cloned();
        let Some(key) = item.as_ref().filter(|item| self.world.is_item_within_reach(item)) else {
            let Some(npc) = self.world.adventure.find_person_id(entity).cloned() else {
                return refuse_command(self.get_unavailable_item_refusal(&entity.as_str().into()));
            };
            self.require_present_npc(&npc)?;
            self.apply_foe_reaction(&npc, FoeReaction::Died);
            return Ok(());
        };
        let from = self
            .world
            .find_carried_item_location(key)
            .unwrap_or_else(|| ItemLocation::Floor(self.world.current_place.clone()));
        let effect = self.world.get_item(key).consume.clone().filter(|_| is_consumed);
        if effect.is_some() {
            self.emit_event(Event::Showed(Observation::Consumed(key.clone())));
        }
        self.move_item(key, from, ItemLocation::Nowhere);
        if let Some(effect) = &effect {
            self.apply_consumable(key, effect);
        }
        Ok(())
    }

    fn apply_consumable(&mut self, item: &ItemId, effect: &ConsumeEffect) {
        for (resource, dice) in [(Resource::Hp, effect.hp), (Resource::Fp, effect.fp)] {
            let Some(dice) = dice else { continue };
            let face = self.roll_dice_sum(RollKind::Heal, item, dice);
            if dice.count > 0 {
                self.emit_event(Event::Rolled(Roll {
                    step: RollKind::Heal,
                    subject: item.into(),
                    face,
                    modifiers: Vec::new(),
                    against: 0,
                }));
            }
            self.adjust_resource(resource, face, ChangeCause::Item);
        }
        if let Some(cured) =
            effect.cures.clone().map(EffectOrigin::Affliction).filter(|origin| self.world.is_effect_active(origin))
        {
            self.emit_event(Event::Ceased(cured));
        }
    }

    /// If `item` is a bundle of ammunition, removes it from the pack and adds its contents to `arrows`.
    pub fn unpack_ammunition(&mut self, item: &ItemId) {
        if let Some(arrows) = self.world.get_item(item).arrows {
            self.move_item(item, ItemLocation::Pack, ItemLocation::Nowhere);
            self.adjust_resource(Resource::Arrows, arrows.into(), ChangeCause::Item);
        }
    }

    /// Moves `item` to the pack, or to the floor if the pack is full.
    pub fn store_or_drop_item(&mut self, item: &ItemId, from: ItemLocation) {
        let to = if self.world.has_pack_capacity_for(item) {
            ItemLocation::Pack
        } else {
            ItemLocation::Floor(self.world.current_place.clone())
        };
        self.move_item(item, from, to);
        self.unpack_ammunition(item);
    }

    pub fn move_item(&mut self, item: &ItemId, from: ItemLocation, to: ItemLocation) {
        self.emit_event(Event::Item { item: item.clone(), from, to });
        let light = EffectOrigin::Light(item.clone());
        if self.world.is_effect_active(&light) && self.world.find_carried_item_location(item).is_none() {
            self.emit_event(Event::Ceased(light));
        }
    }

    pub fn require_carried_item(&self, item: &ItemId) -> Result<ItemLocation, Refusal> {
        if let Some(location) = self.world.find_carried_item_location(item) {
            Ok(location)
        } else if self.world.is_item_within_reach(item) {
            refuse_command(RefusalReason::ItemNotCarried { item: self.world.get_item(item).name.clone() })
        } else {
            refuse_command(RefusalReason::UnknownItem)
        }
    }

    pub fn require_pack_capacity(&self, item: &ItemId) -> ExecutionResult {
        if self.world.has_pack_capacity_for(item) {
            return Ok(());
        }
        let definition = self.world.get_item(item);
        let capacity = self.world.get_hero().get_pack_capacity(definition.heavy);
        if definition.heavy {
            refuse_command(RefusalReason::HeavyCapacityFull { item: definition.name.clone(), capacity })
        } else {
            refuse_command(RefusalReason::LightCapacityFull { item: definition.name.clone(), capacity })
        }
    }

    /// The reason is the same for a hidden item as for one that does not exist, so that it reveals no secret.
    fn get_unavailable_item_refusal(&self, item: &ItemId) -> RefusalReason {
        let world = &self.world;
        if let Some(seller) = world.find_seller(item) {
            RefusalReason::ItemForSale {
                seller: world.get_display_name(seller),
                item: world.get_item(item).name.clone(),
                price: world.adventure.words.format_money(world.get_purchase_price(seller, item)),
            }
        } else if world.find_carried_item_location(item).is_some() {
            RefusalReason::ItemAlreadyCarried { item: world.get_item(item).name.clone() }
        } else if world.has_light_to_see() {
            RefusalReason::ItemNotVisible
        } else {
            RefusalReason::TooDarkToFind
        }
    }
}
