//! Which actions are offered as buttons, in what order, and with what labels.

use super::PlayerView;
use super::character_sheet::Tag;
use crate::actions::{self, Action};
use crate::game::Choice;
use crate::id::EntityId;
use crate::protocol::{Command, CommandBatch};
use crate::rules::World;
use crate::sort::Sort;
use crate::text::capitalize_first_letter;

/// The target for exits plus other suggestions. Every exit and at least three others are shown regardless.
const MAX_SUGGESTED_CHIP_COUNT: usize = 7;
/// Up to this many take actions are shown in addition to the other suggestions.
const MAX_TAKE_CHIP_COUNT: usize = 3;

/// A button in the row above the input field.
pub enum Chip {
    /// One reading of an ambiguous input: its label and its commands.
    Interpretation(String, Vec<CommandBatch>),
    Action(ActionButton),
    /// Focuses the items that are for sale here.
    Shop(Vec<EntityId>),
    Back,
    More,
}

pub struct ActionButton {
    pub command: Command,
    pub icon_name: &'static str,
    pub label: String,
    /// The price or the probability of success.
    pub note: Option<String>,
}

pub struct ActionGroup {
    /// The name of an NPC or the place, "Take" or "Buy".
    pub title: String,
    pub buttons: Vec<ActionButton>,
}

#[derive(Default)]
pub struct ActionMenu {
    pub groups: Vec<ActionGroup>,
    /// The entities whose actions are in no group.
    pub entities: Vec<Tag>,
}

impl PlayerView<'_> {
    /// The actions on `focused_entities`, or the suggestions if that is empty.
    pub fn list_action_chips(self, focused_entities: &[EntityId]) -> Vec<Chip> {
        let world = self.get_world();
        let mut actions = actions::list_available_actions(world);
        if focused_entities.is_empty() {
            return build_suggested_action_chips(self, actions);
        }
        actions.retain(|action| action.entities.iter().any(|key| focused_entities.contains(key)));
        actions.sort_stable_by_key(|action| {
            (
                !focused_entities.contains(&action.entities[0]),
                !action.is_suggested,
                !matches!(action.command, Command::Look(_)),
            )
        });
        [Chip::Back]
            .into_iter()
            .chain(actions.iter().map(|action| Chip::Action(create_action_button(world, action))))
            .collect()
    }

    pub fn build_action_menu(self) -> ActionMenu {
        let world = self.get_world();
        let mut menu = ActionMenu::default();
        for action in actions::list_available_actions(world) {
            let title = match action.entities.first() {
                _ if is_take_action(&action) => "Take".into(),
                _ if matches!(action.command, Command::Buy(_)) => "Buy".into(),
                Some(key) if let Some(person) = world.find_present_npc_id(key) => world.get_display_name(person),
                Some(key) if !is_move_action(&action) && !matches!(action.command, Command::Do(_)) => {
                    if !menu.entities.iter().any(|tag| tag.key.as_ref() == Some(key)) {
                        let name = actions::format_entity_noun_phrase(world, key).replacen("the ", "", 1);
                        menu.entities.push(Tag { name, key: Some(key.clone()), ..Tag::default() });
                    }
                    continue;
                }
                _ => world.get_current_place().name.clone(),
            };
            let button = create_action_button(world, &action);
            match menu.groups.iter_mut().find(|group| group.title == title) {
                Some(group) => group.buttons.push(button),
                None => menu.groups.push(ActionGroup { title, buttons: vec![button] }),
            }
        }
        menu
    }
}

/// Take actions and the shop are ordered before topics, which would otherwise fill a phone's row.
fn build_suggested_action_chips(view: PlayerView, mut actions: Vec<Action>) -> Vec<Chip> {
    let (world, choices) = (view.get_world(), &view.game.get_latest_turn().choices);
    let get_item_on_sale =
        |action: &Action| if let Command::Buy(item) = &action.command { Some(EntityId::from(item)) } else { None };
    let item_keys: Vec<EntityId> = actions.iter().filter_map(get_item_on_sale).collect();
    let is_a_choice = |action: &Action| choices.iter().any(|choice| choice.orders == [action.command.clone().into()]);
    actions.retain(|action| action.is_suggested && !is_a_choice(action));

    let exit_count = actions.iter().filter(|action| is_move_action(action)).count();
    let max_other_count = MAX_SUGGESTED_CHIP_COUNT.saturating_sub(exit_count).max(3);
    let first_topic = actions.iter().position(|action| matches!(action.command, Command::Talk { topic: Some(_), .. }));
    let (mut early_chips, mut late_chips, mut take_count, mut other_count) = (Vec::new(), Vec::new(), 0, 0);
    for (index, action) in actions.iter().enumerate() {
        if is_take_action(action) && take_count < MAX_TAKE_CHIP_COUNT {
            take_count += 1;
            early_chips.push(Chip::Action(create_action_button(world, action)));
        } else if is_move_action(action) || other_count < max_other_count {
            if !is_move_action(action) {
                other_count += 1;
            }
            let is_late = is_move_action(action) || first_topic.is_some_and(|first_topic| index >= first_topic);
            let chips = if is_late { &mut late_chips } else { &mut early_chips };
            chips.push(Chip::Action(create_action_button(world, action)));
        }
    }

    let create_choice_chip = |choice: &Choice| {
        Chip::Interpretation(capitalize_first_letter(&view.describe_batches(&choice.orders)), choice.orders.clone())
    };
    let mut chips: Vec<Chip> = choices.iter().map(create_choice_chip).collect();
    chips.append(&mut early_chips);
    if !item_keys.is_empty() && world.list_present_hostile_npcs().next().is_none() {
        chips.push(Chip::Shop(item_keys));
    }
    chips.append(&mut late_chips);
    chips.push(Chip::More);
    chips
}

fn is_take_action(action: &Action) -> bool {
    matches!(action.command, Command::Take(_) | Command::Carry(_))
}

fn is_move_action(action: &Action) -> bool {
    matches!(action.command, Command::Move(_))
}

fn create_action_button(world: &World, action: &Action) -> ActionButton {
    ActionButton {
        command: action.command.clone(),
        icon_name: actions::get_command_icon_name(&action.command),
        label: format_short_label(world, action),
        note: action.format_annotation(world),
    }
}

/// Omits articles, and the NPC's name if only one is present, to save space.
fn format_short_label(world: &World, action: &Action) -> String {
    let label = match &action.command {
        Command::Talk { person, topic: Some(_) } if world.list_present_npcs().count() == 1 => {
            action.label.replacen(&format!(" {}", world.get_display_name(person)), "", 1)
        }
        Command::Talk { topic: Some(_), .. } | Command::Do(_) => action.label.clone(),
        _ => action.label.replace(" the ", " "),
    };
    capitalize_first_letter(&label)
}
