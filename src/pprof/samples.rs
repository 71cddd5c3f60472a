//! Samples in flat lists, so that adding one allocates nothing of its own.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use super::Label;
use crate::{Result, memory};

#[derive(Clone, Debug, Default)]
pub(super) struct Samples {
    stacks: Vec<u32>,
    labels: Vec<Label>,
    values: Vec<i64>,
    /// Where each sample's stack and labels end.
    ends: Vec<(usize, usize)>,
    /// Finds a sample by stack and labels, when equal ones are added up. Each entry has its hash.
    index: Option<HashTable<(u64, usize)>>,
    hasher: foldhash::fast::RandomState,
}

impl Samples {
    pub fn adding_up() -> Self {
        Self { index: Some(HashTable::new()), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        size_of_val(&*self.stacks) + size_of_val(&*self.labels) + size_of_val(&*self.values) + 40 * self.len()
    }

    /// The bytes that the samples take as `Sample` structs.
    pub fn expanded_size(&self) -> usize {
        self.size() + size_of_val(&*self.stacks) + 80 * self.len()
    }

    fn key(&self, index: usize) -> (&[u32], &[Label]) {
        let start = index.checked_sub(1).map_or((0, 0), |previous| self.ends[previous]);
        let end = self.ends[index];
        (&self.stacks[start.0..end.0], &self.labels[start.1..end.1])
    }

    /// Every sample has the same number of values.
    pub fn push(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result {
        memory::reserve(&mut self.stacks, stack.len())?;
        memory::reserve(&mut self.labels, labels.len())?;
        memory::reserve(&mut self.values, values.len())?;
        memory::reserve(&mut self.ends, 1)?;
        if self.index.is_some() && self.add_to_equal(stack, values, labels)? {
            return Ok(());
        }
        self.stacks.extend_from_slice(stack);
        self.labels.extend_from_slice(labels);
        self.values.extend_from_slice(values);
        self.ends.push((self.stacks.len(), self.labels.len()));
        Ok(())
    }

    /// Adds to an equal sample, or else indexes the sample that is about to be pushed.
    fn add_to_equal(&mut self, stack: &[u32], values: &[i64], labels: &[Label]) -> Result<bool> {
        let hash = self.hasher.hash_one((stack, labels));
        let is_equal = |&(_, index): &(u64, usize)| self.key(index) == (stack, labels);
        let equal = self.index.as_ref().and_then(|table| table.find(hash, is_equal)).copied();
        if let Some((_, index)) = equal {
            let sums = &mut self.values[index * values.len()..][..values.len()];
            if sums.iter().zip(values).all(|(sum, value)| sum.checked_add(*value).is_some()) {
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                return Ok(true);
            }
        }
        let next = self.len();
        if let Some(table) = &mut self.index {
            table.try_reserve(1, |entry| entry.0).map_err(|_| memory::out_of_memory(32 * next))?;
            // A sum that would overflow goes on in a second sample, so nothing is lost.
            table.entry(hash, |entry| Some(*entry) == equal, |entry| entry.0).insert((hash, next));
        }
        Ok(false)
    }

    /// Each sample's stack, values and labels.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], &[i64], &[Label])> {
        let width = self.values.len().checked_div(self.len()).unwrap_or(0);
        (0..self.len()).map(move |index| {
            let (stack, labels) = self.key(index);
            (stack, &self.values[index * width..][..width], labels)
        })
    }
}

/// Orders labels so that equal sets compare equal. The strings of one key keep their order, as do its numbers.
pub fn sort_labels(labels: &mut [Label]) {
    labels.sort_by_key(|label| (label.key, label.str == 0));
}
