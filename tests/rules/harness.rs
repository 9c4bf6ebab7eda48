//! Runs the fixture adventure with fixed dice. Wire objects are written with single quotes, to avoid escapes.

use std::sync::Arc;

use rushlight::adventure;
use rushlight::game::{Game, Setup};
use rushlight::gm::{GameMaster, GameMasterMode, build_state_with_results};
use rushlight::id::PlaceId;
use rushlight::protocol::CommandBatch;
use rushlight::rules::{self, BatchResult, CommandSource, Dice, Event, ItemLocation, Roll, World, WorldFact};
use serde_json::Value;

pub const SALT_MILL: &str = include_str!("../fixtures/salt-mill.toml");

pub struct TestGame {
    pub world: World,
    pub last_result: BatchResult,
    dice: FixedDice,
}

/// Fixed faces by roll key prefix, such as `"hit=1 wound:raider=5"`. Any other d20 rolls 20. Any other die rolls 1, so
/// foes pass their morale checks.
struct FixedDice(String);

impl Dice for FixedDice {
    fn roll_die(&self, key: &str, _: u32, sides: u32) -> u32 {
        let mut faces = self.0.split_whitespace().filter_map(|face| face.split_once('='));
        match faces.find(|(prefix, _)| key.starts_with(prefix) && !key.contains('#')) {
            Some((_, face)) => face.parse().unwrap(),
            None if sides == 20 => 20,
            None => 1,
        }
    }
}

/// Creates a `GameMaster`, for tests of response parsing, narration and undo.
pub fn create_game_master(adventure: &str, seed: u64, at: Option<&str>) -> GameMaster {
    let setup = Setup { adventure: adventure.into(), seed, at: at.map(PlaceId::from), ..Setup::default() };
    GameMaster::new(Game::new(setup).unwrap(), GameMasterMode::Builtin, false)
}

pub fn parse_json(text: &str) -> Value {
    serde_json::from_str(&text.replace('\'', "\"")).unwrap()
}

impl TestGame {
    pub fn start_at(place: &str) -> TestGame {
        TestGame::start_with("", place)
    }

    /// Starts the fixture adventure with `extra_toml` appended.
    pub fn start_with(extra_toml: &str, place: &str) -> TestGame {
        let adventure =
            adventure::load_adventure(&format!("{SALT_MILL}\n{extra_toml}")).unwrap_or_else(|error| panic!("{error}"));
        let (world, dice) = (World::new(Arc::new(adventure), &"scout".into(), &place.into()), FixedDice(String::new()));
        let start_result = rules::preview_game_start(&world, &dice);
        let mut game = TestGame { world, last_result: BatchResult::default(), dice };
        game.apply_result(start_result);
        game
    }

    pub fn set_dice(&mut self, faces: &str) -> &mut TestGame {
        self.dice = FixedDice(faces.into());
        self
    }

    /// Submits `object` from the model in a new turn, and asserts that nothing is refused.
    #[track_caller]
    pub fn run_model(&mut self, object: &str) -> &mut TestGame {
        self.try_model(object).assert_accepted()
    }

    #[track_caller]
    pub fn run_player(&mut self, object: &str) -> &mut TestGame {
        self.try_player(object).assert_accepted()
    }

    pub fn try_model(&mut self, object: &str) -> &mut TestGame {
        self.world.begin_turn();
        self.try_next_phase(object)
    }

    pub fn try_player(&mut self, object: &str) -> &mut TestGame {
        self.world.begin_turn();
        self.submit_object(object, |_| CommandSource::Player)
    }

    /// Submits another object from the model in the current turn.
    pub fn try_next_phase(&mut self, object: &str) -> &mut TestGame {
        self.submit_object(object, |minutes| CommandSource::Model { minutes, player_asked_to_equip: false })
    }

    /// Submits `object` from the model in a new turn, and asserts that it is refused.
    #[track_caller]
    pub fn assert_model_refused(&mut self, object: &str, expected_text: &str) -> &mut TestGame {
        self.try_model(object).assert_refused(expected_text)
    }

    /// Asserts that the last batch has no events and exactly one refusal, whose text contains `expected_text`.
    #[track_caller]
    pub fn assert_refused(&mut self, expected_text: &str) -> &mut TestGame {
        let BatchResult { refused, events, .. } = &self.last_result;
        assert!(
            matches!(&refused[..], [refusal] if refusal.reason.contains(expected_text)),
            "expected one refusal containing `{expected_text}`, got  {:?}",
            self.last_result
        );
        assert_eq!(events, &[]);
        self
    }

    /// Returns the field `name` of the state JSON.
    pub fn get_field(&self, name: &str) -> Value {
        build_state_with_results(&self.world, [&self.last_result]).remove(name).unwrap_or_default()
    }

    /// Formats each roll of the last batch, as in `"hit 20+2 v 12"`.
    pub fn format_rolls(&self) -> Vec<String> {
        let format_roll = |roll: &Roll| {
            let modifiers: String = roll.modifiers.iter().map(|modifier| format!("{:+}", modifier.amount)).collect();
            format!("{} {}{modifiers} v {}", roll.step.get_name(), roll.face, roll.against)
        };
        self.list_rolls().map(format_roll).collect()
    }

    /// Returns the amount of the first roll's modifier `label`, or 0 if it has none.
    pub fn get_modifier(&self, label: &str) -> i32 {
        let modifiers = &self.list_rolls().next().expect("the last batch must have a roll").modifiers;
        modifiers.iter().find(|modifier| modifier.label == label).map_or(0, |modifier| modifier.amount)
    }

    pub fn has_item(&self, item: &str) -> bool {
        self.world.find_carried_item_location(&item.into()).is_some()
    }

    pub fn is_on_floor(&self, item: &str) -> bool {
        self.world.list_items_at(&ItemLocation::Floor(self.world.current_place.clone())).iter().any(|key| key == item)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.world.has_fact(&WorldFact::Flag(flag.into()))
    }

    fn list_rolls(&self) -> impl Iterator<Item = &Roll> {
        self.last_result
            .events
            .iter()
            .filter_map(|event| if let Event::Rolled(roll) = event { Some(roll) } else { None })
    }

    #[track_caller]
    fn assert_accepted(&mut self) -> &mut TestGame {
        assert_eq!(self.last_result.refused, []);
        self
    }

    fn submit_object(&mut self, object: &str, source: impl Fn(u32) -> CommandSource) -> &mut TestGame {
        let (batch, parse_errors) = CommandBatch::parse_wire_object(parse_json(object).as_object().unwrap());
        self.apply_result(rules::preview_batch(
            &self.world,
            source(batch.minutes.unwrap_or(0)),
            &batch,
            &parse_errors,
            &self.dice,
        ));
        self
    }

    fn apply_result(&mut self, batch_result: BatchResult) {
        for event in &batch_result.events {
            rules::apply_event(&mut self.world, event);
        }
        self.last_result = batch_result;
    }
}
