//! What sets the profiles of `record` apart: each sample is one stretch of a thread's time.
//!
//! Its `timestamp_ns` is when the stretch begins, its `wall` value is the length, and its `loop_turn` counts the
//! turns of the thread's event loop.

use super::samples::Overflow;
use super::{Model, Sample, TIME_KEYS, Tables, common_factors};
use crate::Result;

/// Two samples of a thread that have one number under this key had no turn of the event loop between them.
pub const TURN_KEY: &str = "loop_turn";

/// Where a sample has its wall time, and in which unit.
#[derive(Clone, Copy)]
pub struct WallTime {
    pub column: usize,
    pub nanos_per_unit: i64,
}

impl WallTime {
    /// `None` if the profile does not measure wall time.
    pub fn of(tables: &Tables) -> Option<Self> {
        let column = tables.sample_types.iter().position(|kind| tables.bytes(kind.r#type) == b"wall")?;
        match common_factors(&tables.text(tables.sample_types[column].unit), "nanoseconds")? {
            (nanos_per_unit, 1) => Some(Self { column, nanos_per_unit }),
            _ => None,
        }
    }

    /// The wall time among a sample's values, in nanoseconds.
    pub fn among(self, values: &[i64]) -> i64 {
        values[self.column].saturating_mul(self.nanos_per_unit)
    }
}

impl Tables {
    pub fn is_recording(&self) -> bool {
        self.profile.string_table.iter().any(|string| string == TURN_KEY)
    }
}

impl Model {
    /// A recording with its samples added up, whenever they were taken. `None` for any other profile.
    pub fn without_moments(&self) -> Result<Option<Self>> {
        // Line shares and tracks refer to samples by position. A recording has them only if it was merged with V8's files.
        if !self.tables.is_recording() || !self.line_shares.is_empty() || !self.timeline.is_empty() {
            return Ok(None);
        }
        let tells_when = self.tables.strings_among(&[TIME_KEYS.as_slice(), &[TURN_KEY]].concat())?;
        let mut sums = self.emptied();
        let budget = &mut self.budget();
        let mut labels = Vec::new();
        for sample in self.samples.iter() {
            labels.clear();
            labels.extend(sample.labels.iter().filter(|label| !tells_when[label.key as usize]).cloned());
            sums.samples.add_up(Sample { labels: &labels, ..sample }, Overflow::Split, budget)?;
        }
        sums.samples = std::mem::take(&mut sums.samples).finish();
        Ok(Some(sums))
    }
}
