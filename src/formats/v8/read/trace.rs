//! The CPU profiles among the events of a Chrome or Node.js trace.
//!
//! V8 writes a `Profile` event, and then `ProfileChunk` events with the same process and id. Those come from
//! another thread, so the file may have them in any order. Older DevTools wrote one `CpuProfile` event.

use std::borrow::Cow;
use std::num::NonZeroU32;

use super::cpu::{LOST_CALLERS, Nodes};
use super::frames::FrameReader;
use super::sampler::Sampler;
use super::trace_threads::{self, ThreadNames};
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::{CpuProfile, Document, Tick};
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

type Text<'a> = Cow<'a, str>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ThreadId<'a> {
    pub pid: Text<'a>,
    pub tid: Text<'a>,
}

/// How often each node was sampled on each line.
type Lines = HashMap<(u32, u32), u32>;

/// Where a value starts. A trace may have a million chunks, so this is small.
type Mark = Option<NonZeroU32>;

fn mark(json: &Json) -> Mark {
    NonZeroU32::new(json.position() as u32)
}

fn resume<'a>(json: &Json<'a>, mark: Mark) -> Option<Json<'a>> {
    mark.map(|position| json.at(position.get() as usize))
}

/// Its name may come last, so what may be needed is only marked until the event has ended.
#[derive(Default)]
struct Event<'a> {
    index: usize,
    name: Text<'a>,
    thread: ThreadId<'a>,
    id: Text<'a>,
    time: f64,
    thread_name: Option<Text<'a>>,
    start_time: Option<f64>,
    end_time: Option<f64>,
    profile: Mark,
    nodes: Mark,
    samples: Mark,
    deltas: Mark,
    lines: Mark,
}

/// Whether the text starts as an array in which an event, with its phase, soon comes.
pub fn is_list_of_events(text: &str) -> bool {
    let (mut json, mut found) = (Json::new(text, &[]), false);
    let _ = json.open(b'[').and_then(|()| {
        (0..4).try_for_each(|_| match json.next_item().map(|_| json.peek())? {
            Some(b'{') if !found => json.object(&mut |json, key| {
                found |= key == "ph";
                json.skip()
            }),
            _ if found => Ok(()),
            _ => json.skip(),
        })
    });
    found
}

impl<'a> Event<'a> {
    /// `depth` counts the objects of `args.data.cpuProfile`. Other events use the same names for other things.
    fn read(&mut self, json: &mut Json<'a>, depth: u8) -> Result {
        json.object(&mut |json, key| {
            let first = json.peek().unwrap_or_default();
            let is_scalar = matches!(first, b'"' | b'-' | b'0'..=b'9');
            match (depth, key, first) {
                (0, "name", b'"') => self.name = json.string()?,
                (0, "pid", _) if is_scalar => self.thread.pid = json.string_or_numeral()?,
                (0, "tid", _) if is_scalar => self.thread.tid = json.string_or_numeral()?,
                (0, "id", _) if is_scalar => self.id = json.string_or_numeral()?,
                (0, "id2", b'{') => {
                    json.object(&mut |json, _| json.string_or_numeral().map(|id| self.id = id))?
                }
                (0, "ts", b'0'..=b'9') => self.time = json.real()?,
                (0, "args", b'{') | (1, "data", b'{') => self.read(json, depth + 1)?,
                (1, "name", b'"') => self.thread_name = Some(json.string()?),
                (2, "startTime", b'0'..=b'9') => self.start_time = Some(json.real()?),
                (2, "endTime", b'0'..=b'9') => self.end_time = Some(json.real()?),
                (2, "cpuProfile", b'{') => {
                    self.profile = mark(json);
                    self.read(json, depth + 1)?;
                }
                (2 | 3, "timeDeltas", b'[') => self.deltas = mark(&json.postpone()?),
                (2 | 3, "lines", b'[') => self.lines = mark(&json.postpone()?),
                (3, "nodes", b'[') => self.nodes = mark(&json.postpone()?),
                (3, "samples", b'[') => self.samples = mark(&json.postpone()?),
                _ => json.skip()?,
            }
            Ok(())
        })
    }

    fn place(&self, error: Error) -> Error {
        error.within_item("traceEvents", self.index)
    }

