//! Makes one profile of the journals in a folder.
//!
//! Each journal is read twice: once for its call tree and its size, and once for its samples. So the memory that is
//! needed is that of the result, however long the recording ran.

mod compiled;
mod moments;
mod stacks;
mod thinning;
mod thread;

use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use ts_rs::TS;

use self::moments::Moment;
use self::stacks::Stacks;
use self::thinning::{Lengths, Thinner};
use self::thread::Thread;
use super::journal::{HeapValue, Journal};
use super::{HEAP_INTERVAL, INTERVAL};
use crate::formats::{OpenOptions, Opened, Origin};
use crate::pprof::Label;
use crate::profile::{Builder, TURN_KEY, Warning};
use crate::{Code, Error, Result, memory};

const NANOS_PER_MICRO: i64 = 1000;

/// Times are in microseconds on the journals' clock.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MergeJournalsRequest")]
pub struct MergeRequest {
    pub folder: String,
    #[serde(flatten)]
    pub options: OpenOptions,
    pub heap: bool,
    /// The part of the journals that counts.
    pub from: i64,
    pub until: i64,
    /// What turns a time into one since 1970.
    pub date_offset: i64,
    /// The folder of the scripts that are loaded into a recorded thread.
    pub agent_folder: String,
    /// The one of them whose functions only pass the program's own calls on.
    pub wrappers_file: String,
    /// What the threads that could not start a journal have to say.
    pub problems: Vec<String>,
}

impl MergeRequest {
    fn window(&self) -> Range<i64> {
        self.from..self.until
    }

    fn nanos_since_1970(&self, time: i64) -> i64 {
        NANOS_PER_MICRO * (time + self.date_offset)
    }
}

pub fn merge(request: &MergeRequest) -> Result<Opened> {
    let mut lengths = Lengths::default();
    let mut threads = Vec::new();
    for journal in Journal::all_in(Path::new(&request.folder))? {
        threads.extend(Thread::survey(journal, request.window(), &mut lengths)?);
    }
    threads.sort_by_key(|thread| (thread.owner.pid, thread.owner.thread));
    if threads.is_empty() {
        return Err(Error::new(Code::NotFound, "no process left a profile"));
    }

    let mut builder = Builder::new(request.options.limits.max_memory);
    builder.header.time_nanos = request.nanos_since_1970(request.from);
    builder.header.duration_nanos = NANOS_PER_MICRO * (request.until - request.from).max(0);
    let mut stacks = Stacks::new(&mut builder, &threads, request)?;
    let mut warnings = request.problems.clone();
    warnings.extend(threads.iter().filter_map(Thread::failure));
    warnings.extend(describe_unfinished(&threads));
    warnings.extend(if request.heap {
        add_heap(&mut builder, &mut stacks, &threads)?
    } else {
        add_time(&mut builder, &mut stacks, &threads, lengths.step(), request)?
    });

    for message in &warnings {
        builder.add_warning(Warning { file: String::new(), message: message.clone() })?;
    }
    for warning in stacks.into_warnings() {
        warnings.extend(warning.is_worth_telling().then(|| warning.to_string()));
        builder.add_warning(warning)?;
    }
    let model = request.options.amendments.apply(builder.finish()?)?;
    Ok(Opened { model, origin: Origin { warnings, ..Origin::default() } })
}

/// Names the processes whose journals stop short. A test runner may kill dozens.
fn describe_unfinished(threads: &[Thread]) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let unfinished = threads.iter().filter(|thread| thread.owner.thread == 0 && !thread.has_ended);
    let names = Vec::from_iter(unfinished.map(Thread::process_name));
    let named = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len() {
        0 => None,
        1 => Some(format!("{named} was killed or is still running, so its last moment is missing")),
        count => {
            let others = if count > MOST_NAMED { ", …" } else { "" };
            let cause = "were killed or are still running, so their last moments are missing";
            Some(format!("{count} processes {cause}: {named}{others}"))
        }
    }
}

