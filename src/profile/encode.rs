//! Writes a model as pprof.

use super::Model;
use crate::pprof::{Profile, ProfileWriter};
use crate::{Result, memory};

impl Model {
    /// The profile as pprof, with the ids and order that it was read with.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let expected_size = self.size() / 2;
        let mut writer = ProfileWriter::new(&self.tables.sample_types, expected_size)?;
        self.write_samples(&mut (0..self.samples.len()), &mut writer)?;
        writer.finish(&self.tables.profile)
    }

    /// A pprof message that holds the samples at `positions` and nothing else.
    pub fn encode_samples(&self, positions: &mut dyn Iterator<Item = usize>) -> Result<Vec<u8>> {
        let mut writer = ProfileWriter::new(&[], 0)?;
        self.write_samples(positions, &mut writer)?;
        writer.finish(&Profile::default())
    }

    fn write_samples(
        &self,
        positions: &mut dyn Iterator<Item = usize>,
        writer: &mut ProfileWriter,
    ) -> Result {
        let ids = memory::collect(self.tables.profile.location.iter().map(|location| location.id))?;
        for position in positions {
            let sample = self.samples.get(position);
            let location_ids = sample.stack.iter().map(|&location| ids[location as usize]);
            writer.sample(location_ids, sample.values, sample.labels)?;
        }
        Ok(())
    }
}
