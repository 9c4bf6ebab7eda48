//! Creates and connects the places of a chapter, from its haven through its regions to its lair.

use super::QuestKind;
use super::chapter_builder::{ChapterBuilder, when};
use super::genre::NpcTemplate;
use super::region::GeneratedRegion;
use crate::adventure::{Condition, Ending, Exit, Place};
use crate::id::{EntityId, ItemId, ObjectiveId, PersonId, PlaceId};
use crate::protocol::{Command, Outcome, Track};
use crate::rules::stat_scaling::FoeRank;
use crate::text::{capitalize_first_letter, lowercase_leading_article, split_lowercase_words};

const MAX_TITLE_CHARS: usize = 44;
pub(super) const SPARED_TEXT: &str = "You have better uses for your anger, and not far to go to find them.";

/// The places and the villain that every quest kind uses.
pub(super) struct ChapterLayout<'a> {
    pub haven: PlaceId,
    pub regions: Vec<GeneratedRegion<'a>>,
    pub lair: PlaceId,
    pub villain: PersonId,
}

impl<'a> ChapterBuilder<'a> {
    pub fn build_chapter_layout(&mut self) -> ChapterLayout<'a> {
        let genre = self.genre;
        let plot = self.plot;
        let entry_place = self.prepare_entry_place();
        let template = self.rng.get_shuffled_entry("havens", &genre.havens, self.number - 1);
        let defaults = Place {
            beyond: template.beyond.clone(),
            danger: self.get_danger_level(0),
            track: Some(Track::Stop),
            ..Place::default()
        };
        let haven = self.add_place(template, &defaults);
        self.connect_chapter_hub_to_entry(&haven, entry_place);

        let patron = self.add_npc(self.get_hub_npc_template(0), &haven);
        self.adventure.people[&patron].spared = Some(SPARED_TEXT.into());
        let topic = self.add_dialogue_topic(
            &patron,
            "trouble",
            "the trouble".into(),
            self.substitute_plot_placeholders(&plot.plea),
        );
        topic.aka.extend(["help", "wrong", "quest", "job", "happened"].map(String::from));
        let plot_names = [&plot.villain.name, &plot.captive.name, &plot.prize.name];
        topic.aka.extend(plot_names.into_iter().filter(|name| !name.is_empty()).cloned());
        self.add_trader(&haven, self.get_global_region_index(0));

