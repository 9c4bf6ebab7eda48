//! The inputs from which a game starts. `Setup` is part of the save format.

use serde::{Deserialize, Serialize};

use crate::adventure::{self, Diagnostics};
use crate::id::{HeroId, PlaceId};
use crate::worldgen::{self, WorldSpec};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The text of the adventure file. Each game keeps its own copy, so that editing the file cannot break it.
    pub adventure: String,
    pub seed: u64,
    pub hero: Option<HeroId>,
    pub at: Option<PlaceId>,
    /// The options and tables from which an open world was generated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub world: Option<WorldSpec>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{0}")]
    Adventure(Diagnostics),
    #[error("there is no {kind} `{key}`; choose from {}", choices.join(", "))]
    Unknown { kind: &'static str, key: String, choices: Vec<String> },
}

impl Setup {
    /// Stores the whole generated adventure, so that a later generator version cannot change a game in progress.
    pub fn generate_open_world(spec: WorldSpec, seed: u64) -> Result<Setup, Diagnostics> {
        Setup::generate_open_world_excluding_names(spec, seed, "")
    }

    /// No generated person gets a name that occurs in `imported_text`.
    pub fn generate_open_world_excluding_names(
        spec: WorldSpec,
        seed: u64,
        imported_text: &str,
    ) -> Result<Setup, Diagnostics> {
        let world = worldgen::generate_world_with_reserved_names(&spec.load_genre()?, &spec.wish, seed, imported_text);
        let adventure = adventure::serialize_to_toml(&world);
        Ok(Setup { adventure, seed, world: Some(spec.strip_unused_tables()), ..Setup::default() })
    }
}
