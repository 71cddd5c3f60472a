//! Adds profiles up, or subtracts one from another, as Go's pprof does.

mod columns;
mod header;
mod translate;

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;

use self::columns::{Columns, Source};
use self::header::Header;
use self::translate::{Interned, Translator};
use super::model::BASE_LABEL;
use super::samples::{SampleView, Samples};
use super::{Model, Problems, Tables};
use crate::memory::{self, Budget};
use crate::pprof::Label;
use crate::{Code, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Add,
    /// Go's `-base`.
    Subtract,
    /// Go's `-diff_base`: the samples get a label, so they stay apart from those that were added.
    SubtractMarked,
}

/// Takes one profile at a time. After an error it holds part of one, and must be dropped.
#[derive(Debug)]
pub struct Merger {
    keeps_all_types: bool,
    columns: Option<Columns>,
    header: Header,
    interned: Interned,
    samples: Samples,
    /// The hash and position of each sample.
    index: HashTable<(u64, usize)>,
    hasher: foldhash::fast::RandomState,
    max_memory: usize,
    budget: Budget,
}

/// The most sample types that [`Merger::keeping_all_types`] gathers.
const MAX_GATHERED_TYPES: usize = 256;

fn overflow() -> Error {
    Error::new(Code::Overflow, "a merged value is past 64 bits")
}

fn scale(value: i64, factor: i64) -> Result<i64> {
    value.checked_mul(factor).ok_or_else(overflow)
}

impl Merger {
    /// The result has the sample types that all the inputs share.
    pub fn new(max_memory: usize) -> Self {
        Self {
            keeps_all_types: false,
            columns: None,
            header: Header::default(),
            interned: Interned::default(),
            samples: Samples::default(),
            index: HashTable::new(),
            hasher: Default::default(),
            max_memory,
            budget: Budget::new(max_memory),
        }
    }

    /// The result has the sample types of every input, with zeros where an input lacks one.
    pub fn keeping_all_types(max_memory: usize) -> Self {
        Self { keeps_all_types: true, ..Self::new(max_memory) }
    }

    pub fn add(&mut self, model: &Model, role: Role) -> Result {
        let sources = self.align(&model.tables)?;
        self.header.add(&model.tables, self.keeps_all_types, &mut self.budget)?;
        let sign = if role == Role::Add { 1 } else { -1 };
        let mark = (role == Role::SubtractMarked).then(|| Label {
            key: self.interned.builder.string(BASE_LABEL.0),
            str: self.interned.builder.string(BASE_LABEL.1),
            ..Label::default()
        });
        let mut translator = Translator::new(&model.tables, &mut self.interned, &mut self.budget)?;
        let (mut stack, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for sample in model.samples.iter() {
            values.clear();
            for source in &sources {
                values.push(source.map_or(Ok(0), |(at, factor)| scale(sample.values[at], sign * factor))?);
            }
            if values.iter().all(|&value| value == 0) {
                continue;
            }
            translator.stack(sample.stack, &mut stack)?;
            translator.labels(sample.labels, mark.as_ref(), &mut labels)?;
            let hash = self.hasher.hash_one((&stack, &labels));
            let is_equal = |&(other, position): &(u64, usize)| {
                other == hash && {
                    let known = self.samples.get(position);
                    known.stack == stack && known.labels == labels
                }
            };
            if let Some(&(_, position)) = self.index.find(hash, is_equal) {
                for (sum, value) in self.samples.values_mut(position).iter_mut().zip(&values) {
                    *sum = sum.checked_add(*value).ok_or_else(overflow)?;
                }
                continue;
            }
            translator
                .budget
                .charge(64 + size_of_val(&*stack) + size_of_val(&*values) + size_of_val(&*labels))?;
            let position = self.samples.len();
            self.index.try_reserve(1, |entry| entry.0).map_err(|_| memory::out_of_memory(32 * position))?;
            self.index.insert_unique(hash, (hash, position), |entry| entry.0);
            self.samples.push(SampleView { stack: &stack, values: &values, labels: &labels })?;
        }
        Ok(())
    }

    /// Brings the sums so far to the sample types and units that suit the next input too.
    /// Returns where that input has each of them.
    fn align(&mut self, next: &Tables) -> Result<Vec<Source>> {
        let next = Columns::of(next, &mut Budget::new(self.max_memory))?;
        let columns = self.columns.get_or_insert_with(|| {
            self.samples = Samples::new(next.0.len());
            next.clone()
        });
        let plan = columns.combine(&next, self.keeps_all_types)?;
        if self.keeps_all_types {
            // Every input now costs as much as all the types so far, however small it is itself.
            if plan.kept.len() > MAX_GATHERED_TYPES {
                let cause = format!("the profiles have more than {MAX_GATHERED_TYPES} sample types together");
                return Err(Error::new(Code::TooLarge, cause));
            }
            self.budget
                .charge(plan.columns.0.iter().map(|kind| 64 + kind.name.len() + kind.unit.len()).sum())?;
        }
        if !plan.kept.iter().copied().eq((0..columns.0.len()).map(|at| Some((at, 1)))) {
            let added = plan.kept.len().saturating_sub(columns.0.len());
            self.budget.charge(added.saturating_mul(8 * self.samples.len()))?;
            let mut values = memory::with_capacity(plan.kept.len() * self.samples.len())?;
            for sample in self.samples.iter() {
                for source in &plan.kept {
                    values.push(source.map_or(Ok(0), |(at, factor)| scale(sample.values[at], factor))?);
                }
            }
            self.samples.set_values(plan.kept.len(), values);
        }
        *columns = plan.columns;
        Ok(plan.taken)
    }

    pub fn finish(mut self) -> Result<Model> {
        let columns =
            self.columns.ok_or_else(|| Error::new(Code::InvalidArgument, "no profiles to merge"))?;
        drop(self.index);
        let builder = &mut self.interned.builder;
        columns.0.iter().for_each(|column| builder.add_sample_type(&column.name, &column.unit));
        self.header.write(&columns, builder);
        let tables = Tables::new(builder.to_profile()?, builder.size(), &mut Problems::up_to(1))?;
        let mut has_value = |sample: SampleView| sample.values.iter().any(|&value| value != 0);
        if !self.samples.iter().all(&has_value) {
            self.samples = self.samples.select(&mut has_value)?;
        }
        Model::new(Arc::new(tables), self.samples, self.max_memory)
    }
}
