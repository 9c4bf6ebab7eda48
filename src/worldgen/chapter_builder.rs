//! The state and shared operations for generating one chapter: a haven, a sequence of regions, and a lair.

use std::collections::BTreeSet;

use super::genre::{CacheTemplate, Genre, ItemTemplate, NpcTemplate, PlaceTemplate, Plot};
use super::options::{Length, WorldOptions};
use super::region_layout::Heading;
use super::rng::WorldRng;
use crate::adventure::{
    Adventure, Condition, Direction, Exit, Hint, Item, Objective, Person, Place, Pronoun, SceneryOrTopic, Trigger,
};
use crate::id::{ItemId, PersonId, PlaceId, SceneryId};
use crate::protocol::{Command, CommandBatch, Skill};
use crate::rules::stat_scaling::{self, FoeRank};
use crate::sort::Sort;
use crate::text::{capitalize_first_letter, is_stop_word, split_lowercase_words, split_words, strip_leading_article};

/// `when!( Has(key))` is the condition that an author writes as `{ has = "key" }`.
macro_rules! when {
    ($($variant:ident($value:expr)),*) => {
        crate::adventure::Condition::from_predicates([$(crate::adventure::Predicate::$variant($value.clone())),*])
    };
}
pub(super) use when;

/// Prefixes that make a name unique when its template is reused.
const NAME_QUALIFIERS: [&str; 8] = ["Far", "Lower", "Upper", "Outer", "Old", "Lesser", "Farthest", "Last"];

pub(super) struct ChapterBuilder<'a> {
    pub adventure: Adventure,
    pub genre: &'a Genre,
    pub options: &'a WorldOptions,
    pub plot: &'a Plot,
    pub rng: WorldRng,
    /// The chapter number, starting at 1.
    pub number: usize,
    pub heading: Heading,
    /// The name of the last region before the lair.
    pub last_region: String,
    /// The capitalised words of the premise, backstory and imported text. A hidden NPC name must not contain one.
    reserved_words: BTreeSet<String>,
}

impl<'a> ChapterBuilder<'a> {
    pub fn append_chapter(
        adventure: Adventure,
        genre: &'a Genre,
        options: &'a WorldOptions,
        seed: u64,
        imported_text: &str,
    ) -> Adventure {
        let number = count_chapters(&adventure) + 1;
        let rng = WorldRng::new(seed, &genre.name, number);
        let plot = select_plot(genre, options, &rng, number);
        let heading = Heading(*rng.get_shuffled_entry("heading", &[0, 0, 1, 2, 3], 0));
        let mut reserved_words = BTreeSet::new();
        for word in split_words(&format!("{} {} {imported_text}", options.premise, options.backstory)) {
            if word.starts_with(char::is_uppercase) && !is_stop_word(&word.to_lowercase()) {
                reserved_words.insert(word);
            }
        }

        let mut chapter = ChapterBuilder {
            adventure,
            genre,
            options,
            plot,
            rng,
            number,
            heading,
            last_region: String::new(),
            reserved_words,
        };
        chapter.last_region = chapter.get_region_name(options.length.get_region_count() - 1);
        chapter.create_or_level_up_hero();
        chapter.build_quest();
        chapter.adventure
    }

    /// Converts the `index` of a region in this chapter to its index among the regions of all chapters.
    pub fn get_global_region_index(&self, index: usize) -> usize {
        (self.number - 1) * self.options.length.get_region_count() + index
    }

    pub fn get_danger_level(&self, index: usize) -> u16 {
        // A medium world is one long chapter in which the hero's stats never increase, so danger rises more slowly.
        let base_level = if self.options.length == Length::Medium {
            (2 * index + 1) / 3
        } else {
            self.get_global_region_index(index)
        };
        (base_level + self.options.difficulty as usize).min(u16::MAX.into()) as u16
    }

    pub fn get_region_name(&self, index: usize) -> String {
        let regions = &self.genre.regions;
        let global_index = self.get_global_region_index(index);
        disambiguate_reused_name(
            &self.rng.get_shuffled_entry("regions", regions, global_index).name,
            global_index / regions.len(),
        )
    }

