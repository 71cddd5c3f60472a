//! Idle time: the samples in which a thread ran nothing.

use super::{Model, Sample, Tables};
use crate::pprof::Location;
use crate::{Result, memory};

/// V8's name for the frame of such a sample, and that of dd-trace's early releases.
const IDLE_NAMES: [&str; 2] = ["(idle)", "Idle"];

/// Tells which samples of one model are idle.
pub struct Idle {
    /// For each location, whether it is an idle frame.
    is_idle: Vec<bool>,
}

impl Idle {
    pub fn of(model: &Model) -> Result<Self> {
        let locations = model.tables.profile.location.iter();
        let is_idle = memory::collect(locations.map(|location| is_idle_frame(location, &model.tables)))?;
        Ok(Self { is_idle })
    }

    /// Whether this is an idle sample.
    #[inline]
    pub fn holds(&self, sample: Sample) -> bool {
        sample.stack.first().is_some_and(|&leaf| self.is_idle[leaf as usize])
    }

    /// Whether the profile has an idle frame at all.
    pub fn exists(&self) -> bool {
        self.is_idle.contains(&true)
    }
}

/// An idle frame has one of the names and no file, so a user's own function called `Idle` is not one.
fn is_idle_frame(location: &Location, tables: &Tables) -> bool {
    let Some(function) = location.line.first().and_then(|line| tables.function(line.function_id)) else {
        return false;
    };
    let name = tables.bytes(function.known_as());
    tables.bytes(function.filename).is_empty() && IDLE_NAMES.iter().any(|idle| idle.as_bytes() == name)
}

impl Model {
    /// The model without its idle samples. `None` if it has no idle frame, which saves a copy.
    pub fn without_idle(&self) -> Result<Option<Self>> {
        let idle = Idle::of(self)?;
        if !idle.exists() {
            return Ok(None);
        }
        self.select(&|_, sample| !idle.holds(sample)).map(Some)
    }
}
