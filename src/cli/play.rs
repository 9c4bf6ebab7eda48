//! `rushlight play`: runs a game in the terminal, with one input per line.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::autosave::{self, Autosave};
use super::result::CliResult;
use super::terminal::Terminal;
use super::{files, llm_client, world_options};
use crate::game::{Game, Setup};
use crate::gm::{GameMaster, GameMasterMode, SessionInput};
use crate::id::{HeroId, PlaceId};
use crate::text::join_with_conjunction;

#[derive(clap::Args)]
pub struct PlayOptions {
    /// An adventure's TOML file, or one that comes with Rushlight: starter, winter, one-over or tare
    #[arg(required_unless_present_any = ["world", "premise", "save"])]
    adventure: Option<PathBuf>,
    /// The same seed and inputs give the same dice [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// [default: the adventure's first]
    #[arg(long, value_name = "KEY")]
    hero: Option<HeroId>,
    /// Start somewhere other than the beginning
    #[arg(long, value_name = "PLACE")]
    at: Option<PlaceId>,
    /// Save after every turn, and resume from this file if it exists [default, when stdin is a terminal: a new file in ~/.local/state/rushlight]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write one JSON object for the opening and one for each input
    #[arg(long)]
    json: bool,
    /// The model's base URL, such as http://127.0.0.1:11434/v1
    #[arg(long, value_name = "BASE_URL")]
    endpoint: Option<String>,
    #[command(flatten)]
    model: llm_client::ModelOptions,
    /// [default: builtin without an endpoint, else chosen by probing the model]
    #[arg(long, value_enum)]
    gm: Option<GameMasterMode>,
    /// The language that the model narrates in [default: English]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    world: world_options::WorldArgs,
}

pub async fn run_play(options: PlayOptions) -> CliResult {
    let has_model = options.endpoint.is_some() || options.model.provider.is_some();
    // A non-interactive game is saved only with --save.
    let uses_default_path = options.save.is_none() && !options.json && io::stdin().is_terminal();
    let save_path =
        if uses_default_path { Some(autosave::generate_default_save_path()?) } else { options.save.clone() };
    let (mut autosave, saved_game) = save_path.as_deref().map(Autosave::open_and_load_save_file).transpose()?.unzip();
    let game = match saved_game.flatten() {
        Some(game) => {
            options.validate_options_match_saved_game(&game)?;
            game
        }
        None => options.create_game(has_model)?,
    };
    if options.model.model.is_some() && !has_model {
        return Err("--model needs --endpoint or --provider".into());
    }
    let client = options.model.connect_client(options.endpoint.as_deref()).await?;
    let mode = match (options.gm, &client) {
        (None | Some(GameMasterMode::Builtin), None) => Some(GameMasterMode::Builtin),
        (Some(mode), None) => return Err(format!("--gm {} needs a model: add --endpoint", mode.as_str()).into()),
        (mode, Some(_)) => mode,
    };
    if let Some(autosave) = &mut autosave {
        autosave.write_initial_save(&game)?;
    }
    if let Some(path) = save_path.filter(|_| uses_default_path) {
        eprintln!("To continue this game later: rushlight play --save {}\n", path.display());
    }
    let mut master = GameMaster::new(game, mode.unwrap_or(GameMasterMode::Guided), !options.json);
    master.handle_input(SessionInput::SetLanguage(options.language.as_deref().unwrap_or_default()));
    match (Terminal { master, client, autosave, prints_json: options.json }).run_game(mode).await {
        // The reader of stdout has exited, as `head` does, which is not a failure.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

impl PlayOptions {
    /// Options that set up a new game are accepted only with the values that `game` has.
    fn validate_options_match_saved_game(&self, game: &Game) -> CliResult {
        let (setup, adventure) = (game.get_setup(), &game.get_world().adventure);
        let title = &adventure.title;
        let hint = "to continue it, or give --save a new file";
        if let Some(file) = &self.adventure
            && files::read_adventure_file_or_bundled(file)? != setup.adventure
        {
            return Err(format!("that save is of another game, “{title}”; omit {} {hint}", file.display()).into());
        }
        let hero = setup.hero.as_ref().or(adventure.heroes.keys().next());
        let start = setup.at.as_ref().unwrap_or(&adventure.start);
        let mut conflicts = Vec::new();
        if self.seed.is_some_and(|seed| seed != setup.seed) {
            conflicts.push(format!("--seed (the save has {})", setup.seed));
        }
        if let Some(hero) = hero.filter(|hero| self.hero.as_ref().is_some_and(|given| given != *hero)) {
            conflicts.push(format!("--hero (the save has {hero})"));
        }
        if self.at.as_ref().is_some_and(|given| given != start) {
            conflicts.push(format!("--at (the save began at {start})"));
        }
        conflicts
            .extend(self.world.list_flags_conflicting_with_save(setup.world.as_ref()).into_iter().map(String::from));
        if conflicts.is_empty() {
            return Ok(());
        }
        Err(format!(
            "that save is of another game, “{title}”; omit {} {hint}",
            join_with_conjunction(&conflicts, "and")
        )
        .into())
    }

    fn create_game(&self, has_model: bool) -> CliResult<Game> {
        let seed = self.seed.map_or_else(getrandom::u64, Ok).map_err(|error| error.to_string())?;
        let (source, setup) = match &self.adventure {
            Some(file) => (
                file.display().to_string(),
                Ok(Setup { adventure: files::read_adventure_file_or_bundled(file)?, seed, ..Setup::default() }),
            ),
            None if !self.world.is_world_requested() => {
                return Err("there is no such save; name an adventure or --world to begin one".into());
            }
            None => {
                let spec =
                    self.world.clone().build_world_spec(has_model && self.gm != Some(GameMasterMode::Builtin))?;
                (
                    spec.genre.clone(),
                    Setup::generate_open_world(spec, seed).map_err(|diagnostics| diagnostics.to_string()),
                )
            }
        };
        let start_game = |setup| Game::new(Setup { hero: self.hero.clone(), at: self.at.clone(), ..setup });
        let game = setup.and_then(|setup| start_game(setup).map_err(|error| error.to_string()));
        Ok(game.map_err(|error| format!("{source}: {error}"))?)
    }
}
