//! Moves values from the start of a function to the lines on which they were sampled.

use std::borrow::Cow;

use super::ids::Ids;
use super::samples::overflowed;
use super::{Model, Sample};
use crate::Result;
use crate::memory::{self, IndexSet};

// Each of a model's `tick_notes` is `FILE in SCRIPT: ` and then one of these two.
pub const UNPLACED: &str = "a tick has a line and no column, and one line of this script holds several original ones, so that time stays at the start of its function";
pub const UNMAPPED: &str = "the ticks are on lines of the compiled JavaScript, as Deno writes them, so their time stays at the start of each function";

impl Model {
    /// `None` if there are no ticks. The result has no timeline, and its notes are among its comments.
    pub fn with_lines(&self) -> Result<Option<Self>> {
        if self.ticks.is_empty() && self.tick_notes.is_empty() {
            return Ok(None);
        }
        let (mut split, budget, width) =
            (self.emptied()?, &mut self.budget(), self.tables.sample_types.len());
        let mut rest = budget.list(width * self.samples.len())?;
        self.samples.iter().for_each(|sample| rest.extend_from_slice(sample.values));
        let (mut added, mut stack, first) =
            (IndexSet::default(), Vec::new(), self.tables.profile.location.len() as u32);
        for tick in self.ticks.iter() {
            let (position, line) = (tick.stack[0] as usize, tick.stack[1]);
            let sample = self.samples.get(position);
            for (rest, value) in rest[position * width..].iter_mut().zip(tick.values) {
                *rest = rest.checked_sub(*value).ok_or_else(overflowed)?;
            }
            stack.clear();
            memory::reserve(&mut stack, sample.stack.len())?;
            stack.extend_from_slice(sample.stack);
            stack[0] = first + budget.intern(&mut added, (stack[0], line), 0)?;
            split
                .samples
                .push(Sample { stack: &stack, values: tick.values, labels: sample.labels }, budget)?;
        }
        for (sample, values) in self.samples.iter().zip(rest.chunks(width.max(1))) {
            if values.iter().any(|&value| value != 0) {
                split.samples.push(Sample { values, ..sample }, budget)?;
            }
        }
        let notes = std::mem::take(&mut split.tick_notes);
        let tables = split.tables_mut()?;
        budget.reserve(&mut tables.profile.location, added.len())?;
        // Only a builder makes ticks, and its ids rise with the position.
        let last_id = tables.profile.location.last().map_or(0, |location| location.id);
        for ((leaf, line), id) in added.into_iter().zip(last_id + 1..) {
            let mut location = tables.profile.location[leaf as usize].clone();
            location.id = id;
            location.line.iter_mut().take(1).for_each(|first| (first.line, first.column) = (line.into(), 0));
            tables.profile.location.push(location);
        }
        tables.location_ids = Ids::of_valid(tables.profile.location.iter().map(|location| location.id))?;
        for note in notes {
            let comment = tables.append(&note);
            tables.profile.comment.push(comment);
        }
        Ok(Some(split))
    }

    /// Why some time is not on its line, once it has been through [`Self::with_lines`].
    pub fn line_notes(&self) -> Vec<Cow<'_, str>> {
        let comments = self.tables.profile.comment.iter().map(|&comment| self.tables.text(comment));
        comments.filter(|text| text.ends_with(UNPLACED) || text.ends_with(UNMAPPED)).collect()
    }
}
