//! An adventure and a model to play it with.

use std::path::PathBuf;

use rushlight::cli::{LlmClient, llm_client};
use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, NarratorConfig};
use rushlight::id::PlaceId;

use super::MeasureResult;
use crate::session_driver::SessionDriver;

#[derive(clap::Args)]
pub struct HarnessOptions {
    adventure: PathBuf,
    #[arg(long, value_name = "BASE_URL")]
    endpoint: Option<String>,
    #[command(flatten)]
    model: llm_client::ModelOptions,
    /// [default: guided with an endpoint, else builtin]
    #[arg(long, value_enum)]
    gm: Option<GameMasterMode>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub struct Harness {
    adventure: String,
    seed: u64,
    pub client: Option<LlmClient>,
    pub mode: GameMasterMode,
}

impl HarnessOptions {
    pub async fn create_harness(self) -> MeasureResult<Harness> {
        let client = self.model.connect_client(self.endpoint.as_deref()).await?;
        let default_mode = if client.is_some() { GameMasterMode::Guided } else { GameMasterMode::Builtin };
        let mode = self.gm.unwrap_or(default_mode);
        Ok(Harness { adventure: std::fs::read_to_string(self.adventure)?, seed: self.seed, client, mode })
    }
}

impl Harness {
    pub fn create_session(&self, start_place: Option<&str>) -> MeasureResult<GameMaster> {
        let setup = Setup {
            adventure: self.adventure.clone(),
            seed: self.seed,
            at: start_place.map(PlaceId::from),
            ..Setup::default()
        };
        let mut master = GameMaster::new(Game::new(setup)?, self.mode, false);
        master.set_narrator(match &self.client {
            Some(client) => NarratorConfig::from_connection(self.mode, &client.lock_connection()),
            None => NarratorConfig::from_mode(self.mode),
        });
        Ok(master)
    }

    pub fn get_client(&self) -> MeasureResult<&LlmClient> {
        Ok(self.client.as_ref().ok_or("this measurement requires --endpoint")?)
    }
}
