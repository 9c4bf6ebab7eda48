//! The generic part of adventure validation: path tracking, reference checks and diagnostic collection.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::hash::Hash;

use super::diagnostic::{MAX_DIAGNOSTIC_COUNT, PathDiagnostic, PathDiagnostics, Repair};
use super::{Adventure, OrderedMap};
use crate::id::{ItemId, PersonId, PlaceId};
use crate::text::suggest_closest_spelling;

/// How many valid keys a hint lists.
const MAX_EXAMPLE_KEY_COUNT: usize = 8;

/// Each `field` parameter is relative to the current path. An empty `field` means the value at the current path.
pub(super) struct Validator<'a> {
    pub adventure: &'a Adventure,
    /// The keys and indices that lead to the value being validated.
    path: Vec<String>,
    diagnostics: PathDiagnostics,
    written_flags: BTreeSet<String>,
    flag_reads: Vec<FlagRead>,
}

struct FlagRead {
    path: Vec<String>,
    flag: String,
}

impl<'a> Validator<'a> {
    pub fn new(adventure: &'a Adventure) -> Validator<'a> {
        Validator {
            adventure,
            path: Vec::new(),
            diagnostics: Vec::new(),
            written_flags: BTreeSet::new(),
            flag_reads: Vec::new(),
        }
    }

    /// Returns the collected diagnostics, followed by one for each read of a flag that no command sets.
    pub fn finish_and_collect_diagnostics(mut self) -> PathDiagnostics {
        let unset_reads = self.flag_reads.into_iter().filter(|read| !self.written_flags.contains(&read.flag));
        for FlagRead { path, flag } in unset_reads.take(MAX_DIAGNOSTIC_COUNT) {
            let diagnostic = PathDiagnostic::new(path, format!("nothing sets the flag `{flag}`"));
            self.diagnostics.push(
                match suggest_closest_spelling(&flag, self.written_flags.iter().map(String::as_str)) {
                    Some(correction) => diagnostic.attach_typo_correction(&flag, correction),
                    None => diagnostic.attach_hint(&format!("add {{ FLAG = \"{flag}\" }} or a `COUNT` to some `then`")),
                },
            );
        }
        self.diagnostics
    }

    pub fn record_flag_write(&mut self, flag: &str) {
        self.written_flags.insert(flag.into());
    }

    pub fn record_flag_read(&mut self, flag: &str) {
        self.flag_reads.push(FlagRead { path: self.path.clone(), flag: flag.into() });
    }

    pub fn require_known_place_key(&mut self, field: &str, key: Option<&PlaceId>) {
        self.require_key_in_map(field, key, "place", &self.adventure.places);
    }

    pub fn require_known_person_key(&mut self, field: &str, key: Option<&PersonId>) {
        self.require_key_in_map(field, key, "person", &self.adventure.people);
    }

    pub fn require_known_item_key(&mut self, field: &str, key: Option<&ItemId>) {
        self.require_key_in_map(field, key, "item", &self.adventure.items);
    }

    pub fn require_known_item_keys(&mut self, field: &str, keys: &[ItemId]) {
        self.validate_list_elements(field, keys, |validator, key| validator.require_known_item_key("", Some(key)));
    }

    /// Reports `key` if it is not in `map`. `kind` names the type of entry in the message.
    pub fn require_key_in_map<K: Borrow<str> + Eq + Hash, T>(
        &mut self,
        field: &str,
        key: Option<&K>,
        kind: &str,
        map: &OrderedMap<K, T>,
    ) {
        if let Some(key) = key
            && !map.contains_key::<K>(key)
        {
            self.require_key_among_valid_keys(field, key.borrow(), kind, map.keys().map(K::borrow));
        }
    }

    pub fn require_key_among_valid_keys<'k>(
        &mut self,
        field: &str,
        key: &str,
        kind: &str,
        valid_keys: impl Iterator<Item = &'k str> + Clone,
    ) {
        if self.diagnostics.len() >= MAX_DIAGNOSTIC_COUNT || valid_keys.clone().any(|valid_key| valid_key == key) {
            return;
        }
        let mut diagnostic = self.create_diagnostic(field, format!("there is no {kind} `{key}`"));
        diagnostic.unresolved_key = Some(key.into());
        diagnostic.repair = Repair::Remove;
        let examples: Vec<&str> = valid_keys.clone().take(MAX_EXAMPLE_KEY_COUNT).collect();
        self.diagnostics.push(match suggest_closest_spelling(key, valid_keys) {
            Some(correction) => diagnostic.attach_typo_correction(key, correction),
            None if examples.is_empty() => diagnostic.attach_hint("add it"),
            None => {
                diagnostic.attach_hint(&format!("add it, or use one that there is, such as {}", examples.join(", ")))
            }
        });
    }

    /// Reports a missing exit between two existing places. An unknown place is left to `require_known_place_key`.
    pub fn require_exit_between_places(&mut self, field: &str, from: &PlaceId, to: &PlaceId, hint: &str) {
        let places = &self.adventure.places;
        if places.contains_key(to) && places.get(from).is_some_and(|place| !place.exits.contains_key(to)) {
            let diagnostic = self.create_diagnostic(field, format!("there is no exit from `{from}` to `{to}`"));
            self.diagnostics
                .push(PathDiagnostic { unresolved_key: Some(to.to_string()), ..diagnostic.attach_hint(hint) });
        }
    }

    pub fn require_non_blank_text(&mut self, field: &str, text: &str) {
        if text.trim().is_empty() {
            self.report_error(field, &format!("`{field}` is missing or empty"), &format!("add {field} = \"…\""));
        }
    }

    /// Reports an error that the rules tolerate, so the loader continues without a repair.
    pub fn report_error(&mut self, field: &str, message: &str, hint: &str) {
        self.diagnostics.push(self.create_diagnostic(field, message.into()).attach_hint(hint));
    }

    /// Reports an error that the rules do not tolerate, so the loader must remove the value to continue.
    pub fn report_error_requiring_removal(&mut self, field: &str, message: &str, hint: &str) {
        let diagnostic = self.create_diagnostic(field, message.into()).attach_hint(hint);
        self.diagnostics.push(PathDiagnostic { repair: Repair::Remove, ..diagnostic });
    }

    fn create_diagnostic(&self, field: &str, message: String) -> PathDiagnostic {
        let mut path = self.path.clone();
        if !field.is_empty() {
            path.push(field.into());
        }
        PathDiagnostic::new(path, message)
    }

    pub fn validate_map_entries<K: Borrow<str>, T>(
        &mut self,
        field: &str,
        map: &OrderedMap<K, T>,
        mut validate: impl FnMut(&mut Self, &T),
    ) {
        self.validate_within_field(field, |validator| {
            for (key, entry) in map {
                validator.validate_within_field(key.borrow(), |validator| validate(validator, entry));
            }
        });
    }

    pub fn validate_list_elements<T>(&mut self, field: &str, list: &[T], mut validate: impl FnMut(&mut Self, &T)) {
        self.validate_within_field(field, |validator| {
            for (index, element) in list.iter().enumerate() {
                validator.validate_within_field(&index.to_string(), |validator| validate(validator, element));
            }
        });
    }

    /// Runs `validate` with `field` appended to the current path.
    pub fn validate_within_field(&mut self, field: &str, validate: impl FnOnce(&mut Self)) {
        let depth = self.path.len();
        if !field.is_empty() {
            self.path.push(field.into());
        }
        validate(self);
        self.path.truncate(depth);
    }
}
