//! Appends what an engine hands over to a thread's journal.

use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use ts_rs::TS;

use super::INTERVAL;
use super::journal::{EXTENSION, Entry, Function, HeapValue, Owner, Stretch, failed};
use crate::capture::{CallTree, Piece, Window};
use crate::memory::{self, HashMap, IndexSet};
use crate::{Code, Error, Result};

#[derive(Deserialize, TS)]
pub struct JournalPlan {
    pub folder: String,
    pub owner: Owner,
    /// The time now, which tells the journal from that of an earlier process with the same id.
    pub now: i64,
    /// The pieces that end before this time are not written.
    pub from: i64,
}

/// A writer that both JavaScript and the direct recorder hold.
pub struct SharedWriter(Mutex<JournalWriter>);

impl SharedWriter {
    pub fn new(writer: JournalWriter) -> Self {
        Self(Mutex::new(writer))
    }

    pub fn lock(&self) -> MutexGuard<'_, JournalWriter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct JournalWriter {
    path: PathBuf,
    /// It stays open, since a program may give up the right to open it. `None` once the journal has ended.
    file: Option<File>,
    from: i64,
    /// Every stack that has been written.
    tree: CallTree,
    /// How many of the tree's strings [`Self::take_new_urls`] has looked at.
    taken_strings: usize,
    /// The turns of the event loop that belong to no piece yet.
    turns: Vec<i64>,
    /// The same for the recorder's interrupts.
    interrupts: Vec<Range<i64>>,
    /// The bytes that were last written for each node.
    heap: HashMap<HeapValue, Vec<i64>>,
}

impl JournalWriter {
    pub fn create(JournalPlan { folder, owner, now, from }: JournalPlan) -> Result<Self> {
        let path = Path::new(&folder).join(format!("{}-{}-{now}.{EXTENSION}", owner.pid, owner.thread));
        let file = Some(File::create_new(&path).map_err(|error| failed("write", &path, &error))?);
        let mut writer = Self {
            path,
            file,
            from,
            tree: CallTree::new()?,
            taken_strings: 0,
            turns: Vec::new(),
            interrupts: Vec::new(),
            heap: HashMap::default(),
        };
        writer.write(&Entry::Start(owner))?;
        Ok(writer)
    }

    /// Whether there is any point in going on. `record` removes the journals once it has merged them, and a process
    /// may outlive that.
    pub fn is_wanted(&self) -> bool {
        self.file.is_some() && self.path.try_exists().unwrap_or(true)
    }

    /// Notes that the event loop has turned.
    pub fn mark_turn(&mut self, time: i64) {
        if self.file.is_some() {
            self.turns.push(time);
        }
    }

    /// The URLs of the scripts that were first written since the last call.
    pub fn take_new_urls(&mut self) -> Vec<String> {
        let frames = &self.tree.frames;
        let first = std::mem::replace(&mut self.taken_strings, frames.strings.len());
        if first == frames.strings.len() {
            return Vec::new();
        }
        let urls: IndexSet<u32> = frames.list.iter().map(|frame| frame.url).collect();
        urls.into_iter().filter(|&url| url as usize >= first).map(|url| frames.text(url).to_owned()).collect()
    }

    /// Notes that the recorder itself was at work.
    pub(super) fn mark_interrupt(&mut self, time: Range<i64>) {
        self.interrupts.push(time);
    }

    pub fn add_piece(&mut self, piece: &Piece, window: Window) -> Result {
        let Window { from, ending, until, .. } = window;
        let turn_count = self.turns.partition_point(|&time| time < until);
        let turns = self.turns.drain(..turn_count).map(|time| time - from).collect();
        let interrupts = self.interrupts.iter().map(|time| (time.start - from, time.end - from)).collect();
        self.interrupts.retain(|time| time.end > until);
        if until <= self.from {
            return Ok(());
        }
        let nodes = self.add_calls(&piece.tree)?;
        let counted = piece.samples_in(window, INTERVAL.into());
        let samples = counted.map(|sample| (nodes[sample.node as usize], sample.start - from, sample.count));
        let ticks = piece.ticks.iter().map(|tick| (nodes[tick.node as usize], tick.line, tick.count));
        let (samples, ticks) = (samples.collect(), ticks.collect());
        self.write(&Entry::Time(Stretch { from, ending, until, samples, ticks, turns, interrupts }))
    }

    /// Replaces what the journal says of one value of the heap. `bytes` has nodes of `tree`, perhaps repeatedly.
    pub fn set_heap(
        &mut self,
        value: HeapValue,
        tree: &CallTree,
        bytes: impl Iterator<Item = (u32, i64)>,
    ) -> Result {
        let nodes = self.add_calls(tree)?;
        let mut totals = memory::filled(0, self.tree.nodes.len())?;
        for (node, bytes) in bytes {
            totals[nodes[node as usize] as usize] += bytes;
        }
        let written = self.heap.entry(value).or_default();
        let has_changed = |&(node, total): &(u32, i64)| total != *written.get(node as usize).unwrap_or(&0);
        let changes = (0..).zip(totals.iter().copied()).filter(has_changed).collect();
        *written = totals;
        self.write(&Entry::Heap { value, changes })
    }

    /// Ends the journal. `failure` is the reason, if it ends early.
    pub fn end(&mut self, failure: Option<String>) {
        // If this cannot be written, the merge tells that the journal stops short.
        let entries = failure.map(Entry::Failure).into_iter().chain([Entry::End]);
        let _ = entries.into_iter().try_for_each(|entry| self.write(&entry));
        self.file = None;
    }

    /// Writes the stacks that are new, and returns the position that each of the tree's nodes has in the journal.
    fn add_calls(&mut self, tree: &CallTree) -> Result<Vec<u32>> {
        let (frame_count, node_count) = (self.tree.frames.list.len(), self.tree.nodes.len());
        let positions = self.tree.absorb(tree)?;
        let frames = &self.tree.frames;
        let functions = Vec::from_iter(frames.list[frame_count..].iter().map(|frame| Function {
            name: frames.text(frame.name).to_owned(),
            url: frames.text(frame.url).to_owned(),
            has_script: frames.text(frame.script_id) != "0",
            start: (frame.line, frame.column),
        }));
        let nodes =
            Vec::from_iter(self.tree.nodes[node_count..].iter().map(|node| (node.parent, node.frame)));
        if !functions.is_empty() || !nodes.is_empty() {
            self.write(&Entry::Calls { functions, nodes })?;
        }
        Ok(positions)
    }

    /// Nothing is written after a failure, so only a journal's last line can be cut short.
    fn write(&mut self, entry: &Entry) -> Result {
        let mut file = self.file.take().ok_or_else(|| Error::new(Code::Closed, "the journal has ended"))?;
        let mut line =
            serde_json::to_vec(entry).map_err(|error| Error::new(Code::Internal, error.to_string()))?;
        line.push(b'\n');
        file.write_all(&line).map_err(|error| failed("write", &self.path, &error))?;
        self.file = Some(file);
        Ok(())
    }
}
