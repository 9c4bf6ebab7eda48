//! Generates room names and descriptions, which the file lacks. Size, shape, water and columns come from the file.

use super::geometry::Area;
use crate::adventure::{Place, SceneryOrTopic};

struct RoomTemplate {
    name: &'static str,
    scenery: SceneryTemplate,
}

struct SceneryTemplate {
    key: &'static str,
    /// A sentence in the room's description.
    summary: &'static str,
    /// The text shown when the player examines the scenery.
    description: &'static str,
}

const SMALL_ROOMS: [RoomTemplate; 10] = [
    RoomTemplate {
        name: "Guardroom",
        scenery: SceneryTemplate {
            key: "bench",
            summary: "A bench runs along one wall.",
            description: "Someone sat here long enough to carve a board game into it, and to lose.",
        },
    },
    RoomTemplate {
        name: "Cell",
        scenery: SceneryTemplate {
            key: "ring",
            summary: "An iron ring is set low in the wall.",
            description: "It is worn bright on the inside.",
        },
    },
    RoomTemplate {
        name: "Storeroom",
        scenery: SceneryTemplate {
            key: "shelves",
            summary: "The shelves have sagged into smiles.",
            description: "Rings in the dust show where the jars stood.",
        },
    },
    RoomTemplate {
        name: "Vestry",
        scenery: SceneryTemplate {
            key: "pegs",
            summary: "A row of pegs holds nothing.",
            description: "Eleven pegs, and a hole where the twelfth was pulled out in a hurry.",
        },
    },
    RoomTemplate {
        name: "Alcove",
        scenery: SceneryTemplate {
            key: "niche",
            summary: "A niche is black with old candle smoke.",
            description: "The wax has run down in ropes. None of it is recent.",
        },
    },
    RoomTemplate {
        name: "Scullery",
        scenery: SceneryTemplate {
            key: "drain",
            summary: "The floor slopes to a drain.",
            description: "It gurgles now and then, with nothing going down it.",
        },
    },
    RoomTemplate {
        name: "Oratory",
        scenery: SceneryTemplate {
            key: "kneeler",
            summary: "A stone kneeler faces the wall.",
            description: "Two hollows, worn by one pair of knees.",
        },
    },
    RoomTemplate {
        name: "Lumber room",
        scenery: SceneryTemplate {
            key: "furniture",
            summary: "Broken furniture is heaped in a corner.",
            description: "It was piled against something once, and later pushed aside.",
        },
    },
    RoomTemplate {
        name: "Root cellar",
        scenery: SceneryTemplate {
            key: "roots",
            summary: "Pale roots have come in through the ceiling.",
            description: "They have felt their way down the wall, and found nothing either.",
        },
    },
    RoomTemplate {
        name: "Counting room",
        scenery: SceneryTemplate {
            key: "marks",
            summary: "Tally marks cover one wall.",
            description: "They begin in neat fives, and end in ones.",
        },
    },
];
const LARGE_ROOMS: [RoomTemplate; 10] = [
    RoomTemplate {
        name: "Gallery",
        scenery: SceneryTemplate {
            key: "plinths",
            summary: "Empty plinths stand in a row.",
            description: "Each has a pair of stone feet on it, snapped at the ankle.",
        },
    },
    RoomTemplate {
        name: "Refectory",
        scenery: SceneryTemplate {
            key: "table",
            summary: "A long table has outlived its benches.",
            description: "It was laid for a meal. The plates have gone, and left their shapes.",
        },
    },
    RoomTemplate {
        name: "Audience hall",
        scenery: SceneryTemplate {
            key: "dais",
            summary: "Three steps rise to a bare dais.",
            description: "Four bolt holes show where a chair was thought worth fixing down.",
        },
    },
    RoomTemplate {
        name: "Dormitory",
        scenery: SceneryTemplate {
            key: "cots",
            summary: "The frames of cots line the walls.",
            description: "The straw has been dragged off to make one large nest, now cold.",
        },
    },
    RoomTemplate {
        name: "Armoury",
        scenery: SceneryTemplate {
            key: "racks",
            summary: "The racks are empty.",
            description: "Whoever emptied them took the good things first and came back for the rest.",
        },
    },
    RoomTemplate {
        name: "Ossuary",
        scenery: SceneryTemplate {
            key: "bones",
            summary: "Bones are stacked to the vault, sorted by kind.",
            description: "Careful work. There are rather more left arms than right.",
        },
    },
    RoomTemplate {
        name: "Workshop",
        scenery: SceneryTemplate {
            key: "anvil",
            summary: "An anvil stands on its block.",
            description: "It rings faintly when you breathe on it.",
        },
    },
    RoomTemplate {
        name: "Reading room",
        scenery: SceneryTemplate {
            key: "lectern",
            summary: "A lectern trails a broken chain.",
            description: "The chain was cut from the book's end.",
        },
    },
    RoomTemplate {
        name: "Banner hall",
        scenery: SceneryTemplate {
            key: "banners",
            summary: "Banners hang in rags from the vault.",
            description: "Damp has turned every device into the same grey beast.",
        },
    },
    RoomTemplate {
        name: "Echoing hall",
        scenery: SceneryTemplate {
            key: "vault",
            summary: "The vault gives back each footstep twice.",
            description: "You hold still. It gives back one more.",
        },
    },
];
const PASSAGES: [RoomTemplate; 5] = [
    RoomTemplate {
        name: "Crossway",
        scenery: SceneryTemplate {
            key: "flagstones",
            summary: "The flagstones dip where feet have turned.",
            description: "Most of them turned back.",
        },
    },
    RoomTemplate {
        name: "Low passage",
        scenery: SceneryTemplate {
            key: "soot",
            summary: "Soot streaks the roof.",
            description: "It is the height of a torch held by someone in a hurry.",
        },
    },
    RoomTemplate {
        name: "Draughty passage",
        scenery: SceneryTemplate {
            key: "cobwebs",
            summary: "Cobwebs stream in a steady draught.",
            description: "They are broken at about the height of your knee.",
        },
    },
    RoomTemplate {
        name: "Dripping passage",
        scenery: SceneryTemplate {
            key: "moss",
            summary: "Moss furs the joints of the stone.",
            description: "It is white, and has never seen the sun.",
        },
    },
    RoomTemplate {
        name: "Chalked passage",
        scenery: SceneryTemplate {
            key: "arrow",
            summary: "An arrow has been chalked here, and rubbed out.",
            description: "Under it is another, pointing the other way.",
        },
    },
];
const WATER: SceneryTemplate = SceneryTemplate {
    key: "water",
    summary: "Water lies over part of the floor.",
    description: "Ankle deep, and cold enough to ache.",
};
const COLUMNS: SceneryTemplate = SceneryTemplate {
    key: "columns",
    summary: "Columns hold up the roof.",
    description: "Each is wide enough to hide behind. You check.",
};
const MIN_LARGE_ROOM_SQUARES: i32 = 20;
const NAME_QUALIFIERS: [&str; 8] = ["", "Inner ", "Old ", "Far ", "Sunken ", "Lesser ", "Cold ", "Last "];

