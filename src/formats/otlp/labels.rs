//! Labels as attributes, and attributes as labels. A pprof key may repeat and an OTLP key may not, so the
//! values of a repeated key become one array.

use std::borrow::Cow;
use std::fmt::Write;

use super::attributes::{UNIT, UNTIMED, VALUE};
use super::exporter::Exporter;
use super::lookup::Lookup;
use crate::otel::AnyValue;
use crate::pprof::Label;
use crate::{Result, memory};

/// The longest text that Pyroscope takes as an attribute's value. It makes a series label of each attribute
/// that is a text, and refuses a profile if one is longer.
pub const LONGEST_SERIES_VALUE: usize = 2048;

/// How many of a sample's attributes may become series labels. Pyroscope refuses a series of more than 30,
/// and this leaves room for its own and the resource's.
const MOST_SERIES_LABELS: usize = 20;

/// How an attribute holds a single value. Both forms read back as the same label.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Plain,
    /// An array of one, which Pyroscope passes over.
    Listed,
}

impl Form {
    /// The form for the attribute at this position among a sample's.
    fn at(position: usize) -> Self {
        if position < MOST_SERIES_LABELS { Self::Plain } else { Self::Listed }
    }
}

impl<'a> Exporter<'a> {
    /// The indexes of the attributes for a sample's labels.
    pub fn attributes(&mut self, labels: &[&'a Label]) -> Result<Vec<i32>> {
        // Grouping is slow, so a set of 64 bits first rules out that a key repeats. Keys are compared by their
        // index in the dictionary, since pprof may hold one string twice.
        let mut seen = 0u64;
        let mut may_repeat = false;
        for label in labels {
            let bit = 1 << (self.key(label.key)? % 64);
            may_repeat |= seen & bit != 0;
            seen |= bit;
        }
        if may_repeat {
            return self.grouped_attributes(labels);
        }
        let mut attributes = Vec::with_capacity(labels.len());
        for (position, label) in labels.iter().enumerate() {
            let alone = Cow::Borrowed(std::slice::from_ref(*label));
            attributes.push(self.attribute(alone, Form::at(position))?);
        }
        Ok(attributes)
    }

    /// [`Self::attributes`] for labels among which a key may repeat.
    fn grouped_attributes(&mut self, labels: &[&'a Label]) -> Result<Vec<i32>> {
        let with_key =
            |(position, label): (usize, &&Label)| Ok((self.key(label.key)? as u32, position as u32));
        let mut keyed = labels.iter().enumerate().map(with_key).collect::<Result<Vec<_>>>()?;
        keyed.sort_unstable();
        // Each key's labels, in the place of its first one.
        let mut groups = memory::filled(None, labels.len())?;
        for group in keyed.chunk_by(|left, right| left.0 == right.0) {
            let (_, first_position) = group[0];
            groups[first_position as usize] = Some(group);
        }
        let mut attributes = Vec::new();
        for group in groups.into_iter().flatten() {
            let same_key = group.iter().map(|(_, position)| labels[*position as usize].clone());
            let same_key = Cow::Owned(memory::collect(same_key)?);
            let form = Form::at(attributes.len());
            attributes.push(self.attribute(same_key, form)?);
        }
        Ok(attributes)
    }

    /// The attribute for labels that share their key.
    fn attribute(&mut self, labels: Cow<'a, [Label]>, form: Form) -> Result<i32> {
        let wanted = (labels, form);
        if let Some(&known) = self.attributes.get(&wanted) {
            return Ok(known);
        }
        let labels = &*wanted.0;
        let first_unit = unit_of(&labels[0]);
        let unit = if labels.iter().all(|label| unit_of(label) == first_unit) { first_unit } else { 0 };
        let value = match (labels, form) {
            ([label], Form::Plain) if label.str == 0 => AnyValue::integer(label.num),
            ([label], Form::Plain) if self.texts[label.str as usize].len() <= LONGEST_SERIES_VALUE => {
                self.text(label.str)
            }
            _ => self.array_of(labels, unit)?,
        };
        let key = self.key(labels[0].key)?;
        let unit = self.string(unit)?;
        let index = self.dictionary.attribute(key, value, unit, self.budget)?;
        self.attributes.insert(wanted, index);
        Ok(index)
    }

    /// The labels' values as an array. A number whose unit is not the attribute's `unit` has its own beside
    /// it.
    fn array_of(&mut self, labels: &[Label], unit: i64) -> Result<AnyValue> {
        let mut items = memory::with_capacity(labels.len())?;
        for label in labels {
            let number = AnyValue::integer(label.num);
            items.push(if label.str != 0 {
                self.listed_text(label.str)?
            } else if label.num_unit == unit {
                number
            } else {
                AnyValue::map([(VALUE, number), (UNIT, self.listed_text(label.num_unit)?)])
            });
        }
        Ok(AnyValue::array(items))
    }
}

/// A label's unit. One that has a string has none, as in Go's pprof.
fn unit_of(label: &Label) -> i64 {
    if label.str == 0 { label.num_unit } else { 0 }
}

/// A label's key: its text, and that text's index among the builder's strings.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub text: &'a [u8],
    pub index: i64,
}

impl Lookup<'_> {
    /// Appends the labels for one value. pprof has only strings and integers, so other values become text,
    /// and a map becomes one label per entry, as `key.entry`. The decoder has limited the depth.
    pub fn push_labels(&mut self, key: Key, value: &AnyValue, unit: i64, labels: &mut Vec<Label>) -> Result {
        if let Some(array) = &value.array_value {
            return array.values.iter().try_for_each(|item| self.push_labels(key, item, unit, labels));
        }
        if let Some(map) = &value.kvlist_value {
            let pairs = self.pairs(&map.values)?;
            // A number with its own unit, as `array_of` writes it.
            if let [(first, number), (second, unit)] = pairs[..]
                && (first, second) == (VALUE.as_bytes(), UNIT.as_bytes())
                && number.int_value.is_some()
                && self.text_of(unit)?.is_some()
            {
                let unit = self.string_of(Some(unit))?;
                return self.push_labels(key, number, unit, labels);
            }
            return pairs.into_iter().try_for_each(|(name, item)| {
                let text = &[key.text, b".", name].concat();
                let index = self.intern(text)?;
                self.push_labels(Key { text, index }, item, unit, labels)
            });
        }
        let mut label = Label { key: key.index, ..Label::default() };
        if key.text == UNTIMED.as_bytes() {
            self.untimed_key = Some(label.key);
        } else if self.keeps_zeros && value.int_value == Some(0) && unit == 0 {
            label.str = self.intern(b"0")?;
        } else if let Some(number) = value.int_value {
            (label.num, label.num_unit) = (number, unit);
        } else if let Some(text) = spelled(value) {
            label.str = self.intern(text.as_bytes())?;
        } else {
            label.str = self.string_of(Some(value))?;
        }
        self.builder.budget.push(labels, label)
    }
}

/// The text for a boolean, a double or bytes. `None` for any other value.
fn spelled(value: &AnyValue) -> Option<String> {
    if let Some(truth) = value.bool_value {
        return Some(truth.to_string());
    }
    if let Some(bits) = value.double_value {
        return Some(f64::from_bits(bits.0).to_string());
    }
    value.bytes_value.as_deref().map(hex)
}

pub(super) fn hex(bytes: &[u8]) -> String {
    let mut text = String::new();
    for byte in bytes {
        // Writing to a string cannot fail.
        let _ = write!(text, "{byte:02x}");
    }
    text
}
