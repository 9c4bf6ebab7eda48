//! `rushlight import`: converts a player's files to an adventure, which it writes to stdout.

use std::io::{self, Write};
use std::path::PathBuf;

use super::output::strip_control_chars;
use super::result::CliResult;
use super::{files, world_options};
use crate::game::Setup;
use crate::import::{self, CardRole, Import, ImportedContent, MAX_IMPORT_BYTES};
use crate::rules::{Dice, SeededDice};

#[derive(clap::Args)]
pub struct ImportOptions {
    /// A One Page Dungeon, character cards and lorebooks, in any mixture. With no dungeon they go into a new open world
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// What a character card becomes
    #[arg(long = "as", value_name = "ROLE", default_value = "companion", value_enum)]
    role: CardRole,
    /// Add the cards and lore to this adventure instead
    #[arg(long = "into", value_name = "ADVENTURE")]
    adventure: Option<PathBuf>,
    /// The seed of the open world [default: one that the files give, always the same]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    world: world_options::WorldArgs,
}

pub fn run_import(options: ImportOptions) -> CliResult {
    let (mut adventures, mut content, mut summaries) = (Vec::new(), ImportedContent::default(), Vec::new());
    if let Some(file) = &options.adventure {
        let text = files::read_adventure_file_or_bundled(file)?;
        crate::adventure::load_adventure(&text).map_err(|diagnostics| format!("{}: {diagnostics}", file.display()))?;
        adventures.push(text);
    }
    for file in &options.files {
        let prefix_path = |error: &dyn std::fmt::Display| format!("{}: {error}", file.display());
        match import::import_file(&files::read_bytes_with_limit(file, MAX_IMPORT_BYTES)?)
            .map_err(|error| prefix_path(&error))?
        {
            Import::Save(_) => {
                return Err(prefix_path(
                    &"this is a saved game; open it with `rushlight play --save`, or from the page's library",
                )
                .into());
            }
            Import::Adventure(text) => {
                crate::adventure::load_adventure(&text).map_err(|diagnostics| prefix_path(&diagnostics))?;
                adventures.push(text);
            }
            Import::Dungeon(text, summary) => {
                adventures.push(text);
                summaries.push(summary);
            }
            Import::Additions(file_content, summary) => {
                content.merge_content(*file_content);
                summaries.push(summary);
            }
        }
    }
    let scenario = content.premise.clone();
    let seed =
        options.seed.unwrap_or_else(|| SeededDice(content.lore.len() as u64).roll_die(&scenario, 0, 1_000_000).into());
    let content = content.apply_role(options.role);
    let adventure = match (adventures.pop(), adventures.is_empty()) {
        (_, false) => return Err("give one dungeon or adventure at a time".into()),
        (Some(_), _) if options.role == CardRole::Premise => return Err("a premise is for a new open world".into()),
        (Some(_), _) if options.world != world_options::WorldArgs::default() => {
            return Err("the options for an open world do not apply to a dungeon or an adventure".into());
        }
        (Some(adventure), _) => adventure,
        (None, _) => {
            let spec =
                options.world.apply_default_premise_and_genre(&content.premise, &scenario).build_world_spec(true)?;
            Setup::generate_open_world_excluding_names(spec, seed, &content.join_text())?.adventure
        }
    };
    io::stdout().write_all(content.append_to_adventure_toml(&adventure)?.as_bytes())?;
    for mut summary in summaries {
        summary.apply_role(options.role);
        eprintln!("{}", strip_control_chars(&format!("{}\n  {}", summary.title, summary.format_lines().join("\n  "))));
    }
    Ok(())
}