    /// Passes its samples to `sampler`, and returns the number of those whose node is unknown.
    fn sample(&self, json: &Json, sampler: &mut Sampler, mut lines: Option<&mut Lines>) -> Result<usize> {
        let mut unknown = 0;
        let [mut ids, mut deltas, mut own_lines] = [self.samples, self.deltas, self.lines]
            .map(|list| resume(json, list).and_then(|mut json| json.open(b'[').map(|()| json).ok()));
        fn next(list: &mut Option<Json>) -> Result<Option<f64>> {
            let Some(json) = list else { return Ok(None) };
            if json.next_item()? { json.number().map(Some) } else { Ok(list.take().and(None)) }
        }
        loop {
            let (id, delta) = match (next(&mut ids)?, next(&mut deltas)?) {
                (Some(id), Some(delta)) => (id as i64, delta),
                (None, None) => return Ok(unknown),
                _ => return Err(Error::invalid("its samples and timeDeltas differ in number")),
            };
            let line = next(&mut own_lines)?.unwrap_or(0.0) as u32;
            let Some(node) = sampler.node(id) else {
                unknown += 1;
                sampler.pass(delta)?;
                continue;
            };
            sampler.push(node, delta)?;
            let Some(lines) = &mut lines else { continue };
            lines.try_reserve(1).map_err(|_| memory::out_of_memory(32 * lines.len()))?;
            let count = lines.entry((node, line)).or_default();
            *count = count.saturating_add(1);
        }
    }
}

/// What a trace's events say of its CPU profiles.
#[derive(Default)]
pub struct Trace<'a> {
    /// Each has samples.
    pub profiles: Vec<(ThreadId<'a>, CpuProfile)>,
    names: ThreadNames<'a>,
    losses: Losses,
}

/// What is missing because the trace's buffer was full, or the file was cut down.
#[derive(Default)]
struct Losses {
    /// Chunks without their `Profile` event.
    stray_chunks: usize,
    /// Samples whose node is in no chunk.
    samples: usize,
    /// Nodes whose parent is in no chunk.
    orphans: usize,
}

impl Losses {
    fn warnings(&self) -> Vec<String> {
        let &Self { stray_chunks, samples, orphans } = self;
        let all = [
            (
                stray_chunks,
                format!("skipped {stray_chunks} ProfileChunk events whose Profile event is not in the trace"),
            ),
            (
                samples,
                format!(
                    "the trace has lost a chunk, so it lacks the stack of {samples} of its samples, which were skipped"
                ),
            ),
            (
                orphans,
                format!(
                    "the trace has lost a chunk, so it lacks the caller of {orphans} of its nodes, which are under {LOST_CALLERS}"
                ),
            ),
        ];
        all.into_iter().filter(|(count, _)| *count > 0).map(|(_, warning)| warning).collect()
    }
}

impl<'a> Trace<'a> {
    /// A bare array may be left open, as by a program that was killed.
    pub fn read(json: &mut Json<'a>, may_be_open: bool) -> Result<Self> {
        let mut trace = Self::default();
        let events = read_events(json, may_be_open, &mut trace.names)?;
        let groups;
        (groups, trace.losses.stray_chunks) = group(&events)?;
        for group in groups {
            let profile = assemble(json, &group, &mut trace.losses)?;
            if profile.threads[0].count > 0 {
                memory::push(&mut trace.profiles, (group[0].thread.clone(), profile))?;
            }
        }
        Ok(trace)
    }

    pub fn into_profile(self) -> Result<CpuProfile> {
        let warnings = self.losses.warnings();
        if !self.profiles.is_empty() {
            let mut profile = trace_threads::join(self.profiles, &self.names)?;
            profile.warnings.extend(warnings);
            return Ok(profile);
        }
        Err(match warnings.first() {
            Some(warning) => Error::invalid(format!("no CPU sample of this trace can be read: {warning}")),
            None => Error::new(
                Code::WrongFormat,
                "this is a Chrome trace with no CPU samples; record it with JavaScript samples on, \
                 which is the category disabled-by-default-v8.cpu_profiler",
            ),
        })
    }
}

