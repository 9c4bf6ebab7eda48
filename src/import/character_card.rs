//! Converts a character card, V1 to V3 or in another program's fields, to a companion, a premise and lore.

use serde_json::Value;

use super::dialogue::{Message, Reply};
use super::fields::{FIELD_NAMES, Fields, format_json_value_as_text, has_content};
use super::language::{
    Language, count_listed_word_occurrences, detect_language, get_default_language, is_label_in_any_language,
};
use super::lorebook::{convert_entries_to_ranked_lore, format_entry_count};
use super::omissions::{Counted, Named, Omissions};
use super::punctuation::{COLONS, append_with_spacing, format_label_with_colon, join_sentences, truncate_text};
use super::summary::format_count;
use super::text_cleanup::{Block, TextCleaner, TextKind};
use super::{ImportError, ImportSummary, ImportedContent};
use crate::adventure::{Condition, Lore, OrderedMap, Person, Pronoun, SceneryOrTopic};
use crate::id::TopicId;
use crate::text::{
    capitalize_first_letter, collapse_whitespace, count_occurrences, is_stop_word, split_lowercase_words,
};
use crate::worldgen::MAX_PREMISE_CHARS;

const MAX_NAME_CHARS: usize = 60;
/// For what the player reads on looking at the companion. The lore has all of the description.
const MAX_APPEARANCE_CHARS: usize = 280;
const MAX_REPLY_CHARS: usize = 1500;
const MAX_TOPIC_COUNT: usize = 6;
const MAX_TOPIC_LABEL_CHARS: usize = 50;
const MAX_TOPIC_WORD_COUNT: usize = 24;

/// The texts of a card, sorted by who reads them.
#[derive(Default)]
struct Profile {
    /// The lines of the description, which the player sees and the prompt includes.
    prose: Vec<String>,
    /// Lines for the model alone.
    traits: Vec<String>,
    scenario: Vec<String>,
    exchanges: Vec<Exchange>,
}

/// A message of the player in a sample dialogue, and the character's reply.
struct Exchange {
    question: Message,
    answer: Message,
}

struct Greetings {
    /// The first greeting that has any text.
    first: String,
    other_count: usize,
}

pub fn is_card(file: &Value) -> bool {
    let names = &FIELD_NAMES.card;
    let mut fields = Fields::new(file);
    let has_any = |lists: &[&Vec<String>]| lists.iter().any(|names| fields.has_field(names));
    let has_card_field = has_any(&[&names.personality, &names.scenario, &names.greeting])
        || fields.has_field(&["charpersona", "aipersona", "persona", "mesexample", "characterbook"]);
    has_card_field || fields.take_text(&["spec"]).starts_with("chara_card")
}

