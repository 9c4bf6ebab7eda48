//! Interprets what the hero says to NPCs: who the listener is, and which topic is raised.

use super::clause::Clause;
use super::intent::Intent;
use super::lexicon::{GREETINGS, is_filler_word, is_likely_typo_of};
use super::mention::Mention;
use super::sample_questions;
use crate::id::{PersonId, TopicId};
use crate::protocol::Command;
use crate::rules::World;
use crate::rules::entity_matcher::{MatchTier, Tolerance, is_plural_of, matches_name};
use crate::text::{
    contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list, split_lowercase_words,
};

/// The topic of a `Talk` command that matches none of the NPC's authored topics.
const UNKNOWN_TOPIC: &str = "something else";

/// Interprets a clause with a verb such as "ask", "tell" or "greet".
pub fn interpret_talk(world: &World, clause: &mut Clause) -> Option<Command> {
    let words = clause.words.clone();
    let topic_index =
        find_first_phrase_word_index("about|regarding|of|if|whether|that|what|where|who|why|how|when|which", &words);
    // Only a first mention that precedes the topic can be the listener. The others are part of the topic.
    let listener_range = (clause.mentions.first())
        .map(|mention| mention.word_range.clone())
        .filter(|range| topic_index.is_none_or(|index| range.start < index));
    let topic_mentions: Vec<Mention> =
        clause.mentions.extract_if(.., |mention| Some(&mention.word_range) != listener_range.as_ref()).collect();
    let mut listener = clause.consume_entity::<PersonId>();
    // In "show the ring to the guard", the listener follows the topic.
    let is_show = clause.verb_phrase == "show";
    if listener.is_none() && is_show {
        clause.mentions.extend(topic_mentions);
        listener = clause.consume_entity::<PersonId>();
    }
    // An unknown word before the topic probably names a listener who is not here.
    if listener.is_none()
        && let Some(topic_index) = topic_index
        && clause.find_first_unconsumed_word_index().is_some_and(|index| index < topic_index)
    {
        return None;
    }
    let topic_words = match listener_range {
        _ if listener.is_none() || is_show => &words[..],
        // In "say goodbye to her", the topic precedes the listener.
        Some(range) if range.end == words.len() => &words[..range.start],
        Some(range) => &words[range.end..],
        None => &words[..],
    };
    // These verbs are dialogue only in a request for a name, such as "get her name".
    if clause.has_verb_in("get|learn|find out") && !contains_phrase("name", &words) {
        return None;
    }
    // Only these verbs take a free-text topic. "Ask her to come" may be persuasion, and "tell him that…" deception.
    if clause.has_verb_in("ask|question|inquire|enquire|talk|speak|chat|consult") {
        clause.consume_words_from_phrase_onward("about|regarding|of|if|whether|what|where|who|why|how|when|which");
    }
    clause.consume_phrases(GREETINGS);
    let is_name_topic = topic_words.iter().find(|word| !is_filler_word(word)).is_some_and(|word| word == "name")
        && !contains_phrase("name of|my name", topic_words);
    if is_name_request(&words) || (listener.is_some() && is_name_topic) {
        clause.consume_phrases("name|names|is|called");
        return create_reveal_npc_name_command(world, listener);
    }
    let allows_default_listener =
        topic_index.is_some() || clause.is_fully_consumed() || clause.has_verb_in("give me|gimme|say|tell");
    if listener.is_none() && allows_default_listener {
        listener = choose_listener(world, topic_words, false);
    }
    Some(create_talk_command(world, listener?, topic_words))
}

/// Interprets `words` as direct speech to `listener`, or to the most likely listener if that is `None`.
pub fn interpret_direct_speech(world: &World, listener: Option<PersonId>, words: &[String]) -> Option<Command> {
    if is_name_request(words) {
        return create_reveal_npc_name_command(world, listener);
    }
    let focused_npc = world.focused_npc.clone().filter(|npc| world.is_npc_present(npc));
    let listener = listener.or(focused_npc).or_else(|| choose_listener(world, words, false))?;
    Some(create_talk_command(world, listener, words))
}

/// Returns the present NPC that `words` addresses directly, as in "Evening, guard."
pub fn find_addressee(world: &World, words: &[String]) -> Option<PersonId> {
    let mut clause = Clause::from_words(world, words);
    clause.mentions.retain(|mention| {
        let previous_word = words[..mention.word_range.start].last();
        !mention.is_pronoun && !previous_word.is_some_and(|word| is_phrase_in_list("the|that|a|an|about", word))
    });
    clause.consume_present_npc(world)
}

/// Returns a `Talk` intent with no authored topic, for the most likely listener.
pub fn create_unknown_topic_talk_intent(world: &World) -> Option<Intent> {
    let listener = choose_listener(world, &[], false)?;
    Some(Command::Talk { person: listener, topic: Some(UNKNOWN_TOPIC.into()) }.into())
}