/// The events that hold CPU profiles. Those that name threads go into `names`.
fn read_events<'a>(
    json: &mut Json<'a>,
    may_be_open: bool,
    names: &mut ThreadNames<'a>,
) -> Result<Vec<Event<'a>>> {
    let mut events = Vec::new();
    let is_over =
        |json: &mut Json| may_be_open && matches!(json.rest().trim_start_matches(',').trim_start(), "" | "]");
    json.open(b'[').map_err(|error| error.within("traceEvents"))?;
    for index in 0.. {
        if is_over(json) {
            let rest = json.rest().len();
            json.advance(rest);
            break;
        } else if !json.next_item()? {
            break;
        }
        let mut event = Event { index, ..Event::default() };
        let outcome = if json.peek() == Some(b'{') { event.read(json, 0) } else { json.skip() };
        outcome.map_err(|error| event.place(error))?;
        match &*event.name {
            "Profile" if !event.id.is_empty() => json.keep(&mut events, event)?,
            "ProfileChunk" => json.keep(&mut events, event)?,
            "CpuProfile" if event.profile.is_some() => json.keep(&mut events, event)?,
            "thread_name" => names.extend(event.thread_name.map(|name| (event.thread, name))),
            _ => {}
        }
    }
    Ok(events)
}

/// The events of each profile in order, and how many chunks belong to none. An id may be used again.
fn group<'e, 'a>(events: &'e [Event<'a>]) -> Result<(Vec<Vec<&'e Event<'a>>>, usize)> {
    let mut sorted = memory::collect(events.iter())?;
    let is_chunk = |event: &Event| event.name == "ProfileChunk";
    memory::ensure_room_to_sort(&sorted)?;
    sorted.sort_by(|a, b| a.time.total_cmp(&b.time).then(is_chunk(a).cmp(&is_chunk(b))));
    let (mut groups, mut open) = (Vec::<Vec<_>>::new(), HashMap::<_, usize>::default());
    // A chunk that seems earlier than its `Profile` event still belongs to it.
    let mut early = HashMap::<_, Vec<_>>::default();
    for event in sorted {
        let key = (&event.thread.pid, &event.id);
        match (&*event.name, open.get(&key)) {
            ("ProfileChunk", Some(&at)) => memory::push(&mut groups[at], event)?,
            ("ProfileChunk", None) => memory::push(early.entry(key).or_default(), event)?,
            ("Profile", _) => {
                open.insert(key, groups.len());
                memory::push(
                    &mut groups,
                    [event].into_iter().chain(early.remove(&key).unwrap_or_default()).collect(),
                )?;
            }
            _ => memory::push(&mut groups, vec![event])?,
        }
    }
    Ok((groups, early.values().map(Vec::len).sum()))
}

fn assemble(json: &Json, events: &[&Event], losses: &mut Losses) -> Result<CpuProfile> {
    let first = events[0];
    if let Some(mut json) = resume(json, first.profile).filter(|_| first.name == "CpuProfile") {
        return Document::read(&mut json).and_then(Document::into_cpu).map_err(|error| first.place(error));
    }
    let (mut frames, mut nodes) = (FrameReader::default(), Nodes::default());
    for (event, mut json) in events.iter().filter_map(|event| Some((event, resume(json, event.nodes)?))) {
        nodes.read(&mut json, &mut frames).map_err(|error| event.place(error))?;
    }
    losses.orphans += nodes.adopt_orphans(&mut frames.frames).map_err(|error| first.place(error))?;
    let mut sampler = Sampler::new(nodes, None).map_err(|error| first.place(error))?;
    let mut lines = events.iter().any(|event| event.lines.is_some()).then(Lines::default);
    for event in events {
        losses.samples +=
            event.sample(json, &mut sampler, lines.as_mut()).map_err(|error| event.place(error))?;
    }
    if let Some(lines) = lines {
        sampler.ticks =
            memory::collect(lines.into_iter().map(|((node, line), count)| Tick { node, line, count }))?;
        sampler.ticks.sort_unstable_by_key(|tick| (tick.node, tick.line));
    }
    let time = |time: f64| (time.round() as i64).min(MAX_SAFE);
    let end_time = events.iter().rev().find_map(|event| event.end_time).map(time);
    sampler.finish(frames.frames, time(first.start_time.unwrap_or(first.time)), end_time)
}
