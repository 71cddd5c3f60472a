//! A model's samples, as columns.

use crate::pprof::Label;
use crate::{Result, memory};

#[derive(Clone, Copy, Debug)]
pub struct SampleView<'a> {
    /// Positions in the table of locations, leaf first.
    pub stack: &'a [u32],
    pub values: &'a [i64],
    pub labels: &'a [Label],
}

#[derive(Debug, Default)]
pub struct Samples {
    /// How many values each sample has.
    width: usize,
    stacks: Vec<u32>,
    values: Vec<i64>,
    labels: Vec<Label>,
    /// Where each sample's stack and labels end.
    ends: Vec<(usize, usize)>,
}

impl Samples {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn reserve(&mut self, samples: usize, frames: usize, values: usize, labels: usize) -> Result {
        memory::reserve(&mut self.ends, samples)?;
        memory::reserve(&mut self.stacks, frames)?;
        memory::reserve(&mut self.values, values)?;
        memory::reserve(&mut self.labels, labels)
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        let frames = size_of_val(&*self.stacks);
        frames + size_of_val(&*self.values) + size_of_val(&*self.labels) + size_of_val(&*self.ends)
    }

    /// Every stack, end to end.
    pub fn frames(&self) -> &[u32] {
        &self.stacks
    }

    /// Every sample's labels, end to end.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    #[inline]
    pub fn get(&self, index: usize) -> SampleView<'_> {
        let start = index.checked_sub(1).map_or((0, 0), |previous| self.ends[previous]);
        let end = self.ends[index];
        SampleView {
            stack: &self.stacks[start.0..end.0],
            values: &self.values[index * self.width..][..self.width],
            labels: &self.labels[start.1..end.1],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = SampleView<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn values_mut(&mut self, index: usize) -> &mut [i64] {
        &mut self.values[index * self.width..][..self.width]
    }

    /// Replaces every value. `values` holds `width` for each sample.
    pub fn set_values(&mut self, width: usize, values: Vec<i64>) {
        (self.width, self.values) = (width, values);
    }

    /// Replaces every label. `ends` says where each sample's labels end.
    pub fn set_labels(&mut self, labels: Vec<Label>, ends: &[usize]) {
        self.labels = labels;
        self.ends.iter_mut().zip(ends).for_each(|(end, &labels_end)| end.1 = labels_end);
    }

    pub fn push(&mut self, SampleView { stack, values, labels }: SampleView) -> Result {
        self.reserve(1, stack.len(), values.len(), labels.len())?;
        self.stacks.extend_from_slice(stack);
        self.values.extend_from_slice(values);
        self.labels.extend_from_slice(labels);
        self.ends.push((self.stacks.len(), self.labels.len()));
        Ok(())
    }

    pub fn select(&self, keep: &mut dyn FnMut(SampleView) -> bool) -> Result<Self> {
        let mut kept = Self::new(self.width);
        self.iter().filter(|sample| keep(*sample)).try_for_each(|sample| kept.push(sample))?;
        Ok(kept)
    }
}
