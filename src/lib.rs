//! Rushlight: an AI game master that runs in a browser tab. The engine is the referee; the model is the voice.
//!
//! Imports point down this list only:
//!
//! | module | job |
//! |---|---|
//! | `web` | the page: the only code that touches fetch and localStorage (wasm only) |
//! | `cli` | `serve`, `play`, `check` and `import` (native only) |
//! | [`authoring`] | checks and imports, which the page runs in a worker |
//! | [`gm`] | the session: one turn from input to narration, with its prompts and the validation of responses |
//! | [`presentation`] | view models for the page and the terminal |
//! | [`save`] | saved games and drafts, over any key-value store |
//! | [`game`] | the record of turns, and its replay |
//! | [`narration`] | the built-in narrator's templates |
//! | [`parser`] | the player's text to commands |
//! | [`actions`] | the available actions and their labels |
//! | [`proxy`] | the policy of `/api/chat`, shared by `serve` and the Cloudflare Worker |
//! | [`llm`] | requests to a model, and its response bytes as text |
//! | [`import`] | character cards, lorebooks and dungeon maps to adventures |
//! | [`worldgen`] | generates open worlds from a seed |
//! | [`solver`] | proves that an adventure can be won, by playing the rules |
//! | [`rules`] | the world, and what commands do to it |
//! | [`adventure`] | the adventure file format |
//! | [`protocol`] | commands and results in their wire form |
//! | [`text`] | tokenizing, phrase lists, spelling and formatting |
//! | [`graph_search`] | breadth-first and best-first search |
//! | [`sort`] | sorting |
//! | [`id`] | the identifier types of an adventure's entries |
//!
//! Everything below `web` and `cli` is free of I/O and clocks. The rules use integers and ordered maps only, so native and
//! wasm give the same game.

pub mod actions;
pub mod adventure;
pub mod authoring;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod game;
pub mod gm;
pub mod graph_search;
pub mod id;
pub mod import;
pub mod llm;
pub mod narration;
pub mod parser;
pub mod presentation;
pub mod protocol;
pub mod proxy;
pub mod rules;
pub mod save;
pub mod solver;
pub mod sort;
pub mod text;
#[cfg(target_arch = "wasm32")]
pub mod web;
pub mod worldgen;
