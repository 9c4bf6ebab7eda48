//! Starts a turn: decides who reads the player's input.

use super::messages::PlayerInput;
use super::phase::{IntentQueue, Narration, Phase, Step};
use super::state::{GameMaster, TurnContext, TurnKind};
use crate::actions::describe_batches;
use crate::actions::get_direct_object;
use crate::adventure::ImprovisationPolicy;
use crate::game::Turn;
use crate::gm::GameMasterMode;
use crate::gm::narrator_view::{AdventureView, LoreView, NarratorView};
use crate::gm::prompt::full::PromptPhase;
use crate::gm::prompt::{Conversation, build_out_of_character_request, guided};
use crate::gm::response::parse::ModelResponse;
use crate::gm::retrieval::lore;
use crate::gm::validation::NarrationValidator;
use crate::id::{EntityId, PlaceId};
use crate::narration::PassageKind;
use crate::parser::{self, Intent, MetaCommand, ParseResult};
use crate::protocol::{Command, CommandBatch, Skill};
use crate::rules::name_resolution::resolve_command_names;
use crate::rules::{Event, ItemLocation};
use crate::text::{
    capitalize_first_letter, contains_phrase, count_leading_phrase_words, is_phrase_in_list, lowercase_leading_article,
    split_lowercase_words,
};

pub const MAX_INPUT_CHARS: usize = 2000;
pub const MAX_PIN_CHARS: usize = 300;
const REPEAT_PHRASES: &str = "again|g|do it again|try again|once more|repeat";
const YES_PHRASES: &str = "yes|y|yeah|yep|ok|do it";
const NO_PHRASES: &str = "no|nope|cancel";
/// A skill check described in more words than this goes to a model that may improvise.
const MAX_PLAIN_CHECK_WORD_COUNT: usize = 4;

impl GameMaster {
    pub(super) fn start_turn(&mut self, input: PlayerInput) -> Step {
        let kind = if self.game.get_world().ended.is_some() { TurnKind::AfterEnd } else { TurnKind::Recorded };
        self.latest_turn = TurnContext { kind, ..TurnContext::default() };
        match input {
            PlayerInput::Text(text) => self.handle_text_input(text.trim()),
            PlayerInput::Commands(batches) => self.handle_button_commands(batches),
            PlayerInput::TravelTo(place) => self.handle_travel_to_place(&place),
            PlayerInput::ModelJson(text) => self.handle_raw_command_json(&text),
            PlayerInput::PinNote(note) => self.pin_note(note.trim()),
        }
    }

    fn begin_in_character_turn(&mut self, input: &str) {
        self.game.begin_turn(input);
        self.add_input_to_conversation();
    }

    fn handle_button_commands(&mut self, batches: Vec<CommandBatch>) -> Step {
        self.begin_in_character_turn(&capitalize_first_letter(&describe_batches(self.game.get_world(), &batches)));
        self.execute_intents(IntentQueue { remaining: batches.into_iter().map(Intent::from).collect(), labels: None })
    }

    fn handle_travel_to_place(&mut self, place: &PlaceId) -> Step {
        let world = self.game.get_world();
        let route = world.find_route(place).unwrap_or_default();
        let mut intents: Vec<Intent> = route.into_iter().map(|to| Command::Move(to).into()).collect();
        if intents.is_empty() {
            intents.push(Intent::Refusal("You know no way there.".into()));
        }
        let label = world
            .get_known_place_name(place)
            .map_or("Go on".into(), |name| format!("Go to {}", lowercase_leading_article(name)));
        self.begin_in_character_turn(&label);
        self.execute_intents(IntentQueue { remaining: intents, labels: None })
    }

    fn handle_raw_command_json(&mut self, text: &str) -> Step {
        self.begin_in_character_turn(&format!("/do {}", truncate_input(text)));
        match ModelResponse::parse_text(text, true).object {
            Some(object) => {
                self.execute_model_commands(&object, "");
            }
            None => self.game.record_invalid_json(text),
        }
        if self.game.get_latest_turn().entries.is_empty() {
            self.game.add_passage(PassageKind::Plain, "Nothing comes of it.");
        }
        self.request_narration()
    }

