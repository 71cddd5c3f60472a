//! Takes frames out of stacks and keeps their samples, as Go's pprof does.

use super::{Model, Sample};
use crate::pprof::{Line, Location};
use crate::{Result, memory};

/// What becomes of a location.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Kept,
    /// It loses some of its inlined lines.
    Shortened {
        loses_innermost: bool,
    },
    Dropped,
}

/// Takes a location and its position, and returns the lines that it keeps. `None` if it loses nothing.
type RemainingLines<'a> = dyn Fn(u32, &Location) -> Option<Vec<Line>> + 'a;

/// Takes a stack and the fate of every location, and appends what is left of the stack.
type CutStack = dyn Fn(&[u32], &[Fate], &mut Vec<u32>);

impl Model {
    /// The model without the frames that `is_hidden` picks. It takes a location's position, and that of a line in it.
    pub(super) fn hidden(&self, is_hidden: &dyn Fn(u32, usize) -> bool) -> Result<Self> {
        let remaining_lines = |position, location: &Location| {
            // A location without lines is still one frame.
            let frame_count = location.line.len().max(1);
            if !(0..frame_count).any(|frame| is_hidden(position, frame)) {
                return None;
            }
            let shown = location.line.iter().enumerate().filter(|(frame, _)| !is_hidden(position, *frame));
            Some(shown.map(|(_, line)| line.clone()).collect())
        };
        self.trimmed(&remaining_lines, &|stack, fates, kept| {
            kept.extend(stack.iter().filter(|&&location| fates[location as usize] != Fate::Dropped));
        })
    }

    /// The model with its locations shortened by `remaining_lines`, and then its stacks by `cut_stack`.
    pub(super) fn trimmed(&self, remaining_lines: &RemainingLines, cut_stack: &CutStack) -> Result<Self> {
        let mut trimmed = self.emptied();
        let budget = &mut self.budget();
        let fates = shorten_locations(&mut trimmed.tables_mut()?.profile.location, remaining_lines)?;

        let mut stack = Vec::new();
        let mut keeps_innermost = memory::with_capacity(self.samples.len())?;
        for sample in self.samples.iter() {
            stack.clear();
            memory::reserve(&mut stack, sample.stack.len())?;
            cut_stack(sample.stack, &fates, &mut stack);
            keeps_innermost.push(stack.first().is_some_and(|leaf| {
                Some(leaf) == sample.stack.first()
                    && fates[*leaf as usize] != Fate::Shortened { loses_innermost: true }
            }));
            trimmed.samples.push(Sample { stack: &stack, ..sample }, budget)?;
        }
        // A share's line is in the innermost function, so the share goes when that function does.
        for share in self.line_shares.iter().filter(|share| keeps_innermost[share.sample as usize]) {
            trimmed.line_shares.push(share, budget)?;
        }
        trimmed.timeline = self.timeline.clone();
        Ok(trimmed)
    }
}

/// Leaves each location with its remaining lines, and returns the fate of each.
fn shorten_locations(locations: &mut [Location], remaining_lines: &RemainingLines) -> Result<Vec<Fate>> {
    let mut fates = memory::with_capacity(locations.len())?;
    for (position, location) in (0..).zip(locations) {
        fates.push(match remaining_lines(position, location) {
            None => Fate::Kept,
            Some(lines) if lines.is_empty() => Fate::Dropped,
            Some(lines) => {
                let loses_innermost = lines[0] != location.line[0];
                location.line = lines;
                Fate::Shortened { loses_innermost }
            }
        });
    }
    Ok(fates)
}
