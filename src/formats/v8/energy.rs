//! Spreads measured energy over samples.

use super::Energy;
use crate::formats::Options;
use crate::{Error, Result};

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

/// Gives `receive` each sample's share of each interval that it overlaps, and returns the energy left over.
/// `start_time` and `times` are those of a `CpuProfile`.
pub fn spread(
    metrics: &Metrics,
    options: &Options,
    start_time: i64,
    times: &[i64],
    mut receive: impl FnMut(usize, Energy),
) -> Result<Energy> {
    let begin = options.begin_time_ns.map_or(1000 * i128::from(start_time), i128::from);
    let offset = metrics.start.map_or(0, |start| begin - start);
    let at = |sample: usize| offset + 1000 * i128::from(times[sample]);
    let count = times.len().saturating_sub(1);
    if count > 0 && !metrics.intervals.is_empty() {
        if at(0) < 0 {
            let cause = format!("the first sample is {} ns before interval 0 begins", -at(0));
            return Err(Error::invalid(cause).advise("check", "beginTimeNs").within("metrics"));
        }
        if let Some(sample) =
            (0..count).find(|&sample| !options.allow_partial_metrics && at(sample + 1) > metrics.length())
        {
            let (last, missing) = (metrics.intervals.len() - 1, at(count) - metrics.length());
            let cause = format!(
                "sample {sample} runs past interval {last}, the last, which ends {missing} ns before the \
                 profile does"
            );
            let error =
                Error::invalid(cause).advise("check", "beginTimeNs").advise("set", "allowPartialMetrics");
            return Err(error.within("metrics"));
        }
    }
    let (mut unattributed, mut sample, mut start) = (Energy::default(), 0, 0);
    for &(end, energy) in &metrics.intervals {
        let mut uncovered = end - start;
        while sample < count && at(sample) < end {
            let overlap = at(sample + 1).min(end) - at(sample).max(start);
            if overlap > 0 {
                receive(sample, energy.share(overlap, end - start));
                uncovered -= overlap;
            }
            if at(sample + 1) > end {
                break;
            }
            sample += 1;
        }
        unattributed += energy.share(uncovered, end - start);
        start = end;
    }
    Ok(unattributed)
}
