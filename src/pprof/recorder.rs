//! The Rust half of JavaScript's `ProfileBuilder`: replays batches of frames, stacks and samples.

use std::sync::Arc;

use serde::Deserialize;

use super::samples::Samples;
use super::stacks::{DistinctStacks, Stack, StackTree};
use super::{Builder, Function, Label, Profile};
use crate::{Code, Error, Result, memory};

/// What is fixed when a builder is made. A type is its name and its unit.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub sample_types: Vec<(String, String)>,
    pub period_type: Option<(String, String)>,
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
    pub wide: &'a [i64],
}

const WIDE: u32 = u32::MAX;
const BY_ID: u32 = u32::MAX;

/// Stack ids let a small log stand for a huge profile. As lists, this many frames would fill the memory limit.
const MAX_FRAMES: u64 = (memory::DEFAULT_MAX_MEMORY / size_of::<u32>()) as u64;

#[derive(Clone, Debug)]
pub struct Recorder {
    /// The header and the tables.
    builder: Builder,
    numbering: Numbering,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    /// Batches as they came, read only when they are encoded. That leaves the event loop one copy to make.
    Kept {
        batches: Vec<Arc<Kept>>,
        size: usize,
    },
    AddedUp(Box<Sums>),
}

#[derive(Clone, Debug)]
struct Sums {
    stacks: DistinctStacks,
    /// In place of its stack, each has the stack's one number.
    samples: Samples,
}

/// Takes a sample's stack, values and labels.
type Sink<'a> = dyn FnMut(Stack, &[i64], &[Label]) -> Result + 'a;

#[derive(Debug)]
struct Kept {
    words: Vec<u32>,
    wide: Vec<i64>,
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

impl Recorder {
    pub fn new(header: &Header) -> Self {
        let mut builder = Builder::default();
        for (name, unit) in &header.sample_types {
            builder.add_sample_type(name, unit);
        }
        builder.header.period_type =
            header.period_type.as_ref().map(|(name, unit)| builder.value_type(name, unit));
        builder.header.period = header.period;
        builder.header.default_sample_type = builder.string(&header.default_sample_type);
        builder.header.comment = header.comments.iter().map(|comment| builder.string(comment)).collect();
        let numbering = Numbering {
            value_count: header.sample_types.len(),
            strings: vec![0],
            frames: vec![0],
            frames_are_renumbered: false,
            stacks: StackTree::default(),
        };
        let store = match header.aggregate {
            true => Store::AddedUp(Box::new(Sums {
                stacks: DistinctStacks::default(),
                samples: Samples::adding_up(),
            })),
            false => Store::Kept { batches: Vec::new(), size: 0 },
        };
        Self { builder, numbering, store }
    }

    /// About how many bytes the recorder holds.
    pub fn size(&self) -> usize {
        let samples = match &self.store {
            Store::Kept { size, .. } => *size,
            Store::AddedUp(sums) => sums.stacks.size() + sums.samples.size(),
        };
        self.builder.size() + self.numbering.stacks.size() + samples
    }

    pub fn encode(&self, Times { time_nanos, duration_nanos }: Times) -> Result<Vec<u8>> {
        let tree = &self.numbering.stacks;
        if !tree.is_empty() {
            self.check_frame_count()?;
        }
        let header = Profile { time_nanos, duration_nanos, ..self.builder.header.clone() };
        let mut scratch = Vec::new();
        self.builder.encode_with(header, |write| {
            self.each_sample(&mut |stack, values, labels| {
                write(tree.expand(stack, &mut scratch)?, values, labels)
            })
        })
    }

    fn each_sample(&self, sink: &mut Sink) -> Result {
        match &self.store {
            Store::Kept { batches, .. } => batches.iter().try_for_each(|kept| {
                self.numbering.replay(Log { words: &kept.words, wide: &kept.wide }, false, sink)
            }),
            Store::AddedUp(sums) => sums
                .samples
                .iter()
                .try_for_each(|(number, values, labels)| sink(sums.stacks.get(number[0]), values, labels)),
        }
    }

    fn check_frame_count(&self) -> Result {
        let mut frames = 0;
        self.each_sample(&mut |stack, _, _| {
            frames += self.numbering.stacks.depth(stack) as u64;
            Ok(())
        })?;
        if frames > MAX_FRAMES {
            let cause =
                format!("written out, the samples have {frames} frames, and the limit is {MAX_FRAMES}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        Ok(())
    }

    pub fn append(&mut self, batch: Batch) -> Result {
        let Self { builder, numbering, store } = self;
        let mut text = batch.text;
        memory::ensure_available(6 * text.len())?;
        for &length in batch.string_lengths {
            let units = text.split_off(..length as usize).ok_or_else(mismatch)?;
            numbering.strings.push(builder.string(String::from_utf16_lossy(units)));
        }
        for &[name, file, line, column, start_line] in batch.frames.as_chunks().0 {
            let (name, filename) = (numbering.string(name)?, numbering.string(file)?);
            let function =
                Function { id: 0, name, system_name: name, filename, start_line: start_line.into() };
            let id = builder.frame(function, line.into(), column.into());
            numbering.frames_are_renumbered |= id as usize != numbering.frames.len();
            numbering.frames.push(id);
        }
        for &[parent, frame] in batch.stacks.as_chunks().0 {
            let location = *numbering.frames.get(frame as usize).ok_or_else(mismatch)?;
            numbering.stacks.push(parent, location)?;
        }
        match store {
            Store::Kept { batches, size } => {
                let kept = Kept { words: memory::copy(batch.samples)?, wide: memory::copy(batch.wide)? };
                *size += size_of_val(batch.samples) + size_of_val(batch.wide);
                memory::push(batches, Arc::new(kept))
            }
            Store::AddedUp(sums) => {
                let log = Log { words: batch.samples, wide: batch.wide };
                numbering.replay(log, true, &mut |stack, values, labels| {
                    sums.samples.push(&[sums.stacks.number(&numbering.stacks, stack)?], values, labels)
                })
            }
        }
    }
}

impl Numbering {
    /// With `sorts_labels`, the order of keys does not keep equal samples apart.
    fn replay(&self, mut log: Log, sorts_labels: bool, sink: &mut Sink) -> Result {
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
                super::sort_labels(&mut labels);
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

struct Log<'a> {
    words: &'a [u32],
    wide: &'a [i64],
}

impl Log<'_> {
    #[inline]
    fn word(&mut self) -> Result<u32> {
        self.words.split_off_first().copied().ok_or_else(mismatch)
    }

    #[inline]
    fn number(&mut self) -> Result<i64> {
        match self.word()? {
            WIDE => self.wide.split_off_first().copied().ok_or_else(mismatch),
            word => Ok(word.into()),
        }
    }
}

#[cold]
fn mismatch() -> Error {
    Error::new(Code::Internal, "the builder's log does not match its layout")
}
