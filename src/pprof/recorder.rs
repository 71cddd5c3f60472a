//! The Rust half of JavaScript's `ProfileBuilder`: replays batches of frames and samples into a `Builder`.

use std::sync::Arc;

use serde::Deserialize;

use super::builder::SampleSink;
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

/// What JavaScript logged since the last batch. It numbers strings from 0 and frames from 1, in order.
///
/// A number is one word, or `WIDE` and the next entry of `wide`. A label is its key, its string (or 0),
/// its unit and its number.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch<'a> {
    pub text: &'a [u16],
    pub string_lengths: &'a [u32],
    /// Name, file, line, column and start line of each new frame.
    pub frames: &'a [u32],
    /// For each sample: the depth, the stack, the values, the label count, the labels.
    pub samples: &'a [u32],
    pub wide: &'a [i64],
}

const WIDE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Recorder {
    builder: Builder,
    numbering: Numbering,
    /// Unless samples are added up, batches are kept as they came, and read only when they are encoded.
    /// That leaves the event loop one copy to make.
    kept: Option<Vec<Arc<Kept>>>,
    kept_size: usize,
}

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
}

impl Recorder {
    pub fn new(header: &Header) -> Self {
        let mut builder = Builder::adding_up();
        for (name, unit) in &header.sample_types {
            builder.add_sample_type(name, unit);
        }
        builder.header.period_type =
            header.period_type.as_ref().map(|(name, unit)| builder.value_type(name, unit));
        builder.header.period = header.period;
        builder.header.default_sample_type = builder.string(&header.default_sample_type);
        builder.header.comment = header.comments.iter().map(|comment| builder.string(comment)).collect();
        let value_count = header.sample_types.len();
        let numbering =
            Numbering { value_count, strings: vec![0], frames: vec![0], frames_are_renumbered: false };
        Self { builder, numbering, kept: (!header.aggregate).then(Vec::new), kept_size: 0 }
    }

    /// About how many bytes the recorder holds.
    pub fn size(&self) -> usize {
        self.builder.size() + self.kept_size
    }

    pub fn encode(&self, Times { time_nanos, duration_nanos }: Times) -> Result<Vec<u8>> {
        let header = Profile { time_nanos, duration_nanos, ..self.builder.header.clone() };
        self.builder.encode_with(header, |write| {
            self.kept.iter().flatten().try_for_each(|kept| {
                self.numbering.replay(Log { words: &kept.words, wide: &kept.wide }, false, write)
            })
        })
    }

    pub fn append(&mut self, batch: Batch) -> Result {
        let Self { builder, numbering, .. } = self;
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
        let Some(kept) = &mut self.kept else {
            let log = Log { words: batch.samples, wide: batch.wide };
            return numbering
                .replay(log, true, &mut |stack, values, labels| builder.add_sample(stack, values, labels));
        };
        memory::push(
            kept,
            Arc::new(Kept { words: memory::copy(batch.samples)?, wide: memory::copy(batch.wide)? }),
        )?;
        self.kept_size += size_of_val(batch.samples) + size_of_val(batch.wide);
        Ok(())
    }
}

impl Numbering {
    /// With `sorts_labels`, the order of keys does not keep equal samples apart.
    fn replay(&self, mut log: Log, sorts_labels: bool, sink: &mut SampleSink) -> Result {
        let (mut renumbered, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        while !log.words.is_empty() {
            let depth = log.word()? as usize;
            let mut stack = log.words.split_off(..depth).ok_or_else(mismatch)?;
            if self.frames_are_renumbered {
                renumbered.clear();
                renumbered.extend(stack.iter().map(|&id| self.frames.get(id as usize).map_or(0, |id| *id)));
                stack = &renumbered;
            }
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
