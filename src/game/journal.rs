//! Notes on the important events of each finished turn. The journal is derived from the record and is never saved.

use super::turn::Turn;
use crate::id::{EntityId, PersonId, PlaceId};
use crate::narration::PassageKind;
use crate::rules::entity_matcher::{MatchTier, Tolerance};
use crate::rules::{Event, ItemLocation, NpcChange, Observation, SecretOwner, World, WorldFact};
use crate::text::sentences::split_sentences;
use crate::text::{
    capitalize_first_letter, contains_phrase, has_quotation_marks, lowercase_leading_article, split_lowercase_words,
};

const MAX_NOTE_CHARS: usize = 240;
const PROMISE_PHRASES: &str =
    "promise|promises|promised|swear|swears|swore|vow|vows|oath|my word|owe|owes|i will|i shall|its a deal|count on me";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JournalNote {
    pub turn_index: usize,
    pub kind: NoteKind,
    /// The NPCs, items and places whose presence or mention makes the note relevant.
    pub related_keys: Vec<EntityId>,
    pub text: String,
}

/// Ordered by priority, highest first, for when not every note fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    Promise,
    Outcome,
    Clue,
    DroppedItem,
    Dialogue,
    Meeting,
}

#[derive(Clone, Debug)]
pub struct Journal {
    pub notes: Vec<JournalNote>,
    /// Where the hero was after the last event that was added. One turn may pass through several places.
    hero_place: PlaceId,
    /// The latest `Turn::pin`.
    pub(crate) pin: Option<String>,
}

impl Journal {
    pub(crate) fn new(start_place: &PlaceId) -> Journal {
        Journal { notes: Vec::new(), hero_place: start_place.clone(), pin: None }
    }

    /// `world` must be the state at the end of `turn`.
    pub(crate) fn add_notes_for_turn(&mut self, turn_index: usize, turn: &Turn, world: &World) {
        if turn.pin.is_some() {
            self.pin = turn.pin.clone();
        }
        for event in turn.iter_events() {
            if let Event::Moved(place) = event {
                self.hero_place = place.clone();
            }
            if let Event::Item { item, from: ItemLocation::Floor(_), .. } = event {
                self.notes
                    .retain(|note| note.kind != NoteKind::DroppedItem || note.related_keys != [EntityId::from(item)]);
            }
            let Some(note) = create_event_note(event, turn_index, world, &self.hero_place) else { continue };
            let is_repeated_dialogue =
                note.kind == NoteKind::Dialogue && self.notes.iter().any(|other| other.text == note.text);
            if !is_repeated_dialogue {
                self.notes.push(note);
            }
        }
        self.notes.extend(create_promise_notes(turn, turn_index, world));
    }
}

fn create_event_note(event: &Event, turn_index: usize, world: &World, hero_place: &PlaceId) -> Option<JournalNote> {
    let adventure = &world.adventure;
    let get_npc_name =
        |person: &PersonId| adventure.people.contains_key(person).then(|| world.get_display_name(person));
    let (kind, keys, text) = match event {
        Event::Marked(WorldFact::Met(who)) => {
            let place_name = lowercase_leading_article(&adventure.places.get(hero_place)?.name);
            (NoteKind::Meeting, vec![EntityId::from(who)], format!("You met {} at {place_name}.", get_npc_name(who)?))
        }
        Event::Marked(WorldFact::Named(who)) => (
            NoteKind::Meeting,
            vec![EntityId::from(who)],
            format!("The {} is called {}.", adventure.people.get(who)?.role, get_npc_name(who)?),
        ),
        Event::Marked(WorldFact::Heard { person, topic }) => {
            let topic_text = &adventure.people.get(person)?.topics.get(topic)?.text;
            (
                NoteKind::Dialogue,
                vec![EntityId::from(person)],
                format!("{}: {topic_text}", capitalize_first_letter(&get_npc_name(person)?)),
            )
        }
        Event::Marked(WorldFact::Learned { owner, secret }) => match owner {
            SecretOwner::Person(who) => (
                NoteKind::Clue,
                vec![EntityId::from(who)],
                format!("Of {}: {}", get_npc_name(who)?, adventure.people[who].secrets.get(*secret)?.text),
            ),
            SecretOwner::Place(place) => (
                NoteKind::Clue,
                vec![EntityId::from(place)],
                adventure.places.get(place)?.secrets.get(*secret)?.text.clone(),
            ),
        },
        Event::Marked(WorldFact::Achieved(objective)) => {
            (NoteKind::Outcome, vec![], format!("Done: {}", adventure.objectives.get(objective)?.text))
        }
        Event::Item { item, from, to: ItemLocation::Floor(place) } if from.is_with_hero() => (
            NoteKind::DroppedItem,
            vec![EntityId::from(item)],
            format!(
                "You left the {} at {}.",
                world.get_item(item).name,
                lowercase_leading_article(&adventure.places.get(place)?.name)
            ),
        ),
        Event::Item { item, from, to: ItemLocation::Hands(who) } if from.is_with_hero() => (
            NoteKind::Outcome,
            vec![who.into(), item.into()],
            format!("You gave the {} to {}.", world.get_item(item).name, get_npc_name(who)?),
        ),
        Event::Person { who, change } => {
            let outcome = match change {
                NpcChange::Regard(..=-3) => "came to blows with you",
                NpcChange::Died => "died",
                NpcChange::Fled(_) => "fled from you",
                NpcChange::Surrendered => "surrendered to you",
                NpcChange::Swayed => "gave way to you",
                _ => return None,
            };
            (
                NoteKind::Outcome,
                vec![EntityId::from(who)],
                format!("{} {outcome}.", capitalize_first_letter(&get_npc_name(who)?)),
            )
        }
        _ => return None,
    };
    Some(JournalNote { turn_index, kind, related_keys: keys, text: truncate_to_note_length(&text) })
}

