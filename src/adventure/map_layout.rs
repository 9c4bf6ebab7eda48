//! Assigns each place a grid cell. The layout depends only on the adventure, so it is stable as the hero explores.

use std::collections::BTreeMap;

use super::{Adventure, Direction};
use crate::graph_search::{Visit, search_graph};
use crate::id::PlaceId;

/// A cell of the map's grid, or the offset between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GridCell {
    /// Increases to the east.
    pub column: i32,
    /// Increases to the south.
    pub row: i32,
}

impl GridCell {
    pub fn get_neighbor(self, direction: Direction) -> GridCell {
        let offset = get_direction_offset(direction);
        GridCell { column: self.column + offset.column, row: self.row + offset.row }
    }
}

pub fn compute_map_layout<'a>(adventure: &'a Adventure) -> BTreeMap<PlaceId, GridCell> {
    let mut cells: BTreeMap<PlaceId, GridCell> = BTreeMap::new();
    let mut occupied = BTreeMap::new();
    let mut position_place = |Visit { node: key, parent, .. }: Visit<&'a PlaceId, bool>| {
        if cells.contains_key(key) {
            return Vec::new();
        }
        let preferred_cell = parent.map_or(GridCell::default(), |parent| {
            let direction = adventure.places[parent].exits[key].dir.unwrap_or(Direction::East);
            cells[parent].get_neighbor(direction)
        });
        cells.insert(key.clone(), allocate_nearest_cell(preferred_cell, &mut occupied));
        // Hidden exits are followed last, because they are shortcuts that would distort the layout.
        adventure.places[key].exits.iter().map(|(to, exit)| (to, exit.hidden.is_some())).collect()
    };
    for root in [&adventure.start].into_iter().chain(adventure.places.keys()) {
        search_graph(&[root], &|_| false, &mut position_place);
    }
    cells
}

pub fn get_direction_offset(direction: Direction) -> GridCell {
    use Direction::*;
    match direction {
        North | Up => GridCell { column: 0, row: -1 },
        Northeast => GridCell { column: 1, row: -1 },
        East | In => GridCell { column: 1, row: 0 },
        Southeast => GridCell { column: 1, row: 1 },
        South | Down => GridCell { column: 0, row: 1 },
        Southwest => GridCell { column: -1, row: 1 },
        West | Out => GridCell { column: -1, row: 0 },
        Northwest => GridCell { column: -1, row: -1 },
    }
}

/// Occupies and returns the free cell nearest to `preferred_cell` in the same row.
///
/// `occupied` maps each cell to the distance already searched around it, so a place with many exits is not quadratic.
fn allocate_nearest_cell(preferred_cell: GridCell, occupied: &mut BTreeMap<GridCell, i32>) -> GridCell {
    let GridCell { column, row } = preferred_cell;
    let searched_distance = occupied.get(&preferred_cell).copied().unwrap_or(0);
    let mut candidates = (searched_distance..)
        .flat_map(|distance| [column - distance, column + distance])
        .map(|column| GridCell { column, row });
    let cell = candidates.find(|cell| !occupied.contains_key(cell)).unwrap_or(preferred_cell);
    occupied.insert(cell, 0);
    occupied.insert(preferred_cell, (cell.column - column).abs());
    cell
}