pub fn convert_card(file: &Value, omissions: Omissions) -> Result<(ImportedContent, ImportSummary), ImportError> {
    let names = &FIELD_NAMES.card;
    let mut fields = Fields::new(file);
    let [description, personality, scenario, examples] =
        [&names.description, &names.personality, &names.scenario, &names.examples].map(|names| fields.take_text(names));
    let Greetings { first: greeting, other_count: other_greeting_count } = take_greetings(&mut fields);
    let raw_name = fields.take_text(&names.name);
    let sample = [&greeting, &scenario, &description, &personality].map(String::as_str).join("\n");
    let language = detect_language(&sample).or_else(|| detect_language(&raw_name)).unwrap_or(get_default_language());

    let mut cleaner = TextCleaner::new(language, omissions);
    cleaner.omissions.add_count(Counted::Greeting, other_greeting_count);
    let name = clean_and_truncate_name(&raw_name, "name", &mut cleaner)?.ok_or(ImportError::MissingName)?;
    cleaner.expander.character_name = name.clone();
    let nickname = clean_and_truncate_name(&fields.take_text(&names.nickname), "nickname", &mut cleaner)?
        .filter(|text| *text != name);
    let keywords = list_name_keywords(&name, nickname.as_deref());
    cleaner.expander.character_name = nickname.clone().unwrap_or(name.clone());
    cleaner.character_names = keywords.iter().map(|keyword| keyword.to_lowercase()).collect();
    let card_fields = [("description", &description), ("personality", &personality), ("scenario", &scenario)];
    cleaner.expander.card_fields = card_fields.map(|(name, text)| (name, text.clone())).into();

    let profile = Profile::from_card_texts(&description, &personality, &scenario, &examples, &mut cleaner)?;
    let greeting = cleaner.parse_message(&greeting)?;
    let [prose, traits, scenario] = [&profile.prose, &profile.traits, &profile.scenario]
        .map(|lines| join_sentences(lines.iter().map(String::as_str)));
    let opening = collapse_whitespace(&greeting.format_prose());
    let person = Person {
        role: "companion".into(),
        name: Some(name.clone()),
        aka: nickname.into_iter().collect(),
        known: true,
        text: truncate_text(&prose, MAX_APPEARANCE_CHARS),
        pronoun: detect_pronoun(&format!("{prose} {traits} {scenario} {opening}"), language),
        greeting: format_reply(&greeting, "greeting", &mut cleaner.omissions),
        topics: create_topics_from_sample_dialogue(&profile.exchanges, &mut cleaner.omissions),
        spared: Some(language.spared.replace("{name}", &name)),
        follows: Some(Condition::default()),
        imported: true,
        ..Person::default()
    };

    let mut lore = Vec::new();
    for (text, narrator_only) in [(&traits, true), (&prose, false)].into_iter().filter(|(text, _)| !text.is_empty()) {
        let text = prefix_name_if_unmentioned(text, &name, &keywords);
        lore.push(Lore { keywords: keywords.clone(), text, narrator_only, imported: true, ..Lore::default() });
    }
    let book = fields.take_value(&names.book).unwrap_or(&Value::Null);
    let book_lore = convert_entries_to_ranked_lore(book, &mut cleaner)?;

    let default_premise = language.premise.replace("{name}", &name);
    let source = [&scenario, &prose, &opening].into_iter().find(|text| !text.is_empty()).unwrap_or(&default_premise);
    let premise = truncate_text(&capitalize_first_letter(source), MAX_PREMISE_CHARS);
    if scenario.chars().count() > MAX_PREMISE_CHARS {
        cleaner.omissions.add_name(Named::TruncatedText, "scenario");
    }
    report_unused_fields(fields, book, &mut cleaner.omissions);

    let describe = |text: &str, item: &str| (!text.is_empty()).then(|| item.to_string());
    let taken = [
        Some(name.clone()),
        describe(&prose, "a description"),
        describe(&traits, "traits for the model"),
        format_entry_count(book_lore.len()),
    ];
    let companion_only = [
        describe(&person.greeting, "a greeting"),
        format_count(person.topics.len(), "topic of talk", "topics of talk"),
    ];
    let summary = ImportSummary {
        title: name,
        taken: taken.into_iter().flatten().collect(),
        companion_only: companion_only.into_iter().flatten().collect(),
        premise_only: describe(&scenario, "a scenario").into_iter().collect(),
        left: cleaner.omissions.format_omission_labels(),
    };
    lore.extend(book_lore);
    Ok((ImportedContent { companions: vec![person], premise, lore }, summary))
}

