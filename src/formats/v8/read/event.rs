//! Reads one event of a Chrome or Node.js trace.

use std::borrow::Cow;
use std::num::NonZeroU32;

use crate::formats::json::Json;
use crate::{Error, Result};

type Text<'a> = Cow<'a, str>;

/// How many of an array's first items are searched for an event.
const ITEMS_SEARCHED: usize = 4;

// How deep an object is in an event, along the path `args.data.cpuProfile`.
const EVENT: u8 = 0;
const ARGS: u8 = 1;
const DATA: u8 = 2;
const CPU_PROFILE: u8 = 3;

/// A thread's ids as the file spells them, since some tools write strings.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ThreadId<'a> {
    pub pid: Text<'a>,
    pub tid: Text<'a>,
}

/// Where a value starts in the text, if the event has it. A trace may have a million chunks, so this is small.
pub type Mark = Option<NonZeroU32>;

fn mark(json: &Json) -> Mark {
    NonZeroU32::new(json.position() as u32)
}

/// A parser that stands before the marked value.
pub fn resume<'a>(json: &Json<'a>, mark: Mark) -> Option<Json<'a>> {
    mark.map(|position| json.at(position.get() as usize))
}

/// The members of an event that matter to a CPU profile. Its name may come last, so the large ones are only
/// marked, and are read once they are known to be needed.
#[derive(Default)]
pub struct Event<'a> {
    /// Its position among the trace's events.
    pub index: usize,
    pub name: Text<'a>,
    pub thread: ThreadId<'a>,
    pub id: Text<'a>,
    pub time: f64,
    pub thread_name: Option<Text<'a>>,
    pub start_time: Option<f64>,
    pub end_time: Option<f64>,
    pub profile: Mark,
    pub nodes: Mark,
    pub samples: Mark,
    pub deltas: Mark,
    pub lines: Mark,
}

/// Whether the text starts as an array that has an event among its first items. An event is known by its
/// phase, `ph`.
pub fn is_list_of_events(text: &str) -> bool {
    let mut found = false;
    // Text that is damaged or cut short counts for what came before.
    let _ = search_for_phase(&mut Json::new(text, &[]), &mut found);
    found
}

fn search_for_phase(json: &mut Json, found: &mut bool) -> Result {
    json.open(b'[')?;
    for _ in 0..ITEMS_SEARCHED {
        json.next_item()?;
        if json.peek() != Some(b'{') {
            json.skip()?;
            continue;
        }
        json.object(&mut |json, key| {
            *found |= key == "ph";
            json.skip()
        })?;
        if *found {
            break;
        }
    }
    Ok(())
}

impl<'a> Event<'a> {
    /// Reads the next item of a trace. One that is no object is skipped, and leaves the event without a name.
    pub fn read(&mut self, json: &mut Json<'a>) -> Result {
        let outcome = if json.peek() == Some(b'{') { self.read_object(json, EVENT) } else { json.skip() };
        outcome.map_err(|error| self.add_path(error))
    }

    /// Other events use the same keys for other things, so a member counts only at the right depth, and with
    /// the right kind of value.
    fn read_object(&mut self, json: &mut Json<'a>, depth: u8) -> Result {
        json.object(&mut |json, key| {
            let first = json.peek().unwrap_or_default();
            let is_scalar = matches!(first, b'"' | b'-' | b'0'..=b'9');
            match (depth, key, first) {
                (EVENT, "name", b'"') => self.name = json.string()?,
                (EVENT, "pid", _) if is_scalar => self.thread.pid = json.string_or_numeral()?,
                (EVENT, "tid", _) if is_scalar => self.thread.tid = json.string_or_numeral()?,
                (EVENT, "id", _) if is_scalar => self.id = json.string_or_numeral()?,
                (EVENT, "id2", b'{') => {
                    json.object(&mut |json, _| json.string_or_numeral().map(|id| self.id = id))?
                }
                (EVENT, "ts", b'0'..=b'9') => self.time = json.real()?,
                (EVENT, "args", b'{') => self.read_object(json, ARGS)?,
                (ARGS, "data", b'{') => self.read_object(json, DATA)?,
                (ARGS, "name", b'"') => self.thread_name = Some(json.string()?),
                (DATA, "startTime", b'0'..=b'9') => self.start_time = Some(json.real()?),
                (DATA, "endTime", b'0'..=b'9') => self.end_time = Some(json.real()?),
                (DATA, "cpuProfile", b'{') => {
                    self.profile = mark(json);
                    self.read_object(json, CPU_PROFILE)?;
                }
                (DATA | CPU_PROFILE, "timeDeltas", b'[') => self.deltas = mark(&json.postpone()?),
                (DATA | CPU_PROFILE, "lines", b'[') => self.lines = mark(&json.postpone()?),
                (CPU_PROFILE, "nodes", b'[') => self.nodes = mark(&json.postpone()?),
                (CPU_PROFILE, "samples", b'[') => self.samples = mark(&json.postpone()?),
                _ => json.skip()?,
            }
            Ok(())
        })
    }

    /// Says in an error which event it is about.
    pub fn add_path(&self, error: Error) -> Error {
        error.within_item("traceEvents", self.index)
    }
}
