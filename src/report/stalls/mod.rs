//! The stalls of a profile: the longest stretches in which a thread's event loop did not turn.
//!
//! They are always looked for in the whole profile, and a filter only chooses among them. Samples that were dropped
//! beforehand would leave gaps, and take the signs of a turn with them.

mod activity;
mod culprit;
mod turns;

use std::borrow::Cow;
use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::activity::{Activity, activities};
use self::culprit::Culprits;
use self::turns::{Stretch, Turns};
use super::places::{FunctionPlace, FunctionPlaces};
use super::{Question, Subject};
use crate::profile::{By, CallTree, Filter, FrameGroups, Model, Slice, State, States, ThreadSlices};
use crate::{Result, memory};

/// Whether the profile is of a kind that can have stalls.
#[derive(Deserialize, TS)]
pub struct HasTimeOrderRequest {}

impl Question for HasTimeOrderRequest {
    const NAME: &str = "hasTimeOrder";
    type Answer<'a> = bool;

    fn answer(self, subject: Subject<'_>) -> Result<bool> {
        subject.model.has_time_order()
    }
}

/// The longest stalls.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StallsRequest {
    limit: usize,
    /// The shortest that counts, in nanoseconds.
    #[ts(type = "bigint")]
    min_duration: i64,
    /// A stall is chosen if it overlaps the window, and if the samples that the rest keeps of it are long enough.
    filter: Filter,
}

impl Question for StallsRequest {
    const NAME: &str = "stalls";
    type Answer<'a> = Stalls;

    fn answer(self, subject: Subject<'_>) -> Result<Stalls> {
        stalls(subject.model, self.filter, self.min_duration, self.limit)
    }
}

/// Times are in nanoseconds.
#[derive(Serialize, TS)]
pub struct Stalls {
    /// The number of stalls before the limit.
    count: usize,
    /// How many of them may be short turns.
    doubtful: usize,
    /// The sum of their lengths.
    total: i64,
    /// The longest first.
    stalls: Vec<Stall>,
    texts: Vec<String>,
    /// Those of the filter.
    warnings: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Stall {
    /// The key and text of the label that names its thread, as positions in `texts`.
    thread: Option<(u32, u32)>,
    /// From the profile's start.
    start: i64,
    end: i64,
    /// The part of it that is idle time.
    waiting: i64,
    garbage_collection: i64,
    is_certain: bool,
    may_be_short_turns: bool,
    is_start_up: bool,
    /// The stack that held most of it, leaf first, with the time of each frame. The leaf has its heaviest line.
    stack: Vec<(FunctionPlace, i64)>,
}

/// A stretch that is long enough, and that the filter has chosen.
struct Found<'a> {
    thread: &'a ThreadSlices,
    stretch: Stretch,
    is_start_up: bool,
}

impl Found<'_> {
    fn slices(&self) -> &[Slice] {
        &self.thread.slices[self.stretch.slices.clone()]
    }

    fn length(&self) -> i64 {
        self.stretch.length(&self.thread.slices)
    }
}

pub fn stalls(model: &Model, filter: Filter, min_duration: i64, limit: usize) -> Result<Stalls> {
    let threads = model.threads()?;
    let states = States::of(model)?;
    let mut is_kept = model.matches(&filter)?;
    for (is_kept, sample) in is_kept.iter_mut().zip(model.samples.iter()) {
        *is_kept &= !(filter.drops_idle && states.of_sample(sample) == Some(State::Idle));
    }

    let is_chosen = |stall: &Found| {
        let time = stall.stretch.time(&stall.thread.slices);
        let is_in_window = filter.window.is_none_or(|(since, until)| time.start < until && since < time.end);
        let dropped = time_in(stall.slices(), |slice| !is_kept[slice.sample as usize]);
        let has_kept = stall.slices().iter().any(|slice| is_kept[slice.sample as usize]);
        is_in_window && has_kept && stall.length() - dropped >= min_duration
    };
    let mut found = find(model, &threads, &is_chosen)?;
    let (count, total) = (found.len(), found.iter().map(Found::length).fold(0, i64::saturating_add));
    let doubtful = found.iter().filter(|stall| stall.stretch.may_be_short_turns).count();
    memory::ensure_room_to_sort(&found)?;
    found.sort_by_key(|stall| (Reverse(stall.length()), stall.slices()[0].start));
    found.truncate(limit);

    let hidden = filter.hide.as_ref().map(|chosen| model.hide_names(chosen, model)).transpose()?;
    let (stalls, texts) = describe(&found, model, hidden.as_ref().unwrap_or(model), &is_kept)?;
    Ok(Stalls { count, doubtful, total, stalls, texts, warnings: filter.warnings })
}

