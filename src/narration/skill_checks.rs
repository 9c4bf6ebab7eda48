//! Narration of skill checks that failed, or that passed and changed nothing.

use super::TemplateNarrator;
use crate::actions::format_entity_noun_phrase;
use crate::protocol::Skill;
use crate::rules::{EffectOrigin, Event, NpcChange, Observation, RollKind, WorldFact};

impl TemplateNarrator<'_> {
    pub(super) fn narrate_no_effect_skill_check(&mut self, passed: bool, next: Option<&Event>) {
        let Some((RollKind::Check(skill), subject)) = self.last_roll.clone().map(|roll| (roll.step, roll.subject))
        else {
            return;
        };
        if next.is_some_and(|event| is_skill_check_outcome_event(event, passed)) {
            return;
        }
        let npc_name = self.world.find_present_npc_id(&subject).map(|npc| self.world.get_display_name(npc));
        let is_barrier = self.world.find_visible_exit_id(&subject).is_some()
            || self.world.find_closed_container_id(&subject).is_some();
        let barrier_name = is_barrier.then(|| format_entity_noun_phrase(self.world, &subject));
        use Skill::*;
        let templates: &[&str] = match (skill, passed) {
            (Perception | Investigation, true) => {
                &["You go over it all with care, and find nothing more.", "Nothing else here is hiding from you."]
            }
            (Perception | Investigation, false) => {
                &["If there is anything to find, you miss it.", "You look, but your attention keeps sliding off."]
            }
            (Stealth, _) => &[
                "Something clatters underfoot. So much for going unseen.",
                "You try to fade from notice, and only draw it.",
            ],
            (Lockpicking, true) => &["Your fingers are deft, but there is no lock here that needs them."],
            (Lockpicking, false) => &["The lock will not be coaxed.", "You nearly have it, and then you do not."],
            (Athletics | Acrobatics, false) if barrier_name.is_some() => {
                &["You throw all you have at {it}, and are no further on."]
            }
            (Athletics, true) => &["You manage it, though it gets you no further."],
            (Athletics, false) => &["It is more awkward than it looked, and you give it up, out of breath."],
            (Acrobatics, true) => &["You do it neatly, and land on your feet."],
            (Acrobatics, false) => &["Your footing goes, and your dignity with it."],
            (History, true) => &["You run through all you ever learned of this, and none of it bears on the matter."],
            (History, false) => &["You were told once, you are sure, but it has gone."],
            (Medicine, true) => &["You do what can be done, with steady hands."],
            (Medicine, false) => &["It is beyond your skill."],
            (Survival, true) => &["You read the signs well enough. They hold no surprises."],
            (Survival, false) => &["The signs could mean anything."],
            (Insight | Persuade | Deception | Intimidate | Fight | Arcana | Wound | Defend | Resist, _)
                if npc_name.is_none() =>
            {
                &["There is nobody here to try that on."]
            }
            (Insight, true) => &["So far as you can tell, {it} is hiding nothing more."],
            (Insight, false) => &["{It} gives nothing away.", "You cannot read {it} at all."],
            (Persuade | Deception | Intimidate | Fight | Arcana | Wound | Defend | Resist, true) => {
                &["{It} needs no more convincing."]
            }
            (Deception, false) => &["{It} is not fooled, and does not care for the attempt."],
            (Intimidate, false) => &["{It} is not frightened, and likes you less for trying."],
            (Persuade | Fight | Arcana | Wound | Defend | Resist, false) => {
                &["{It} is unmoved, and a little colder than before.", "Your words get nowhere with {it}."]
            }
        };
        self.emit_rotating_template(templates, &npc_name.or(barrier_name).unwrap_or_default());
    }
}

/// Whether the narration of `event`, which directly follows a skill check, already shows the check's result.
fn is_skill_check_outcome_event(event: &Event, passed: bool) -> bool {
    let is_discovery = matches!(
        event,
        Event::Marked(
            WorldFact::Found { .. }
                | WorldFact::Opened { .. }
                | WorldFact::Learned { .. }
                | WorldFact::Unlocked { .. }
                | WorldFact::Braved { .. }
                | WorldFact::Felt(_)
        )
    );
    let is_state_change = matches!(
        event,
        Event::Person { change: NpcChange::Regard(_) | NpcChange::Disengaged, .. }
            | Event::Hiding(true)
            | Event::Ceased(EffectOrigin::Affliction(_))
    );
    matches!(event, Event::Showed(Observation::Hazard(_))) || (passed && (is_discovery || is_state_change))
}
