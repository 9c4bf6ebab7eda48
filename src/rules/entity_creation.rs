//! Creates the items, NPCs and exits that a model asks for. The model gives the text, and `stat_scaling` the numbers.

use super::executor::CommandExecutor;
use super::refusal::{ExecutionResult, Refusal, RefusalReason, refuse_command};
use super::stat_scaling::{self, FoeRank};
use super::{Event, ItemLocation, NpcState, World, WorldFact};
use crate::adventure::{
    Adventure, AdventurePatch, Armor, Direction, Exit, ImprovisationPolicy, Item, Person, Place, compute_map_layout,
};
use crate::id::{PersonId, PlaceId};
use crate::protocol::{EntityKind, Skill};
use crate::text::{
    add_indefinite_article, capitalize_first_letter, collapse_whitespace, contains_phrase, is_phrase_in_list,
    split_lowercase_words, strip_leading_article,
};

const MAX_NAME_CHARS: usize = 40;
const MAX_DESCRIPTION_CHARS: usize = 400;

const PLACES_PER_USEFUL_ITEM: usize = 4;
const ENTITY_CATEGORIES: &str = "prop|weapon|armor|remedy|light|treasure|friend|weak|even|strong";
const MAX_MODEL_FLAG_COUNT: usize = 24;
/// The prefix of every created key, which prevents collisions with the keys of chapters that are generated later.
const CREATED_KEY_PREFIX: &str = "new_";

/// A prop has no effect, so a name with one of these words would mislead the player.
const NON_PROP_WORDS: &str = "sword|blade|dagger|axe|mace|spear|bow|crossbow|gun|pistol|rifle|revolver|blaster|cannon|bomb|\
    grenade|dynamite|weapon|armor|armour|shield|key|keycard|potion|elixir|medkit|wand|spellbook|torch|lantern|gold|\
    golden|coin|coins|money|credits|treasure|gem|jewel|jewels|diamond|ruby|crown|amulet|magic|magical|enchanted|\
    legendary";

pub fn is_valid_prop_name(name: &str) -> bool {
    !contains_phrase(NON_PROP_WORDS, &split_lowercase_words(name))
}

impl World {
    /// Places that the model created are not counted, because the model could otherwise raise its own limits.
    pub(super) fn count_visited_authored_places(&self) -> usize {
        self.list_facts()
            .filter(|fact| matches!(fact, WorldFact::Visited(place) if !place.starts_with(CREATED_KEY_PREFIX)))
            .count()
    }
}

