//! The CPU profiles among the events of a Chrome or Node.js trace.
//!
//! V8 writes a `Profile` event, and then `ProfileChunk` events with the same process and id. Those come from
//! another thread, so the file may have them in any order. Older DevTools wrote one `CpuProfile` event.

use super::cpu::{LOST_CALLERS, Nodes};
use super::event::{Event, Mark, ThreadId, resume};
use super::frames::FrameReader;
use super::sampler::Sampler;
use super::trace_threads::{self, ThreadNames};
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::{CpuProfile, Document, Tick};
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

/// How often each node was sampled on each line, by node and line.
type LineCounts = HashMap<(u32, u32), u32>;

/// About what an entry of [`LineCounts`] takes, for the error when there is no room.
const LINE_COUNT_BYTES: usize = 32;

/// What a trace's events say of its CPU profiles.
#[derive(Default)]
pub struct Trace<'a> {
    /// The profiles that have samples, each with its thread.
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
        let mut warnings = Vec::new();
        if stray_chunks > 0 {
            warnings.push(format!(
                "skipped {stray_chunks} ProfileChunk events whose Profile event is not in the trace"
            ));
        }
        if samples > 0 {
            warnings.push(format!(
                "the trace has lost a chunk, so it lacks the stack of {samples} of its samples, \
                 which were skipped"
            ));
        }
        if orphans > 0 {
            warnings.push(format!(
                "the trace has lost a chunk, so it lacks the caller of {orphans} of its nodes, \
                 which are under {LOST_CALLERS}"
            ));
        }
        warnings
    }
}

impl<'a> Trace<'a> {
    /// Reads the array of events. With `may_be_open` it need not be closed: a program that is killed leaves a
    /// bare array open.
    pub fn read(json: &mut Json<'a>, may_be_open: bool) -> Result<Self> {
        let mut trace = Self::default();
        let events = read_events(json, may_be_open, &mut trace.names)?;
        let (groups, stray_chunks) = group_by_profile(&events)?;
        trace.losses.stray_chunks = stray_chunks;
        for group in groups {
            let profile = assemble(json, &group, &mut trace.losses)?;
            if profile.threads[0].count > 0 {
                memory::push(&mut trace.profiles, (group[0].thread.clone(), profile))?;
            }
        }
        Ok(trace)
    }

    /// One profile of all the threads. It fails if none has a sample.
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

