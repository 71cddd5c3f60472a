//! Reads the outermost object, and tells from its members what kind of file it is.

use std::cell::RefCell;

use super::cpu::{self, Nodes, Timeline};
use super::frames::FrameReader;
use super::head::Head;
use super::trace::Trace;
use super::{hermes, is_list_of_events, v8_log};
use crate::container::{self, decode_text};
use crate::formats::json::Json;
use crate::formats::look::name_of_json;
use crate::formats::v8::profile::wrong_format;
use crate::formats::v8::{CpuProfile, Document};
use crate::memory::Budget;
use crate::{Code, Error, Result};

/// The largest text that can be read, since positions in it are held in 32 bits.
pub const MAX_JSON_BYTES: usize = u32::MAX as usize;

pub fn json_too_large() -> Error {
    Error::new(Code::TooLarge, "a V8 profile must be smaller than 4 GiB")
}

const OTHER_JSON: &str = "other JSON, with neither \"nodes\" nor \"head\"";

/// What the outermost object holds, for every kind of file. A `Json` is a parser that stands before a value
/// which is read only once the kind is known.
#[derive(Default)]
struct Members<'a> {
    frames: FrameReader<'a>,
    // A `.cpuprofile`.
    nodes: Option<Nodes>,
    timeline: Timeline,
    // A `.heapprofile`, or a `.cpuprofile` of the older form.
    head: Option<Head<'a>>,
    timestamps: Vec<f64>,
    // A trace. Hermes puts its samples, which are objects, and its stack frames beside the events.
    trace: Option<Trace<'a>>,
    sample_objects: Option<Json<'a>>,
    stack_frames: Option<Json<'a>>,
    // V8's log.
    code: Option<Json<'a>>,
    ticks: Option<Json<'a>>,
}

impl Document {
    /// Reads a file of any kind. Members may come in any order. The inspector's reply, `{ "profile": ... }`,
    /// is unwrapped.
    pub fn parse(bytes: &[u8], max_memory: usize) -> Result<Self> {
        let text = decode_text(bytes)?;
        if text.len() > MAX_JSON_BYTES {
            return Err(json_too_large());
        }
        let budget = RefCell::new(Budget::new(max_memory));
        let json = &mut Json::new(&text, bytes).with_budget(&budget);
        match json.peek() {
            Some(b'{') => {}
            Some(b'[') if is_list_of_events(&text) => {
                let trace = Trace::read(json, true)?;
                json.finish()?;
                return trace.into_profile().map(Self::Cpu);
            }
            None => return Err(Error::new(Code::Truncated, "the input is empty").at(0)),
            Some(_) => {
                let found = container::looks_like(bytes).unwrap_or("something other than JSON");
                return Err(not_v8(found));
            }
        }
        let members = Members::of(json, true)?;
        json.finish()?;
        let document = members.assemble(json)?;
        document.ok_or_else(|| not_v8(name_of_json(bytes, &text).unwrap_or(OTHER_JSON)))
    }

    /// Reads a profile that is inside an event of a trace.
    pub(super) fn read(json: &mut Json) -> Result<Self> {
        Members::of(json, false)?.assemble(json)?.ok_or_else(|| not_v8(OTHER_JSON))
    }
}

impl<'a> Members<'a> {
    fn of(json: &mut Json<'a>, is_outermost: bool) -> Result<Self> {
        let mut members = Self::default();
        json.object(&mut |json, key| {
            match key {
                "profile" if json.peek() == Some(b'{') => {
                    json.object(&mut |json, key| members.read_member(json, key))?
                }
                "traceEvents" if is_outermost => members.trace = Some(Trace::read(json, false)?),
                "stackFrames" if json.peek() == Some(b'{') => members.stack_frames = Some(json.postpone()?),
                "code" if json.peek() == Some(b'[') => members.code = Some(json.postpone()?),
                "ticks" if json.peek() == Some(b'[') => members.ticks = Some(json.postpone()?),
                _ => members.read_member(json, key)?,
            }
            Ok(())
        })?;
        Ok(members)
    }

    /// The document that the members make. `None` if they are those of no profile.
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
            let profile = cpu::assemble(json, head.into_nodes()?, self.timeline, frames)?;
            CpuProfile { warnings, ..profile }
        } else if let Some((code, ticks)) = self.code.zip(self.ticks) {
            v8_log::read(code, ticks)?
        } else {
            return Ok(None);
        };
        Ok(Some(Document::Cpu(profile)))
    }

    /// Reads a member of a `.cpuprofile` or a `.heapprofile`, and skips any other.
    fn read_member(&mut self, json: &mut Json<'a>, key: &str) -> Result {
        let timeline = &mut self.timeline;
        match key {
            _ if json.skip_null() => {}
            "snapshot" => return Err(not_v8(container::HEAP_SNAPSHOT)),
            "nodes" if is_list_of_numbers(json) => return Err(not_v8(container::HEAP_SNAPSHOT)),
            "nodes" => self.nodes.insert(Nodes::default()).read(json, &mut self.frames)?,
            "head" => {
                let head = Head::read(json, &mut self.frames).map_err(|error| error.within("head"))?;
                self.head = Some(head);
            }
            "startTime" => timeline.start_time = Some(read_time(json, "startTime")?),
            "endTime" => timeline.end_time = Some(read_time(json, "endTime")?),
            // A heap profile's samples are objects too. They repeat what its tree says, and are never read.
            "samples" if json.peek_inside() == Some(b'{') => self.sample_objects = Some(json.postpone()?),
            "samples" => {
                let samples = timeline.samples.insert(Vec::new());
                json.array("samples", &mut |json| json.integer().and_then(|id| json.keep(samples, id)))?;
            }
            "timestamps" if is_list_of_numbers(json) => read_times(json, "timestamps", &mut self.timestamps)?,
            "timeDeltas" => {
                timeline.time_deltas.clear();
                read_times(json, "timeDeltas", &mut timeline.time_deltas)?;
            }
            _ => json.skip()?,
        }
        Ok(())
    }
}

/// Whether an array comes next, and starts with a digit.
fn is_list_of_numbers(json: &Json) -> bool {
    matches!(json.peek_inside(), Some(b'0'..=b'9'))
}

fn read_time(json: &mut Json, name: &'static str) -> Result<f64> {
    json.number().map_err(|error| error.within(name))
}

fn read_times(json: &mut Json, name: &'static str, times: &mut Vec<f64>) -> Result {
    json.array(name, &mut |json| {
        let time = json.number()?;
        json.keep(times, time)
    })
}

fn not_v8(found: &str) -> Error {
    wrong_format("a V8 profile", found)
}
