//! Converts the file's rectangles and doors to a graph of areas and links.

use serde::Deserialize;

use crate::adventure::FloorRect;
use crate::graph_search::search_breadth_first;

/// A typical dungeon has about 150 rectangles.
pub const MAX_RECTANGLE_COUNT: usize = 4000;

#[derive(Deserialize)]
pub struct DungeonFile {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub story: String,
    pub rects: Vec<Rect>,
    pub doors: Vec<Door>,
    #[serde(default)]
    pub notes: Vec<Note>,
    #[serde(default)]
    pub columns: Vec<Point>,
    #[serde(default)]
    pub water: Vec<Point>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Rect {
    #[serde(deserialize_with = "deserialize_coordinate")]
    x: i16,
    #[serde(deserialize_with = "deserialize_coordinate")]
    y: i16,
    #[serde(deserialize_with = "deserialize_coordinate")]
    w: i16,
    #[serde(deserialize_with = "deserialize_coordinate")]
    h: i16,
    #[serde(default)]
    rotunda: bool,
    #[serde(default)]
    ending: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Door {
    #[serde(deserialize_with = "deserialize_coordinate")]
    x: i16,
    #[serde(deserialize_with = "deserialize_coordinate")]
    y: i16,
    dir: Point,
    #[serde(rename = "type", deserialize_with = "deserialize_coordinate")]
    kind: i16,
}

#[derive(Deserialize)]
pub struct Note {
    pub text: String,
    pub pos: Point,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

/// Ordered from least to most obstructive. Two merged links take the greater type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassageType {
    Open,
    Narrow,
    Steps,
    Door,
    Entrance,
    StairsDown,
    Steel,
    Portcullis,
    Secret,
    Double,
}

/// A room, or a passage made of one or more rectangles.
#[derive(Clone, Default)]
pub struct Area {
    pub plan: Vec<FloorRect>,
    pub is_room: bool,
    pub is_round: bool,
    pub is_last: bool,
}

#[derive(Clone)]
pub struct AreaLink {
    pub passage_type: PassageType,
    /// Has two entries, or one if the link leads outside or down the stairs.
    pub ends: Vec<LinkEnd>,
    pub plan: Vec<FloorRect>,
}

#[derive(Clone, Copy)]
pub struct LinkEnd {
    pub area: usize,
    /// The door's position, relative to the origin of the map.
    pub door: GridOffset,
    /// The unit step that leaves the area through the door.
    pub heading: GridOffset,
}

/// A displacement in grid squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridOffset {
    pub east: i32,
    pub south: i32,
}

pub struct FloorPlan {
    /// An area that was merged into another area or into a link has an empty `plan`.
    pub areas: Vec<Area>,
    pub links: Vec<AreaLink>,
}

impl FloorPlan {
    pub fn from_file(file: &DungeonFile) -> FloorPlan {
        let is_door = |rect: &&Rect| {
            (rect.w, rect.h) == (1, 1) && file.doors.iter().any(|door| (door.x, door.y) == (rect.x, rect.y))
        };
        let create_area = |rect: &Rect| Area {
            plan: vec![FloorRect { x: rect.x, y: rect.y, width: rect.w, height: rect.h }],
            is_room: rect.w > 1 && rect.h > 1,
            is_round: rect.rotunda,
            is_last: rect.ending,
        };
        let areas =
            file.rects.iter().filter(|rect| rect.w > 0 && rect.h > 0 && !is_door(rect)).map(create_area).collect();
        let mut floor = FloorPlan { areas, links: Vec::new() };
        floor.links =
            file.doors.iter().map(|door| floor.create_link(door)).filter(|link| !link.ends.is_empty()).collect();
        floor.merge_connected_passage_areas();
        floor.collapse_passages_into_links(file);
        floor.split_duplicate_links();
        floor
    }

    pub fn find_area_at(&self, Point { x, y }: Point) -> Option<usize> {
        let is_in_range = |from: i16, length: i16, coordinate: f32| {
            (f32::from(from)..f32::from(from) + f32::from(length)).contains(&coordinate)
        };
        self.areas.iter().position(|area| {
            area.plan.iter().any(|rect| is_in_range(rect.x, rect.width, x) && is_in_range(rect.y, rect.height, y))
        })
    }

    /// For each area, the fewest links from `start_area` that satisfy `is_passable`, or `None` if it is unreachable.
    pub fn compute_area_distances(
        &self,
        start_area: usize,
        is_passable: impl Fn(usize, &AreaLink) -> bool,
    ) -> Vec<Option<usize>> {
        let mut neighbours = vec![Vec::new(); self.areas.len()];
        for (_, link) in self.links.iter().enumerate().filter(|(index, link)| is_passable(*index, link)) {
            if let [one, other] = link.ends[..] {
                neighbours[one.area].push(other.area);
                neighbours[other.area].push(one.area);
            }
        }
        let tree = search_breadth_first(&[start_area], &|_| false, &|area| neighbours[area].clone());
        (0..self.areas.len()).map(|area| tree.get_depth(area)).collect()
    }

