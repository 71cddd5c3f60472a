//! The project's own functions, each with the cost of the packages and the runtime that it calls.
//!
//! `top` would rank a route that spends a second in `pbkdf2Sync` last, since none of that is its flat value. Here a
//! sample goes to its innermost function that the user can change.

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::places::{FunctionPlace, FunctionPlaces};
use super::{Big, Question, Subject};
use crate::Result;
use crate::memory::{self, Budget, HashMap};
use crate::profile::{By, FrameGroups, Model, Owner, State, States};

/// How many lines, callers and callees are given for each function.
const DETAILS: usize = 3;

/// The heaviest of the project's functions. In a profile that has none, every function counts as the project's.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OwnCodeRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    limit: usize,
}

impl Question for OwnCodeRequest {
    const NAME: &str = "ownCode";
    type Answer<'a> = OwnCode<'a>;

    fn needs_lines(&self) -> bool {
        true
    }

    fn answer(self, subject: Subject<'_>) -> Result<OwnCode<'_>> {
        own_code(subject.model, subject.column(&self.sample_type)?, self.limit)
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OwnCode<'a> {
    /// Whether any function is the project's.
    has_project: bool,
    functions: Vec<OwnFunction>,
    texts: Vec<Cow<'a, str>>,
}

/// Each list has the heaviest few, heaviest first.
#[derive(Serialize, TS)]
struct OwnFunction {
    place: FunctionPlace,
    /// The sum over the samples in which it is the innermost of the project's functions.
    value: Big,
    /// The part of `value` that is in its own code.
    flat: Big,
    /// The lines on which `flat` fell.
    lines: Vec<(i64, Big)>,
    /// The direct callers under which `value` fell.
    callers: Vec<(FunctionPlace, Big)>,
    /// The functions of packages and of the runtime through which the rest of `value` went.
    callees: Vec<(FunctionPlace, Big)>,
}

/// The sums of one function. Callers and callees are definitions.
#[derive(Clone, Default)]
struct Sums {
    value: i128,
    flat: i128,
    lines: HashMap<i64, i128>,
    callers: HashMap<u32, i128>,
    callees: HashMap<u32, i128>,
}

pub fn own_code(model: &Model, column: usize, limit: usize) -> Result<OwnCode<'_>> {
    let mut places = FunctionPlaces::new(model, FrameGroups::new(model, By::Definition)?)?;
    let project = Owner::Project.name();
    let definitions = 0..places.frames.groups.len() as u32;
    let mut is_own = memory::collect(definitions.map(|definition| places.owner(definition) == project))?;
    let has_project = is_own.contains(&true);
    if !has_project {
        is_own.fill(true);
    }

    let sums = add_up(model, column, &places.frames, &is_own)?;
    let mut functions = Vec::new();
    for (definition, _) in heaviest((0..).zip(sums.iter().map(|sums| sums.value)), limit) {
        let Sums { value, flat, lines, callers, callees } = &sums[definition as usize];
        let place = places.place(definition)?;
        let mut with_places = |calls: &HashMap<u32, i128>| -> Result<Vec<_>> {
            let calls = heaviest(calls.clone(), DETAILS).into_iter();
            calls.map(|(other, value)| Ok((places.place(other)?, value))).collect()
        };
        let function = OwnFunction {
            place,
            value: Big(*value),
            flat: Big(*flat),
            lines: heaviest(lines.clone(), DETAILS),
            callers: with_places(callers)?,
            callees: with_places(callees)?,
        };
        memory::push(&mut functions, function)?;
    }
    Ok(OwnCode { has_project, functions, texts: places.into_texts()? })
}

/// The sums of each definition.
fn add_up(model: &Model, column: usize, frames: &FrameGroups, is_own: &[bool]) -> Result<Vec<Sums>> {
    let budget = &mut model.budget();
    budget.charge(is_own.len() * size_of::<Sums>())?;
    let mut all_sums = memory::filled(Sums::default(), is_own.len())?;
    let states = States::of(model)?;
    for sample in model.samples.iter() {
        // The collector has a part of the summary to itself.
        if states.of_sample(sample) == Some(State::CollectingGarbage) {
            continue;
        }
        let value = i128::from(sample.values[column]);
        let mut outward = sample.stack.iter().flat_map(|&location| frames.of(location)).copied().peekable();
        let callee = std::iter::from_fn(|| outward.next_if(|&frame| !is_own[frame as usize])).last();
        let Some(function) = outward.next() else { continue };
        let caller = outward.find(|&frame| frame != function);

        let sums = &mut all_sums[function as usize];
        sums.value += value;
        if let Some(caller) = caller {
            add(&mut sums.callers, caller, value, budget)?;
        }
        if let Some(callee) = callee {
            add(&mut sums.callees, callee, value, budget)?;
            continue;
        }
        sums.flat += value;
        if let Some(line) = model.tables.leaf_line(sample) {
            add(&mut sums.lines, line, value, budget)?;
        }
    }
    Ok(all_sums)
}

fn add<K: std::hash::Hash + Eq>(
    sums: &mut HashMap<K, i128>,
    key: K,
    value: i128,
    budget: &mut Budget,
) -> Result {
    match sums.get_mut(&key) {
        Some(sum) => *sum += value,
        None => budget.insert(sums, key, value)?,
    }
    Ok(())
}

/// The first `limit` entries by absolute value, without those that are 0.
fn heaviest<K: Copy + Ord>(entries: impl IntoIterator<Item = (K, i128)>, limit: usize) -> Vec<(K, Big)> {
    let mut entries = Vec::from_iter(entries.into_iter().filter(|&(_, value)| value != 0));
    entries.sort_unstable_by_key(|&(key, value)| (Reverse(value.abs()), key));
    entries.into_iter().take(limit).map(|(key, value)| (key, Big(value))).collect()
}
