//! Builds the files that the import tests read.

use base64::Engine;
use img_parts::png::{Png, PngChunk};
use rushlight::adventure::{Lore, Person};
use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, PlayerInput};
use rushlight::import::{CardRole, Import, ImportSummary, ImportedContent, import_file};
use serde_json::{Value, json};

use crate::build_hall_adventure;
use crate::session_driver::SessionDriver;

pub const BEEKEEPER: &str = include_str!("../fixtures/imports/beekeeper.json");

#[track_caller]
pub fn import_extras(bytes: impl AsRef<[u8]>) -> (ImportedContent, ImportSummary) {
    match import_file(bytes.as_ref()) {
        Ok(Import::Additions(content, account)) => (*content, account),
        other => panic!("{other:?}"),
    }
}

/// A V2 card of Ada, with these further fields.
pub fn create_card(mut fields: Value) -> String {
    fields.as_object_mut().unwrap().entry("name").or_insert("Ada".into());
    json!({ "spec": "chara_card_v2", "data": fields }).to_string()
}

/// The companion that [`create_card`] gives, and all that is left out.
pub fn import_companion(fields: Value) -> (Person, String) {
    let (mut content, account) = import_extras(create_card(fields));
    (content.companions.remove(0), account.left.join("; "))
}

/// The lore of one entry in a card's book, and all that is left out. The entry's text defaults to "Fact."
pub fn import_entry(mut entry: Value) -> (Option<Lore>, String) {
    entry.as_object_mut().unwrap().entry("content").or_insert("Fact.".into());
    let (mut content, account) = import_extras(create_card(json!({ "character_book": { "entries": [entry] } })));
    (content.lore.pop(), account.left.join("; "))
}

pub fn encode_base64(text: &str) -> String {
    base64::engine::general_purpose::STANDARD.encode(text)
}

/// A picture with a `tEXt` chunk for each keyword and JSON.
pub fn create_png(texts: &[(&str, &str)]) -> Vec<u8> {
    let chunks = texts.iter().map(|(keyword, json)| (b"tEXt", format!("{keyword}\0{}", encode_base64(json)).into()));
    create_png_with_chunks(chunks)
}

pub fn create_png_with_chunks(chunks: impl IntoIterator<Item = (&'static [u8; 4], Vec<u8>)>) -> Vec<u8> {
    let mut png = Png::from_bytes(include_bytes!("../../style/icon-192.png")[..].into()).unwrap();
    for (kind, contents) in chunks {
        let end_index = png.chunks().len() - 1;
        png.chunks_mut().insert(end_index, PngChunk::new(*kind, contents.into()));
    }
    png.encoder().bytes().into()
}

/// A two-room adventure with the file's companion and lore.
pub fn add_to_hall(file: impl ToString) -> String {
    let two_rooms =
        "places.hall.exits.yard.way = \"door\"\nplaces.yard = { name = \"Yard\", items = [\"crown\"] } # kept";
    import_extras(file.to_string())
        .0
        .apply_role(CardRole::Companion)
        .append_to_adventure_toml(&build_hall_adventure(two_rooms))
        .unwrap()
}

/// The lore in the prompt for `input`.
pub fn list_prompt_lore(adventure: &str, input: &str) -> Vec<String> {
    let game = Game::new(Setup { adventure: adventure.into(), ..Setup::default() }).unwrap();
    let request =
        GameMaster::new(game, GameMasterMode::Full, false).start_turn(PlayerInput::Text(input.into())).unwrap();
    let prompt = &request.messages.last().unwrap().content;
    prompt.lines().filter_map(|line| line.strip_prefix("Lore: ")).map(String::from).collect()
}
