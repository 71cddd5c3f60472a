//! Reads the outermost object, and tells from its members what kind of file it is.

use super::cpu::{self, Nodes, Timeline};
use super::frames::FrameReader;
use super::heap::read_head;
use crate::container::{self, decode_text};
use crate::formats::json::Json;
use crate::formats::v8::profile::wrong_format;
use crate::formats::v8::{Document, HeapProfile, Tree};
use crate::{Code, Error, Result, memory};

#[derive(Default)]
struct Members<'a> {
    frames: FrameReader<'a>,
    nodes: Option<Nodes>,
    timeline: Timeline,
    head: Option<(Tree, Vec<i64>)>,
}

impl Document {
    /// Members may come in any order. The inspector's reply, `{ "profile": ... }`, is unwrapped.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes)?;
        if u32::try_from(text.len()).is_err() {
            return Err(Error::new(Code::TooLarge, "a V8 profile must be smaller than 4 GiB"));
        }
        let json = &mut Json::new(&text, bytes);
        match json.peek() {
            Some(b'{') => {}
            None => return Err(Error::new(Code::Truncated, "the input is empty").at(0)),
            Some(_) => {
                let found = container::looks_like(bytes).unwrap_or("something other than JSON");
                return Err(other(found));
            }
        }
        let mut members = Members::default();
        json.object(&mut |json, key| match key {
            "profile" if json.peek() == Some(b'{') => json.object(&mut |json, key| members.read(json, key)),
            _ => members.read(json, key),
        })?;
        json.finish()?;
        let frames = members.frames.frames;
        match (members.nodes, members.head) {
            (Some(nodes), _) => cpu::assemble(json, nodes, members.timeline, frames).map(Self::Cpu),
            (_, Some((tree, sizes))) => Ok(Self::Heap(HeapProfile { frames, tree, sizes })),
            _ => Err(other("other JSON, with neither \"nodes\" nor \"head\"")),
        }
    }
}

impl<'a> Members<'a> {
    fn read(&mut self, json: &mut Json<'a>, key: &str) -> Result {
        let timeline = &mut self.timeline;
        match key {
            _ if json.skip_null() => {}
            "traceEvents" => return Err(other(container::TRACE)),
            "snapshot" | "nodes" if key == "snapshot" || matches!(json.peek_inside(), Some(b'0'..=b'9')) => {
                return Err(other(container::HEAP_SNAPSHOT));
            }
            "nodes" => self.nodes = Some(Nodes::read(json, &mut self.frames)?),
            "head" => {
                self.head = Some(read_head(json, &mut self.frames).map_err(|error| error.within("head"))?)
            }
            "startTime" => {
                timeline.start_time = Some(json.number().map_err(|error| error.within("startTime"))?)
            }
            "endTime" => timeline.end_time = Some(json.number().map_err(|error| error.within("endTime"))?),
            // A heap profile's samples are objects, and repeat what its tree says.
            "samples" if json.peek_inside() != Some(b'{') => {
                let samples = timeline.samples.insert(Vec::new());
                json.array("samples", &mut |json| memory::push(samples, json.integer()?))?;
            }
            "timeDeltas" => {
                timeline.time_deltas.clear();
                json.array("timeDeltas", &mut |json| {
                    memory::push(&mut timeline.time_deltas, json.number()?)
                })?;
            }
            _ => json.skip()?,
        }
        Ok(())
    }
}

fn other(found: &str) -> Error {
    wrong_format("a V8 profile", found)
}
