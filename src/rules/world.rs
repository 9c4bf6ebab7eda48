//! The state of one game: its adventure, plus everything that events have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::trigger_index::TriggerIndex;
use super::{Effect, EffectOrigin, ItemLocation, Resource, VictoryRequirements, WorldFact};
use crate::adventure::{Adventure, AdventurePatch, Hero, Item, Person, Place, Slot, TimeOfDay};
use crate::id::{HeroId, ItemId, PersonId, PlaceId};
use crate::protocol::{Outcome, Track};

/// A batch is previewed on a clone, so the large fields are copy-on-write and a clone is cheap.
#[derive(Clone, Debug)]
pub struct World {
    pub adventure: Arc<Adventure>,
    /// Computed on first use, and shared with clones.
    victory_requirements: Arc<OnceLock<VictoryRequirements>>,
    /// Built on first use. Each clone has its own list of dirty entries.
    pub(super) trigger_index: Option<TriggerIndex>,
    hero: HeroId,
    pub current_place: PlaceId,
    pub previous_place: Option<PlaceId>,
    pub hp: i32,
    pub fp: i32,
    pub gold: i32,
    pub arrows: i32,
    pub elapsed_minutes: u32,
    pub effects: Vec<Effect>,
    pub is_hiding: bool,
    pub track: Option<Track>,
    pub ended: Option<Outcome>,
    /// The NPC whom the hero last interacted with in this place. Pronouns in the next input refer to this NPC.
    pub focused_npc: Option<PersonId>,
    pub(super) items_by_location: Arc<BTreeMap<ItemLocation, Vec<ItemId>>>,
    pub(super) npc_states: Arc<Vec<NpcState>>,
    /// The sorted indices into `npc_states` of the NPCs in each place.
    pub(super) npcs_by_place: Arc<BTreeMap<PlaceId, Vec<usize>>>,
    facts: Arc<BTreeSet<WorldFact>>,
    /// The `Fired` and `Achieved` facts by index in the adventure, cached because every turn reads them.
    pub(super) fired_triggers: Vec<bool>,
    pub(super) completed_objectives: Vec<bool>,
    /// The elapsed minute at which each flag was last set.
    pub(super) flag_set_minutes: BTreeMap<String, u32>,
    pub(super) counters: BTreeMap<String, i32>,
    /// The fuel that each light has used.
    pub(super) burned_minutes: BTreeMap<ItemId, u32>,
    pub(super) roll_attempts: BTreeMap<String, RollAttempts>,
    /// The total gold that the model has granted in this game.
    pub(super) model_granted_gold: i32,
    pub(super) turn_counters: TurnCounters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResourceLevel {
    pub value: i32,
    pub max_value: i32,
}

/// The mutable state of one NPC.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NpcState {
    pub place: Option<PlaceId>,
    pub dead: bool,
    pub defeated: bool,
    pub hostile: bool,
    pub engaged: bool,
    pub swayed: bool,
    pub wounds: i32,
    /// The armor points lost in the current combat.
    pub armor_damage: i32,
    /// The NPC's attitude towards the hero, from -3 to 3.
    pub regard: i32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RollAttempts {
    pub count: u32,
    pub consecutive_failures: i32,
}

/// The per-turn totals that authorization limits.
#[derive(Clone, Debug, Default)]
pub(super) struct TurnCounters {
    pub model_damage: i32,
    pub minutes: u32,
    pub has_rested: bool,
    pub fought_npcs: BTreeSet<PersonId>,
    /// The number of turns, including this one, for which a successful check still counts as recent.
    pub recent_success_turns: u8,
}

impl World {
    /// Creates the initial world. `hero` and `start_place` must be keys in `adventure`.
    pub fn new(adventure: Arc<Adventure>, hero: &HeroId, start_place: &PlaceId) -> World {
        let definition = &adventure.heroes[hero];
        let mut items_by_location = BTreeMap::from([(ItemLocation::Pack, definition.items.clone())]);
        items_by_location
            .extend(definition.equipment.iter().map(|(slot, item)| (ItemLocation::Worn(*slot), vec![item.clone()])));
        let mut world = World {
            victory_requirements: Arc::default(),
            trigger_index: None,
            hero: hero.clone(),
            current_place: start_place.clone(),
            previous_place: None,
            hp: definition.hp.into(),
            fp: definition.fp.into(),
            gold: definition.gold.into(),
            arrows: definition.arrows.into(),
            elapsed_minutes: 0,
            effects: Vec::new(),
            is_hiding: false,
            track: None,
            ended: None,
            focused_npc: None,
            items_by_location: Arc::new(items_by_location),
            npc_states: Arc::default(),
            npcs_by_place: Arc::default(),
            facts: Arc::default(),
            fired_triggers: Vec::new(),
            completed_objectives: Vec::new(),
            flag_set_minutes: BTreeMap::new(),
            counters: BTreeMap::new(),
            burned_minutes: BTreeMap::new(),
            roll_attempts: BTreeMap::new(),
            model_granted_gold: 0,
            turn_counters: TurnCounters::default(),
            adventure,
        };
        world.initialize_new_entities(0);
        world
    }

