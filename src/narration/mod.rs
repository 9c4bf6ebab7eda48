//! The built-in narrator: turns a batch's events into passages, from the author's text or else from a template.

// A new event, fact or result must not compile until it has narration or is listed as having none.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod combat;
mod items;
mod passage;
mod scene;
mod skill_checks;

pub use passage::{Passage, PassageKind};

use crate::id::{ItemId, PlaceId};
use crate::protocol::{ActionResult, EntityKind, Outcome};
use crate::rules::{
    BatchResult, Dice, EffectOrigin, Event, FULL_REST_MINUTES, ItemLocation, MIN_REST_MINUTES, NpcChange, Observation,
    Resource, Roll, SeededDice, World, WorldFact, apply_event,
};
use crate::sort::Sort;
use crate::text::{capitalize_first_letter, count_occurrences};

/// Applies each event of `result` to `world` after narrating it, so that it is narrated in the state where it happened.
pub(crate) fn render_narration(world: &mut World, result: &BatchResult, turn_count: usize) -> Vec<Passage> {
    let mut narrator = TemplateNarrator {
        world,
        passages: Vec::new(),
        turn_count,
        last_roll: None,
        is_arriving: turn_count <= 1,
        follows_authored_text: false,
    };
    for (index, event) in result.events.iter().enumerate() {
        narrator.narrate_event(event, &result.events[..index], &result.events[index + 1..]);
        apply_event(narrator.world, event);
    }
    for (reason, _) in count_occurrences(result.refused.iter().map(|refused| &refused.reason)) {
        narrator.emit_passage(PassageKind::Plain, reason);
    }
    if narrator.world.ended.is_some() {
        narrator.passages.retain(|passage| passage.voice != PassageKind::Listing);
    }
    narrator.passages.sort_stable_by_key(|passage| matches!(passage.voice, PassageKind::Listing | PassageKind::Ending));
    narrator.passages
}

struct TemplateNarrator<'a> {
    world: &'a mut World,
    passages: Vec<Passage>,
    turn_count: usize,
    last_roll: Option<Roll>,
    is_arriving: bool,
    /// The last passage was the author's. It covers the changes that follow it, so those get no template.
    follows_authored_text: bool,
}

