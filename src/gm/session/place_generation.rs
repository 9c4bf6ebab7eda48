//! Has the model write a place's text before the hero first enters it: by prefetching, or else while the player waits.

use super::phase::{Continuation, Phase, PlaceTask, Step};
use super::state::GameMaster;
use crate::adventure::Adventure;
use crate::gm::GameMasterMode;
use crate::gm::narrator_view::{AdventureView, GenerationView};
use crate::gm::prompt::{examples, place_generation};
use crate::gm::response::parse::ModelResponse;
use crate::id::PlaceId;
use crate::protocol::Command;
use crate::rules::name_resolution::resolve_command_names;
use crate::sort::Sort;
use crate::worldgen::generated_text::{self, GeneratedTextSlot};

impl GameMaster {
    /// Neighbours behind open exits come first.
    pub(super) fn prefetch_place_text(&self) -> Step {
        let world = self.game.get_world();
        if self.pending.is_some() || world.ended.is_some() || !self.can_generate_places() {
            return Step::Finish;
        }
        let mut exits: Vec<_> = world.list_visible_exits().collect();
        exits.sort_stable_by_key(|(to, exit)| world.find_exit_barrier(to, exit).is_some());
        for (place, _) in exits {
            if let Some(slot) = self.find_next_ungenerated_text_slot(place) {
                return self.request_place_text(PlaceTask {
                    place: place.clone(),
                    slot,
                    continuation: Continuation::Prefetch,
                });
            }
        }
        Step::Finish
    }

    /// If `commands` enter a new place, returns its next slot that needs text.
    /// Once none is left, adds the generated text to the game and returns `None`.
    pub(super) fn commit_place_text_or_get_next_slot(
        &mut self,
        commands: &[Command],
    ) -> Option<(PlaceId, GeneratedTextSlot)> {
        let world = self.game.get_world();
        let mut resolved_commands = commands.iter().map(|command| resolve_command_names(world, command));
        let place =
            resolved_commands.find_map(|command| if let Command::Move(to) = command { Some(to) } else { None })?;
        let is_open =
            world.find_visible_exit(&place).is_some_and(|exit| world.find_exit_barrier(&place, exit).is_none());
        if !is_open || world.get_known_place_name(&place).is_some() {
            return None;
        }
        if let Some(slot) = self.find_next_ungenerated_text_slot(&place).filter(|_| self.can_generate_places()) {
            return Some((place, slot));
        }
        if self.place_texts.texts.contains_key(&place) && world.adventure.places[&place].draft {
            let mut adventure = self.clone_adventure_with_cached_texts(&place);
            adventure.places[&place].draft = false;
            self.game.update_adventure(&adventure);
        }
        None
    }

    pub(super) fn request_place_text(&self, task: PlaceTask) -> Step {
        let conversation = (self.narrator.mode == GameMasterMode::Full).then_some(&self.full_mode.conversation);
        let adventure = self.clone_adventure_with_cached_texts(&task.place);
        let generation = GenerationView::new(&self.game, &adventure, &task.slot);
        let request = place_generation::build_request(
            &AdventureView::from_world(self.game.get_world()),
            &generation,
            conversation,
            self.get_language(),
        );
        Step::from_request(Phase::GeneratingPlace(task), request)
    }

    pub(super) fn handle_place_text(
        &mut self,
        PlaceTask { place, slot, continuation }: PlaceTask,
        response: &str,
    ) -> Step {
        let text = ModelResponse::parse_text(response, true).prose;
        // A genre's default text does not fit a player's premise, so there an unusable response is retried once.
        let is_last_attempt = !self.game.has_generic_plot_for_premise()
            || self.place_texts.retried_slot.take().is_some_and(|retried| retried == slot);
        if is_last_attempt
            || fill_slot_unless_example_copy(&mut self.clone_adventure_with_cached_texts(&place), &slot, &text)
        {
            self.place_texts.texts.entry(place).or_default().push((slot, text));
        } else {
            self.place_texts.retried_slot = Some(slot);
        }
        self.resume_after_place_text(continuation)
    }

    pub(super) fn resume_after_place_text(&mut self, continuation: Continuation) -> Step {
        match continuation {
            Continuation::Prefetch => self.prefetch_place_text(),
            Continuation::Intents(queue) => self.execute_intents(queue),
            Continuation::Response(narration, response) => self.handle_full_mode_response(narration, response),
        }
    }

    /// Otherwise the genre's default text is used.
    fn can_generate_places(&self) -> bool {
        self.narrator.mode != GameMasterMode::Builtin && !self.narrator.is_slow && self.latest_turn.error.is_none()
    }

    fn find_next_ungenerated_text_slot(&self, place: &PlaceId) -> Option<GeneratedTextSlot> {
        let world = self.game.get_world();
        if world.get_known_place_name(place).is_some() {
            return None;
        }
        let filled_count = self.place_texts.texts.get(place).map_or(0, Vec::len);
        generated_text::list_text_slots(&world.adventure, place, self.game.has_generic_plot_for_premise())
            .into_iter()
            .nth(filled_count)
    }

    /// A copy of the adventure with the texts generated so far for `place`.
    fn clone_adventure_with_cached_texts(&self, place: &PlaceId) -> Adventure {
        let world = self.game.get_world();
        let mut adventure = Adventure::clone(&world.adventure);
        // A place that the player has seen is never rewritten, even if it has only default text.
        for (key, place) in &mut adventure.places {
            place.draft &= world.get_known_place_name(key).is_none();
        }
        let slots = generated_text::list_text_slots(&adventure, place, self.game.has_generic_plot_for_premise());
        for (slot, text) in self.place_texts.texts.get(place).into_iter().flatten() {
            if slots.contains(slot) {
                fill_slot_unless_example_copy(&mut adventure, slot, text);
            }
        }
        adventure
    }
}

/// Returns whether `text` was usable.
fn fill_slot_unless_example_copy(adventure: &mut Adventure, slot: &GeneratedTextSlot, text: &str) -> bool {
    !examples::is_copied_from_examples(text) && generated_text::fill_text_slot(adventure, slot, text)
}
