//! Buying and selling.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, RefusalReason, refuse_command};
use super::{ChangeCause, ItemLocation, NpcChange, Resource, World};
use crate::id::{ItemId, PersonId};
use crate::protocol::Skill;

const GOLD_PER_REGARD_POINT: i32 = 5;

impl World {
    pub fn find_seller(&self, item: &ItemId) -> Option<&PersonId> {
        self.list_present_npcs()
            .find(|npc| self.list_items_at(&ItemLocation::Stall((*npc).clone())).iter().any(|key| key == item))
    }

    /// A swayed seller gives a discount of 20%. Any other adds 10% for each point of negative regard. Rounds up.
    pub fn get_purchase_price(&self, seller: &PersonId, item: &ItemId) -> i32 {
        let list_price =
            self.get_npc(seller).sells.get(item).map_or_else(|| self.get_item_value(item), |price| i32::from(*price));
        let npc_state = self.get_npc_state(seller);
        let price_tenths = if npc_state.swayed { 8 } else { 10 - npc_state.regard.min(0) };
        (list_price * price_tenths + 9) / 10
    }

    pub fn find_trader(&self) -> Option<&PersonId> {
        self.list_present_npcs().find(|npc| self.is_trader(npc) && !self.get_npc_state(npc).hostile)
    }

    /// Returns half of the item's value, at least 1, and at most the price at which `trader` would sell it back.
    pub fn get_sale_price(&self, trader: &PersonId, item: &ItemId) -> i32 {
        (self.get_item_value(item) / 2).max(1).min(self.get_purchase_price(trader, item))
    }

    fn get_item_value(&self, key: &ItemId) -> i32 {
        let item = self.get_item(key);
        let list_price = || self.adventure.people.values().filter_map(|npc| npc.sells.get(key).copied()).min();
        let default_value = match item.get_slot() {
            _ if item.status.is_some() => 30,
            Some(_) => 12,
            None if item.consume.is_some() => 8,
            None => 2,
        };
        item.value.or_else(list_price).unwrap_or(default_value).into()
    }
}

impl CommandExecutor<'_> {
    pub fn buy_item(&mut self, item: &ItemId) -> ExecutionResult {
        let Some(seller) = self.world.find_seller(item).cloned() else {
            return refuse_command(RefusalReason::ItemNotForSale);
        };
        if self.world.get_npc_state(&seller).hostile {
            return refuse_command(RefusalReason::SellerHostile { npc: self.world.get_display_name(&seller) });
        }
        let price = self.world.get_purchase_price(&seller, item);
        self.require_resource(Resource::Gold, price)?;
        self.require_pack_capacity(item)?;
        self.move_item(item, ItemLocation::Stall(seller), ItemLocation::Pack);
        self.adjust_resource(Resource::Gold, -price, ChangeCause::Trade);
        self.unpack_ammunition(item);
        Ok(())
    }

    /// Raises the regard of the first present guard or foe who can be persuaded, in proportion to the `gold` spent.
    pub fn apply_bribe(&mut self, gold: i32) {
        let world = &self.world;
        let is_obstacle = |npc: &&PersonId| world.get_npc_state(npc).hostile || world.is_guard(npc);
        let recipient =
            world.list_present_npcs().filter(is_obstacle).find(|npc| world.can_be_swayed_by(npc, Skill::Persuade));
        if let Some(recipient) = recipient.cloned().filter(|_| gold >= GOLD_PER_REGARD_POINT) {
            self.emit_npc_change(&recipient, NpcChange::Regard(gold / GOLD_PER_REGARD_POINT));
        }
    }

    pub fn sell_item(&mut self, item: &ItemId) -> ExecutionResult {
        let from = self.require_carried_item(item)?;
        let Some(trader) = self.world.find_trader().cloned() else {
            return refuse_command(RefusalReason::NoTrader);
        };
        if self.world.get_item(item).is_worthless() {
            return refuse_command(RefusalReason::ItemWorthless { trader: self.world.get_display_name(&trader) });
        }
        let price = self.world.get_sale_price(&trader, item);
        self.move_item(item, from, ItemLocation::Stall(trader));
        self.adjust_resource(Resource::Gold, price, ChangeCause::Trade);
        Ok(())
    }
}
