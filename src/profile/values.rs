//! A table of measured values, and the arithmetic that keeps their sums exact.

use crate::memory::{self, Budget};
use crate::{Code, Error, Result};

/// Rows of values, stored end to end. Every row has one value for each sample type.
#[derive(Clone, Debug, Default)]
pub(super) struct Values {
    width: usize,
    cells: Vec<i64>,
}

/// Takes an old row, and appends the row that replaces it.
pub(super) type Conversion<'a> = dyn Fn(&[i64], &mut Vec<i64>) -> Result + 'a;

impl Values {
    /// An empty table that uses the room reserved in `cells`.
    pub fn in_buffer(cells: Vec<i64>) -> Self {
        Self { width: 0, cells }
    }

    /// Every row, end to end.
    pub fn cells(&self) -> &[i64] {
        &self.cells
    }

    #[inline]
    pub fn row(&self, position: usize) -> &[i64] {
        &self.cells[position * self.width..][..self.width]
    }

    /// Adds a row. The caller charges its budget.
    #[inline]
    pub fn push(&mut self, row: &[i64]) -> Result {
        memory::reserve(&mut self.cells, row.len())?;
        self.width = row.len();
        self.cells.extend_from_slice(row);
        Ok(())
    }

    /// Adds `addends` to a row. If a sum would be past 64 bits, it changes nothing and returns false.
    #[inline]
    pub fn try_add(&mut self, position: usize, addends: &[i64]) -> bool {
        let sums = &mut self.cells[position * self.width..][..self.width];
        let fits = sums.iter().zip(addends).all(|(sum, addend)| sum.checked_add(*addend).is_some());
        if fits {
            for (sum, addend) in sums.iter_mut().zip(addends) {
                *sum += addend;
            }
        }
        fits
    }

    /// Replaces every value. `cells` has as many as the table had.
    pub fn replace(&mut self, cells: Vec<i64>) {
        self.cells = cells;
    }

    /// Replaces each row by one of `new_width` values. The caller counts the rows, since they may be empty.
    pub fn convert(
        &mut self,
        row_count: usize,
        new_width: usize,
        budget: &mut Budget,
        conversion: &Conversion,
    ) -> Result {
        let added_cells = new_width.saturating_sub(self.width) * row_count;
        budget.charge(added_cells * size_of::<i64>())?;
        let mut cells = memory::with_capacity(new_width * row_count)?;
        for position in 0..row_count {
            conversion(self.row(position), &mut cells)?;
        }
        *self = Self { width: new_width, cells };
        Ok(())
    }
}

/// Whether any of the values is not zero.
#[inline]
pub(super) fn has_value(values: &[i64]) -> bool {
    values.iter().any(|&value| value != 0)
}

/// `part / whole` of a value, rounded to the nearest.
///
/// To split a value into pieces that add up to it exactly, take the differences between the shares of a running total.
pub fn share(value: i64, part: i64, whole: i64) -> i64 {
    let product = i128::from(value) * i128::from(part);
    let whole = i128::from(whole);
    (product + whole / 2).div_euclid(whole) as i64
}

/// The error for a sum or product that does not fit in a value.
pub(super) fn overflowed() -> Error {
    Error::new(Code::Overflow, "a merged value is past 64 bits")
}
