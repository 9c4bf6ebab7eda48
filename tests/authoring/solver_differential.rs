//! Compares the solver with exhaustive search on small random puzzles.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rushlight::actions::list_available_actions;
use rushlight::adventure::load_adventure;
use rushlight::protocol::{Command, Outcome};
use rushlight::rules::{CommandSource, Dice, SeededDice, World, apply_event, execute_batch, preview_game_start};
use rushlight::solver::{DEFAULT_WORK_BUDGET, MaxRollDice, Winnability, prove_winnable};

const MAX_STATE_COUNT: usize = 1500;

struct PuzzleGenerator {
    seed: u64,
    draw_count: u32,
}

impl PuzzleGenerator {
    fn draw_below(&mut self, bound: u32) -> u32 {
        self.draw_count += 1;
        SeededDice(self.seed).roll_die("tangle", self.draw_count, bound) - 1
    }

    fn generate_condition(&mut self) -> String {
        let (flag, item, place) = (self.draw_below(3), self.draw_below(3), self.draw_below(4));
        match self.draw_below(9) {
            0 | 1 => format!("{{ flag = \"f{flag}\" }}"),
            2 => format!("{{ has = \"i{item}\" }}"),
            3 => format!("{{ not = {} }}", self.generate_condition()),
            4 => format!("{{ all = [{}, {}] }}", self.generate_condition(), self.generate_condition()),
            5 => format!("{{ any = [{}, {}] }}", self.generate_condition(), self.generate_condition()),
            6 => format!("{{ visited = \"p{place}\" }}"),
            7 => format!("{{ at = \"p{place}\" }}"),
            _ => "{}".into(),
        }
    }

    fn generate_effect(&mut self) -> String {
        let (flag, item, place) = (self.draw_below(3), self.draw_below(3), self.draw_below(4));
        match self.draw_below(8) {
            0 | 1 => format!("{{ UNFLAG = \"f{flag}\" }}"),
            2 | 3 => format!("{{ ERASE = \"i{item}\" }}"),
            4 => format!("{{ MOVE = \"p{place}\" }}"),
            5 => "{ ADVENTURE_ENDED = \"defeat\" }".into(),
            _ => format!("{{ FLAG = \"f{flag}\" }}"),
        }
    }

    fn generate_adventure(&mut self) -> String {
        let mut lines = vec![
            "format = 1\ntitle = \"T\"\nstart = \"p0\"\nheroes.h = { name = \"H\", hp = 9, max_light = 2 }".to_string(),
        ];
        lines.push(format!(
            "objectives.a = {{ text = \"A\", when = {{ flag = \"f0\", all = [{}] }} }}",
            self.generate_condition()
        ));
        lines.push(format!(
            "objectives.b = {{ text = \"B\", when = {{ has = \"i0\", at = \"p{}\" }} }}",
            self.draw_below(4)
        ));
        lines.push(format!(
            "triggers = [{{ when = {{ at = \"p3\", all = [{}] }}, then = [{}] }}]",
            self.generate_condition(),
            self.generate_effect()
        ));
        for place in 0..4 {
            lines.push(format!("places.p{place}.name = \"P\""));
            for to in (0..4).filter(|to| *to != place) {
                let obstacle = match self.draw_below(8) {
                    0 => format!(", lock.key = \"i{}\"", self.draw_below(3)),
                    1 => format!(", when = {}", self.generate_condition()),
                    2..5 => String::new(),
                    _ => continue,
                };
                lines.push(format!("places.p{place}.exits.p{to} = {{ way = \"way\"{obstacle} }}"));
            }
        }
        for index in 0..3 {
            let (place, when, effect) = (self.draw_below(4), self.generate_condition(), self.generate_effect());
            lines.push(format!("items.i{index}.name = \"thing {index}\""));
            lines.push(format!(
                "places.p{}.scenery.s{index} = {{ text = \"S\", holds = [\"i{index}\"] }}",
                self.draw_below(4)
            ));
            let then = format!("[{effect}, {{ FLAG = \"f{index}\" }}]");
            lines.push(format!(
                "places.p{place}.deeds.d{index} = {{ label = \"D\", when = {when}, then = {then}, repeat = {} }}",
                self.draw_below(2) == 0
            ));
        }
        lines.join("\n")
    }
}

/// Returns whether `start` can be won, or `None` if the search reaches `MAX_STATE_COUNT`.
fn search_exhaustively(mut start: World) -> Option<bool> {
    for event in &preview_game_start(&start, &MaxRollDice).events {
        apply_event(&mut start, event);
    }
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([start]);
    while let Some(world) = queue.pop_front() {
        for action in list_available_actions(&world) {
            if matches!(action.command, Command::Look(_) | Command::Rest(_) | Command::Check { .. }) {
                continue;
            }
            let mut next = world.clone();
            execute_batch(&mut next, CommandSource::Player, &action.command.into(), &[], &MaxRollDice);
            if next.ended == Some(Outcome::Victory) {
                return Some(true);
            }
            if next.ended.is_none() && seen.insert(next.compute_state_hash()) {
                queue.push_back(next);
            }
        }
        if seen.len() >= MAX_STATE_COUNT {
            return None;
        }
    }
    Some(false)
}

#[test]
fn solver_agrees_with_exhaustive_search() {
    let case_count = std::env::var("PUZZLE_COUNT").map_or(60, |count| count.parse().unwrap());
    let (mut winnable_count, mut unwinnable_count) = (0, 0);
    let (mut missed_seeds, mut undecided_seeds) = (Vec::new(), Vec::new());
    for seed in 0..case_count {
        let source = PuzzleGenerator { seed, draw_count: 0 }.generate_adventure();
        let start = World::new(Arc::new(load_adventure(&source).unwrap()), &"h".into(), &"p0".into());
        match (prove_winnable(&start, DEFAULT_WORK_BUDGET / 10), search_exhaustively(start)) {
            // The exhaustive search reached its state limit, so it confirms no verdict.
            (_, None) => undecided_seeds.push(seed),
            (Winnability::Blocked(_), Some(true)) | (Winnability::Winnable(_), Some(false)) => {
                panic!("seed {seed}:\n{source}")
            }
            (Winnability::Winnable(_), Some(true)) => winnable_count += 1,
            (Winnability::Blocked(_), Some(false)) => unwinnable_count += 1,
            (Winnability::NotProven(_), Some(true)) => missed_seeds.push(seed),
            (Winnability::NotProven(_), Some(false)) => {}
        }
    }
    let summary = format!(
        "confirmed {winnable_count} winnable and {unwinnable_count} unwinnable; \
         missed seeds {missed_seeds:?}; {} undecided seeds {undecided_seeds:?}",
        undecided_seeds.len()
    );
    println!("{summary}");
    assert!(winnable_count > 10 && unwinnable_count > 10, "too few confirmed verdicts: {summary}");
    assert!(missed_seeds.len() * 30 < winnable_count, "too many missed wins: {summary}");
    assert!(undecided_seeds.len() as u64 * 3 <= case_count, "over a third of the cases are undecided: {summary}");
}
