//! The Rust half of JavaScript's `ProfileBuilder`: replays batches of frames, stacks and samples.

use std::sync::Arc;

use serde::Deserialize;

use super::samples::{Overflow, sort_labels};
use super::stacks::{DistinctStacks, Stack, StackTree};
use super::{Builder, Model, Sample, Samples};
use crate::memory::{self, Budget};
use crate::pprof::{Function, Label, ProfileWriter};
use crate::schema::mismatch;
use crate::{Code, Error, Result};

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Kind {
    pub r#type: String,
    pub unit: String,
}

/// What is fixed when a builder is made.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub sample_types: Vec<Kind>,
    pub period_type: Option<Kind>,
    pub period: i64,
    pub default_sample_type: String,
    pub comments: Vec<String>,
    pub aggregate: bool,
}

/// Known only when the profile ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    pub time_nanos: i64,
    pub duration_nanos: i64,
}

/// What JavaScript logged since the last batch. It numbers strings from 0, and frames and stacks from 1.
///
/// A number is one word, or `WIDE` and the next entry of `wide`. A label is its key, its string (or 0),
/// its unit and its number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch<'a> {
    pub text: &'a [u16],
    pub string_lengths: &'a [u32],
    /// Name, file, line, column and start line of each new frame.
    pub frames: &'a [u32],
    /// The parent (or 0) and the frame of each new stack.
    pub stacks: &'a [u32],
    /// For each sample: the depth and the frames, or `BY_ID` and a stack; the values; the label count; the labels.
    pub samples: &'a [u32],
    /// Integers with the bits of these doubles.
    pub wide: &'a [f64],
}

pub const WIDE: u32 = u32::MAX;
pub const BY_ID: u32 = u32::MAX;

/// Stack ids let a small log stand for a huge profile. As lists, this many frames would fill the memory limit.
const MAX_FRAMES: u64 = (memory::DEFAULT_MAX_MEMORY / size_of::<u32>()) as u64;

#[derive(Clone, Debug)]
pub struct Batches {
    /// The header and the tables.
    builder: Builder,
    numbering: Numbering,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    /// Batches as they came, read only when they are encoded. That leaves the event loop one copy to make.
    Kept(Vec<Arc<Kept>>),
    /// In place of its stack, each sample has the stack's one number.
    AddedUp(Box<(DistinctStacks, Samples)>),
}

/// Takes a sample's stack, values and labels.
type Sink<'a> = dyn FnMut(Stack, &[i64], &[Label]) -> Result + 'a;
type ListSink<'a> = dyn FnMut(&[u32], &[i64], &[Label]) -> Result + 'a;

#[derive(Debug)]
struct Kept {
    words: Vec<u32>,
    wide: Vec<f64>,
}

/// From JavaScript's numbers to the builder's.
#[derive(Clone, Debug)]
struct Numbering {
    value_count: usize,
    strings: Vec<i64>,
    frames: Vec<u32>,
    /// Happens only when distinct lone surrogates, which all become U+FFFD, make two frames equal.
    frames_are_renumbered: bool,
    stacks: StackTree,
}

