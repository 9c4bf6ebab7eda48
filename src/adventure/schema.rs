//! Generates `adventures/schema.json` from the types, with each key's description from `docs/adventures.md`.
//! `UPDATE_SCHEMA=1 cargo test --lib` writes it.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::{Adventure, DiceRoll, FloorRect, SceneryOrTopic, TimeOfDay};
use crate::protocol::{CommandBatch, list_command_keys};

const SCHEMA_PATH: &str = "adventures/schema.json";
const REFERENCE_PAGE: &str = include_str!("../../docs/adventures.md");
/// Each type that has a table of keys on the reference page, and the heading that it is under.
const SECTIONS: [(&str, &str); 17] = [
    ("Adventure", "The top of the file"),
    ("Hero", "Heroes"),
    ("Place", "Places"),
    ("SceneryOrTopic", "Scenery and containers"),
    ("Exit", "Exits"),
    ("Lock", "Locks"),
    ("Secret", "Secrets"),
    ("CustomAction", "Deeds"),
    ("Person", "People"),
    ("Item", "Items"),
    ("Spell", "Spells"),
    ("Affliction", "Afflictions"),
    ("Objective", "Objectives"),
    ("Trigger", "Triggers"),
    ("Ending", "Endings"),
    ("Lore", "Lore"),
    ("Condition", "Conditions"),
];

macro_rules! implement_json_schema {
    ($type:ident, $schema:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

implement_json_schema!(TimeOfDay, json_schema!({ "type": "string", "pattern": "^([01]?[0-9]|2[0-3]):[0-5][0-9]$" }));
implement_json_schema!(
    DiceRoll,
    json_schema!({ "type": "string", "pattern": "^ *([0-9]* *[dD] *[0-9]+ *([+-] *[0-9]+)?|[+-]?[0-9]+) *$" })
);
implement_json_schema!(CommandBatch, {
    let keys: Map<String, Value> =
        list_command_keys().map(|key| (key.into(), json!({ "type": ["string", "integer", "array"] }))).collect();
    json_schema!({ "type": "object", "properties": keys, "additionalProperties": false })
});

impl JsonSchema for FloorRect {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "FloorRect".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        <[i16; 4]>::json_schema(generator)
    }
}

pub fn create_texts_or_tables_schema(generator: &mut SchemaGenerator) -> Schema {
    let table_schema = generator.subschema_for::<SceneryOrTopic>();
    json_schema!({ "type": "object", "additionalProperties": { "anyOf": [{ "type": "string" }, table_schema] } })
}

fn generate_schema() -> Value {
    // Draft 7 is the latest that the TOML editors read.
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Adventure>().to_value();
    remove_nulls_and_defaults(&mut schema);
    for (name, heading) in SECTIONS {
        let section = REFERENCE_PAGE
            .split("\n#")
            .find(|section| section.lines().next().unwrap().trim_start_matches(['#', ' ']) == heading);
        let table = if name == "Adventure" { &mut schema } else { &mut schema["definitions"][name] };
        for (key, property) in table["properties"].as_object_mut().unwrap() {
            let mentions_key = |cell: &str| cell.split('`').any(|code| code.split(['.', ' ']).next() == Some(key));
            let rows = section.expect(heading).lines().filter_map(|row| row.strip_prefix("| ")?.split_once(" | "));
            let description = rows
                .into_iter()
                .find(|(keys, _)| keys.starts_with('`') && mentions_key(keys))
                .map(|(_, description)| description);
            property["description"] =
                description.unwrap_or_else(|| panic!("`{key}` is not under “{heading}”")).trim_end_matches(" |").into();
        }
    }
    schema["title"] = "A Rushlight adventure".into();
    schema["properties"]["format"] = json!({ "const": 1 });
    schema
}

/// TOML has no null, and an editor would fill a new table with every default.
fn remove_nulls_and_defaults(value: &mut Value) {
    match value {
        Value::Array(list) => {
            list.retain(|entry| *entry != "null" && *entry != json!({ "type": "null" }));
            for element in list {
                remove_nulls_and_defaults(element);
            }
        }
        Value::Object(table) => {
            table.retain(|key, inner| key != "default" && !(key == "format" && inner.is_string()));
            for child in table.values_mut() {
                remove_nulls_and_defaults(child);
            }
        }
        _ => {}
    }
}

#[test]
fn verify_published_schema_is_current() {
    let generated = format!("{:#}\n", generate_schema());
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(SCHEMA_PATH, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(SCHEMA_PATH).unwrap() == generated,
        "{SCHEMA_PATH} is out of date: run UPDATE_SCHEMA=1 cargo test --lib"
    );
}
