//! Who calls a function, and whom it calls.

use std::borrow::Cow;

use serde::Serialize;

use super::top::{self, Sum};
use super::{Big, Ranking, Row, Sort};
use crate::memory::IndexSet;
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

/// Functions with their calls. Each of those is a caller's and a callee's position in `rows`, and a sum.
#[derive(Serialize)]
pub struct Peek<'a> {
    rows: Vec<Row>,
    texts: Vec<Cow<'a, str>>,
    /// The number of matches before the limit.
    count: usize,
    /// Positions in `rows`, heaviest first.
    matches: Vec<u32>,
    calls: Vec<(u32, u32, Big)>,
}

/// `chosen` are positions among the choices of function names.
pub fn peek<'a>(model: &'a Model, column: usize, by: By, chosen: &[u32], limit: usize) -> Result<Peek<'a>> {
    let (frames, rows) = top::frames(model, column, by)?;
    let mut is_match = top::among(model, chosen, &frames)?;
    let has_value = |row: &Row| row.flat.0 != 0 || row.cum.0 != 0;
    let found = (0..).zip(&rows).filter(|(at, row)| is_match[*at as usize] && has_value(row));
    let mut matches: Vec<u32> = found.map(|it| it.0).collect();
    matches.sort_unstable_by(|&a, &b| {
        let (a, b) = (a as usize, b as usize);
        let by_name = || frames.names.compare(frames.groups[a], frames.groups[b]);
        rows[b].cum.0.abs().cmp(&rows[a].cum.0.abs()).then_with(by_name)
    });
    let count = matches.len();
    matches.drain(limit.min(count)..).for_each(|at| is_match[at as usize] = false);

    let (mut edges, mut sums, mut budget) = (IndexSet::default(), Vec::<Sum>::new(), model.budget());
    // The last call into each function, which is mostly the next one too.
    let (mut recent, mut outcome) = (memory::filled((u32::MAX, 0), rows.len())?, Ok(()));
    for (position, sample) in model.by_stack()?.iter().enumerate().filter(|it| it.1.values[column] != 0) {
        let mut previous = None;
        frames.visit(sample.stack, |caller| {
            let Some(callee) = previous.replace(caller) else { return };
            if caller == callee || !(is_match[caller as usize] || is_match[callee as usize]) {
                return;
            }
            if recent[callee as usize].0 != caller {
                match budget.intern(&mut edges, (caller, callee), size_of::<Sum>()) {
                    Ok(edge) => recent[callee as usize] = (caller, edge),
                    Err(error) => return outcome = Err(error),
                }
                sums.resize(edges.len(), Sum::default());
            }
            sums[recent[callee as usize].1 as usize].add_once(position, sample.values[column]);
        });
        outcome.clone()?;
    }
    let calls = edges.into_iter().zip(sums).filter(|it| it.1.value != 0);
    let calls = calls.map(|((caller, callee), sum)| (caller, callee, Big(sum.value))).collect();
    Ok(Peek { rows, texts: memory::collect(frames.names.texts.into_iter())?, count, matches, calls })
}
