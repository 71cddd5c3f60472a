//! The Rust half of JavaScript's `ProfileBuilder`, which hands over its frames, stacks and samples in batches.
//!
//! JavaScript writes what this file reads, so `build.rs` counts it among the layouts that both sides must agree on.

use std::sync::Arc;

use serde::Deserialize;

use super::distinct_stacks::DistinctStacks;
use super::samples::{Overflow, sort_labels};
use super::stacks::{Stack, StackTree};
use super::{Builder, Model, Sample, Samples};
use crate::memory::{self, Budget};
use crate::pprof::{Function, Label, ProfileWriter};
use crate::schema::mismatch;
use crate::{Code, Error, Result};

/// A sample type or period type, with text in place of string indexes.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Kind {
    pub r#type: String,
    pub unit: String,
}

/// The options of a `ProfileBuilder`, which are fixed when it is made.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub sample_types: Vec<Kind>,
    pub period_type: Option<Kind>,
    pub period: i64,
    pub default_sample_type: String,
    pub comments: Vec<String>,
    /// Whether samples with the same stack and labels are added up.
    pub aggregate: bool,
}

/// A profile's start and duration, which are known only when it ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub time_nanos: i64,
    pub duration_nanos: i64,
}

/// What a `ProfileBuilder` was given since its last batch.
///
/// JavaScript numbers strings, frames and stacks from 1, in the order in which it sends them. String 0 is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch<'a> {
    /// The new strings, end to end, in UTF-16.
    pub text: &'a [u16],
    pub string_lengths: &'a [u32],
    /// The name, file, line, column and start line of each new frame.
    pub frames: &'a [u32],
    /// The parent (or 0) and the frame of each new stack.
    pub stacks: &'a [u32],
    /// For each sample:
    ///
    /// 1. its depth and its frames, or else [`BY_ID`] and a stack;
    /// 2. a number for each sample type;
    /// 3. how many labels it has, and for each the key, the string (or 0), the unit and a number.
    ///
    /// A number is one word, or else [`WIDE`] for the next entry of `wide`.
    pub samples: &'a [u32],
    /// The numbers that do not fit in a word. Each double has the bits of a 64-bit integer.
    pub wide: &'a [f64],
}

/// In place of a number: it is the next entry of [`Batch::wide`].
pub const WIDE: u32 = u32::MAX;

/// In place of a depth: the next word is the id of a stack.
pub const BY_ID: u32 = u32::MAX;

/// The most frames that the samples may have together: as many as would fill the default memory limit.
/// With stack ids, a few small batches can stand for a huge profile.
const MAX_FRAMES: u64 = (memory::DEFAULT_MAX_MEMORY / size_of::<u32>()) as u64;

/// A UTF-16 unit takes up to three bytes in UTF-8, and a new string is held twice while it is added.
const BYTES_PER_TEXT_UNIT: usize = 6;

/// All the batches of one `ProfileBuilder` so far.
#[derive(Clone, Debug)]
pub struct Batches {
    /// Holds the header and the tables, but no samples.
    builder: Builder,
    numbering: Numbering,
    store: Store,
}

/// How the samples are held.
#[derive(Clone, Debug)]
enum Store {
    /// As they came. They are read only when they are encoded, which leaves the event loop one copy to make.
    Unread(Vec<Arc<UnreadSamples>>),
    AddedUp(Box<Sums>),
}

/// A copy of one batch's [`Batch::samples`] and [`Batch::wide`].
#[derive(Debug)]
struct UnreadSamples {
    words: Vec<u32>,
    wide: Vec<f64>,
}

/// Samples that are added up by stack and labels.
#[derive(Clone, Debug, Default)]
struct Sums {
    stacks: DistinctStacks,
    /// In place of its frames, each has one number: that of its stack in `stacks`.
    samples: Samples,
}

/// Takes a sample's stack, values and labels.
type Sink<'a> = dyn FnMut(Stack, &[i64], &[Label]) -> Result + 'a;

/// Takes a sample's location ids, values and labels.
type ExpandedSink<'a> = dyn FnMut(&[u32], &[i64], &[Label]) -> Result + 'a;