impl Profile {
    fn from_card_texts(
        description: &str,
        personality: &str,
        scenario: &str,
        examples: &str,
        cleaner: &mut TextCleaner,
    ) -> Result<Profile, ImportError> {
        let mut profile = Profile::default();
        for block in cleaner.parse_blocks(scenario, TextKind::Facts)? {
            match block {
                Block::Heading(_) => cleaner.omissions.add_count(Counted::Heading, 1),
                Block::Prose(text) | Block::Traits(text) => {
                    profile.scenario.push(split_at_scenario_label(&text).map_or(text.clone(), |(before, rest)| {
                        match before {
                            "" => capitalize_first_letter(rest),
                            _ => text.clone(),
                        }
                    }));
                }
                Block::Exchange { question, answer } => profile.add_exchange(question, answer, &mut cleaner.omissions),
            }
        }
        profile.add_description(cleaner.parse_blocks(description, TextKind::Facts)?, &mut cleaner.omissions);
        for block in cleaner.parse_blocks(personality, TextKind::Facts)? {
            match block {
                Block::Heading(text) => profile.traits.push(format_label_with_colon(&text)),
                Block::Prose(text) | Block::Traits(text) => profile.traits.push(text),
                Block::Exchange { question, answer } => profile.add_exchange(question, answer, &mut cleaner.omissions),
            }
        }
        for block in cleaner.parse_blocks(examples, TextKind::Examples)? {
            match block {
                Block::Exchange { question, answer } => profile.add_exchange(question, answer, &mut cleaner.omissions),
                _ => cleaner.omissions.add_count(Counted::UnpairedMessage, 1),
            }
        }
        Ok(profile)
    }

    fn add_description(&mut self, blocks: Vec<Block>, omissions: &mut Omissions) {
        let accepts_scenario = self.scenario.is_empty();
        let mut blocks = blocks.into_iter().peekable();
        while let Some(block) = blocks.next() {
            let (lines, text) = match block {
                Block::Heading(text) if matches!(blocks.peek(), Some(Block::Traits(_))) => {
                    (&mut self.traits, format_label_with_colon(&text))
                }
                Block::Heading(_) => {
                    omissions.add_count(Counted::Heading, 1);
                    continue;
                }
                Block::Prose(text) => (&mut self.prose, text),
                Block::Traits(text) => (&mut self.traits, text),
                Block::Exchange { question, answer } => {
                    // Some cards state their facts only in this form.
                    self.traits.push(answer.format_speech());
                    if !question.is_empty() {
                        self.add_exchange(question, answer, omissions);
                    }
                    continue;
                }
            };
            // Some cards keep their scenario in the description.
            match split_at_scenario_label(&text).filter(|(_, scenario)| accepts_scenario && !scenario.is_empty()) {
                Some((before, scenario)) => {
                    lines.push(before.into());
                    self.scenario.push(scenario.into());
                }
                None => lines.push(text),
            }
        }
    }

    fn add_exchange(&mut self, question: Message, answer: Message, omissions: &mut Omissions) {
        if question.is_empty() || answer.is_empty() {
            omissions.add_count(Counted::UnpairedMessage, 1);
        } else {
            self.exchanges.push(Exchange { question, answer });
        }
    }
}

/// The text before and after a `Scenario:` label.
fn split_at_scenario_label(text: &str) -> Option<(&str, &str)> {
    text.match_indices(COLONS).find_map(|(offset, colon)| {
        let before = text[..offset].trim_end_matches(char::is_alphabetic);
        let is_scenario = is_label_in_any_language(&text[before.len()..offset], |language| &language.scenario_labels);
        is_scenario.then(|| (before.trim(), text[offset + colon.len()..].trim()))
    })
}

fn take_greetings(fields: &mut Fields) -> Greetings {
    let names = &FIELD_NAMES.card;
    let mut values = Vec::from_iter(fields.take_value(&names.greeting));
    for name in &names.other_greetings {
        values.extend(fields.take_value(&[name]));
    }
    let mut greetings =
        values.into_iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let first = greetings.find(|greeting| has_content(greeting)).map(format_json_value_as_text).unwrap_or_default();
    Greetings { first, other_count: greetings.filter(|greeting| has_content(greeting)).count() }
}

fn clean_and_truncate_name(text: &str, field: &str, cleaner: &mut TextCleaner) -> Result<Option<String>, ImportError> {
    let name = cleaner.clean_name(text)?;
    if name.chars().count() > MAX_NAME_CHARS {
        cleaner.omissions.add_name(Named::TruncatedText, field);
    }
    Ok(Some(truncate_text(&name, MAX_NAME_CHARS)).filter(|name| !name.is_empty()))
}

