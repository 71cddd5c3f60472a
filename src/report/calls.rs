//! Who calls a function, and whom it calls.

use super::top::Sum;
use super::{Big, Ranking, Row, Sort};
use crate::profile::{By, FrameGroups, Group, Model};
use crate::{Result, memory};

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
            let (near, far) =
                if direction == Direction::Callers { (callee, caller) } else { (caller, callee) };
            if near == function && far != function {
                sums[far as usize].add_once(position, sample.values[column]);
            }
        });
    }
    let row = |(group, sum): (&Group, Sum)| Row { name: group.name, cum: Big(sum.value), ..Row::default() };
    let rows = memory::collect(frames.groups.iter().zip(sums).map(row))?;
    Ranking::new(frames.names, rows, Sort::Cum, limit)
}
