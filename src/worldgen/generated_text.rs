//! The texts that a model may replace before the hero first enters a place. An invalid response changes nothing.

use super::chapter_builder::count_chapters;
use crate::adventure::{self, Adventure, Pronoun};
use crate::id::{ItemId, PersonId, PlaceId};
use crate::text::{
    add_indefinite_article, capitalize_first_letter, collapse_whitespace, contains_phrase, is_phrase_in_list,
    split_lowercase_words, strip_leading_article,
};

const MAX_NAME_CHARS: usize = 40;
const MAX_DESCRIPTION_CHARS: usize = 420;
const MAX_SPEECH_CHARS: usize = 200;
const OUT_OF_CHARACTER_PHRASES: &str = "as an ai|language model|the player|the user|json|i cannot|i cant help|sorry but|\
    here is a|heres a|you win|you have won|game over|the hero";

/// One text to request from the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GeneratedTextSlot {
    /// The name of a villain or captive. Like `Prize` and `Region`, it is requested before the plot is narrated.
    Name(PersonId),
    /// The name of the item to recover.
    Prize(ItemId),
    /// The name of the region that contains this place.
    Region(PlaceId),
    /// A place's name and description, in the format "Name: description".
    Scene(PlaceId),
    /// An NPC's role and appearance, in the format "role: appearance".
    Person(PersonId),
    /// An NPC's greeting, which states what the NPC wants.
    Greeting(PersonId),
    /// The name of the item that an ally has lost.
    Keepsake { ally: PersonId, item: ItemId },
}

/// Lists the slots of the draft place `key` in request order. With `is_framed`, the plot's names are included.
pub fn list_text_slots(adventure: &Adventure, key: &PlaceId, is_framed: bool) -> Vec<GeneratedTextSlot> {
    let Some(place) = adventure.places.get(key).filter(|place| place.draft) else { return Vec::new() };
    let mut slots = Vec::new();
    if is_framed && place.region.is_empty() {
        let chapter = count_chapters(adventure);
        let people = ["villain", "captive"].map(|role| PersonId::from(format!("{role}{chapter}")));
        slots.extend(people.into_iter().filter(|key| adventure.people.contains_key(key)).map(GeneratedTextSlot::Name));
        let prize = ItemId::from(format!("prize{chapter}"));
        if adventure.items.contains_key(&prize) {
            slots.push(GeneratedTextSlot::Prize(prize));
        }
        let mut later_places: Vec<_> = adventure.places.iter().skip_while(|(other, _)| *other != key).collect();
        later_places.dedup_by_key(|(_, place)| &place.region);
        slots.extend(later_places.into_iter().skip(1).map(|(first, _)| GeneratedTextSlot::Region(first.clone())));
    }
    slots.push(GeneratedTextSlot::Scene(key.clone()));
    for (person, definition) in adventure.people.iter().filter(|(_, person)| person.at.as_ref() == Some(key)) {
        slots.push(GeneratedTextSlot::Person(person.clone()));
        let mut required_items = adventure.objectives.values().filter_map(|objective| objective.when.find_held_item());
        match required_items.find(|held_item| held_item.who == *person) {
            Some(held_item) => slots.push(GeneratedTextSlot::Keepsake { ally: person.clone(), item: held_item.item }),
            None if !definition.hostile => slots.push(GeneratedTextSlot::Greeting(person.clone())),
            None => {}
        }
    }
    slots
}

/// Applies the model's `response` to `slot`, and returns whether it was valid.
pub fn fill_text_slot(adventure: &mut Adventure, slot: &GeneratedTextSlot, response: &str) -> bool {
    let line = response.lines().map(collapse_whitespace).find(|line| !line.is_empty()).unwrap_or_default();
    let response = line.replace(['*', '#', '`'], "").replace('\'', "’");
    if contains_phrase(OUT_OF_CHARACTER_PHRASES, &split_lowercase_words(&response))
        || response.contains(['{', '}', '<', '>', '[', ']'])
    {
        return false;
    }
    let result = match slot {
        GeneratedTextSlot::Name(person) => rename_npc(adventure, person, &response),
        GeneratedTextSlot::Prize(item) => rename_main_quest_item(adventure, item, &response),
        GeneratedTextSlot::Region(place) => rename_region(adventure, place, &response),
        GeneratedTextSlot::Scene(place) => apply_place_text(adventure, place, &response),
        GeneratedTextSlot::Person(key) => apply_npc_text(adventure, key, &response),
        GeneratedTextSlot::Greeting(key) => apply_greeting(adventure, key, &response),
        GeneratedTextSlot::Keepsake { ally, item } => rename_side_quest_item(adventure, ally, item, &response),
    };
    result.is_some()
}

fn rename_npc(adventure: &mut Adventure, key: &PersonId, response: &str) -> Option<()> {
    let old_name = adventure.people[key].name.clone()?;
    replace_name_in_adventure(adventure, &old_name, &parse_proper_name(response)?)
}

