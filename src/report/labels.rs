//! Every label key, with its heaviest values.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::rows::Sum;
use super::{Big, Question, Subject};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::pprof::Label;
use crate::profile::{Model, Names};

/// Every key that a sample with a value has.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LabelsRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    /// The most values for one key.
    limit: usize,
}

impl Question for LabelsRequest {
    const NAME: &str = "labels";
    type Answer<'a> = Vec<LabelKey<'a>>;

    fn answer(self, subject: Subject<'_>) -> Result<Vec<LabelKey<'_>>> {
        labels(subject.model, subject.column(&self.sample_type)?, self.limit)
    }
}

#[derive(Serialize, TS)]
pub struct LabelKey<'a> {
    key: Cow<'a, str>,
    /// The sum over the samples that have it.
    total: Big,
    /// The number of values before the limit.
    count: usize,
    /// Each value's text and sum, heaviest first.
    values: Vec<(Cow<'a, str>, Big)>,
}

/// What tells one label from another. Texts are positions in [`Names`].
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    /// The key, the string and the unit, in an array since that is hashed in one step.
    texts: [u32; 3],
    number: i64,
}

/// Numbers the distinct labels of a model. A number becomes text only when asked for, since most are timestamps
/// and ids that nobody sees.
pub(super) struct DistinctLabels<'a> {
    pub names: Names<'a>,
    identities: IndexSet<Identity>,
    /// The first label that had each identity.
    examples: Vec<&'a Label>,
}

impl<'a> DistinctLabels<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        Ok(Self { names: Names::new(model)?, identities: IndexSet::default(), examples: Vec::new() })
    }

    pub fn count(&self) -> usize {
        self.identities.len()
    }

    /// Returns the label's position, which all equal labels share.
    pub fn add(&mut self, label: &'a Label) -> Result<usize> {
        let is_number = label.str == 0;
        let (unit, number) = if is_number { (label.num_unit, label.num) } else { (0, 0) };
        let texts = [self.names.of(label.key)?, self.names.of(label.str)?, self.names.of(unit)?];
        let position = memory::intern(&mut self.identities, Identity { texts, number })? as usize;
        if position == self.examples.len() {
            memory::push(&mut self.examples, label)?;
        }
        Ok(position)
    }

    /// The position in `names` of a label's key.
    pub fn key(&self, label: usize) -> usize {
        let [key, ..] = self.identities[label].texts;
        key as usize
    }

    /// A label's value as it reads.
    pub fn text(&mut self, label: usize) -> Result<Cow<'a, str>> {
        let text = self.names.value_of(self.examples[label])?.text;
        Ok(self.names.texts[text as usize].clone())
    }
}

pub fn labels(model: &Model, column: usize, limit: usize) -> Result<Vec<LabelKey<'_>>> {
    let mut distinct = DistinctLabels::new(model)?;
    let mut label_sums = Vec::<Sum>::new();
    let mut key_sums = Vec::<Sum>::new();
    for (position, sample) in model.samples.iter().enumerate() {
        let value = sample.values[column];
        if value == 0 {
            continue;
        }
        for label in sample.labels.iter().filter(|label| !label.is_empty()) {
            let label = distinct.add(label)?;
            memory::reserve(&mut label_sums, 1)?;
            label_sums.resize(distinct.count(), Sum::default());
            key_sums.resize(distinct.names.texts.len(), Sum::default());
            label_sums[label].add_once(position, value);
            key_sums[distinct.key(label)].add_once(position, value);
        }
    }

    // A heap gives the greatest first: the heaviest label, and among equals the earliest.
    let mut labels_by_key = memory::filled(Vec::new(), key_sums.len())?;
    for (label, sum) in label_sums.iter().enumerate().filter(|(_, sum)| sum.value != 0) {
        memory::push(&mut labels_by_key[distinct.key(label)], (sum.value.abs(), Reverse(label)))?;
    }

    let mut keys = Vec::new();
    for (key, labels) in labels_by_key.into_iter().enumerate().filter(|(_, labels)| !labels.is_empty()) {
        let count = labels.len();
        let mut heaviest = BinaryHeap::from(labels);
        let mut values = Vec::new();
        for (_, Reverse(label)) in std::iter::from_fn(|| heaviest.pop()).take(limit) {
            values.push((distinct.text(label)?, Big(label_sums[label].value)));
        }
        let total = Big(key_sums[key].value);
        memory::push(&mut keys, LabelKey { key: distinct.names.texts[key].clone(), total, count, values })?;
    }
    Ok(keys)
}
