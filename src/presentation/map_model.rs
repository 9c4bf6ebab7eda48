//! The map's rooms and edges with their positions: the places that the hero knows, or all places for an author.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::adventure::{Adventure, FloorRect, GridCell, Place};
use crate::id::PlaceId;
use crate::rules::World;

/// In map units, which equal pixels at the default zoom.
pub const COLUMN_WIDTH: i32 = 116;
pub const ROW_HEIGHT: i32 = 76;
pub const GRID_SQUARE_SIZE: i32 = 26;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Point {
        Point { x, y }
    }
}

impl From<Point> for [i32; 2] {
    fn from(point: Point) -> [i32; 2] {
        [point.x, point.y]
    }
}

/// A [`FloorRect`] in the coordinates of a [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl From<FloorRect> for MapRect {
    fn from(rect: FloorRect) -> MapRect {
        let scale_length = |length: i16| i32::from(length) * GRID_SQUARE_SIZE;
        MapRect {
            x: scale_length(rect.x),
            y: scale_length(rect.y),
            width: scale_length(rect.width),
            height: scale_length(rect.height),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapModel {
    pub rooms: Vec<MapRoom>,
    pub ways: Vec<MapEdge>,
    pub here: Point,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapRoom {
    pub key: PlaceId,
    /// The place's name if it is known, and otherwise the name of the exit that leads to it.
    pub label: String,
    pub is_known: bool,
    pub is_here: bool,
    pub centre: Point,
    /// Empty unless the adventure has a floor plan and the room is known.
    pub plan: Vec<FloorRect>,
    pub is_round: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapEdge {
    pub ends: [Point; 2],
    pub is_locked: bool,
    pub is_hidden: bool,
    /// The exit's floor rectangles if the adventure has a floor plan. Otherwise the edge is drawn as a line.
    pub plan: Option<Vec<FloorRect>>,
}

impl MapModel {
    /// `cells` is the adventure's [`crate::adventure::map_layout`]. With no world, everything is shown.
    pub fn new(adventure: &Adventure, cells: &BTreeMap<PlaceId, GridCell>, world: Option<&World>) -> MapModel {
        let has_plan = adventure.places.values().all(|place| !place.plan.is_empty());
        let get_center = |key: &PlaceId| {
            if has_plan {
                return get_rectangle_center(find_largest_rectangle(&adventure.places[key].plan));
            }
            let cell = cells.get(key).copied().unwrap_or_default();
            Point { x: cell.column * COLUMN_WIDTH, y: cell.row * ROW_HEIGHT }
        };
        let current_place = world.map_or(&adventure.start, |world| &world.current_place);
        let is_known = |key: &PlaceId| world.is_none_or(|world| world.get_known_place_name(key).is_some());
        let build_room = |key: &PlaceId, place: &Place| MapRoom {
            key: key.clone(),
            label: place.name.clone(),
            is_known: true,
            is_here: key == current_place,
            centre: get_center(key),
            plan: if has_plan { place.plan.clone() } else { Vec::new() },
            is_round: place.round,
        };
        let (mut rooms, mut ways) = (BTreeMap::new(), Vec::new());
        for (from, place) in adventure.places.iter().filter(|(key, _)| is_known(key)) {
            rooms.insert(from, build_room(from, place));
            let is_discovered =
                |to: &PlaceId| world.is_none_or(|world| world.list_exits_from(from).any(|(found, _)| found == to));
            for (to, exit) in place.exits.iter().filter(|(to, _)| is_discovered(to)) {
                let is_locked = world.map_or(exit.lock.is_some(), |world| world.find_lock_between(from, to).is_some());
                let ends = [get_center(from), get_center(to)];
                let plan = has_plan.then(|| exit.plan.clone());
                if !is_known(to) {
                    // An unvisited room is drawn at the end of its exit, because its true center would reveal its size.
                    let last_rectangle = plan
                        .iter()
                        .flatten()
                        .min_by_key(|rectangle| get_manhattan_distance(get_rectangle_center(**rectangle), ends[1]));
                    let centre = last_rectangle.map_or(ends[1], |rectangle| get_rectangle_center(*rectangle));
                    let unvisited_room = MapRoom {
                        label: exit.way.clone(),
                        is_known: false,
                        centre,
                        plan: Vec::new(),
                        ..build_room(to, place)
                    };
                    rooms.insert(to, unvisited_room);
                }
                ways.push(MapEdge {
                    ends,
                    is_locked,
                    is_hidden: exit.hidden.as_ref().is_some_and(|dcs| !dcs.is_empty()),
                    plan,
                });
            }
        }
        MapModel { rooms: rooms.into_values().collect(), ways, here: get_center(current_place) }
    }

    /// Removes the rooms and edges whose Manhattan distance from `here` exceeds `max_distance`.
    pub fn crop_to_distance(mut self, max_distance: Option<i32>) -> MapModel {
        let is_near = |point: Point| {
            max_distance.is_none_or(|max_distance| get_manhattan_distance(point, self.here) <= max_distance)
        };
        self.rooms.retain(|room| is_near(room.centre));
        self.ways.retain(|way| way.ends.into_iter().any(is_near));
        self
    }

    /// The north-west and south-east corners of the bounding box.
    pub fn compute_bounds(&self) -> [Point; 2] {
        let mut corners = Vec::new();
        for MapRoom { centre, plan, .. } in &self.rooms {
            corners.push(Point { x: centre.x - COLUMN_WIDTH / 2, y: centre.y - ROW_HEIGHT / 2 });
            corners.push(Point { x: centre.x + COLUMN_WIDTH / 2, y: centre.y + ROW_HEIGHT / 2 });
            for rectangle in plan {
                let MapRect { x, y, width, height } = MapRect::from(*rectangle);
                corners.push(Point { x: x - GRID_SQUARE_SIZE, y: y - GRID_SQUARE_SIZE });
                corners.push(Point { x: x + width + GRID_SQUARE_SIZE, y: y + height + GRID_SQUARE_SIZE });
            }
        }
        corners.into_iter().fold([self.here; 2], |[min, max], Point { x, y }| {
            [Point { x: min.x.min(x), y: min.y.min(y) }, Point { x: max.x.max(x), y: max.y.max(y) }]
        })
    }
}

pub fn find_largest_rectangle(plan: &[FloorRect]) -> FloorRect {
    plan.iter().copied().max_by_key(|rect| i32::from(rect.width) * i32::from(rect.height)).unwrap_or_default()
}

fn get_rectangle_center(rectangle: FloorRect) -> Point {
    let MapRect { x, y, width, height } = MapRect::from(rectangle);
    Point { x: (2 * x + width) / 2, y: (2 * y + height) / 2 }
}

fn get_manhattan_distance(one: Point, other: Point) -> i32 {
    (one.x - other.x).abs() + (one.y - other.y).abs()
}
