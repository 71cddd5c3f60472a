//! Every label key, with its heaviest values.

use std::borrow::Cow;

use serde::Serialize;

use super::Big;
use super::top::Sum;
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::pprof::Label;
use crate::profile::{Model, Names};

#[derive(Serialize)]
pub struct Key<'a> {
    key: Cow<'a, str>,
    /// The sum over the samples that have it.
    total: Big,
    /// The number of values before the limit.
    count: usize,
    values: Vec<(Cow<'a, str>, Big)>,
}

/// The distinct labels of a model. No number is turned into text, since most are timestamps and ids.
pub(super) struct Distinct<'a> {
    pub names: Names<'a>,
    /// The key and the string, and the unit and the number.
    pub values: IndexSet<([u32; 3], i64)>,
    pub firsts: Vec<&'a Label>,
}

impl<'a> Distinct<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        Ok(Self { names: Names::new(model)?, values: IndexSet::default(), firsts: Vec::new() })
    }

    /// Its position in `values`.
    pub fn add(&mut self, label: &'a Label) -> Result<usize> {
        let (unit, number) = if label.str == 0 { (label.num_unit, label.num) } else { (0, 0) };
        let texts = [self.names.of(label.key)?, self.names.of(label.str)?, self.names.of(unit)?];
        let position = memory::intern(&mut self.values, (texts, number))? as usize;
        if position == self.firsts.len() {
            memory::push(&mut self.firsts, label)?;
        }
        Ok(position)
    }

    pub fn key(&self, value: usize) -> usize {
        self.values[value].0[0] as usize
    }

    pub fn text(&mut self, value: usize) -> Result<Cow<'a, str>> {
        let name = self.names.value_of(self.firsts[value])?.text;
        Ok(self.names.texts[name as usize].clone())
    }
}

pub fn labels(model: &Model, column: usize, limit: usize) -> Result<Vec<Key<'_>>> {
    let (mut distinct, mut sums, mut totals) = (Distinct::new(model)?, Vec::<Sum>::new(), Vec::<Sum>::new());
    for (position, sample) in model.samples.iter().enumerate().filter(|it| it.1.values[column] != 0) {
        for label in sample.labels.iter().filter(|label| !label.is_empty()) {
            let value = distinct.add(label)?;
            memory::reserve(&mut sums, 1)?;
            sums.resize(distinct.values.len(), Sum::default());
            totals.resize(distinct.names.texts.len(), Sum::default());
            sums[value].add_once(position, sample.values[column]);
            totals[distinct.key(value)].add_once(position, sample.values[column]);
        }
    }
    let mut by_key = memory::filled(Vec::new(), totals.len())?;
    for (value, sum) in sums.iter().enumerate().filter(|it| it.1.value != 0) {
        memory::push(&mut by_key[distinct.key(value)], (-sum.value.abs(), value))?;
    }
    let mut keys = Vec::new();
    for (key, values) in by_key.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
        let (count, mut heaviest) = (
            values.len(),
            std::collections::BinaryHeap::from_iter(values.into_iter().map(std::cmp::Reverse)),
        );
        let values = std::iter::from_fn(|| heaviest.pop())
            .take(limit)
            .map(|it| Ok((distinct.text(it.0.1)?, Big(sums[it.0.1].value))));
        let values = values.collect::<Result<_>>()?;
        memory::push(
            &mut keys,
            Key { key: distinct.names.texts[key].clone(), total: Big(totals[key].value), count, values },
        )?;
    }
    Ok(keys)
}