    /// Initializes the entities that `patch` adds. An entity that it replaces keeps its state.
    pub(super) fn apply_patch(&mut self, patch: AdventurePatch) {
        let previous_place_count = self.adventure.places.len();
        Arc::make_mut(&mut self.adventure).apply_patch(patch);
        self.victory_requirements = Arc::default();
        self.trigger_index = None;
        self.initialize_new_entities(previous_place_count);
    }

    pub(super) fn set_fact(&mut self, fact: &WorldFact, is_set: bool) {
        let indexed = match fact {
            WorldFact::Fired(index) => self.fired_triggers.get_mut(*index),
            WorldFact::Achieved(key) => {
                self.adventure.objectives.get_index_of(key).map(|index| &mut self.completed_objectives[index])
            }
            _ => None,
        };
        if let Some(cached_value) = indexed {
            *cached_value = is_set;
        }
        let facts = Arc::make_mut(&mut self.facts);
        if is_set {
            facts.insert(fact.clone());
        } else {
            facts.remove(fact);
        }
    }

    fn initialize_new_entities(&mut self, initialized_place_count: usize) {
        self.fired_triggers.resize(self.adventure.triggers.len(), false);
        self.completed_objectives.resize(self.adventure.objectives.len(), false);
        let items_by_location = Arc::make_mut(&mut self.items_by_location);
        let npc_states = Arc::make_mut(&mut self.npc_states);
        let mut add_items = |location, items: Vec<ItemId>| {
            if !items.is_empty() {
                items_by_location.insert(location, items);
            }
        };
        for (key, place) in self.adventure.places.iter().skip(initialized_place_count) {
            add_items(ItemLocation::Floor(key.clone()), place.items.clone());
        }
        for (key, npc) in self.adventure.people.iter().skip(npc_states.len()) {
            add_items(ItemLocation::Hands(key.clone()), npc.items.clone());
            add_items(ItemLocation::Stall(key.clone()), npc.sells.keys().cloned().collect());
            if let Some(place) = &npc.at {
                Arc::make_mut(&mut self.npcs_by_place).entry(place.clone()).or_default().push(npc_states.len());
            }
            npc_states.push(NpcState { place: npc.at.clone(), hostile: npc.hostile, ..NpcState::default() });
        }
    }

    pub fn begin_turn(&mut self) {
        self.turn_counters = TurnCounters {
            recent_success_turns: self.turn_counters.recent_success_turns.saturating_sub(1),
            ..TurnCounters::default()
        };
    }

    pub fn get_hero(&self) -> &Hero {
        &self.adventure.heroes[&self.hero]
    }

    pub fn get_victory_requirements(&self) -> &VictoryRequirements {
        self.victory_requirements.get_or_init(|| VictoryRequirements::from_adventure(&self.adventure))
    }

    pub fn get_current_place(&self) -> &Place {
        &self.adventure.places[&self.current_place]
    }

    pub fn get_npc(&self, key: &PersonId) -> &Person {
        &self.adventure.people[key]
    }

    pub fn get_item(&self, key: &ItemId) -> &Item {
        &self.adventure.items[key]
    }

    pub fn get_npc_state(&self, npc: &PersonId) -> &NpcState {
        &self.npc_states[self.adventure.people.get_index_of(npc).expect("the key must be an NPC of the adventure")]
    }

    pub fn get_clock(&self) -> TimeOfDay {
        self.adventure.clock.add_minutes(self.elapsed_minutes)
    }

    pub fn has_fact(&self, fact: &WorldFact) -> bool {
        self.facts.contains(fact)
    }

    pub fn list_facts(&self) -> impl Iterator<Item = &WorldFact> {
        self.facts.iter()
    }

    /// Returns the value of `elapsed_minutes` at which `flag` was set, or `None` if it is not set.
    pub fn get_flag_set_minute(&self, flag: &str) -> Option<u32> {
        self.flag_set_minutes.get(flag).copied().filter(|_| self.has_fact(&WorldFact::Flag(flag.into())))
    }

