//! Takes frames out of stacks and keeps their samples, as Go's pprof does.

use regex_lite::{Regex, RegexBuilder};

use super::{Model, Sample, quote};
use crate::pprof::{Line, Location};
use crate::{Error, Result, memory};

/// Matching takes the pattern's size for each letter of each name.
const MAX_PATTERN_BYTES: usize = 1 << 18;

/// What becomes of a location.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    /// It loses some of its inlined lines, and whether the innermost is one of them.
    Shortened(bool),
    Dropped,
}

/// Appends what is left of a stack.
type Cut = dyn Fn(&[u32], &[Fate], &mut Vec<u32>);

/// A name without its arguments.
fn bare(name: &str) -> &str {
    let name = name.strip_prefix('.').unwrap_or(name);
    let is_reserved = |at: usize| {
        name[at..].starts_with("(anonymous namespace)")
            || name[at..].starts_with("()") && name[..at].ends_with("operator")
    };
    name.match_indices('(').find(|(at, _)| !is_reserved(*at)).map_or(name, |(at, _)| &name[..at])
}

impl Model {
    /// `keep` gives a location's remaining lines, or `None` if it loses nothing. `cut` makes a sample's stack.
    fn trimmed(&self, keep: &dyn Fn(u32, &Location) -> Option<Vec<Line>>, cut: &Cut) -> Result<Self> {
        let (mut trimmed, budget) = (self.emptied()?, &mut self.budget());
        let mut fates = memory::filled(Fate::Kept, self.tables.profile.location.len())?;
        for ((at, location), fate) in (0..).zip(&mut trimmed.tables_mut()?.profile.location).zip(&mut fates) {
            match keep(at, location) {
                None => {}
                Some(lines) if lines.is_empty() => *fate = Fate::Dropped,
                Some(lines) => {
                    (*fate, location.line) = (Fate::Shortened(lines[0] != location.line[0]), lines)
                }
            }
        }
        let (mut stack, mut keeps_leaf) = (Vec::new(), memory::with_capacity(self.samples.len())?);
        for sample in self.samples.iter() {
            stack.clear();
            memory::reserve(&mut stack, sample.stack.len())?;
            cut(sample.stack, &fates, &mut stack);
            let is_same = |leaf: &u32| {
                Some(leaf) == sample.stack.first() && fates[*leaf as usize] != Fate::Shortened(true)
            };
            keeps_leaf.push(stack.first().is_some_and(is_same));
            trimmed.samples.push(Sample { stack: &stack, ..sample }, budget)?;
        }
        for tick in self.ticks.iter().filter(|tick| keeps_leaf[tick.stack[0] as usize]) {
            trimmed.ticks.push(tick, budget)?;
        }
        trimmed.timeline = self.timeline.clone();
        Ok(trimmed)
    }

    /// `is_hidden` takes a location's position, and that of one of its lines.
    pub(super) fn hidden(&self, is_hidden: &dyn Fn(u32, usize) -> bool) -> Result<Self> {
        let keep = |at, location: &Location| {
            let lines = location.line.iter().enumerate().filter(|(line, _)| !is_hidden(at, *line));
            (0..location.line.len().max(1))
                .any(|line| is_hidden(at, line))
                .then(|| lines.map(|it| it.1.clone()).collect())
        };
        self.trimmed(&keep, &|stack, fates, kept| {
            kept.extend(stack.iter().filter(|&&at| fates[at as usize] != Fate::Dropped))
        })
    }

    fn pattern(&self, index: i64, field: &'static str) -> Result<Option<Regex>> {
        let text = self.tables.text(index);
        // The library parses a pattern whole before its own limit applies.
        if text.len() > MAX_PATTERN_BYTES {
            let cause = format!(
                "cannot use the pattern {}: it is longer than {MAX_PATTERN_BYTES} bytes",
                quote(&text)
            );
            return Err(Error::invalid(cause).within(field).within("Profile"));
        }
        let compiled = (!text.is_empty())
            .then(|| RegexBuilder::new(&format!("^({text})$")).size_limit(MAX_PATTERN_BYTES).build());
        let unusable =
            |error| Error::invalid(format!("cannot use the pattern {}: {error}", quote(&text))).within(field);
        compiled.transpose().map_err(|error| unusable(error).within("Profile"))
    }

    /// Drops each function that `drop_frames` names and `keep_frames` does not, with all that it calls.
    /// `None` if the profile names none.
    pub(super) fn pruned(&self) -> Result<Option<Self>> {
        let tables = &self.tables;
        let Some(drop) = self.pattern(tables.profile.drop_frames, "drop_frames")? else { return Ok(None) };
        let keep = self.pattern(tables.profile.keep_frames, "keep_frames")?;
        let mut verdicts = memory::filled(None, tables.profile.string_table.len())?;
        for name in
            tables.profile.function.iter().map(|function| function.known_as()).filter(|&name| name != 0)
        {
            verdicts[name as usize].get_or_insert_with(|| {
                let text = tables.text(name);
                drop.is_match(bare(&text)) && !keep.as_ref().is_some_and(|keep| keep.is_match(bare(&text)))
            });
        }
        let is_dropped = |line: &Line| {
            tables.function(line.function_id).is_some_and(|it| verdicts[it.known_as() as usize] == Some(true))
        };
        let keep = |_, location: &Location| {
            location.line.iter().rposition(is_dropped).map(|at| location.line[at + 1..].into())
        };
        // Nothing is cut above the first frame that is not named, or whole stacks would go.
        let cut = |stack: &[u32], fates: &[Fate], kept: &mut Vec<u32>| {
            let is_plain = |at: &u32| fates[*at as usize] == Fate::Kept;
            let below = &stack[..stack.iter().rposition(is_plain).unwrap_or(0)];
            let first = below.iter().rposition(|at| !is_plain(at));
            kept.extend(
                &stack[first.map_or(0, |at| at + usize::from(fates[stack[at] as usize] == Fate::Dropped))..],
            );
        };
        self.trimmed(&keep, &cut).map(Some)
    }
}