    json.open(b'[').map_err(|error| error.within("traceEvents"))?;
    for index in 0.. {
        if may_be_open && is_at_end(json) {
            let rest = json.rest().len();
            json.advance(rest);
            break;
        }
        if !json.next_item()? {
            break;
        }
        let mut event = Event { index, ..Event::default() };
        event.read(json)?;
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

/// Whether the text has no more than a comma and a closing bracket left.
fn is_at_end(json: &mut Json) -> bool {
    matches!(json.rest().trim_start_matches(',').trim_start(), "" | "]")
}

/// The events of each profile in order, and how many chunks belong to none. An id may be used again.
fn group_by_profile<'e, 'a>(events: &'e [Event<'a>]) -> Result<(Vec<Vec<&'e Event<'a>>>, usize)> {
    let mut sorted = memory::collect(events.iter())?;
    let is_chunk = |event: &Event| event.name == "ProfileChunk";
    memory::ensure_room_to_sort(&sorted)?;
    sorted.sort_by(|a, b| a.time.total_cmp(&b.time).then(is_chunk(a).cmp(&is_chunk(b))));

    let mut groups = Vec::<Vec<_>>::new();
    // The position of the latest group of each process and id.
    let mut open = HashMap::<_, usize>::default();
    // A chunk that seems earlier than its `Profile` event still belongs to it.
    let mut early = HashMap::<_, Vec<_>>::default();
    for event in sorted {
        let key = (&event.thread.pid, &event.id);
        match (&*event.name, open.get(&key)) {
            ("ProfileChunk", Some(&at)) => memory::push(&mut groups[at], event)?,
            ("ProfileChunk", None) => memory::push(early.entry(key).or_default(), event)?,
            ("Profile", _) => {
                open.insert(key, groups.len());
                let early_chunks = early.remove(&key).unwrap_or_default();
                memory::push(&mut groups, std::iter::once(event).chain(early_chunks).collect())?;
            }
            _ => memory::push(&mut groups, vec![event])?,
        }
    }
    let stray_chunks = early.values().map(Vec::len).sum();
    Ok((groups, stray_chunks))
}

/// Makes the profile of one group of events.
fn assemble(json: &Json, events: &[&Event], losses: &mut Losses) -> Result<CpuProfile> {
    let first = events[0];
    if first.name == "CpuProfile"
        && let Some(mut json) = resume(json, first.profile)
    {
        return Document::read(&mut json).and_then(Document::into_cpu).map_err(|error| first.add_path(error));
    }

    let mut reader = FrameReader::default();
    let mut nodes = Nodes::default();
    for event in events {
        if let Some(mut json) = resume(json, event.nodes) {
            nodes.read(&mut json, &mut reader).map_err(|error| event.add_path(error))?;
        }
    }
    losses.orphans += nodes.adopt_orphans(&mut reader.frames).map_err(|error| first.add_path(error))?;

    let mut sampler = Sampler::new(nodes, None).map_err(|error| first.add_path(error))?;
    let has_lines = events.iter().any(|event| event.lines.is_some());
    let mut line_counts = has_lines.then(LineCounts::default);
    for event in events {
        let unknown = add_samples(json, event, &mut sampler, line_counts.as_mut());
        losses.samples += unknown.map_err(|error| event.add_path(error))?;
    }
    if let Some(line_counts) = line_counts {
        let ticks = line_counts.into_iter().map(|((node, line), count)| Tick { node, line, count });
        sampler.ticks = memory::collect(ticks)?;
        sampler.ticks.sort_unstable_by_key(|tick| (tick.node, tick.line));
    }

    let rounded = |time: f64| (time.round() as i64).min(MAX_SAFE);
    let start_time = rounded(first.start_time.unwrap_or(first.time));
    let end_time = events.iter().rev().find_map(|event| event.end_time).map(rounded);
    sampler.finish(reader.frames, start_time, end_time)
}

/// Passes an event's samples to `sampler`, and returns the number of those whose node is unknown.
fn add_samples(
    json: &Json,
    event: &Event,
    sampler: &mut Sampler,
    mut line_counts: Option<&mut LineCounts>,
) -> Result<usize> {
    let mut ids = Numbers::at(json, event.samples);
    let mut deltas = Numbers::at(json, event.deltas);
    let mut lines = Numbers::at(json, event.lines);
    let mut unknown = 0;
    loop {
        let (id, delta) = match (ids.read()?, deltas.read()?) {
            (Some(id), Some(delta)) => (id as i64, delta),
            (None, None) => return Ok(unknown),
            _ => return Err(Error::invalid("its samples and timeDeltas differ in number")),
        };
        let line = lines.read()?.unwrap_or(0.0) as u32;
        let Some(node) = sampler.node(id) else {
            unknown += 1;
            sampler.pass(delta)?;
            continue;
        };
        sampler.push(node, delta)?;
        if let Some(counts) = &mut line_counts {
            counts.try_reserve(1).map_err(|_| memory::out_of_memory(LINE_COUNT_BYTES * counts.len()))?;
            let count = counts.entry((node, line)).or_default();
            *count = count.saturating_add(1);
        }
    }
}

/// An array of numbers that is read in step with others. The parser is `None` if the array is absent or over.
struct Numbers<'a>(Option<Json<'a>>);

impl<'a> Numbers<'a> {
    fn at(json: &Json<'a>, mark: Mark) -> Self {
        Self(resume(json, mark).and_then(|mut json| json.open(b'[').is_ok().then_some(json)))
    }

    fn read(&mut self) -> Result<Option<f64>> {
        let Some(json) = &mut self.0 else { return Ok(None) };
        if json.next_item()? {
            return json.number().map(Some);
        }
        self.0 = None;
        Ok(None)
    }
}
