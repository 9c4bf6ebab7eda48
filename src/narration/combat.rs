//! Narration of combat. An enemy may be anything from a guard to a moth, so no template gives it hands, a weapon or a
//! voice.

use super::{PassageKind, TemplateNarrator};
use crate::adventure::Spell;
use crate::id::PersonId;
use crate::protocol::{ActionResult, DefenceResult, FoeReaction, SpellResult, StrikeResult};
use crate::rules::{Event, NpcChange, Roll, RollKind};

impl TemplateNarrator<'_> {
    /// Narrates the hero's attack on `target`, and the counterattack if there is one.
    pub(super) fn narrate_hero_initiated_exchange(
        &mut self,
        target: &PersonId,
        is_hit: bool,
        reaction: FoeReaction,
        before: &[Event],
    ) {
        if !has_roll_in_latest_exchange(before) {
            return;
        }
        let strike = match reaction {
            FoeReaction::Died => StrikeResult::Killed,
            FoeReaction::Fled | FoeReaction::Surrendered | FoeReaction::StruckBack(_) => {
                if is_hit {
                    StrikeResult::Landed
                } else {
                    StrikeResult::Missed
                }
            }
        };
        self.narrate_hero_attack(target, strike, has_npc_wound_in_latest_exchange(before));
        if let FoeReaction::StruckBack(defence) = reaction {
            self.narrate_enemy_attack(target, defence);
        }
    }

    /// Narrates an attack by `attacker`, and the hero's counterattack if there is one.
    pub(super) fn narrate_enemy_initiated_exchange(
        &mut self,
        attacker: &PersonId,
        defence: DefenceResult,
        counterattack: Option<StrikeResult>,
        before: &[Event],
    ) {
        if !has_roll_in_latest_exchange(before) {
            return;
        }
        self.narrate_enemy_attack(attacker, defence);
        if let Some(strike) = counterattack {
            self.narrate_hero_attack(attacker, strike, has_npc_wound_in_latest_exchange(before));
        }
    }

    fn narrate_hero_attack(&mut self, enemy: &PersonId, strike: StrikeResult, is_wounded: bool) {
        let weapon = match self.world.get_equipped_weapon() {
            Some(weapon) if weapon.is_ranged() => "shot",
            Some(weapon) => &weapon.name,
            None => "fist",
        };
        let templates: &[&str] = match strike {
            StrikeResult::Missed => &[
                "Your {weapon} goes wide of {it}.",
                "{It} is a shade too quick, and your {weapon} finds only air.",
                "You misjudge the distance, and {it} is not where your {weapon} arrives.",
                "{It} sees it coming, and your {weapon} misses.",
                "Your footing shifts at the wrong moment, and your {weapon} spends itself on nothing.",
            ],
            StrikeResult::Landed if is_wounded => &[
                "Your {weapon} strikes home, and {it} reels, badly hurt.",
                "You put your weight behind it, and {it} takes a wound that will not be shrugged off.",
            ],
            StrikeResult::Landed => &[
                "Your {weapon} lands on {it} without getting through, though something gives a little.",
                "You catch {it} a glancing blow. The next may go deeper.",
                "Your {weapon} rocks {it}, and does no worse than that.",
                "Your {weapon} connects, and {it} is the shakier for it, though not yet hurt.",
                "{It} takes your {weapon} and stays up. You have found a weak place, though.",
            ],
            StrikeResult::Killed => &[
                "You see an opening, and your {weapon} is there before it closes.",
                "Your {weapon} catches {it} squarely, with everything you have behind it.",
                "You aim true, and your {weapon} goes home.",
            ],
        };
        let templates: Vec<String> = templates.iter().map(|template| template.replace("{weapon}", weapon)).collect();
        self.emit_rotating_template(
            &templates.iter().map(String::as_str).collect::<Vec<_>>(),
            &self.world.get_display_name(enemy),
        );
    }

    fn narrate_enemy_attack(&mut self, enemy: &PersonId, defence: DefenceResult) {
        let templates: &[&str] = match defence {
            DefenceResult::Defended => &[
                "{It} comes at you, and you turn the blow aside.",
                "{It} tries for you. You are ready, and take no harm.",
                "You are somewhere else when the answer from {it} arrives.",
                "{It} misses you by the width of a finger.",
                "You get your guard up just as {it} strikes.",
            ],
            DefenceResult::Resisted => &[
                "{It} gets past your guard, but you ride the worst of it.",
                "A blow from {it} half lands, and leaves you aching.",
                "{It} clips you. It could have been much worse.",
                "{It} catches you as you turn, and your gear takes most of it.",
            ],
            DefenceResult::Hit => &[
                "{It} hits you hard, and the breath goes out of you.",
                "You are too slow, and {it} makes you pay for it.",
                "You never see what {it} does. You only find yourself a step back, and hurt.",
                "{It} finds the gap in your guard, and the pain is bright and immediate.",
            ],
            DefenceResult::Dead => &["{It} strikes, and this time you do not get up."],
        };
        self.emit_rotating_template(templates, &self.world.get_display_name(enemy));
    }

    pub(super) fn narrate_spell_result(&mut self, target: Option<&PersonId>, result: SpellResult, before: &[Event]) {
        let cast_spell = before.iter().rev().find_map(|event| {
            let Event::Rolled(Roll { step: RollKind::Cast, subject, .. }) = event else { return None };
            self.world.adventure.spells.get(subject.as_str()).cloned()
        });
        let Some(spell) = cast_spell else { return };
        // A spell with several targets has a result for each, but its casting is narrated once.
        let is_first_target = !before.iter().any(|event| matches!(event, Event::Ruled(ActionResult::Spell { .. })));
        let target_template = match result {
            SpellResult::Invalid | SpellResult::NotEnoughFp => return,
            SpellResult::Success | SpellResult::Failure => None,
            SpellResult::Killed => Some("{It} takes the full force of it."),
            SpellResult::Unaffected if has_npc_wound_in_latest_exchange(before) => {
                Some("{It} comes through it badly hurt.")
            }
            SpellResult::Unaffected => Some("{It} comes through it, shaken but whole."),
        };
        if is_first_target {
            self.narrate_casting(&spell, result != SpellResult::Failure);
        }
        if let (Some(target), Some(template)) = (target, target_template) {
            self.emit_rotating_template(&[template], &self.world.get_display_name(target));
        }
    }

    fn narrate_casting(&mut self, spell: &Spell, is_success: bool) {
        if !is_success {
            let templates = [
                "The {it} {spell} slips from you at the last moment, and the effort is wasted.",
                "You reach for the {it} {spell}, and it will not come.",
            ];
            self.emit_rotating_template(&templates, &spell.name);
        } else if spell.text.is_empty() {
            self.emit_rotating_template(&["Your {it} {spell} takes hold."], &spell.name);
        } else {
            self.emit_passage(PassageKind::Plain, &spell.text);
        }
    }

    pub(super) fn narrate_npc_change(&mut self, npc: &PersonId, change: &NpcChange) {
        if self.follows_authored_text {
            return;
        }
        let name = self.world.get_display_name(npc);
        match change {
            NpcChange::Died => {
                self.emit_rotating_template(&["{It} goes down, and is still.", "{It} falls, and does not rise."], &name)
            }
            NpcChange::Surrendered => self.emit_rotating_template(&["{It} has had enough, and yields."], &name),
            NpcChange::Fled(to) => {
                let exit_name = self.world.find_visible_exit(to).map_or("nearest way out", |exit| &exit.way);
                self.emit_rotating_template(&[&format!("{{It}} breaks and flees by the {exit_name}.")], &name);
            }
            NpcChange::Went(Some(place)) if *place == self.world.current_place => {
                self.emit_rotating_template(&["{It} arrives."], &name)
            }
            NpcChange::Went(_) if self.world.is_npc_present(npc) => {
                self.emit_rotating_template(&["{It} leaves."], &name)
            }
            NpcChange::Went(_)
            | NpcChange::Engaged
            | NpcChange::Disengaged
            | NpcChange::Dented
            | NpcChange::Wounded
            | NpcChange::Swayed
            | NpcChange::Regard(_)
            | NpcChange::Followed(_) => {}
        }
    }
}

/// The events of the current exchange of attacks: those in `before` after the last action result, newest first.
fn iter_exchange_events(before: &[Event]) -> impl Iterator<Item = &Event> {
    before.iter().rev().take_while(|event| !matches!(event, Event::Ruled(_)))
}

/// Whether the latest exchange in `before` has a roll. It has none if the hero died before this enemy could attack.
fn has_roll_in_latest_exchange(before: &[Event]) -> bool {
    iter_exchange_events(before).any(|event| matches!(event, Event::Rolled(_)))
}

fn has_npc_wound_in_latest_exchange(before: &[Event]) -> bool {
    iter_exchange_events(before).any(|event| matches!(event, Event::Person { change: NpcChange::Wounded, .. }))
}
