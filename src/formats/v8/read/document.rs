//! Reads the outermost object, and tells from its members what kind of file it is.

use super::cpu::{self, Nodes, Timeline};
use super::frames::FrameReader;
use super::head::Head;
use super::trace;
use crate::container::{self, decode_text};
use crate::formats::json::Json;
use crate::formats::v8::profile::wrong_format;
use crate::formats::v8::{CpuProfile, Document};
use crate::{Code, Error, Result, memory};

#[derive(Default)]
struct Members<'a> {
    frames: FrameReader<'a>,
    nodes: Option<Nodes>,
    timeline: Timeline,
    head: Option<Head<'a>>,
    timestamps: Vec<f64>,
    trace: Option<CpuProfile>,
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
            Some(b'[') if trace::is_list_of_events(&text) => {
                let profile = trace::read(json, true)?;
                return json.finish().map(|()| Self::Cpu(profile));
            }
            None => return Err(Error::new(Code::Truncated, "the input is empty").at(0)),
            Some(_) => {
                let found = container::looks_like(bytes).unwrap_or("something other than JSON");
                return Err(other(found));
            }
        }
        let members = Members::of(json, true)?;
        json.finish()?;
        members.assemble(json)
    }

    /// One that is inside a trace.
    pub(super) fn read(json: &mut Json) -> Result<Self> {
        Members::of(json, false)?.assemble(json)
    }
}

impl<'a> Members<'a> {
    fn of(json: &mut Json<'a>, is_outermost: bool) -> Result<Self> {
        let mut members = Self::default();
        json.object(&mut |json, key| match key {
            "profile" if json.peek() == Some(b'{') => json.object(&mut |json, key| members.read(json, key)),
            "traceEvents" if is_outermost => trace::read(json, false).map(|it| members.trace = Some(it)),
            _ => members.read(json, key),
        })?;
        Ok(members)
    }

    fn assemble(mut self, json: &Json) -> Result<Document> {
        let frames = self.frames.frames;
        Ok(Document::Cpu(match (self.trace, self.nodes, self.head) {
            (Some(trace), ..) => trace,
            (_, Some(nodes), _) => cpu::assemble(json, nodes, self.timeline, frames)?,
            (.., Some(head)) if head.has_sizes => return head.into_heap(frames).map(Document::Heap),
            (.., Some(head)) => {
                let warnings = Vec::from_iter(self.timeline.modernise(&self.timestamps)?);
                CpuProfile { warnings, ..cpu::assemble(json, head.into_nodes()?, self.timeline, frames)? }
            }
            _ => return Err(other("other JSON, with neither \"nodes\" nor \"head\"")),
        }))
    }

    fn read(&mut self, json: &mut Json<'a>, key: &str) -> Result {
        let timeline = &mut self.timeline;
        match key {
            _ if json.skip_null() => {}
            "snapshot" | "nodes" if key == "snapshot" || matches!(json.peek_inside(), Some(b'0'..=b'9')) => {
                return Err(other(container::HEAP_SNAPSHOT));
            }
            "nodes" => self.nodes.insert(Nodes::default()).read(json, &mut self.frames)?,
            "head" => {
                self.head = Some(Head::read(json, &mut self.frames).map_err(|error| error.within("head"))?)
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
            "timestamps" if matches!(json.peek_inside(), Some(b'0'..=b'9')) => {
                json.array("timestamps", &mut |json| memory::push(&mut self.timestamps, json.number()?))?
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
