//! The actions that the player can take now, with their labels and autocompletion.

mod autocomplete;
mod available;
mod command_properties;
mod labels;

pub use autocomplete::complete_input;
pub use available::{Action, explain_why_entity_has_no_action, list_actions_for_entities, list_available_actions};
pub use command_properties::{
    describe_batches, format_batch_label, format_command_label, get_action_category, get_command_icon_name,
    get_direct_object, needs_confirmation,
};
pub use labels::{format_entity_noun_phrase, format_topic_label};
