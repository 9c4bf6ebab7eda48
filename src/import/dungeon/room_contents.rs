//! Adds the gates, items, scenery and NPCs that the notes describe to their rooms.

use super::geometry::{GridOffset, PassageType};
use super::note_parser::{self, Concealment, NoteContent, NoteEntry, get_head_noun};
use super::{DungeonBuilder, Gate, KeyItem, OUTSIDE_KEY, format_room_key, loot};
use crate::adventure::{Condition, CustomAction, Lock, Person, Place, Predicate, SceneryOrTopic};
use crate::id::{EntityId, ItemId, SceneryId};
use crate::protocol::{Command, CommandBatch};
use crate::text::{
    add_indefinite_article, capitalize_first_letter, contains_phrase, join_with_conjunction, split_lowercase_words,
};

/// Adjectives that distinguish keys with the same name.
const KEY_ADJECTIVES: [&str; 6] = ["worn", "bright", "bent", "heavy", "slender", "chipped"];

impl DungeonBuilder {
    pub(super) fn add_room_contents_from_note(&mut self, area_index: usize, note: &str) {
        for NoteEntry { text, content } in note_parser::parse_note(note) {
            let text = if text.ends_with(['.', '!', '?']) { text } else { text + "." };
            match content {
                NoteContent::Gate { name, keyhole_count, side } => {
                    self.add_gate(area_index, &text, name, keyhole_count, side)
                }
                NoteContent::RearEntrance => self.append_room_text(area_index, &text),
                NoteContent::Loot { item_names, container, concealment } => {
                    self.add_loot(area_index, &text, &item_names, &container, concealment)
                }
                NoteContent::InteractiveObject { name, effect, cause } => {
                    self.add_interactive_object(area_index, &name, &effect, &cause)
                }
                NoteContent::Stranger { role } => self.add_friendly_npc(area_index, role, &text),
                NoteContent::Scenery { name } => self.add_plain_scenery(area_index, &name, &text),
            }
        }
    }

    fn get_room_mut(&mut self, area_index: usize) -> &mut Place {
        &mut self.adventure.places[&format_room_key(area_index)]
    }

    fn append_room_text(&mut self, area_index: usize, text: &str) {
        self.get_room_mut(area_index).text += &format!("\n\n{text}");
    }

    pub(super) fn add_scenery(
        &mut self,
        area_index: usize,
        name: &str,
        summary: &str,
        scenery: SceneryOrTopic,
    ) -> SceneryId {
        self.append_room_text(area_index, summary);
        let room_scenery = &mut self.get_room_mut(area_index).scenery;
        let names = [get_head_noun(name), split_lowercase_words(name).join("_")]
            .into_iter()
            .chain((room_scenery.len().max(2)..).map(|number| format!("thing_{number}")));
        let key = names
            .map(SceneryId::from)
            .find(|key| !key.is_empty() && !room_scenery.contains_key(key))
            .unwrap_or_default();
        let aka = name.split(" of ").map(|part| part.trim_start_matches("a ").trim_start_matches("an ").to_string());
        room_scenery.insert(
            key.clone(),
            SceneryOrTopic { aka: aka.filter(|part| !part.is_empty() && key != part.as_str()).collect(), ..scenery },
        );
        key
    }

    fn add_plain_scenery(&mut self, area_index: usize, name: &str, text: &str) {
        self.add_scenery(area_index, name, text, SceneryOrTopic { text: text.into(), ..SceneryOrTopic::default() });
    }

    /// Makes one of the area's links the gate, preferring a double door and then a door on `side`.
    /// If no link is either, or the dungeon already has a gate, the note becomes scenery.
    fn add_gate(
        &mut self,
        area_index: usize,
        text: &str,
        name: String,
        keyhole_count: usize,
        side: Option<GridOffset>,
    ) {
        let links = self.floor.links.iter().enumerate().filter(|(_, link)| link.ends.len() == 2);
        let candidates = links.filter_map(|(index, link)| {
            let end = link.ends.iter().find(|end| end.area == area_index)?;
            Some((link.passage_type == PassageType::Double, Some(end.heading) == side, index))
        });
        if let Some((is_double, is_on_side, link_index)) = candidates.max()
            && (is_double || is_on_side)
            && self.gate.is_none()
        {
            self.append_room_text(area_index, text);
            self.gate = Some(Gate { link_index, area_index, name, keyhole_count });
        } else {
            self.add_plain_scenery(area_index, &name, text);
        }
    }

