//! Converts lorebooks, world info and story cards, which differ in little but the names of their fields.

use std::cmp::Reverse;

use serde_json::Value;

use super::decorators::{Decorators, split_decorators};
use super::fields::{FIELD_NAMES, Fields, has_content};
use super::keywords::{Key, KeySyntax, parse_keys};
use super::language::{detect_language, get_default_language};
use super::omissions::{Counted, Named, Omissions};
use super::punctuation::{format_label_with_colon, join_sentences};
use super::summary::format_count;
use super::text_cleanup::{Block, TextCleaner, TextKind};
use super::{ImportError, ImportSummary, ImportedContent};
use crate::adventure::{Lore, SecondaryKeywordMode};
use crate::sort::Sort;

/// The largest real lorebooks have about 1,000 entries.
const MAX_ENTRY_COUNT: usize = 20_000;
/// How many entries decide the language of a lorebook.
const LANGUAGE_SAMPLE_COUNT: usize = 20;
/// By the value of SillyTavern's `selectiveLogic`.
const SECONDARY_LOGIC: [SecondaryKeywordMode; 4] =
    [SecondaryKeywordMode::Any, SecondaryKeywordMode::NotAll, SecondaryKeywordMode::None, SecondaryKeywordMode::All];

/// Compares by `priority`, and then by `insertion_order`. The higher rank is the more important.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: Option<i64>,
    insertion_order: Option<i64>,
}

struct RankedLore {
    rank: Rank,
    lore: Lore,
}

pub fn is_lorebook(file: &Value) -> bool {
    let has_keys = |entry: &&Value| Fields::new(entry).has_field(&FIELD_NAMES.entry.keys);
    let mut fields = Fields::new(file);
    fields.has_field(&["entries"]) || take_entries(file, &mut fields).iter().any(has_keys)
}

pub fn convert_lorebook(file: &Value, omissions: Omissions) -> Result<(ImportedContent, ImportSummary), ImportError> {
    let mut fields = Fields::new(file);
    let entries = take_entries(file, &mut fields);
    let texts =
        entries.iter().take(LANGUAGE_SAMPLE_COUNT).map(|entry| Fields::new(entry).take_text(&FIELD_NAMES.entry.text));
    let language = detect_language(&texts.collect::<Vec<_>>().join("\n")).unwrap_or(get_default_language());
    let mut cleaner = TextCleaner::new(language, omissions);
    cleaner.expander.character_name = language.companion.clone();
    cleaner.character_names = vec![language.companion.to_lowercase()];

    let lore = convert_entries_to_ranked_lore(file, &mut cleaner)?;
    let title = cleaner.clean_name(&fields.take_text(&FIELD_NAMES.book.name))?;
    let summary = ImportSummary {
        title: if title.is_empty() { "Lore".into() } else { title },
        taken: format_entry_count(lore.len()).into_iter().collect(),
        left: cleaner.omissions.format_omission_labels(),
        ..ImportSummary::default()
    };
    if lore.is_empty() {
        return Err(ImportError::EmptyLorebook(summary.format_lines().concat()));
    }
    Ok((ImportedContent { lore, ..ImportedContent::default() }, summary))
}

pub fn format_entry_count(count: usize) -> Option<String> {
    format_count(count, "entry of lore", "entries of lore")
}

/// Returns the entries in descending [`Rank`], since a prompt includes only the first few that match.
pub fn convert_entries_to_ranked_lore(book: &Value, cleaner: &mut TextCleaner) -> Result<Vec<Lore>, ImportError> {
    let mut fields = Fields::new(book);
    let entries = take_entries(book, &mut fields);
    if entries.len() > MAX_ENTRY_COUNT {
        return Err(ImportError::TooManyEntries { count: entries.len(), limit: MAX_ENTRY_COUNT });
    }
    fields.take_values(&FIELD_NAMES.book.name);
    // RisuAI's mark of its format.
    fields.take_values(&["type"]);
    fields.report_unread_fields(Named::Field, &mut cleaner.omissions);
    let mut ranked_lore = Vec::new();
    for entry in entries {
        match convert_entry(entry, cleaner)? {
            Ok(ranked) => ranked_lore.push(ranked),
            Err(reason) => cleaner.omissions.add_count(reason, 1),
        }
    }
    ranked_lore.sort_stable_by_key(|entry| Reverse(entry.rank));
    Ok(ranked_lore.into_iter().map(|entry| entry.lore).collect())
}

fn take_entries<'a>(book: &'a Value, fields: &mut Fields<'a>) -> Vec<&'a Value> {
    match fields.take_value(&FIELD_NAMES.book.entries).or(book.is_array().then_some(book)) {
        Some(Value::Array(list)) => list.iter().collect(),
        Some(Value::Object(by_id)) => by_id.values().collect(),
        _ => Vec::new(),
    }
}

