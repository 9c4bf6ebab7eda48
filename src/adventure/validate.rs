//! Validates what the types cannot express. In particular every key must resolve, because the rules index by key.

use super::diagnostic::PathDiagnostics;
use super::validator::Validator;
use super::{
    Adventure, Condition, CustomAction, Exit, Hero, Item, Person, Place, Predicate, SceneryOrTopic, Secret, SkillMap,
    Slot,
};
use crate::id::{ItemId, PersonId, PlaceId, SceneryId};
use crate::protocol::{Command, CommandBatch, Reference, Skill};

pub fn is_valid_adventure(adventure: &Adventure) -> bool {
    validate_adventure(adventure).is_empty()
}

pub(super) fn validate_adventure(adventure: &Adventure) -> PathDiagnostics {
    let mut validator = Validator::new(adventure);
    validator.validate_top_level_fields();
    validator.validate_entities();
    validator.validate_story_sections();
    validator.finish_and_collect_diagnostics()
}

/// Returns whether `path` is a relative URL, which cannot name another origin.
fn is_site_relative_path(path: &str) -> bool {
    let is_allowed_char = |c: char| c.is_alphanumeric() || matches!(c, '/' | '.' | '-' | '_' | ' ');
    path.starts_with(char::is_alphanumeric) && path.chars().all(is_allowed_char)
}

