//! Keeps the part of a profile that was measured between two times.

use std::ops::Range;

use super::values::{has_value, share};
use super::{Clock, LineShare, Model, TimeLabels, WallTime};
use crate::memory::{self, Budget};
use crate::{Code, Error, Result};

/// The part of a model that lies in a window.
pub(super) struct Windowed {
    pub model: Model,
    /// Whether some values were left out for having no time.
    pub has_untimed: bool,
}

impl Model {
    /// What `selection`, a selection of this model's samples, has in `window`.
    ///
    /// The window is in nanoseconds from this model's start, which the selection must not move.
    pub(super) fn in_window(&self, window: Range<i64>, selection: &Self) -> Result<Windowed> {
        let clock = Clock::of(self)?.ok_or_else(no_times)?;
        selection.cut_to(window, clock.for_selection(selection))
    }

    fn cut_to(&self, window: Range<i64>, clock: Clock) -> Result<Windowed> {
        let width = self.tables.sample_types.len().max(1);
        let cell_count = width * self.samples.len();
        let budget = &mut self.budget();
        // Three tables of values are held at once.
        budget.charge(3 * size_of::<i64>() * cell_count)?;

        // For each value of each sample, the part that has a time at all, and the part that is inside the window.
        let mut timed = memory::filled(0i64, cell_count)?;
        let mut inside = memory::filled(0i64, cell_count)?;
        let mut add = |sample: usize, time: i64, length: i64, values: &[i64]| {
            for (cell, &value) in (sample * width..).zip(values) {
                timed[cell] = timed[cell].saturating_add(value);
                inside[cell] = inside[cell].saturating_add(part_inside(&window, time, length, value));
            }
            Ok(())
        };
        clock.each_moment(&mut |sample, time, values| add(sample, time, 0, values))?;
        // One sample of a recording may be a wait of minutes, so it is cut at the window's ends.
        let lengths = WallTime::of(&self.tables).filter(|_| self.tables.is_recording());
        clock.each_labelled(&mut |sample, time, values| {
            add(sample, time, lengths.map_or(0, |wall| wall.among(values)), values)
        })?;
        let has_untimed =
            self.samples.iter().zip(timed.chunks(width)).any(|(sample, timed)| sample.values != timed);

        let mut part = self.select(&|position, _| has_value(&inside[position * width..][..width]))?;
        let kept_values =
            Vec::from_iter(inside.chunks(width).filter(|row| has_value(row)).flatten().copied());
        part.scale_line_shares(&kept_values, width, budget)?;
        part.samples.set_values(kept_values);
        if lengths.is_some() {
            part.begin_no_earlier_than(clock.start.saturating_add(window.start))?;
        }

        let header = &self.tables.profile;
        let start = if clock.start == 0 { header.time_nanos } else { clock.start };
        let length =
            if self.timeline.is_empty() { header.duration_nanos.max(clock.length) } else { clock.length };
        part.timeline = clock.for_selection(&part).tracks_in(&window)?;
        part.known_start = self.known_start.map(|start| start.saturating_add(window.start));
        let new_header = &mut part.tables_mut()?.profile;
        new_header.duration_nanos = (length.min(window.end) - window.start).max(0);
        new_header.time_nanos = if start == 0 { 0 } else { start.saturating_add(window.start) };
        Ok(Windowed { model: part, has_untimed })
    }

    /// Moves every earlier time in a label up to `timestamp`.
    fn begin_no_earlier_than(&mut self, timestamp: i64) -> Result {
        let times = TimeLabels::of(&self.tables)?;
        for label in self.samples.labels_mut().iter_mut().filter(|label| times.time_in(label).is_some()) {
            label.num = label.num.max(timestamp);
        }
        Ok(())
    }

    /// Fits the line shares to `new_values`, which are about to replace the samples' values.
    ///
    /// A line share has no time, so a sample's lines keep the proportions that they have in the whole profile.
    fn scale_line_shares(&mut self, new_values: &[i64], width: usize, budget: &mut Budget) -> Result {
        // For each value of each sample, the sum of its old shares so far.
        let mut running_totals = memory::filled(0i64, new_values.len())?;
        let mut scaled = Vec::new();
        for old in std::mem::take(&mut self.line_shares).iter() {
            let sample = old.sample as usize;
            let old_values = self.samples.get(sample).values;
            scaled.clear();
            for (column, (&value, &whole)) in old.values.iter().zip(old_values).enumerate() {
                let cell = sample * width + column;
                let before = running_totals[cell];
                let after = before.saturating_add(value);
                running_totals[cell] = after;
                let up_to = |total| if whole == 0 { 0 } else { share(new_values[cell], total, whole) };
                scaled.push(up_to(after).saturating_sub(up_to(before)));
            }
            self.line_shares.push(LineShare { values: &scaled, ..old }, budget)?;
        }
        Ok(())
    }
}

/// The part of a value that falls in `window`, if it was measured evenly over `length` from `time` on.
fn part_inside(window: &Range<i64>, time: i64, length: i64, value: i64) -> i64 {
    if length <= 0 {
        return if window.contains(&time) { value } else { 0 };
    }
    let up_to = |end: i64| share(value, end.saturating_sub(time).clamp(0, length), length);
    up_to(window.end).saturating_sub(up_to(window.start))
}

fn no_times() -> Error {
    let cause = "the samples have no times, so no window can be chosen; those of recordings, V8 CPU profiles, \
                 traces and perf have, and those of pprof and OTLP if they carry timestamps";
    Error::new(Code::NotFound, cause)
}
