//! Spreads measured energy over samples.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Energy;
use crate::formats::Options;
use crate::{Error, Result, memory};

/// Intervals that follow each other end to end. Times are in nanoseconds, and wide enough not to overflow.
#[derive(Clone, Debug, Default)]
pub struct Metrics {
    /// When the first begins. Without it, when the profile does.
    pub(super) start: Option<i128>,
    /// When each ends after `start`, and what the process used in it.
    pub(super) intervals: Vec<(i128, Energy)>,
}

impl Metrics {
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

/// The samples that are running, of those that are busy or of those that are idle.
#[derive(Clone, Copy, Default)]
struct Running {
    count: usize,
    /// What one would have received that had run since there were none.
    each: Energy,
}

/// Shares each instant's energy equally among the busy samples that cover it, or else among the idle ones.
/// `spans` are in the order of their starts. Returns the energy left over.
pub fn spread(
    metrics: &Metrics,
    options: &Options,
    start_time: i64,
    spans: &[Span],
    mut receive: impl FnMut(usize, Energy),
) -> Result<Energy> {
    let begin = options.begin_time_ns.map_or(1000 * i128::from(start_time), i128::from);
    let offset = metrics.start.map_or(0, |start| begin - start);
    let at = |time: i64| offset + 1000 * i128::from(time);
    check_coverage(metrics, options, spans, &at).map_err(|error| error.within("metrics"))?;

    let (mut groups, mut ends) = ([Running::default(); 2], BinaryHeap::new());
    let mut before = memory::filled(Energy::default(), spans.len())?;
    let (mut unattributed, mut next, mut now) = (Energy::default(), 0, 0);
    // A last interval without end or energy lets the samples that are still running finish.
    for &(end, energy) in metrics.intervals.iter().chain([&(i128::MAX, Energy::default())]) {
        let (length, mut uncovered) = (end - now, 0);
        while now < end {
            let ending = ends.peek().map_or(end, |Reverse((end, _))| at(*end));
            let starting = spans.get(next).map_or(end, |span| at(span.start));
            if ending <= now
                && let Some(Reverse((_, done))) = ends.pop()
            {
                let (span, before): (Span, Energy) = (spans[done], before[done]);
                let group = &mut groups[usize::from(span.is_idle)];
                receive(
                    span.node as usize,
                    Energy { cpu: group.each.cpu - before.cpu, ram: group.each.ram - before.ram },
                );
                *group = if group.count == 1 {
                    Running::default()
                } else {
                    Running { count: group.count - 1, ..*group }
                };
            } else if starting <= now {
                let group = &mut groups[usize::from(spans[next].is_idle)];
                (before[next], group.count) = (group.each, group.count + 1);
                ends.push(Reverse((spans[next].end, next)));
                next += 1;
            } else {
                let step = end.min(ending).min(starting) - now;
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

fn check_coverage(metrics: &Metrics, options: &Options, spans: &[Span], at: &dyn Fn(i64) -> i128) -> Result {
    if let Some(first) = spans.first().filter(|first| at(first.start) < 0) {
        let cause = format!("the first sample is {} ns before interval 0 begins", -at(first.start));
        return Err(Error::invalid(cause).advise("check", "beginTimeNs"));
    }
    let late =
        spans.iter().position(|span| !options.allow_partial_metrics && at(span.end) > metrics.length());
    let Some(sample) = late else { return Ok(()) };
    let end = spans.iter().map(|span| span.end).max().unwrap_or_default();
    let (last, missing) = (metrics.intervals.len() - 1, at(end) - metrics.length());
    let cause = format!(
        "sample {sample} runs past interval {last}, the last, which ends {missing} ns before the profile does"
    );
    Err(Error::invalid(cause).advise("check", "beginTimeNs").advise("set", "allowPartialMetrics"))
}
