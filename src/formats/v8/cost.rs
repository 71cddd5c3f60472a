//! What is added up: hits, time and energy.

use std::ops::AddAssign;

/// The energy that the processor and the memory used, in millijoules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Energy {
    pub cpu: f64,
    pub ram: f64,
}

impl Energy {
    /// The energy that falls in `part` of an interval that is `whole` long.
    pub(super) fn share(self, part: i128, whole: i128) -> Self {
        let of = |energy: f64| if part == whole { energy } else { energy * part as f64 / whole as f64 };
        Self { cpu: of(self.cpu), ram: of(self.ram) }
    }
}

impl AddAssign for Energy {
    fn add_assign(&mut self, other: Self) {
        self.cpu += other.cpu;
        self.ram += other.ram;
    }
}

/// What some samples add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub hits: u64,
    /// In microseconds.
    pub time: i64,
    pub energy: Energy,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        // Only a record's sums over its links can pass the profile's length.
        self.time = self.time.saturating_add(other.time);
        self.energy += other.energy;
    }
}

/// What a profile's samples cost.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// The self cost of each node.
    pub nodes: Vec<Cost>,
    /// The measured energy that no sample received. `None` without measurements.
    pub unattributed: Option<Energy>,
}