/// Adds a sample for each moment, none shorter than `step`. Returns what the user must be told.
fn add_time(
    builder: &mut Builder,
    stacks: &mut Stacks,
    threads: &[Thread],
    step: i64,
    request: &MergeRequest,
) -> Result<Option<String>> {
    builder
        .set_types(&[("samples", "count"), ("wall", "nanoseconds")], NANOS_PER_MICRO * i64::from(INTERVAL))?;
    let time_label = Label { key: builder.string("timestamp_ns")?, ..Label::default() };
    let turn_label = Label { key: builder.string(TURN_KEY)?, ..Label::default() };
    for (position, thread) in threads.iter().enumerate() {
        let thread_labels = thread.labels(builder)?;
        let nodes = 0..thread.tree.nodes.len() as u32;
        let is_recorder = memory::collect(nodes.map(|node| stacks.is_recorder(position, node)))?;
        let mut labels = Vec::new();
        let mut thinner = Thinner::new(step, |moment: Moment| {
            labels.clone_from(&thread_labels);
            labels.push(Label { num: request.nanos_since_1970(moment.start), ..time_label.clone() });
            labels.extend(moment.turn.map(|turn| Label { num: turn.into(), ..turn_label.clone() }));
            let stack = stacks.of(builder, position, moment.node, moment.line)?;
            builder.add_sample(stack, &[moment.count, NANOS_PER_MICRO * moment.length], &labels).map(drop)
        });
        // Where the recorder has woken a thread, that would otherwise have gone on waiting.
        let mut wait = None::<Moment>;
        thread.each_moment(request.window(), |mut moment| {
            let is_recorder = is_recorder.get(moment.node as usize).is_none_or(|&is_recorder| is_recorder);
            if let Some(wait) = wait.filter(|_| is_recorder) {
                (moment.node, moment.line, moment.turn) = (wait.node, wait.line, None);
            }
            wait = moment.turn.is_none().then_some(moment);
            thinner.push(moment)
        })?;
        thinner.finish()?;
    }
    let milliseconds = step / 1000;
    let note = format!("the recording is long, so it keeps one sample for every {milliseconds} ms");
    Ok((step > i64::from(INTERVAL)).then_some(note))
}

/// Adds a sample for each stack that has allocated. Returns what the user must be told.
fn add_heap(builder: &mut Builder, stacks: &mut Stacks, threads: &[Thread]) -> Result<Option<String>> {
    // A value that some thread could not measure would add up to too little.
    let is_known = |value: &HeapValue| {
        threads.iter().all(|thread| thread.heap.is_empty() || thread.heap.contains_key(value))
    };
    let values = Vec::from_iter([HeapValue::Allocated, HeapValue::InUse].into_iter().filter(is_known));
    let sample_type = |value: &HeapValue| match value {
        HeapValue::Allocated => ("alloc_space", "bytes"),
        HeapValue::InUse => ("inuse_space", "bytes"),
    };
    builder.set_types(&Vec::from_iter(values.iter().map(sample_type)), HEAP_INTERVAL.into())?;
    for (position, thread) in threads.iter().enumerate() {
        let labels = thread.labels(builder)?;
        for node in 0..thread.tree.nodes.len() as u32 {
            let bytes_of = |value| thread.heap.get(value).and_then(|bytes| bytes.get(&node)).copied();
            let bytes = Vec::from_iter(values.iter().map(|value| bytes_of(value).unwrap_or(0)));
            if bytes.iter().any(|&bytes| bytes > 0) {
                let stack = stacks.of(builder, position, node, 0)?;
                builder.add_up(stack, &bytes, &labels)?;
            }
        }
    }
    let note = "Node's inspector counts either what is alive or all allocations; for alloc_space, record again \
                with --allocations";
    Ok((values == [HeapValue::InUse]).then(|| note.to_owned()))
}
