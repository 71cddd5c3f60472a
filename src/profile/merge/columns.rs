//! Matches the sample types of two profiles, and rearranges values to suit the match.

use super::scale;
use crate::memory::HashMap;
use crate::pprof::ValueType;
use crate::profile::{Tables, Track, Weight, common_factors, quote};
use crate::{Code, Error, Result};

/// The most sample types of one profile that an error lists.
const MAX_LISTED: usize = 20;

/// A sample type or period type, as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub unit: String,
}

impl Column {
    pub fn of(tables: &Tables, kind: &ValueType) -> Self {
        Self { name: tables.text(kind.r#type).into(), unit: tables.text(kind.unit).into() }
    }

    /// The name and unit as a message shows them.
    pub fn describe(&self) -> String {
        quote(&format!("{}/{}", self.name, self.unit))
    }
}

/// Fills a merged column with the value in `column` of an old row, times `factor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pick {
    column: usize,
    factor: i64,
}

impl Pick {
    fn unscaled(column: usize) -> Self {
        Self { column, factor: 1 }
    }
}

/// Turns a row of values into one with the merged columns. A column without a pick is filled with zero.
#[derive(Debug, Default)]
pub struct Arrangement(Vec<Option<Pick>>);

impl Arrangement {
    /// Whether it would leave a row of `width` values as it is.
    pub fn changes_nothing(&self, width: usize) -> bool {
        self.0.iter().copied().eq((0..width).map(|column| Some(Pick::unscaled(column))))
    }

    /// Makes it turn the sign of every value too.
    pub fn negate(&mut self) {
        for pick in self.0.iter_mut().flatten() {
            pick.factor = -pick.factor;
        }
    }

    /// Appends the merged row for `values` to `result`.
    #[inline]
    pub fn apply(&self, values: &[i64], result: &mut Vec<i64>) -> Result {
        for pick in &self.0 {
            result.push(match *pick {
                Some(Pick { column, factor }) => scale(values[column], factor)?,
                None => 0,
            });
        }
        Ok(())
    }

    /// Rearranges a track's weights, so that its moments give merged rows.
    pub fn apply_to_track(&self, track: &mut Track) -> Result {
        let weight_of = |pick: &Option<Pick>| {
            let Some(Pick { column, factor }) = *pick else { return Ok(Weight::default()) };
            let Weight { each, per_amount } = track.weights[column];
            Ok(Weight { each: scale(each, factor)?, per_amount: scale(per_amount, factor)? })
        };
        track.weights = self.0.iter().map(weight_of).collect::<Result<_>>()?;
        Ok(())
    }
}

/// How to bring the sums so far and the next profile to the same columns.
#[derive(Default)]
pub struct Plan {
    pub columns: Columns,
    pub for_sums: Arrangement,
    pub for_next: Arrangement,
}

impl Plan {
    fn add(&mut self, column: &Column, in_sums: Option<Pick>, in_next: Option<Pick>) {
        self.columns.0.push(column.clone());
        self.for_sums.0.push(in_sums);
        self.for_next.0.push(in_next);
    }
}

/// The sample types of a profile, in order.
#[derive(Clone, Debug, Default)]
pub struct Columns(pub Vec<Column>);

impl Columns {
    pub fn of(tables: &Tables) -> Self {
        Self(tables.sample_types.iter().map(|kind| Column::of(tables, kind)).collect())
    }

    /// Pairs these columns with those of `next` by name, each pair in its finer unit. A column that has no partner
    /// is dropped, unless `keep_all` is set.
    pub fn combine(&self, next: &Self, keep_all: bool) -> Result<Plan> {
        // The positions in `next` of each name. They are popped, so a name that occurs twice is paired in order.
        let mut unpaired = HashMap::<&str, Vec<usize>>::default();
        for (position, column) in next.0.iter().enumerate().rev() {
            unpaired.entry(&column.name).or_default().push(position);
        }

        let mut plan = Plan::default();
        let mut is_paired = vec![false; next.0.len()];
        for (position, ours) in self.0.iter().enumerate() {
            if let Some(partner) = unpaired.get_mut(&*ours.name).and_then(Vec::pop) {
                let theirs = &next.0[partner];
                let (our_factor, their_factor) =
                    common_factors(&ours.unit, &theirs.unit).ok_or_else(|| self.incompatible(next))?;
                let finer = if our_factor == 1 { ours } else { theirs };
                let in_sums = Pick { column: position, factor: our_factor };
                let in_next = Pick { column: partner, factor: their_factor };
                plan.add(finer, Some(in_sums), Some(in_next));
                is_paired[partner] = true;
            } else if keep_all {
                plan.add(ours, Some(Pick::unscaled(position)), None);
            }
        }
        for (position, theirs) in next.0.iter().enumerate() {
            if keep_all && !is_paired[position] {
                plan.add(theirs, None, Some(Pick::unscaled(position)));
            }
        }

        let has_any_column = !self.0.is_empty() || !next.0.is_empty();
        if has_any_column && plan.columns.0.is_empty() {
            return Err(self.incompatible(next));
        }
        Ok(plan)
    }

    /// The bytes held.
    pub fn size(&self) -> usize {
        self.0.iter().map(|column| size_of_val(column) + column.name.len() + column.unit.len()).sum()
    }

    fn describe(&self) -> String {
        Vec::from_iter(self.0.iter().take(MAX_LISTED).map(Column::describe)).join(", ")
    }

    fn incompatible(&self, next: &Self) -> Error {
        let cause = format!("incompatible sample types: [{}] and [{}]", self.describe(), next.describe());
        Error::new(Code::Incompatible, cause)
    }
}
