//! A profile's samples, stored as columns so that a sample needs no allocation of its own.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::values::{Conversion, Values, overflowed};
use crate::memory::{self, Budget, INDEX_ENTRY};
use crate::pprof::Label;
use crate::{Result, pages};

/// A view of one sample.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// Positions in the table of locations, leaf first.
    pub stack: &'a [u32],
    /// One for each sample type.
    pub values: &'a [i64],
    pub labels: &'a [Label],
}

/// What to do with a sum that is past 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// Go on in a second sample, so that nothing is lost.
    Split,
    Refuse,
}

/// Where a sample's stack and labels end in their columns. The next sample's start there.
#[derive(Clone, Copy, Debug, Default)]
struct End {
    stack: usize,
    labels: usize,
}

/// How many items some samples have in each column.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub samples: usize,
    pub frames: usize,
    pub values: usize,
    pub labels: usize,
}

impl Counts {
    /// The bytes that these items take.
    pub fn size(self) -> usize {
        self.samples * size_of::<End>()
            + self.frames * size_of::<u32>()
            + self.values * size_of::<i64>()
            + self.labels * size_of::<Label>()
    }
}

/// A list of samples, which all have the same number of values.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    stacks: Vec<u32>,
    values: Values,
    labels: Vec<Label>,
    ends: Vec<End>,
    /// Finds the samples that came through [`Self::add_up`] by their stack and labels.
    index: HashTable<IndexEntry>,
    hasher: foldhash::fast::RandomState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct IndexEntry {
    hash: u64,
    position: usize,
}

impl Samples {
    /// An empty list, with room for samples that will all be added at once.
    pub fn with_capacity(counts: Counts) -> Result<Self> {
        Ok(Self {
            ends: pages::list(counts.samples)?,
            stacks: pages::list(counts.frames)?,
            values: Values::in_buffer(pages::list(counts.values)?),
            labels: pages::list(counts.labels)?,
            ..Self::default()
        })
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        let counts = Counts {
            samples: self.len(),
            frames: self.stacks.len(),
            values: self.values.cells().len(),
            labels: self.labels.len(),
        };
        counts.size()
    }

    /// Every sample's stack, end to end.
    pub fn frames(&self) -> &[u32] {
        &self.stacks
    }

    pub(super) fn frames_mut(&mut self) -> &mut [u32] {
        &mut self.stacks
    }

    /// Every sample's values, end to end.
    pub(super) fn values(&self) -> &[i64] {
        self.values.cells()
    }

    /// Every sample's labels, end to end.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub(super) fn labels_mut(&mut self) -> &mut [Label] {
        &mut self.labels
    }

    #[inline]
    pub fn get(&self, position: usize) -> Sample<'_> {
        let start = position.checked_sub(1).map_or(End::default(), |previous| self.ends[previous]);
        let end = self.ends[position];
        Sample {
            stack: &self.stacks[start.stack..end.stack],
            values: self.values.row(position),
            labels: &self.labels[start.labels..end.labels],
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Sample<'_>> {
        (0..self.len()).map(|position| self.get(position))
    }

    /// Replaces each sample's values by the `width` values that `conversion` appends for them.
    pub fn convert(&mut self, width: usize, budget: &mut Budget, conversion: &Conversion) -> Result {
        self.values.convert(self.len(), width, budget, conversion)
    }

    /// Replaces every value. `values` is as long as [`Self::values`].
    pub(super) fn set_values(&mut self, values: Vec<i64>) {
        self.values.replace(values);
    }

    /// Replaces every label. `label_ends` says where each sample's labels end.
    pub fn set_labels(&mut self, labels: Vec<Label>, label_ends: &[usize]) {
        self.labels = labels;
        for (end, &label_end) in self.ends.iter_mut().zip(label_ends) {
            end.labels = label_end;
        }
    }

    /// Appends a sample, and returns its position.
    #[inline]
    pub fn push(&mut self, Sample { stack, values, labels }: Sample, budget: &mut Budget) -> Result<u32> {
        let counts = Counts { samples: 1, frames: stack.len(), values: values.len(), labels: labels.len() };
        budget.charge(counts.size())?;
        // All that can fail comes before any other column grows, so the columns stay in step.
        memory::reserve(&mut self.ends, 1)?;
        memory::reserve(&mut self.stacks, stack.len())?;
        memory::reserve(&mut self.labels, labels.len())?;
        self.values.push(values)?;
        self.stacks.extend_from_slice(stack);
        self.labels.extend_from_slice(labels);
        self.ends.push(End { stack: self.stacks.len(), labels: self.labels.len() });
        Ok(self.len() as u32 - 1)
    }

    /// Adds a sample's values to the one with the same stack and labels, or else appends it. Returns its position.
    pub fn add_up(&mut self, sample: Sample, overflow: Overflow, budget: &mut Budget) -> Result<u32> {
        let hash = self.hasher.hash_one((sample.stack, sample.labels));
        let is_equal = |entry: &IndexEntry| {
            entry.hash == hash && {
                let known = self.get(entry.position);
                known.stack == sample.stack && known.labels == sample.labels
            }
        };
        let equal = self.index.find(hash, is_equal).copied();
        if let Some(IndexEntry { position, .. }) = equal {
            if self.values.try_add(position, sample.values) {
                return Ok(position as u32);
            }
            if overflow == Overflow::Refuse {
                return Err(overflowed());
            }
        }

        let count = self.len();
        budget.charge(INDEX_ENTRY)?;
        self.index
            .try_reserve(1, |entry| entry.hash)
            .map_err(|_| memory::out_of_memory(INDEX_ENTRY * count))?;
        let position = self.push(sample, budget)?;
        // After a split, the new sample takes the full one's place in the index.
        let slot = self.index.entry(hash, |entry| Some(*entry) == equal, |entry| entry.hash);
        slot.insert(IndexEntry { hash, position: position as usize });
        Ok(position)
    }

    /// Frees the index, which only adding up needs.
    pub(super) fn finish(self) -> Self {
        Self { index: HashTable::new(), ..self }
    }
}

/// Orders labels so that equal sets compare equal. The strings of one key keep their order, as do its numbers.
pub fn sort_labels(labels: &mut [Label]) {
    labels.sort_by_key(|label| (label.key, label.str == 0));
}

/// How many items two lists have in common at their ends. Stacks end with their outermost callers, and profilers
/// write them in the order of the call tree, so neighbours share most of theirs.
#[inline]
pub fn shared_end<T: PartialEq>(left: &[T], right: &[T]) -> usize {
    // Blocks of a fixed size are compared with vector instructions.
    const BLOCK: usize = 16;
    let blocks = left.as_rchunks::<BLOCK>().1.iter().rev().zip(right.as_rchunks::<BLOCK>().1.iter().rev());
    let are_equal = |(left, right): &(&[T; BLOCK], &[T; BLOCK])| {
        left.iter().zip(*right).fold(true, |all, (left, right)| all & (left == right))
    };
    let in_blocks = BLOCK * blocks.take_while(are_equal).count();
    let items =
        left[..left.len() - in_blocks].iter().rev().zip(right[..right.len() - in_blocks].iter().rev());
    in_blocks + items.take_while(|(left, right)| left == right).count()
}
