//! When things happened, for samples that each stand for many moments.
//!
//! V8 and perf record a stack many times over. The model has one sample for them all, and a [`Moment`] for each time.

use std::sync::Arc;

use crate::Result;
use crate::wire::{Reader, Writer};

/// One time at which a sample's stack was seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// A position in [`Track::samples`].
    pub node: u32,
    /// When it happened, in microseconds from the track's offset.
    pub at: i64,
    /// How much it measured, such as its duration. The track's [`Weight`]s turn this into values.
    pub amount: i64,
}

/// A list of moments. They are packed as varints, because a trace has tens of millions.
///
/// An amount is mostly a duration, so a moment is expected to begin where the last one ends. Each is stored as:
///
/// 1. its node, shifted left by one bit, with the low bit set if it is not at the expected time;
/// 2. only then, its distance from the expected time, in zigzag encoding;
/// 3. its amount.
#[derive(Clone, Debug, Default)]
pub struct Moments(Arc<Vec<u8>>);

/// Packs moments, one at a time, into [`Moments`].
#[derive(Default)]
pub struct MomentPacker {
    writer: Writer,
    expected_at: i64,
}

impl MomentPacker {
    #[inline]
    pub fn push(&mut self, Moment { node, at, amount }: Moment) -> Result {
        let gap = at.wrapping_sub(self.expected_at);
        self.expected_at = at.wrapping_add(amount);
        self.writer.varint(u64::from(node) << 1 | u64::from(gap != 0))?;
        if gap != 0 {
            self.writer.varint(to_zigzag(gap))?;
        }
        self.writer.varint(amount as u64)
    }

    pub fn finish(self) -> Result<Moments> {
        Ok(Moments(Arc::new(self.writer.finish()?)))
    }
}

impl Moments {
    pub fn iter(&self) -> impl Iterator<Item = Moment> {
        let mut reader = Reader::new(&self.0);
        let mut expected_at = 0i64;
        std::iter::from_fn(move || {
            let node_and_flag = reader.varint().ok()?;
            let has_gap = node_and_flag & 1 == 1;
            let gap = if has_gap { from_zigzag(reader.varint().ok()?) } else { 0 };
            let amount = reader.varint().ok()? as i64;
            let at = expected_at.wrapping_add(gap);
            expected_at = at.wrapping_add(amount);
            Some(Moment { node: (node_and_flag >> 1) as u32, at, amount })
        })
    }
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that a small negative number is a short varint too.
#[inline]
fn to_zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

#[inline]
fn from_zigzag(zigzag: u64) -> i64 {
    (zigzag >> 1) as i64 ^ -(zigzag as i64 & 1)
}

/// What a moment adds to one of its sample's values: `each + per_amount * amount`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    pub each: i64,
    pub per_amount: i64,
}

impl Weight {
    #[inline]
    pub(super) fn value_of(self, moment: Moment) -> i64 {
        self.each.saturating_add(self.per_amount.saturating_mul(moment.amount))
    }
}

/// The moments of one thread. Times are in microseconds.
#[derive(Clone, Debug)]
pub struct Track {
    /// When the track's whole file starts, on the clock of the machine that recorded it.
    pub start: i64,
    /// When that file ends, on the same clock.
    pub end: i64,
    /// The time from `start` to the point that the moments count from.
    pub offset: i64,
    pub moments: Moments,
    /// For each node, the position of the sample that it went into. `None` if it has none, as after a filter.
    pub samples: Vec<Option<u32>>,
    /// One for each sample type.
    pub weights: Vec<Weight>,
}

impl Track {
    /// The bytes held.
    pub fn size(&self) -> usize {
        self.moments.0.len() + size_of_val(&*self.samples)
    }

    /// The same track for a model whose samples have moved. `new_positions` has an entry for each old sample.
    pub(super) fn moved(&self, new_positions: &[Option<u32>]) -> Self {
        let moved = |sample: &Option<u32>| sample.and_then(|old| new_positions[old as usize]);
        Self {
            samples: self.samples.iter().map(moved).collect(),
            moments: self.moments.clone(),
            weights: self.weights.clone(),
            ..*self
        }
    }
}