/// The sum of the lengths of the slices that count.
fn time_in(slices: &[Slice], counts: impl Fn(Slice) -> bool) -> i64 {
    slices.iter().filter(|&&slice| counts(slice)).map(|slice| slice.length()).sum()
}

/// The chosen stretches of every thread.
fn find<'a>(
    model: &Model,
    threads: &'a [ThreadSlices],
    is_chosen: &dyn Fn(&Found) -> bool,
) -> Result<Vec<Found<'a>>> {
    let activities =
        activities(model, &FunctionPlaces::new(model, FrameGroups::new(model, By::Definition)?)?)?;
    let activity_of = |slice: &Slice| activities[slice.sample as usize];
    let turns = Turns::new(model, &activities)?;
    let mut found = Vec::new();
    for thread in threads {
        // A module that is loaded after the loop has first called the user's code is no part of the start.
        let is_users = |slice| matches!(activity_of(slice), Activity::Callback { handler: Some(_), .. });
        let first_callback = thread.slices.iter().position(is_users).unwrap_or(thread.slices.len());
        for stretch in turns.stretches(&thread.slices)? {
            let mut stall = Found { thread, stretch, is_start_up: false };
            if is_chosen(&stall) {
                let is_loading = stall.slices().iter().any(|slice| activity_of(slice) == Activity::Loading);
                stall.is_start_up = is_loading && stall.stretch.slices.start < first_callback;
                memory::push(&mut found, stall)?;
            }
        }
    }
    Ok(found)
}

/// The stalls as they are answered, and their texts. `shown` is `model` without the frames that are hidden.
fn describe(
    found: &[Found],
    model: &Model,
    shown: &Model,
    is_kept: &[bool],
) -> Result<(Vec<Stall>, Vec<String>)> {
    let CallTree { frames, nodes, ends, .. } = shown.call_tree(By::Definition)?;
    let (states, shown_states) = (States::of(model)?, States::of(shown)?);
    let culprits = Culprits::new(shown, &shown_states, nodes, ends)?;
    let mut places = FunctionPlaces::new(shown, frames)?;
    let budget = &mut model.budget();
    let mut stalls = Vec::new();
    let mut kept = Vec::new();
    for stall in found {
        kept.clear();
        memory::reserve(&mut kept, stall.slices().len())?;
        kept.extend(stall.slices().iter().filter(|slice| is_kept[slice.sample as usize]));
        let mut stack = Vec::new();
        for frame in culprits.of(&kept, budget)? {
            let place = places.place(frame.definition)?;
            let line = frame.line.unwrap_or(place.line);
            budget.push(&mut stack, (FunctionPlace { line, ..place }, frame.time))?;
        }

        let state_of = |slice: Slice| states.of_sample(model.samples.get(slice.sample as usize));
        let time = stall.stretch.time(&stall.thread.slices);
        let thread = match stall.thread.name {
            Some(name) => Some((places.text(name.key)?, places.text(name.text)?)),
            None => None,
        };
        let described = Stall {
            thread,
            start: time.start,
            end: time.end,
            waiting: time_in(stall.slices(), |slice| state_of(slice) == Some(State::Idle)),
            garbage_collection: time_in(stall.slices(), |slice| {
                state_of(slice) == Some(State::CollectingGarbage)
            }),
            is_certain: stall.stretch.is_certain,
            may_be_short_turns: stall.stretch.may_be_short_turns,
            is_start_up: stall.is_start_up,
            stack,
        };
        budget.push(&mut stalls, described)?;
    }
    Ok((stalls, memory::collect(places.into_texts()?.into_iter().map(Cow::into_owned))?))
}
