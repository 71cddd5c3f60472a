//! Welch's t-interval for the difference of two means, with sampling noise as a floor on each variance.

use serde::Serialize;

/// The standard deviation, as a share of its value, that is assumed of a side with one run.
pub const ASSUMED_SPREAD: f64 = 0.1;

/// The 95th percentile of the normal distribution, and of Student's t from one degree of freedom.
const NORMAL: f64 = 1.645;
const STUDENT: [f64; 6] = [6.314, 2.920, 2.353, 2.132, 2.015, 1.943];

fn quantile(freedom: f64) -> f64 {
    // Past the table, the first terms of its series in 1 / freedom.
    let series = || NORMAL + 1.524 / freedom + 1.42 / (freedom * freedom);
    STUDENT.get((freedom + 1e-9).max(1.0) as usize - 1).copied().unwrap_or_else(series)
}

/// The values of one side's runs. A run that adds none counts as 0.
#[derive(Clone, Copy, Default)]
pub struct Side {
    sum: f64,
    squares: f64,
}

impl Side {
    pub fn add(&mut self, value: f64) {
        self.sum += value;
        self.squares += value * value;
    }

    /// The mean, its variance, and that variance's own uncertainty as Welch and Satterthwaite weigh it.
    fn summary(self, runs: f64, grain: f64) -> [f64; 3] {
        let mean = self.sum / runs;
        // A count of samples is Poisson. One more is added, since none seen does not mean none there.
        let sampling = (mean.abs() + grain) * grain;
        if runs < 2.0 {
            return [mean, sampling.max((ASSUMED_SPREAD * mean).powi(2)), 0.0];
        }
        let observed = (self.squares - self.sum * mean).max(0.0) / (runs - 1.0);
        [mean, observed.max(sampling) / runs, (observed / runs).powi(2) / (runs - 1.0)]
    }
}

/// Means for one run. The true change is between `low` and `high` with 90% confidence.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    base: f64,
    next: f64,
    low: f64,
    pub high: f64,
    /// Whether even `low` reaches the limit.
    pub regressed: bool,
}

impl Estimate {
    pub fn of(sides: [Side; 2], runs: [usize; 2], grains: [f64; 2], limit: f64) -> Self {
        let [[base, base_variance, base_doubt], [next, next_variance, next_doubt]] =
            [0, 1].map(|side| sides[side].summary(runs[side] as f64, grains[side]));
        let variance = base_variance + next_variance;
        let margin = variance.sqrt() * quantile((variance * variance / (base_doubt + next_doubt)).min(1e9));
        let (low, high) = (next - base - margin, next - base + margin);
        Self { base, next, low, high, regressed: low >= limit && low > 0.0 }
    }

    pub fn unchanged(value: f64) -> Self {
        Self { base: value, next: value, low: 0.0, high: 0.0, regressed: false }
    }
}

/// Half the interval that a value would have if its runs did not vary at all.
pub fn sampling_margin(value: f64, runs: [usize; 2], grains: [f64; 2]) -> f64 {
    NORMAL * (value * (grains[0] / runs[0] as f64 + grains[1] / runs[1] as f64)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_tables_of_students_t() {
        for (freedom, expected) in [(4.0, 2.132), (7.0, 1.895), (8.0, 1.860), (20.0, 1.725), (1e9, 1.645)] {
            assert!((quantile(freedom) - expected).abs() < 0.005, "{freedom}");
        }
        // Each side has a variance of 2.5, so the difference has one of 1, with 8 degrees of freedom.
        let mut sides = [Side::default(); 2];
        (0..10).for_each(|value| sides[value / 5].add(value as f64));
        let estimate = Estimate::of(sides, [5, 5], [0.0; 2], 3.0);
        assert!((estimate.low - (5.0 - 1.86)).abs() < 0.01 && estimate.regressed, "{estimate:?}");
    }
}
