//! The rows of a profile: what becomes one OTLP sample in the profile of each sample type.
//!
//! A model's sample is one row. Where it stands for many moments, as a V8 node does, each moment is a row.

use crate::memory::{self, Budget};
use crate::profile::{Clock, Model};
use crate::{Code, Error, Result};

/// The most that a profile's moments may take once they are read back, each as a sample with a whole stack.
/// It also keeps their timestamps within the size of request that receivers take.
const MOST_MOMENT_BYTES: usize = 256 << 20;

/// What a moment then takes beside its stack.
const MOMENT_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The position of the model's sample, which has the stack and the labels.
    pub sample: usize,
    /// In nanoseconds since 1970.
    pub time: Option<u64>,
}

/// A sample type that counts moments, and is written as their times with no values.
pub(super) struct Counted {
    pub column: usize,
    /// The times of each row's moments.
    pub times: Vec<Vec<u64>>,
}

#[derive(Default)]
pub(super) struct Rows {
    pub list: Vec<Row>,
    pub counted: Option<Counted>,
    /// Whether the model had moments, and they were too many to write.
    pub lacks_moments: bool,
    /// The number of sample types.
    width: usize,
    /// One for each row and sample type.
    values: Vec<i64>,
}

impl Rows {
    /// `label_times` has the time that each sample's labels give. Moments count from `start`.
    pub fn of(model: &Model, label_times: &[Option<u64>], start: u64, budget: &mut Budget) -> Result<Self> {
        let mut rows = Self { width: model.tables.sample_types.len(), ..Self::default() };
        // How much of each sample's values is in rows for moments. Empty if there are none.
        let mut in_moments = Vec::new();
        if has_one_timeline(model) {
            rows.lacks_moments = moment_bytes(model) > MOST_MOMENT_BYTES;
            if !rows.lacks_moments {
                in_moments = rows.add_moments(model, start, budget)?;
            }
        }
        let mut rest = Vec::new();
        for (position, sample) in model.samples.iter().enumerate() {
            let row = Row { sample: position, time: label_times[position] };
            let own_range = position * rows.width..(position + 1) * rows.width;
            let Some(written) = in_moments.get(own_range) else {
                rows.push(row, sample.values, budget)?;
                continue;
            };
            // A merge can add values that have no time to a sample that has moments.
            rest.clear();
            for (&whole, written) in sample.values.iter().zip(written) {
                let untimed = i128::from(whole) - written;
                rest.push(i64::try_from(untimed).map_err(|_| past_64_bits())?);
            }
            if rest.iter().any(|&value| value != 0) {
                rows.push(row, &rest, budget)?;
            }
        }
        Ok(rows)
    }

    /// Adds a row for each moment. Returns how much of each of the samples' values those rows hold.
    fn add_moments(&mut self, model: &Model, start: u64, budget: &mut Budget) -> Result<Vec<i128>> {
        let mut sums = memory::filled(0, self.width * model.samples.len())?;
        let Some(clock) = Clock::of(model)? else { return Ok(sums) };
        clock.each_moment(&mut |sample, offset, values| {
            for (sum, &value) in sums[sample * self.width..].iter_mut().zip(values) {
                *sum += i128::from(value);
            }
            self.push(Row { sample, time: Some(start + offset.max(0) as u64) }, values, budget)
        })?;
        Ok(sums)
    }

    fn push(&mut self, row: Row, values: &[i64], budget: &mut Budget) -> Result {
        budget.push(&mut self.list, row)?;
        budget.extend(&mut self.values, values)
    }

    pub fn values(&self, row: usize) -> &[i64] {
        &self.values[row * self.width..][..self.width]
    }

    /// The first and the last time.
    pub fn time_range(&self) -> Option<(u64, u64)> {
        let times = || self.list.iter().filter_map(|row| row.time);
        times().min().zip(times().max())
    }

    /// One row for each of the model's samples again, with every time kept in a sample type that counts them.
    /// `None` if there is no such type, or if that would be no fewer rows.
    pub fn regrouped(&self, model: &Model, budget: &mut Budget) -> Result<Option<Self>> {
        if self.list.len() <= model.samples.len() {
            return Ok(None);
        }
        let mut times = memory::filled(Vec::new(), model.samples.len())?;
        for row in &self.list {
            let Some(time) = row.time else { return Ok(None) };
            budget.push(&mut times[row.sample], time)?;
        }
        let counts_moments = |&column: &usize| {
            let mut samples = model.samples.iter().zip(&times);
            samples.all(|(sample, times)| !times.is_empty() && sample.values[column] == times.len() as i64)
        };
        let Some(column) = (0..self.width).find(counts_moments) else { return Ok(None) };
        let counted = Some(Counted { column, times });
        let mut rows = Self { width: self.width, counted, ..Self::default() };
        for (position, sample) in model.samples.iter().enumerate() {
            rows.push(Row { sample: position, time: None }, sample.values, budget)?;
        }
        Ok(Some(rows))
    }
}

/// Whether the model has moments that are all on one clock. The two sides of a difference are not.
fn has_one_timeline(model: &Model) -> bool {
    let mut weights = model.timeline.iter().flat_map(|track| &track.weights);
    !model.timeline.is_empty() && weights.all(|weight| weight.each >= 0 && weight.per_amount >= 0)
}

/// What the model's moments would take once read back. See [`MOST_MOMENT_BYTES`].
fn moment_bytes(model: &Model) -> usize {
    let mut bytes = 0usize;
    for track in &model.timeline {
        for sample in track.moments.iter().filter_map(|moment| track.samples[moment.node as usize]) {
            let stack = model.samples.get(sample as usize).stack;
            bytes = bytes.saturating_add(MOMENT_BYTES + size_of_val(stack));
        }
    }
    bytes
}

fn past_64_bits() -> Error {
    Error::new(Code::Overflow, "the part of a sample's value that has no time is past 64 bits")
}
