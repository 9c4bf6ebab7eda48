//! Narration of items, containers and changes to the hero's resources.

use super::{PassageKind, TemplateNarrator};
use crate::id::{ItemId, SceneryId};
use crate::rules::{ChangeCause, Event, ItemLocation, Observation, Resource};
use crate::text::{add_indefinite_article, capitalize_first_letter, format_minutes_as_words};

impl TemplateNarrator<'_> {
    pub(super) fn narrate_item_transfer(
        &mut self,
        key: &ItemId,
        from: &ItemLocation,
        to: &ItemLocation,
        previous: Option<&Event>,
        next: Option<&Event>,
    ) {
        let item = self.world.get_item(key).clone();
        let amount = if let Some(Event::Changed { gauge: Resource::Gold, by, cause: ChangeCause::Trade }) = next {
            by.abs()
        } else {
            0
        };
        let price = self.world.adventure.words.format_money(amount);
        // A bundle of ammunition is removed when it is added to the arrow count, which needs no narration.
        if item.arrows.is_some() && *to == ItemLocation::Nowhere {
            return;
        }
        if let (ItemLocation::Nowhere | ItemLocation::Hands(_) | ItemLocation::Stall(_), ItemLocation::Floor(place)) =
            (from, to)
        {
            if *place == self.world.current_place && self.world.has_light_to_see() {
                let text = format!(
                    "{} is there for the taking.",
                    capitalize_first_letter(&add_indefinite_article(&item.name))
                );
                self.emit_passage(PassageKind::Fixed, &text);
            }
            return;
        }
        let is_already_narrated = self.follows_authored_text
            || matches!(previous, Some(Event::Showed(Observation::Consumed(_)) | Event::Ceased(_)));
        if is_already_narrated {
            return;
        }
        let template = match (from, to) {
            (ItemLocation::Floor(_), ItemLocation::Pack) if item.heavy => {
                "You get a grip on the {it} and heave it up.".into()
            }
            (ItemLocation::Floor(_), ItemLocation::Pack) => {
                return self.emit_rotating_template(&["You take the {it}.", "You pick up the {it}."], &item.name);
            }
            (ItemLocation::Stall(seller), ItemLocation::Pack) => {
                format!("You pay {} {price} for the {{it}}.", self.world.get_display_name(seller))
            }
            (ItemLocation::Worn(_), ItemLocation::Pack) => "You put the {it} away.".into(),
            (ItemLocation::Hands(npc), ItemLocation::Pack) => {
                format!("{} hands back the {{it}}.", capitalize_first_letter(&self.world.get_display_name(npc)))
            }
            (ItemLocation::Pack | ItemLocation::Nowhere, ItemLocation::Pack) => "You have the {it} now.".into(),
            (_, ItemLocation::Worn(_)) if item.armor.is_some() => "You put on the {it}.".into(),
            (_, ItemLocation::Worn(_)) => "You ready the {it}.".into(),
            (_, ItemLocation::Floor(_)) => "You set down the {it}.".into(),
            (_, ItemLocation::Hands(npc)) if self.world.get_victory_requirements().is_expected_gift(npc, key) => {
                format!("You give the {{it}} to {}.", self.world.get_display_name(npc))
            }
            (_, ItemLocation::Hands(npc)) => {
                format!(
                    "You give the {{it}} to {}, who seems pleased to be thought of.",
                    self.world.get_display_name(npc)
                )
            }
            (_, ItemLocation::Stall(trader)) => {
                format!("You sell the {{it}} to {} for {price}.", self.world.get_display_name(trader))
            }
            (_, ItemLocation::Nowhere) => "That is the end of the {it}.".into(),
        };
        self.emit_rotating_template(&[&template], &item.name);
    }

    pub(super) fn narrate_scenery_inspection(&mut self, key: &SceneryId) {
        let scenery = &self.world.get_current_place().scenery[key];
        let state = match self.world.find_closed_container(key) {
            Some(container) if container.lock.is_some() => "It is locked.",
            Some(_) => "It is shut.",
            None => "It stands open.",
        };
        let state = if scenery.holds.is_some() { state } else { "" };
        self.emit_authored_text(&format!("{} {state}", scenery.text.trim()));
    }

    pub(super) fn narrate_container_opened(&mut self, key: &SceneryId) {
        let (scenery, name) = (self.world.get_current_place().scenery[key].clone(), key.replace('_', " "));
        let lock = scenery.lock.unwrap_or_default();
        let action_text =
            match lock.key.as_ref().filter(|_| self.last_roll.is_none() && self.world.has_key_for_lock(&lock)) {
                Some(key) => format!("The {} opens the {name}.", self.world.get_item(key).name),
                None if self.last_roll.is_some() => format!("You get the {name} open."),
                None => format!("You open the {name}."),
            };
        let is_empty = scenery.holds.is_some_and(|items| items.is_empty()) && scenery.then.is_empty();
        let fallback = action_text + if is_empty { " There is nothing in it." } else { "" };
        self.emit_authored_or_fallback(format!("{} {}", lock.opened, scenery.opened).trim(), fallback);
    }

    pub(super) fn narrate_item_consumed(&mut self, key: &ItemId) {
        let item = self.world.get_item(key).clone();
        match item.consume.filter(|consume| !consume.text.is_empty()) {
            Some(consume) => self.emit_passage(PassageKind::Plain, &consume.text),
            None => self.emit_rotating_template(&["You use the {it}, and feel it take hold."], &item.name),
        }
    }

    pub(super) fn narrate_item_inspection(&mut self, key: &ItemId) {
        let item = self.world.get_item(key);
        let mut sentences = Vec::new();
        if !item.text.is_empty() {
            sentences.push(item.text.trim().to_string());
        } else if item.status.is_none() {
            sentences
                .push(format!("{}, and nothing more.", capitalize_first_letter(&add_indefinite_article(&item.name))));
        }
        if let Some(status) = &item.status {
            sentences.push(status.text.clone());
        }
        if item.light.is_some() {
            sentences.push(format!(
                "It has light in it for {}.",
                format_minutes_as_words(self.world.get_remaining_fuel_minutes(key))
            ));
        }
        if let Some(seller) = self.world.find_seller(key)
            && !self.world.is_item_within_reach(key)
        {
            let price = self.world.adventure.words.format_money(self.world.get_purchase_price(seller, key));
            sentences.push(format!("It costs {price}."));
        }
        self.emit_passage(PassageKind::Fixed, &sentences.join(" "));
    }

    pub(super) fn narrate_resource_change(&mut self, resource: Resource, delta: i32, cause: ChangeCause) {
        let template = match cause {
            ChangeCause::Loot => "You come away with {it}.",
            ChangeCause::Player | ChangeCause::Model | ChangeCause::Author if self.follows_authored_text => return,
            ChangeCause::Player | ChangeCause::Model | ChangeCause::Author => match (resource, delta > 0) {
                (Resource::Hp, true) => "You feel better.",
                (Resource::Hp, false) => "That hurt.",
                (Resource::Fp, true) => "Some of your strength comes back.",
                (Resource::Fp, false) => "It leaves you weary.",
                (Resource::Gold, true) => "You are {it} the richer.",
                (Resource::Gold, false) => "You part with {it}.",
                (Resource::Arrows, true) => "You have {it} more.",
                (Resource::Arrows, false) => "You have {it} fewer.",
            },
            // The event that caused these changes has its own narration.
            ChangeCause::Fight
            | ChangeCause::Spell
            | ChangeCause::Strain
            | ChangeCause::Rest
            | ChangeCause::Item
            | ChangeCause::Trade => return,
        };
        let terminology = &self.world.adventure.words;
        let amount = if resource == Resource::Gold {
            terminology.format_money(delta.abs())
        } else {
            terminology.format_ammunition(delta.abs())
        };
        self.emit_rotating_template(&[template], &amount);
    }
}
