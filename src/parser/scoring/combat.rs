//! Scores attacks and spells.

use super::scorer::{ActionScorer, has_keyword, score_keywords};
use crate::adventure::Spell;
use crate::id::SpellId;
use crate::parser::keywords::{
    ATTACK_KEYWORDS, DAMAGE_SPELL_KEYWORDS, DEFENSE_SPELL_KEYWORDS, KeywordSet, LIGHT_KEYWORDS, MAGIC_KEYWORDS,
    STEALTH_SPELL_KEYWORDS,
};
use crate::parser::lexicon::is_lexicon_word;
use crate::parser::mention::{EntityCategory, EntityMatch, is_spell_also_item};
use crate::protocol::{Command, Skill};
use crate::text::{contains_phrase, split_lowercase_words};

pub fn score_spells(scorer: &mut ActionScorer) {
    let world = scorer.world;
    for key in &world.get_hero().spells {
        let spell = &world.adventure.spells[key];
        let target = if spell.damage.is_some() { scorer.find_target_npc() } else { None };
        let command = Command::Cast { spell: key.clone(), targets: target.into_iter().collect() };
        scorer.record_score(score_spell(scorer, key, spell), command);
    }
}

fn score_spell(scorer: &ActionScorer, key: &SpellId, spell: &Spell) -> i32 {
    let words = &scorer.action_words;
    let magic_score = score_keywords(MAGIC_KEYWORDS, words);
    let description_word_count = (split_lowercase_words(&spell.text).iter())
        .filter(|word| word.len() > 4 && !is_lexicon_word(word) && words.contains(word))
        .count();
    let mut score = description_word_count as i32;
    if let Some(keywords) = get_spell_keywords(spell) {
        score += score_keywords(keywords, words);
    }
    let has_full_name = contains_phrase(&split_lowercase_words(&spell.name).join(" "), words);
    if scorer.is_mentioned(EntityCategory::Spell, key) && (has_full_name || magic_score > 0) {
        score += if is_spell_also_item(&scorer.mentions, key) {
            1
        } else if has_full_name {
            4
        } else {
            2
        };
    }
    // Words such as "flame" are common outside spells, so the score is 1 lower unless a magic keyword offsets it.
    if score == 0 { 0 } else { score + magic_score.min(3) - 1 }
}

fn get_spell_keywords(spell: &Spell) -> Option<KeywordSet> {
    if spell.damage.is_some() {
        return Some(DAMAGE_SPELL_KEYWORDS);
    }
    match spell.bonus.keys().next() {
        Some(Skill::Defend | Skill::Resist) => Some(DEFENSE_SPELL_KEYWORDS),
        Some(Skill::Stealth) => Some(STEALTH_SPELL_KEYWORDS),
        _ => spell.is_light_source_spell().then_some(LIGHT_KEYWORDS),
    }
}

pub fn score_attack(scorer: &mut ActionScorer) {
    let world = scorer.world;
    let Some(target) = scorer.find_target_npc() else { return };
    let words = &scorer.action_words;
    let mut score = score_keywords(ATTACK_KEYWORDS, words);
    // Violence with a magic keyword is more likely a spell.
    if score_keywords(MAGIC_KEYWORDS, words) > 0 {
        score -= 2;
    }
    if score <= 0 {
        return;
    }
    let mentions_weapon = (scorer.list_mentioned_entities(EntityCategory::Item).iter())
        .filter_map(EntityMatch::to_id)
        .any(|item| world.get_item(&item).weapon.is_some());
    if world.get_npc_state(&target).hostile {
        score += if mentions_weapon { 1 } else { -1 };
        if has_keyword(ATTACK_KEYWORDS.strong, words) {
            score += 1;
        }
    } else {
        score -= if scorer.has_npc_mention() { 1 } else { 2 };
        if mentions_weapon {
            score += 1;
        }
        // Violence with speech, such as a fist on the table and a demand, is more likely a threat.
        if !scorer.quoted_words.is_empty() {
            score -= 1;
        }
    }
    scorer.record_score(score, Command::Attack(vec![target]));
}
