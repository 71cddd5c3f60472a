//! Rows in the order of their weight, cut to a limit.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Row;
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{Group, LineNote, Names};

/// The value that rows are ordered by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Flat,
    Cum,
}

#[derive(Debug, Serialize, TS)]
pub struct Ranking<'a> {
    /// The number of rows before the limit.
    pub count: usize,
    pub rows: Vec<Row>,
    /// The names and files of the rows.
    pub texts: Vec<Cow<'a, str>>,
    /// Why some time is not on its line.
    pub notes: &'a [LineNote],
}

impl<'a> Ranking<'a> {
    /// Sorts by absolute value and then by name, and drops the rows that are all zero.
    pub(super) fn new(names: Names<'a>, mut rows: Vec<Row>, sort: Sort, limit: usize) -> Result<Self> {
        rows.retain(Row::has_value);
        let weight = |row: &Row| match sort {
            Sort::Flat => row.flat.0.abs(),
            Sort::Cum => row.cum.0.abs(),
        };
        let group = |&Row { name, file, line, .. }: &Row| Group { name, file, line };
        memory::ensure_room_to_sort(&rows)?;
        rows.sort_by(|a, b| weight(b).cmp(&weight(a)).then_with(|| names.compare(group(a), group(b))));
        let count = rows.len();
        rows.truncate(limit);

        // Only the texts of the rows that are left are sent.
        let mut used = IndexSet::default();
        for row in &mut rows {
            row.name = memory::intern(&mut used, row.name)?;
            row.file = memory::intern(&mut used, row.file)?;
        }
        let texts = memory::collect(used.into_iter().map(|text| names.texts[text as usize].clone()))?;
        Ok(Self { count, rows, texts, notes: &[] })
    }
}
