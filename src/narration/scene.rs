//! Narration of places, NPCs and dialogue.

use super::{PassageKind, TemplateNarrator};
use crate::actions::{format_command_label, format_topic_label};
use crate::adventure::{Exit, ImprovisationPolicy};
use crate::id::{ItemId, PersonId, PlaceId, TopicId};
use crate::protocol::{Command, Skill};
use crate::rules::{ItemLocation, RollKind, WorldFact};
use crate::text::{add_indefinite_article, capitalize_first_letter, has_quotation_marks, join_with_conjunction};

impl TemplateNarrator<'_> {
    pub(super) fn narrate_place(&mut self) {
        let adventure = self.world.adventure.clone();
        let place = &adventure.places[&self.world.current_place];
        let is_arriving = std::mem::take(&mut self.is_arriving);
        let is_returning = is_arriving && self.world.has_fact(&WorldFact::Seen(self.world.current_place.clone()));
        if is_arriving {
            self.passages.retain(|passage| passage.voice != PassageKind::Listing);
            self.emit_passage(PassageKind::Heading, &place.name);
        }
        let text = if !self.world.has_light_to_see() {
            if place.dark_text.is_empty() { "It is too dark to see anything here." } else { &place.dark_text }
        } else if is_returning && !place.again.is_empty() && self.world.get_place_text_override().is_none() {
            &place.again
        } else {
            self.world.get_place_text()
        };
        let text = text.to_string();
        self.emit_passage(PassageKind::Fixed, &text);
        let (followers, others): (Vec<&PersonId>, Vec<&PersonId>) =
            self.world.list_visible_npcs().map(|(key, _)| key).partition(|key| {
                self.world.is_npc_following_hero(key) && self.world.has_fact(&WorldFact::Met((*key).clone()))
            });
        let mut descriptions: Vec<String> = others.into_iter().map(|key| self.describe_npc_presence(key)).collect();
        let followers: Vec<String> = followers.into_iter().map(|key| self.world.get_display_name(key)).collect();
        if !followers.is_empty() {
            let verb = if followers.len() > 1 { "are" } else { "is" };
            descriptions.push(capitalize_first_letter(&format!(
                "{} {verb} with you.",
                join_with_conjunction(&followers, "and")
            )));
        }
        let needs_paragraphs = descriptions.len() > 2 && descriptions.iter().any(|description| description.len() > 80);
        self.emit_passage(PassageKind::Fixed, &descriptions.join(if needs_paragraphs { "\n\n" } else { " " }));
        self.emit_new_enemy_warning();
        self.emit_passage(
            PassageKind::Listing,
            &format!("{} {}{}", self.describe_floor_items(), self.describe_exits(), self.describe_custom_actions()),
        );
        self.follows_authored_text = false;
    }

    pub(super) fn describe_npc_presence(&self, key: &PersonId) -> String {
        let (npc, state) = (self.world.get_npc(key), self.world.get_npc_state(key));
        let text = self.world.get_npc_description(key);
        let display_name = capitalize_first_letter(&self.world.get_display_name(key));
        let is_met = self.world.has_fact(&WorldFact::Met(key.clone()));
        if state.dead {
            format!("{display_name} lies dead.")
        } else if !self.world.has_light_to_see() && !is_met {
            format!("Something moves in the dark: {}.", add_indefinite_article(&npc.role))
        } else if is_met || text.is_empty() {
            format!("{display_name} is here{}.", if state.hostile { ", and means you harm" } else { "" })
        } else if text.to_lowercase().contains(&npc.role.to_lowercase()) {
            text.trim().into()
        } else {
            format!("{display_name} is here. {}", text.trim())
        }
    }

    /// An enemy's description may not show that it will attack, so open worlds add a warning on the first meeting.
    fn emit_new_enemy_warning(&mut self) {
        let new_enemies = self
            .world
            .list_present_hostile_npcs()
            .filter(|enemy| !self.world.has_fact(&WorldFact::Met((*enemy).clone())) && self.world.has_light_to_see());
        let new_enemies: Vec<String> = new_enemies.map(|enemy| self.world.get_display_name(enemy)).collect();
        if !new_enemies.is_empty() && self.world.adventure.improvise == ImprovisationPolicy::Anything {
            let warning = [
                "There will be trouble from {}.",
                "You will not be left in peace by {}.",
                "You can expect no welcome from {}.",
            ][self.turn_count % 3];
            self.emit_passage(PassageKind::Fixed, &warning.replace("{}", &join_with_conjunction(&new_enemies, "or")));
        }
    }

    /// Lists custom actions in open worlds only, because an authored one may be the solution of a puzzle.
    fn describe_custom_actions(&self) -> String {
        let available_actions = self.world.list_custom_actions().filter(|(_, action)| {
            self.world.can_perform_custom_action(action)
                && self.world.adventure.improvise == ImprovisationPolicy::Anything
        });
        let labels: Vec<String> =
            available_actions.map(|(key, _)| format_command_label(self.world, &Command::Do(key.clone()))).collect();
        if labels.is_empty() { String::new() } else { format!(" You could {}.", join_with_conjunction(&labels, "or")) }
    }

    fn describe_floor_items(&self) -> String {
        let items: Vec<String> = self
            .world
            .list_floor_items()
            .iter()
            .map(|item| add_indefinite_article(&self.world.get_item(item).name))
            .collect();
        let verb = if self.world.has_light_to_see() { "see" } else { "can feel" };
        if items.is_empty() { String::new() } else { format!("You {verb} {}.", join_with_conjunction(&items, "and")) }
    }

    fn describe_exits(&self) -> String {
        let describe_exit = |exit: &Exit| match exit.dir {
            Some(direction) => format!("{} by the {}", direction.as_str(), exit.way),
            None => format!("by the {}", exit.way),
        };
        let exits: Vec<String> = self.world.list_visible_exits().map(|(_, exit)| describe_exit(exit)).collect();
        if exits.is_empty() { String::new() } else { format!("You can go {}.", join_with_conjunction(&exits, "or")) }
    }

    pub(super) fn narrate_touch_search(&mut self) {
        let floor = self.world.list_items_at(&ItemLocation::Floor(self.world.current_place.clone())).iter();
        let scenery = self
            .world
            .get_current_place()
            .scenery
            .iter()
            .filter(|(_, scenery)| self.world.evaluate_condition(&scenery.when));
        let mut names: Vec<String> = scenery.map(|(key, _)| format!("the {}", key.replace('_', " "))).collect();
        names.extend(floor.map(|item| add_indefinite_article(&self.world.get_item(item).name)));
        let name_list =
            if names.is_empty() { "nothing but walls".into() } else { join_with_conjunction(&names, "and") };
        self.emit_passage(PassageKind::Fixed, &format!("You go over the place by touch, and find {name_list}."));
    }

    pub(super) fn narrate_exit_found(&mut self, exit: &Exit) {
        let direction = exit.dir.map(|direction| format!(", leading {}", direction.as_str())).unwrap_or_default();
        self.emit_authored_or_fallback(
            &exit.found,
            format!("You find {}{direction}.", add_indefinite_article(&exit.way)),
        );
    }

    pub(super) fn narrate_exit_unlocked(&mut self, exit: &Exit) {
        let Some(lock) = &exit.lock else { return };
        let key = lock
            .key
            .as_ref()
            .filter(|key| self.last_roll.is_none() && self.world.find_carried_item_location(key).is_some());
        let fallback = match key {
            Some(key) => format!("The {} opens the {}.", self.world.get_item(key).name, exit.way),
            None => format!("You have a way past the {} now.", exit.way),
        };
        self.emit_authored_or_fallback(&lock.opened, fallback);
    }

    pub(super) fn narrate_exit_inspection(&mut self, to: &PlaceId, exit: &Exit) {
        let text = match (self.world.find_exit_lock(to), self.world.get_known_place_name(to), exit.dir) {
            (Some(lock), ..) if !lock.text.is_empty() => lock.text.clone(),
            (Some(_), ..) => format!("You try the {}: locked.", exit.way),
            (None, Some(name), _) => format!("That way lies {name}."),
            (None, None, Some(direction)) => {
                format!("You could go {} by the {}. You have not been that way.", direction.as_str(), exit.way)
            }
            (None, None, None) => format!("You have not yet gone by the {}.", exit.way),
        };
        self.emit_passage(PassageKind::Fixed, &text);
    }

    pub(super) fn narrate_npc_inspection(&mut self, key: &PersonId) {
        let (description, state) = (self.world.get_npc_description(key), self.world.get_npc_state(key));
        let display_name = capitalize_first_letter(&self.world.get_display_name(key));
        let text = if state.dead {
            format!("{display_name} is dead.")
        } else if state.wounds > 0 {
            format!("{description} {display_name} is badly hurt.")
        } else if description.is_empty() {
            format!("{display_name} looks back at you.")
        } else {
            description.clone()
        };
        self.emit_passage(PassageKind::Fixed, &format!("{text} {}", self.describe_items_for_sale(key)));
    }

    fn describe_items_for_sale(&self, seller: &PersonId) -> String {
        let format_offer = |item: &ItemId| {
            format!(
                "{} for {}",
                add_indefinite_article(&self.world.get_item(item).name),
                self.world.adventure.words.format_money(self.world.get_purchase_price(seller, item))
            )
        };
        let offers: Vec<String> =
            self.world.list_items_at(&ItemLocation::Stall(seller.clone())).iter().map(format_offer).collect();
        if offers.is_empty() { String::new() } else { format!("On offer: {}.", join_with_conjunction(&offers, "and")) }
    }

    pub(super) fn narrate_greeting(&mut self, key: &PersonId) {
        let greeting = self.world.get_npc_greeting(key).clone();
        let is_repeated =
            self.world.has_fact(&WorldFact::Greeted(key.clone())) && greeting == self.world.get_npc(key).greeting;
        let display_name = self.world.get_display_name(key);
        if self.world.get_npc_state(key).hostile && greeting.is_empty() {
            self.emit_rotating_template(&["{It} makes no answer."], &display_name);
        } else if greeting.is_empty() || is_repeated {
            self.emit_rotating_template(
                &["{It} waits to hear what you want.", "{It} gives you a look, and listens."],
                &display_name,
            );
            self.suggest_unheard_dialogue_topics(key);
        } else {
            self.emit_speech(key, &greeting);
        }
        self.emit_passage(PassageKind::Fixed, &self.describe_items_for_sale(key));
    }

    pub(super) fn narrate_no_answer(&mut self, key: &PersonId) {
        let default_replies = &self.world.get_npc(key).shrugs;
        match self.turn_count.checked_rem(default_replies.len()) {
            Some(index) => self.emit_passage(PassageKind::Plain, &self.format_speech(key, &default_replies[index])),
            None if self.world.get_npc_state(key).hostile => {
                self.emit_rotating_template(&["{It} makes no answer."], &self.world.get_display_name(key))
            }
            None => {
                let templates = [
                    "{It} hears you out, and has nothing to add.",
                    "{It} considers that, and lets it pass.",
                    "{It} has little to say to that.",
                ];
                self.emit_rotating_template(&templates, &self.world.get_display_name(key));
            }
        }
        self.suggest_unheard_dialogue_topics(key);
    }

    /// A topic with commands, such as giving a key, would be false if repeated, so the second time it is only quoted.
    pub(super) fn narrate_npc_topic_reply(&mut self, npc: &PersonId, key: &TopicId) {
        let topic = self.world.get_npc(npc).topics[key].clone();
        if topic.then.is_empty() || !self.world.has_fact(&WorldFact::Heard { person: npc.clone(), topic: key.clone() })
        {
            return self.emit_speech(npc, &topic.text);
        }
        let quote = topic.text.split(['"', '“', '”']).nth(1).unwrap_or(&topic.text).trim().trim_end_matches(',');
        self.emit_passage(
            PassageKind::Plain,
            &format!("{} has told you already: “{quote}”", capitalize_first_letter(&self.world.get_display_name(npc))),
        );
    }

    fn suggest_unheard_dialogue_topics(&mut self, npc: &PersonId) {
        let unheard = self.world.list_available_topics(npc).filter(|(topic, _)| {
            !self.world.has_fact(&WorldFact::Heard { person: npc.clone(), topic: (*topic).clone() })
        });
        let labels: Vec<String> = unheard.map(|(key, topic)| format_topic_label(key, topic)).collect();
        if !labels.is_empty() {
            self.emit_passage(
                PassageKind::Plain,
                &format!("You might ask about {}.", join_with_conjunction(&labels, "or")),
            );
        }
    }

    fn emit_speech(&mut self, npc: &PersonId, text: &str) {
        self.emit_authored_text(&self.format_speech(npc, text));
    }

    fn format_speech(&self, npc: &PersonId, text: &str) -> String {
        let text = text.trim();
        let action = text.strip_prefix('*').and_then(|rest| rest.strip_suffix('*'));
        if let Some(action) = action.filter(|action| !action.contains('*')) {
            return action.into();
        }
        let is_only_speaker =
            self.world.focused_npc.as_ref() == Some(npc) && self.world.list_present_npcs().count() == 1;
        if has_quotation_marks(text) {
            text.into()
        } else if is_only_speaker {
            format!("“{text}”")
        } else {
            format!("{} says, “{text}”", capitalize_first_letter(&self.world.get_display_name(npc)))
        }
    }

    pub(super) fn narrate_name_reveal(&mut self, name: &str) {
        if let Some(npc) = self.world.focused_npc.as_ref().filter(|_| !self.follows_authored_text) {
            let role = self.world.get_npc(npc).role.clone();
            self.emit_passage(PassageKind::Plain, &format!("“{name},” says the {role}."));
        }
    }

    pub(super) fn narrate_npc_persuaded(&mut self, key: &PersonId) {
        let display_name = capitalize_first_letter(&self.world.get_display_name(key));
        let roll_kind = self.last_roll.as_ref().map(|roll| roll.step);
        let fallback = if self.world.get_npc_state(key).hostile {
            format!("{display_name} backs off, and lets you be.")
        } else if self.world.is_guard(key) {
            format!("{display_name} stands aside.")
        } else if roll_kind == Some(RollKind::Check(Skill::Intimidate)) {
            format!("{display_name} looks away first.")
        } else if roll_kind == Some(RollKind::Check(Skill::Deception)) {
            format!("{display_name} believes every word.")
        } else {
            format!("{display_name} warms to you.")
        };
        self.emit_authored_or_fallback(&self.world.get_npc(key).swayed.clone(), fallback);
    }
}
