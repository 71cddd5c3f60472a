//! The frames that are no function, and that a profiler invents to say what the engine was doing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Model, Sample, Tables};
use crate::pprof::Location;
use crate::{Result, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum State {
    /// The thread was waiting.
    Idle,
    /// The engine or its host ran, and no JavaScript was found on the stack.
    Program,
    CollectingGarbage,
}

impl State {
    /// Such a frame has no file, so a user's own function called `Idle` is not one.
    fn of(location: &Location, tables: &Tables) -> Option<Self> {
        let function = tables.function(location.line.first()?.function_id)?;
        if !tables.bytes(function.filename).is_empty() {
            return None;
        }
        // The names in brackets are V8's, and the others dd-trace's.
        match tables.bytes(function.known_as()) {
            b"(idle)" | b"Idle" => Some(Self::Idle),
            b"(program)" => Some(Self::Program),
            b"(garbage collector)" | b"Garbage Collection" => Some(Self::CollectingGarbage),
            _ => None,
        }
    }
}

/// Tells the state of each sample of one model.
pub struct States {
    by_location: Vec<Option<State>>,
}

impl States {
    pub fn of(model: &Model) -> Result<Self> {
        let locations = model.tables.profile.location.iter();
        Ok(Self {
            by_location: memory::collect(locations.map(|location| State::of(location, &model.tables)))?,
        })
    }

    /// The state that the sample's innermost frame stands for. `None` if that frame is a function.
    #[inline]
    pub fn of_sample(&self, sample: Sample) -> Option<State> {
        self.by_location[*sample.stack.first()? as usize]
    }

    /// Whether the profile has a frame for this state at all.
    pub fn has(&self, state: State) -> bool {
        self.by_location.contains(&Some(state))
    }
}

impl Model {
    /// The sum over the samples in one state.
    pub fn total_in(&self, state: State, column: usize) -> Result<i128> {
        let states = States::of(self)?;
        if !states.has(state) {
            return Ok(0);
        }
        let samples = self.samples.iter().filter(|&sample| states.of_sample(sample) == Some(state));
        Ok(samples.map(|sample| i128::from(sample.values[column])).sum())
    }
}
