//! The API of the authoring worker, which validates drafts and converts imported files.
//!
//! The page calls it through a web worker, so that players do not download this code and it never blocks typing.

use serde::{Deserialize, Serialize};

use crate::adventure::{self, Diagnostic, compute_map_layout};
use crate::id::{HeroId, PlaceId};
use crate::import::{self, Import};
use crate::presentation::map_model::MapModel;
use crate::solver::{self, DEFAULT_WORK_BUDGET};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValidationResult {
    pub problems: Vec<Diagnostic>,
    /// The solver's result for each hero, as one line of text.
    pub verdicts: Vec<String>,
    /// Whether `problems` is empty and every hero can win.
    pub passes: bool,
    /// `None` if the loader could not recover an adventure from the draft.
    pub outline: Option<AdventureOutline>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdventureOutline {
    pub chart: MapModel,
    pub start: PlaceId,
    /// The key and name of each place.
    pub places: Vec<(PlaceId, String)>,
    /// The key, name and description of each hero.
    pub heroes: Vec<(HeroId, String, String)>,
}

/// Returns the JSON that [`parse_validation_result`] parses.
pub fn validate_draft(draft: &str) -> String {
    let report = solver::check_adventure(draft, DEFAULT_WORK_BUDGET);
    let outline = report.adventure.as_ref().map(|adventure| AdventureOutline {
        chart: MapModel::new(adventure, &compute_map_layout(adventure), None),
        start: adventure.start.clone(),
        places: adventure.places.iter().map(|(key, place)| (key.clone(), place.name.clone())).collect(),
        heroes: adventure
            .heroes
            .iter()
            .map(|(key, hero)| (key.clone(), hero.name.clone(), hero.text.clone()))
            .collect(),
    });
    let result = ValidationResult {
        verdicts: report.format_hero_results(),
        passes: report.has_passed(),
        problems: report.diagnostics,
        outline,
    };
    serde_json::to_string(&result).expect("`ValidationResult` has no map with non-string keys")
}

pub fn parse_validation_result(response: &str) -> Result<ValidationResult, String> {
    serde_json::from_str(response).map_err(|error| error.to_string())
}

/// Returns the text that [`parse_conversion_result`] parses. It is TOML, because the page already deserializes NPCs and
/// lore from TOML.
pub fn convert_file(file: &[u8]) -> String {
    adventure::serialize_to_toml(&import::import_file(file).map_err(|error| error.to_string()))
}

pub fn parse_conversion_result(response: &str) -> Result<Import, String> {
    adventure::parse_toml(response, |_| Vec::new()).map_err(|diagnostics| diagnostics.to_string())?
}