/// The inner error is the reason for leaving the entry out.
fn convert_entry(entry: &Value, cleaner: &mut TextCleaner) -> Result<Result<RankedLore, Counted>, ImportError> {
    let names = &FIELD_NAMES.entry;
    let mut fields = Fields::new(entry);
    let uses_probability = fields.take_flag(&["useprobability"]) != Some(false);
    let probability = fields.take_number(&names.probability).filter(|_| uses_probability).unwrap_or(100);
    let is_disabled =
        fields.take_flag(&names.enabled) == Some(false) || fields.take_flag(&names.disabled) == Some(true);
    if is_disabled || probability == 0 {
        return Ok(Err(Counted::DisabledEntry));
    }
    let (decorators, content) = split_decorators(&fields.take_text(&names.text), &mut cleaner.omissions);
    if decorators.dont_activate && !decorators.activate {
        return Ok(Err(Counted::DisabledEntry));
    }
    let text = format_entry_text(&cleaner.parse_blocks(&content, TextKind::Facts)?, &mut cleaner.omissions);
    if text.is_empty() {
        return Ok(Err(Counted::EmptyEntry));
    }

    let is_constant = fields.take_flag(&names.constant) == Some(true);
    let always = (fields.take_text(&["mode"]) == "constant") || is_constant || decorators.activate;
    let mut lore = Lore { text, always, imported: true, ..Lore::default() };
    set_lore_keywords_from_fields(&mut lore, &mut fields, &decorators, cleaner)?;
    if lore.keywords.is_empty() && !lore.always {
        return Ok(Err(Counted::EntryWithoutKeyword));
    }

    let priority = fields.take_number(&names.priority);
    let rank = Rank { priority: decorators.priority.or(priority), insertion_order: fields.take_number(&names.order) };
    if probability < 100 {
        cleaner.omissions.add_name(Named::EntryField, "probability");
    }
    let is_unused_title = |title: &&Value| has_content(title) && !lore.keywords.iter().any(|keyword| *title == keyword);
    let has_unused_title = fields.take_values(&names.title).iter().any(is_unused_title);
    if has_unused_title {
        cleaner.omissions.add_count(Counted::EntryTitle, 1);
    }
    fields.report_unread_fields(Named::EntryField, &mut cleaner.omissions);
    Ok(Ok(RankedLore { rank, lore }))
}

/// Sets the `keywords`, `also`, `needs` and `match_case` of `lore`.
fn set_lore_keywords_from_fields(
    lore: &mut Lore,
    fields: &mut Fields,
    decorators: &Decorators,
    cleaner: &mut TextCleaner,
) -> Result<(), ImportError> {
    let names = &FIELD_NAMES.entry;
    let syntax = KeySyntax {
        use_regex: fields.take_flag(&["useregex"]) == Some(true),
        is_case_sensitive: fields.take_flag(&names.case_sensitive) == Some(true),
    };
    // An AI Dungeon card with no keys is triggered by its title.
    let primary = fields.take_value(&names.keys).or_else(|| fields.take_value(&["title"]));
    let keys = parse_keys(primary.unwrap_or(&Value::Null), syntax, cleaner)?;

    let is_selective = fields.take_flag(&["selective"]);
    let logic = fields.take_number(&["selectivelogic"]).unwrap_or(0);
    let secondary = match fields.take_value(&names.secondary_keys) {
        Some(value) => Some((value, is_selective.unwrap_or(false))),
        None => fields.take_value(&names.world_info_secondary_keys).map(|value| (value, is_selective.unwrap_or(true))),
    };
    let mut filter: Option<(SecondaryKeywordMode, Vec<Key>)> = None;
    match (secondary, usize::try_from(logic).ok().and_then(|index| SECONDARY_LOGIC.get(index))) {
        (Some((value, true)), Some(needs)) => filter = Some((*needs, parse_keys(value, syntax, cleaner)?)),
        (Some((_, true)), None) => cleaner.omissions.add_name(Named::EntryField, "selectiveLogic"),
        (Some((_, false)), _) => cleaner.omissions.add_count(Counted::InactiveSecondaryKeys, 1),
        (None, _) => {}
    }
    let decorator_filters = [
        ("@@additional_keys", &decorators.additional_keys, SecondaryKeywordMode::Any),
        ("@@exclude_keys", &decorators.exclude_keys, SecondaryKeywordMode::None),
    ];
    for (name, text, needs) in decorator_filters.into_iter().filter(|(_, text, _)| !text.is_empty()) {
        // Lore has one list of secondary keywords, which `always` ignores.
        if filter.is_some() || lore.always {
            cleaner.omissions.add_name(Named::Decorator, name);
        } else {
            filter = Some((needs, parse_keys(&text.as_str().into(), syntax, cleaner)?));
        }
    }

    let (needs, secondary_keys) = filter.filter(|(_, keys)| !keys.is_empty()).unzip();
    let secondary_keys = secondary_keys.unwrap_or_default();
    lore.needs = needs;
    lore.match_case = !keys.is_empty() && keys.iter().chain(&secondary_keys).all(|key| key.is_case_sensitive);
    for key in keys.iter().chain(&secondary_keys).filter(|key| key.is_case_sensitive && !lore.match_case) {
        cleaner.omissions.add_name(Named::PartialKeyword, &key.source);
    }
    lore.keywords = keys.into_iter().flat_map(|key| key.phrases).collect();
    for mut key in secondary_keys {
        // `all` would require every alternative of a pattern.
        if key.phrases.len() > 1 && matches!(needs, Some(SecondaryKeywordMode::All | SecondaryKeywordMode::NotAll)) {
            cleaner.omissions.add_name(Named::PartialKeyword, &key.source);
            key.phrases.truncate(1);
        }
        lore.also.append(&mut key.phrases);
    }
    Ok(())
}

/// Of a dialogue, only what the character says is kept. A heading is kept as the label of a list.
fn format_entry_text(blocks: &[Block], omissions: &mut Omissions) -> String {
    let mut lines = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        match block {
            Block::Heading(text) => match blocks.get(index + 1) {
                Some(Block::Traits(_)) => lines.push(format_label_with_colon(text)),
                _ if blocks.len() == 1 => lines.push(text.clone()),
                _ => omissions.add_count(Counted::Heading, 1),
            },
            Block::Prose(text) | Block::Traits(text) => lines.push(text.clone()),
            Block::Exchange { answer, .. } => lines.push(answer.format_speech()),
        }
    }
    let has_dialogue = blocks.iter().any(|block| matches!(block, Block::Exchange { .. }));
    if has_dialogue {
        omissions.add_count(Counted::EntryNarration, 1);
    }
    join_sentences(lines.iter().map(String::as_str))
}
