//! Writes a profile whose samples come one at a time.

use super::{Label, Profile, Sample, ValueType};
use crate::schema::Message;
use crate::schema::kind::Element;
use crate::wire::{WireType, Writer};
use crate::{Result, memory};

pub struct ProfileWriter {
    writer: Writer,
    /// The sample that is being written. Its lists keep their memory from one to the next.
    sample: Sample,
}

impl ProfileWriter {
    /// Starts a profile with its sample types. Fields go out in order, and only those come before the
    /// samples. `capacity` is the number of bytes to expect.
    pub fn new(sample_types: &[ValueType], capacity: usize) -> Result<Self> {
        let mut writer = Writer::with_capacity(capacity)?;
        Profile { sample_type: sample_types.into(), ..Profile::default() }.write(&mut writer)?;
        Ok(Self { writer, sample: Sample::default() })
    }

    /// Writes a sample. `ids` are those of its locations, from the leaf up.
    pub fn sample(
        &mut self,
        ids: impl ExactSizeIterator<Item = u64>,
        values: &[i64],
        labels: &[Label],
    ) -> Result {
        let sample = &mut self.sample;
        sample.location_id.clear();
        sample.label.clear();
        memory::reserve(&mut sample.location_id, ids.len())?;
        memory::reserve(&mut sample.label, labels.len())?;
        sample.location_id.extend(ids);
        sample.label.extend_from_slice(labels);
        values.clone_into(&mut sample.value);
        write_sample(sample, &mut self.writer)
    }

    /// Writes the fields that follow the samples, which `rest` has, and returns the encoded profile.
    pub fn finish(mut self, rest: &Profile) -> Result<Vec<u8>> {
        rest.write(&mut self.writer)?;
        self.writer.finish()
    }
}

/// Writes a sample as a field of a profile.
pub(super) fn write_sample(sample: &Sample, writer: &mut Writer) -> Result {
    writer.tag(const { Profile::DESCRIPTOR.number_of("sample") }, WireType::Delimited)?;
    <Sample as Element>::write(sample, writer)
}
