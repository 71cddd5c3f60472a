//! A valid profile, held compactly.

use std::sync::{Arc, OnceLock};

use super::Tables;
use super::census::SAMPLE;
use super::samples::{SampleView, Samples};
use crate::Result;
use crate::memory::{self, Budget};
use crate::pprof::{Profile, Sample};
use crate::schema::Message;
use crate::schema::kind::Element;
use crate::wire::{WireType, Writer};

/// The label with which Go's `-diff_base` marks the samples that it subtracted.
pub(super) const BASE_LABEL: (&str, &str) = ("pprof::base", "true");

#[derive(Debug)]
pub struct Model {
    /// Shared with the models that are filtered from this one.
    pub tables: Arc<Tables>,
    pub(super) samples: Samples,
    /// Each sample's leaf function and position, sorted.
    pub(super) leaves: OnceLock<Vec<(u32, u32)>>,
    max_memory: usize,
}

impl Model {
    pub(super) fn new(tables: Arc<Tables>, samples: Samples, max_memory: usize) -> Result<Self> {
        // Queries visit every inlined frame, so those count as if they were stored. Otherwise a small file
        // could repeat one huge location and take quadratic time.
        let locations = &tables.profile.location;
        let most_lines = locations.iter().map(|location| location.line.len()).max().unwrap_or(0);
        if samples.frames().len().saturating_mul(4 * most_lines) > max_memory {
            let lines = samples.frames().iter().map(|&position| 4 * locations[position as usize].line.len());
            Budget::new(max_memory).charge(lines.fold(0, usize::saturating_add))?;
        }
        // The same goes for one long string that is the name of many sample types, or many comments.
        let names = tables.sample_types.iter().flat_map(|kind| [kind.r#type, kind.unit]);
        let texts =
            names.chain(tables.profile.comment.iter().copied()).map(|index| 3 * tables.bytes(index).len());
        Budget::new(max_memory).charge(texts.fold(0, usize::saturating_add))?;
        Ok(Self { tables, samples, leaves: OnceLock::new(), max_memory })
    }

    /// The allowance of one query.
    pub fn budget(&self) -> Budget {
        Budget::new(self.max_memory)
    }

    /// About how many bytes the model holds.
    pub fn size(&self) -> usize {
        self.tables.size + self.samples.size()
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    pub fn total(&self, column: usize) -> i128 {
        self.samples.iter().map(|sample| i128::from(sample.values[column])).sum()
    }

    pub(super) fn is_base(&self, sample: SampleView) -> bool {
        let says = |index, text: &str| self.tables.bytes(index) == text.as_bytes();
        sample.labels.iter().any(|label| says(label.key, BASE_LABEL.0) && says(label.str, BASE_LABEL.1))
    }

    pub(super) fn with_samples(&self, samples: Samples) -> Self {
        Self { tables: self.tables.clone(), samples, leaves: OnceLock::new(), max_memory: self.max_memory }
    }

    /// The profile as pprof, with the ids and order that it was read with.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::with_capacity(self.size() / 2)?;
        Profile { sample_type: self.tables.sample_types.clone(), ..Profile::default() }.write(&mut writer)?;
        self.write_samples(&mut (0..self.samples.len()), &mut writer)?;
        self.tables.profile.write(&mut writer)?;
        writer.finish()
    }

    /// Writes the samples at `positions` as fields of a profile.
    pub fn write_samples(&self, positions: &mut dyn Iterator<Item = usize>, writer: &mut Writer) -> Result {
        let locations = &self.tables.profile.location;
        let mut sample = Sample::default();
        for position in positions {
            let SampleView { stack, values, labels } = self.samples.get(position);
            sample.location_id.clear();
            sample.label.clear();
            memory::reserve(&mut sample.location_id, stack.len())?;
            memory::reserve(&mut sample.label, labels.len())?;
            sample.location_id.extend(stack.iter().map(|&location| locations[location as usize].id));
            sample.label.extend_from_slice(labels);
            values.clone_into(&mut sample.value);
            writer.tag(SAMPLE, WireType::Delimited)?;
            <Sample as Element>::write(&sample, writer)?;
        }
        Ok(())
    }
}
