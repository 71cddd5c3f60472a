//! Reads the inspector's object as `js/native/inspected.js` copies it: a little JSON, and 32-bit words.
//!
//! The JSON has `frames`, the call frames that the words refer to by position. A CPU profile's also has
//! `startTime` and `endTime`. A list is its length, then its items.
//!
//! - A CPU profile's words are the lists `samples` and `timeDeltas`, then each node's list of children, its
//!   list of lines and their ticks in turn, its id, its frame and its hit count.
//! - A heap profile's are each node's depth, frame and self size, depth first.

use super::cpu::{self, Nodes, Timeline};
use super::frames::FrameReader;
use crate::container::decode_text;
use crate::formats::json::Json;
use crate::formats::v8::{Document, Frames, HeapProfile, Tree};
use crate::schema::mismatch;
use crate::{Result, memory};

impl Document {
    /// `bytes` is the JSON. It is a heap profile if that has no `startTime`.
    pub fn from_tape(bytes: &[u8], words: &[i32]) -> Result<Self> {
        let text = decode_text(bytes)?;
        let json = &mut Json::new(&text, bytes);
        let mut reader = FrameReader::default();
        let mut timeline = Timeline::default();
        let mut frames = Vec::new();
        json.object(&mut |json, key| match key {
            "frames" => json.array("frames", &mut |json| memory::push(&mut frames, reader.read(json)?)),
            "startTime" => json.number().map(|time| timeline.start_time = Some(time)),
            "endTime" => json.number().map(|time| timeline.end_time = Some(time)),
            _ => Err(mismatch()),
        })?;
        let mut tape = Tape { words, frames };
        if timeline.start_time.is_none() {
            return tape.heap(reader.frames).map(Self::Heap);
        }
        timeline.samples = Some(widen(tape.list()?)?);
        timeline.time_deltas = widen(tape.list()?)?;
        let mut nodes = Nodes::default();
        while !tape.words.is_empty() {
            tape.cpu_node(&mut nodes)?;
        }
        cpu::assemble(json, nodes, timeline, reader.frames).map(Self::Cpu)
    }
}

/// The words that have not been read yet.
struct Tape<'a> {
    words: &'a [i32],
    /// From JavaScript's positions, which may repeat a frame, to those in `Frames::list`.
    frames: Vec<u32>,
}

impl<'a> Tape<'a> {
    fn word(&mut self) -> Result<i32> {
        self.words.split_off_first().copied().ok_or_else(mismatch)
    }

    fn list(&mut self) -> Result<&'a [i32]> {
        let count = self.word()? as usize;
        self.words.split_off(..count).ok_or_else(mismatch)
    }

    fn frame(&mut self) -> Result<u32> {
        let position = self.word()? as usize;
        self.frames.get(position).copied().ok_or_else(mismatch)
    }

    fn cpu_node(&mut self, nodes: &mut Nodes) -> Result {
        for &child in self.list()? {
            nodes.push_child(child.into())?;
        }
        let (ticks, _) = self.list()?.as_chunks();
        for &[line, count] in ticks {
            nodes.push_tick(line.into(), count.into())?;
        }
        let id = self.word()?;
        let frame = self.frame()?;
        let hits = self.word()?.max(0);
        nodes.push(id.into(), frame, hits as u32)
    }

    fn heap(&mut self, table: Frames) -> Result<HeapProfile> {
        let mut ids = Vec::new();
        let mut frames = Vec::new();
        let mut sizes = Vec::new();
        let mut edges = Vec::new();
        // The positions of the nodes from the root to the latest one.
        let mut path = Vec::new();
        while !self.words.is_empty() {
            let position = ids.len() as u32;
            let depth = self.word()? as usize;
            path.truncate(depth);
            if let Some(&parent) = path.last() {
                memory::push(&mut edges, (parent, position))?;
            }
            memory::push(&mut path, position)?;
            memory::push(&mut ids, position.into())?;
            memory::push(&mut frames, self.frame()?)?;
            memory::push(&mut sizes, self.word()?.into())?;
        }
        Ok(HeapProfile { frames: table, tree: Tree::new(ids, frames, &edges)?, sizes, files: Vec::new() })
    }
}

fn widen<T: From<i32>>(words: &[i32]) -> Result<Vec<T>> {
    memory::collect(words.iter().map(|&word| T::from(word)))
}
