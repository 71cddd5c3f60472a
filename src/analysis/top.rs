//! The heaviest functions, lines, files, packages or label values.

use std::cmp::Reverse;

use super::groups::{FrameGroups, LabelGroups, Names};
use super::model::BASE_LABEL;
use super::{By, Model};
use crate::{Result, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Flat,
    Cum,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub name: String,
    /// The sum over the samples that end here.
    pub flat: i128,
    /// The sum over the samples that pass through here, each counted once.
    pub cum: i128,
    /// The file, as a string index, and the number of the line with the most flat value.
    pub source: (i64, i64),
}

/// Sums for each group, in which a sample counts once however often it meets the group.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub value: i128,
    last_sample: usize,
}

impl Sum {
    pub fn for_each_of(names: &Names) -> Vec<Self> {
        vec![Self::default(); names.set.len()]
    }

    #[inline]
    pub fn add_once(&mut self, sample: usize, value: i64) {
        // No branch: with recursion it would be mispredicted half the time.
        self.value += i128::from(if self.last_sample == sample + 1 { 0 } else { value });
        self.last_sample = sample + 1;
    }
}

impl Row {
    /// One for each name, with its `cum`.
    pub(super) fn list(names: Names, sums: &[Sum]) -> Vec<Self> {
        let row = |(name, sum): (String, &Sum)| Self { name, cum: sum.value, ..Self::default() };
        names.set.into_iter().zip(sums).map(row).collect()
    }

    /// Sorts by absolute value and then by name, and drops the rows that are all zero.
    pub(super) fn rank(mut rows: Vec<Self>, sort: Sort) -> Vec<Self> {
        rows.retain(|row| row.flat != 0 || row.cum != 0);
        let weight = |row: &Self| Reverse(if sort == Sort::Flat { row.flat.abs() } else { row.cum.abs() });
        rows.sort_unstable_by(|a, b| weight(a).cmp(&weight(b)).then_with(|| a.name.cmp(&b.name)));
        rows
    }
}

impl Model {
    pub fn top(&self, column: usize, by: By, sort: Sort) -> Result<Vec<Row>> {
        let groups = FrameGroups::new(self, by)?;
        let locations = &self.tables.profile.location;
        let mut cums = Sum::for_each_of(&groups.names);
        let mut flats = memory::with_capacity(locations.len())?;
        flats.resize(locations.len(), 0i128);
        for (position, sample) in self.samples.iter().enumerate() {
            let value = sample.values[column];
            if let Some(&leaf) = sample.stack.first().filter(|_| value != 0) {
                flats[leaf as usize] += i128::from(value);
                groups.visit(sample.stack, |group| cums[group as usize].add_once(position, value));
            }
        }
        // For each group: its flat value, and the weight and place of its heaviest line.
        let mut leaves = vec![(0, -1, (0, 0)); cums.len()];
        for ((position, location), flat) in (0..).zip(locations).zip(flats) {
            leaves[groups.of(position)[0] as usize].0 += flat;
            for (at, (line, &group)) in location.line.iter().zip(groups.of(position)).enumerate() {
                let (weight, leaf) = (if at == 0 { flat.abs() } else { 0 }, &mut leaves[group as usize]);
                if let Some(function) = self.tables.function(line.function_id).filter(|_| weight > leaf.1) {
                    let number = if line.line == 0 { function.start_line } else { line.line };
                    (leaf.1, leaf.2) = (weight, (function.filename, number));
                }
            }
        }
        let mut rows = Row::list(groups.names, &cums);
        rows.iter_mut()
            .zip(leaves)
            .for_each(|(row, (flat, _, source))| (row.flat, row.source) = (flat, source));
        Ok(Row::rank(rows, sort))
    }

    /// One row for each value of a label, and `(none)` for the samples without it.
    pub fn top_labels(&self, column: usize, key: &str) -> Result<Vec<Row>> {
        let mut groups = LabelGroups::new(self, key)?;
        let unlabelled = groups.names.add("(none)")?;
        let mut sums = Sum::for_each_of(&groups.names);
        for (position, sample) in self.samples.iter().enumerate() {
            let mut among = groups.among(sample.labels);
            let first = among.next().unwrap_or(unlabelled);
            for group in among.chain([first]) {
                sums[group as usize].add_once(position, sample.values[column]);
            }
        }
        let mut rows = Row::list(groups.names, &sums);
        rows.iter_mut().for_each(|row| row.flat = row.cum);
        Ok(Row::rank(rows, Sort::Flat))
    }

    /// What shares are measured against: the size of the base in a difference that marks it, or else the
    /// sum of absolute values.
    pub fn whole(&self, column: usize) -> i128 {
        let (mut all, mut base) = (0, 0);
        let may_have_base = self.tables.profile.string_table.iter().any(|text| text == BASE_LABEL.0);
        for sample in self.samples.iter() {
            let size = i128::from(sample.values[column]).abs();
            all += size;
            base += if may_have_base && self.is_base(sample) { size } else { 0 };
        }
        if base > 0 { base } else { all }
    }
}
