//! The keys and values of labels.

use std::borrow::Cow;

use super::suggest::not_found;
use super::{Model, Names};
use crate::Result;
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::Label;

impl Label {
    /// It has neither text nor number, and Go's pprof takes it for no label.
    pub fn is_empty(&self) -> bool {
        (self.str, self.num, self.num_unit) == (0, 0, 0)
    }
}

/// Texts are positions in [`LabelGroups::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelValue {
    /// A number reads as `512`, or with its unit as `512 bytes`.
    pub text: u32,
    /// The number and its unit, unless it is a string.
    pub number: Option<(i64, u32)>,
}

/// The values that one label key has.
pub struct LabelGroups<'a> {
    pub names: Names<'a>,
    /// A value is known by its position here.
    pub values: IndexSet<LabelValue>,
    /// For each string, whether it is the key.
    is_key: Vec<bool>,
    groups: HashMap<&'a Label, u32>,
}

impl<'a> LabelGroups<'a> {
    pub fn new(model: &'a Model, key: &str) -> Result<Self> {
        let strings = model.tables.profile.string_table.iter();
        let is_key = memory::collect(strings.map(|text| String::from_utf8_lossy(text) == key))?;
        let (mut names, mut values, mut groups) =
            (Names::new(model)?, IndexSet::default(), HashMap::default());
        for label in model.samples.labels().iter().filter(|label| is_key[label.key as usize]) {
            if !label.is_empty() && !groups.contains_key(label) {
                let value = names.value_of(label)?;
                let group = names.budget.intern(&mut values, value, 0)?;
                names.budget.insert(&mut groups, label, group)?;
            }
        }
        // A key whose labels are all empty is no misspelling.
        if !model.samples.labels().iter().any(|label| is_key[label.key as usize]) {
            return Err(not_found("label", key, &mut model.label_keys().into_iter()));
        }
        Ok(Self { names, values, is_key, groups })
    }

    pub fn among(&self, labels: &[Label]) -> impl Iterator<Item = u32> {
        let labels = labels.iter().filter(|label| self.is_key[label.key as usize]);
        labels.filter_map(|label| self.groups.get(label).copied())
    }
}

impl Names<'_> {
    pub fn value_of(&mut self, label: &Label) -> Result<LabelValue> {
        if label.str != 0 {
            return Ok(LabelValue { text: self.of(label.str)?, number: None });
        }
        let unit = self.of(label.num_unit)?;
        let text =
            if unit == 0 { label.num.to_string() } else { format!("{} {}", label.num, self.get(unit)) };
        Ok(LabelValue { text: self.add(text.into())?, number: Some((label.num, unit)) })
    }
}

impl Model {
    /// Every label key in use, in the order of the string table.
    pub fn label_keys(&self) -> Vec<Cow<'_, str>> {
        let mut is_used = vec![false; self.tables.profile.string_table.len()];
        self.samples.labels().iter().for_each(|label| is_used[label.key as usize] |= !label.is_empty());
        let keys = (0..).zip(is_used).filter(|(_, is_used)| *is_used).map(|(key, _)| self.tables.text(key));
        keys.collect::<IndexSet<_>>().into_iter().collect()
    }
}