/// Returns whether `text`, which has no quotation marks, is direct speech rather than a description of an action.
pub fn is_unquoted_speech(text: &str, words: &[String]) -> bool {
    const SPEECH_OPENERS: &str = "please|sorry|thanks|thank|goodbye|bye|farewell|yes|no|dont|let me|its|thats|\
        can i have|may i have|could i have";
    let is_exclamation = text.ends_with('!') && words.first().is_some_and(|word| word != "i");
    contains_phrase("you|your|youre|yours|youll", words)
        || count_leading_phrase_words(SPEECH_OPENERS, words).is_some()
        || count_leading_phrase_words(GREETINGS, words).is_some()
        || is_exclamation
}

/// Returns false for a `Talk` command with no topic or an unknown topic, and true for any other command.
pub fn has_authored_answer(command: &Command) -> bool {
    !matches!(command, Command::Talk { topic, .. } if topic.as_deref().is_none_or(|topic| topic == UNKNOWN_TOPIC))
}

fn is_name_request(words: &[String]) -> bool {
    const NAME_REQUESTS: &str = "your name|his name|her name|their name|its name|thy name|you have a name|\
        you got a name|got a name|whose name|who are you|who might you be|who you are|who he is|who she is|\
        who they are|who am i speaking|who am i talking|who am i addressing|who am i buying|who am i drinking|\
        keep calling you|been introduced|and youd be|and you would be|who do i have|whom do i have|to whom|call you|\
        you called|you go by|he goes by|she goes by|he is called|she is called|hes called|shes called|\
        introduce yourself|introduce himself|introduce herself|you christened|christen you|and you are|and yours|\
        name of yours|your surname";
    if contains_phrase("call me|my name|the names|im called", words)
        && words.ends_with(&split_lowercase_words("and you"))
    {
        return true;
    }
    let Some(index) = find_first_phrase_word_index(NAME_REQUESTS, words) else { return false };
    // "Who are you calling?" is a different question.
    let is_other_question = words[index..].starts_with(&split_lowercase_words("who are you"))
        && words.get(index + 3).is_some_and(|next| next.ends_with("ing"));
    let is_negated =
        contains_phrase("dont have to|dont need|dont care|dont want|no need|wont ask|neednt", &words[..index]);
    !is_other_question && !is_negated
}

fn create_reveal_npc_name_command(world: &World, listener: Option<PersonId>) -> Option<Command> {
    listener.or_else(|| choose_listener(world, &[], true)).map(Command::Reveal)
}

fn create_talk_command(world: &World, listener: PersonId, words: &[String]) -> Command {
    // A question about stock is treated as a greeting, because a trader's greeting includes the price list.
    let is_stock_question = !world.get_npc(&listener).sells.is_empty()
        && contains_phrase("sale|sell|selling|wares|stock|prices|have you got|do you have", words);
    let is_greeting =
        is_stock_question || contains_phrase(GREETINGS, words) || words.iter().all(|word| is_filler_word(word));
    let topic =
        find_matching_dialogue_topic(world, &listener, words).or_else(|| (!is_greeting).then(|| UNKNOWN_TOPIC.into()));
    Command::Talk { person: listener, topic }
}

/// Chooses a present NPC. Prefers one with a topic in `words`, then one whose name is unknown if `prefer_unnamed` is
/// set, then the focused NPC.
fn choose_listener(world: &World, words: &[String], prefer_unnamed: bool) -> Option<PersonId> {
    let listener = world.list_present_npcs().min_by_key(|npc| {
        (
            find_matching_dialogue_topic(world, npc, words).is_none(),
            prefer_unnamed && world.get_known_npc_name(npc).is_some(),
            world.focused_npc.as_ref() != Some(*npc),
        )
    });
    listener.cloned()
}

/// Returns the topic of `npc` that has a name in `words`. Prefers the longest name, then a topic's first two names (its
/// key and label), then the earliest topic.
fn find_matching_dialogue_topic(world: &World, npc: &PersonId, words: &[String]) -> Option<TopicId> {
    if world.get_npc(npc).imported {
        return sample_questions::find_topic(world, npc, words);
    }
    let mut best_rank = None;
    let mut best_key = None;
    for topic in world.list_known_topics(npc) {
        for (index, name) in topic.names.iter().enumerate() {
            let name = tokenize_topic_name(name);
            let rank = Some((name.len(), index < 2));
            if rank > best_rank
                && matches_name(words, &name, MatchTier::ContainsAllWords, Tolerance::Custom(is_plural_or_typo))
            {
                best_rank = rank;
                best_key = Some(topic.key.as_str().into());
            }
        }
    }
    best_key
}

/// Tokenizes `name` without its filler words. If it has only filler words, as "another way" does, only articles are
/// removed.
fn tokenize_topic_name(name: &str) -> Vec<String> {
    let mut words = split_lowercase_words(name);
    if words.iter().all(|word| is_filler_word(word)) {
        words.retain(|word| !is_phrase_in_list("the|a|an", word));
    } else {
        words.retain(|word| !is_filler_word(word));
    }
    words
}

fn is_plural_or_typo(word: &str, name_word: &str) -> bool {
    word == name_word
        || is_plural_of(word, name_word)
        || is_plural_of(name_word, word)
        || is_likely_typo_of(word, name_word)
}
