//! The result of comparing runs.

use serde::Serialize;
use ts_rs::TS;

use super::pairing::{Pair, Place};
use super::statistics::Estimate;
use crate::report::info::SampleType;

/// A function, with the change of its flat value.
#[derive(Serialize, TS)]
pub struct JudgedFunction {
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// A function whose callees hold growth that no row shows. The values leave out the rows that regressed.
#[derive(Serialize, TS)]
pub struct Caller {
    #[serde(flatten)]
    pub place: Place,
    pub base: f64,
    pub next: f64,
    pub change: f64,
}

/// The mean length of a run, in nanoseconds.
#[derive(Serialize, TS)]
pub struct Elapsed {
    pub base: f64,
    pub next: f64,
    pub change: f64,
}

/// How many runs of each side were compared.
#[derive(Clone, Copy, Serialize, TS)]
pub struct RunCounts {
    pub base: usize,
    pub next: usize,
}

/// The verdict on two sets of runs.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub sample_type: SampleType<'static>,
    pub runs: RunCounts,
    /// Whether the total or any row has.
    pub regressed: bool,
    pub total: Estimate,
    /// Those that regressed come first, and then the largest changes.
    pub rows: Vec<JudgedFunction>,
    pub callers: Vec<Caller>,
    /// The functions that were taken for one although their name or file differs.
    pub paired: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub elapsed: Option<Elapsed>,
    /// The share of intervals that hold the true change.
    pub confidence: f64,
    /// Whether a row that regressed may hold the time of a function that V8 inlined into it.
    pub may_blame_caller: bool,
    pub warnings: Vec<String>,
}
