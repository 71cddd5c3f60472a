//! Who calls a function, and whom it calls.

use super::groups::FrameGroups;
use super::top::Sum;
use super::{By, Model, Row, Sort};
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

impl Model {
    /// Each row's `cum` is the sum over the samples that hold that call. As in Go's pprof, a sample counts
    /// once for each distinct call, and a function's calls to itself are left out.
    pub fn calls(&self, name: &str, direction: Direction, column: usize) -> Result<Vec<Row>> {
        let groups = FrameGroups::new(self, By::Function)?;
        let function = groups.names.find("function named", name)?;
        let mut sums = Sum::for_each_of(&groups.names);
        for (position, sample) in self.samples.iter().enumerate() {
            groups.along(sample.stack).reduce(|callee, caller| {
                let (near, far) =
                    if direction == Direction::Callers { (callee, caller) } else { (caller, callee) };
                if near == function && far != function {
                    sums[far as usize].add_once(position, sample.values[column]);
                }
                caller
            });
        }
        Ok(Row::rank(Row::list(groups.names, &sums), Sort::Cum))
    }
}