    fn pin_note(&mut self, note: &str) -> Step {
        let label = if note.is_empty() { "Unpin my note" } else { "Pin a note" };
        if note.chars().count() > MAX_PIN_CHARS {
            return self
                .record_out_of_character_turn(label, format!("A note can be {MAX_PIN_CHARS} characters at most."));
        }
        let answer = if note.is_empty() { "The note is unpinned.".into() } else { format!("Pinned: {note}") };
        self.record_out_of_character_turn(label, answer);
        self.game.set_pinned_note(note);
        // The conversation would otherwise keep the previous note.
        self.full_mode.conversation = Conversation::default();
        Step::Finish
    }

    fn handle_text_input(&mut self, input: &str) -> Step {
        if input.chars().count() > MAX_INPUT_CHARS {
            let answer = format!("That is more than {MAX_INPUT_CHARS} characters. Say it more briefly.");
            return self.record_out_of_character_turn(&truncate_input(input), answer);
        }
        let phrase = split_lowercase_words(input).join(" ");
        if let [choice] = &self.game.get_latest_turn().choices[..] {
            if is_phrase_in_list(YES_PHRASES, &phrase) {
                return self.handle_button_commands(choice.orders.clone());
            }
            if is_phrase_in_list(NO_PHRASES, &phrase) {
                return self.record_out_of_character_turn(input, "Then nothing is done.".into());
            }
        }
        let text = if is_phrase_in_list(REPEAT_PHRASES, &phrase) { self.find_input_to_repeat() } else { input.into() };
        if split_lowercase_words(&text).is_empty() {
            return self.record_out_of_character_turn(input, "Say what you do, or “help”.".into());
        }
        let parse_result = parser::parse_input(
            self.game.get_world(),
            &text,
            self.find_pronoun_referent().as_ref(),
            &self.game.get_dice(),
        );
        if let Some(question) = parser::strip_out_of_character_marker(&text)
            && !is_action_addressed_to_gm(&text, &parse_result)
        {
            return self.handle_out_of_character_question(input, question);
        }
        self.begin_in_character_turn(input);
        // The parser cannot tell what words in another language ask for.
        self.latest_turn.player_asked_to_equip = self.language.is_some()
            || parser::is_possible_equipment_request(self.game.get_world(), &text, &parse_result);
        self.latest_turn.mentioned_entities = parse_result.mentioned_entities.clone();
        if let Some(lore) = self.find_requested_lore(&text, &parse_result) {
            self.game.add_passage(PassageKind::Fixed, format!("This much you know. {lore}"));
            return Step::Finish;
        }
        self.dispatch_parse_result(&text, parse_result)
    }

    /// Gives `parse_result` to the rules if it is confident, and otherwise to the model or to the fallback.
    fn dispatch_parse_result(&mut self, text: &str, parse_result: ParseResult) -> Step {
        let world = self.game.get_world();
        let is_executable = parse_result.is_confident
            && parse_result.intents.iter().all(|intent| !matches!(intent, Intent::Refusal(_)));
        if world.ended.is_some() && !is_executable {
            return self.execute_text_input_intents(vec![Intent::Refusal("The adventure is over.".into())]);
        }
        let can_improvise =
            self.narrator.mode == GameMasterMode::Full && world.adventure.improvise == ImprovisationPolicy::Anything;
        let prefers_model = can_improvise && needs_model_improvisation(&parse_result.intents, text);
        if parse_result.is_confident && !parse_result.is_open_ended && !prefers_model {
            return self.execute_text_input_intents(parse_result.intents);
        }
        match self.narrator.mode {
            GameMasterMode::Full => {
                self.request_full_mode_response(Narration::new(PromptPhase::Act, Some(parse_result.intents)))
            }
            GameMasterMode::Guided if !parse_result.is_confident && !self.narrator.is_slow => Step::from_request(
                Phase::Classifying(parse_result),
                guided::build_classification_request(&AdventureView::from_world(world), text),
            ),
            GameMasterMode::Guided | GameMasterMode::Builtin => {
                self.confirm_or_execute_guessed_intents(parse_result.intents)
            }
        }
    }

    /// A small model garbles what it is given, so outside full mode, lore that is asked for is shown as written.
    fn find_requested_lore(&self, text: &str, parse_result: &ParseResult) -> Option<String> {
        let world = self.game.get_world();
        let is_unanswered = |intent: &Intent| match intent.get_commands() {
            [talk @ Command::Talk { .. }] => !parser::has_authored_answer(talk),
            [Command::Check { skill, .. }] => {
                *skill == Skill::History
                    && world.get_current_place().secrets.is_empty()
                    && !contains_phrase("check|roll", &split_lowercase_words(text))
            }
            commands => commands.is_empty() && matches!(intent, Intent::Refusal(_)),
        };
        if self.narrator.mode == GameMasterMode::Full || !parse_result.intents.iter().all(is_unanswered) {
            return None;
        }
        lore::answer_lore_question(&LoreView::from_world(world), text)
    }

