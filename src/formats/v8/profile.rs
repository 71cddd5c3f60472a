//! Profiles as they are once read and checked.

use std::borrow::Cow;

use super::read::{MAX_JSON_BYTES, json_too_large};
use super::{Cost, Costs, IDLE, Metrics, Places, Span, Thread, Tree, Warning, spread};
use crate::formats::{Limits, Source};
use crate::memory::{self, IndexSet, intern, intern_text};
use crate::{Code, Error, Result, container};

/// A function as V8 names it. Texts are positions in `Frames::strings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub name: u32,
    pub url: u32,
    pub script_id: u32,
    /// From 1; 0 if unknown.
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Frames {
    pub strings: IndexSet<String>,
    pub list: IndexSet<Frame>,
}

impl Frames {
    pub fn text(&self, position: u32) -> &str {
        &self.strings[position as usize]
    }

    /// The position of a function that starts at this line and column.
    pub(super) fn add(
        &mut self,
        name: &str,
        url: &str,
        script_id: &str,
        (line, column): (u32, u32),
    ) -> Result<u32> {
        let [name, url, script_id] = [name, url, script_id].map(|text| intern_text(&mut self.strings, text));
        intern(&mut self.list, Frame { name: name?, url: url?, script_id: script_id?, line, column })
    }

    /// The position of a frame that has no script.
    pub(super) fn add_runtime(&mut self, name: &str) -> Result<u32> {
        self.add(name, "", "0", (0, 0))
    }
}

/// How often a node was sampled on one line of its function.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    pub node: u32,
    /// From 1; 0 if unknown.
    pub line: u32,
    pub count: u32,
}

/// Times are in microseconds.
#[derive(Clone, Debug)]
pub struct CpuProfile {
    /// The name of the format that it was read from.
    pub format: &'static str,
    pub frames: Frames,
    pub tree: Tree,
    /// In the order of their nodes.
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
        let idle = self.frames.strings.get_index_of(IDLE);
        let count = |thread: &Thread| thread.count + thread.gaps.iter().count();
        let mut spans = memory::with_capacity(self.threads.iter().map(count).sum())?;
        for thread in &self.threads {
            spans.extend(thread.moments.iter().chain(thread.gaps.iter()).map(|moment| {
                let (node, start) = (
                    thread.nodes.start + moment.node as usize,
                    thread.start_time - self.start_time + moment.at,
                );
                let is_idle = Some(self.frames.list[self.tree.frames[node] as usize].name as usize) == idle;
                Span { node: node as u32, start, end: start + moment.amount, is_idle }
            }));
        }
        memory::ensure_room_to_sort(&spans)?;
        spans.sort_by_key(|span| span.start);
        Ok(spans)
    }

    /// The time before each thread's first sample, which belongs to no node.
    pub fn lead_in(&self) -> i64 {
        let of = |thread: &Thread| thread.moments.iter().next().map_or(thread.length, |first| first.at);
        self.threads.iter().map(of).sum()
    }

    pub fn places(&self, options: &super::ReadOptions, limits: &Limits) -> Result<Places> {
        let mut places = Places::find(&self.frames, &self.files, options, limits)?;
        places
            .warnings
            .extend(self.warnings.iter().map(|text| Warning { file: String::new(), message: text.clone() }));
        Ok(places)
    }
}

#[derive(Clone, Debug)]
pub struct HeapProfile {
    pub frames: Frames,
    pub tree: Tree,
    /// The bytes that each node allocated itself.
    pub sizes: Vec<i64>,
    /// The file that it was read from, if any. Its project may be searched for source maps.
    pub files: Vec<String>,
}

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

/// Stops at the most that can be parsed, even where `max_bytes` allows more.
fn unpack_json<'a>(source: &'a Source, limits: &Limits) -> Result<Cow<'a, [u8]>> {
    if limits.max_bytes <= MAX_JSON_BYTES {
        return source.unpacked(limits);
    }
    let unpacked = source.unpacked(&Limits { max_bytes: MAX_JSON_BYTES, ..limits.clone() });
    unpacked.map_err(|error| if error.code() == Code::TooLarge { json_too_large() } else { error })
}

pub(super) fn wrong_format(expected: &str, found: &str) -> Error {
    Error::new(Code::WrongFormat, format!("not {expected}: this looks like {found}"))
}
