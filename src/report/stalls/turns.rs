//! Cuts a thread's time into the turns of its event loop: by their numbers where the profile counts them, and else by
//! what its stacks show.

use std::ops::Range;

use super::activity::Activity;
use super::time_in;
use crate::Result;
use crate::memory::{self, HashMap};
use crate::profile::{Model, Slice, TURN_KEY, common_factors};

/// dd-trace's label for the request that a sample served, as it and OTLP spell it.
const REQUEST_KEYS: [&str; 2] = ["local root span id", "local_root_span_id"];

/// A sampler on a busy machine is often late by this many of its periods. A longer gap is time that is missing.
const LATE_PERIODS: i64 = 2;

/// A chain of microtasks shows up to about this many samples in a row without JavaScript. More are taken for a wait,
/// which some releases of Node.js do not call idle.
const MAX_NATIVE_SAMPLES: usize = 5;

/// Fewer samples say nothing of what happened between them.
const MIN_ESTIMATE_SAMPLES: usize = 3;

/// Stretches are back to back if no more than this many periods lie between them.
const MAX_PAUSE_PERIODS: i64 = 5;

/// They are also back to back if each is this many times as long as the pause between them.
const PAUSES_IN_A_STRETCH: i64 = 4;

/// Short turns give stretches of random length. One that is this many times their mean did not come about so.
const OUTLIER_FACTOR: i128 = 10;

/// A stretch of a thread's time in which the loop did not turn, or was not seen to.
pub struct Stretch {
    /// Positions among the thread's slices. It is never empty.
    pub slices: Range<usize>,
    pub is_certain: bool,
    pub may_be_short_turns: bool,
}

impl Stretch {
    pub fn time(&self, slices: &[Slice]) -> Range<i64> {
        slices[self.slices.start].start..slices[self.slices.end - 1].end
    }

    pub fn length(&self, slices: &[Slice]) -> i64 {
        let time = self.time(slices);
        time.end - time.start
    }
}

pub struct Turns<'a> {
    model: &'a Model,
    activities: &'a [Activity],
    is_turn_key: Vec<bool>,
    is_request_key: Vec<bool>,
    /// The time between two samples, in nanoseconds; 0 if unknown.
    period: i64,
}

impl<'a> Turns<'a> {
    /// `activities` has that of each sample.
    pub fn new(model: &'a Model, activities: &'a [Activity]) -> Result<Self> {
        let tables = &model.tables;
        let unit = tables.profile.period_type.as_ref().map(|kind| tables.text(kind.unit));
        let period = match unit.and_then(|unit| common_factors(&unit, "nanoseconds")) {
            Some((nanos_per_unit, 1)) => tables.profile.period.max(0).saturating_mul(nanos_per_unit),
            _ => 0,
        };
        Ok(Self {
            model,
            activities,
            is_turn_key: tables.strings_among(&[TURN_KEY])?,
            is_request_key: tables.strings_among(&REQUEST_KEYS)?,
            period,
        })
    }

    /// The stretches of one thread, in the order of time.
    pub fn stretches(&self, slices: &[Slice]) -> Result<Vec<Stretch>> {
        if slices.iter().any(|&slice| self.label(slice, &self.is_turn_key).is_some()) {
            return self.counted(slices);
        }
        let mut stretches = self.estimated(slices)?;
        self.mark_short_turns(&mut stretches, slices);
        stretches.retain(|stretch| stretch.slices.len() >= MIN_ESTIMATE_SAMPLES);
        Ok(stretches)
    }

    /// The text and number of the slice's first label that has one of some keys.
    fn label(&self, slice: Slice, is_key: &[bool]) -> Option<(i64, i64)> {
        let mut labels = self.model.samples.get(slice.sample as usize).labels.iter();
        labels
            .find(|label| is_key[label.key as usize] && !label.is_empty())
            .map(|label| (label.str, label.num))
    }

    fn activity(&self, slice: Slice) -> Activity {
        self.activities[slice.sample as usize]
    }

    fn follows_gap(&self, slices: &[Slice], position: usize) -> bool {
        position > 0
            && slices[position].start - slices[position - 1].end > self.period.saturating_mul(LATE_PERIODS)
    }

    /// A stretch for each number of a turn.
    fn counted(&self, slices: &[Slice]) -> Result<Vec<Stretch>> {
        let mut stretches = Vec::<Stretch>::new();
        let mut latest_turn = None;
        // Whether time is missing since the latest stretch.
        let mut has_gap = false;
        for (position, &slice) in slices.iter().enumerate() {
            has_gap |= self.follows_gap(slices, position);
            let Some(turn) = self.label(slice, &self.is_turn_key) else { continue };
            let is_same_turn = latest_turn.replace(turn) == Some(turn);
            let mut next =
                Stretch { slices: position..position + 1, is_certain: true, may_be_short_turns: false };
            match stretches.last_mut().filter(|_| is_same_turn) {
                Some(latest) if !has_gap => latest.slices.end = position + 1,
                // A filter may have dropped the time between, or these may be two runs with one process id.
                Some(latest) => {
                    (latest.is_certain, next.is_certain) = (false, false);
                    memory::push(&mut stretches, next)?;
                }
                None => memory::push(&mut stretches, next)?,
            }
            has_gap = false;
        }
        Ok(stretches)
    }