/// Assigns the templates of each size in rotation, so that adjacent rooms differ.
#[derive(Default)]
pub struct RoomGenerator {
    /// The index at which each rotation starts.
    first_index: usize,
    passage_count: usize,
    small_room_count: usize,
    large_room_count: usize,
}

impl RoomGenerator {
    pub fn from_first_index(first_index: usize) -> RoomGenerator {
        RoomGenerator { first_index, ..RoomGenerator::default() }
    }

    pub fn create_place(&mut self, area: &Area, has_water: bool, has_columns: bool) -> Place {
        let width = i32::from(area.plan[0].width);
        let height = i32::from(area.plan[0].height);
        let (templates, used_count): (&[RoomTemplate], _) = if !area.is_room {
            (&PASSAGES, &mut self.passage_count)
        } else if width * height < MIN_LARGE_ROOM_SQUARES {
            (&SMALL_ROOMS, &mut self.small_room_count)
        } else {
            (&LARGE_ROOMS, &mut self.large_room_count)
        };
        let template = &templates[(self.first_index + *used_count) % templates.len()];
        let name = match *used_count / templates.len() {
            0 => template.name.to_string(),
            reuse_count @ ..8 => format!("{}{}", NAME_QUALIFIERS[reuse_count], template.name.to_lowercase()),
            reuse_count => format!("{} {reuse_count}", template.name),
        };
        *used_count += 1;

        let text = if !area.is_room {
            "A passage just wide enough for one.".into()
        } else if area.is_round {
            format!("A round room, {} paces across.", 2 * width)
        } else if width == height {
            format!("A square room, {} paces each way.", 2 * width)
        } else {
            format!("A room of {} paces by {}.", 2 * width.max(height), 2 * width.min(height))
        };
        let again = template.scenery.summary.into();
        let mut place = Place { name, text, again, plan: area.plan.clone(), round: area.is_round, ..Place::default() };
        add_scenery(&mut place, &template.scenery);
        if has_water {
            add_scenery(&mut place, &WATER);
        }
        if has_columns {
            add_scenery(&mut place, &COLUMNS);
        }
        place
    }
}

fn add_scenery(place: &mut Place, template: &SceneryTemplate) {
    place.text += &format!(" {}", template.summary);
    let scenery = SceneryOrTopic { text: template.description.into(), ..SceneryOrTopic::default() };
    place.scenery.insert(template.key.into(), scenery);
}