fn rename_main_quest_item(adventure: &mut Adventure, key: &ItemId, response: &str) -> Option<()> {
    let old_name = adventure.items[key].name.clone();
    replace_name_in_adventure(adventure, &old_name, strip_leading_article(&parse_proper_name(response)?))?;
    let prize = &mut adventure.items[key];
    prize.text = "This is what you came for.".into();
    prize.aka.clear();
    Some(())
}

fn rename_region(adventure: &mut Adventure, place: &PlaceId, response: &str) -> Option<()> {
    let old_name = adventure.places[place].region.clone();
    replace_name_in_adventure(adventure, &old_name, &parse_proper_name(response)?)
}

fn apply_greeting(adventure: &mut Adventure, key: &PersonId, response: &str) -> Option<()> {
    let greeting = parse_speech(response)?;
    if adventure.people.values().any(|person| person.greeting == greeting) {
        return None;
    }
    adventure.people[key].greeting = greeting;
    Some(())
}

fn apply_place_text(adventure: &mut Adventure, key: &PlaceId, response: &str) -> Option<()> {
    // Text after a second colon describes another place, and is ignored.
    let [name, text, ..] = response.split(':').collect::<Vec<_>>()[..] else { return None };
    let name = to_title_case(&parse_plain_name(name)?);
    let text = parse_description(text, MAX_DESCRIPTION_CHARS)?;
    let is_new = (name == adventure.places[key].name || !is_name_taken(adventure, &name))
        && adventure.places.values().all(|place| !is_similar_text(get_first_line(&place.text), &text));
    if !is_new {
        return None;
    }
    let place = &mut adventure.places[key];
    place.text = place.text.replacen(get_first_line(&place.text), &text, 1);
    place.again = text.split_inclusive(['.', '!', '?']).next()?.into();
    place.name = name;
    place.dark_text.clear();
    place.scenery.retain(|_, scenery| !scenery.then.is_empty());
    Some(())
}

fn apply_npc_text(adventure: &mut Adventure, key: &PersonId, response: &str) -> Option<()> {
    let (role, appearance) = response.split_once(':')?;
    let role = strip_leading_article(&parse_plain_name(role)?).to_lowercase();
    let appearance = parse_description(appearance, MAX_SPEECH_CHARS)?;
    let is_new = adventure.people.iter().all(|(other, person)| {
        (other == key || person.role != role) && !is_similar_text(get_first_line(&person.text), &appearance)
    });
    // The description must not reveal a name that the player does not know.
    let mut hidden_names =
        adventure.people.values().filter(|person| !person.known).filter_map(|person| person.name.as_ref());
    let reveals_name = hidden_names.any(|name| appearance.contains(name));
    // A small model may return the place's name as the role, such as "the market".
    let place_name_words =
        adventure.people[key].at.as_ref().map(|place| split_lowercase_words(&adventure.places[place].name));
    let is_place_name = place_name_words.is_some_and(|words| words.last() == split_lowercase_words(&role).last());
    let is_hero =
        split_lowercase_words(strip_leading_article(&adventure.intro)).starts_with(&split_lowercase_words(&role));
    if !is_new || reveals_name || is_place_name || is_hero || split_lowercase_words(&role).len() > 3 {
        return None;
    }
    let person = &mut adventure.people[key];
    let words = split_lowercase_words(&appearance);
    person.pronoun = if contains_phrase("she|her|woman|girl", &words) {
        Pronoun::She
    } else if contains_phrase("he|his|him|man|boy", &words) {
        Pronoun::He
    } else if person.name.is_none() {
        Pronoun::It
    } else {
        Pronoun::They
    };
    let appearance = if appearance.to_lowercase().contains(&role) {
        appearance
    } else {
        format!("{} is here. {appearance}", capitalize_first_letter(&add_indefinite_article(&role)))
    };
    let rest = person.text[get_first_line(&person.text).len()..]
        .replace(&format!("the {},", person.role), &format!("the {role},"));
    person.text = appearance + &rest;
    person.role = role;
    person.aka.clear();
    person.swayed.clear();
    person.greeting.clear();
    person.shrugs.clear();
    Some(())
}

/// Strips the speaker's label and the quotation marks, which the engine adds itself.
fn parse_speech(response: &str) -> Option<String> {
    let speech = response
        .split_once(':')
        .filter(|(label, _)| split_lowercase_words(label).len() <= 4)
        .map_or(response, |(_, speech)| speech);
    parse_sentences(speech.trim_matches([' ', '"', '“', '”']), MAX_SPEECH_CHARS)
        .filter(|speech| !speech.contains(['"', '“', '”']))
}

