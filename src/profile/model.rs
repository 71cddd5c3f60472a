//! A valid profile, held compactly.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::samples::Overflow;
use super::{Sample, Samples, Tables, Track};
use crate::Result;
use crate::memory::{self, Budget};
use crate::pprof::{Profile, ProfileWriter};

/// The label with which Go's `-diff_base` marks the samples that it subtracted.
pub(super) const BASE_LABEL: (&str, &str) = ("pprof::base", "true");

const MANY_LINES: usize = 32;

#[derive(Debug)]
pub struct Model {
    /// Shared with the models that are filtered from this one.
    pub tables: Arc<Tables>,
    pub samples: Samples,
    /// The part of a sample's values that fell on one line of its innermost function. In place of a stack,
    /// each has the sample's position and the line.
    pub ticks: Samples,
    /// Why some ticks are missing.
    pub tick_notes: Vec<String>,
    pub timeline: Vec<Track>,
    /// When the recording began, if that is known from elsewhere than the header. See [`Self::start`].
    pub(super) known_start: Option<i64>,
    /// Each sample's leaf function and position, sorted.
    pub(super) leaves: OnceLock<Vec<(u32, u32)>>,
    max_memory: usize,
}

impl Model {
    pub fn new(tables: Arc<Tables>, samples: Samples, max_memory: usize) -> Result<Self> {
        // Reports visit every inlined frame, so those count as if they were stored. Otherwise a small file
        // could repeat one huge location and take quadratic time.
        let locations = &tables.profile.location;
        let most_lines = locations.iter().map(|location| location.line.len()).max().unwrap_or(0);
        if size_of_val(samples.frames()).saturating_mul(most_lines) > max_memory {
            let lines = samples.frames().iter().map(|&position| locations[position as usize].line.len());
            Budget::new(max_memory)
                .charge(lines.fold(0, usize::saturating_add).saturating_mul(size_of::<u32>()))?;
        }
        // The same goes for one long string that is the name of many sample types, or many comments.
        let names = tables.sample_types.iter().flat_map(|kind| [kind.r#type, kind.unit]);
        let texts =
            names.chain(tables.profile.comment.iter().copied()).map(|index| tables.bytes(index).len());
        Budget::new(max_memory).charge(texts.fold(0, usize::saturating_add))?;
        let (ticks, tick_notes, timeline, leaves) = Default::default();
        Ok(Self { tables, samples, ticks, tick_notes, timeline, known_start: None, leaves, max_memory })
    }

    pub fn copy(&self) -> Result<Self> {
        self.select(&|_, _| true)
    }

    /// Copies them if they are shared.
    pub(super) fn tables_mut(&mut self) -> Result<&mut Tables> {
        memory::ensure_available(self.tables.size)?;
        let tables = Arc::make_mut(&mut self.tables);
        tables.names.take();
        self.leaves.take();
        Ok(tables)
    }

    /// The same tables, with no samples yet.
    pub(super) fn emptied(&self) -> Result<Self> {
        let empty = Self::new(self.tables.clone(), Samples::default(), self.max_memory)?;
        Ok(Self { tick_notes: self.tick_notes.clone(), known_start: self.known_start, ..empty })
    }

    /// The allowance of one query.
    pub fn budget(&self) -> Budget {
        Budget::new(self.max_memory)
    }

    /// About how many bytes the model holds.
    pub fn size(&self) -> usize {
        let moments: usize = self.timeline.iter().map(Track::size).sum();
        self.tables.size + self.samples.size() + self.ticks.size() + moments
    }

    pub fn total(&self, column: usize) -> i128 {
        self.samples.iter().map(|sample| i128::from(sample.values[column])).sum()
    }

    /// What shares are measured against: the size of the base in a difference that marks it, or else the
    /// sum of absolute values.
    pub fn whole(&self, column: usize) -> i128 {
        let size = |sample: Sample| i128::from(sample.values[column]).abs();
        let may_have_base = self.tables.profile.string_table.iter().any(|text| text == BASE_LABEL.0);
        match self
            .samples
            .iter()
            .take_while(|_| may_have_base)
            .filter(|sample| self.is_base(*sample))
            .map(size)
            .sum()
        {
            0 => self.samples.iter().map(size).sum(),
            base => base,
        }
    }

    pub fn is_base(&self, sample: Sample) -> bool {
        let says = |index, text: &str| self.tables.bytes(index) == text.as_bytes();
        sample.labels.iter().any(|label| says(label.key, BASE_LABEL.0) && says(label.str, BASE_LABEL.1))
    }

    /// The samples, for a report that reads only stacks. Where a location has many lines, equal stacks are
    /// added up first, since each visit costs far more than it took to store.
    pub fn by_stack(&self) -> Result<Cow<'_, Samples>> {
        if self.tables.profile.location.iter().all(|location| location.line.len() < MANY_LINES) {
            return Ok(Cow::Borrowed(&self.samples));
        }
        let (mut sums, budget) = (Samples::default(), &mut self.budget());
        self.samples.iter().try_for_each(|sample| {
            sums.add_up(Sample { labels: &[], ..sample }, Overflow::Split, budget).map(drop)
        })?;
        Ok(Cow::Owned(sums))
    }

    /// The samples that `keep` takes, by position, with their ticks and moments.
    pub(super) fn select(&self, keep: &dyn Fn(usize, Sample) -> bool) -> Result<Self> {
        let (mut kept, budget) = (self.emptied()?, &mut self.budget());
        let mut positions = memory::with_capacity(self.samples.len())?;
        for (position, sample) in self.samples.iter().enumerate() {
            positions.push(keep(position, sample).then(|| kept.samples.push(sample, budget)).transpose()?);
        }
        for tick in self.ticks.iter() {
            if let Some(position) = positions[tick.stack[0] as usize] {
                kept.ticks.push(Sample { stack: &[position, tick.stack[1]], ..tick }, budget)?;
            }
        }
        kept.timeline = self.timeline.iter().map(|track| track.moved(&positions)).collect();
        Ok(kept)
    }

    /// The profile as pprof, with the ids and order that it was read with.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let writer = ProfileWriter::new(&self.tables.sample_types, self.size() / 2)?;
        self.write(&mut (0..self.samples.len()), writer)?.finish(&self.tables.profile)
    }

    /// A profile of nothing but the samples at `positions`.
    pub fn encode_samples(&self, positions: &mut dyn Iterator<Item = usize>) -> Result<Vec<u8>> {
        self.write(positions, ProfileWriter::new(&[], 0)?)?.finish(&Profile::default())
    }

    fn write(
        &self,
        positions: &mut dyn Iterator<Item = usize>,
        mut writer: ProfileWriter,
    ) -> Result<ProfileWriter> {
        let ids = memory::collect(self.tables.profile.location.iter().map(|location| location.id))?;
        for Sample { stack, values, labels } in positions.map(|position| self.samples.get(position)) {
            writer.sample(stack.iter().map(|&location| ids[location as usize]), values, labels)?;
        }
        Ok(writer)
    }
}
