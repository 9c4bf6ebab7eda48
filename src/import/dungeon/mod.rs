//! Converts a map from Watabou's One Page Dungeon. The file has geometry, notes and a story, but no stats or room text.

mod doors;
mod geometry;
mod loot;
mod note_parser;
mod quest;
mod room_contents;
mod room_descriptions;
mod story_parser;

use std::collections::BTreeSet;

use serde_json::Value;

use super::error::DungeonError;
use super::summary::{ImportSummary, format_count};
use crate::adventure::{self, Adventure};
use crate::id::{ItemId, PlaceId};
use crate::text::collapse_whitespace;
use geometry::{DungeonFile, FloorPlan, MAX_RECTANGLE_COUNT, PassageType, Point};
use room_descriptions::RoomGenerator;
use story_parser::DungeonStory;

const OUTSIDE_KEY: &str = "outside";

struct DungeonBuilder {
    adventure: Adventure,
    floor: FloorPlan,
    story: DungeonStory,
    /// The index in `floor.links` of the main entrance.
    entrance_index: usize,
    /// For each area, the number of links from the entrance, or `None` if it is unreachable.
    depths: Vec<Option<usize>>,
    gate: Option<Gate>,
    keys: Vec<KeyItem>,
}

/// An item that can unlock the [`Gate`].
struct KeyItem {
    item: ItemId,
    area_index: usize,
}

/// The door, described by a note, that leads to the last rooms.
struct Gate {
    link_index: usize,
    /// The index of the area that contains the gate's note.
    area_index: usize,
    name: String,
    keyhole_count: usize,
}

pub fn import_dungeon(file: Value) -> Result<(Adventure, ImportSummary), DungeonError> {
    let get_length = |field: &str| file[field].as_array().map_or(0, Vec::len);
    let has_too_many_shapes = ["rects", "doors", "notes"].iter().any(|field| get_length(field) > MAX_RECTANGLE_COUNT);
    let has_too_many_points = ["water", "columns"].iter().any(|field| get_length(field) > 10 * MAX_RECTANGLE_COUNT);
    if has_too_many_shapes || has_too_many_points {
        return Err(DungeonError::TooLarge { limit: MAX_RECTANGLE_COUNT });
    }
    let file: DungeonFile =
        serde_json::from_value(file).map_err(|error| DungeonError::InvalidJson(error.to_string()))?;
    let mut dungeon = DungeonBuilder::from_file(&file)?;
    let mut unplaced_note_count = 0;
    for note in &file.notes {
        match dungeon.floor.find_area_at(note.pos).filter(|area| dungeon.depths[*area].is_some()) {
            Some(area) => dungeon.add_room_contents_from_note(area, &collapse_whitespace(&note.text)),
            None => unplaced_note_count += 1,
        }
    }
    dungeon.add_exits();
    dungeon.add_quest();
    let summary = dungeon.build_summary(file.notes.len() - unplaced_note_count, unplaced_note_count);
    Ok((dungeon.adventure, summary))
}

impl DungeonBuilder {
    fn from_file(file: &DungeonFile) -> Result<DungeonBuilder, DungeonError> {
        let floor = FloorPlan::from_file(file);
        let entrance_index =
            floor.links.iter().position(|link| link.passage_type == PassageType::Entrance && link.ends.len() == 1);
        let entrance_index = entrance_index.ok_or(DungeonError::NoEntrance)?;
        let depths = floor.compute_area_distances(floor.links[entrance_index].ends[0].area, |_, _| true);
        let mut adventure = adventure::load_adventure(include_str!("base_adventure.toml"))
            .expect("base_adventure.toml is a valid adventure");
        let title = collapse_whitespace(&file.title);
        if !title.is_empty() {
            adventure.title = title;
        }
        adventure.blurb = "From a map by Watabou’s One Page Dungeon.".into();
        adventure.places[OUTSIDE_KEY].plan = floor.links[entrance_index].plan.clone();
        let find_areas =
            |points: &[Point]| points.iter().filter_map(|point| floor.find_area_at(*point)).collect::<BTreeSet<_>>();
        let water_areas = find_areas(&file.water);
        let column_areas = find_areas(&file.columns);
        let mut room_generator = RoomGenerator::from_first_index(adventure.title.bytes().map(usize::from).sum());
        for (index, area) in floor.areas.iter().enumerate().filter(|(index, _)| depths[*index].is_some()) {
            adventure.places.insert(
                format_room_key(index),
                room_generator.create_place(area, water_areas.contains(&index), column_areas.contains(&index)),
            );
        }
        adventure.intro = collapse_whitespace(&file.story);
        let story = story_parser::parse_story(&adventure.title, &adventure.intro);
        Ok(DungeonBuilder { adventure, floor, story, entrance_index, depths, gate: None, keys: Vec::new() })
    }

    fn build_summary(&self, note_count: usize, unplaced_note_count: usize) -> ImportSummary {
        let adventure = &self.adventure;
        let exits = adventure.places.values().flat_map(|place| place.exits.values());
        let count_links = |passage_type: PassageType| {
            self.floor.links.iter().filter(|link| link.passage_type == passage_type).count()
        };
        let unreachable_areas =
            self.floor.areas.iter().zip(&self.depths).filter(|(area, depth)| !area.plan.is_empty() && depth.is_none());
        let taken = [
            format_count(adventure.places.len(), "place", "places"),
            format_count(exits.filter(|exit| exit.lock.is_some()).count().div_ceil(2), "locked way", "locked ways"),
            format_count(count_links(PassageType::Secret), "secret door", "secret doors"),
            format_count(note_count, "note", "notes"),
            format_count(adventure.people.values().filter(|person| person.hostile).count(), "foe", "foes"),
            adventure.objectives.values().next().map(|goal| format!("a goal, “{}”", goal.text.trim_end_matches('.'))),
        ];
        let left = [
            (count_links(PassageType::StairsDown) > 0)
                .then(|| "the level below the stairs, which is not in the file".into()),
            format_count(unreachable_areas.count(), "room that no door leads to", "rooms that no door leads to"),
            format_count(unplaced_note_count, "note that is in no room", "notes that are in no room"),
        ];
        let title = adventure.title.clone();
        let taken = taken.into_iter().flatten().collect();
        let left = left.into_iter().flatten().collect();
        ImportSummary { title, taken, left, ..ImportSummary::default() }
    }
}

fn format_room_key(area_index: usize) -> PlaceId {
    format!("room{}", area_index + 1).into()
}
