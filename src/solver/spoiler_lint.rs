//! Finds NPCs' hidden names in texts that the player can read without meeting any condition.

use std::collections::BTreeMap;

use crate::adventure::{Adventure, Condition, Lore, PathDiagnostic, PathDiagnostics, Person, Place, SceneryOrTopic};
use crate::id::{PersonId, PlaceId};
use crate::protocol::{Command, CommandBatch};
use crate::text::{is_phrase_in_list, split_lowercase_words};

/// Titles and particles, which do not identify an NPC.
const GENERIC_NAME_WORDS: &str = "the|and|von|van|der|old|young|little|big|mad|black|red|sir|lady|lord|\
    dame|mrs|miss|mister|doctor|captain|king|queen|prince|princess|saint|father|mother|brother|sister|\
    aunt|uncle|master|mistress";

struct SpoilerLinter<'a> {
    /// Maps each identifying word of a hidden name to the NPC's key.
    hidden_names: BTreeMap<&'a str, &'a PersonId>,
    diagnostics: PathDiagnostics,
}

pub fn find_hidden_name_leaks(adventure: &Adventure) -> PathDiagnostics {
    let hidden_people = adventure.people.iter().filter(|(_, person)| !person.known);
    let mut names: BTreeMap<&str, &PersonId> = hidden_people
        .flat_map(|(key, person)| list_identifying_name_words(person).map(move |word| (word, key)))
        .collect();
    // A word that is also part of a known NPC's or a hero's name reveals nothing.
    let known_names = adventure.people.values().filter(|person| person.known).flat_map(|person| &person.name);
    for word in known_names.chain(adventure.heroes.values().map(|hero| &hero.name)).flat_map(|name| split_words(name)) {
        names.remove(word);
    }
    let mut linter = SpoilerLinter { hidden_names: names, diagnostics: Vec::new() };
    if !linter.hidden_names.is_empty() {
        linter.lint_adventure(adventure);
    }
    linter.diagnostics
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn list_identifying_name_words(person: &Person) -> impl Iterator<Item = &str> {
    let role = split_lowercase_words(&person.role);
    person.name.iter().flat_map(|name| split_words(name)).filter(move |word| {
        let lowercase = word.to_lowercase();
        word.len() > 2
            && !word.starts_with(char::is_lowercase)
            && !is_phrase_in_list(GENERIC_NAME_WORDS, &lowercase)
            && !role.contains(&lowercase)
    })
}

impl SpoilerLinter<'_> {
    fn lint_adventure(&mut self, adventure: &Adventure) {
        self.report_hidden_names_in_texts(
            &[],
            [("title", &adventure.title), ("blurb", &adventure.blurb), ("intro", &adventure.intro)],
            &[],
        );
        for (key, hero) in &adventure.heroes {
            self.report_hidden_names_in_texts(&["heroes", key], [("text", &hero.text)], &[]);
        }
        for (key, place) in &adventure.places {
            self.lint_place(key, place);
        }
        // In an imported text, a hidden name belongs to someone else of that name.
        for (key, person) in adventure.people.iter().filter(|(_, person)| !person.imported) {
            let texts = [("role", &person.role), ("text", &person.text), ("greeting", &person.greeting)];
            self.report_hidden_names_in_texts(
                &["people", key],
                texts.into_iter().chain(person.shrugs.iter().map(|text| ("shrugs", text))),
                &[],
            );
            for (topic_key, topic) in &person.topics {
                self.lint_scenery_or_topic(&["people", key, "topics", topic_key], topic);
            }
        }
        for (key, item) in &adventure.items {
            self.report_hidden_names_in_texts(&["items", key], [("name", &item.name), ("text", &item.text)], &[]);
        }
        let is_unconditional = |(_, lore): &(usize, &Lore)| lore.when == Condition::default() && !lore.imported;
        for (index, lore) in adventure.lore.iter().enumerate().filter(is_unconditional) {
            self.report_hidden_names_in_texts(&["lore", &index.to_string()], [("text", &lore.text)], &[]);
        }
        for (key, objective) in
            adventure.objectives.iter().filter(|(_, objective)| objective.after == Condition::default())
        {
            self.report_hidden_names_in_texts(&["objectives", key], [("text", &objective.text)], &[]);
        }
    }

    fn lint_place(&mut self, key: &PlaceId, place: &Place) {
        let texts = [
            ("name", &place.name),
            ("text", &place.text),
            ("again", &place.again),
            ("beyond", &place.beyond),
            ("dark_text", &place.dark_text),
        ];
        self.report_hidden_names_in_texts(&["places", key], texts, &[]);
        for (to, exit) in &place.exits {
            self.report_hidden_names_in_texts(
                &["places", key, "exits", to],
                [("way", &exit.way), ("text", &exit.text)],
                &[],
            );
        }
        for (scenery_key, scenery) in &place.scenery {
            self.lint_scenery_or_topic(&["places", key, "scenery", scenery_key], scenery);
        }
    }

    /// Skips an entry with a `when` condition, because the author has chosen when it is revealed.
    fn lint_scenery_or_topic(&mut self, path: &[&str], entry: &SceneryOrTopic) {
        if entry.when == Condition::default() {
            self.report_hidden_names_in_texts(path, [("text", &entry.text)], &entry.then);
        }
    }

    /// Reports each of `texts` that contains a hidden name, unless `batches` reveals that name.
    fn report_hidden_names_in_texts<'t>(
        &mut self,
        path: &[&str],
        texts: impl IntoIterator<Item = (&'t str, &'t String)>,
        batches: &[CommandBatch],
    ) {
        let is_revealed =
            |person: &PersonId| batches.iter().any(|batch| batch.commands.contains(&Command::Reveal(person.clone())));
        for (field, text) in texts {
            let mut matches = split_words(text).filter_map(|word| self.hidden_names.get_key_value(word));
            if let Some((name, person)) = matches.find(|(_, person)| !is_revealed(person)) {
                let path = path.iter().chain([&field]).map(|segment| segment.to_string()).collect();
                let diagnostic =
                    PathDiagnostic::new(path, format!("this leaks “{name}”, the hidden name of `{person}`"));
                self.diagnostics.push(diagnostic.attach_hint("use their role here, or give them `known = true`"));
            }
        }
    }
}
