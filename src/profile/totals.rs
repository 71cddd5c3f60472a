//! Sums over all of a model's samples.

use super::{Model, Sample};

/// The key and text of the label with which Go's `-diff_base` marks the samples that it subtracted.
pub(super) const BASE_KEY: &str = "pprof::base";
pub(super) const BASE_TEXT: &str = "true";

impl Model {
    /// The sum of the values of the sample type at `column`.
    pub fn total(&self, column: usize) -> i128 {
        self.samples.iter().map(|sample| i128::from(sample.values[column])).sum()
    }

    /// What percentages are measured against: the sum of absolute values. In a difference that marks its base, only
    /// the base's samples count.
    pub fn whole(&self, column: usize) -> i128 {
        let magnitude = |sample: Sample| i128::from(sample.values[column]).abs();
        let may_have_base = self.tables.profile.string_table.iter().any(|text| text == BASE_KEY);
        if may_have_base {
            let base: i128 = self.samples.iter().filter(|&sample| self.is_base(sample)).map(magnitude).sum();
            if base != 0 {
                return base;
            }
        }
        self.samples.iter().map(magnitude).sum()
    }

    /// Whether the sample is marked as subtracted in a difference.
    pub fn is_base(&self, sample: Sample) -> bool {
        let reads_as = |index, text: &str| self.tables.bytes(index) == text.as_bytes();
        sample.labels.iter().any(|label| reads_as(label.key, BASE_KEY) && reads_as(label.str, BASE_TEXT))
    }
}