impl Batches {
    pub fn new(header: &Header) -> Result<Self> {
        let mut builder = Builder::new(usize::MAX);
        header.sample_types.iter().try_for_each(|kind| builder.add_sample_type(&kind.r#type, &kind.unit))?;
        builder.header.period_type = header
            .period_type
            .as_ref()
            .map(|kind| builder.value_type(&kind.r#type, &kind.unit))
            .transpose()?;
        builder.header.period = header.period;
        builder.header.default_sample_type = builder.string(&header.default_sample_type)?;
        header.comments.iter().try_for_each(|comment| builder.add_comment(comment))?;
        let numbering = Numbering {
            value_count: header.sample_types.len(),
            strings: vec![0],
            frames: vec![0],
            frames_are_renumbered: false,
            stacks: StackTree::default(),
        };
        let store = if header.aggregate { Store::AddedUp(Box::default()) } else { Store::Kept(Vec::new()) };
        Ok(Self { builder, numbering, store })
    }

    /// About how many bytes the batches hold.
    pub fn size(&self) -> usize {
        let stacks = if let Store::AddedUp(sums) = &self.store { sums.0.size() } else { 0 };
        self.builder.budget.used() + self.numbering.stacks.size() + stacks
    }

    fn tables(&self, Times { time_nanos, duration_nanos }: Times) -> Result<Builder> {
        memory::ensure_available(self.size())?;
        let mut builder = self.builder.clone();
        (builder.header.time_nanos, builder.header.duration_nanos) = (time_nanos, duration_nanos);
        Ok(builder)
    }

    /// The bytes of [`Self::to_model`], without holding its samples.
    pub fn encode(&self, times: Times) -> Result<Vec<u8>> {
        let tables = self.tables(times)?.finish()?.tables;
        let mut writer = ProfileWriter::new(&tables.sample_types, self.size() / 2)?;
        self.each_listed(&mut |ids, values, labels| {
            writer.sample(ids.iter().map(|&id| id.into()), values, labels)
        })?;
        writer.finish(&tables.profile)
    }

    pub fn to_model(&self, times: Times, max_memory: usize) -> Result<Model> {
        let (mut builder, mut stack) = (self.tables(times)?, Vec::new());
        builder.budget = Budget::new(max_memory);
        self.each_listed(&mut |ids, values, labels| {
            stack.clear();
            stack.extend(ids.iter().map(|id| id - 1));
            builder.add_sample(&stack, values, labels).map(drop)
        })?;
        builder.finish()
    }

    /// Gives each sample with its location ids.
    fn each_listed(&self, sink: &mut ListSink) -> Result {
        let (tree, mut frames, mut scratch) = (&self.numbering.stacks, 0, Vec::new());
        if !tree.is_empty() {
            self.each_sample(&mut |stack, _, _| {
                frames += tree.depth(stack) as u64;
                Ok(())
            })?;
        }
        if frames > MAX_FRAMES {
            let cause =
                format!("written out, the samples have {frames} frames, and the limit is {MAX_FRAMES}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.each_sample(&mut |stack, values, labels| sink(tree.expand(stack, &mut scratch)?, values, labels))
    }

    fn each_sample(&self, sink: &mut Sink) -> Result {
        match &self.store {
            Store::Kept(batches) => batches.iter().try_for_each(|kept| {
                self.numbering.replay(BatchReader { words: &kept.words, wide: &kept.wide }, false, sink)
            }),
            Store::AddedUp(sums) => {
                sums.1.iter().try_for_each(|sum| sink(sums.0.get(sum.stack[0]), sum.values, sum.labels))
            }
        }
    }

    pub fn append(&mut self, batch: Batch) -> Result {
        let Self { builder, numbering, store } = self;
        let mut text = batch.text;
        memory::ensure_available(6 * text.len())?;
        for &length in batch.string_lengths {
            let units = text.split_off(..length as usize).ok_or_else(mismatch)?;
            numbering.strings.push(builder.string(String::from_utf16_lossy(units))?);
        }
        for &[name, file, line, column, start_line] in batch.frames.as_chunks().0 {
            let (name, filename) = (numbering.string(name)?, numbering.string(file)?);
            let function =
                Function { id: 0, name, system_name: name, filename, start_line: start_line.into() };
            let id = builder.frame(function, line.into(), column.into())? + 1;
            numbering.frames_are_renumbered |= id as usize != numbering.frames.len();
            numbering.frames.push(id);
        }
        for &[parent, frame] in batch.stacks.as_chunks().0 {
            let location = *numbering.frames.get(frame as usize).ok_or_else(mismatch)?;
            numbering.stacks.push(parent, location)?;
        }
        match store {
            Store::Kept(batches) => {
                builder.budget.charge(size_of_val(batch.samples) + size_of_val(batch.wide))?;
                let kept = Kept { words: memory::copy(batch.samples)?, wide: memory::copy(batch.wide)? };
                memory::push(batches, Arc::new(kept))
            }
            Store::AddedUp(sums) => {
                let ((stacks, sums), log) =
                    (&mut **sums, BatchReader { words: batch.samples, wide: batch.wide });
                numbering.replay(log, true, &mut |stack, values, labels| {
                    let stack = &[stacks.number(&numbering.stacks, stack)?];
                    sums.add_up(Sample { stack, values, labels }, Overflow::Split, &mut builder.budget)
                        .map(drop)
                })
            }
        }
    }
}

impl Numbering {
    /// With `sorts_labels`, the order of keys does not keep equal samples apart.
    fn replay(&self, mut log: BatchReader, sorts_labels: bool, sink: &mut Sink) -> Result {
        let (mut renumbered, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        while !log.words.is_empty() {
            let stack = match log.word()? {
                BY_ID => self.stacks.stack(log.word()?)?,
                depth => {
                    let frames = log.words.split_off(..depth as usize).ok_or_else(mismatch)?;
                    Stack::Listed(self.locations(frames, &mut renumbered)?)
                }
            };
            values.clear();
            for _ in 0..self.value_count {
                values.push(log.number()?);
            }
            labels.clear();
            for _ in 0..log.word()? {
                let (key, str, unit) = (log.word()?, log.word()?, log.word()?);
                let (key, str, num_unit) = (self.string(key)?, self.string(str)?, self.string(unit)?);
                labels.push(Label { key, str, num: log.number()?, num_unit });
            }
            if sorts_labels {
                sort_labels(&mut labels);
            }
            sink(stack, &values, &labels)?;
        }
        Ok(())
    }

    #[inline]
    fn locations<'a>(&self, frames: &'a [u32], scratch: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        if !self.frames_are_renumbered {
            return Ok(frames);
        }
        scratch.clear();
        memory::reserve(scratch, frames.len())?;
        scratch.extend(frames.iter().map(|&id| self.frames.get(id as usize).map_or(0, |id| *id)));
        Ok(scratch)
    }

    #[inline]
    fn string(&self, number: u32) -> Result<i64> {
        self.strings.get(number as usize).copied().ok_or_else(mismatch)
    }
}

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
