//! Matches the sample types of two profiles.

use crate::memory::HashMap;
use crate::pprof::ValueType;
use crate::profile::Tables;
use crate::profile::suggest::quote;
use crate::profile::units::common_factors;
use crate::{Code, Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub name: String,
    pub unit: String,
}

impl Column {
    pub fn of(tables: &Tables, kind: &ValueType) -> Self {
        Self { name: tables.text(kind.r#type).into(), unit: tables.text(kind.unit).into() }
    }

    pub fn describe(&self) -> String {
        quote(&format!("{}/{}", self.name, self.unit))
    }
}

#[derive(Clone, Debug)]
pub struct Columns(pub Vec<Column>);

/// The position of the value that fills a column, and its factor. `None` fills it with zero.
pub type Source = Option<(usize, i64)>;

pub struct Plan {
    pub columns: Columns,
    /// For each column, its source in the sums so far.
    pub kept: Vec<Source>,
    /// For each column, its source in the next profile.
    pub taken: Vec<Source>,
}

impl Columns {
    pub fn of(tables: &Tables) -> Self {
        Self(tables.sample_types.iter().map(|kind| Column::of(tables, kind)).collect())
    }

    /// Pairs the columns by name, each pair in its finer unit. Without `keep_all`, the others are dropped.
    pub fn combine(&self, next: &Self, keep_all: bool) -> Result<Plan> {
        // A name that occurs several times is paired in order.
        let mut unpaired = HashMap::<&str, Vec<usize>>::default();
        next.0
            .iter()
            .enumerate()
            .rev()
            .for_each(|(at, column)| unpaired.entry(&column.name).or_default().push(at));
        let mut plan = Plan { columns: Self(Vec::new()), kept: Vec::new(), taken: Vec::new() };
        let mut add = |column: &Column, kept, taken| {
            plan.columns.0.push(column.clone());
            plan.kept.push(kept);
            plan.taken.push(taken);
        };
        let mut is_paired = vec![false; next.0.len()];
        for (at, ours) in self.0.iter().enumerate() {
            if let Some(other) = unpaired.get_mut(&*ours.name).and_then(Vec::pop) {
                let theirs = &next.0[other];
                let factors =
                    common_factors(&ours.unit, &theirs.unit).ok_or_else(|| self.incompatible(next))?;
                add(
                    if factors.0 == 1 { ours } else { theirs },
                    Some((at, factors.0)),
                    Some((other, factors.1)),
                );
                is_paired[other] = true;
            } else if keep_all {
                add(ours, Some((at, 1)), None);
            }
        }
        for (other, theirs) in next.0.iter().enumerate().filter(|(other, _)| keep_all && !is_paired[*other]) {
            add(theirs, None, Some((other, 1)));
        }
        if plan.kept.is_empty() && self.0.len() + next.0.len() > 0 {
            Err(self.incompatible(next))
        } else {
            Ok(plan)
        }
    }

    fn incompatible(&self, next: &Self) -> Error {
        let list = |all: &Self| all.0.iter().take(20).map(Column::describe).collect::<Vec<_>>().join(", ");
        Error::new(
            Code::Incompatible,
            format!("incompatible sample types: [{}] and [{}]", list(self), list(next)),
        )
    }
}
