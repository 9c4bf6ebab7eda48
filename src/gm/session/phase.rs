//! The phases in which a turn waits for the model. Each holds the data needed to continue from it.

use crate::gm::prompt::full::PromptPhase;
use crate::gm::response::parse::ModelResponse;
use crate::id::PlaceId;
use crate::llm::Request;
use crate::parser::{Intent, ParseResult};
use crate::worldgen::generated_text::GeneratedTextSlot;

#[derive(Debug)]
pub(super) enum Phase {
    /// Guided mode: the model votes on what ambiguous input means.
    Classifying(ParseResult),
    /// Guided mode: the model adds one sentence to the engine's narration.
    AddingFlavor(FlavorTask),
    /// Full mode: the model narrates and may send commands.
    Narrating(Narration),
    /// The model answers a question out of character.
    AnsweringMeta,
    /// The model writes one text of a place that the hero has not entered yet.
    GeneratingPlace(PlaceTask),
}

/// The result of every transition.
#[derive(Debug)]
pub(super) enum Step {
    Finish,
    Request(Box<Phase>, Request),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FlavorTask {
    /// Whether the input matched no action, so that the sentence replaces the engine's filler.
    pub replaces_filler: bool,
    pub is_retry: bool,
}

/// One turn's exchange with the model in full mode, which may take several requests.
#[derive(Debug)]
pub(super) struct Narration {
    pub prompt_phase: PromptPhase,
    /// The parser's result, for use if the model fails. `None` once the input has been acted on.
    pub fallback_intents: Option<Vec<Intent>>,
    /// The index of the first entry that the model's prose does not cover yet.
    pub first_unnarrated_index: usize,
    pub continuation_count: u8,
    /// Whether a response with no usable prose has been requested again.
    pub has_retried: bool,
    /// Whether validation has rejected a sentence in this turn.
    pub has_rejected_sentence: bool,
}

#[derive(Debug)]
pub(super) struct PlaceTask {
    pub place: PlaceId,
    pub slot: GeneratedTextSlot,
    pub continuation: Continuation,
}

/// What resumes once a place's text has been generated.
#[derive(Debug)]
pub(super) enum Continuation {
    /// No turn is waiting.
    Prefetch,
    Intents(IntentQueue),
    Response(Narration, ModelResponse),
}

#[derive(Debug)]
pub(super) struct IntentQueue {
    pub remaining: Vec<Intent>,
    /// A label for each batch executed so far. `None` for a tap, which shows no "read as" line.
    pub labels: Option<Vec<String>>,
}

impl Phase {
    pub fn is_prefetch(&self) -> bool {
        matches!(self, Phase::GeneratingPlace(PlaceTask { continuation: Continuation::Prefetch, .. }))
    }
}

impl Step {
    pub fn from_request(phase: Phase, request: Request) -> Step {
        Step::Request(Box::new(phase), request)
    }
}

impl Narration {
    pub fn new(prompt_phase: PromptPhase, fallback_intents: Option<Vec<Intent>>) -> Narration {
        Narration {
            prompt_phase,
            fallback_intents,
            first_unnarrated_index: 0,
            continuation_count: 0,
            has_retried: false,
            has_rejected_sentence: false,
        }
    }
}
