//! Spreads measured energy over samples.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Alignment, Energy};
use crate::{Error, Result, memory};

/// Measurements of energy, in intervals that follow each other end to end. Times are in nanoseconds, and wide enough
/// not to overflow.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    /// When the first interval begins. Without it, that is when the profile does.
    pub(super) start: Option<i128>,
    /// When each interval ends after `start`, and what the process used in it.
    pub(super) intervals: Vec<(i128, Energy)>,
    pub(super) alignment: Alignment,
}

impl Metrics {
    pub fn aligned(self, alignment: Alignment) -> Self {
        Self { alignment, ..self }
    }

    pub(super) fn length(&self) -> i128 {
        self.intervals.last().map_or(0, |(end, _)| *end)
    }
}

/// One sample. Times are in microseconds from the profile's start.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub node: u32,
    pub start: i64,
    pub end: i64,
    pub is_idle: bool,
}

/// The samples that cover the present instant: either the busy ones or the idle ones.
#[derive(Clone, Copy, Default)]
struct Running {
    count: usize,
    /// What each of them has received since the count was last 0. A sample's own energy is the difference between
    /// this at its end and at its start.
    each: Energy,
}

impl Running {
    fn remove_one(&mut self) {
        self.count -= 1;
        // Starting afresh keeps rounding errors from adding up.
        if self.count == 0 {
            self.each = Energy::default();
        }
    }
}

/// Shares each instant's energy equally among the busy samples that cover it, or else among the idle ones.
/// `spans` are in the order of their starts, and `receive` gets the node and energy of each. Returns the energy that
/// no sample covers.
pub fn spread(
    metrics: &Metrics,
    start_time: i64,
    spans: &[Span],
    mut receive: impl FnMut(usize, Energy),
) -> Result<Energy> {
    let begin = metrics.alignment.begin_time_ns.map_or(1000 * i128::from(start_time), i128::from);
    let offset = metrics.start.map_or(0, |start| begin - start);
    let on_clock = |time: i64| offset + 1000 * i128::from(time);
    check_coverage(metrics, spans, &on_clock).map_err(|error| error.within("metrics"))?;

    // The busy samples, then the idle ones.
    let mut groups = [Running::default(); 2];
    // The end and the position of each running sample, the earliest first.
    let mut ends = BinaryHeap::new();
    let mut each_at_start = memory::filled(Energy::default(), spans.len())?;
    let mut unattributed = Energy::default();
    let mut next_to_start = 0;
    let mut now = 0;
    // A last interval without end or energy lets the samples that are still running finish.
    for &(end, energy) in metrics.intervals.iter().chain([&(i128::MAX, Energy::default())]) {
        let length = end - now;
        let mut uncovered = 0;
        while now < end {
            let next_end = ends.peek().map_or(end, |Reverse((end, _))| on_clock(*end));
            let next_start = spans.get(next_to_start).map_or(end, |span| on_clock(span.start));
            if next_end <= now
                && let Some(Reverse((_, ended))) = ends.pop()
            {
                let span: Span = spans[ended];
                let before: Energy = each_at_start[ended];
                let group = &mut groups[usize::from(span.is_idle)];
                let received = Energy { cpu: group.each.cpu - before.cpu, ram: group.each.ram - before.ram };
                receive(span.node as usize, received);
                group.remove_one();
            } else if next_start <= now {
                let span = spans[next_to_start];
                let group = &mut groups[usize::from(span.is_idle)];
                each_at_start[next_to_start] = group.each;
                group.count += 1;
                ends.push(Reverse((span.end, next_to_start)));
                next_to_start += 1;
            } else {
                let step = end.min(next_end).min(next_start) - now;
                match groups.iter_mut().find(|group| group.count > 0) {
                    Some(group) => group.each += energy.share(step, length).share(1, group.count as i128),
                    None => uncovered += step,
                }
                now += step;
            }
        }
        unattributed += energy.share(uncovered, length);
    }
    Ok(unattributed)
}

/// Fails if a sample lies outside the measurements. `on_clock` puts a sample's time on their clock.
fn check_coverage(metrics: &Metrics, spans: &[Span], on_clock: &dyn Fn(i64) -> i128) -> Result {
    if let Some(first) = spans.first().filter(|first| on_clock(first.start) < 0) {
        let cause = format!("the first sample is {} ns before interval 0 begins", -on_clock(first.start));
        return Err(Error::invalid(cause).advise("check", "beginTimeNs"));
    }
    if metrics.alignment.allow_partial_metrics {
        return Ok(());
    }
    let Some(sample) = spans.iter().position(|span| on_clock(span.end) > metrics.length()) else {
        return Ok(());
    };
    let end = spans.iter().map(|span| span.end).max().unwrap_or_default();
    let last = metrics.intervals.len() - 1;
    let missing = on_clock(end) - metrics.length();
    let cause = format!(
        "sample {sample} runs past interval {last}, the last, which ends {missing} ns before the profile does"
    );
    Err(Error::invalid(cause).advise("check", "beginTimeNs").advise("set", "allowPartialMetrics"))
}
