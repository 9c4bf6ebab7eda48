//! What a model is told about a place, NPC or item for which it must generate text.

use crate::adventure::Adventure;
use crate::game::Game;
use crate::id::{PersonId, PlaceId};
use crate::text::{count_occurrences, split_lowercase_words};
use crate::worldgen::generated_text::GeneratedTextSlot;

const MAX_RECENT_REGION_COUNT: usize = 6;

pub struct GenerationView<'a> {
    /// The player's premise for the world, if they gave one.
    pub premise: Option<&'a str>,
    pub subject: GenerationSubject<'a>,
}

pub enum GenerationSubject<'a> {
    VillainName,
    CaptiveName,
    PrizeName,
    RegionName {
        danger: usize,
        recent_names: Vec<&'a str>,
    },
    Place {
        region: &'a str,
        hint: PlaceHint,
    },
    /// `role_noun` is from the default text, and is `None` if that text does not fit the premise.
    Npc {
        kind: GeneratedNpcKind<'a>,
        place_name: &'a str,
        role_noun: Option<String>,
    },
    Greeting {
        role: &'a str,
    },
    Keepsake {
        owner_role: &'a str,
    },
}

/// What a generated place should resemble.
pub enum PlaceHint {
    /// The head noun of the default name. Given the whole name, a small model only repeats it.
    Noun(String),
    Refuge,
    Lair,
    /// A number that differs between places and seeds, by which the prompt picks an archetype.
    ArchetypeIndex(usize),
}

pub enum GeneratedNpcKind<'a> {
    Villain { name: &'a str },
    Captive { name: &'a str },
    Creature,
    Enemy,
    Seller,
    Friend,
}

impl<'a> GenerationView<'a> {
    /// `draft` is the game's adventure with the text that has been generated so far.
    pub fn new(game: &'a Game, draft: &'a Adventure, slot: &GeneratedTextSlot) -> GenerationView<'a> {
        let subject = match slot {
            GeneratedTextSlot::Name(key) if draft.people[key].hostile => GenerationSubject::VillainName,
            GeneratedTextSlot::Name(_) => GenerationSubject::CaptiveName,
            GeneratedTextSlot::Prize(_) => GenerationSubject::PrizeName,
            GeneratedTextSlot::Region(key) => GenerationSubject::RegionName {
                danger: draft.places[key].danger.into(),
                recent_names: list_recent_regions(draft),
            },
            GeneratedTextSlot::Scene(key) => GenerationSubject::Place {
                region: &draft.places[key].region,
                hint: select_place_generation_hint(game, draft, key),
            },
            GeneratedTextSlot::Person(key) => {
                let npc = &draft.people[key];
                GenerationSubject::Npc {
                    kind: classify_npc(draft, key),
                    place_name: npc.at.as_ref().map_or("", |place| &draft.places[place].name),
                    role_noun: if game.has_generic_plot_for_premise() {
                        None
                    } else {
                        split_lowercase_words(&npc.role).pop()
                    },
                }
            }
            GeneratedTextSlot::Greeting(key) => GenerationSubject::Greeting { role: &draft.people[key].role },
            GeneratedTextSlot::Keepsake { ally, .. } => {
                GenerationSubject::Keepsake { owner_role: &draft.people[ally].role }
            }
        };
        let premise = game.get_setup().world.as_ref().map(|spec| spec.wish.premise.as_str());
        GenerationView { premise: premise.filter(|premise| !premise.is_empty()), subject }
    }
}

/// Newest first.
fn list_recent_regions(draft: &Adventure) -> Vec<&str> {
    let regions = draft.places.values().map(|place| place.region.as_str()).filter(|name| !name.is_empty());
    count_occurrences(regions).into_iter().rev().take(MAX_RECENT_REGION_COUNT).map(|(name, _)| name).collect()
}

fn select_place_generation_hint(game: &Game, draft: &Adventure, key: &PlaceId) -> PlaceHint {
    let place = &draft.places[key];
    if !game.has_generic_plot_for_premise() {
        let head = place.name.split(" of ").next().unwrap_or(&place.name);
        PlaceHint::Noun(split_lowercase_words(head).pop().unwrap_or_default())
    } else if place.region.is_empty() {
        PlaceHint::Refuge
    } else if draft.people.iter().any(|(npc_key, npc)| npc_key.starts_with("villain") && npc.at.as_ref() == Some(key)) {
        PlaceHint::Lair
    } else {
        let seed_offset = usize::from(game.get_setup().seed as u8);
        PlaceHint::ArchetypeIndex(draft.places.get_index_of(key).unwrap_or_default() + seed_offset)
    }
}

fn classify_npc<'a>(draft: &'a Adventure, key: &PersonId) -> GeneratedNpcKind<'a> {
    let npc = &draft.people[key];
    let is_plot_character = key.starts_with("villain") || key.starts_with("captive");
    match &npc.name {
        Some(name) if is_plot_character && npc.hostile => GeneratedNpcKind::Villain { name },
        Some(name) if is_plot_character => GeneratedNpcKind::Captive { name },
        Some(_) if npc.hostile => GeneratedNpcKind::Enemy,
        None if npc.hostile => GeneratedNpcKind::Creature,
        _ if !npc.sells.is_empty() => GeneratedNpcKind::Seller,
        _ => GeneratedNpcKind::Friend,
    }
}
