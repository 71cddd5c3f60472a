//! Tells growth from noise: a t-interval for the difference of two means, with three changes.
//!
//! - A variance is never less than that of sampling itself.
//! - The low end is the best that the next runs give when the slowest of them are capped. So a run that gets worse
//!   never lowers it, where in a plain t-interval one very slow run would hide all the others.
//! - The interval is widened until chance alone would hardly ever carry any one of the rows over the limit.
//!
//! Whatever else shapes the interval comes from the base runs alone, so that a worse run cannot lower the low
//! end that way either.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use ts_rs::TS;

/// The standard deviation, as a share of its value, that is assumed of a side with one run.
pub const ASSUMED_SPREAD: f64 = 0.1;
/// Two runs say so little of their spread that it is taken to be at least this share.
const LEAST_SPREAD_OF_TWO: f64 = 0.05;
/// The chance that the true change is below the low end of an interval that has not been widened.
const TAIL: f64 = 0.05;
/// The most that the chances of a false alarm may add up to, over all rows. It leaves room for the capping.
const FALSE_ALARMS: f64 = 0.01;
/// The factor by which an interval is widened at a time.
const WIDENING: f64 = 1.02;
/// Distances from the limit are rounded down to this many parts of a standard error. That leaves few distinct
/// ones, however many rows there are.
const PARTS_PER_ERROR: f64 = 4.0;
/// A row that is this many parts from the limit never reaches it by chance.
const MAX_PARTS: usize = 200;

/// A change between the sides, in means for one run. The true change is between `low` and `high`.
#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Estimate {
    pub base: f64,
    pub next: f64,
    pub change: f64,
    pub low: f64,
    pub high: f64,
    /// Whether even `low` reaches the limit.
    pub regressed: bool,
}

impl Estimate {
    /// An estimate with no interval, for values that are taken as they are.
    pub fn exact(base: f64, next: f64, limit: f64) -> Self {
        let change = next - base;
        Self { base, next, change, low: change, high: change, regressed: change >= limit && change > 0.0 }
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The rule by which the rows of one comparison are judged.
pub struct Judge {
    limit: f64,
    /// What one observation by the profiler is worth.
    grain: f64,
    next_runs: usize,
    student: StudentsT,
    /// How many standard errors each end of an interval is from the change.
    width: f64,
}

impl Judge {
    /// `runs` has the number of base runs and of next runs.
    /// `base_rows` has the base runs' values of everything that will be judged.
    pub fn new<'a>(
        limit: f64,
        grain: f64,
        runs: [usize; 2],
        base_rows: impl Iterator<Item = &'a [f64]>,
    ) -> Self {
        let freedom: usize = runs.iter().map(|&count| degrees_of_freedom(count)).sum();
        let student =
            StudentsT::new(0.0, 1.0, freedom as f64).expect("there is at least one degree of freedom");
        let mut judge =
            Self { limit, grain, next_runs: runs[1], student, width: student.inverse_cdf(1.0 - TAIL) };
        judge.widen(base_rows);
        judge
    }

    /// Widens the intervals until false alarms are rare enough over all the rows.
    fn widen<'a>(&mut self, base_rows: impl Iterator<Item = &'a [f64]>) {
        // How many rows are at each distance from the limit, if nothing has changed.
        let mut rows_by_distance = [0usize; MAX_PARTS];
        for values in base_rows.filter(|values| values.iter().any(|&value| value != 0.0)) {
            let variance = self.variance_of_mean(values, f64::INFINITY);
            let error = (variance * (1.0 + values.len() as f64 / self.next_runs as f64)).sqrt();
            let parts = if self.limit > 0.0 { (PARTS_PER_ERROR * self.limit / error) as usize } else { 0 };
            if let Some(count) = rows_by_distance.get_mut(parts) {
                *count += 1;
            }
        }
        let false_alarms = |width: f64| -> f64 {
            let rows = (0..).zip(rows_by_distance).filter(|(_, count)| *count > 0);
            rows.map(|(parts, count)| {
                count as f64 * self.student.sf(width + f64::from(parts) / PARTS_PER_ERROR)
            })
            .sum()
        };
        let mut width = self.width;
        while false_alarms(width) > FALSE_ALARMS {
            width *= WIDENING;
        }
        self.width = width;
    }

    /// The share of intervals that hold the true change. It is 0.9 unless they were widened.
    pub fn confidence(&self) -> f64 {
        ((1.0 - 2.0 * self.student.sf(self.width)) * 1e6).round() / 1e6
    }

