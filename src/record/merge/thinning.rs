//! Keeps the number of samples bounded, since pprof repeats a whole stack for each time that it was seen.

use super::moments::Moment;
use crate::Result;
use crate::record::INTERVAL;
use crate::record::journal::Stretch;

/// About the most samples that a recording has.
const MOST_SAMPLES: i64 = 300_000;

/// Equal moments are joined up to this many steps, which is how far a time can be off in `--since` and `--until`.
const MOST_JOINED: i64 = 10;

/// The steps that may be chosen are the interval, doubled up to this many times.
const STEP_COUNT: usize = 24;

/// For each possible step, the sum of the moments' lengths when none counts as longer than that step.
#[derive(Default)]
pub struct Lengths([i64; STEP_COUNT]);

fn steps() -> impl Iterator<Item = i64> {
    (0..STEP_COUNT).map(|doublings| i64::from(INTERVAL) << doublings)
}

impl Lengths {
    pub fn add(&mut self, stretch: &Stretch) {
        let starts = stretch.samples.iter().map(|&(_, start, _)| start);
        let ends = starts.clone().skip(1).chain([stretch.until - stretch.from]);
        for (start, end) in starts.zip(ends) {
            self.0.iter_mut().zip(steps()).for_each(|(sum, step)| *sum += step.min(end - start));
        }
    }

    /// The shortest step, in microseconds, at which there are few enough samples.
    pub fn step(&self) -> i64 {
        let fitting = self.0.iter().zip(steps()).find(|&(sum, step)| sum / step <= MOST_SAMPLES);
        fitting.map_or(i64::from(INTERVAL) << STEP_COUNT, |(_, step)| step)
    }
}

/// Passes one thread's moments on as fewer, which cover the same time.
///
/// Where the step is longer than the interval, one moment stands for each step. It is drawn by length, so that every
/// stack keeps its expected share, even in a program that repeats itself at the step's own rate.
pub struct Thinner<Visit> {
    step: i64,
    visit: Visit,
    /// The moment that stands for the present step, with the start, length and count of all of that step so far.
    drawn: Option<Moment>,
    /// The moment that equal ones are being joined to.
    joined: Option<Moment>,
    random: u64,
}

impl<Visit: FnMut(Moment) -> Result> Thinner<Visit> {
    pub fn new(step: i64, visit: Visit) -> Self {
        Self { step, visit, drawn: None, joined: None, random: 1 }
    }

    pub fn push(&mut self, moment: Moment) -> Result {
        if self.step == i64::from(INTERVAL) || moment.length >= self.step {
            self.end_step()?;
            return self.join(moment);
        }
        let drawn = self.drawn.unwrap_or(Moment { length: 0, count: 0, ..moment });
        let length = drawn.length + moment.length;
        let winner = if self.random_below(length) < moment.length { moment } else { drawn };
        self.drawn = Some(Moment { start: drawn.start, length, count: drawn.count + moment.count, ..winner });
        if length >= self.step { self.end_step() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result {
        self.end_step()?;
        self.joined.map_or(Ok(()), self.visit)
    }

    fn end_step(&mut self) -> Result {
        self.drawn.take().map_or(Ok(()), |moment| self.join(moment))
    }

    fn join(&mut self, moment: Moment) -> Result {
        if let Some(joined) = &mut self.joined
            && (joined.node, joined.line, joined.turn) == (moment.node, moment.line, moment.turn)
            && joined.length + moment.length <= MOST_JOINED * self.step
        {
            joined.length += moment.length;
            joined.count += moment.count;
            return Ok(());
        }
        self.joined.replace(moment).map_or(Ok(()), &mut self.visit)
    }

    /// A linear congruential generator with Knuth's multiplier, so that a merge can be repeated.
    fn random_below(&mut self, bound: i64) -> i64 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) as i64 % bound
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinned(step: i64, nodes: impl Iterator<Item = u32>) -> Vec<Moment> {
        let mut kept = Vec::new();
        let mut thinner = Thinner::new(step, |moment| {
            kept.push(moment);
            Ok(())
        });
        for (index, node) in (0..).zip(nodes) {
            let moment = Moment { node, line: 0, turn: Some(1), start: 1000 * index, length: 1000, count: 1 };
            thinner.push(moment).unwrap();
        }
        thinner.finish().unwrap();
        kept
    }

    #[test]
    fn equal_moments_are_joined_up_to_a_limit() {
        let kept = thinned(1000, std::iter::repeat_n(1, 12).chain([2, 1]));
        let rows = Vec::from_iter(kept.iter().map(|moment| (moment.node, moment.start, moment.count)));
        assert_eq!(rows, [(1, 0, 10), (1, 10_000, 2), (2, 12_000, 1), (1, 13_000, 1)]);
    }

    #[test]
    fn thinning_keeps_the_total_and_the_shares_of_a_program_that_repeats_at_the_step() {
        let kept = thinned(4000, [1, 2, 2, 2].into_iter().cycle().take(80_001));
        assert!(kept.len() <= 20_001);
        assert!(kept.windows(2).all(|pair| pair[0].start + pair[0].length == pair[1].start));
        assert_eq!(kept.iter().map(|moment| moment.count).sum::<i64>(), 80_001);
        let of_first: i64 = kept.iter().filter(|moment| moment.node == 1).map(|moment| moment.count).sum();
        assert!((19_200..20_800).contains(&of_first), "{of_first}");
    }

    #[test]
    fn the_step_grows_with_the_samples_and_not_with_the_waits() {
        let step_for = |count: i64, apart: i64| {
            let samples = (0..count).map(|index| (1, apart * index, 1)).collect();
            let mut lengths = Lengths::default();
            lengths.add(&Stretch { until: apart * count, samples, ..Stretch::default() });
            lengths.step()
        };
        assert_eq!([step_for(MOST_SAMPLES, 100_000), step_for(MOST_SAMPLES + 1, 1000)], [1000, 2000]);
    }
}
