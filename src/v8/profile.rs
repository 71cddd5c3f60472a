//! Profiles as they are once read and checked.

use std::hash::Hash;

use super::tree::filled;
use super::{Cost, Costs, Measured, Places, Sources, Tree, cpu_to_pprof, heap_to_pprof, spread};
use crate::container::Lookalike;
use crate::memory::{self, IndexSet};
use crate::pprof::Builder;
use crate::{Code, Error, Result};

/// The position of `item` in `set`, which gains it if it is new.
pub(super) fn intern<T: Hash + Eq>(set: &mut IndexSet<T>, item: T) -> Result<u32> {
    set.try_reserve(1).map_err(|_| memory::out_of_memory(set.len() * size_of::<T>()))?;
    Ok(set.insert_full(item).0 as u32)
}

pub(super) fn intern_text(set: &mut IndexSet<String>, text: &str) -> Result<u32> {
    if let Some(known) = set.get_index_of(text) {
        return Ok(known as u32);
    }
    let mut copy = String::new();
    copy.try_reserve_exact(text.len()).map_err(|_| memory::out_of_memory(text.len()))?;
    copy.push_str(text);
    intern(set, copy)
}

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

/// Times are in microseconds.
#[derive(Clone, Debug)]
pub struct CpuProfile {
    pub frames: Frames,
    pub tree: Tree,
    pub start_time: i64,
    pub end_time: i64,
    /// The leaf node of each sample.
    pub samples: Vec<u32>,
    /// When each sample begins, then when the last one ends, after `start_time`. It never decreases.
    pub times: Vec<i64>,
}

impl CpuProfile {
    pub fn costs(&self, measured: Option<&Measured>) -> Result<Costs> {
        let mut nodes = filled(Cost::default(), self.tree.len())?;
        for (&node, span) in self.samples.iter().zip(self.times.windows(2)) {
            nodes[node as usize] += Cost { hits: 1, time: span[1] - span[0], ..Cost::default() };
        }
        let receive = |sample: usize, energy| nodes[self.samples[sample] as usize].energy += energy;
        let unattributed = measured.map(|measured| spread(measured, self.start_time, &self.times, receive));
        Ok(Costs { unattributed: unattributed.transpose()?, nodes })
    }

    /// The time before the first sample, which belongs to no node.
    pub fn lead_in(&self) -> i64 {
        self.times[0]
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
    pub fn into_cpu(self) -> Result<CpuProfile> {
        match self {
            Self::Cpu(profile) => Ok(profile),
            Self::Heap(_) => Err(wrong_format("a CPU profile", Lookalike::HeapProfile.describe())),
        }
    }

    pub fn into_heap(self) -> Result<HeapProfile> {
        match self {
            Self::Heap(profile) => Ok(profile),
            Self::Cpu(_) => Err(wrong_format("a heap profile", Lookalike::CpuProfile.describe())),
        }
    }

    /// Converts without energy.
    pub fn to_pprof(&self, sources: &Sources) -> Result<Builder> {
        match self {
            Self::Cpu(cpu) => cpu_to_pprof(cpu, &cpu.costs(None)?, &Places::find(&cpu.frames, sources)?),
            Self::Heap(heap) => heap_to_pprof(heap, &Places::find(&heap.frames, sources)?),
        }
    }
}

pub(super) fn wrong_format(expected: &str, found: &str) -> Error {
    Error::new(Code::WrongFormat, format!("not {expected}: this looks like {found}"))
}