    pub fn add_place(&mut self, template: &PlaceTemplate, defaults: &Place) -> PlaceId {
        let key = PlaceId::from(format!("p{}", self.adventure.places.len() + 1));
        let is_unused = |name: &String| self.adventure.places.values().all(|place| place.name != *name);
        let name = (0..)
            .map(|reuse_count| {
                disambiguate_reused_name(&self.substitute_plot_placeholders(&template.name), reuse_count)
            })
            .find(is_unused)
            .unwrap_or_default();
        let create_scenery = |(key, text): (&SceneryId, &String)| {
            (key.clone(), SceneryOrTopic { text: self.substitute_plot_placeholders(text), ..SceneryOrTopic::default() })
        };
        let place = Place {
            name,
            text: self.substitute_plot_placeholders(&template.text),
            again: self.substitute_plot_placeholders(&template.again),
            dark_text: template.dark_text.clone(),
            scenery: template.scenery.iter().map(create_scenery).collect(),
            draft: true,
            ..defaults.clone()
        };
        self.adventure.places.insert(key.clone(), place);
        key
    }

    /// Adds `exit` from `from` to `to`, and a reverse exit with the same name, duration and hazard.
    /// The reverse of a hidden exit is hidden too, with no skill check that reveals it.
    pub fn connect_places(&mut self, from: &PlaceId, to: &PlaceId, dir: Option<Direction>, exit: Exit) {
        let reverse_exit =
            Exit { way: exit.way.clone(), minutes: exit.minutes, hazard: exit.hazard.clone(), ..Exit::default() };
        let hidden = exit.hidden.as_ref().map(|_| Default::default());
        let places = &mut self.adventure.places;
        places[to]
            .exits
            .insert(from.clone(), Exit { dir: dir.map(Direction::get_opposite_direction), hidden, ..reverse_exit });
        places[from].exits.insert(to.clone(), Exit { dir, ..exit });
    }

    pub fn get_exit_mut(&mut self, from: &PlaceId, to: &PlaceId) -> &mut Exit {
        &mut self.adventure.places[from].exits[to]
    }

    /// Adds scenery that runs `commands` when examined, or appends them if the place already has this cache.
    /// Its summary goes on a separate line, because a model's text replaces only the first line of a place.
    pub fn add_searchable_container(&mut self, place: &PlaceId, cache: &CacheTemplate, commands: Vec<Command>) {
        let summary = self.substitute_plot_placeholders(&cache.seen);
        let text = self.substitute_plot_placeholders(&cache.opened);
        let place = &mut self.adventure.places[place];
        let scenery = place.scenery.entry(split_lowercase_words(&cache.name).join("_").into()).or_default();
        if scenery.then.is_empty() {
            place.text += &format!("\n{summary}");
            scenery.text = text;
        }
        scenery.then.extend(CommandBatch::from_each_command(commands));
    }

    pub fn add_npc(&mut self, template: &NpcTemplate, place: &PlaceId) -> PersonId {
        let key = PersonId::from(format!("n{}", self.adventure.people.len() + 1));
        self.insert_npc(&key, template, Some(place));
        key
    }

    pub fn insert_npc(&mut self, key: &PersonId, template: &NpcTemplate, place: Option<&PlaceId>) -> &mut Person {
        let name = if !template.name.is_empty() {
            Some(self.get_chapter_npc_name(template))
        } else if template.beast {
            None
        } else {
            Some(self.pick_given_name(template.pronoun))
        };
        let person = Person {
            at: place.cloned(),
            role: template.role.clone(),
            aka: template.aka.clone(),
            text: self.substitute_plot_placeholders(&template.text),
            // A reserved name is used only if the genre has no other. The player has read it, so it is not hidden.
            known: !template.name.is_empty() || name.as_ref().is_some_and(|name| self.is_name_reserved(name)),
            name,
            pronoun: template.pronoun,
            greeting: self.substitute_plot_placeholders(&template.greeting),
            shrugs: template.shrugs.iter().map(|shrug| self.substitute_plot_placeholders(shrug)).collect(),
            swayed: self.substitute_plot_placeholders(&template.swayed),
            ..Person::default()
        };
        self.adventure.people.entry(key.clone()).or_insert(person)
    }

