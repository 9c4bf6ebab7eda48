//! The parser's word lists, and predicates on single words. Phrases are separated by `|`. Entity names come from the
//! world, and verbs are in `verbs`.

use super::numbers::NUMBERS_BELOW_TWENTY;
use super::verbs::VERBS;
use crate::protocol::Skill;
use crate::sort::Sort;
use crate::text::{
    contains_phrase, count_leading_phrase_words, find_first_phrase_word_index, is_phrase_in_list,
    is_within_typo_distance, split_lowercase_words,
};

/// Second words of a verb phrase that may follow the object: "pick the key up".
pub const PARTICLES: &str = "up|down|on|off|out|away|open|back|in|over|through|alight|ablaze|lit|going|burning";

/// Phrases that may precede the verb without changing the command, such as "I" and "try to".
pub const LEAD_INS: &str = "gm|dm|i|ill|id|im|we|well|lets|let me|let us|am|will|shall|would|like to|love to|want to|\
    wish to|intend to|plan to|choose to|wanna|going to|gonna|try to|try and|attempt to|decide to|proceed to|start to|\
    begin to|go to|go ahead and|think|guess|can i|could i|may i|time to|need to|have to|had better|better|ok|okay|\
    alright|all right|right|so|now|next|first|then|just|please|also|finally|fine|yes|yeah|sure|um|uh|hmm|oh|and|but|\
    try|do|can we|have a go at|take a crack at|attempt|keep|keep on|continue to";

/// Words that do not affect the command, and so never need to be consumed.
pub const FILLER_WORDS: &str = "the|a|an|my|our|this|that|these|those|some|own|please|now|again|here|there|myself|closely|\
    more|bit|little|while|too|one|of|and|check|roll|spell|way|first|as|well|instead|ahead|right|straight|closer|\
    around|about|round|for|back|over|away|off|up|down|out|in|inside|outside|on|onto|at|to|toward|towards|into|\
    through|with|using|from|by|via|across|along|past|behind|under|beside|near|upon|against|floor|ground|pack|bag|\
    pocket|backpack|self|me|hard|open|another|second|lol|lmao|haha|then|pls|plz|thanks|his|her|their|its";

/// A mention after one of these words may be a location or a tool, which the command need not consume.
pub const PREPOSITIONS: &str = "with|using|from|by|via|on|onto|in|into|at|beside|near|under|behind|against|off|to|\
    through|over|for|of|past|toward|towards";

pub const NEGATIONS: &str = "not|dont|never|wont|cant|cannot|no|without|refuse|shouldnt|wouldnt|didnt|doesnt|isnt|nor|\
    neither|resist|avoid|rather than|instead of|decide against|think better|forget the|forget about|refrain";

/// Phrases that mark an action as imagined, past or postponed, so that it is not executed.
pub const HYPOTHETICAL_MARKERS: &str = "if|suppose|imagine|wish i|wish there|wish we|had i|were i|was going to|was about to|\
    consider|considering|think about|thinking about|think of|thinking of|wonder|might|maybe|someday|after ive|\
    remind me to|not yet|later|tomorrow|i once|yesterday|used to|tempted|almost|nearly|dream|unless|whether|\
    could have|should have|would have|in case|earlier|ago";

pub const QUESTION_WORDS: &str = "what|whats|where|wheres|who|whos|why|how|hows|which|when|is|are|am|does|do|did|was|\
    were|has|have|should|would|will";

/// Verbs of posture and expression, which produce no command.
pub const BODY_LANGUAGE_VERBS: &str = "sit|take a seat|stand|lean|nod|wave|smile|grin|frown|shrug|sigh|yawn|stretch|hum|whistle|\
    sing|laugh|chuckle|cough|sneeze|wink|bow to|warm my|scratch|pace|shiver|blush|clap|dance|pray|twiddle|drum my|\
    tap my|rub my|crack my|roll my eyes|fold my|cross my|dust|wipe my|adjust|straighten";

pub const GREETINGS: &str = "hello|hi|hey|greetings|evening|morning|afternoon|good day|well met|hail|greet";

/// Groups of synonyms. An entity whose head noun is in a group matches every word of that group.
pub const SYNONYMS: &[&str] = &[
    "innkeeper|barkeep|barkeeper|bartender|barman|landlord|landlady|publican|tavernkeeper",
    "merchant|shopkeeper|trader|vendor|peddler|pedlar",
    "guard|sentry|watchman",
    "healer|medic|doctor|physician",
    "girl|lass|child|kid",
    "boy|lad|child|kid",
    "sword|blade|longsword|shortsword",
    "dagger|knife",
    "bow|longbow|shortbow|bowstring",
    "potion|draught|elixir|vial|tonic|philtre|brew|pot",
    "mail|chainmail",
    "amulet|pendant|necklace|talisman",
    "lantern|lamp",
    "spyglass|telescope",
    "chest|trunk|coffer|strongbox",
    "barrel|cask|keg",
    "rope|coil|hemp",
    "torch|torchlight|brand",
    "stairs|steps|staircase|stairway|stairwell",
    "door|doorway",
    "path|trail",
    "tavern|inn|pub|taproom",
    "cellar|basement",
    "square|plaza",
    "shrine|temple|chapel",
    "fire|hearth|fireplace",
    "invisibility|invisible",
    "well|wellhead",
];

