//! Moves values from the start of a function to the lines on which they were sampled.

use super::ids::Ids;
use super::values::{has_value, overflowed};
use super::{LineNote, Model, Sample, Tables};
use crate::Result;
use crate::memory::{self, Budget, IndexSet};

/// A location that is needed: a copy of the one at position `leaf`, moved to `line`.
#[derive(PartialEq, Eq, Hash)]
struct MovedLeaf {
    leaf: u32,
    line: u32,
}

impl Model {
    /// The model with each line share as a sample of its own, which is how pprof holds lines.
    ///
    /// The result has no timeline, and its line notes are stored among its comments. `None` if nothing would change.
    pub fn with_lines(&self) -> Result<Option<Self>> {
        if self.line_shares.is_empty() && self.pending_line_notes.is_empty() {
            return Ok(None);
        }
        let mut split = self.emptied();
        let budget = &mut self.budget();
        let width = self.tables.sample_types.len();
        let location_count = self.tables.profile.location.len() as u32;

        // What each sample has left once its lines have taken their shares.
        let mut remainders = Vec::new();
        budget.extend(&mut remainders, self.samples.values())?;
        let mut moved_leaves = IndexSet::default();
        let mut stack = Vec::new();
        for share in self.line_shares.iter() {
            let position = share.sample as usize;
            for (remainder, value) in remainders[position * width..].iter_mut().zip(share.values) {
                *remainder = remainder.checked_sub(*value).ok_or_else(overflowed)?;
            }
            let sample = self.samples.get(position);
            stack.clear();
            memory::reserve(&mut stack, sample.stack.len())?;
            stack.extend_from_slice(sample.stack);
            let moved_leaf = MovedLeaf { leaf: stack[0], line: share.line };
            stack[0] = location_count + budget.intern(&mut moved_leaves, moved_leaf, 0)?;
            split
                .samples
                .push(Sample { stack: &stack, values: share.values, labels: sample.labels }, budget)?;
        }
        for (sample, values) in self.samples.iter().zip(remainders.chunks(width.max(1))) {
            if has_value(values) {
                split.samples.push(Sample { values, ..sample }, budget)?;
            }
        }

        add_locations(split.tables_mut()?, moved_leaves, budget)?;
        for note in std::mem::take(&mut split.pending_line_notes) {
            split.tables_mut()?.add_comment(&note.message);
            split.stored_line_notes.push(note);
        }
        Ok(Some(split))
    }

    /// The notes that say why some time is not on its line. Call [`Self::with_lines`] first.
    pub fn line_notes(&self) -> &[LineNote] {
        &self.stored_line_notes
    }
}

/// Appends a location for each of `moved_leaves`, in order.
fn add_locations(tables: &mut Tables, moved_leaves: IndexSet<MovedLeaf>, budget: &mut Budget) -> Result {
    let locations = &mut tables.profile.location;
    budget.reserve(locations, moved_leaves.len())?;
    // Only a `Builder` makes line shares, and its ids rise with the position, so the last id is the highest.
    let last_id = locations.last().map_or(0, |location| location.id);
    for (MovedLeaf { leaf, line }, id) in moved_leaves.into_iter().zip(last_id + 1..) {
        let mut location = locations[leaf as usize].on_line(line);
        location.id = id;
        locations.push(location);
    }
    tables.location_ids = Ids::of_valid(locations.iter().map(|location| location.id))?;
    Ok(())
}
