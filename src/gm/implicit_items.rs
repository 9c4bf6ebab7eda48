//! Items that exist only as a mention in the narration. Taking one either creates it or is refused within the story.

use crate::adventure::ImprovisationPolicy;
use crate::game::Game;
use crate::narration::PassageKind;
use crate::parser::{self, Intent, ObjectRequest};
use crate::protocol::{Command, CommandBatch, EntityKind};
use crate::rules::entity_matcher::{EntityNames, MatchTier, Tolerance, matches_name};
use crate::rules::is_valid_prop_name;
use crate::rules::name_resolution::resolve_command_names;
use crate::text::sentences::split_sentences;
use crate::text::{
    collapse_whitespace, has_quotation_marks, is_phrase_in_list, split_lowercase_words, strip_leading_article,
};

/// The nouns that count as portable when no model decides.
const PORTABLE_NOUNS: &str = "acorn|apple|ash|badge|bead|bell|berry|biscuit|blanket|bolt|bone|book|boot|bottle|bowl|\
    bracelet|branch|bread|brick|broom|brush|bucket|buckle|button|cable|can|candle|cap|card|chalk|chip|cloth|coal|\
    comb|cord|cork|cup|die|doll|egg|feather|fern|fish|flag|flask|flower|fork|fruit|glass|glove|grass|gravel|\
    handkerchief|hat|herb|hook|horn|horseshoe|jar|jug|kettle|ladle|leaf|leaves|ledger|loaf|letter|map|marble|mask|\
    match|moss|mug|mushroom|nail|napkin|needle|net|newspaper|note|notice|nut|page|pan|paper|pebble|peg|pen|pencil|\
    photograph|pin|pipe|plate|poster|pot|quill|rag|reed|ribbon|rivet|rock|root|rope|rose|sack|sand|scarf|scrap|screw|\
    scroll|seaweed|seed|shard|shell|shoe|skull|slate|sock|splinter|spoon|stick|stone|straw|string|tag|tankard|teeth|\
    thimble|thread|ticket|tile|tin|tooth|toy|twig|twine|weed|whistle|wire|wool|wrapper";

struct ItemMention {
    name: String,
    sentence: String,
}

/// The intents for an `input` that takes or examines an object which only the narration mentions.
pub(super) fn resolve_implicit_item_intents(game: &Game, input: &str) -> Option<Vec<Intent>> {
    let ObjectRequest { is_take, object_words } = parser::parse_take_or_look_request(input)?;
    let head_noun = std::slice::from_ref(object_words.last()?);
    let has_matching_name =
        |npc: &EntityNames| npc.matches_words(head_noun, MatchTier::ContainsHeadNoun, Tolerance::Exact);
    let world = game.get_world();
    let ItemMention { name, sentence } = find_item_mention(game, &object_words)?;
    if world.list_known_npcs().iter().any(has_matching_name) {
        return None;
    }
    let noun = name.rsplit(' ').next()?;
    let is_portable = is_phrase_in_list(PORTABLE_NOUNS, noun)
        || noun.strip_suffix('s').is_some_and(|singular| is_phrase_in_list(PORTABLE_NOUNS, singular));
    let can_create =
        is_portable && is_valid_prop_name(&name) && world.adventure.improvise == ImprovisationPolicy::Anything;
    let intent = if !is_take {
        Intent::Refusal(format!("{sentence} A closer look adds nothing to that."))
    } else if can_create {
        CommandBatch {
            commands: vec![build_create_prop_item_command(&name), Command::Take(name.into())],
            minutes: None,
        }
        .into()
    } else {
        Intent::Refusal(format!("You think better of it, and leave the {name} be."))
    };
    Some(vec![intent])
}

/// Prepends a command to `batch` that creates the unknown item that it takes, if `prose` or this place's narration
/// mentions it.
pub(super) fn prepend_implicit_item_creation(game: &Game, prose: &str, batch: &mut CommandBatch) {
    let world = game.get_world();
    let find_unknown_item = |command: &Command| match resolve_command_names(world, command) {
        Command::Take(name) | Command::Carry(name) => {
            Some(name).filter(|name| !world.adventure.items.contains_key(name))
        }
        _ => None,
    };
    let has_create_command = batch.commands.iter().any(|command| matches!(command, Command::Improvise { .. }));
    let Some(name) = batch.commands.iter().find_map(find_unknown_item).filter(|_| !has_create_command) else { return };
    let object_words = split_lowercase_words(strip_leading_article(&name));
    let is_full_name = |mentioned_name: String| mentioned_name == object_words.join(" ");
    let is_mentioned = find_item_mention(game, &object_words).is_some_and(|mention| is_full_name(mention.name))
        || extract_name_words_in_text(prose, &object_words).is_some_and(is_full_name);
    let is_existing_entity = world.list_known_scenery().iter().chain(&world.list_known_npcs()).any(|entity| {
        matches_name(&object_words, &split_lowercase_words(&entity.key), MatchTier::Equal, Tolerance::Exact)
    });
    if is_mentioned
        && !is_existing_entity
        && is_valid_prop_name(&name)
        && world.adventure.improvise != ImprovisationPolicy::Nothing
    {
        batch.commands.insert(0, build_create_prop_item_command(&name.to_lowercase()));
    }
}

fn build_create_prop_item_command(name: &str) -> Command {
    Command::Improvise { what: EntityKind::Item, name: name.into(), sort: "prop".into(), look: String::new() }
}

/// Searches the place's description, then the narration since the hero arrived, newest passage first.
fn find_item_mention(game: &Game, object_words: &[String]) -> Option<ItemMention> {
    let world = game.get_world();
    let passages = game.get_recent_searchable_turns().iter().rev().flat_map(|turn| turn.iter_visible_passages().rev());
    let passages_here = passages.take_while(|passage| passage.voice != PassageKind::Heading);
    let prose_texts = passages_here
        .filter(|passage| matches!(passage.voice, PassageKind::Fixed | PassageKind::Model))
        .map(|passage| passage.text.as_str());
    let texts =
        [world.get_current_place().text.as_str()].into_iter().chain(prose_texts).filter(|_| world.has_light_to_see());
    // An item that is mentioned in dialogue may be somewhere else.
    let mut sentences = texts.flat_map(split_sentences).filter(|sentence| !has_quotation_marks(sentence));
    sentences.find_map(|sentence| {
        Some(ItemMention {
            name: extract_name_words_in_text(sentence, object_words)?,
            sentence: collapse_whitespace(sentence),
        })
    })
}

/// The words of `object_words` that occur in `text`, or `None` if the last one does not.
fn extract_name_words_in_text(text: &str, object_words: &[String]) -> Option<String> {
    let text_words = split_lowercase_words(text);
    let is_in_text = |word: &&String| text_words.iter().any(|text_word| Tolerance::Plural.is_match(text_word, word));
    object_words.last().filter(is_in_text)?;
    Some(object_words.iter().filter(is_in_text).map(String::as_str).collect::<Vec<_>>().join(" "))
}
