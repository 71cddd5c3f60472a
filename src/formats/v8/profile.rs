//! Profiles as they are once read and checked.

use super::{Cost, Costs, Metrics, Places, Span, Thread, Tree, Warning, spread};
use crate::formats::{Options, Source};
use crate::memory::{self, IndexSet};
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
    pub frames: Frames,
    pub tree: Tree,
    /// In the order of their nodes.
    pub ticks: Vec<Tick>,
    pub start_time: i64,
    pub end_time: i64,
    pub threads: Vec<Thread>,
    /// What was skipped or assumed.
    pub warnings: Vec<String>,
}

impl CpuProfile {
    pub fn costs(&self, metrics: Option<&Metrics>, options: &Options) -> Result<Costs> {
        let mut nodes = memory::filled(Cost::default(), self.tree.len())?;
        for thread in &self.threads {
            let nodes = &mut nodes[thread.nodes.clone()];
            for moment in thread.moments.iter() {
                nodes[moment.node as usize] += Cost { hits: 1, time: moment.amount, ..Cost::default() };
            }
        }
        let unattributed = metrics.map(|metrics| {
            spread(metrics, options, self.start_time, &self.spans()?, |node, energy| {
                nodes[node].energy += energy
            })
        });
        Ok(Costs { unattributed: unattributed.transpose()?, nodes })
    }

    /// The samples of all threads, in the order in which they begin.
    pub fn spans(&self) -> Result<Vec<Span>> {
        let idle = self.frames.strings.get_index_of("(idle)");
        let mut spans = memory::with_capacity(self.threads.iter().map(|thread| thread.count).sum())?;
        for thread in &self.threads {
            spans.extend(thread.moments.iter().map(|moment| {
                let (node, start) = (
                    thread.nodes.start + moment.node as usize,
                    thread.start_time - self.start_time + moment.at,
                );
                let is_idle = Some(self.frames.list[self.tree.frames[node] as usize].name as usize) == idle;
                Span { node: node as u32, start, end: start + moment.amount, is_idle }
            }));
        }
        crate::sort::by_key(&mut spans, |span| span.start)?;
        Ok(spans)
    }

    /// The time before each thread's first sample, which belongs to no node.
    pub fn lead_in(&self) -> i64 {
        let of = |thread: &Thread| thread.moments.iter().next().map_or(thread.length, |first| first.at);
        self.threads.iter().map(of).sum()
    }

    pub fn places(&self, options: &Options) -> Result<Places> {
        let mut places = Places::find(&self.frames, options)?;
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
}

#[derive(Clone, Debug)]
pub enum Document {
    Cpu(CpuProfile),
    Heap(HeapProfile),
}

impl Document {
    pub fn of(source: &Source, options: &Options) -> Result<Self> {
        match source {
            Source::Inspected { json, words } => Self::from_tape(json, words),
            _ => Self::parse(&source.unpacked(options)?),
        }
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

pub(super) fn wrong_format(expected: &str, found: &str) -> Error {
    Error::new(Code::WrongFormat, format!("not {expected}: this looks like {found}"))
}
