//! Samples as columns, so that adding one allocates nothing of its own.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::memory::{self, Budget, INDEX_ENTRY};
use crate::pprof::Label;
use crate::{Code, Error, Result, pages};

#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// Positions in the table of locations, leaf first.
    pub stack: &'a [u32],
    pub values: &'a [i64],
    pub labels: &'a [Label],
}

/// What to do with a sum that is past 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// It goes on in a second sample, so nothing is lost.
    Split,
    Refuse,
}

#[derive(Clone, Copy, Debug, Default)]
struct End {
    stack: usize,
    labels: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub samples: usize,
    pub frames: usize,
    pub values: usize,
    pub labels: usize,
}

impl Counts {
    /// The bytes that so much takes.
    pub fn size(self) -> usize {
        let labels = self.labels * size_of::<Label>();
        self.samples * size_of::<End>()
            + self.frames * size_of::<u32>()
            + self.values * size_of::<i64>()
            + labels
    }
}

type Conversion<'a> = dyn Fn(&[i64], &mut Vec<i64>) -> Result + 'a;

/// Every sample has the same number of values.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    width: usize,
    stacks: Vec<u32>,
    values: Vec<i64>,
    labels: Vec<Label>,
    ends: Vec<End>,
    /// The hash and position of each sample that came through [`Self::add_up`].
    index: HashTable<(u64, usize)>,
    hasher: foldhash::fast::RandomState,
}

impl Samples {
    /// Makes room for samples that will all be added at once.
    pub fn with_capacity(counts: Counts) -> Result<Self> {
        let (ends, stacks) = (pages::list(counts.samples)?, pages::list(counts.frames)?);
        Ok(Self {
            ends,
            stacks,
            values: pages::list(counts.values)?,
            labels: pages::list(counts.labels)?,
            ..Self::default()
        })
    }

    fn reserve(&mut self, counts: Counts) -> Result {
        memory::reserve(&mut self.ends, counts.samples)?;
        memory::reserve(&mut self.stacks, counts.frames)?;
        memory::reserve(&mut self.values, counts.values)?;
        memory::reserve(&mut self.labels, counts.labels)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        let (frames, values, labels) = (self.stacks.len(), self.values.len(), self.labels.len());
        Counts { samples: self.len(), frames, values, labels }.size()
    }

    /// Every stack, end to end.
    pub fn frames(&self) -> &[u32] {
        &self.stacks
    }

    /// Every sample's labels, end to end.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// Both, for renumbering.
    pub(super) fn frames_and_labels_mut(&mut self) -> (&mut [u32], &mut [Label]) {
        (&mut self.stacks, &mut self.labels)
    }

    pub(super) fn labels_mut(&mut self) -> &mut [Label] {
        &mut self.labels
    }

    #[inline]
    pub fn get(&self, index: usize) -> Sample<'_> {
        let start = index.checked_sub(1).map_or(End::default(), |previous| self.ends[previous]);
        let end = self.ends[index];
        Sample {
            stack: &self.stacks[start.stack..end.stack],
            values: &self.values[index * self.width..][..self.width],
            labels: &self.labels[start.labels..end.labels],
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Sample<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Replaces each sample's values by `width` that `convert` appends.
    pub fn convert(&mut self, width: usize, budget: &mut Budget, convert: &Conversion) -> Result {
        budget.charge(
            Counts { values: width.saturating_sub(self.width) * self.len(), ..Counts::default() }.size(),
        )?;
        let mut values = memory::with_capacity(width * self.len())?;
        self.iter().try_for_each(|sample| convert(sample.values, &mut values))?;
        (self.width, self.values) = (width, values);
        Ok(())
    }

    /// Replaces every value by one of as many.
    pub(super) fn set_values(&mut self, values: Vec<i64>) {
        self.values = values;
    }

    /// Replaces every label. `ends` says where each sample's labels end.
    pub fn set_labels(&mut self, labels: Vec<Label>, ends: &[usize]) {
        self.labels = labels;
        self.ends.iter_mut().zip(ends).for_each(|(end, &labels_end)| end.labels = labels_end);
    }

    /// Returns the sample's position.
    #[inline]
    pub fn push(&mut self, Sample { stack, values, labels }: Sample, budget: &mut Budget) -> Result<u32> {
        let counts = Counts { samples: 1, frames: stack.len(), values: values.len(), labels: labels.len() };
        budget.charge(counts.size())?;
        self.reserve(counts)?;
        self.width = values.len();
        self.stacks.extend_from_slice(stack);
        self.values.extend_from_slice(values);
        self.labels.extend_from_slice(labels);
        self.ends.push(End { stack: self.stacks.len(), labels: self.labels.len() });
        Ok(self.len() as u32 - 1)
    }

    /// Adds to the sample with the same stack and labels, if there is one.
    pub fn add_up(&mut self, sample: Sample, overflow: Overflow, budget: &mut Budget) -> Result<u32> {
        let hash = self.hasher.hash_one((sample.stack, sample.labels));
        let is_equal = |&(other, position): &(u64, usize)| {
            other == hash
                && self.get(position).stack == sample.stack
                && self.get(position).labels == sample.labels
        };
        let equal = self.index.find(hash, is_equal).copied();
        if let Some((_, position)) = equal {
            let sums = &mut self.values[position * self.width..][..self.width];
            if sums.iter().zip(sample.values).all(|(sum, value)| sum.checked_add(*value).is_some()) {
                sums.iter_mut().zip(sample.values).for_each(|(sum, value)| *sum += value);
                return Ok(position as u32);
            } else if overflow == Overflow::Refuse {
                return Err(overflowed());
            }
        }
        let next = self.len();
        budget.charge(INDEX_ENTRY)?;
        self.index.try_reserve(1, |entry| entry.0).map_err(|_| memory::out_of_memory(INDEX_ENTRY * next))?;
        let position = self.push(sample, budget)?;
        self.index.entry(hash, |entry| Some(*entry) == equal, |entry| entry.0).insert((hash, next));
        Ok(position)
    }

    /// Frees what only adding up needs.
    pub(super) fn finish(self) -> Self {
        Self { index: HashTable::new(), ..self }
    }
}

/// `part / whole` of a value, rounded to the nearest. Differences of running shares add up exactly.
pub fn share(value: i64, part: i64, whole: i64) -> i64 {
    (i128::from(value) * i128::from(part) + i128::from(whole) / 2).div_euclid(whole.into()) as i64
}

pub fn overflowed() -> Error {
    Error::new(Code::Overflow, "a merged value is past 64 bits")
}

/// Orders labels so that equal sets compare equal. The strings of one key keep their order, as do its numbers.
pub fn sort_labels(labels: &mut [Label]) {
    labels.sort_by_key(|label| (label.key, label.str == 0));
}
