//! The `Game` type: executes commands, records their results, and replays the record.

use std::fmt::Display;
use std::hash::Hash;
use std::sync::Arc;

use super::journal::Journal;
use super::setup::{Setup, SetupError};
use super::turn::{Entry, Turn};
use crate::adventure::{self, Adventure, OrderedMap};
use crate::llm::TokenCounts;
use crate::narration::{self, PassageKind};
use crate::protocol::{CommandBatch, CommandParseError, EntityKind, Object};
use crate::rules::{self, BatchResult, CommandSource, Event, RefusedCommand, SeededDice, World};
use crate::worldgen;

const CHECKPOINT_INTERVAL_TURNS: usize = 32;
/// Bounds the cost of a turn in a long game.
const MAX_SEARCHED_TURN_COUNT: usize = 2000;

#[derive(Clone, Debug)]
pub struct Game {
    setup: Setup,
    /// The world before the opening, from which any turn can be replayed.
    initial_world: World,
    world: World,
    turns: Vec<Turn>,
    /// Covers every turn but the latest, whose prose may still change.
    journal: Journal,
    /// The latest two checkpoints, so that the cost of an undo does not depend on the game's length.
    checkpoints: Vec<Checkpoint>,
    /// The sum of `Turn::tokens` over `turns`.
    total_tokens: TokenCounts,
}

/// The state before the turn at `turn_index`.
#[derive(Clone, Debug)]
struct Checkpoint {
    turn_index: usize,
    world: World,
    journal: Journal,
}

impl Game {
    /// Starts a game and narrates its opening turn.
    pub fn new(setup: Setup) -> Result<Game, SetupError> {
        Game::from_turns(setup, Vec::new())
    }

    /// Replays `turns`, up to the first that does not belong to the adventure in `setup`.
    pub fn from_turns(setup: Setup, turns: Vec<Turn>) -> Result<Game, SetupError> {
        let adventure = Arc::new(adventure::load_adventure(&setup.adventure).map_err(SetupError::Adventure)?);
        let first_hero = adventure.heroes.keys().next();
        let hero = validate_setup_key("hero", setup.hero.as_ref().or(first_hero), &adventure.heroes)?;
        let start_place = validate_setup_key("place", setup.at.as_ref().or(Some(&adventure.start)), &adventure.places)?;
        let initial_world = World::new(adventure, &hero, &start_place);
        let mut game = Game {
            setup,
            world: initial_world.clone(),
            initial_world,
            turns,
            journal: Journal::new(&start_place),
            checkpoints: Vec::new(),
            total_tokens: TokenCounts::default(),
        };
        game.replay_turns();
        // Validating after each patch would be too slow, and only a corrupt save fails.
        while let Some(patch_index) = game.turns.iter().rposition(has_adventure_patch)
            && !adventure::is_valid_adventure(&game.world.adventure)
        {
            game.turns.truncate(patch_index);
            game.replay_turns();
        }
        game.refresh_trigger_indexes();
        game.total_tokens = game.turns.iter().fold(TokenCounts::default(), |sum, turn| sum.add_counts(turn.tokens));
        if game.turns.is_empty() {
            game.begin_turn("");
            let intro = game.world.adventure.intro.trim().to_string();
            if !intro.is_empty() {
                game.add_passage(PassageKind::Fixed, intro);
            }
            game.apply_and_record_batch_result(rules::preview_game_start(&game.world, &game.get_dice()));
        }
        Ok(game)
    }

    pub fn get_setup(&self) -> &Setup {
        &self.setup
    }

    pub fn get_world(&self) -> &World {
        &self.world
    }

    pub fn get_dice(&self) -> SeededDice {
        SeededDice(self.setup.seed)
    }

    /// Index 0 is the opening turn.
    pub fn get_turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The most recent turns, to which text searches are limited. The journal covers the whole game.
    pub(crate) fn get_recent_searchable_turns(&self) -> &[Turn] {
        &self.turns[self.turns.len().saturating_sub(MAX_SEARCHED_TURN_COUNT)..]
    }

    pub fn get_latest_turn(&self) -> &Turn {
        self.turns.last().expect("`turns` always contains the opening turn")
    }

    pub(super) fn get_latest_turn_mut(&mut self) -> &mut Turn {
        self.turns.last_mut().expect("`turns` always contains the opening turn")
    }