/// Returns whether `word` is in the parser's word lists. A known word is never treated as a typo.
pub fn is_lexicon_word(word: &str) -> bool {
    let lists = [LEAD_INS, FILLER_WORDS, NEGATIONS, HYPOTHETICAL_MARKERS, QUESTION_WORDS, NUMBERS_BELOW_TWENTY]
        .into_iter()
        .chain(VERBS.iter().map(|(_, phrases)| *phrases));
    lists.flat_map(|list| list.split(['|', ' '])).any(|entry| entry == word)
}

pub fn is_filler_word(word: &str) -> bool {
    is_phrase_in_list(FILLER_WORDS, word)
}

pub fn is_adverb(word: &str) -> bool {
    word.len() > 5 && word.ends_with("ly") && !is_phrase_in_list("nearly|hardly|supply|family|friendly|lonely", word)
}

/// Counts the words of the lead-in phrases and adverbs at the start of `words`.
pub fn count_verb_prefix_words(words: &[String]) -> usize {
    let mut index = 0;
    while let Some(word_count) = match_verb_prefix_phrase(&words[index..]) {
        index += word_count;
    }
    index
}

/// Returns the word count of the one lead-in phrase or adverb that `words` starts with.
pub fn match_verb_prefix_phrase(words: &[String]) -> Option<usize> {
    count_leading_phrase_words(LEAD_INS, words).or_else(|| is_adverb(words.first()?).then_some(1))
}

pub fn strip_verb_prefix_phrases(words: &[String]) -> &[String] {
    &words[count_verb_prefix_words(words)..]
}

/// Counts the words before the first negation or hypothetical marker in `words`.
pub fn count_words_before_negation_or_hedge(words: &[String]) -> usize {
    let marker_indices =
        [NEGATIONS, HYPOTHETICAL_MARKERS].into_iter().filter_map(|list| find_first_phrase_word_index(list, words));
    marker_indices.min().unwrap_or(words.len())
}

/// Returns whether the whole sentence is hypothetical or postponed: "what if I…", "I'd buy it if…", "I'll go tomorrow".
pub fn is_hypothetical(words: &[String]) -> bool {
    let starts_with_marker = find_first_phrase_word_index(HYPOTHETICAL_MARKERS, words).is_some_and(|index| index <= 2);
    let is_postponed = count_leading_phrase_words("ill|i will", words).is_some()
        && contains_phrase("tomorrow|someday|another time|some other time", words);
    let is_conditional = count_leading_phrase_words("id|i would", words).is_some()
        && contains_phrase("if i|if it|if only|if there", words);
    starts_with_marker || is_postponed || is_conditional
}

/// Returns `sentence` if it is not hypothetical, and otherwise the part after "but" or ", so", if there is one.
pub fn strip_hypothetical_clause(sentence: &str) -> Option<&str> {
    if !is_hypothetical(&split_lowercase_words(sentence)) {
        return Some(sentence);
    }
    let (_, rest) = sentence.split_once(" but ").or(sentence.split_once(", so "))?;
    Some(rest)
}

pub fn parse_skill_name(word: &str) -> Option<Skill> {
    match word {
        "persuasion" => Some(Skill::Persuade),
        "intimidation" => Some(Skill::Intimidate),
        _ => Skill::from_check_name(word),
    }
}

/// Returns whether `typed` is an unknown word that is probably a misspelling of `expected`. The first letters must
/// match.
pub fn is_likely_typo_of(typed: &str, expected: &str) -> bool {
    if typed.len() < 4 || typed.chars().next() != expected.chars().next() {
        return false;
    }
    let is_truncation = typed.len() >= 5 && expected.len() >= 9 && expected.starts_with(typed);
    // A long word may be spelled phonetically, as in "sargent".
    let is_phonetic = typed.len() >= 7 && expected.len() >= 8 && has_same_consonants(typed, expected);
    let is_mistyped = is_within_typo_distance(typed, expected) && is_edit_unlikely_to_form_word(typed, expected);
    (is_truncation || is_phonetic || is_mistyped) && !is_lexicon_word(typed)
}

/// Returns whether the edit from `expected` to `typed` is unlikely to produce another real word. A substitution in a
/// short word often does: "rose" for "rope".
fn is_edit_unlikely_to_form_word(typed: &str, expected: &str) -> bool {
    let sort_letters = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        letters.sort_stable_by_key(|letter| *letter);
        letters
    };
    if sort_letters(typed) == sort_letters(expected) {
        return true;
    }
    let is_small_edit = expected.len() >= 9 || strsim::osa_distance(typed, expected) == 1;
    let is_short_substitution = typed.len() == expected.len() && expected.len() < 7;
    let is_vowel_substitution = expected.len() == 6 && has_same_consonants(typed, expected);
    typed.len() > 4 && is_small_edit && (!is_short_substitution || is_vowel_substitution)
}

fn has_same_consonants(first: &str, second: &str) -> bool {
    let is_consonant = |letter: &char| !matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u');
    first.chars().filter(is_consonant).eq(second.chars().filter(is_consonant))
}

/// Returns whether `word` is the "-s" or "-ing" form of `verb`: "stabs", "stabbing", "taking".
pub fn is_inflection_of(word: &str, verb: &str) -> bool {
    if verb.len() <= 1 {
        return false;
    }
    if word.strip_suffix('s') == Some(verb) || word.strip_suffix("es") == Some(verb) {
        return true;
    }
    let Some(stem) = word.strip_suffix("ing").filter(|stem| stem.len() > 1) else { return false };
    let ends_with_double_letter = stem.chars().nth_back(1) == stem.chars().next_back();
    stem == verb
        || verb.strip_suffix('e') == Some(stem)
        || (ends_with_double_letter && stem.get(..stem.len() - 1) == Some(verb))
}