impl Batches {
    pub fn new(header: &Header) -> Result<Self> {
        let mut builder = Builder::new(usize::MAX);
        for kind in &header.sample_types {
            builder.add_sample_type(&kind.r#type, &kind.unit)?;
        }
        if let Some(kind) = &header.period_type {
            builder.header.period_type = Some(builder.value_type(&kind.r#type, &kind.unit)?);
        }
        builder.header.period = header.period;
        builder.header.default_sample_type = builder.string(&header.default_sample_type)?;
        for comment in &header.comments {
            builder.add_comment(comment)?;
        }
        let store = if header.aggregate { Store::AddedUp(Box::default()) } else { Store::Unread(Vec::new()) };
        Ok(Self { builder, numbering: Numbering::new(header.sample_types.len()), store })
    }

    /// About how many bytes the batches hold.
    pub fn size(&self) -> usize {
        let distinct_stacks = match &self.store {
            Store::Unread(_) => 0,
            Store::AddedUp(sums) => sums.stacks.size(),
        };
        self.builder.budget.used() + self.numbering.stacks.size() + distinct_stacks
    }

    pub fn append(&mut self, batch: Batch) -> Result {
        let Self { builder, numbering, store } = self;
        numbering.add_strings(batch, builder)?;
        numbering.add_frames(batch, builder)?;
        numbering.add_stacks(batch)?;
        match store {
            Store::Unread(batches) => {
                builder.budget.charge(size_of_val(batch.samples) + size_of_val(batch.wide))?;
                let unread =
                    UnreadSamples { words: memory::copy(batch.samples)?, wide: memory::copy(batch.wide)? };
                memory::push(batches, Arc::new(unread))
            }
            Store::AddedUp(sums) => {
                let reader = BatchReader { words: batch.samples, wide: batch.wide };
                numbering.read_samples(reader, LabelOrder::Sorted, &mut |stack, values, labels| {
                    let number = sums.stacks.number(&numbering.stacks, stack)?;
                    let sample = Sample { stack: &[number], values, labels };
                    sums.samples.add_up(sample, Overflow::Split, &mut builder.budget)?;
                    Ok(())
                })
            }
        }
    }

    /// The pprof bytes that [`Self::to_model`] would encode to. The samples are written as they are read, not held.
    pub fn encode(&self, times: Times) -> Result<Vec<u8>> {
        let tables = self.copy_builder(times)?.finish()?.tables;
        let expected_size = self.size() / 2;
        let mut writer = ProfileWriter::new(&tables.sample_types, expected_size)?;
        self.each_expanded_sample(&mut |ids, values, labels| {
            writer.sample(ids.iter().map(|&id| id.into()), values, labels)
        })?;
        writer.finish(&tables.profile)
    }

    pub fn to_model(&self, times: Times, max_memory: usize) -> Result<Model> {
        let mut builder = self.copy_builder(times)?;
        builder.budget = Budget::new(max_memory);
        let mut positions = Vec::new();
        self.each_expanded_sample(&mut |ids, values, labels| {
            positions.clear();
            positions.extend(ids.iter().map(|id| id - 1));
            builder.add_sample(&positions, values, labels)?;
            Ok(())
        })?;
        builder.finish()
    }

    /// A copy of the header and tables, with these times. More batches may follow, so the original is not finished.
    fn copy_builder(&self, times: Times) -> Result<Builder> {
        memory::ensure_available(self.size())?;
        let mut builder = self.builder.clone();
        builder.header.time_nanos = times.time_nanos;
        builder.header.duration_nanos = times.duration_nanos;
        Ok(builder)
    }

    /// Gives each sample with its stack written out as location ids.
    fn each_expanded_sample(&self, sink: &mut ExpandedSink) -> Result {
        self.check_frame_count()?;
        let tree = &self.numbering.stacks;
        let mut scratch = Vec::new();
        self.each_sample(&mut |stack, values, labels| sink(tree.expand(stack, &mut scratch)?, values, labels))
    }

    fn check_frame_count(&self) -> Result {
        let tree = &self.numbering.stacks;
        // Without stack ids, every frame is in memory already.
        if tree.is_empty() {
            return Ok(());
        }
        let mut frames = 0;
        self.each_sample(&mut |stack, _, _| {
            frames += tree.depth(stack) as u64;
            Ok(())
        })?;
        if frames > MAX_FRAMES {
            let cause =
                format!("written out, the samples have {frames} frames, and the limit is {MAX_FRAMES}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        Ok(())
    }

    fn each_sample(&self, sink: &mut Sink) -> Result {
        match &self.store {
            Store::Unread(batches) => {
                for unread in batches {
                    let reader = BatchReader { words: &unread.words, wide: &unread.wide };
                    self.numbering.read_samples(reader, LabelOrder::AsGiven, sink)?;
                }
            }
            Store::AddedUp(sums) => {
                for sum in sums.samples.iter() {
                    sink(sums.stacks.get(sum.stack[0]), sum.values, sum.labels)?;
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LabelOrder {
    AsGiven,
    /// By key, so that the order of its labels does not keep a sample apart from an equal one.
    Sorted,
}

/// What JavaScript's numbers for strings, frames and stacks stand for in the builder.
#[derive(Clone, Debug)]
struct Numbering {
    values_per_sample: usize,
    /// The builder's index for each string.
    string_indexes: Vec<i64>,
    /// The builder's location id for each frame.
    location_ids: Vec<u32>,
    /// Whether any frame's number differs from its location id. That happens only when distinct lone surrogates,
    /// which all become U+FFFD, make two frames equal.
    frames_are_renumbered: bool,
    stacks: StackTree,
}

impl Numbering {
    fn new(values_per_sample: usize) -> Self {
        Self {
            values_per_sample,
            string_indexes: vec![0],
            location_ids: vec![0],
            frames_are_renumbered: false,
            stacks: StackTree::default(),
        }
    }

    fn add_strings(&mut self, batch: Batch, builder: &mut Builder) -> Result {
        let mut text = batch.text;
        memory::ensure_available(BYTES_PER_TEXT_UNIT * text.len())?;
        for &length in batch.string_lengths {
            let units = text.split_off(..length as usize).ok_or_else(mismatch)?;
            self.string_indexes.push(builder.string(String::from_utf16_lossy(units))?);
        }
        Ok(())
    }

    fn add_frames(&mut self, batch: Batch, builder: &mut Builder) -> Result {
        for &[name, file, line, column, start_line] in batch.frames.as_chunks().0 {
            let name = self.string_index(name)?;
            let filename = self.string_index(file)?;
            let function =
                Function { id: 0, name, system_name: name, filename, start_line: start_line.into() };
            let id = builder.frame(function, line.into(), column.into())? + 1;
            self.frames_are_renumbered |= id as usize != self.location_ids.len();
            self.location_ids.push(id);
        }
        Ok(())
    }

    fn add_stacks(&mut self, batch: Batch) -> Result {
        for &[parent, frame] in batch.stacks.as_chunks().0 {
            let location_id = *self.location_ids.get(frame as usize).ok_or_else(mismatch)?;
            self.stacks.push(parent, location_id)?;
        }
        Ok(())
    }

    /// Gives `sink` each sample of one batch, in the builder's numbers.
    fn read_samples(&self, mut reader: BatchReader, label_order: LabelOrder, sink: &mut Sink) -> Result {
        let mut scratch = Vec::new();
        let mut values = Vec::new();
        let mut labels = Vec::new();
        while !reader.words.is_empty() {
            let stack = match reader.word()? {
                BY_ID => self.stacks.stack(reader.word()?)?,
                depth => {
                    let frames = reader.words.split_off(..depth as usize).ok_or_else(mismatch)?;
                    Stack::Listed(self.location_ids_of(frames, &mut scratch)?)
                }
            };
            values.clear();
            for _ in 0..self.values_per_sample {
                values.push(reader.number()?);
            }
            labels.clear();
            for _ in 0..reader.word()? {
                let key = self.string_index(reader.word()?)?;
                let str = self.string_index(reader.word()?)?;
                let num_unit = self.string_index(reader.word()?)?;
                labels.push(Label { key, str, num: reader.number()?, num_unit });
            }
            if label_order == LabelOrder::Sorted {
                sort_labels(&mut labels);
            }
            sink(stack, &values, &labels)?;
        }
        Ok(())
    }

    /// The location ids of these frames. They are written to `scratch` only if they differ from the frames' numbers.
    #[inline]
    fn location_ids_of<'a>(&self, frames: &'a [u32], scratch: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        if !self.frames_are_renumbered {
            return Ok(frames);
        }
        scratch.clear();
        memory::reserve(scratch, frames.len())?;
        scratch
            .extend(frames.iter().map(|&frame| self.location_ids.get(frame as usize).copied().unwrap_or(0)));
        Ok(scratch)
    }

    #[inline]
    fn string_index(&self, number: u32) -> Result<i64> {
        self.string_indexes.get(number as usize).copied().ok_or_else(mismatch)
    }
}

/// The part of a batch's samples that is still to be read.
struct BatchReader<'a> {
    words: &'a [u32],
    wide: &'a [f64],
}

impl BatchReader<'_> {
    #[inline]
    fn word(&mut self) -> Result<u32> {
        self.words.split_off_first().copied().ok_or_else(mismatch)
    }

    #[inline]
    fn number(&mut self) -> Result<i64> {
        match self.word()? {
            WIDE => self.wide.split_off_first().map(|bits| bits.to_bits() as i64).ok_or_else(mismatch),
            word => Ok(word.into()),
        }
    }
}
