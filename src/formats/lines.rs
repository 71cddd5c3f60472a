//! Splits a text format into lines, and reports those that a reader had to skip.

use crate::profile::quote;

/// The lines that are not blank, each with its number from 1. Any line may start with a byte order mark,
/// since files that were joined have one each.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim_end());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// The lines that were skipped.
#[derive(Default)]
pub struct OddLines<'a> {
    pub count: usize,
    /// The number and the text of the first.
    pub first: Option<(usize, &'a str)>,
}

impl<'a> OddLines<'a> {
    pub fn add(&mut self, number: usize, line: &'a str) {
        self.count += 1;
        self.first.get_or_insert((number, line));
    }

    /// The warning, if any line was skipped. `expected` completes "a line that is not".
    pub fn warning(&self, expected: &str) -> Option<String> {
        let (number, line) = self.first?;
        let line = quote(line.trim());
        Some(match self.count {
            1 => format!("skipped 1 line that is not {expected}, line {number}: {line}"),
            count => {
                format!("skipped {count} lines that are not {expected}; the first is line {number}: {line}")
            }
        })
    }
}
