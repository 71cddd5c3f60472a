//! V8's CPU and heap profiles, once they are read and checked and before they become a model.

use std::borrow::Cow;

use super::read::{MAX_JSON_BYTES, json_too_large};
use super::{Cost, Costs, IDLE, Metrics, Places, ReadOptions, Span, Thread, Tree, spread};
use crate::formats::{Limits, Source};
use crate::memory::{self, IndexSet, intern, intern_text};
use crate::profile::Warning;
use crate::{Code, Error, Result, container};

/// A function as V8 names it. Texts are positions in `Frames::strings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub name: u32,
    pub url: u32,
    pub script_id: u32,
    /// The line on which it starts, from 1; 0 if unknown.
    pub line: u32,
    /// The column at which it starts, from 1; 0 if unknown.
    pub column: u32,
}

/// The distinct frames of a profile, and their texts.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub strings: IndexSet<String>,
    pub list: IndexSet<Frame>,
}

impl Frames {
    pub fn text(&self, position: u32) -> &str {
        &self.strings[position as usize]
    }

    /// The position of a function that starts at this line and column. It is added if it is new.
    pub(crate) fn add(
        &mut self,
        name: &str,
        url: &str,
        script_id: &str,
        (line, column): (u32, u32),
    ) -> Result<u32> {
        let name = intern_text(&mut self.strings, name)?;
        let url = intern_text(&mut self.strings, url)?;
        let script_id = intern_text(&mut self.strings, script_id)?;
        intern(&mut self.list, Frame { name, url, script_id, line, column })
    }

    /// The position of a frame that has no script.
    pub(crate) fn add_runtime(&mut self, name: &str) -> Result<u32> {
        self.add(name, "", "0", (0, 0))
    }
}

/// How often a node was sampled on one line of its function: one of V8's `positionTicks`.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub node: u32,
    /// From 1; 0 if unknown.
    pub line: u32,
    pub count: u32,
}

/// A call tree, and the samples that one or more threads took in it. Times are in microseconds.
#[derive(Clone, Debug)]
pub struct CpuProfile {
    /// The name of the format that it was read from.
    pub format: &'static str,
    pub frames: Frames,
    pub tree: Tree,
    /// The ticks of every node, in the order of the nodes.
    pub ticks: Vec<Tick>,
    pub start_time: i64,
    pub end_time: i64,
    /// Whether its times count from 1970, as Bun's do.
    pub is_dated: bool,
    pub threads: Vec<Thread>,
    /// The files that it was read from. Their projects may be searched for source maps.
    pub files: Vec<String>,
    /// What was skipped or assumed.
    pub warnings: Vec<String>,
}

impl CpuProfile {
    /// The hits and time of each node, and its energy if there are `metrics`.
    pub fn costs(&self, metrics: Option<&Metrics>) -> Result<Costs> {
        let mut nodes = memory::filled(Cost::default(), self.tree.len())?;
        for thread in &self.threads {
            let nodes = &mut nodes[thread.nodes.clone()];
            for moment in thread.moments.iter() {
                nodes[moment.node as usize] += Cost { hits: 1, time: moment.amount, ..Cost::default() };
            }
            for gap in thread.gaps.iter() {
                nodes[gap.node as usize].time += gap.amount;
            }
        }
        let unattributed = metrics.map(|metrics| {
            spread(metrics, self.start_time, &self.spans()?, |node, energy| nodes[node].energy += energy)
        });
        Ok(Costs { unattributed: unattributed.transpose()?, nodes })
    }

    /// The samples of all threads and the gaps between them, in the order in which they begin.
    pub fn spans(&self) -> Result<Vec<Span>> {
        let idle_name = self.frames.strings.get_index_of(IDLE);
        let span_count = |thread: &Thread| thread.count + thread.gaps.iter().count();
        let mut spans = memory::with_capacity(self.threads.iter().map(span_count).sum())?;
        for thread in &self.threads {
            let thread_offset = thread.start_time - self.start_time;
            spans.extend(thread.moments.iter().chain(thread.gaps.iter()).map(|moment| {
                let node = thread.nodes.start + moment.node as usize;
                let frame = self.frames.list[self.tree.frames[node] as usize];
                let is_idle = Some(frame.name as usize) == idle_name;
                let start = thread_offset + moment.at;
                Span { node: node as u32, start, end: start + moment.amount, is_idle }
            }));
        }
        memory::ensure_room_to_sort(&spans)?;
        spans.sort_by_key(|span| span.start);
        Ok(spans)
    }

    /// The sum of the time before each thread's first sample, which belongs to no node.
    pub fn lead_in(&self) -> i64 {
        let lead_in_of =
            |thread: &Thread| thread.moments.iter().next().map_or(thread.length, |first| first.at);
        self.threads.iter().map(lead_in_of).sum()
    }

    /// Where each frame is in the user's own files. The warnings include those of the profile.
    pub fn places(&self, options: &ReadOptions, limits: &Limits) -> Result<Places> {
        let mut places = Places::find(&self.frames, &self.files, options, limits)?;
        for message in &self.warnings {
            places.warnings.push(Warning { file: String::new(), message: message.clone() });
        }
        Ok(places)
    }
}

/// A call tree of sampled allocations.
#[derive(Clone, Debug)]
pub struct HeapProfile {
    pub frames: Frames,
    pub tree: Tree,
    /// The bytes that each node allocated itself.
    pub sizes: Vec<i64>,
    /// The file that it was read from, if any. Its project may be searched for source maps.
    pub files: Vec<String>,
}

/// A V8 profile of either kind.
#[derive(Clone, Debug)]
pub enum Document {
    Cpu(CpuProfile),
    Heap(HeapProfile),
}

impl Document {
    pub fn of(source: &Source, limits: &Limits) -> Result<Self> {
        match source {
            Source::Inspected { json, words } => Self::from_tape(json, words),
            _ => Ok(Self::parse(&unpack_json(source, limits)?, limits.max_memory)?.read_from(source)),
        }
    }

    /// Notes the file that it came from, if the source is one.
    pub(super) fn read_from(mut self, source: &Source) -> Self {
        let (Self::Cpu(CpuProfile { files, .. }) | Self::Heap(HeapProfile { files, .. })) = &mut self;
        if let Source::File { path, .. } = source {
            files.push(path.clone());
        }
        self
    }

    pub fn into_cpu(self) -> Result<CpuProfile> {
        match self {
            Self::Cpu(profile) => Ok(profile),
            Self::Heap(_) => Err(wrong_format("a CPU profile", container::HEAP_PROFILE)),
        }
    }

    pub fn into_heap(self) -> Result<HeapProfile> {
        match self {
            Self::Heap(profile) => Ok(profile),
            Self::Cpu(_) => Err(wrong_format("a heap profile", container::CPU_PROFILE)),
        }
    }
}

/// The source's bytes, decompressed. It stops at the most JSON that can be parsed, even where `max_bytes`
/// allows more.
pub(super) fn unpack_json<'a>(source: &'a Source, limits: &Limits) -> Result<Cow<'a, [u8]>> {
    if limits.max_bytes <= MAX_JSON_BYTES {
        return source.unpacked(limits);
    }
    let unpacked = source.unpacked(&Limits { max_bytes: MAX_JSON_BYTES, ..limits.clone() });
    unpacked.map_err(|error| if error.code() == Code::TooLarge { json_too_large() } else { error })
}

pub(super) fn wrong_format(expected: &str, found: &str) -> Error {
    Error::new(Code::WrongFormat, format!("not {expected}: this looks like {found}"))
}
