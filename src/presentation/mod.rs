//! View models: what the page and the terminal show of a game. Screens get them from a [`PlayerView`].

pub mod achievements;
pub mod action_chips;
pub mod character_sheet;
pub mod known_places;
pub mod map_model;
mod markdown;
mod player_view;
pub mod roll_summary;
pub mod turn_report;
pub mod turn_view;

pub use markdown::render_story_as_markdown;
pub use player_view::{NoteView, PlayerView};
