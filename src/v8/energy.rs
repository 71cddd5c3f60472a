//! Spreads measured energy over samples.

use super::Energy;
use super::tree::invalid;
use crate::Result;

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

/// Measurements, and how they line up with a profile.
#[derive(Clone, Debug)]
pub struct Measured {
    pub metrics: Metrics,
    /// When the profile begins on the measurements' clock. By default, its `startTime`.
    pub begin_time_ns: Option<i64>,
    /// Whether samples may run past the last interval. They get no energy there.
    pub allow_partial: bool,
}

/// Gives `receive` each sample's share of each interval that it overlaps, and returns the energy left over.
/// `start_time` and `times` are those of a `CpuProfile`.
pub fn spread(
    measured: &Measured,
    start_time: i64,
    times: &[i64],
    mut receive: impl FnMut(usize, Energy),
) -> Result<Energy> {
    let Measured { metrics, begin_time_ns, allow_partial } = measured;
    let begin = begin_time_ns.map_or(1000 * i128::from(start_time), i128::from);
    let offset = metrics.start.map_or(0, |start| begin - start);
    let at = |sample: usize| offset + 1000 * i128::from(times[sample]);
    let count = times.len().saturating_sub(1);
    if count > 0 && !metrics.intervals.is_empty() {
        if at(0) < 0 {
            let cause =
                format!("the first sample is {} ns before interval 0 begins; check beginTimeNs", -at(0));
            return Err(invalid(cause).within("metrics"));
        }
        if let Some(sample) = (0..count).find(|&sample| !allow_partial && at(sample + 1) > metrics.length()) {
            let (last, missing) = (metrics.intervals.len() - 1, at(count) - metrics.length());
            let cause = format!(
                "sample {sample} runs past interval {last}, the last, which ends {missing} ns before the \
                 profile does; check beginTimeNs, or set allowPartialMetrics"
            );
            return Err(invalid(cause).within("metrics"));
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
