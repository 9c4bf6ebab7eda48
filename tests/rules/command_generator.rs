//! A seeded generator of wire objects. Most refer to entities in the current place, and some have invalid values.

use std::borrow::Borrow;
use std::iter::empty;

use rushlight::id::DeedId;
use rushlight::protocol::{Object, Skill};
use rushlight::rules::{Dice, SeededDice, World};
use serde_json::{Value, json};

pub struct CommandGenerator {
    dice: SeededDice,
    roll_count: u32,
}

impl CommandGenerator {
    pub fn new(seed: u64) -> CommandGenerator {
        CommandGenerator { dice: SeededDice(seed), roll_count: 0 }
    }

    pub fn generate_object(&mut self, world: &World) -> Object {
        let mut object = Object::new();
        for _ in 0..self.pick_element(&[1, 1, 1, 2, 3]) {
            let (key, value) = self.generate_command(world);
            object.insert(key.into(), if self.draw_index(15) == 0 { self.pick_invalid_value() } else { value });
        }
        if self.draw_index(3) == 0 {
            let choices =
                [json!("PC"), json!("PC"), self.pick_npc(world), self.pick_npcs(world), self.pick_invalid_value()];
            object.insert("TARGET".into(), self.pick_element(&choices));
        }
        if self.draw_index(2) == 0 {
            object.insert("TIME".into(), self.pick_element(&[0, 1, 1, 1, 5, 30, 60, 480, 5000]).into());
        }
        object
    }

    fn generate_command(&mut self, world: &World) -> (&'static str, Value) {
        let adventure = &world.adventure;
        let list_known_item_keys = || world.list_known_items().into_iter().map(|item| item.key).collect::<Vec<_>>();
        match self.draw_index(21) {
            0..4 => ("MOVE", self.pick_name(world.list_visible_exits().map(|(to, _)| to), adventure.places.keys())),
            4..6 => (self.pick_element(&["ATTACK", "ATTACK", "ATTACKED_BY"]), self.pick_npcs(world)),
            6 => ("CAST", self.pick_name(&world.get_hero().spells, adventure.spells.keys())),
            7..10 => (self.pick_element(&Skill::CHECKS).get_name(), json!(self.draw_index(18) + 3)),
            10..12 => (
                self.pick_element(&["TAKE", "CARRY"]),
                self.pick_name(world.list_floor_items(), adventure.items.keys()),
            ),
            12..15 => {
                let keys = ["DROP", "LIGHT", "ERASE", "BUY", "BUY", "SELL", "EQUIP", "UNEQUIP"];
                (self.pick_element(&keys), self.pick_name(&list_known_item_keys(), adventure.items.keys()))
            }
            15 => {
                let (item, person) =
                    (self.pick_name(&list_known_item_keys(), adventure.items.keys()), self.pick_npc(world));
                ("DROP", json!(format!("{}, {}", item.as_str().unwrap_or(""), person.as_str().unwrap_or(""))))
            }
            16 => (self.pick_element(&["REVEAL", "TALK", "ERASE", "SWAY"]), self.pick_npc(world)),
            17 => (
                self.pick_element(&["HP", "FP", "GOLD", "ARROWS"]),
                json!(self.pick_element(&["-99", "-3", "-1", "+2", "+20"])),
            ),
            18 => ("DO", self.pick_name(world.list_custom_actions().map(|(key, _)| key), empty::<&DeedId>())),
            19 => ("LOOK", self.pick_name(world.list_visible_scenery().map(|(key, _)| key), adventure.items.keys())),
            _ => self.pick_element(&[
                ("REST", json!(45)),
                ("REST", json!(400)),
                ("TRACK", json!("mystery1")),
                ("ADVENTURE_ENDED", json!("victory")),
                ("ADVENTURE_ENDED", json!("defeat")),
                ("FLY", json!("away")),
            ]),
        }
    }

    fn pick_npc(&mut self, world: &World) -> Value {
        self.pick_name(world.list_present_npcs(), world.adventure.people.keys())
    }

    fn pick_npcs(&mut self, world: &World) -> Value {
        if self.draw_index(3) == 0 { json!([self.pick_npc(world), self.pick_npc(world)]) } else { self.pick_npc(world) }
    }

    fn pick_name<'a, Local: Borrow<str> + 'a, Any: Borrow<str> + 'a>(
        &mut self,
        local_names: impl IntoIterator<Item = &'a Local>,
        all_names: impl IntoIterator<Item = &'a Any>,
    ) -> Value {
        let names: Vec<&str> = if self.draw_index(8) == 0 {
            all_names.into_iter().map(Any::borrow).collect()
        } else {
            local_names.into_iter().map(Local::borrow).collect()
        };
        if names.is_empty() { json!("nothing") } else { json!(self.pick_element(&names)) }
    }

    fn pick_invalid_value(&mut self) -> Value {
        let invalid_values =
            json!([null, true, "", ",", "– 5", "龍 🜂", -1, 2.5, 1e300, i64::MIN, [], [[1]], { "a": 1 }]);
        self.pick_element(invalid_values.as_array().unwrap())
    }

    fn pick_element<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.draw_index(choices.len() as u32) as usize].clone()
    }

    fn draw_index(&mut self, bound: u32) -> u32 {
        self.roll_count += 1;
        self.dice.roll_die("bot", self.roll_count, bound) - 1
    }
}