        let mut regions: Vec<GeneratedRegion> = Vec::new();
        for index in 0..self.options.length.get_region_count() {
            let side = regions
                .last()
                .map_or_else(|| self.rng.pick_random(&[1, -1]), GeneratedRegion::get_next_region_column_sign);
            let region = self.add_region(index, side);
            let arrival = region.template.arrival.replace(&region.template.name, &region.name);
            match regions.last() {
                Some(previous_region) => {
                    self.add_gate(previous_region, region.get_entry_room_key(), &arrival, Some(&region.rooms[1]))
                }
                None => {
                    let exit = Exit { way: template.way.clone(), minutes: Some(10), text: arrival, ..Exit::default() };
                    self.connect_places(
                        &haven,
                        region.get_entry_room_key(),
                        Some(self.heading.get_forward_direction()),
                        exit,
                    );
                }
            }
            regions.push(region);
        }
        let danger = self.get_danger_level(regions.len() - 1);
        let defaults =
            Place { region: self.last_region.clone(), danger, track: Some(Track::Anxiety1), ..Place::default() };
        let lair = self.add_place(&plot.lair, &defaults);
        self.adventure.places[&lair].draft = genre.is_frame;
        self.add_gate(&regions[regions.len() - 1], &lair, "", None);
        let villain = PersonId::from(format!("villain{}", self.number));
        self.insert_npc(&villain, &plot.villain, (plot.kind != QuestKind::Unmask).then_some(&lair));
        self.make_npc_hostile(&villain, &plot.villain, FoeRank::Boss, danger);
        ChapterLayout { haven, regions, lair, villain }
    }

    /// Returns the place before the haven: the previous chapter's last place, or a new threshold if there is a premise.
    /// In chapter 1, also sets the adventure's title and its defeat ending.
    fn prepare_entry_place(&mut self) -> Option<PlaceId> {
        if self.number > 1 {
            let mut newest_places = self.adventure.places.iter().rev();
            return newest_places
                .find(|(key, _)| key.strip_prefix('p').is_some_and(|number| number.parse::<u32>().is_ok()))
                .map(|(key, _)| key.clone());
        }
        let text = self.rng.draw_without_replacement("deaths", &self.genre.deaths).clone();
        self.adventure.endings.push(Ending { outcome: Outcome::Defeat, when: when!(), text });
        self.adventure.title = if self.options.premise.is_empty() {
            self.substitute_plot_placeholders(&self.plot.title)
        } else {
            derive_title_from_premise(&self.options.premise)
        };
        let template = self.rng.draw_without_replacement("thresholds", &self.genre.thresholds);
        if self.options.premise.is_empty() { None } else { Some(self.add_place(template, &Place::default())) }
    }

    fn connect_chapter_hub_to_entry(&mut self, haven: &PlaceId, entry_place: Option<PlaceId>) {
        if self.number == 1 {
            self.adventure.start = entry_place.as_ref().unwrap_or(haven).clone();
            self.adventure.places[&self.adventure.start].draft = false;
        }
        if let Some(entry_place) = entry_place {
            let exit = Exit { way: "way ahead".into(), minutes: Some(30), ..Exit::default() };
            let forward = self.heading.get_forward_direction();
            // An improvised exit may already use the forward direction.
            for existing_exit in self.adventure.places[&entry_place].exits.values_mut() {
                if existing_exit.dir == Some(forward) {
                    existing_exit.dir = None;
                }
            }
            self.connect_places(&entry_place, haven, Some(forward), exit);
            self.get_exit_mut(haven, &entry_place).way = "way you came".into();
            let entry_name = lowercase_leading_article(&self.adventure.places[&entry_place].name);
            let text = format!("Go on {} from {entry_name}.", forward.as_str());
            let after = if self.number > 1 {
                when!(Done(ObjectiveId::from(format!("quest{}", self.number - 1))))
            } else {
                when!()
            };
            if self.number > 1 {
                let announcement = format!(
                    "You are stronger for all this. And there is more of the world: a way now lies open beyond {entry_name}."
                );
                self.add_trigger(after.clone(), &announcement, vec![Command::Hp(1000), Command::Fp(1000)]);
                self.get_exit_mut(&entry_place, haven).when = after.clone();
            }
            self.add_objective(&format!("road{}", self.number), &text, after, when!(Visited(haven)));
            self.add_hint(when!(Visited(haven)), &[&text]);
        }
        self.add_trigger(when!(At(haven)), &self.plot.hook, Vec::new());
    }

    /// Hides the item that weakens the villain in the last region, and returns its key.
    /// The first region's ally gets a rumour about the villain, and the last region's ally gets the item's location.
    pub fn add_villain_weakness_and_rumours(&mut self, layout: &ChapterLayout) -> ItemId {
        let first_region = &layout.regions[0];
        let last_region = &layout.regions[layout.regions.len() - 1];
        let villain = self.adventure.people[&layout.villain].name.clone().unwrap_or_default();
        let bane = self.add_villain_weakness_item();
        let room_index = self.pick_lit_room(last_region);
        self.hide_items_in_room_container(last_region, room_index, vec![bane.clone()]);
        let values = [
            ("item", self.plot.bane.name.as_str()),
            ("where", &self.format_room_direction_for_dialogue(last_region, room_index)),
        ];
        let advice = self.render_dialogue_line("bane", &self.genre.lines.bane, &values);
        self.add_dialogue_topic(
            &first_region.ally,
            "villain",
            villain.clone(),
            self.substitute_plot_placeholders(&self.plot.rumour),
        );
        self.add_dialogue_topic(&last_region.ally, "villain", villain, advice);
        bane
    }

    /// `index` must be below 4, since each chapter takes the next four templates.
    pub fn get_hub_npc_template(&self, index: usize) -> &'a NpcTemplate {
        self.rng.get_shuffled_entry("folk", &self.genre.folk, 4 * (self.number - 1) + index)
    }

    /// Adds the room behind the lair. The villain guards the exit to it.
    pub fn add_room_behind_lair(&mut self, layout: &ChapterLayout) -> PlaceId {
        let defaults = Place {
            region: self.last_region.clone(),
            danger: self.adventure.places[&layout.lair].danger,
            ..Place::default()
        };
        let vault = self.add_place(&self.plot.vault, &defaults);
        self.adventure.places[&vault].draft = self.genre.is_frame;
        let exit = Exit { way: "inner passage".into(), guard: Some(layout.villain.clone()), ..Exit::default() };
        self.connect_places(&layout.lair, &vault, Some(self.heading.get_forward_direction()), exit);
        vault
    }

    /// Adds an exit to `haven` that is revealed when `condition` holds, so that the hero need not retrace the map.
    pub fn add_shortcut_to_chapter_hub(&mut self, from: &PlaceId, haven: &PlaceId, condition: Condition, text: &str) {
        let exit = Exit { way: "short cut".into(), minutes: Some(45), hidden: Some([].into()), ..Exit::default() };
        self.connect_places(from, haven, None, exit);
        let text = format!("{text}\n\nFrom here you can see a short cut back to where you began.");
        self.add_trigger(
            condition,
            text.trim(),
            vec![Command::Open { to: EntityId::from(haven), from: Some(from.clone()) }],
        );
    }
}

/// Returns the first clause of `premise`, truncated at a word boundary to `MAX_TITLE_CHARS`.
fn derive_title_from_premise(premise: &str) -> String {
    let first_clause = premise
        .split(['.', '!', '?', ';', ':'])
        .find(|part| !split_lowercase_words(part).is_empty())
        .unwrap_or(premise)
        .trim();
    let Some((end, _)) = first_clause.char_indices().nth(MAX_TITLE_CHARS) else {
        return capitalize_first_letter(first_clause);
    };
    let whole_words = first_clause[..end].rsplit_once(' ').map_or(&first_clause[..end], |(start, _)| start);
    capitalize_first_letter(&format!("{}…", whole_words.trim_end_matches(',')))
}
