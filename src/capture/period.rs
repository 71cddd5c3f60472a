//! Adds the pieces of one period up.

use super::{CallTree, Counted, LabelChanges, Piece, Window};
use crate::Result;
use crate::formats::v8::PROGRAM;
use crate::memory::{self, IndexSet, intern};

/// A stack, and the labels that it ran under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub node: u32,
    /// A position among all the sets that [`Period::add`] has returned.
    pub label_set: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Total {
    pub samples: i64,
    pub microseconds: i64,
}

/// Wall time by stack and labels.
#[derive(Debug)]
pub struct Period {
    /// The time between two samples, in microseconds.
    pub(super) interval: i64,
    pub(super) tree: CallTree,
    pub(super) keys: IndexSet<Key>,
    /// One for each of `keys`.
    pub(super) totals: Vec<Total>,
    label_set_count: u32,
    /// The position of the latest sample's key.
    latest: Option<usize>,
}

/// The label sets that a piece's samples fell in. Only those need ever leave the host.
#[derive(Debug, PartialEq, Eq)]
pub struct UsedSets {
    /// The position that the first has among the period's sets. The others follow it.
    pub first: u32,
    /// Their numbers in the piece's [`LabelChanges`].
    pub numbers: Vec<u32>,
}

impl Period {
    pub fn new(interval: i64) -> Result<Self> {
        Ok(Self {
            interval,
            tree: CallTree::new()?,
            keys: IndexSet::default(),
            totals: Vec::new(),
            label_set_count: 0,
            latest: None,
        })
    }

    /// How many samples it holds.
    pub fn sample_count(&self) -> i64 {
        self.totals.iter().map(|total| total.samples).sum()
    }

    /// Adds a piece. A sample lasts until the next one, even in the next piece, so the period adds up to exactly its
    /// pieces' windows. Its first sample also gets the time before it.
    pub fn add(&mut self, piece: &Piece, window: Window, changes: LabelChanges) -> Result<UsedSets> {
        let nodes = self.tree.absorb(&piece.tree)?;
        let first = self.label_set_count;
        let mut numbers = IndexSet::default();
        let mut counted_until = window.from;
        for Counted { node, taken, start, count } in piece.samples_in(window, self.interval) {
            let label_set = first + intern(&mut numbers, changes.set_at(taken))?;
            let position = self.position_of(Key { node: nodes[node as usize], label_set })?;
            self.totals[position].samples += count;
            self.totals[self.latest.unwrap_or(position)].microseconds += start - counted_until;
            (self.latest, counted_until) = (Some(position), start);
        }

        // V8 takes no samples while an engine that cannot overlap its pieces starts again. That is not the program's time.
        let is_gap = window.until - window.ending > self.interval;
        let sampled_until = if is_gap { window.ending } else { window.until };
        if let Some(latest) = self.latest {
            self.totals[latest].microseconds += sampled_until - counted_until;
            counted_until = sampled_until;
        }
        if counted_until < window.until {
            let frame = self.tree.frames.add_runtime(PROGRAM)?;
            let node = self.tree.child(CallTree::ROOT, frame)?;
            let position = self.position_of(Key { node, label_set: first + intern(&mut numbers, 0)? })?;
            self.totals[position].microseconds += window.until - counted_until;
        }
        self.label_set_count += numbers.len() as u32;
        Ok(UsedSets { first, numbers: numbers.into_iter().collect() })
    }

    fn position_of(&mut self, key: Key) -> Result<usize> {
        memory::reserve(&mut self.totals, 1)?;
        let position = intern(&mut self.keys, key)? as usize;
        self.totals.resize(self.keys.len(), Total::default());
        Ok(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::Sample;

    const WINDOW: Window = Window { starting: 990, from: 1000, ending: 1490, until: 1500 };

    /// A piece whose samples are in the functions 1 and 2, with V8's clock `skew` ahead.
    fn piece(skew: i64, samples: &[(u32, i64)]) -> Piece {
        let mut tree = CallTree::new().unwrap();
        for name in ["one", "two"] {
            let frame = tree.frame(name, "a.js", true, (1, 1)).unwrap();
            tree.child(CallTree::ROOT, frame).unwrap();
        }
        let samples = samples.iter().map(|&(node, time)| Sample { node, time: time + skew }).collect();
        Piece { tree, samples, ticks: Vec::new(), start_time: 1000 + skew }
    }

    fn totals(period: &Period) -> Vec<(u32, u32, i64, i64)> {
        let row = |(key, total): (&Key, &Total)| (key.node, key.label_set, total.samples, total.microseconds);
        period.keys.iter().zip(&period.totals).map(row).collect()
    }

    #[test]
    fn a_piece_adds_up_to_its_window_on_any_clock() {
        for skew in [0, 5_000_000] {
            let mut period = Period::new(100).unwrap();
            let samples = [(2, 995), (1, 1050), (1, 1150), (2, 1400), (1, 1495), (1, 1600)];
            period.add(&piece(skew, &samples), WINDOW, LabelChanges::default()).unwrap();
            assert_eq!(totals(&period), [(1, 0, 2, 400), (2, 0, 1, 100)]);
        }
    }

    #[test]
    fn a_sample_between_two_intervals_does_not_count() {
        let mut period = Period::new(100).unwrap();
        period.add(&piece(0, &[(1, 1100), (2, 1110), (1, 1200)]), WINDOW, LabelChanges::default()).unwrap();
        assert_eq!(totals(&period), [(1, 0, 2, 500)]);
    }

    #[test]
    fn a_wait_without_samples_is_idle_and_not_the_time_of_the_function_before_it() {
        let mut period = Period::new(50).unwrap();
        let mut piece = piece(0, &[(1, 1020), (3, 1400), (2, 1420)]);
        let idle = piece.tree.frame("(idle)", "", false, (0, 0)).unwrap();
        piece.tree.child(CallTree::ROOT, idle).unwrap();
        period.add(&piece, WINDOW, LabelChanges::default()).unwrap();
        assert_eq!(totals(&period), [(1, 0, 1, 70), (3, 0, 7, 350), (2, 0, 1, 80)]);
    }

    #[test]
    fn a_piece_without_samples_keeps_its_time() {
        let mut period = Period::new(100).unwrap();
        period.add(&piece(0, &[]), WINDOW, LabelChanges::default()).unwrap();
        assert_eq!(totals(&period), [(3, 0, 0, 500)]);
    }

    #[test]
    fn a_sample_lasts_into_the_next_piece_but_not_through_a_restart() {
        let mut period = Period::new(100).unwrap();
        period.add(&piece(0, &[(1, 1400)]), WINDOW, LabelChanges::default()).unwrap();
        let slow_restart = Window { starting: 990, from: 1500, ending: 1700, until: 2700 };
        period.add(&piece(0, &[(2, 1550)]), slow_restart, LabelChanges::default()).unwrap();
        assert_eq!(totals(&period), [(1, 0, 1, 550), (2, 1, 1, 150), (3, 1, 0, 1000)]);
    }

    #[test]
    fn a_sample_gets_the_labels_of_its_own_moment() {
        let mut period = Period::new(100).unwrap();
        let changes = LabelChanges(&[[1010.0, 5.0], [1020.0, 0.0], [1190.0, 7.0], [1210.0, 0.0]]);
        let piece = piece(0, &[(1, 1100), (1, 1200), (1, 1300)]);
        assert_eq!(period.add(&piece, WINDOW, changes).unwrap(), UsedSets { first: 0, numbers: vec![0, 7] });
        assert_eq!(totals(&period), [(1, 0, 2, 400), (1, 1, 1, 100)]);
    }
}