impl Validator<'_> {
    fn validate_top_level_fields(&mut self) {
        let adventure = self.adventure;
        self.require_known_place_key("start", Some(&adventure.start));
        if adventure.heroes.is_empty() {
            self.report_error_requiring_removal(
                "",
                "an adventure needs a hero",
                "add [heroes.KEY] with a `name` and `hp`",
            );
        }
        if let Some(condition) = &adventure.capture {
            self.validate_condition("capture", condition);
        }
        for path in adventure.music.values() {
            if !is_site_relative_path(path) {
                let message = format!("`{path}` is not a path within the site");
                self.report_error("music", &message, "write it like \"music/fight.ogg\"");
            }
        }
    }

    fn validate_entities(&mut self) {
        let adventure = self.adventure;
        self.validate_map_entries("heroes", &adventure.heroes, Validator::validate_hero);
        self.validate_map_entries("places", &adventure.places, Validator::validate_place);
        self.validate_map_entries("people", &adventure.people, Validator::validate_person);
        self.validate_map_entries("items", &adventure.items, Validator::validate_item);
        self.validate_map_entries("spells", &adventure.spells, |validator, spell| {
            validator.require_non_blank_text("name", &spell.name);
            if spell.effect.is_some() && spell.minutes.is_none() {
                validator.report_error("effect", "an `effect` needs `minutes`", "add how long it lasts");
            }
        });
        self.validate_map_entries("afflictions", &adventure.afflictions, |validator, affliction| {
            validator.require_non_blank_text("name", &affliction.name);
            validator.validate_skill_dc_keys("cure", &affliction.cure);
        });
    }

    fn validate_story_sections(&mut self) {
        let adventure = self.adventure;
        self.validate_map_entries("objectives", &adventure.objectives, |validator, objective| {
            validator.validate_condition("when", &objective.when);
            validator.validate_condition("after", &objective.after);
            validator.validate_command_batches(&objective.then);
        });
        self.validate_list_elements("triggers", &adventure.triggers, |validator, trigger| {
            validator.validate_condition("when", &trigger.when);
            validator.validate_command_batches(&trigger.then);
        });
        self.validate_list_elements("endings", &adventure.endings, |validator, ending| {
            validator.validate_condition("when", &ending.when);
        });
        self.validate_list_elements("lore", &adventure.lore, |validator, lore| {
            validator.validate_condition("when", &lore.when);
            validator.require_non_blank_text("text", &lore.text);
            if !lore.always && lore.keywords.is_empty() {
                validator.report_error("keywords", "lore needs `keywords`", "add some, or `always = true`");
            }
        });
        self.validate_list_elements("hints", &adventure.hints, |validator, hint| {
            validator.validate_condition("when", &hint.when);
            if hint.steps.is_empty() {
                validator.report_error(
                    "steps",
                    "a hint needs `steps`",
                    "add a list of texts, from a nudge to the answer",
                );
            }
        });
    }

    fn validate_hero(&mut self, hero: &Hero) {
        let adventure = self.adventure;
        self.require_non_blank_text("name", &hero.name);
        if hero.hp == 0 {
            self.report_error("hp", "a hero needs `hp` of 1 or more", "20 is usual");
        }
        self.require_known_item_keys("items", &hero.items);
        self.validate_list_elements("spells", &hero.spells, |validator, spell| {
            validator.require_key_in_map("", Some(spell), "spell", &adventure.spells);
        });
        for (slot, key) in &hero.equipment {
            self.require_known_item_key("equipment", Some(key));
            if adventure.items.get(key).is_some_and(|item| (*slot == Slot::Armor) != item.armor.is_some()) {
                let message = format!("`{key}` does not fit that slot");
                self.report_error("equipment", &message, "only an item with `armor` goes in `armor`");
            }
        }
        for (is_heavy, limit_field) in [(false, "max_light"), (true, "max_heavy")] {
            let items = hero.items.iter().filter_map(|key| adventure.items.get(key));
            if items.filter(|item| item.heavy == is_heavy).count() > hero.get_pack_capacity(is_heavy) {
                self.report_error("items", "more than the pack holds", &format!("raise `{limit_field}`"));
            }
        }
    }

    fn validate_item(&mut self, item: &Item) {
        self.require_non_blank_text("name", &item.name);
        if let Some(effect) = &item.consume {
            self.require_key_in_map("consume", effect.cures.as_ref(), "affliction", &self.adventure.afflictions);
        }
        if let Some(status) = &item.status {
            self.validate_within_field("status", |validator| validator.require_non_blank_text("key", &status.key));
        }
    }

    fn validate_place(&mut self, place: &Place) {
        self.require_non_blank_text("name", &place.name);
        self.require_known_item_keys("items", &place.items);
        self.validate_map_entries("scenery", &place.scenery, Validator::validate_scenery);
        self.validate_list_elements("later", &place.later, |validator, later| {
            validator.validate_condition("when", &later.when);
            if !later.greeting.is_empty() {
                validator.report_error("greeting", "a `greeting` is for a person", "leave it out");
            }
        });
        self.validate_within_field("exits", |validator| {
            for to in place.exits.keys() {
                validator.require_known_place_key(to, Some(to));
            }
        });
        self.validate_map_entries("exits", &place.exits, Validator::validate_exit);
        self.validate_list_elements("secrets", &place.secrets, |validator, secret| {
            validator.validate_secret(secret);
            validator.require_key_in_map("about", secret.about.as_ref(), "scenery here called", &place.scenery);
        });
        self.validate_map_entries("deeds", &place.deeds, |validator, action| {
            validator.validate_custom_action(place, action)
        });
    }

    fn validate_custom_action(&mut self, place: &Place, action: &CustomAction) {
        let Adventure { items, people, .. } = self.adventure;
        self.require_non_blank_text("label", &action.label);
        self.require_known_item_key("with", action.with.as_ref());
        if let Some(target) = &action.on
            && !items.contains_key(target.as_str())
            && !people.contains_key(target.as_str())
        {
            let scenery_keys = place.scenery.keys().map(SceneryId::as_str);
            let valid_keys =
                scenery_keys.chain(people.keys().map(PersonId::as_str)).chain(items.keys().map(ItemId::as_str));
            self.require_key_among_valid_keys("on", target, "scenery, person or item", valid_keys);
        }
        self.validate_condition("when", &action.when);
        self.validate_command_batches(&action.then);
    }

    fn validate_exit(&mut self, exit: &Exit) {
        self.require_non_blank_text("way", &exit.way);
        self.require_known_person_key("guard", exit.guard.as_ref());
        self.require_known_item_key("lock", exit.lock.as_ref().and_then(|lock| lock.key.as_ref()));
        self.validate_condition("when", &exit.when);
        if let Some(dcs) = &exit.hidden {
            self.validate_skill_dc_keys("hidden", dcs);
        }
        if let Some(hazard) = &exit.hazard {
            self.validate_within_field("hazard", |validator| {
                if hazard.check.is_empty() {
                    validator.report_error("check", "a hazard needs a `check`", "add one like { athletics = 12 }");
                }
                validator.validate_skill_dc_keys("check", &hazard.check);
                validator.validate_command_batches(&hazard.then);
            });
        }
    }

    fn validate_person(&mut self, person: &Person) {
        self.require_non_blank_text("role", &person.role);
        self.require_known_place_key("at", person.at.as_ref());
        self.require_known_item_keys("items", &person.items);
        self.validate_within_field("sells", |validator| {
            for item in person.sells.keys() {
                validator.require_known_item_key(item, Some(item));
            }
        });
        self.validate_condition("name_when", &person.name_when);
        if let Some(condition) = &person.follows {
            self.validate_condition("follows", condition);
        }
        self.validate_skill_dc_keys("dc", &person.dc);
        if person.stats.wounds == 0 {
            self.report_error("stats", "`wounds` must be 1 or more", "1 is usual");
        }
        self.validate_list_elements("later", &person.later, |validator, later| {
            validator.validate_condition("when", &later.when);
        });
        self.validate_map_entries("topics", &person.topics, |validator, topic| {
            validator.validate_scenery_or_topic(topic);
            if topic.holds.is_some() || topic.lock.is_some() || !topic.opened.is_empty() {
                validator.report_error("", "a topic is no container", "leave out `holds`, `lock` and `opened`");
            }
        });
        self.validate_list_elements("secrets", &person.secrets, |validator, secret| {
            validator.validate_secret(secret);
            if secret.about.is_some() {
                validator.report_error("about", "`about` is for a place's secrets", "leave it out");
            }
        });
    }

    fn validate_scenery(&mut self, scenery: &SceneryOrTopic) {
        self.validate_scenery_or_topic(scenery);
        self.require_known_item_keys("holds", scenery.holds.as_deref().unwrap_or_default());
        self.require_known_item_key("lock", scenery.lock.as_ref().and_then(|lock| lock.key.as_ref()));
        let has_container_fields = scenery.lock.is_some() || !scenery.opened.is_empty();
        if has_container_fields && scenery.holds.is_none() {
            self.report_error("", "only a container can be opened", "add `holds`, even if it is []");
        }
    }

    fn validate_scenery_or_topic(&mut self, entry: &SceneryOrTopic) {
        self.require_non_blank_text("text", &entry.text);
        self.validate_condition("when", &entry.when);
        self.validate_command_batches(&entry.then);
    }

    fn validate_secret(&mut self, secret: &Secret) {
        self.require_non_blank_text("text", &secret.text);
        if secret.check.is_empty() {
            self.report_error("check", "a secret needs a `check`", "add one like { perception = 12 }");
        }
        self.validate_skill_dc_keys("check", &secret.check);
        self.validate_command_batches(&secret.then);
    }

    fn validate_skill_dc_keys(&mut self, field: &str, dcs: &SkillMap) {
        for skill in dcs.keys().filter(|skill| !Skill::CHECKS.contains(skill)) {
            let message = format!("`{}` is not one of the 13 checks", skill.get_name());
            self.report_error(
                field,
                &message,
                &format!("use one of {}", Skill::CHECKS.map(Skill::get_name).join(", ")),
            );
        }
    }

    fn validate_condition(&mut self, field: &str, condition: &Condition) {
        self.validate_within_field(field, |validator| {
            for flag in condition.list_read_flags_and_counters() {
                validator.record_flag_read(flag);
            }
            for predicate in condition.list_predicates() {
                validator.validate_predicate(predicate);
            }
        });
    }

    fn validate_predicate(&mut self, predicate: &Predicate) {
        let validate_nested = |validator: &mut Self, nested: &Condition| validator.validate_condition("", nested);
        match predicate {
            Predicate::At(place) => self.require_known_place_key("at", Some(place)),
            Predicate::Visited(place) => self.require_known_place_key("visited", Some(place)),
            Predicate::Has(item) => self.require_known_item_key("has", Some(item)),
            Predicate::Holds { person, item } => {
                self.require_known_item_key("holds", Some(item));
                self.require_known_person_key("holds", Some(person));
            }
            Predicate::Defeated(person) => self.require_known_person_key("defeated", Some(person)),
            Predicate::Dead(person) => self.require_known_person_key("dead", Some(person)),
            Predicate::Swayed(person) => self.require_known_person_key("swayed", Some(person)),
            Predicate::Named(person) => self.require_known_person_key("named", Some(person)),
            Predicate::Done(key) => self.require_key_in_map("done", Some(key), "objective", &self.adventure.objectives),
            Predicate::Unlocked { from, to } => {
                self.require_exit_between_places("unlocked", from, to, "add one, or swap the two");
                self.require_known_place_key("unlocked", Some(from));
                self.require_known_place_key("unlocked", Some(to));
            }
            // Flags and counters are checked in `finish_and_collect_diagnostics`, after every write has been recorded.
            Predicate::Flag(_) | Predicate::Count { .. } | Predicate::Since { .. } => {}
            Predicate::Lit(_) | Predicate::Elapsed(_) => {}
            Predicate::All(conditions) => self.validate_list_elements("all", conditions, validate_nested),
            Predicate::Any(conditions) => self.validate_list_elements("any", conditions, validate_nested),
            Predicate::Not(condition) => self.validate_condition("not", condition),
        }
    }

    fn validate_command_batches(&mut self, batches: &[CommandBatch]) {
        self.validate_list_elements("then", batches, |validator, batch| {
            for reference in batch.commands.iter().flat_map(Command::list_references) {
                validator.validate_reference(reference);
            }
        });
    }

    fn validate_reference(&mut self, reference: Reference) {
        let Adventure { places, people, items, spells, afflictions, .. } = self.adventure;
        match reference {
            Reference::WrittenFlag(flag) => self.record_flag_write(flag),
            Reference::Place(place) => self.require_known_place_key("", Some(place)),
            Reference::ExitOrContainer { to, from } => {
                if !places.contains_key(to.as_str()) {
                    let scenery = places.values().flat_map(|place| &place.scenery);
                    let containers =
                        scenery.filter(|(_, scenery)| scenery.holds.is_some()).map(|(key, _)| key.as_str());
                    let valid_keys = places.keys().map(PlaceId::as_str).chain(containers);
                    self.require_key_among_valid_keys("", to, "place or container", valid_keys);
                }
                if let Some(from) = from {
                    self.require_known_place_key("", Some(from));
                    if let Some(to) = self.adventure.find_place_id(to) {
                        self.require_exit_between_places("", from, to, "add one, or change the `TARGET`");
                    }
                }
            }
            Reference::Npc(person) => self.require_known_person_key("", Some(person)),
            Reference::Item(item) => {
                // A command may refer to an item by its display name instead of its key.
                if self.adventure.find_item_key(item).is_none() {
                    self.require_known_item_key("", Some(item));
                }
            }
            Reference::ItemOrNpc(name) => {
                if !people.contains_key(name.as_str()) && self.adventure.find_item_key(name).is_none() {
                    let valid_keys = items.keys().map(ItemId::as_str).chain(people.keys().map(PersonId::as_str));
                    self.require_key_among_valid_keys("", name, "item or person", valid_keys);
                }
            }
            Reference::Affliction(key) => self.require_key_in_map("", Some(key), "affliction", afflictions),
            Reference::Spell(spell) => self.require_key_in_map("", Some(spell), "spell", spells),
        }
    }
}