    /// The token usage of the whole game, including turns that were undone.
    pub fn get_total_tokens(&self) -> TokenCounts {
        self.total_tokens
    }

    pub(crate) fn add_token_usage(&mut self, tokens: TokenCounts) {
        self.get_latest_turn_mut().tokens = self.get_latest_turn().tokens.add_counts(tokens);
        self.total_tokens = self.total_tokens.add_counts(tokens);
    }

    pub(crate) fn get_journal(&self) -> &Journal {
        &self.journal
    }

    /// A copy of the journal that also covers the latest turn.
    pub fn build_current_journal(&self) -> Journal {
        let mut journal = self.journal.clone();
        journal.add_notes_for_turn(self.turns.len() - 1, self.get_latest_turn(), &self.world);
        journal
    }

    pub fn get_pinned_note(&self) -> Option<&str> {
        self.get_latest_turn().pin.as_deref().or(self.journal.pin.as_deref()).filter(|pin| !pin.is_empty())
    }

    pub(crate) fn begin_turn(&mut self, input: &str) {
        if let Some(previous_turn) = self.turns.last() {
            self.journal.add_notes_for_turn(self.turns.len() - 1, previous_turn, &self.world);
        }
        self.refresh_trigger_indexes();
        self.save_checkpoint_if_due(self.turns.len());
        self.world.begin_turn();
        self.turns.push(Turn { input: input.into(), ..Turn::default() });
    }

    /// Executes `batch`, and records its result and template narration in the latest turn.
    pub(crate) fn execute_and_record_batch(
        &mut self,
        source: CommandSource,
        batch: &CommandBatch,
        parse_errors: &[CommandParseError],
    ) -> BatchResult {
        let result = rules::preview_batch(&self.world, source, batch, parse_errors, &self.get_dice());
        self.apply_and_record_batch_result(result.clone());
        self.extend_endless_world_if_won();
        result
    }

    pub(crate) fn update_adventure(&mut self, updated_adventure: &Adventure) {
        self.apply_and_record_batch_result(rules::preview_adventure_update(
            &self.world,
            updated_adventure,
            &self.get_dice(),
        ));
    }

    fn extend_endless_world_if_won(&mut self) {
        let world = &self.world;
        let needs_chapter =
            world.adventure.endless && world.ended.is_none() && world.has_completed_required_objectives();
        if needs_chapter
            && let Some(spec) = &self.setup.world
            && let Ok(genre) = spec.load_genre()
        {
            self.update_adventure(&worldgen::extend_world_by_one_chapter(
                &world.adventure,
                &genre,
                &spec.wish,
                self.setup.seed,
            ));
        }
    }

    /// Whether the generated plot is generic, so that a model must adapt it to the player's premise.
    pub(crate) fn has_generic_plot_for_premise(&self) -> bool {
        self.setup.world.as_ref().is_some_and(|spec| spec.frame.is_some())
    }

    /// The open world with all generated text so far, as an adventure file that starts from the beginning.
    pub fn export_adventure_toml(&self) -> String {
        let world = &self.world;
        let mut adventure = worldgen::finalize_world_for_export(&world.adventure);
        adventure.heroes = self.initial_world.adventure.heroes.clone();
        for fact in world.list_facts() {
            let rules::WorldFact::Improvised { place, what, key } = fact else { continue };
            match (adventure.places.get_mut(place), what) {
                (Some(place), EntityKind::Item) => place.items.extend(world.adventure.find_item_id(key).cloned()),
                (Some(place), EntityKind::Way) => {
                    if let Some(exit) = place.exits.get_mut(key.as_str()) {
                        exit.hidden = None;
                    }
                }
                _ => {}
            }
        }
        adventure::serialize_to_toml(&adventure)
    }

    /// Records a refusal for `text`, which is not a JSON object.
    pub(crate) fn record_invalid_json(&mut self, text: &str) {
        let command = Object::from_iter([("?".to_string(), text.chars().take(200).collect::<String>().into())]);
        let refused = RefusedCommand::new(command, rules::Refusal::new(rules::RefusalReason::MalformedJson));
        self.apply_and_record_batch_result(BatchResult { refused: vec![refused], ..BatchResult::default() });
    }

