//! When the page's samples were taken. Times are in nanoseconds from the start of the unfiltered profile.

use std::borrow::Cow;

use serde::Serialize;

use super::sums::Sums;
use crate::Result;
use crate::memory::{self, Budget};
use crate::profile::{Clock, END_TIME_KEY, Model, WallTime};

/// Up to this many moments are each in the page. A recording has fewer.
const MAX_MOMENTS: usize = 600_000;

/// More moments are added up in this many steps at most.
const MAX_STEPS: i64 = 250;

/// What the time of a moment marks.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Marks {
    Start,
    /// As dd-trace has it.
    End,
    /// Its start, and a window takes only the part of it that lies inside, as in a recording.
    Stretch,
}

#[derive(Serialize)]
struct Thread<'a> {
    /// The key and text of the label that names it.
    label: Option<[Cow<'a, str>; 2]>,
    /// How many of the moments are its own. They follow those of the thread before, in the order of time.
    count: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline<'a> {
    /// The part of the profile that the filter has kept.
    since: i64,
    until: i64,
    /// The length of the steps in which moments are added up; 0 if they are not.
    step: i64,
    marks: Marks,
    /// The sample type that holds a moment's length, and the nanoseconds in its unit.
    wall: Option<(usize, i64)>,
    /// Empty unless what each thread did can be put in order.
    threads: Vec<Thread<'a>>,
    /// Keyed by a row, and by the time since the moment before.
    moments: Sums<2>,
}

impl<'a> Timeline<'a> {
    /// `model` is what a filter with this `window` has kept of `whole`, and `rows` has the row of each of its samples.
    /// `None` if no sample has a time.
    pub fn of(
        model: &'a Model,
        whole: &Model,
        window: Option<(i64, i64)>,
        rows: &[u32],
        budget: &mut Budget,
    ) -> Result<Option<Self>> {
        let Some(clock) = Clock::of(whole)?.filter(|clock| clock.length > 0) else { return Ok(None) };
        let clock = clock.for_filtered(model)?;
        let mut count = 0;
        clock.each(&mut |_, _, _| {
            count += 1;
            Ok(())
        })?;
        if count == 0 {
            return Ok(None);
        }

        let (since, until) = window.unwrap_or((0, i64::MAX));
        let tables = &model.tables;
        let has_end_times = tables.strings_among(&[END_TIME_KEY])?.contains(&true);
        let mut timeline = Self {
            since,
            until: until.min(clock.length),
            step: 0,
            marks: match (whole.tables.is_recording(), has_end_times) {
                (true, _) => Marks::Stretch,
                (_, true) => Marks::End,
                _ => Marks::Start,
            },
            wall: WallTime::of(tables).map(|wall| (wall.column, wall.nanos_per_unit)),
            threads: Vec::new(),
            moments: Sums::new(tables.sample_types.len()),
        };
        if count <= MAX_MOMENTS {
            timeline.add_each(model, &clock, rows, budget)?;
        } else {
            timeline.add_in_steps(&clock, rows, budget)?;
        }
        timeline.moments.take_differences(1);
        Ok(Some(timeline))
    }

    fn add_each(&mut self, model: &'a Model, clock: &Clock, rows: &[u32], budget: &mut Budget) -> Result {
        let (mut moments, mut all_values) = (Vec::new(), Vec::new());
        clock.each(&mut |sample, time, values| {
            budget.push(&mut moments, (rows[sample], time))?;
            budget.extend(&mut all_values, values)
        })?;

        let mut order = memory::with_capacity(moments.len())?;
        if model.has_time_order()? {
            for thread in model.threads()? {
                order.extend(thread.slices.iter().map(|slice| slice.moment as usize));
                let label = thread.name.map(|name| [name.key, name.text].map(|text| model.tables.text(text)));
                budget.push(&mut self.threads, Thread { label, count: thread.slices.len() })?;
            }
        } else {
            order.extend(0..moments.len());
        }

        let width = model.tables.sample_types.len();
        for moment in order {
            let (row, time) = moments[moment];
            self.moments.push([row.into(), time], &all_values[moment * width..][..width], budget)?;
        }
        Ok(())
    }

    fn add_in_steps(&mut self, clock: &Clock, rows: &[u32], budget: &mut Budget) -> Result {
        let step = step_for(self.until - self.since);
        (self.step, self.marks, self.wall) = (step, Marks::Start, None);
        clock.each(&mut |sample, time, values| {
            self.moments.add([rows[sample].into(), time - time.rem_euclid(step)], values, budget).map(drop)
        })
    }
}

/// The shortest round step, from a microsecond up, that cuts `length` into few enough.
fn step_for(length: i64) -> i64 {
    let mut round_steps = (3..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    round_steps.find(|step| length / step < MAX_STEPS).unwrap_or(i64::MAX)
}
