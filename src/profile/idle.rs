//! Idle time: the samples in which a thread ran nothing.

use super::{Model, State, States};
use crate::{Result, memory};

impl Model {
    /// The model without its idle samples. `None` if it has no idle frame, which saves a copy.
    pub fn without_idle(&self) -> Result<Option<Self>> {
        let states = States::of(self)?;
        if !states.has(State::Idle) {
            return Ok(None);
        }
        self.select(&|_, sample| states.of_sample(sample) != Some(State::Idle)).map(Some)
    }

    /// For each sample type, the sum over the samples that are not idle.
    pub(super) fn busy_totals(&self) -> Result<Vec<i128>> {
        let states = States::of(self)?;
        let mut totals = memory::filled(0, self.tables.sample_types.len())?;
        for sample in self.samples.iter().filter(|&sample| states.of_sample(sample) != Some(State::Idle)) {
            for (total, &value) in totals.iter_mut().zip(sample.values) {
                *total += i128::from(value);
            }
        }
        Ok(totals)
    }
}
