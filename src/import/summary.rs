//! The summary of an import that the player reads.

use serde::{Deserialize, Serialize};

use super::CardRole;
use crate::text::join_with_conjunction;

/// What was imported from a file, and what was omitted. Each item is a noun phrase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportSummary {
    pub title: String,
    pub taken: Vec<String>,
    /// The parts of a card that only one [`CardRole`] uses.
    pub companion_only: Vec<String>,
    pub premise_only: Vec<String>,
    pub left: Vec<String>,
}

impl ImportSummary {
    pub fn format_lines(&self) -> Vec<String> {
        let sections = [
            ("Imported", &self.taken),
            ("As a companion only", &self.companion_only),
            ("As a premise only", &self.premise_only),
            ("Left out", &self.left),
        ];
        let mut lines = Vec::new();
        for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
            // An item can be a list of `names` itself.
            let has_lists = items.iter().any(|item| item.contains("`, `"));
            lines.push(format!(
                "{heading}: {}.",
                if has_lists { items.join("; ") } else { join_with_conjunction(items, "and") }
            ));
        }
        lines
    }

    /// Moves the parts that depend on the role to `taken` or `left`.
    pub fn apply_role(&mut self, role: CardRole) {
        let (used, unused) = match role {
            CardRole::Companion => (&mut self.companion_only, &mut self.premise_only),
            CardRole::Premise => (&mut self.premise_only, &mut self.companion_only),
        };
        self.taken.append(used);
        self.left.append(unused);
    }
}

/// "3 doors", or `None` for a count of 0.
pub(super) fn format_count(count: usize, singular: &str, plural: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {}", if count == 1 { singular } else { plural }))
}
