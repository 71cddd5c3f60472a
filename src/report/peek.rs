//! Chosen functions, each with its callers and callees.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::rows::{Sum, chosen_groups, frame_rows};
use super::{Big, Question, Row, Subject};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{By, FrameGroups, Model};

/// Whether all functions of one name are one, or each definition is its own.
#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum PeekBy {
    Function,
    Definition,
}

/// The heaviest of the chosen functions, and the calls into and out of them.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PeekRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    by: PeekBy,
    /// The functions, as positions in the answer of `frameChoices` by function.
    chosen: Vec<u32>,
    limit: usize,
}

impl Question for PeekRequest {
    const NAME: &str = "peek";
    type Answer<'a> = Peek<'a>;

    fn answer(self, subject: Subject<'_>) -> Result<Peek<'_>> {
        let by = match self.by {
            PeekBy::Function => By::Function,
            PeekBy::Definition => By::Definition,
        };
        peek(subject.model, subject.column(&self.sample_type)?, by, &self.chosen, self.limit)
    }
}

#[derive(Serialize, TS)]
pub struct Peek<'a> {
    /// Every function of the profile.
    rows: Vec<Row>,
    /// The names and files of the rows.
    texts: Vec<Cow<'a, str>>,
    /// The number of matches before the limit.
    count: usize,
    /// The chosen functions that have a value, heaviest first, as positions in `rows`.
    matches: Vec<u32>,
    /// A caller's and a callee's position in `rows`, and the sum over the samples that hold that call.
    calls: Vec<(u32, u32, Big)>,
}

/// `chosen` are positions among the choices of function names.
pub fn peek<'a>(model: &'a Model, column: usize, by: By, chosen: &[u32], limit: usize) -> Result<Peek<'a>> {
    let (frames, rows) = frame_rows(model, column, by)?;
    let mut is_match = chosen_groups(model, chosen, &frames)?;

    let groups = 0..rows.len() as u32;
    let mut matches: Vec<u32> =
        groups.filter(|&group| is_match[group as usize] && rows[group as usize].has_value()).collect();
    let weight = |group: u32| rows[group as usize].cum.0.abs();
    let by_name = |a: u32, b: u32| frames.names.compare(frames.groups[a as usize], frames.groups[b as usize]);
    matches.sort_unstable_by(|&a, &b| weight(b).cmp(&weight(a)).then_with(|| by_name(a, b)));
    let count = matches.len();
    for past_limit in matches.drain(limit.min(count)..) {
        is_match[past_limit as usize] = false;
    }

    let calls = calls_of_matches(model, column, &frames, &is_match)?;
    Ok(Peek { rows, texts: memory::collect(frames.names.texts.into_iter())?, count, matches, calls })
}

/// The caller, the callee and the sum of each call that has a match at either end.
fn calls_of_matches(
    model: &Model,
    column: usize,
    frames: &FrameGroups,
    is_match: &[bool],
) -> Result<Vec<(u32, u32, Big)>> {
    let mut budget = model.budget();
    let mut calls = IndexSet::default();
    let mut sums = Vec::<Sum>::new();
    // By callee: its latest caller and that call's position. The next call is mostly the same, and needs no hash.
    let mut latest = memory::filled((u32::MAX, 0), is_match.len())?;
    // `visit` cannot stop early, so an error waits here for the end of its sample.
    let mut outcome = Ok(());
    for (position, sample) in model.by_stack()?.iter().enumerate() {
        let value = sample.values[column];
        if value == 0 {
            continue;
        }
        let mut previous = None;
        frames.visit(sample.stack, |caller| {
            let Some(callee) = previous.replace(caller) else { return };
            if caller == callee || !(is_match[caller as usize] || is_match[callee as usize]) {
                return;
            }
            let (latest_caller, call) = &mut latest[callee as usize];
            if *latest_caller != caller {
                match budget.intern(&mut calls, (caller, callee), size_of::<Sum>()) {
                    Ok(found) => (*latest_caller, *call) = (caller, found),
                    Err(error) => {
                        outcome = Err(error);
                        return;
                    }
                }
                sums.resize(calls.len(), Sum::default());
            }
            sums[*call as usize].add_once(position, value);
        });
        outcome.clone()?;
    }
    let with_value = calls.into_iter().zip(sums).filter(|(_, sum)| sum.value != 0);
    Ok(with_value.map(|((caller, callee), sum)| (caller, callee, Big(sum.value))).collect())
}