    fn create_link(&self, door: &Door) -> AreaLink {
        use PassageType::*;
        // Indexed by the door's `type` in the file.
        let passage_types = [Open, Door, Narrow, Entrance, Portcullis, Double, Secret, Steel, StairsDown, Steps];
        let find_end = |side: f32| {
            let (east, south) = (side * door.dir.x, side * door.dir.y);
            let area = self.find_area_at(Point { x: f32::from(door.x) + east, y: f32::from(door.y) + south })?;
            Some(LinkEnd {
                area,
                door: GridOffset { east: door.x.into(), south: door.y.into() },
                heading: GridOffset { east: -east as i32, south: -south as i32 },
            })
        };
        let passage_type = passage_types.get(door.kind as usize).copied().unwrap_or(Door);
        AreaLink {
            passage_type,
            ends: [-1.0, 1.0].into_iter().filter_map(find_end).collect(),
            plan: vec![FloorRect { x: door.x, y: door.y, width: 1, height: 1 }],
        }
    }

    /// Merges passage areas that are joined by an open link.
    fn merge_connected_passage_areas(&mut self) {
        let is_mergeable = |floor: &FloorPlan, link: &AreaLink| {
            link.passage_type == PassageType::Open
                && link.ends.len() == 2
                && link.ends.iter().all(|end| !floor.areas[end.area].is_room)
        };
        while let Some(index) = self.links.iter().position(|link| is_mergeable(self, link)) {
            let AreaLink { ends, plan, .. } = self.links.remove(index);
            let (target_index, merged_index) = (ends[0].area, ends[1].area);
            let merged_plan = std::mem::take(&mut self.areas[merged_index].plan);
            self.areas[target_index].plan.extend(plan.into_iter().chain(merged_plan));
            for end in self.links.iter_mut().flat_map(|link| &mut link.ends) {
                if end.area == merged_index {
                    end.area = target_index;
                }
            }
        }
    }

    /// Replaces a passage that has no note and exactly two links with one link, so that it does not become a place.
    fn collapse_passages_into_links(&mut self, file: &DungeonFile) {
        let note_areas: Vec<Option<usize>> = file.notes.iter().map(|note| self.find_area_at(note.pos)).collect();
        for area in 0..self.areas.len() {
            let is_adjacent = |index: &usize| self.links[*index].ends.iter().any(|end| end.area == area);
            let [first, second] = (0..self.links.len()).filter(is_adjacent).collect::<Vec<_>>()[..] else { continue };
            let pair = [&self.links[first], &self.links[second]];
            let ends: Vec<LinkEnd> =
                pair.iter().flat_map(|link| &link.ends).filter(|end| end.area != area).copied().collect();
            let is_collapsible = pair[0].passage_type.min(pair[1].passage_type) <= PassageType::Door
                && !self.areas[area].is_room
                && !note_areas.contains(&Some(area));
            if is_collapsible && ends.len() == 2 && ends[0].area != ends[1].area {
                let passage_type = pair[0].passage_type.max(pair[1].passage_type);
                let door_plan = [pair[0].plan.clone(), pair[1].plan.clone()].concat();
                self.links[first] = AreaLink {
                    passage_type,
                    ends,
                    plan: [door_plan, std::mem::take(&mut self.areas[area].plan)].concat(),
                };
                self.links.remove(second);
            }
        }
    }

    /// An adventure allows one exit per pair of places, so a second link between two areas gets its own passage area.
    fn split_duplicate_links(&mut self) {
        let mut linked_pairs = std::collections::BTreeSet::new();
        self.links.retain(|link| !matches!(link.ends[..], [one, other] if one.area == other.area));
        for index in 0..self.links.len() {
            let [one, other] = self.links[index].ends[..] else { continue };
            if !linked_pairs.insert((one.area.min(other.area), one.area.max(other.area))) {
                let area = self.areas.len();
                let create_opposite_end = |end: LinkEnd| LinkEnd {
                    area,
                    heading: GridOffset { east: -end.heading.east, south: -end.heading.south },
                    ..end
                };
                self.areas.push(Area { plan: std::mem::take(&mut self.links[index].plan), ..Area::default() });
                self.links[index].ends = vec![one, create_opposite_end(one)];
                let passage_type = if self.links[index].passage_type == PassageType::Secret {
                    PassageType::Secret
                } else {
                    PassageType::Open
                };
                self.links.push(AreaLink {
                    passage_type,
                    ends: vec![create_opposite_end(other), other],
                    plan: Vec::new(),
                });
            }
        }
    }
}

/// Accepts whole numbers written as floats, since other tools may rewrite 3 as 3.0.
fn deserialize_coordinate<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<i16, D::Error> {
    let number = f32::deserialize(deserializer)?;
    let is_whole = number.fract() == 0.0 && number.abs() <= 10_000.0;
    if !is_whole {
        return Err(serde::de::Error::custom(format!("{number} is not a whole number of squares, 10000 at most")));
    }
    Ok(number as i16)
}