impl CommandExecutor<'_> {
    pub fn create_entity(
        &mut self,
        what: EntityKind,
        name: &str,
        category: &str,
        description: &str,
    ) -> ExecutionResult {
        let name = strip_leading_article(&collapse_whitespace(name)).to_string();
        let description = collapse_whitespace(description);
        // The category may be one word of a phrase, such as "even" in "a foe who is even".
        let category_word = split_lowercase_words(category)
            .into_iter()
            .find(|word| what != EntityKind::Way && is_phrase_in_list(ENTITY_CATEGORIES, word));
        let category = category_word.as_deref().unwrap_or(category);
        let is_prop = what == EntityKind::Item && matches!(category, "prop" | "");
        match self.world.adventure.improvise {
            ImprovisationPolicy::Anything => {}
            ImprovisationPolicy::Props if is_prop => {}
            _ => return refuse_command(RefusalReason::CreationDisabled),
        }
        if split_lowercase_words(&name).is_empty()
            || name.chars().count() > MAX_NAME_CHARS
            || description.chars().count() > MAX_DESCRIPTION_CHARS
        {
            return refuse_command(RefusalReason::InvalidEntityText {
                max_name_chars: MAX_NAME_CHARS,
                max_description_chars: MAX_DESCRIPTION_CHARS,
            });
        }
        let place = self.world.current_place.clone();
        let max_count = get_creation_limit_per_place(what);
        let is_same_kind_here = |fact: &&WorldFact| match fact {
            WorldFact::Improvised { place: creation_place, what: kind, .. } => {
                *creation_place == place && *kind == what
            }
            _ => false,
        };
        if self.world.list_facts().filter(is_same_kind_here).count() >= max_count {
            return refuse_command(RefusalReason::EntityLimitReached { max_count });
        }
        let mut updated_adventure = Adventure::clone(&self.world.adventure);
        let key: &str = &generate_unique_key(&updated_adventure, &name);
        match what {
            EntityKind::Item => {
                let item = self.create_item(&name, category)?;
                updated_adventure.items.insert(key.into(), Item { name, text: description, ..item });
            }
            EntityKind::Person => {
                let person = self.create_npc(&name, category)?;
                let known = name.starts_with(char::is_uppercase);
                let (role, name) = if known { ("newcomer".into(), Some(name)) } else { (name, None) };
                updated_adventure.people.insert(
                    key.into(),
                    Person { at: Some(place.clone()), role, name, known, text: description, ..person },
                );
            }
            EntityKind::Way => self.create_exit(&mut updated_adventure, &key.into(), name, category, &description)?,
        }
        self.emit_event(Event::Grew(AdventurePatch::from_diff(&self.world.adventure, &updated_adventure).to_toml()));
        self.record_fact(WorldFact::Improvised { place: place.clone(), what, key: key.into() });
        match what {
            EntityKind::Item => self.move_item(&key.into(), ItemLocation::Nowhere, ItemLocation::Floor(place)),
            EntityKind::Person => {
                self.record_fact(WorldFact::Met(key.into()));
            }
            EntityKind::Way => {
                self.record_fact(WorldFact::Found { from: place, to: key.into() });
            }
        }
        Ok(())
    }

    /// Sets a flag that the model uses as memory. Conditions cannot read it.
    pub fn set_model_memory_flag(&mut self, flag: &str) -> ExecutionResult {
        let flag_count = self.world.list_facts().filter(|fact| matches!(fact, WorldFact::Noted(_))).count();
        if flag_count >= MAX_MODEL_FLAG_COUNT
            || flag.chars().count() > MAX_NAME_CHARS
            || collapse_whitespace(flag) != flag
        {
            return refuse_command(RefusalReason::InvalidModelFlag {
                max_count: MAX_MODEL_FLAG_COUNT,
                max_chars: MAX_NAME_CHARS,
            });
        }
        self.record_fact(WorldFact::Noted(flag.into()));
        Ok(())
    }

    fn create_item(&self, name: &str, category: &str) -> Result<Item, Refusal> {
        let world = &self.world;
        let list_created_items = || {
            world.list_facts().filter_map(|fact| match fact {
                WorldFact::Improvised { place, what: EntityKind::Item, key } => {
                    Some((place, world.adventure.items.get(key.as_str())?))
                }
                _ => None,
            })
        };
        // A new item cannot share its name with a valuable item, or with one that was already created in this place.
        let has_same_name = |item: &Item| split_lowercase_words(&item.name) == split_lowercase_words(name);
        if world.adventure.items.values().any(|item| has_same_name(item) && !item.is_worthless())
            || list_created_items().any(|(place, item)| *place == world.current_place && has_same_name(item))
        {
            return refuse_command(RefusalReason::DuplicateItem);
        }
        let danger = world.get_current_place().danger;
        let item = match category {
            "prop" | "" if is_valid_prop_name(name) => return Ok(stat_scaling::create_worthless_item()),
            "weapon" => stat_scaling::create_weapon(danger / 3, false),
            "armor" => stat_scaling::create_armor(Armor::Light),
            "remedy" => stat_scaling::create_healing_item(0),
            "light" => stat_scaling::create_light_source(),
            "treasure" => stat_scaling::create_treasure(0),
            _ => return refuse_command(RefusalReason::InvalidItemCategory),
        };
        let useful_item_count = list_created_items().filter(|(_, item)| !item.is_worthless()).count();
        if useful_item_count * PLACES_PER_USEFUL_ITEM >= world.count_visited_authored_places() {
            return refuse_command(RefusalReason::UsefulItemLimitReached { places_per_item: PLACES_PER_USEFUL_ITEM });
        }
        Ok(item)
    }

    fn create_npc(&self, role: &str, category: &str) -> Result<Person, Refusal> {
        // This also prevents the model from recreating a dead NPC.
        let is_taken =
            |(key, npc_state): (&PersonId, &NpcState)| {
                let person = self.world.get_npc(key);
                person.name.as_deref().is_some_and(|name| {
                    split_lowercase_words(strip_leading_article(name)) == split_lowercase_words(role)
                }) || (split_lowercase_words(&person.role) == split_lowercase_words(role)
                    && (npc_state.dead || npc_state.place.as_ref() == Some(&self.world.current_place)))
            };
        if self.world.adventure.people.keys().zip(self.world.npc_states.iter()).any(is_taken) {
            return refuse_command(RefusalReason::DuplicateNpc);
        }
        let rank = match category {
            "friend" | "" => return Ok(Person::default()),
            "weak" => FoeRank::Weak,
            "even" => FoeRank::Even,
            "strong" => FoeRank::Strong,
            _ => return refuse_command(RefusalReason::InvalidNpcCategory),
        };
        let danger = self.world.get_current_place().danger;
        let dc = stat_scaling::create_foe_bypass_dcs(
            rank,
            danger,
            &[Skill::Persuade, Skill::Deception, Skill::Intimidate, Skill::Stealth],
        );
        Ok(Person { hostile: true, dc, stats: stat_scaling::create_foe_stats(rank, danger), ..Person::default() })
    }

    /// The exit leads to a new dead-end place, so it cannot bypass a lock.
    fn create_exit(
        &self,
        updated_adventure: &mut Adventure,
        key: &PlaceId,
        way: String,
        dir: &str,
        description: &str,
    ) -> ExecutionResult {
        let (from, current_place) = (&self.world.current_place, self.world.get_current_place());
        let Some(dir) = Direction::from_word(dir) else { return refuse_command(RefusalReason::InvalidDirection) };
        let cells = compute_map_layout(updated_adventure);
        let cell = cells[from].get_neighbor(dir);
        let is_taken = dir.is_compass() && cells.values().any(|taken| *taken == cell);
        if is_taken
            || from.starts_with(CREATED_KEY_PREFIX)
            || current_place.exits.values().any(|exit| exit.dir == Some(dir) || exit.way == way)
        {
            return refuse_command(RefusalReason::DirectionUnavailable {
                description: self.world.format_no_exit_message(dir),
            });
        }
        let (name, text) = description
            .split_once(':')
            .filter(|(name, _)| name.chars().count() <= MAX_NAME_CHARS)
            .unwrap_or(("", description));
        let name = if split_lowercase_words(name).is_empty() {
            format!("End of the {way}")
        } else {
            capitalize_first_letter(name.trim())
        };
        let text = match text.trim() {
            "" => format!("You have come by {} to a quiet spot.", add_indefinite_article(&way)),
            text => capitalize_first_letter(text),
        };
        let exit = |dir| Exit { way: way.clone(), dir: Some(dir), ..Exit::default() };
        let (region, beyond) = (current_place.region.clone(), current_place.beyond.clone());
        let mut place = Place { name, text, region, beyond, danger: current_place.danger, ..Place::default() };
        place.exits.insert(from.clone(), exit(dir.get_opposite_direction()));
        updated_adventure.places.insert(key.clone(), place);
        // The map lays out hidden exits last, so marking this one hidden keeps the existing places where they are.
        updated_adventure.places[from].exits.insert(key.clone(), Exit { hidden: Some([].into()), ..exit(dir) });
        Ok(())
    }
}

fn get_creation_limit_per_place(kind: EntityKind) -> usize {
    match kind {
        EntityKind::Item => 6,
        EntityKind::Person | EntityKind::Way => 2,
    }
}

fn generate_unique_key(adventure: &Adventure, name: &str) -> String {
    let stem = format!("{CREATED_KEY_PREFIX}{}", split_lowercase_words(name).join("_"));
    let is_free = |key: &str| {
        !(adventure.items.contains_key(key) || adventure.people.contains_key(key) || adventure.places.contains_key(key))
    };
    std::iter::once(stem.clone())
        .chain((2..).map(|number| format!("{stem}{number}")))
        .find(|key| is_free(key))
        .unwrap_or(stem)
}
