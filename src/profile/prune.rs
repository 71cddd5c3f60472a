//! Applies a profile's own `drop_frames` and `keep_frames` patterns, as Go's pprof does.

use regex_lite::{Regex, RegexBuilder};

use super::trim::Fate;
use super::{Model, Tables, quote};
use crate::pprof::{Line, Location};
use crate::{Error, Result, memory};

/// The limit on a pattern, as text and once compiled. Matching costs the pattern's size for each letter of each name.
const MAX_PATTERN_BYTES: usize = 1 << 18;

impl Model {
    /// Drops each function that `drop_frames` names and `keep_frames` does not, with all that it calls.
    /// `None` if the profile has no `drop_frames`.
    pub(super) fn pruned(&self) -> Result<Option<Self>> {
        let tables = &self.tables;
        let Some(to_drop) = compile(tables, tables.profile.drop_frames, "drop_frames")? else {
            return Ok(None);
        };
        let to_keep = compile(tables, tables.profile.keep_frames, "keep_frames")?;

        // For each string that names a function, whether it is dropped. Many functions may share one long name.
        let mut verdicts = memory::filled(None, tables.profile.string_table.len())?;
        for name in tables.profile.function.iter().map(|function| function.known_as()) {
            if name != 0 && verdicts[name as usize].is_none() {
                let text = tables.text(name);
                let matches = |pattern: &Regex| pattern.is_match(without_arguments(&text));
                verdicts[name as usize] = Some(matches(&to_drop) && !to_keep.as_ref().is_some_and(matches));
            }
        }
        let is_dropped = |line: &Line| {
            let function = tables.function(line.function_id);
            function.is_some_and(|function| verdicts[function.known_as() as usize] == Some(true))
        };
        // Lines are innermost first, so those after the last dropped one are its callers.
        let remaining_lines = |_, location: &Location| {
            let outermost_dropped = location.line.iter().rposition(is_dropped)?;
            Some(location.line[outermost_dropped + 1..].to_vec())
        };
        self.trimmed(&remaining_lines, &cut_stack).map(Some)
    }
}

/// Appends the stack without its outermost dropped frame and all that this frame calls.
fn cut_stack(stack: &[u32], fates: &[Fate], kept: &mut Vec<u32>) {
    let fate_of = |location: u32| fates[location as usize];
    // Frames on the root's side of the outermost untouched one are never cut, or whole stacks would go.
    let outermost_untouched =
        stack.iter().rposition(|&location| fate_of(location) == Fate::Kept).unwrap_or(0);
    let callees = &stack[..outermost_untouched];
    let new_leaf = match callees.iter().rposition(|&location| fate_of(location) != Fate::Kept) {
        None => 0,
        Some(cut) if fate_of(stack[cut]) == Fate::Dropped => cut + 1,
        Some(cut) => cut,
    };
    kept.extend_from_slice(&stack[new_leaf..]);
}

/// The pattern in the string at `index`, made to match whole names. `None` if it is empty.
fn compile(tables: &Tables, index: i64, field: &'static str) -> Result<Option<Regex>> {
    let text = tables.text(index);
    if text.is_empty() {
        return Ok(None);
    }
    let unusable = |reason: String| {
        let cause = format!("cannot use the pattern {}: {reason}", quote(&text));
        Error::invalid(cause).within(field).within("Profile")
    };
    // The library parses a pattern whole before its own limit applies.
    if text.len() > MAX_PATTERN_BYTES {
        return Err(unusable(format!("it is longer than {MAX_PATTERN_BYTES} bytes")));
    }
    let compiled = RegexBuilder::new(&format!("^({text})$")).size_limit(MAX_PATTERN_BYTES).build();
    compiled.map(Some).map_err(|error| unusable(error.to_string()))
}

/// A function's name up to its list of arguments, and without a leading dot.
fn without_arguments(name: &str) -> &str {
    let name = name.strip_prefix('.').unwrap_or(name);
    let is_part_of_name = |bracket: usize| {
        let (before, rest) = name.split_at(bracket);
        rest.starts_with("(anonymous namespace)") || (before.ends_with("operator") && rest.starts_with("()"))
    };
    let mut brackets = name.match_indices('(').map(|(bracket, _)| bracket);
    brackets.find(|&bracket| !is_part_of_name(bracket)).map_or(name, |end| &name[..end])
}