    pub fn get_counter(&self, counter: &str) -> i32 {
        self.counters.get(counter).copied().unwrap_or(0)
    }

    /// Hashes the state that affects progress. The clock and the route that the hero took are excluded.
    pub fn compute_state_hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.current_place, self.hp, self.gold, &self.npc_states, &self.counters).hash(&mut hasher);
        for entry in self.list_all_items() {
            entry.hash(&mut hasher);
        }
        for fact in self.list_facts().filter(|fact| !matches!(fact, WorldFact::Crossed { .. })) {
            fact.hash(&mut hasher);
        }
        for effect in &self.effects {
            effect.origin.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Returns the current value and the maximum value of `resource`.
    pub fn get_resource_value_and_max(&self, resource: Resource) -> ResourceLevel {
        const MAX_CARRIED_AMOUNT: i32 = 1_000_000;
        match resource {
            Resource::Hp => ResourceLevel { value: self.hp, max_value: self.get_hero().hp.into() },
            Resource::Fp => ResourceLevel { value: self.fp, max_value: self.get_hero().fp.into() },
            Resource::Gold => ResourceLevel { value: self.gold, max_value: MAX_CARRIED_AMOUNT },
            Resource::Arrows => ResourceLevel { value: self.arrows, max_value: MAX_CARRIED_AMOUNT },
        }
    }

    pub fn list_items_at(&self, location: &ItemLocation) -> &[ItemId] {
        self.items_by_location.get(location).map_or(&[], Vec::as_slice)
    }

    /// Lists every item in the world with its location.
    pub fn list_all_items(&self) -> impl Iterator<Item = (&ItemLocation, &ItemId)> {
        self.items_by_location.iter().flat_map(|(location, items)| items.iter().map(move |item| (location, item)))
    }

    /// Lists the items in the pack, then the equipped items.
    pub fn list_hero_items(&self) -> impl Iterator<Item = (&ItemLocation, &ItemId)> {
        self.list_all_items().take_while(|(location, _)| location.is_with_hero())
    }

    pub fn find_carried_item_location(&self, item: &ItemId) -> Option<ItemLocation> {
        self.list_hero_items().find(|(_, key)| *key == item).map(|(location, _)| location.clone())
    }

    pub fn get_equipped_item(&self, slot: Slot) -> Option<&ItemId> {
        self.list_items_at(&ItemLocation::Worn(slot)).first()
    }

    pub fn list_pack_items(&self, heavy: bool) -> impl Iterator<Item = &ItemId> {
        self.list_items_at(&ItemLocation::Pack).iter().filter(move |item| self.get_item(item).heavy == heavy)
    }

    pub fn has_pack_capacity_for(&self, item: &ItemId) -> bool {
        let heavy = self.get_item(item).heavy;
        self.get_item(item).arrows.is_some()
            || self.list_pack_items(heavy).count() < self.get_hero().get_pack_capacity(heavy)
    }

    pub fn get_equipped_weapon(&self) -> Option<&Item> {
        let hands = [Slot::RightHand, Slot::LeftHand].into_iter().filter_map(|slot| self.get_equipped_item(slot));
        hands.map(|key| self.get_item(key)).find(|item| item.weapon.is_some())
    }

    pub fn is_effect_active(&self, origin: &EffectOrigin) -> bool {
        self.effects.iter().any(|effect| effect.origin == *origin)
    }

    /// Returns the effect's name in the state JSON.
    pub fn get_effect_state_json_name(&self, origin: &EffectOrigin) -> String {
        match origin {
            EffectOrigin::Spell(spell) => self.adventure.spells[spell].effect.clone().unwrap_or_default(),
            EffectOrigin::Light(item) => format!("LIGHT_{}", item.to_uppercase()),
            EffectOrigin::Affliction(affliction) => affliction.to_uppercase(),
        }
    }

    pub fn get_effect_name(&self, origin: &EffectOrigin) -> &str {
        match origin {
            EffectOrigin::Spell(spell) => &self.adventure.spells[spell].name,
            EffectOrigin::Light(item) => &self.get_item(item).name,
            EffectOrigin::Affliction(affliction) => &self.adventure.afflictions[affliction].name,
        }
    }

    /// Returns the remaining fuel of the light `item`.
    pub fn get_remaining_fuel_minutes(&self, item: &ItemId) -> u32 {
        u32::from(self.get_item(item).light.unwrap_or(0))
            .saturating_sub(self.burned_minutes.get(item).copied().unwrap_or(0))
    }
}
