//! Profiles as they are once read and checked.

use super::{Cost, Costs, Metrics, Tree, spread};
use crate::formats::{Options, Source};
use crate::memory::{self, IndexSet};
use crate::profile::Moments;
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
    /// The leaf node of each sample, when it begins, and its duration.
    pub moments: Moments,
    /// When the last sample ends, after `start_time`.
    pub length: i64,
}

impl CpuProfile {
    pub fn costs(&self, metrics: Option<&Metrics>, options: &Options) -> Result<Costs> {
        let mut nodes = memory::filled(Cost::default(), self.tree.len())?;
        for moment in self.moments.iter() {
            nodes[moment.node as usize] += Cost { hits: 1, time: moment.amount, ..Cost::default() };
        }
        let unattributed = metrics.map(|metrics| {
            let (samples, times) = self.samples_and_times()?;
            spread(metrics, options, self.start_time, &times, |sample, energy| {
                nodes[samples[sample] as usize].energy += energy
            })
        });
        Ok(Costs { unattributed: unattributed.transpose()?, nodes })
    }

    /// Each sample's node. Then when each begins, and when the last one ends, which never decreases.
    pub fn samples_and_times(&self) -> Result<(Vec<u32>, Vec<i64>)> {
        let (mut samples, mut times) = (Vec::new(), Vec::new());
        for moment in self.moments.iter() {
            memory::push(&mut samples, moment.node)?;
            memory::push(&mut times, moment.at)?;
        }
        memory::push(&mut times, self.length).map(|()| (samples, times))
    }

    /// The time before the first sample, which belongs to no node.
    pub fn lead_in(&self) -> i64 {
        self.moments.iter().next().map_or(self.length, |first| first.at)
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