    pub fn add_foe(&mut self, template: &NpcTemplate, rank: FoeRank, place: &PlaceId) -> PersonId {
        let key = self.add_npc(template, place);
        self.make_npc_hostile(&key, template, rank, self.adventure.places[place].danger);
        key
    }

    /// Gives the NPC combat stats and DCs. Unless it is a beast, one random social skill has a lower DC than the rest.
    pub fn make_npc_hostile(&mut self, key: &PersonId, template: &NpcTemplate, rank: FoeRank, danger: u16) {
        let weak_skill = self.rng.pick_random(&[Skill::Persuade, Skill::Deception, Skill::Intimidate]);
        let gold = if template.beast { 0 } else { 2 + 4 * rank as u16 + self.rng.generate_integer_below(6) as u16 };
        let person = &mut self.adventure.people[key];
        person.hostile = true;
        person.gold = gold;
        person.stats = stat_scaling::create_foe_stats(rank, danger);
        person.dc = stat_scaling::create_foe_bypass_dcs(
            rank,
            danger,
            &[Skill::Stealth, if template.beast { Skill::Intimidate } else { weak_skill }],
        );
        if template.beast {
            // A morale of 100 means that the beast never surrenders.
            person.stats.morale = 100;
        } else {
            for skill in [Skill::Persuade, Skill::Deception, Skill::Intimidate] {
                person
                    .dc
                    .entry(skill)
                    .or_insert(stat_scaling::create_foe_bypass_dcs(rank, danger, &[skill])[&skill] + 3);
            }
        }
    }

    pub fn add_item(&mut self, template: &ItemTemplate, stats: Item) -> ItemId {
        self.insert_item(format!("t{}", self.adventure.items.len() + 1).into(), template, stats)
    }

    /// Defines the item `key` unless it is already defined, so that several instances can share one definition.
    pub fn insert_item(&mut self, key: ItemId, template: &ItemTemplate, mut stats: Item) -> ItemId {
        if let Some(consume) = &mut stats.consume {
            consume.text = template.used.clone();
        }
        let lit = if stats.light.is_some() { template.used.clone() } else { String::new() };
        let item = Item {
            name: template.name.clone(),
            aka: template.aka.clone(),
            text: self.substitute_plot_placeholders(&template.text),
            lit,
            ..stats
        };
        self.adventure.items.entry(key.clone()).or_insert(item);
        key
    }

    pub fn add_dialogue_topic(
        &mut self,
        person: &PersonId,
        key: &str,
        label: String,
        text: String,
    ) -> &mut SceneryOrTopic {
        let aka = split_lowercase_words(strip_leading_article(&label)).pop().into_iter().collect();
        let topic = SceneryOrTopic { text, aka, label: Some(label), ..SceneryOrTopic::default() };
        self.adventure.people[person].topics.entry(key.into()).or_insert(topic)
    }

    pub fn add_trigger(&mut self, when: Condition, text: &str, then: Vec<Command>) {
        let text = self.substitute_plot_placeholders(text);
        self.adventure.triggers.push(Trigger {
            when,
            text,
            then: CommandBatch::from_each_command(then),
            repeat: false,
        });
    }

    pub fn add_objective(&mut self, key: &str, text: &str, after: Condition, when: Condition) -> &mut Objective {
        let objective =
            Objective { text: self.substitute_plot_placeholders(text), after, when, ..Objective::default() };
        self.adventure.objectives.entry(key.into()).or_insert(objective)
    }

    /// Adds a hint that applies while `until` is false. Earlier hints take precedence.
    pub fn add_hint(&mut self, until: Condition, steps: &[&str]) {
        let steps = steps.iter().map(|step| self.substitute_plot_placeholders(step)).collect();
        self.adventure.hints.push(Hint { when: when!(Not(until)), steps });
    }

    /// Replaces the placeholders `{villain}`, `{captive}`, `{prize}` and `{region}` in `text`.
    pub fn substitute_plot_placeholders(&self, text: &str) -> String {
        self.render_template(text, &[])
    }

