//! The samples that Hermes writes into a trace: a list of `samples`, and a tree of `stackFrames`.

use std::borrow::Cow;

use super::cpu::NODE_BYTES;
use super::event::ThreadId;
use super::sampler::median;
use super::stacks::{ROOT_NODE, Stacks};
use crate::formats::json::Json;
use crate::formats::v8::{CpuProfile, GARBAGE_COLLECTOR, IDLE};
use crate::memory::{self, HashMap, IndexSet, intern};
use crate::profile::quote;
use crate::{Code, Error, Result};

type Text<'a> = Cow<'a, str>;

/// Each thread gets its own copy of the stack frames that it uses. Together they may take this many times
/// the size of the file.
const MAX_COPIES: usize = 16;

/// The microseconds between two samples, unless Hermes is told otherwise.
const DEFAULT_INTERVAL: i64 = 10_000;

/// About what one copy of a stack frame takes, apart from its name.
const FRAME_BYTES: usize = 32;

/// A call, with the position that was running. Lines and columns count from 1.
#[derive(Default)]
struct StackFrame<'a> {
    name: Text<'a>,
    category: Text<'a>,
    parent: Option<Text<'a>>,
    /// The line and column that were running.
    running: (u32, u32),
    /// The line and column at which the function starts.
    start: (u32, u32),
    /// Where the function starts in bytecode that has no debug information.
    address: Option<u32>,
}

/// Reads a line, a column or an address. One that is out of range is 0, which means unknown.
fn read_position(json: &mut Json) -> Result<u32> {
    Ok(json.integer_or_digits()?.try_into().unwrap_or(0))
}

impl<'a> StackFrame<'a> {
    fn read(json: &mut Json<'a>) -> Result<Self> {
        let mut frame = Self::default();

        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "name" => frame.name = json.string()?,
                "category" => frame.category = json.string()?,
                "parent" => frame.parent = Some(json.string_or_numeral()?),
                "line" => frame.running.0 = read_position(json)?,
                "column" => frame.running.1 = read_position(json)?,
                "funcLine" => frame.start.0 = read_position(json)?,
                "funcColumn" => frame.start.1 = read_position(json)?,
                "funcVirtAddr" => frame.address = Some(read_position(json)?),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        Ok(frame)
    }

    /// Splits `name(file:line:column)` at its first bracket, since a path has brackets more often than a name
    /// does.
    fn name_and_file(&self) -> Option<(&str, &str)> {
        let (line, column) = self.running;
        self.name.strip_suffix(&format!(":{line}:{column})"))?.split_once('(')
    }

    /// The node for this call from `parent`.
    fn add_to(&self, stacks: &mut Stacks, parent: u32) -> Result<u32> {
        let frames = &mut stacks.frames;
        let frame = match (&*self.category, self.name_and_file()) {
            ("root", _) if self.parent.is_none() => return Ok(ROOT_NODE),
            (_, Some((name, file))) => frames.add(name, file, "1", self.start)?,
            ("JavaScript", None) => {
                // Hermes' own source maps take bytecode for one long line.
                let start = self.address.map_or(self.start, |address| (1, address.saturating_add(1)));
                frames.add(&self.name, "", "bytecode", start)?
            }
            _ if self.name.starts_with("[GC") => frames.add_runtime(GARBAGE_COLLECTOR)?,
            _ => frames.add_runtime(&self.name)?,
        };
        stacks.call(parent, frame, self.running.0)
    }
}

/// The file's `stackFrames`, which all threads share.
struct Table<'a> {
    ids: IndexSet<Text<'a>>,
    frames: Vec<StackFrame<'a>>,
    /// How many more bytes the threads' copies may take.
    allowance: usize,
}

#[derive(Default)]
struct Thread {
    stacks: Stacks,
    /// The node of each stack frame so far, by its position in the table.
    nodes: HashMap<usize, u32>,
}