    /// The engine answers what it can, and the model the rest. No command is run and no time passes.
    fn handle_out_of_character_question(&mut self, input: &str, question: &str) -> Step {
        self.game.begin_turn(input);
        let meta_command = parser::parse_rules_or_status_question(question);
        if meta_command.is_some() || self.narrator.mode == GameMasterMode::Builtin || self.narrator.is_slow {
            self.execute_meta_command(meta_command.unwrap_or(MetaCommand::Objectives));
            return Step::Finish;
        }
        let request = build_out_of_character_request(
            &NarratorView::from_game(&self.game),
            self.narrator.mode,
            self.get_language(),
            question,
        );
        Step::from_request(Phase::AnsweringMeta, request)
    }

    pub(super) fn handle_out_of_character_answer(&mut self, response: &str) -> Step {
        let answer = NarrationValidator::new(&self.game, false)
            .filter_out_of_character_answer(&ModelResponse::parse_text(response, true).prose);
        if answer.is_empty() {
            self.execute_meta_command(MetaCommand::Objectives);
        } else {
            self.game.add_passage(PassageKind::Aside, answer);
        }
        Step::Finish
    }

    /// Records a turn that holds only `answer`, out of character.
    fn record_out_of_character_turn(&mut self, input: &str, answer: String) -> Step {
        self.game.begin_turn(input);
        self.game.add_passage(PassageKind::Aside, answer);
        Step::Finish
    }

    fn find_input_to_repeat(&self) -> String {
        let is_repeatable = |turn: &&Turn| {
            let is_in_character = turn.entries.iter().any(|entry| entry.get_passage_kind() != Some(PassageKind::Aside));
            is_in_character
                && !turn.input.starts_with("/do")
                && !is_phrase_in_list(REPEAT_PHRASES, &split_lowercase_words(&turn.input).join(" "))
        };
        self.game.get_turns().iter().rev().find(is_repeatable).map(|turn| turn.input.clone()).unwrap_or_default()
    }

    /// What "it" means: the object of the previous turn, or else the obvious one here.
    fn find_pronoun_referent(&self) -> Option<EntityId> {
        let (world, turn) = (self.game.get_world(), self.game.get_latest_turn());
        let commands = turn
            .iter_batch_results()
            .flat_map(|result| CommandBatch::parse_wire_object(&result.order).0.commands)
            .map(|command| resolve_command_names(world, &command));
        let last_object = commands
            .filter_map(|command| get_direct_object(&command))
            .last()
            .filter(|key| world.current_place != key.as_str());
        let new_item = turn.iter_events().find_map(|event| match event {
            Event::Item { item, from: ItemLocation::Nowhere, .. } => Some(EntityId::from(item)),
            _ => None,
        });
        let only_item = if let [item] = world.list_floor_items() { Some(EntityId::from(item)) } else { None };
        new_item
            .or(last_object)
            .or(only_item)
            .or_else(|| world.list_custom_actions().find_map(|(_, custom_action)| custom_action.on.clone()))
    }
}

fn truncate_input(text: &str) -> String {
    text.chars().take(MAX_INPUT_CHARS).collect()
}

/// "GM, I attack" is an action, although it starts like a question out of character.
fn is_action_addressed_to_gm(text: &str, parse_result: &ParseResult) -> bool {
    let is_statement_to_gm =
        count_leading_phrase_words("gm|dm", &split_lowercase_words(text)).is_some() && !text.contains('?');
    is_statement_to_gm && parse_result.is_confident && parse_result.intents.iter().any(Intent::is_mechanical)
}

/// True where the rules alone would make little of the input: the edge of the map, or a feat described at length.
fn needs_model_improvisation(intents: &[Intent], text: &str) -> bool {
    let has_check =
        intents.iter().flat_map(Intent::get_commands).any(|command| matches!(command, Command::Check { .. }));
    matches!(intents, [Intent::Refusal(_)])
        || (has_check && split_lowercase_words(text).len() > MAX_PLAIN_CHECK_WORD_COUNT)
}
