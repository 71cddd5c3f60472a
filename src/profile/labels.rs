//! Finds the keys that labels have, and groups the labels of one key by their value.

use std::borrow::Cow;

use super::suggest::not_found;
use super::{Model, Names};
use crate::Result;
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::Label;

impl Label {
    /// Whether it has neither text nor number. Go's pprof takes such a label for none.
    pub fn is_empty(&self) -> bool {
        (self.str, self.num, self.num_unit) == (0, 0, 0)
    }
}

/// The value of a label. Texts are positions in [`LabelGroups::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelValue {
    /// The value as it is shown. A number reads as `512`, or with its unit as `512 bytes`.
    pub text: u32,
    /// The number and its unit, unless it is a string.
    pub number: Option<(i64, u32)>,
}

/// The values that one label key has.
pub struct LabelGroups<'a> {
    pub names: Names<'a>,
    /// The distinct values. A value is known by its position here.
    pub values: IndexSet<LabelValue>,
    /// For each string, whether it is the key.
    is_key: Vec<bool>,
    /// The value of each distinct label that has the key.
    groups: HashMap<&'a Label, u32>,
}

impl<'a> LabelGroups<'a> {
    /// Fails if no label has this key.
    pub fn new(model: &'a Model, key: &str) -> Result<Self> {
        let strings = model.tables.profile.string_table.iter();
        let is_key = memory::collect(strings.map(|text| String::from_utf8_lossy(text) == key))?;
        let mut names = Names::new(model)?;
        let mut values = IndexSet::default();
        let mut groups = HashMap::default();
        let mut is_key_used = false;
        for label in model.samples.labels().iter().filter(|label| is_key[label.key as usize]) {
            // An empty label has no value, but it shows that the key is not misspelt.
            is_key_used = true;
            if !label.is_empty() && !groups.contains_key(label) {
                let value = names.value_of(label)?;
                let group = names.budget.intern(&mut values, value, 0)?;
                names.budget.insert(&mut groups, label, group)?;
            }
        }
        if !is_key_used {
            return Err(not_found("label", key, &mut model.label_keys().into_iter()));
        }
        Ok(Self { names, values, is_key, groups })
    }

    /// The values that the key has among these labels.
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
        for label in self.samples.labels() {
            is_used[label.key as usize] |= !label.is_empty();
        }
        let keys = (0..).zip(is_used).filter(|(_, is_used)| *is_used).map(|(key, _)| self.tables.text(key));
        // The table may hold one text at several indexes.
        keys.collect::<IndexSet<_>>().into_iter().collect()
    }
}