/// The name, the nickname, and the first name and surname.
fn list_name_keywords(name: &str, nickname: Option<&str>) -> Vec<String> {
    let is_distinctive =
        |part: &&str| part.len() > 2 && !part.starts_with(char::is_lowercase) && !is_stop_word(&part.to_lowercase());
    let parts: Vec<&str> = name.split([' ', ',', '·', '・', '(', ')', '（', '）']).filter(is_distinctive).collect();
    // In "Ada of Ottery" the last part is a place.
    let surname = parts.last().filter(|_| !name.split(' ').any(|part| part.starts_with(char::is_lowercase)));
    let keywords = [Some(name), nickname, parts.first().copied(), surname.copied()];
    count_occurrences(keywords.into_iter().flatten()).into_iter().map(|(keyword, _)| keyword.into()).collect()
}

/// Lore is read out of context, so it must say whom it is about.
fn prefix_name_if_unmentioned(text: &str, name: &str, keywords: &[String]) -> String {
    if keywords.iter().any(|keyword| text.contains(keyword)) {
        return text.into();
    }
    let mut labelled = format_label_with_colon(name);
    append_with_spacing(&mut labelled, text);
    labelled
}

fn detect_pronoun(text: &str, language: &Language) -> Pronoun {
    match (count_listed_word_occurrences(&language.he, text), count_listed_word_occurrences(&language.she, text)) {
        (he, she) if he > 2 * she => Pronoun::He,
        (he, she) if she > 2 * he => Pronoun::She,
        _ => Pronoun::They,
    }
}

fn format_reply(message: &Message, field: &str, omissions: &mut Omissions) -> String {
    let Reply { text, is_truncated } = message.format_reply(MAX_REPLY_CHARS);
    if is_truncated {
        omissions.add_name(Named::TruncatedText, field);
    }
    text
}

fn create_topics_from_sample_dialogue(
    exchanges: &[Exchange],
    omissions: &mut Omissions,
) -> OrderedMap<TopicId, SceneryOrTopic> {
    omissions.add_count(Counted::Exchange, exchanges.len().saturating_sub(MAX_TOPIC_COUNT));
    let mut topics = OrderedMap::default();
    for (number, Exchange { question, answer }) in (1..=MAX_TOPIC_COUNT).zip(exchanges) {
        let question = question.format_speech();
        let topic = SceneryOrTopic {
            label: Some(format!("“{}”", truncate_text(&question, MAX_TOPIC_LABEL_CHARS))),
            aka: split_lowercase_words(&question)
                .into_iter()
                .filter(|word| !is_stop_word(word))
                .take(MAX_TOPIC_WORD_COUNT)
                .collect(),
            text: format_reply(answer, "sample answer", omissions),
            ..SceneryOrTopic::default()
        };
        topics.insert(format!("talk{number}").into(), topic);
    }
    topics
}

fn report_unused_fields<'a>(mut fields: Fields<'a>, book: &'a Value, omissions: &mut Omissions) {
    let names = &FIELD_NAMES.card;
    for (kind, names) in [(Counted::Instructions, &names.instructions), (Counted::CreatorNotes, &names.creator_notes)] {
        omissions.add_count(kind, fields.take_values(names).into_iter().filter(|value| has_content(value)).count());
    }
    // An asset at `ccdefault:` is the card's own picture, and not a further file.
    let assets = fields.take_values(&names.assets).into_iter().filter_map(Value::as_array).flatten();
    omissions.add_count(Counted::Asset, assets.filter(|asset| asset["uri"] != "ccdefault:").count());
    // SillyTavern names the lorebook that a card is linked to, which is lost only if it is not embedded.
    if has_content(book) {
        fields.take_values(&["world"]);
    }
    fields.report_unread_fields(Named::Field, omissions);
}
