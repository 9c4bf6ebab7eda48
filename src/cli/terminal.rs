//! Drives a session from the terminal: reads input lines, and performs the session's effects.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Write};

use tokio::sync::mpsc;

use super::autosave::Autosave;
use super::{LlmClient, output};
use crate::game::Turn;
use crate::gm::probe::Probe;
use crate::gm::{
    GameMaster, GameMasterMode, NarratorConfig, PlayerInput, SessionEffect, SessionInput, build_turn_state,
    is_undo_command,
};
use crate::presentation::PlayerView;

pub struct Terminal {
    pub master: GameMaster,
    pub client: Option<LlmClient>,
    pub autosave: Option<Autosave>,
    pub prints_json: bool,
}

/// What remains to be printed once an input has been handled.
#[derive(Default)]
struct TurnOutput {
    /// Printed in place of the game's latest turn.
    unrecorded_turn: Option<Turn>,
    /// The entries that were printed while the model was awaited.
    printed_entry_count: usize,
}

impl TurnOutput {
    fn from_note(note: String) -> TurnOutput {
        TurnOutput { unrecorded_turn: Some(Turn::from_meta_response(note)), printed_entry_count: 0 }
    }
}

impl Terminal {
    /// Probes the model if `mode` is `None`, but only after the first scene has been printed.
    pub async fn run_game(mut self, mode: Option<GameMasterMode>) -> io::Result<()> {
        self.print_turn(TurnOutput::default())?;
        let mut needs_probe = !self.configure_narrator(mode).await;
        let (line_sender, mut lines) = mpsc::channel(1);
        std::thread::spawn(move || {
            for line in io::stdin().lock().split(b'\n') {
                if line_sender.blocking_send(line).is_err() {
                    break;
                }
            }
        });
        loop {
            let line = tokio::select! {
                biased;
                line = lines.recv() => line,
                _ = self.pregenerate_adjacent_places() => lines.recv().await,
            };
            let Some(line) = line else { return Ok(()) };
            let line = String::from_utf8_lossy(&line?).trim().to_string();
            let output = match line.split_once(char::is_whitespace).unwrap_or((&line, "")) {
                ("/quit", _) => return Ok(()),
                _ if is_undo_command(&line) => self.undo_turn().await?,
                ("/retell", "") => self.run_turn(SessionInput::Retell).await?,
                ("/export", path) => TurnOutput::from_note(self.export_open_world_to_file(path.trim())),
                ("/do", object) => self.run_turn(SessionInput::Play(PlayerInput::ModelJson(object.into()))).await?,
                ("/pin", note) => self.run_turn(SessionInput::Play(PlayerInput::PinNote(note.into()))).await?,
                _ => self.run_turn(SessionInput::Play(PlayerInput::Text(line))).await?,
            };
            self.print_turn(output)?;
            // The model is back after an outage that made the first probe fail.
            if needs_probe && self.master.get_turn_request_count() > 0 && self.master.get_last_error().is_none() {
                needs_probe = !self.configure_narrator(None).await;
            }
        }
    }

    /// Returns false if the probe failed, which leaves the model in guided mode.
    async fn configure_narrator(&mut self, mut mode: Option<GameMasterMode>) -> bool {
        let Some(client) = &self.client else { return true };
        if mode.is_none() {
            mode = probe_game_master_mode(client).await;
        }
        let narrator =
            NarratorConfig::from_connection(mode.unwrap_or(GameMasterMode::Guided), &client.lock_connection());
        self.master.handle_input(SessionInput::SetNarrator(narrator));
        mode.is_some()
    }

    /// A local model costs nothing, so it generates the neighbouring places while the player reads.
    async fn pregenerate_adjacent_places(&mut self) -> io::Result<()> {
        let is_local = self.client.as_ref().is_some_and(|client| client.lock_connection().is_local);
        if is_local && io::stdin().is_terminal() {
            self.handle_input_and_run_effects(SessionInput::Prefetch).await?;
        }
        Ok(())
    }

    async fn undo_turn(&mut self) -> io::Result<TurnOutput> {
        let note = match self.master.get_game().get_turns() {
            [_opening] => "There is nothing to take back.".into(),
            _ => format!("Taken back: {}", self.master.get_game().get_latest_turn().input),
        };
        self.handle_input_and_run_effects(SessionInput::Undo).await?;
        Ok(TurnOutput::from_note(note))
    }

