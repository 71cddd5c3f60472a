//! Labels as attributes, and attributes as labels. A pprof key may repeat and an OTLP key may not, so the
//! values of a repeated key become one array.

use std::borrow::Cow;
use std::fmt::Write;

use super::attributes::{UNIT, UNTIMED, VALUE};
use super::lookup::Lookup;
use super::source::Source;
use crate::otel::AnyValue;
use crate::pprof::Label;
use crate::{Result, memory};

impl<'a> Source<'a> {
    pub fn attributes(&mut self, labels: &[&'a Label]) -> Result<Vec<i32>> {
        // Keys are compared in the dictionary, since pprof may hold one string twice.
        let mut seen = 0u64;
        let mut may_repeat = false;
        for label in labels {
            let bit = 1 << (self.string(label.key)? % 64);
            may_repeat |= seen & bit != 0;
            seen |= bit;
        }
        if may_repeat {
            return self.grouped_attributes(labels);
        }
        let mut attributes = Vec::with_capacity(labels.len());
        for label in labels {
            attributes.push(self.attribute(std::slice::from_ref(*label).into())?);
        }
        Ok(attributes)
    }

    fn grouped_attributes(&mut self, labels: &[&'a Label]) -> Result<Vec<i32>> {
        let keyed = labels
            .iter()
            .enumerate()
            .map(|(position, label)| Ok((self.string(label.key)? as u32, position as u32)));
        let mut keyed = keyed.collect::<Result<Vec<_>>>()?;
        keyed.sort_unstable();
        let mut attributes = vec![None; labels.len()];
        for group in keyed.chunk_by(|left, right| left.0 == right.0) {
            let same_key: Vec<_> =
                group.iter().map(|(_, position)| labels[*position as usize].clone()).collect();
            attributes[group[0].1 as usize] = Some(self.attribute(same_key.into())?);
        }
        Ok(attributes.into_iter().flatten().collect())
    }

    /// The labels share their key. One that has a string is a string, as in Go's pprof.
    fn attribute(&mut self, labels: Cow<'a, [Label]>) -> Result<i32> {
        if let Some(&known) = self.attributes.get(&labels) {
            return Ok(known);
        }
        let unit_of = |label: &Label| if label.str == 0 { label.num_unit } else { 0 };
        let unit = Some(unit_of(&labels[0]))
            .filter(|&unit| labels.iter().all(|label| unit_of(label) == unit))
            .unwrap_or(0);
        let item = |label: &Label| {
            let value = if label.str == 0 { AnyValue::integer(label.num) } else { self.text(label.str) };
            if unit_of(label) == unit {
                value
            } else {
                AnyValue::map([(VALUE, value), (UNIT, self.text(label.num_unit))])
            }
        };
        let value = match &*labels {
            [label] => item(label),
            _ => AnyValue::array(memory::collect(labels.iter().map(item))?),
        };
        let (key, unit) = (self.string(labels[0].key)?, self.string(unit)?);
        let index = self.dictionary.attribute(key, value, unit, self.budget)?;
        self.attributes.insert(labels, index);
        Ok(index)
    }
}

impl Lookup<'_> {
    /// Appends the labels for one value. pprof has only strings and integers, so other values become text,
    /// and a map becomes one label per entry, as `key.entry`. The decoder has limited the depth.
    pub fn push_labels(
        &mut self,
        key: &[u8],
        value: &AnyValue,
        unit: &[u8],
        labels: &mut Vec<Label>,
    ) -> Result {
        if let Some(array) = &value.array_value {
            return array.values.iter().try_for_each(|item| self.push_labels(key, item, unit, labels));
        }
        if let Some(map) = &value.kvlist_value {
            let pairs = self.pairs(&map.values)?;
            if let [(first, number), (second, unit)] = pairs[..]
                && (first, second) == (VALUE.as_bytes(), UNIT.as_bytes())
                && let (Some(_), Some(unit)) = (number.int_value, self.text_of(unit)?)
            {
                return self.push_labels(key, number, unit, labels);
            }
            return pairs.into_iter().try_for_each(|(name, item)| {
                self.builder.budget.charge(key.len() + name.len())?;
                self.push_labels(&[key, b".", name].concat(), item, unit, labels)
            });
        }
        let mut label = Label { key: self.intern(key)?, ..Label::default() };
        if key == UNTIMED.as_bytes() {
            self.untimed_key = Some(label.key);
        } else if self.keeps_zeros && value.int_value == Some(0) && unit.is_empty() {
            label.str = self.intern(b"0")?;
        } else if let Some(number) = value.int_value {
            (label.num, label.num_unit) = (number, self.intern(unit)?);
        } else if let Some(text) = self.text_of(value)? {
            label.str = self.intern(text)?;
        } else if let Some(text) = spelled(value) {
            label.str = self.intern(text.as_bytes())?;
        }
        self.builder.budget.push(labels, label)
    }
}

fn spelled(value: &AnyValue) -> Option<String> {
    let truth = value.bool_value.map(|truth| truth.to_string());
    let double = || value.double_value.map(|bits| f64::from_bits(bits.0).to_string());
    truth.or_else(double).or_else(|| value.bytes_value.as_deref().map(hex))
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}
