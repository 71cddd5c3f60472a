//! Who calls one function, and whom it calls.

use serde::Deserialize;
use ts_rs::TS;

use super::rows::{Sum, cumulative_rows};
use super::{Question, Ranking, Sort, Subject};
use crate::profile::{By, FrameGroups, Model};
use crate::{Result, memory};

/// The functions that call the one of this name directly.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CallersRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    name: String,
    limit: usize,
}

impl Question for CallersRequest {
    const NAME: &str = "callers";
    type Answer<'a> = Ranking<'a>;

    fn answer(self, subject: Subject<'_>) -> Result<Ranking<'_>> {
        let column = subject.column(&self.sample_type)?;
        calls(subject.model, column, &self.name, Direction::Callers, self.limit)
    }
}

/// The functions that the one of this name calls directly.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CalleesRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    name: String,
    limit: usize,
}

impl Question for CalleesRequest {
    const NAME: &str = "callees";
    type Answer<'a> = Ranking<'a>;

    fn answer(self, subject: Subject<'_>) -> Result<Ranking<'_>> {
        let column = subject.column(&self.sample_type)?;
        calls(subject.model, column, &self.name, Direction::Callees, self.limit)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

/// Each row's `cum` is the sum over the samples that hold that call. As in Go's pprof, a sample counts
/// once for each distinct call, and a function's calls to itself are left out.
pub fn calls<'a>(
    model: &'a Model,
    column: usize,
    name: &str,
    direction: Direction,
    limit: usize,
) -> Result<Ranking<'a>> {
    let frames = FrameGroups::new(model, By::Function)?;
    let function = frames.find(name)?;
    let mut sums = memory::filled(Sum::default(), frames.groups.len())?;
    for (position, sample) in model.by_stack()?.iter().enumerate() {
        let mut previous = None;
        frames.visit(sample.stack, |caller| {
            let Some(callee) = previous.replace(caller) else { return };
            let (near, far) = match direction {
                Direction::Callers => (callee, caller),
                Direction::Callees => (caller, callee),
            };
            if near == function && far != function {
                sums[far as usize].add_once(position, sample.values[column]);
            }
        });
    }
    let rows = cumulative_rows(&frames, sums.iter().map(|sum| sum.value))?;
    Ranking::new(frames.names, rows, Sort::Cum, limit)
}
