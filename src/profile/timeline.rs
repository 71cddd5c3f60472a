//! When things happened, for samples that each stand for many moments.

use std::sync::Arc;

use crate::Result;
use crate::wire::{Reader, Writer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// A position in [`Track::samples`].
    pub node: u32,
    /// In microseconds from the track's offset.
    pub at: i64,
    /// Such as its duration.
    pub amount: i64,
}

/// Packed as varints: a trace has tens of millions.
#[derive(Clone, Debug, Default)]
pub struct Moments(Arc<Vec<u8>>);

#[derive(Default)]
pub struct MomentLog {
    writer: Writer,
    /// Where the last moment ends if its amount is a duration, as it mostly is.
    expected: i64,
}

impl MomentLog {
    #[inline]
    pub fn push(&mut self, Moment { node, at, amount }: Moment) -> Result {
        let gap = at.wrapping_sub(std::mem::replace(&mut self.expected, at.wrapping_add(amount)));
        self.writer.varint(u64::from(node) << 1 | u64::from(gap != 0))?;
        if gap != 0 {
            self.writer.varint(((gap << 1) ^ (gap >> 63)) as u64)?;
        }
        self.writer.varint(amount as u64)
    }

    pub fn finish(self) -> Result<Moments> {
        self.writer.finish().map(|bytes| Moments(Arc::new(bytes)))
    }
}

impl Moments {
    pub fn iter(&self) -> impl Iterator<Item = Moment> {
        let (mut reader, mut expected) = (Reader::new(&self.0), 0i64);
        std::iter::from_fn(move || {
            let first = reader.varint().ok()?;
            let zigzag = if first & 1 == 1 { reader.varint().ok()? } else { 0 };
            let (node, amount) = (first >> 1, reader.varint().ok()?);
            let at = expected.wrapping_add((zigzag >> 1) as i64 ^ -(zigzag as i64 & 1));
            expected = at.wrapping_add(amount as i64);
            Some(Moment { node: node as u32, at, amount: amount as i64 })
        })
    }
}

/// What a moment adds to one of its sample's values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    pub each: i64,
    pub per_amount: i64,
}

/// The moments of one thread.
#[derive(Clone, Debug)]
pub struct Track {
    /// Of its whole file, in microseconds on the clock of the machine that recorded it.
    pub start: i64,
    pub end: i64,
    /// From `start` to where its moments count from.
    pub offset: i64,
    pub moments: Moments,
    /// The sample that each node went into, unless a filter has left it out.
    pub samples: Vec<Option<u32>>,
    /// One for each sample type.
    pub weights: Vec<Weight>,
}

impl Track {
    /// The bytes held.
    pub fn size(&self) -> usize {
        self.moments.0.len() + size_of_val(&*self.samples)
    }

    /// The same moments, once their samples have moved.
    pub(super) fn moved(&self, positions: &[Option<u32>]) -> Self {
        let samples = self.samples.iter().map(|sample| positions[(*sample)? as usize]).collect();
        Self { samples, moments: self.moments.clone(), weights: self.weights.clone(), ..*self }
    }
}