    fn add_loot(
        &mut self,
        area_index: usize,
        text: &str,
        item_names: &[String],
        container: &str,
        concealment: Concealment,
    ) {
        let (gold, item_names): (Vec<&String>, Vec<&String>) =
            item_names.iter().partition(|name| get_head_noun(name) == "gold");
        let gold_commands =
            gold.iter().map(|_| Command::Gold(10 + 3 * self.depths[area_index].unwrap_or(0).min(100) as i32));
        let mut then = CommandBatch::from_each_command(gold_commands);
        let gold_text = if gold.is_empty() { "" } else { " There is gold, which you pocket." };
        let items: Vec<ItemId> = item_names.into_iter().map(|name| self.add_item(area_index, name)).collect();
        let summary = format!("You see {}.", add_indefinite_article(container));
        let scenery = match concealment {
            Concealment::Visible => {
                self.get_room_mut(area_index).items.extend(items);
                SceneryOrTopic { text: format!("{text}{gold_text}"), then, ..SceneryOrTopic::default() }
            }
            Concealment::Hidden => {
                then.extend(CommandBatch::from_each_command(
                    items.into_iter().map(|item| Command::Put { what: EntityId::from(&item), place: None }),
                ));
                SceneryOrTopic {
                    text: format!("You feel about in the {}. {text}", get_head_noun(container)),
                    then,
                    ..SceneryOrTopic::default()
                }
            }
            Concealment::Closed | Concealment::Locked => {
                let lock = Lock { lockpicking: Some(13), athletics: Some(16), ..Lock::default() };
                let lock = (concealment == Concealment::Locked).then_some(lock);
                let opened = format!("The {} comes open.{gold_text}", get_head_noun(container));
                SceneryOrTopic {
                    text: format!("{}.", capitalize_first_letter(&add_indefinite_article(container))),
                    holds: Some(items),
                    lock,
                    opened,
                    then,
                    ..SceneryOrTopic::default()
                }
            }
        };
        self.add_scenery(area_index, container, &summary, scenery);
    }

    fn add_item(&mut self, area_index: usize, name: &str) -> ItemId {
        let items = &mut self.adventure.items;
        let key = ItemId::from(format!("find{}", items.len()));
        let is_taken = items.values().any(|item| item.name == name);
        let name = if is_taken && loot::is_key_name(name) {
            format!("{} {name}", KEY_ADJECTIVES[self.keys.len() % KEY_ADJECTIVES.len()])
        } else {
            name.into()
        };
        if loot::is_key_name(&name) {
            self.keys.push(KeyItem { item: key.clone(), area_index });
        }
        items.insert(key.clone(), loot::create_item(&name, items.len()));
        key
    }

    fn add_interactive_object(&mut self, area_index: usize, name: &str, effect: &str, cause: &str) {
        let verbs_by_keywords = [
            ("looked", "Look into"),
            ("drunk|drank|drink", "Drink from"),
            ("sacrifice|offering|coin", "Make an offering at"),
            ("sat|sit|sits", "Sit on"),
            ("opened", "Open"),
            ("struck|hit|rung", "Strike"),
        ];
        let verb = verbs_by_keywords
            .iter()
            .find(|(keywords, _)| contains_phrase(keywords, &split_lowercase_words(cause)))
            .map_or("Touch", |(_, verb)| verb);
        let commands_by_keywords = [
            ("teleports", Command::Move(OUTSIDE_KEY.into())),
            ("heals|restores|cures", Command::Hp(8)),
            ("flames|burns|shocks|explodes|bites|poisons", Command::Hp(-2)),
        ];
        let then = commands_by_keywords
            .into_iter()
            .filter(|(keywords, _)| contains_phrase(keywords, &split_lowercase_words(effect)))
            .map(|(_, command)| command);
        let summary = format!("You see {}.", add_indefinite_article(name));
        let description = format!("Something about the {} invites a try.", get_head_noun(name));
        let scenery_key = self.add_scenery(
            area_index,
            name,
            &summary,
            SceneryOrTopic { text: description, ..SceneryOrTopic::default() },
        );
        let action = CustomAction {
            label: format!("{verb} the {}", get_head_noun(name)),
            verbs: vec![verb.to_lowercase(), "touch".into(), "try".into()],
            on: Some(EntityId::from(&scenery_key)),
            text: format!("The {} {}.", get_head_noun(name), effect.replace("a person", "you")),
            then: CommandBatch::from_each_command(then),
            ..CustomAction::default()
        };
        self.get_room_mut(area_index).deeds.insert(scenery_key.as_str().into(), action);
    }

    fn add_friendly_npc(&mut self, area_index: usize, role: String, text: &str) {
        let key = format!("stranger{}", area_index + 1);
        let story = &self.story;
        let create_topic = |label: String, text: String| SceneryOrTopic {
            aka: vec![label.clone()],
            label: Some(label),
            text,
            ..SceneryOrTopic::default()
        };
        let warning = join_with_conjunction(
            &[
                format!("the {} is only the start of it", story.minion),
                format!("the {} keeps to the deepest room", story.boss),
            ],
            "and",
        );
        let mut person = Person {
            at: Some(format_room_key(area_index)),
            role: if role.is_empty() { "stranger".into() } else { role },
            text: text.into(),
            greeting: format!(
                "Keep your voice down. I did not think there was another living soul in this {}.",
                story.building
            ),
            shrugs: vec![
                "I only know the rooms I have been lost in.".into(),
                "Ask me when we are both outside.".into(),
            ],
            ..Person::default()
        };
        person.topics.insert("danger".into(), create_topic("the danger".into(), format!("Mind yourself: {warning}.")));
        let mut help = create_topic(
            "help".into(),
            "Take this. I was saving it for something worse, and you look to be heading for it.".into(),
        );
        help.then = CommandBatch::from_each_command([Command::Take("salve".into())]);
        person.topics.insert("help".into(), help);
        if contains_phrase("join|follow|accompany", &split_lowercase_words(text)) {
            let mut join = create_topic("coming along".into(), "Gladly. You first.".into());
            join.aka = ["join", "come", "follow"].map(String::from).into();
            join.then = CommandBatch::from_each_command([Command::Flag(key.clone())]);
            person.topics.insert("joining".into(), join);
            person.follows = Some(Condition::from(Predicate::Flag(key.clone())));
        }
        self.adventure.people.insert(key.into(), person);
    }
}