    fn apply_and_record_batch_result(&mut self, result: BatchResult) {
        let passages = narration::render_narration(&mut self.world, &result, self.turns.len());
        let turn = self.get_latest_turn_mut();
        let index = turn.find_ending_passage_index();
        turn.entries
            .splice(index..index, [Entry::Ruling(result)].into_iter().chain(passages.into_iter().map(Entry::Passage)));
    }

    /// Removes the turns after `turn_index`. Their token usage is added to that turn.
    pub fn rewind_to_turn(&mut self, turn_index: usize) {
        let removed_turns = self.turns.split_off(self.turns.len().min(turn_index + 1));
        self.get_latest_turn_mut().tokens =
            removed_turns.iter().fold(self.get_latest_turn().tokens, |sum, turn| sum.add_counts(turn.tokens));
        self.replay_turns();
    }

    /// Replaces a passage's text with the player's. The passage becomes `Fixed`, so that a retelling does not remove it.
    pub(crate) fn edit_passage(&mut self, turn_index: usize, entry_index: usize, text: String) {
        let entry = self.turns.get_mut(turn_index).and_then(|turn| turn.entries.get_mut(entry_index));
        let Some(Entry::Passage(passage)) = entry else { return };
        if matches!(passage.voice, PassageKind::Model | PassageKind::Plain) {
            passage.voice = PassageKind::Fixed;
        }
        passage.text = text;
        passage.edited = true;
        // The journal quotes passages, so it is rebuilt from the edited turn on.
        self.checkpoints.retain(|checkpoint| checkpoint.turn_index <= turn_index);
        self.replay_turns();
    }

    /// Rebuilds the world and the journal from the last checkpoint. Truncates `turns` at the first with an invalid key.
    fn replay_turns(&mut self) {
        self.checkpoints.retain(|checkpoint| checkpoint.turn_index < self.turns.len());
        let create_initial_checkpoint = || Checkpoint {
            turn_index: 0,
            world: self.initial_world.clone(),
            journal: Journal::new(&self.initial_world.current_place),
        };
        let Checkpoint { turn_index: first_index, world, journal } =
            self.checkpoints.pop().unwrap_or_else(create_initial_checkpoint);
        self.world = world;
        self.journal = journal;
        for index in first_index..self.turns.len() {
            if index + 2 * CHECKPOINT_INTERVAL_TURNS >= self.turns.len() {
                self.save_checkpoint_if_due(index);
            }
            let turn = &self.turns[index];
            self.world.begin_turn();
            if !try_apply_events(&mut self.world, turn) {
                self.turns.truncate(index);
                return self.replay_turns();
            }
            if index + 1 < self.turns.len() {
                self.journal.add_notes_for_turn(index, turn, &self.world);
            }
        }
    }

    /// Separate from `replay_turns`, because the conditions of a corrupt save cannot be evaluated safely.
    fn refresh_trigger_indexes(&mut self) {
        self.world.refresh_trigger_index();
        for checkpoint in &mut self.checkpoints {
            checkpoint.world.refresh_trigger_index();
        }
    }

    fn save_checkpoint_if_due(&mut self, turn_index: usize) {
        if turn_index.is_multiple_of(CHECKPOINT_INTERVAL_TURNS) {
            self.checkpoints.retain(|checkpoint| checkpoint.turn_index + CHECKPOINT_INTERVAL_TURNS == turn_index);
            self.checkpoints.push(Checkpoint { turn_index, world: self.world.clone(), journal: self.journal.clone() });
        }
    }
}

/// Returns false at the first event with a key that `world` lacks. The events before it stay applied.
fn try_apply_events(world: &mut World, turn: &Turn) -> bool {
    for event in turn.iter_events() {
        if !world.has_valid_keys(event) {
            return false;
        }
        rules::apply_event(world, event);
    }
    true
}

fn has_adventure_patch(turn: &Turn) -> bool {
    turn.iter_events().any(|event| matches!(event, Event::Grew(_)))
}

fn validate_setup_key<K: Clone + Default + Display + Eq + Hash, T>(
    kind: &'static str,
    key: Option<&K>,
    entries: &OrderedMap<K, T>,
) -> Result<K, SetupError> {
    let key = key.cloned().unwrap_or_default();
    if entries.contains_key(&key) {
        return Ok(key);
    }
    Err(SetupError::Unknown {
        kind,
        key: key.to_string(),
        choices: entries.keys().take(30).map(K::to_string).collect(),
    })
}