impl<'a> Table<'a> {
    fn read(json: &mut Json<'a>) -> Result<Self> {
        let allowance = MAX_COPIES.saturating_mul(json.size());
        let mut table = Self { ids: IndexSet::default(), frames: Vec::new(), allowance };
        json.open(b'{')?;
        while let Some(id) = json.next_key()? {
            if table.ids.contains(&id) {
                return Err(Error::invalid(format!("duplicate stack frame {}", quote(&id))));
            }
            intern(&mut table.ids, id)?;
            let frame = StackFrame::read(json)?;
            json.charge(NODE_BYTES)?;
            json.keep(&mut table.frames, frame)?;
        }
        Ok(table)
    }

    fn find(&self, id: &str) -> Result<usize> {
        self.ids.get_index_of(id).ok_or_else(|| Error::invalid(format!("unknown stack frame {}", quote(id))))
    }

    /// The thread's node for the stack that ends in `leaf`.
    fn node_of(&mut self, leaf: &str, thread: &mut Thread) -> Result<u32> {
        // The frames from the leaf up to the first that the thread has a node for.
        let mut unseen = Vec::new();
        let mut node = ROOT_NODE;
        let mut next = Some(self.find(leaf)?);
        while let Some(position) = next {
            if let Some(&known) = thread.nodes.get(&position) {
                node = known;
                break;
            }
            if unseen.len() == self.frames.len() {
                let cause = format!("the callers of stack frame {} form a cycle", quote(leaf));
                return Err(Error::invalid(cause));
            }
            memory::push(&mut unseen, position)?;
            let parent = self.frames[position].parent.as_deref();
            next = parent.map(|parent| self.find(parent)).transpose()?;
        }
        for position in unseen.into_iter().rev() {
            self.charge(FRAME_BYTES + self.frames[position].name.len())?;
            node = self.frames[position].add_to(&mut thread.stacks, node)?;
            thread.nodes.insert(position, node);
        }
        Ok(node)
    }

    fn charge(&mut self, bytes: usize) -> Result {
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            let cause =
                format!("the threads' stacks would take more than {MAX_COPIES} times the file's size");
            Error::new(Code::TooLarge, cause)
        })?;
        Ok(())
    }
}

/// Makes one profile for each thread. Each parser stands before the value of the member that it is named for.
pub fn read<'a>(
    mut samples: Json<'a>,
    mut stack_frames: Json<'a>,
) -> Result<Vec<(ThreadId<'a>, CpuProfile)>> {
    let mut table = Table::read(&mut stack_frames).map_err(|error| error.within("stackFrames"))?;
    let mut ids = IndexSet::default();
    let mut threads = Vec::new();
    samples.array("samples", &mut |json| {
        let mut id = ThreadId::default();
        let (mut time, mut leaf) = (None, None);
        json.object(&mut |json, key| match key {
            "pid" => json.string_or_numeral().map(|text| id.pid = text),
            "tid" => json.string_or_numeral().map(|text| id.tid = text),
            "ts" => json.integer_or_digits().map(|number| time = Some(number)),
            "sf" => json.string_or_numeral().map(|text| leaf = Some(text)),
            _ => json.skip(),
        })?;
        let position = intern(&mut ids, id)? as usize;
        if position == threads.len() {
            json.keep(&mut threads, Thread::default())?;
        }
        let thread = &mut threads[position];
        // Hermes goes on sampling while no JavaScript runs, and then finds an empty stack.
        let node = match table.node_of(&json.required(leaf, "sf")?, thread)? {
            ROOT_NODE => thread.stacks.state(IDLE)?,
            node => node,
        };
        thread.stacks.add_sample(json, json.required(time, "ts")?, node)
    })?;
    let finish = |(id, Thread { stacks, .. })| {
        let interval = median(stacks.distances()?).unwrap_or(DEFAULT_INTERVAL);
        Ok((id, stacks.finish(interval, false)?))
    };
    ids.into_iter().zip(threads).map(finish).collect()
}