    /// Replaces each `{name}` from `values` or the plot, capitalising a value that starts a sentence.
    pub fn render_template(&self, text: &str, values: &[(&str, &str)]) -> String {
        let villain = self.get_chapter_npc_name(&self.plot.villain);
        let captive = self.get_chapter_npc_name(&self.plot.captive);
        let plot_values = [
            ("villain", &villain),
            ("captive", &captive),
            ("prize", &self.plot.prize.name),
            ("region", &self.last_region),
        ];
        let mut pieces = text.split('{');
        let mut output = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
            let mut all_values =
                values.iter().copied().chain(plot_values.iter().map(|(name, value)| (*name, value.as_str())));
            let value = all_values.find(|(placeholder, _)| *placeholder == name).map_or(name, |(_, value)| value);
            let before = output.trim_end_matches([' ', '\n', '“', '”']);
            let starts_sentence = before.is_empty() || before.ends_with(['.', '!', '?']);
            output += &if starts_sentence { capitalize_first_letter(value) } else { value.into() };
            output += rest;
        }
        output
    }

    /// Appends a Roman numeral when a plot is reused, since the earlier NPC of that name may be dead.
    fn get_chapter_npc_name(&self, template: &NpcTemplate) -> String {
        match (self.number - 1) / self.genre.plots.len() {
            0 => template.name.clone(),
            reuse_count => format!("{} {}", template.name, "I".repeat(reuse_count + 1)),
        }
    }

    fn pick_given_name(&mut self, pronoun: Pronoun) -> String {
        let names = &self.genre.names;
        let (rng_key, names) = match pronoun {
            Pronoun::He => ("he", &names.he),
            Pronoun::She => ("she", &names.she),
            Pronoun::It | Pronoun::They => ("they", &names.they),
        };
        let people = self.adventure.people.values();
        let used_count = people.filter(|person| person.name.as_ref().is_some_and(|name| names.contains(name))).count();
        let shuffled = self.rng.shuffle_indices(rng_key, names.len()).into_iter().map(|index| &names[index]);
        let available: Vec<&String> = shuffled.filter(|name| !self.is_name_reserved(name)).collect();
        match available.len() {
            0 => self.rng.get_shuffled_entry(rng_key, names, used_count).clone(),
            available_count => available[used_count % available_count].clone(),
        }
    }

    fn is_name_reserved(&self, name: &str) -> bool {
        split_words(name).iter().any(|word| self.reserved_words.contains(word))
    }
}

/// Returns 0 for an authored adventure.
pub fn count_chapters(adventure: &Adventure) -> usize {
    (1..).take_while(|number| adventure.objectives.contains_key(format!("quest{number}").as_str())).count()
}

/// Orders the shuffled plots so that every quest kind occurs once before any repeats, starting with the premise's kind.
fn select_plot<'a>(genre: &'a Genre, options: &WorldOptions, rng: &WorldRng, chapter_number: usize) -> &'a Plot {
    let shuffled: Vec<&Plot> =
        (0..genre.plots.len()).map(|index| rng.get_shuffled_entry("plots", &genre.plots, index)).collect();
    let mut indices: Vec<usize> = (0..shuffled.len()).collect();
    indices.sort_stable_by_key(|index| {
        let kind = shuffled[*index].kind;
        let earlier_count = shuffled[..*index].iter().filter(|other| other.kind == kind).count();
        let first_index_of_kind = shuffled.iter().position(|other| other.kind == kind);
        (earlier_count, Some(kind) != options.detect_quest_kind(), first_index_of_kind)
    });
    shuffled[indices[(chapter_number - 1) % indices.len()]]
}

/// Makes a reused name distinct: "The Mill" with a `reuse_count` of 1 is "The Far Mill".
fn disambiguate_reused_name(name: &str, reuse_count: usize) -> String {
    let base_name = strip_leading_article(name);
    let article = &name[..name.len() - base_name.len()];
    match reuse_count.checked_sub(1).map(|index| NAME_QUALIFIERS.get(index)) {
        None => name.into(),
        Some(Some(qualifier)) => format!("{article}{qualifier} {base_name}"),
        Some(None) => format!("{name} {reuse_count}"),
    }
}