    /// The variance of the values' mean, once those above `cap` are lowered to it.
    fn variance_of_mean(&self, values: &[f64], cap: f64) -> f64 {
        let runs = values.len() as f64;
        let mean = capped_mean(values, cap);
        // A count of samples is Poisson. One more is added, since none seen does not mean none there.
        let sampling = (mean.abs() + self.grain) * self.grain;
        let spread =
            || values.iter().map(|value| (value.min(cap) - mean).powi(2)).sum::<f64>() / (runs - 1.0);
        let observed = match values.len() {
            1 => (ASSUMED_SPREAD * mean).powi(2),
            2 => spread().max((LEAST_SPREAD_OF_TWO * mean).powi(2)),
            _ => spread(),
        };
        observed.max(sampling) / runs
    }

    pub fn estimate(&self, base: &[f64], next: &[f64]) -> Estimate {
        let base_mean = mean(base);
        let base_variance = self.variance_of_mean(base, f64::INFINITY);
        // Capping can take all the spread out of the next runs, so they are held to vary as much as the base's.
        let least_variance = base_variance * base.len() as f64 / next.len() as f64;
        let next_variance = |cap: f64| self.variance_of_mean(next, cap).max(least_variance);
        let margin = |cap: f64| self.width * (base_variance + next_variance(cap)).sqrt();
        let low_with = |cap: f64| capped_mean(next, cap) - base_mean - margin(cap);

        let least = next.iter().copied().fold(f64::INFINITY, f64::min);
        let most = next.iter().copied().fold(least, f64::max);
        let low = greatest(low_with, least, most);
        let change = mean(next) - base_mean;
        let high = change + margin(f64::INFINITY);
        Estimate {
            base: base_mean,
            next: mean(next),
            change,
            low,
            high,
            regressed: low >= self.limit && low > 0.0,
        }
    }

    /// Half the interval that a value would have if its runs did not vary at all.
    pub fn sampling_margin(&self, value: f64, base_runs: usize) -> f64 {
        let variance = value * self.grain * (1.0 / base_runs as f64 + 1.0 / self.next_runs as f64);
        self.width * variance.sqrt()
    }
}

/// The degrees of freedom of one side. A side with few runs gets some for the spread that is assumed of it.
fn degrees_of_freedom(runs: usize) -> usize {
    match runs {
        0 | 1 => 8,
        2 => 3,
        _ => runs - 1,
    }
}

fn capped_mean(values: &[f64], cap: f64) -> f64 {
    values.iter().map(|value| value.min(cap)).sum::<f64>() / values.len() as f64
}

/// The greatest value between two bounds of a function that first rises and then falls.
fn greatest(function: impl Fn(f64) -> f64, mut from: f64, mut to: f64) -> f64 {
    let at_bounds = function(from).max(function(to));
    let precision = 1e-6 * from.abs().max(1e-6 * to.abs());
    // Each step drops a third of the range. The cap on steps ends the search where `precision` is 0.
    for _ in 0..80 {
        if to - from <= precision {
            break;
        }
        let third = (to - from) / 3.0;
        if function(from + third) < function(to - third) { from += third } else { to -= third }
    }
    at_bounds.max(function(from))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(limit: f64, base: &[f64]) -> Judge {
        Judge::new(limit, 0.0, [5, 5], [base].into_iter())
    }

    #[test]
    fn has_the_high_end_of_a_plain_t_interval() {
        // Each side has a variance of 2.5, so the difference has one of 1, and Student's t at 8 degrees is 1.86.
        let base = [0.0, 1.0, 2.0, 3.0, 4.0];
        let estimate = judge(3.0, &base).estimate(&base, &[5.0, 6.0, 7.0, 8.0, 9.0]);
        assert!(
            (estimate.high - 6.86).abs() < 0.01 && estimate.low > 3.1 && estimate.regressed,
            "{estimate:?}"
        );
    }

    #[test]
    fn a_worse_run_never_lowers_the_low_end() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let base: [f64; 5] = std::array::from_fn(|_| 100.0 + 20.0 * random.f64());
            let mut next: [f64; 5] = std::array::from_fn(|_| 100.0 + 60.0 * random.f64());
            let judge = Judge::new(5.0, random.f64(), [5, 5], [&base[..]].into_iter());
            let before = judge.estimate(&base, &next).low;
            next[random.usize(..5)] *= 1.0 + 30.0 * random.f64().powi(4);
            assert!(judge.estimate(&base, &next).low >= before - 0.01, "{base:?} {next:?}");
        }
    }
}
