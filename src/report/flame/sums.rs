//! A table of sums, as the page reads it.

use serde::Serialize;

use crate::Result;
use crate::memory::{self, Budget, IndexSet};

/// Sums by a key of `WIDTH` numbers. It is written by columns, which compress far better than rows.
#[derive(Serialize)]
pub struct Sums<const WIDTH: usize> {
    #[serde(skip)]
    known: IndexSet<[i64; WIDTH]>,
    /// A column for each number of the keys.
    keys: Vec<Vec<i64>>,
    /// A column for each sample type.
    values: Vec<Vec<i128>>,
}

impl<const WIDTH: usize> Sums<WIDTH> {
    pub fn new(type_count: usize) -> Self {
        Self {
            known: IndexSet::default(),
            keys: vec![Vec::new(); WIDTH],
            values: vec![Vec::new(); type_count],
        }
    }

    /// Adds `values` to a key's sums, and returns the key's position.
    pub fn add(&mut self, key: [i64; WIDTH], values: &[i64], budget: &mut Budget) -> Result<u32> {
        let position = budget.intern(&mut self.known, key, 0)? as usize;
        if position == self.keys[0].len() {
            return self.push(key, values, budget).map(|()| position as u32);
        }
        for (column, &value) in self.values.iter_mut().zip(values) {
            column[position] += i128::from(value);
        }
        Ok(position as u32)
    }

    /// Appends an entry, even if its key is there already. It is not to be mixed with [`Self::add`].
    pub fn push(&mut self, key: [i64; WIDTH], values: &[i64], budget: &mut Budget) -> Result {
        budget.charge(size_of_val(&key) + 2 * size_of_val(values))?;
        self.keys.iter_mut().zip(key).try_for_each(|(column, number)| memory::push(column, number))?;
        self.values.iter_mut().zip(values).try_for_each(|(column, &value)| memory::push(column, value.into()))
    }

    /// Replaces each number in one column of the keys by its distance from the one before, which is shorter.
    pub fn take_differences(&mut self, column: usize) {
        let mut latest = 0;
        for number in &mut self.keys[column] {
            *number = number.saturating_sub(std::mem::replace(&mut latest, *number));
        }
    }
}