    /// A stretch for each callback, with the jobs that follow it.
    fn estimated(&self, slices: &[Slice]) -> Result<Vec<Stretch>> {
        let mut stretches = Vec::<Stretch>::new();
        // What the latest stretch has shown, for as long as it may go on.
        let mut open: Option<Evidence> = None;
        for (position, &slice) in slices.iter().enumerate() {
            let activity = self.activity(slice);
            // dd-trace drops the samples without JavaScript, of which the loading of modules has many.
            let is_loading = open.is_some_and(|evidence| evidence.activity == Some(Activity::Loading))
                && matches!(activity, Activity::Loading | Activity::Unknown);
            if activity == Activity::Idle || (self.follows_gap(slices, position) && !is_loading) {
                open = None;
            }
            if activity == Activity::Native {
                open = open.and_then(Evidence::after_native_sample);
            }
            if matches!(activity, Activity::Idle | Activity::Native) {
                continue;
            }

            let request = self.label(slice, &self.is_request_key);
            let continued = open.filter(|evidence| !evidence.shows_turn_before(activity, request));
            match stretches.last_mut().filter(|_| continued.is_some()) {
                Some(latest) => latest.slices.end = position + 1,
                None => {
                    let next = Stretch {
                        slices: position..position + 1,
                        is_certain: false,
                        may_be_short_turns: false,
                    };
                    memory::push(&mut stretches, next)?;
                }
            }
            open = Some(continued.unwrap_or_default().after(activity, request));
        }
        Ok(stretches)
    }

    /// Whether most of a stretch could hide no turn, as a pause of the collector cannot.
    fn is_mostly_unknown(&self, stretch: &Stretch, slices: &[Slice]) -> bool {
        let is_unknown = |slice| self.activity(slice) == Activity::Unknown;
        time_in(&slices[stretch.slices.clone()], is_unknown) > stretch.length(slices) / 2
    }

    /// Only a few samples fall between short turns, so a run of those looks like several long stretches of one
    /// callback, back to back. This marks each such stretch that does not stand out from the others.
    fn mark_short_turns(&self, stretches: &mut [Stretch], slices: &[Slice]) {
        let callback_of = |stretch: &Stretch| {
            let mut activities = slices[stretch.slices.clone()].iter().map(|&slice| self.activity(slice));
            activities.find(|&activity| activity != Activity::Unknown)
        };
        let are_back_to_back = |before: &Stretch, after: &Stretch| {
            let pause = after.time(slices).start - before.time(slices).end;
            // On a busy machine, one sample may last for many periods.
            let shorter = before.length(slices).min(after.length(slices));
            pause <= self.period.saturating_mul(MAX_PAUSE_PERIODS).max(shorter / PAUSES_IN_A_STRETCH)
        };
        for run in stretches.chunk_by_mut(are_back_to_back) {
            let mut counts_and_lengths = HashMap::<_, (i128, i128)>::default();
            for stretch in run.iter() {
                let (count, length) = counts_and_lengths.entry(callback_of(stretch)).or_default();
                *count += 1;
                *length += i128::from(stretch.length(slices));
            }
            for stretch in run {
                let callback = callback_of(stretch);
                let (count, length) = counts_and_lengths[&callback];
                let own = i128::from(stretch.length(slices));
                let is_usual = own * (count - 1) < OUTLIER_FACTOR * (length - own);
                stretch.may_be_short_turns = is_usual
                    && callback != Some(Activity::Loading)
                    && !self.is_mostly_unknown(stretch, slices);
            }
        }
    }
}

/// What the samples of a stretch have shown so far.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// The latest activity that is known.
    activity: Option<Activity>,
    /// The latest request that was served.
    request: Option<(i64, i64)>,
    /// How many samples without JavaScript there have been since that activity.
    native_samples: usize,
}

impl Evidence {
    /// `None` once the thread seems to be waiting.
    fn after_native_sample(self) -> Option<Self> {
        (self.native_samples < MAX_NATIVE_SAMPLES)
            .then_some(Self { native_samples: self.native_samples + 1, ..self })
    }

    fn after(self, activity: Activity, request: Option<(i64, i64)>) -> Self {
        if activity == Activity::Unknown {
            return self;
        }
        Self { activity: Some(activity), request: request.or(self.request), native_samples: 0 }
    }

    /// Whether the loop must have called JavaScript anew for a sample of this kind.
    fn shows_turn_before(&self, activity: Activity, request: Option<(i64, i64)>) -> bool {
        let is_other_request = self.request.zip(request).is_some_and(|(before, after)| before != after);
        match (self.activity, activity) {
            (None, _) | (_, Activity::Unknown) => false,
            (Some(latest), Activity::Callback { .. }) => {
                is_other_request || latest != activity || self.native_samples > 0
            }
            _ => is_other_request,
        }
    }
}
