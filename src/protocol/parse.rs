//! Parses the values of a wire object.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::ParseErrorKind;

/// Larger than any game needs, and small enough that sums cannot overflow an `i32`.
const MAX_NUMBER_MAGNITUDE: i32 = 1_000_000;
pub(super) const MAX_TARGET_COUNT: usize = 20;
const HERO_ALIASES: [&str; 4] = ["PC", "PG", "player", "giocatore"];

/// Splits a string at its first comma. The second part is optional.
pub(super) fn parse_comma_separated_pair(value: &Value) -> Result<(String, Option<String>), ParseErrorKind> {
    let text = parse_name(value)?;
    let (first, second) = text.split_once(',').unwrap_or((&text, ""));
    Ok((first.trim().into(), Some(second.trim().to_string()).filter(|second| !second.is_empty())))
}

/// Parses a value such as "torch – 60". The separator is any dash, a space, a comma or a colon. The minutes are
/// optional.
pub(super) fn parse_name_and_minutes(value: &Value) -> Result<(String, Option<u32>), ParseErrorKind> {
    let text = parse_name(value)?;
    let prefix = text.trim_end_matches(|character: char| character.is_ascii_digit());
    let name = prefix.trim_end_matches([' ', '-', '–', '—', '−', ',', ':']);
    let has_digits = prefix.len() < text.len();
    let has_separator = name.len() < prefix.len();
    if !has_digits || !has_separator {
        return Ok((text, None));
    }
    Ok((name.into(), Some(parse_minutes(&text[prefix.len()..].into())?)))
}

pub(super) fn is_blank(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty()) || value.as_array().is_some_and(Vec::is_empty)
}

pub(super) fn is_hero_alias(target: &Value) -> bool {
    target.as_str().is_some_and(|target| HERO_ALIASES.iter().any(|alias| alias.eq_ignore_ascii_case(target.trim())))
}

pub(super) fn parse_name(value: &Value) -> Result<String, ParseErrorKind> {
    let name = value.as_str().map(str::trim).filter(|name| !name.is_empty());
    name.map(String::from).ok_or(ParseErrorKind::MissingName)
}

pub(super) fn parse_id<Id: From<String>>(value: &Value) -> Result<Id, ParseErrorKind> {
    parse_name(value).map(Id::from)
}

pub(super) fn parse_names<Id: From<String>>(value: &Value) -> Result<Vec<Id>, ParseErrorKind> {
    match value {
        Value::Array(list) if list.len() > MAX_TARGET_COUNT => {
            Err(ParseErrorKind::TooManyNames { max_count: MAX_TARGET_COUNT })
        }
        Value::Array(list) if !list.is_empty() => list.iter().map(parse_id).collect(),
        _ => Ok(vec![parse_id(value)?]),
    }
}

pub(super) fn parse_keyword<T: DeserializeOwned>(value: &Value, choices: &'static str) -> Result<T, ParseErrorKind> {
    let word = parse_name(value).ok().and_then(|word| serde_json::from_value(word.to_lowercase().into()).ok());
    word.ok_or(ParseErrorKind::InvalidKeyword { choices })
}

pub(super) fn parse_integer(value: &Value) -> Result<i32, ParseErrorKind> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().replace(['–', '−'], "-"));
    match text.trim_end_matches(".0").parse::<i32>() {
        Ok(number) if (-MAX_NUMBER_MAGNITUDE..=MAX_NUMBER_MAGNITUDE).contains(&number) => Ok(number),
        _ => Err(ParseErrorKind::InvalidInteger { max_magnitude: MAX_NUMBER_MAGNITUDE }),
    }
}

pub(super) fn parse_minutes(value: &Value) -> Result<u32, ParseErrorKind> {
    u32::try_from(parse_integer(value)?).map_err(|_| ParseErrorKind::NegativeMinutes)
}