/// No event records a promise, so they are detected in the player's input and in the model's dialogue.
fn create_promise_notes(turn: &Turn, turn_index: usize, world: &World) -> Vec<JournalNote> {
    let input_words = tokenize_expanding_ll_contraction(&turn.input);
    // "I'll go north" is not a promise: the input must be addressed to someone.
    let is_addressed = has_quotation_marks(&turn.input)
        || contains_phrase("you|your|promise|swear|vow|tell|say|oath|word|owe", &input_words);
    let mut promises = Vec::new();
    if is_addressed && contains_phrase(PROMISE_PHRASES, &input_words) {
        let has_no_promise =
            |sentence: &&str| !contains_phrase(PROMISE_PHRASES, &tokenize_expanding_ll_contraction(sentence));
        let promise: String = turn.input.split_inclusive(['.', '!', '?']).skip_while(has_no_promise).collect();
        promises.push(format!("You: {}", promise.trim()));
    }
    let model_sentences = turn
        .iter_visible_passages()
        .filter(|passage| passage.voice == PassageKind::Model && has_quotation_marks(&passage.text))
        .flat_map(|passage| split_sentences(&passage.text));
    for sentence in model_sentences {
        if has_quotation_marks(sentence)
            && contains_phrase(
                "promise|swear|my word|owe you|you owe|i will",
                &tokenize_expanding_ll_contraction(sentence),
            )
        {
            promises.push(sentence.into());
        }
    }
    if promises.is_empty() {
        return Vec::new();
    }
    let addressed_npcs = turn.iter_events().filter_map(|event| match event {
        Event::Showed(
            Observation::Greeting(person) | Observation::NoAnswer(person) | Observation::Topic { person, .. },
        ) => Some(person),
        _ => None,
    });
    let met_npcs = world.adventure.people.keys().filter(|person| world.has_fact(&WorldFact::Met((*person).clone())));
    let mentioned_npcs: Vec<&PersonId> =
        met_npcs.filter(|person| is_npc_mentioned(world, person, &input_words)).chain(addressed_npcs).collect();
    let keys: Vec<EntityId> = if mentioned_npcs.is_empty() {
        world.list_present_npcs().map(EntityId::from).collect()
    } else {
        mentioned_npcs.into_iter().map(EntityId::from).collect()
    };
    let create_note = |text: String| JournalNote {
        turn_index,
        kind: NoteKind::Promise,
        related_keys: keys.clone(),
        text: truncate_to_note_length(&text),
    };
    promises.into_iter().map(create_note).collect()
}

/// Expands "'ll" to " will", because the tokenizer would turn "I'll" into "ill".
fn tokenize_expanding_ll_contraction(text: &str) -> Vec<String> {
    split_lowercase_words(&text.replace("'ll", " will").replace("’ll", " will"))
}

pub(crate) fn is_npc_mentioned(world: &World, npc: &PersonId, words: &[String]) -> bool {
    world.get_npc_names(npc).matches_words(words, MatchTier::ContainsHeadNoun, Tolerance::TrailingS)
}

pub(crate) fn truncate_to_note_length(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MAX_NOTE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
