//! A whole game as one file: a JSON object with one turn per line.

use std::fmt;
use std::ops::Range;

use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Store;
use super::document::DocumentNumber;
use super::encoding::to_json;
use super::format::{FORMAT_VERSION, LoadError, MAX_SAVE_BYTES, check_format_version};
use super::slot::{StoredRecords, read_stored_records};
use crate::game::{Game, Setup, Turn};

/// Separates consecutive turns in a file.
pub const TURN_SEPARATOR: &str = ",\n";
const FILE_LABEL: &str = "saved game";
const FOOTER: &str = "\n]}\n";

/// A game from a file, up to its last intact turn.
#[derive(Debug)]
pub struct ImportedGame {
    pub game: Game,
    pub name: String,
    /// `None` if the whole file was read.
    pub damage: Option<Damage>,
}

/// How much of a damaged file was recovered. It displays as a sentence for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damage {
    /// The index of the last turn that was recovered. The opening is turn 0.
    pub last_turn_index: usize,
    /// `None` if the list of turns has no readable end.
    pub lost_turn_count: Option<usize>,
}

/// The byte range of each turn in its file.
pub type TurnRanges = Vec<Range<usize>>;

pub fn export_game(game: &Game, name: &str) -> String {
    let turns: Vec<String> = game.get_turns().iter().filter(|turn| !turn.entries.is_empty()).map(to_json).collect();
    format_save_file(name, &to_json(game.get_setup()), &turns)
}

/// Formats a stored game's records as a file, without replaying them.
pub fn export_stored_game(store: &dyn Store, id: DocumentNumber, name: &str) -> Result<String, LoadError> {
    let StoredRecords { setup, turns, .. } = read_stored_records(store, id)?;
    Ok(format_save_file(name, &setup, &turns))
}

/// The text before the first turn of a file, and the text after the last.
pub fn format_header_and_footer(setup: &Setup, name: &str) -> (String, &'static str) {
    (format_header(name, &to_json(setup)), FOOTER)
}

fn format_header(name: &str, setup: &str) -> String {
    let name = to_json(&name);
    format!(
        "{{\"rushlight\":\"{FILE_LABEL}\",\"format\":{FORMAT_VERSION},\"name\":{name},\n\"setup\":{setup},\n\"turns\":[\n"
    )
}

fn format_save_file(name: &str, setup: &str, turns: &[String]) -> String {
    format_header(name, setup) + &turns.join(TURN_SEPARATOR) + FOOTER
}

/// Opens a file of at most [`MAX_SAVE_BYTES`] bytes.
pub fn import_game(text: &str) -> Result<ImportedGame, LoadError> {
    if text.len() > MAX_SAVE_BYTES {
        return Err(LoadError::TooLarge);
    }
    parse_save_file(text.as_bytes()).map(|(imported, _)| imported)
}

/// Opens a file of any size. The ranges are given only if its last turns can be rewritten in place: it is undamaged,
/// and an interrupted write after them cannot destroy the label or the setup.
pub fn parse_save_file(bytes: &[u8]) -> Result<(ImportedGame, Option<TurnRanges>), LoadError> {
    let mut fields = RawFields::default();
    let json_bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut deserializer = serde_json::Deserializer::from_slice(json_bytes);
    let is_valid_json = deserializer.deserialize_map(&mut fields).and_then(|()| deserializer.end()).is_ok();

    if parse_raw_json::<String>(fields.label).as_deref() != Some(FILE_LABEL) {
        return Err(LoadError::NotASave);
    }
    check_format_version(fields.format.and_then(|format| format.get().parse().ok()))?;
    let setup: Setup = parse_raw_json(fields.setup).ok_or(LoadError::Damaged)?;
    let turns: Vec<Turn> = fields.turns.iter().map_while(|turn| parse_raw_json(Some(turn))).collect();
    let opening = turns.first().cloned();
    let game = Game::from_turns(setup, turns).map_err(|_| LoadError::Damaged)?;

    // A game with no usable opening is given a new one.
    let recovered_count = if game.get_turns().first() == opening.as_ref() { game.get_turns().len() } else { 0 };
    let lost_count = fields.turns.len() - recovered_count;
    let is_intact = is_valid_json && lost_count == 0 && recovered_count > 0;
    let damage = (!is_intact).then(|| Damage {
        last_turn_index: game.get_turns().len() - 1,
        lost_turn_count: fields.has_all_turns.then_some(lost_count),
    });
    let find_range = |turn: &&RawValue| {
        let start = turn.get().as_ptr().addr() - bytes.as_ptr().addr();
        start..start + turn.get().len()
    };
    let ranges = (is_intact && fields.has_header_first).then(|| fields.turns.iter().map(find_range).collect());
    Ok((ImportedGame { game, name: parse_raw_json(fields.name).unwrap_or_default(), damage }, ranges))
}

fn parse_raw_json<T: serde::de::DeserializeOwned>(raw: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// The file's fields as unparsed JSON. A syntax error leaves those before it filled in.
#[derive(Default)]
struct RawFields<'a> {
    label: Option<&'a RawValue>,
    format: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    setup: Option<&'a RawValue>,
    turns: Vec<&'a RawValue>,
    has_all_turns: bool,
    /// Whether `label`, `format` and `setup` precede `turns`.
    has_header_first: bool,
}

impl<'a> Visitor<'a> for &mut RawFields<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(FILE_LABEL)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "turns" {
                self.has_header_first = self.label.is_some() && self.format.is_some() && self.setup.is_some();
                map.next_value_seed(RawTurns(&mut self.turns))?;
                self.has_all_turns = true;
                continue;
            }
            let value = Some(map.next_value()?);
            match key.as_str() {
                "rushlight" => self.label = value,
                "format" => self.format = value,
                "name" => self.name = value,
                "setup" => self.setup = value,
                _ => {}
            }
        }
        Ok(())
    }
}

/// Appends each element of `turns` as soon as it is complete.
struct RawTurns<'a, 'list>(&'list mut Vec<&'a RawValue>);

impl<'a> DeserializeSeed<'a> for RawTurns<'a, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'a> Visitor<'a> for RawTurns<'a, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("turns")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(turn) = list.next_element()? {
            self.0.push(turn);
        }
        Ok(())
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let index = self.last_turn_index;
        match self.lost_turn_count {
            None => write!(f, "This save is cut short or damaged after turn {index}, and opens at that turn."),
            Some(0) => write!(f, "This save is damaged, but no turn is lost."),
            Some(1) => write!(f, "The last turn of this save is damaged, so it opens at turn {index}."),
            Some(count) => {
                write!(f, "The last {count} turns of this save cannot be read, so it opens at turn {index}.")
            }
        }
    }
}
