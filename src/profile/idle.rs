//! Idle time: the samples in which a thread ran nothing.

use super::{Model, Sample};
use crate::{Result, memory};

/// V8's name for the frame of such a sample, and that of dd-trace's early releases.
const IDLE_NAMES: [&str; 2] = ["(idle)", "Idle"];

/// Tells the idle samples of one model.
pub struct Idle {
    /// By the position of a location.
    is_idle: Vec<bool>,
}

impl Idle {
    pub fn of(model: &Model) -> Result<Self> {
        let tables = &model.tables;
        let is_idle = memory::collect(tables.profile.location.iter().map(|location| {
            let function = location.line.first().and_then(|line| tables.function(line.function_id));
            function.is_some_and(|function| {
                let name = tables.bytes(function.known_as());
                tables.bytes(function.filename).is_empty()
                    && IDLE_NAMES.iter().any(|idle| idle.as_bytes() == name)
            })
        }))?;
        Ok(Self { is_idle })
    }

    #[inline]
    pub fn holds(&self, sample: Sample) -> bool {
        sample.stack.first().is_some_and(|&leaf| self.is_idle[leaf as usize])
    }

    /// Whether the profile has an idle frame at all.
    pub fn exists(&self) -> bool {
        self.is_idle.contains(&true)
    }
}

impl Model {
    /// `None` if there is no idle time, which saves a copy.
    pub fn without_idle(&self) -> Result<Option<Self>> {
        let idle = Idle::of(self)?;
        idle.exists().then(|| self.select(&|_, sample| !idle.holds(sample))).transpose()
    }
}