    async fn run_turn(&mut self, input: SessionInput<'_>) -> io::Result<TurnOutput> {
        let output = self.handle_input_and_run_effects(input).await?;
        if let Some((error, client)) = self.master.get_last_error().zip(self.client.as_ref()) {
            let explanation = output::strip_control_chars(&client.explain_error(error));
            eprintln!("The built-in narrator tells this turn. The model did not answer: {explanation}");
        }
        Ok(output)
    }

    /// Performs the effects of `input`, and of each response that follows from it.
    async fn handle_input_and_run_effects(&mut self, input: SessionInput<'_>) -> io::Result<TurnOutput> {
        let mut output = TurnOutput::default();
        let mut next_input = Some(input);
        while let Some(input) = next_input.take() {
            for effect in self.master.handle_input(input) {
                match effect {
                    SessionEffect::Save => self.save_game(),
                    SessionEffect::Render => self.print_finalized_turn_entries(&mut output)?,
                    SessionEffect::ShowUnrecordedTurn(turn) => output.unrecorded_turn = Some(turn),
                    SessionEffect::SendRequest { id, request } => {
                        let client = self.client.as_ref().expect("a session sends requests only with a model");
                        let receive_chunk = |bytes: &[u8]| {
                            SessionEffect::derive_stream_status(
                                &self.master.handle_input(SessionInput::ResponseChunk { id, bytes }),
                            )
                        };
                        let result = client.stream_response(&request, receive_chunk).await;
                        next_input = Some(SessionInput::ResponseEnd { id, result });
                    }
                    // A prefetch is aborted by dropping its future, and prose is printed only once it is complete.
                    SessionEffect::AbortRequest(_)
                    | SessionEffect::CloseResponse(_)
                    | SessionEffect::RenderProgress => {}
                }
            }
        }
        Ok(output)
    }

    fn save_game(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.save_game(self.master.get_game());
        }
    }

    /// Never overwrites a file.
    fn export_open_world_to_file(&self, path: &str) -> String {
        let game = self.master.get_game();
        if path.is_empty() || game.get_setup().world.is_none() {
            return "In an open world, /export FILE writes it as an adventure.".into();
        }
        match File::create_new(path).and_then(|mut file| file.write_all(game.export_adventure_toml().as_bytes())) {
            Ok(()) => format!("This world is now an adventure in {path}."),
            Err(error) => format!("{path}: {error}"),
        }
    }

    /// Prints the dice before the model is awaited. Streaming prose is left out, since validation may yet reject it.
    fn print_finalized_turn_entries(&self, output: &mut TurnOutput) -> io::Result<()> {
        if self.prints_json || !self.master.is_busy() {
            return Ok(());
        }
        let entries = self.master.list_finalized_turn_entries();
        if let Some(new_entries) = entries.get(output.printed_entry_count..) {
            let view = PlayerView::from_game(self.master.get_game());
            write!(io::stdout(), "{}", output::format_transcript_entries(view.build_entry_views(new_entries)))?;
            output.printed_entry_count = entries.len();
        }
        Ok(())
    }

    fn print_turn(&self, output: TurnOutput) -> io::Result<()> {
        let game = self.master.get_game();
        let turn = output.unrecorded_turn.as_ref().unwrap_or(game.get_latest_turn());
        let mut stdout = io::stdout().lock();
        let view = PlayerView::from_game(game);
        if self.prints_json {
            let (report, context) = (view.build_turn_report(turn), build_turn_state(game, turn));
            let json = output::format_turn_json(view, report, context, self.master.get_turn_request_count());
            return writeln!(stdout, "{json}");
        }
        let new_entries = turn.entries.get(output.printed_entry_count..).unwrap_or_default();
        let text = output::format_transcript_entries(view.build_entry_views(new_entries));
        writeln!(stdout, "{text}\n{}", output::strip_control_chars(&output::format_status_or_ending_summary(view)))?;
        if view.get_outcome().is_some() && io::stdin().is_terminal() {
            writeln!(stdout, "(/undo to go back, or /quit)")?;
        }
        write!(stdout, "> ")?;
        stdout.flush()
    }
}

/// Returns `None` if the probe failed. Later turns still send requests, since the model may recover.
async fn probe_game_master_mode(client: &LlmClient) -> Option<GameMasterMode> {
    let mut probe = Probe::new(&client.lock_connection());
    loop {
        let result = client.stream_response(&probe.get_request(), |bytes| probe.receive_chunk(bytes)).await;
        match probe.finish_request(result) {
            None => {}
            Some(Ok(result)) => return Some(result.mode),
            Some(Err(error)) => {
                eprintln!("The model did not answer: {}", output::strip_control_chars(&client.explain_error(&error)));
                return None;
            }
        }
    }
}
