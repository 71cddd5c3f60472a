//! Turns the sum of several runs into their mean.

use super::Model;
use super::values::overflowed;
use crate::{Result, memory};

const MILLICOUNTS_PER_COUNT: i128 = 1000;

impl Model {
    /// The mean of the `runs` that this model is the sum of. It has no timeline, and counts get a finer unit.
    pub fn mean_of(&self, runs: u32) -> Result<Self> {
        let mut mean = self.copy()?;
        mean.timeline.clear();
        let tables = mean.tables_mut()?;
        tables.profile.duration_nanos /= i64::from(runs);

        let mut factors = vec![1; tables.sample_types.len()];
        for (column, factor) in factors.iter_mut().enumerate() {
            if tables.bytes(tables.sample_types[column].unit) == b"count" {
                tables.sample_types[column].unit = tables.append("millicount");
                *factor = MILLICOUNTS_PER_COUNT;
            }
        }
        mean.samples.set_values(divide(self.samples.values(), &factors, runs)?);
        mean.line_shares.set_values(divide(self.line_shares.values(), &factors, runs)?);
        Ok(mean)
    }
}

/// Multiplies each column of `values` by its factor, and divides it by `runs`. What rounding takes from one row goes
/// to the next, so the totals stay right.
fn divide(values: &[i64], factors: &[i128], runs: u32) -> Result<Vec<i64>> {
    let runs = i128::from(runs);
    let mut remainders = vec![0; factors.len()];
    let mut quotients = memory::with_capacity(values.len())?;
    for row in values.chunks(factors.len().max(1)) {
        for ((&value, factor), remainder) in row.iter().zip(factors).zip(&mut remainders) {
            let dividend = i128::from(value) * factor + *remainder;
            *remainder = dividend % runs;
            quotients.push(i64::try_from(dividend / runs).map_err(|_| overflowed())?);
        }
    }
    Ok(quotients)
}