fn rename_side_quest_item(adventure: &mut Adventure, ally: &PersonId, item: &ItemId, response: &str) -> Option<()> {
    let name = parse_plain_name(response.rsplit("’s ").next()?)?.to_lowercase();
    let name = name
        .split_once(' ')
        .filter(|(first, _)| is_phrase_in_list("a|an|the|my|his|her|their", first))
        .map_or(&name[..], |(_, rest)| rest);
    // An item is renamed only in a draft place, where the hero cannot have seen it.
    let is_unseen = adventure.places.values().any(|place| place.draft && place.items.contains(item));
    if !is_unseen || is_name_taken(adventure, name) || split_lowercase_words(name).len() > 4 {
        return None;
    }
    let keepsake = &mut adventure.items[item];
    let old = std::mem::replace(&mut keepsake.name, name.into());
    keepsake.text = "It is worn with handling. Someone will be missing this.".into();
    keepsake.aka.clear();
    let objectives = adventure
        .objectives
        .values_mut()
        .filter(|objective| objective.when.find_held_item().is_some_and(|held_item| held_item.item == *item));
    let topic_texts = adventure.people[ally].topics.values_mut().map(|topic| &mut topic.text);
    for text in objectives.flat_map(|objective| [&mut objective.text, &mut objective.done]).chain(topic_texts) {
        *text = text.replace(&old, name);
    }
    Some(())
}

/// Replaces `old` in the serialized adventure. `new` must come from `parse_plain_name`, so it needs no TOML escaping.
fn replace_name_in_adventure(adventure: &mut Adventure, old: &str, new: &str) -> Option<()> {
    if is_name_taken(adventure, new) {
        return None;
    }
    let mut text = adventure::serialize_to_toml(adventure);
    let capitalized_old = capitalize_first_letter(old);
    for prefix in [". ", "! ", "? ", "“", "\""] {
        // A TOML string that starts with an already capitalised name may be the `name` field, not a sentence.
        if prefix == "\"" && capitalized_old == old {
            continue;
        }
        text =
            text.replace(&format!("{prefix}{capitalized_old}"), &format!("{prefix}{}", capitalize_first_letter(new)));
    }
    *adventure = adventure::load_adventure(&text.replace(old, new)).ok()?;
    Some(())
}

/// A model replaces only the first line of a description. Later lines describe caches and clues.
fn get_first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn is_name_taken(adventure: &Adventure, name: &str) -> bool {
    let places = adventure.places.values().flat_map(|place| [&place.name, &place.region]);
    let people = adventure.people.values().filter_map(|person| person.name.as_ref());
    let mut names = places.chain(people).chain(adventure.items.values().map(|item| &item.name));
    names.any(|existing_name| strip_leading_article(existing_name).eq_ignore_ascii_case(strip_leading_article(name)))
}

/// Whether the texts have the same words, or share 8 consecutive words.
fn is_similar_text(one: &str, other: &str) -> bool {
    let (one, other) = (split_lowercase_words(one), split_lowercase_words(other));
    one == other || one.windows(8).any(|window| other.windows(8).any(|other_window| other_window == window))
}

/// Accepts 1 to 5 words after any article, with no punctuation except hyphens, apostrophes and periods.
fn parse_plain_name(text: &str) -> Option<String> {
    let name = text.trim().trim_matches(['"', '“', '”', '.', ' ']);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '’' | '.'));
    let is_short = name.chars().count() <= MAX_NAME_CHARS
        && (1..=5).contains(&split_lowercase_words(strip_leading_article(name)).len());
    (is_plain && is_short && name.contains(char::is_alphabetic)).then(|| name.into())
}

/// Returns the name in its mid-sentence form, with "the" if it has an article or starts in lower case.
fn parse_proper_name(text: &str) -> Option<String> {
    let name = parse_plain_name(text)?;
    let base_name = strip_leading_article(&name);
    Some(if base_name.len() < name.len() || base_name.starts_with(char::is_lowercase) {
        format!("the {base_name}")
    } else {
        name
    })
}

fn to_title_case(name: &str) -> String {
    let format_word = |word: &str| {
        if is_phrase_in_list("of|the|and|in|on|at|a", word) { word.into() } else { capitalize_first_letter(word) }
    };
    capitalize_first_letter(&name.split(' ').map(format_word).collect::<Vec<_>>().join(" "))
}

fn parse_description(text: &str, max_chars: usize) -> Option<String> {
    parse_sentences(text, max_chars).filter(|text| !contains_phrase("i|im|my|me|we|our", &split_lowercase_words(text)))
}

/// Returns the complete sentences of `text`, if they total between 12 and `max_chars` characters.
fn parse_sentences(text: &str, max_chars: usize) -> Option<String> {
    let end = text.rfind(['.', '!', '?', '。'])?;
    let text = text[..end + text[end..].chars().next()?.len_utf8()].trim();
    (12..=max_chars).contains(&text.chars().count()).then(|| capitalize_first_letter(text))
}
