//! How each sample's values are shared among the lines of its innermost function.
//!
//! A V8 sample stands at the start of its function, and V8's position ticks count how often each line was running.
//! What no line has a share of stays at the function's start.

use super::values::{Conversion, Values, overflowed};
use crate::Result;
use crate::memory::{self, Budget, HashMap};

/// The part of a sample's values that fell on one line.
#[derive(Clone, Copy, Debug)]
pub struct LineShare<'a> {
    /// A position among the model's samples.
    pub sample: u32,
    /// A line in the file of the sample's innermost function, from 1.
    pub line: u32,
    /// One for each sample type.
    pub values: &'a [i64],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    sample: u32,
    line: u32,
}

/// A list of [`LineShare`]s, stored as columns.
#[derive(Clone, Debug, Default)]
pub struct LineShares {
    keys: Vec<Key>,
    values: Values,
    /// The position of each share that came through [`Self::add_up`].
    index: HashMap<Key, usize>,
}

impl LineShares {
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        size_of_val(&*self.keys) + size_of_val(self.values.cells())
    }

    pub fn iter(&self) -> impl Iterator<Item = LineShare<'_>> {
        let keys = self.keys.iter().enumerate();
        keys.map(|(position, key)| LineShare {
            sample: key.sample,
            line: key.line,
            values: self.values.row(position),
        })
    }

    /// Every share's values, end to end.
    pub(super) fn values(&self) -> &[i64] {
        self.values.cells()
    }

    /// Replaces every value. `values` is as long as [`Self::values`].
    pub(super) fn set_values(&mut self, values: Vec<i64>) {
        self.values.replace(values);
    }

    /// Replaces each share's values by the `width` values that `conversion` appends for them.
    pub(super) fn convert(&mut self, width: usize, budget: &mut Budget, conversion: &Conversion) -> Result {
        self.values.convert(self.keys.len(), width, budget, conversion)
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        LineShare { sample, line, values }: LineShare,
        budget: &mut Budget,
    ) -> Result {
        budget.charge(size_of::<Key>() + size_of_val(values))?;
        self.values.push(values)?;
        memory::push(&mut self.keys, Key { sample, line })
    }

    /// Adds to the share of the same sample and line, or else appends this one. A sum past 64 bits is refused.
    pub(super) fn add_up(&mut self, share: LineShare, budget: &mut Budget) -> Result {
        let key = Key { sample: share.sample, line: share.line };
        match self.index.get(&key) {
            Some(&position) if self.values.try_add(position, share.values) => Ok(()),
            Some(_) => Err(overflowed()),
            None => {
                budget.insert(&mut self.index, key, self.keys.len())?;
                self.push(share, budget)
            }
        }
    }

    /// Frees the index, which only adding up needs.
    pub(super) fn finish(self) -> Self {
        Self { index: HashMap::default(), ..self }
    }
}
