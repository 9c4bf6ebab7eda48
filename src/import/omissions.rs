//! Collects what an import leaves out, for its summary.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::marks::ALL_MARKS;
use super::punctuation::truncate_text;
use super::summary::format_count;
use crate::text::collapse_whitespace;

/// The most names listed for one kind of omission. Further names are only counted.
const MAX_LISTED_NAME_COUNT: usize = 40;
const MAX_NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct Omissions {
    counts: BTreeMap<Counted, usize>,
    names: BTreeMap<Named, IndexSet<String>>,
}

/// An omission that is reported by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    Instructions,
    Greeting,
    CreatorNotes,
    Exchange,
    UnpairedMessage,
    Picture,
    Asset,
    Comment,
    HiddenElement,
    Heading,
    LinkUrl,
    Formatting,
    IncompleteSentence,
    BrokenCharacter,
    DisabledEntry,
    EmptyEntry,
    EntryWithoutKeyword,
    EntryTitle,
    EntryNarration,
    InactiveSecondaryKeys,
}

/// An omission that is reported by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    TruncatedText,
    File,
    DamagedChunk,
    Field,
    EntryField,
    Macro,
    MacroAlternatives,
    Decorator,
    Keyword,
    PartialKeyword,
}

impl Omissions {
    pub fn add_count(&mut self, kind: Counted, count: usize) {
        *self.counts.entry(kind).or_default() += count;
    }

    pub fn add_name(&mut self, kind: Named, name: &str) {
        let name = collapse_whitespace(&name.replace(ALL_MARKS, ""));
        self.names.entry(kind).or_default().insert(truncate_text(&name, MAX_NAME_CHARS));
    }

    pub fn format_omission_labels(&self) -> Vec<String> {
        let counted = self.counts.iter().filter_map(|(kind, count)| kind.format_item(*count));
        counted.chain(self.names.iter().map(|(kind, names)| kind.format_item(names))).collect()
    }
}

impl Counted {
    fn format_item(self, count: usize) -> Option<String> {
        let (singular, plural) = match self {
            Counted::Instructions => return (count > 0).then(|| "its instructions to the model".into()),
            Counted::CreatorNotes => return (count > 0).then(|| "the creator’s notes".into()),
            Counted::Formatting => return (count > 0).then(|| "HTML tags".into()),
            Counted::Greeting => ("other greeting", "other greetings"),
            Counted::Exchange => ("further sample exchange", "further sample exchanges"),
            Counted::UnpairedMessage => ("sample message outside an exchange", "sample messages outside an exchange"),
            Counted::Picture => ("picture", "pictures"),
            Counted::Asset => ("asset", "assets"),
            Counted::Comment => ("hidden comment", "hidden comments"),
            Counted::HiddenElement => ("script or hidden HTML element", "scripts or hidden HTML elements"),
            Counted::Heading => ("heading", "headings"),
            Counted::LinkUrl => ("link address", "link addresses"),
            Counted::IncompleteSentence => {
                ("sentence that needs an unsupported macro", "sentences that need an unsupported macro")
            }
            Counted::BrokenCharacter => ("broken character", "broken characters"),
            Counted::DisabledEntry => ("entry that is switched off", "entries that are switched off"),
            Counted::EmptyEntry => ("entry with no text", "entries with no text"),
            Counted::EntryWithoutKeyword => ("entry with no usable keyword", "entries with no usable keyword"),
            Counted::EntryTitle => ("entry title", "entry titles"),
            Counted::EntryNarration => {
                ("entry’s sample questions and actions", "entries’ sample questions and actions")
            }
            Counted::InactiveSecondaryKeys => {
                ("list of secondary keys that is not `selective`", "lists of secondary keys that are not `selective`")
            }
        };
        format_count(count, singular, plural)
    }
}

impl Named {
    fn format_item(self, names: &IndexSet<String>) -> String {
        let (singular, plural) = match self {
            Named::TruncatedText => ("the end of the overlong", "the ends of the overlong"),
            Named::File => ("the file", "the files"),
            Named::DamagedChunk => ("the unreadable PNG chunk", "the unreadable PNG chunks"),
            Named::Field => ("the field", "the fields"),
            Named::EntryField => ("the entry field", "the entry fields"),
            Named::Macro => ("the macro", "the macros"),
            Named::MacroAlternatives => ("the other results of", "the other results of"),
            Named::Decorator => ("the decorator", "the decorators"),
            Named::Keyword => ("the keyword", "the keywords"),
            Named::PartialKeyword => ("the exact matching rule of", "the exact matching rules of"),
        };
        let quoted: Vec<String> = names.iter().take(MAX_LISTED_NAME_COUNT).map(|name| format!("`{name}`")).collect();
        let mut item = format!("{} {}", if names.len() == 1 { singular } else { plural }, quoted.join(", "));
        if names.len() > quoted.len() {
            item += &format!(" and {} more", names.len() - quoted.len());
        }
        item
    }
}
