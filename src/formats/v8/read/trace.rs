//! The CPU profiles among the events of a Chrome or Node.js trace.
//!
//! V8 writes a `Profile` event, and then `ProfileChunk` events with the same process and id. Those come from
//! another thread, so the file may have them in any order. Older DevTools wrote one `CpuProfile` event.

use std::borrow::Cow;
use std::num::NonZeroU32;

use super::cpu::{Nodes, Sampler};
use super::frames::FrameReader;
use crate::formats::json::{Json, MAX_SAFE};
use crate::formats::v8::{CpuProfile, Document, Tick};
use crate::memory::{self, HashMap, IndexSet};
use crate::profile::quote;
use crate::{Code, Error, Result};

type Text<'a> = Cow<'a, str>;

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
    pid: Text<'a>,
    tid: Text<'a>,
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
                (0, "pid", _) if is_scalar => self.pid = json.string_or_numeral()?,
                (0, "tid", _) if is_scalar => self.tid = json.string_or_numeral()?,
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

    fn sample(&self, json: &Json, sampler: &mut Sampler, mut lines: Option<&mut Lines>) -> Result {
        let [mut ids, mut deltas, mut own_lines] = [self.samples, self.deltas, self.lines]
            .map(|list| resume(json, list).and_then(|mut json| json.open(b'[').map(|()| json).ok()));
        fn next(list: &mut Option<Json>) -> Result<Option<f64>> {
            let Some(json) = list else { return Ok(None) };
            if json.next_item()? { json.number().map(Some) } else { Ok(list.take().and(None)) }
        }
        loop {
            let (id, delta) = match (next(&mut ids)?, next(&mut deltas)?) {
                (Some(id), Some(delta)) => (id as i64, delta),
                (None, None) => return Ok(()),
                _ => return Err(Error::invalid("its samples and timeDeltas differ in number")),
            };
            let node = sampler.find(id)?;
            sampler.push(node, delta)?;
            let Some(lines) = &mut lines else { continue };
            let line = next(&mut own_lines)?.unwrap_or(0.0) as u32;
            lines.try_reserve(1).map_err(|_| memory::out_of_memory(32 * lines.len()))?;
            let count = lines.entry((node, line)).or_default();
            *count = count.saturating_add(1);
        }
    }
}

/// A bare array may be left open, as by a program that was killed.
pub fn read(json: &mut Json, may_be_open: bool) -> Result<CpuProfile> {
    let (mut events, mut names) = (Vec::new(), HashMap::default());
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
            "Profile" if !event.id.is_empty() => memory::push(&mut events, event)?,
            "ProfileChunk" => memory::push(&mut events, event)?,
            "CpuProfile" if event.profile.is_some() => memory::push(&mut events, event)?,
            "thread_name" => names.extend(event.thread_name.map(|name| ((event.pid, event.tid), name))),
            _ => {}
        }
    }
    let (groups, strays) = group(&events)?;
    let (mut threads, mut uses) = (Vec::new(), HashMap::<_, IndexSet<_>>::default());
    for group in groups {
        let (profile, ids) = (assemble(json, &group)?, (group[0].pid.clone(), group[0].tid.clone()));
        if profile.threads[0].count > 0 {
            uses.entry(names.get(&ids)).or_default().insert(ids.clone());
            memory::push(&mut threads, (profile, ids))?;
        }
    }
    if threads.is_empty() {
        let cause = "this is a Chrome trace with no CPU samples; record it with JavaScript samples on, \
                     which is the category disabled-by-default-v8.cpu_profiler";
        return Err(Error::new(Code::WrongFormat, cause));
    }
    // Two profilers may sample one thread, as tracing and the inspector do.
    let (mut earlier, mut doubled) = (HashMap::<_, (usize, i64)>::default(), None);
    let named = |(mut profile, ids): (CpuProfile, _)| {
        let mut name = match names.get(&ids) {
            Some(name) if uses[&Some(name)].len() == 1 && !name.is_empty() => format!("{name:.200}"),
            name => format!("{:.200} {:.40}:{:.40}", name.map_or("thread", |name| name), ids.0, ids.1),
        };
        let (count, end) = earlier.entry(ids).or_insert((1, i64::MIN));
        if profile.start_time + profile.lead_in() < *end {
            *count += 1;
            name = doubled.insert(format!("{name} ({count})")).clone();
        }
        *end = (*end).max(profile.start_time + profile.length());
        profile.threads[0].name = Some(name);
        profile
    };
    let mut profile = CpuProfile::join(memory::collect(threads.into_iter().map(named))?)?;
    profile.warnings.extend(doubled.map(|name| {
        format!("a thread has two profiles at once, so its time counts twice; the label \"thread\" tells them apart, as in {}", quote(&name))
    }));
    let warning = || format!("skipped {strays} ProfileChunk events whose Profile event is not in the trace");
    profile.warnings.extend((strays > 0).then(warning));
    Ok(profile)
}

/// The events of each profile in order, and how many chunks belong to none. An id may be used again.
fn group<'e, 'a>(events: &'e [Event<'a>]) -> Result<(Vec<Vec<&'e Event<'a>>>, usize)> {
    let mut sorted = memory::collect(events.iter())?;
    let is_chunk = |event: &Event| event.name == "ProfileChunk";
    crate::sort::by(&mut sorted, |a, b| a.time.total_cmp(&b.time).then(is_chunk(a).cmp(&is_chunk(b))))?;
    let (mut groups, mut open) = (Vec::<Vec<_>>::new(), HashMap::<_, usize>::default());
    // A chunk that seems earlier than its `Profile` event still belongs to it.
    let mut early = HashMap::<_, Vec<_>>::default();
    for event in sorted {
        let key = (&event.pid, &event.id);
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

fn assemble(json: &Json, events: &[&Event]) -> Result<CpuProfile> {
    let first = events[0];
    if let Some(mut json) = resume(json, first.profile).filter(|_| first.name == "CpuProfile") {
        return Document::read(&mut json).and_then(Document::into_cpu).map_err(|error| first.place(error));
    }
    let (mut frames, mut nodes) = (FrameReader::default(), Nodes::default());
    for (event, mut json) in events.iter().filter_map(|event| Some((event, resume(json, event.nodes)?))) {
        nodes.read(&mut json, &mut frames).map_err(|error| event.place(error))?;
    }
    let mut sampler = Sampler::new(nodes).map_err(|error| first.place(error))?;
    let mut lines = events.iter().any(|event| event.lines.is_some()).then(Lines::default);
    for event in events {
        event.sample(json, &mut sampler, lines.as_mut()).map_err(|error| event.place(error))?;
    }
    if let Some(lines) = lines {
        sampler.ticks =
            memory::collect(lines.into_iter().map(|((node, line), count)| Tick { node, line, count }))?;
        crate::sort::by_key(&mut sampler.ticks, |tick| (tick.node, tick.line))?;
    }
    let time = |time: f64| (time.round() as i64).min(MAX_SAFE);
    let end_time = events.iter().rev().find_map(|event| event.end_time).map(time);
    sampler.finish(frames.frames, time(first.start_time.unwrap_or(first.time)), end_time)
}