impl TemplateNarrator<'_> {
    fn narrate_event(&mut self, event: &Event, before: &[Event], after: &[Event]) {
        match event {
            Event::Rolled(roll) => {
                self.last_roll = Some(roll.clone());
                self.follows_authored_text = false;
            }
            Event::Ruled(result) => self.narrate_action_result(result, before, after),
            Event::Showed(observation) => self.narrate_observation(observation),
            Event::Changed { gauge, by, cause } => self.narrate_resource_change(*gauge, *by, *cause),
            Event::Moved(_) => self.is_arriving = true,
            // An item that is picked up in the batch that creates it is not announced as lying on the floor.
            Event::Item { item, from: ItemLocation::Nowhere, to: ItemLocation::Floor(_) }
                if is_picked_up(item, after) => {}
            Event::Item { item, from, to } => self.narrate_item_transfer(item, from, to, before.last(), after.first()),
            Event::Person { who, change: NpcChange::Swayed } => self.narrate_npc_persuaded(who),
            Event::Person { who, change: NpcChange::Regard(1..) }
                if matches!(before.last(), Some(Event::Changed { gauge: Resource::Gold, .. })) =>
            {
                self.emit_rotating_template(
                    &["{It} makes it disappear, and looks a little more open to reason."],
                    &self.world.get_display_name(who),
                )
            }
            Event::Person { who, change } => self.narrate_npc_change(who, change),
            Event::Marked(fact) => self.narrate_new_world_fact(fact),
            Event::Began(effect) => self.narrate_effect_start(&effect.origin),
            Event::Ceased(origin) => self.narrate_effect_end(origin, before.last()),
            Event::Hiding(true) => self.emit_rotating_template(
                &["You keep low and still, and no eye finds you.", "You slip out of sight."],
                "",
            ),
            Event::Ended(outcome) => self.narrate_ending(*outcome),
            Event::Time(_)
            | Event::Unmarked(_)
            | Event::Hiding(false)
            | Event::Track(_)
            | Event::Grew(_)
            | Event::Counted { .. } => {}
        }
    }

    fn narrate_action_result(&mut self, result: &ActionResult, before: &[Event], after: &[Event]) {
        match result {
            ActionResult::Attempt(passed) => self.narrate_no_effect_skill_check(*passed, after.first()),
            ActionResult::Name(name) => self.narrate_name_reveal(name),
            ActionResult::Attack { target, hit, fate } => {
                self.narrate_hero_initiated_exchange(target, *hit, *fate, before)
            }
            ActionResult::Attacked { attacker, defence, answer } => {
                self.narrate_enemy_initiated_exchange(attacker, *defence, *answer, before)
            }
            ActionResult::Spell { target, result } => self.narrate_spell_result(target.as_ref(), *result, before),
            // An item event or the reason of a refusal already reports these.
            ActionResult::InvalidTarget(_)
            | ActionResult::InvalidAttacker(_)
            | ActionResult::Carry(_)
            | ActionResult::NotEnoughArrows
            | ActionResult::NotEnoughGold => {}
        }
    }

    fn narrate_new_world_fact(&mut self, fact: &WorldFact) {
        let adventure = self.world.adventure.clone();
        let get_exit = |from: &PlaceId, to: &PlaceId| &adventure.places[from].exits[to];
        match fact {
            WorldFact::Fired(trigger) => self.emit_authored_text(&adventure.triggers[*trigger].text),
            WorldFact::Achieved(objective) => self.emit_authored_text(&adventure.objectives[objective].done),
            WorldFact::Learned { owner, secret } => {
                self.emit_authored_text(&self.world.get_secret(owner, *secret).text.clone())
            }
            WorldFact::Crossed { from, to } => self.emit_authored_text(&get_exit(from, to).text),
            WorldFact::Found { from, to } if *from == self.world.current_place => {
                self.narrate_exit_found(get_exit(from, to))
            }
            WorldFact::Unlocked { from, to } if *from == self.world.current_place => {
                self.narrate_exit_unlocked(get_exit(from, to))
            }
            WorldFact::Braved { from, to } => {
                let exit = get_exit(from, to);
                let avoided = exit.hazard.as_ref().map_or("", |hazard| &hazard.avoided);
                self.emit_authored_or_fallback(avoided, format!("You see how to take the {} safely.", exit.way));
            }
            WorldFact::Opened { place, scenery } if *place == self.world.current_place => {
                self.narrate_container_opened(scenery)
            }
            WorldFact::Felt(_) => self.narrate_touch_search(),
            WorldFact::Improvised { what: EntityKind::Person, key, .. } => {
                if let Some(npc) = adventure.find_person_id(key) {
                    self.emit_passage(PassageKind::Plain, &self.describe_npc_presence(npc));
                }
            }
            // The hero does not see these happen in another place.
            WorldFact::Found { .. } | WorldFact::Unlocked { .. } | WorldFact::Opened { .. } => {}
            WorldFact::Improvised { what: EntityKind::Item | EntityKind::Way, .. }
            | WorldFact::Visited(_)
            | WorldFact::Seen(_)
            | WorldFact::Met(_)
            | WorldFact::Greeted(_)
            | WorldFact::Named(_)
            | WorldFact::Looted(_)
            | WorldFact::Heard { .. }
            | WorldFact::Gave { .. }
            | WorldFact::Examined { .. }
            | WorldFact::Did { .. }
            | WorldFact::Flag(_)
            | WorldFact::Noted(_) => {}
        }
    }

    fn narrate_effect_start(&mut self, origin: &EffectOrigin) {
        let name = self.world.get_effect_name(origin).to_string();
        match origin {
            EffectOrigin::Light(key) if !self.world.get_item(key).lit.is_empty() => {
                self.emit_passage(PassageKind::Plain, &self.world.get_item(key).lit.clone())
            }
            EffectOrigin::Light(_) => self.emit_rotating_template(
                &["You light the {it}, and the flame steadies.", "The {it} catches at the second try."],
                &name,
            ),
            EffectOrigin::Affliction(key) => self.emit_authored_or_fallback(
                &self.world.adventure.afflictions[key].text.clone(),
                format!("You suffer from the {name}."),
            ),
            EffectOrigin::Spell(_) => {}
        }
    }

    fn narrate_effect_end(&mut self, origin: &EffectOrigin, previous: Option<&Event>) {
        let name = self.world.get_effect_name(origin);
        let has_expired = matches!(previous, Some(Event::Time(_) | Event::Ceased(_)));
        let (kind, text) = match origin {
            EffectOrigin::Light(_) if has_expired => (PassageKind::Fixed, format!("Your {name} dims and goes out.")),
            EffectOrigin::Light(_) => (PassageKind::Plain, format!("The {name} goes dark.")),
            EffectOrigin::Spell(_) => {
                (PassageKind::Fixed, format!("Your {name} {} fades.", self.world.adventure.words.spell))
            }
            EffectOrigin::Affliction(_) => (PassageKind::Fixed, format!("You are rid of the {name}.")),
        };
        self.emit_passage(kind, &text);
    }

    fn narrate_ending(&mut self, outcome: Outcome) {
        let world = &*self.world;
        let authored_ending = world
            .adventure
            .endings
            .iter()
            .find(|ending| ending.outcome == outcome && world.evaluate_condition(&ending.when));
        let text = authored_ending.map(|ending| ending.text.clone()).unwrap_or_else(|| match outcome {
            Outcome::Victory => {
                "What you came to do is done. You stand a moment and let that be true, and then you start for home."
                    .into()
            }
            Outcome::Defeat if world.hp == 0 => "Your strength runs out, and the world goes on without you.".into(),
            Outcome::Defeat => "There is no way on from here. Someone else will have to finish what you began.".into(),
        });
        self.emit_passage(PassageKind::Ending, &text);
    }

    fn emit_authored_text(&mut self, text: &str) {
        self.follows_authored_text |= !text.is_empty();
        self.emit_passage(PassageKind::Fixed, text);
    }

    /// Emits `text`, or `fallback` if `text` is empty. `fallback` is omitted directly after authored text.
    fn emit_authored_or_fallback(&mut self, text: &str, fallback: String) {
        if !text.is_empty() {
            self.emit_authored_text(text);
        } else if !self.follows_authored_text {
            self.emit_passage(PassageKind::Fixed, &fallback);
        }
    }

    /// Emits one of `templates`, with `subject` for `{it}`. The choice rotates with the turn count, so consecutive
    /// turns differ.
    fn emit_rotating_template(&mut self, templates: &[&str], subject: &str) {
        let offset = SeededDice(0).roll_die(templates[0], 0, 60) as usize;
        let template = templates[(offset + self.turn_count) % templates.len()];
        let template = template.replace("{spell}", &self.world.adventure.words.spell);
        self.emit_passage(
            PassageKind::Plain,
            &template.replace("{It}", &capitalize_first_letter(subject)).replace("{it}", subject),
        );
    }

    /// Consecutive `Plain` passages are merged into one paragraph.
    fn emit_passage(&mut self, kind: PassageKind, text: &str) {
        let text = text.trim();
        if text.is_empty() {
            return;
        }
        if kind == PassageKind::Plain
            && let Some(last) = self.passages.last_mut()
            && last.voice == PassageKind::Plain
        {
            last.text = format!("{} {text}", last.text);
        } else {
            self.passages.push(Passage::new(kind, text));
        }
    }

    fn narrate_observation(&mut self, observation: &Observation) {
        let adventure = self.world.adventure.clone();
        let place = &adventure.places[&self.world.current_place];
        match observation {
            Observation::Place => self.narrate_place(),
            Observation::Scenery(key) => self.narrate_scenery_inspection(key),
            Observation::Item(key) => self.narrate_item_inspection(key),
            Observation::Person(key) => self.narrate_npc_inspection(key),
            Observation::Way(to) => self.narrate_exit_inspection(to, &place.exits[to]),
            Observation::Greeting(person) => self.narrate_greeting(person),
            Observation::Topic { person, topic } => self.narrate_npc_topic_reply(person, topic),
            Observation::NoAnswer(person) => self.narrate_no_answer(person),
            Observation::Deed(key) => self.emit_authored_or_fallback(&place.deeds[key].text, "It is done.".into()),
            Observation::Hazard(to) => {
                self.emit_authored_text(place.exits[to].hazard.as_ref().map_or("", |hazard| &hazard.text))
            }
            Observation::Consumed(item) => self.narrate_item_consumed(item),
            Observation::Rest(..MIN_REST_MINUTES) => {
                self.emit_rotating_template(&["You catch your breath. It would take half an hour to do any good."], "")
            }
            Observation::Rest(..FULL_REST_MINUTES) => self.emit_rotating_template(
                &["You find somewhere to sit, and rest.", "You rest, and let the time go by."],
                "",
            ),
            Observation::Rest(FULL_REST_MINUTES..) => {
                self.emit_rotating_template(&["You sleep, and wake stiff and clear-headed."], "")
            }
            Observation::Wait => self.emit_rotating_template(&["You wait.", "Time passes.", "You bide your time."], ""),
        }
        if matches!(observation, Observation::Rest(MIN_REST_MINUTES..))
            && self.world.hp < self.world.get_hero().hp.into()
        {
            self.emit_passage(PassageKind::Plain, "Your wounds need more than rest.");
        }
    }
}

fn is_picked_up(key: &ItemId, events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Item { item, from: ItemLocation::Floor(_), .. } if item == key))
}
