//! Reads the outermost object, and tells from its members what kind of file it is.

use std::cell::RefCell;

use super::cpu::{self, Nodes, Timeline};
use super::frames::FrameReader;
use super::head::Head;
use super::trace::{self, Trace};
use super::{hermes, log};
use crate::container::{self, decode_text};
use crate::formats::json::Json;
use crate::formats::look::name_of_json;
use crate::formats::v8::profile::wrong_format;
use crate::formats::v8::{CpuProfile, Document};
use crate::memory::Budget;
use crate::{Code, Error, Result};

/// Positions in the text are held in 32 bits.
pub const MAX_JSON_BYTES: usize = u32::MAX as usize;

pub fn json_too_large() -> Error {
    Error::new(Code::TooLarge, "a V8 profile must be smaller than 4 GiB")
}

const OTHER_JSON: &str = "other JSON, with neither \"nodes\" nor \"head\"";

#[derive(Default)]
struct Members<'a> {
    frames: FrameReader<'a>,
    nodes: Option<Nodes>,
    timeline: Timeline,
    head: Option<Head<'a>>,
    timestamps: Vec<f64>,
    trace: Option<Trace<'a>>,
    /// Hermes' samples, which are objects, and its stack frames.
    sample_objects: Option<Json<'a>>,
    stack_frames: Option<Json<'a>>,
    /// The members of a log.
    code: Option<Json<'a>>,
    ticks: Option<Json<'a>>,
}

impl Document {
    /// Members may come in any order. The inspector's reply, `{ "profile": ... }`, is unwrapped.
    pub fn parse(bytes: &[u8], max_memory: usize) -> Result<Self> {
        let text = decode_text(bytes)?;
        if text.len() > MAX_JSON_BYTES {
            return Err(json_too_large());
        }
        let budget = RefCell::new(Budget::new(max_memory));
        let json = &mut Json::new(&text, bytes).with_budget(&budget);
        match json.peek() {
            Some(b'{') => {}
            Some(b'[') if trace::is_list_of_events(&text) => {
                let trace = Trace::read(json, true)?;
                json.finish()?;
                return trace.into_profile().map(Self::Cpu);
            }
            None => return Err(Error::new(Code::Truncated, "the input is empty").at(0)),
            Some(_) => {
                let found = container::looks_like(bytes).unwrap_or("something other than JSON");
                return Err(other(found));
            }
        }
        let members = Members::of(json, true)?;
        json.finish()?;
        members.assemble(json)?.ok_or_else(|| other(name_of_json(bytes, &text).unwrap_or(OTHER_JSON)))
    }

    /// One that is inside a trace.
    pub(super) fn read(json: &mut Json) -> Result<Self> {
        Members::of(json, false)?.assemble(json)?.ok_or_else(|| other(OTHER_JSON))
    }
}

impl<'a> Members<'a> {
    fn of(json: &mut Json<'a>, is_outermost: bool) -> Result<Self> {
        let mut members = Self::default();
        json.object(&mut |json, key| match key {
            "profile" if json.peek() == Some(b'{') => json.object(&mut |json, key| members.read(json, key)),
            "traceEvents" if is_outermost => Trace::read(json, false).map(|it| members.trace = Some(it)),
            "stackFrames" if json.peek() == Some(b'{') => {
                json.postpone().map(|it| members.stack_frames = Some(it))
            }
            "code" if json.peek() == Some(b'[') => json.postpone().map(|it| members.code = Some(it)),
            "ticks" if json.peek() == Some(b'[') => json.postpone().map(|it| members.ticks = Some(it)),
            _ => members.read(json, key),
        })?;
        Ok(members)
    }

    /// `None` if the members are those of no profile.
    fn assemble(mut self, json: &Json) -> Result<Option<Document>> {
        let frames = self.frames.frames;
        let profile = if let Some(mut trace) = self.trace {
            if let Some((samples, stack_frames)) = self.sample_objects.zip(self.stack_frames) {
                trace.profiles.extend(hermes::read(samples, stack_frames)?);
            }
            trace.into_profile()?
        } else if let Some(nodes) = self.nodes {
            cpu::assemble(json, nodes, self.timeline, frames)?
        } else if let Some(head) = self.head {
            if head.has_sizes {
                return Ok(Some(Document::Heap(head.into_heap(frames)?)));
            }
            let warnings = Vec::from_iter(self.timeline.modernise(&self.timestamps)?);
            CpuProfile { warnings, ..cpu::assemble(json, head.into_nodes()?, self.timeline, frames)? }
        } else if let Some((code, ticks)) = self.code.zip(self.ticks) {
            log::read(code, ticks)?
        } else {
            return Ok(None);
        };
        Ok(Some(Document::Cpu(profile)))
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
            // A heap profile's samples are objects too. They repeat what its tree says, and are never read.
            "samples" if json.peek_inside() == Some(b'{') => self.sample_objects = Some(json.postpone()?),
            "samples" => {
                let samples = timeline.samples.insert(Vec::new());
                json.array("samples", &mut |json| json.integer().and_then(|id| json.keep(samples, id)))?;
            }
            "timestamps" if matches!(json.peek_inside(), Some(b'0'..=b'9')) => json
                .array("timestamps", &mut |json| {
                    json.number().and_then(|time| json.keep(&mut self.timestamps, time))
                })?,
            "timeDeltas" => {
                timeline.time_deltas.clear();
                json.array("timeDeltas", &mut |json| {
                    json.number().and_then(|delta| json.keep(&mut timeline.time_deltas, delta))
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
