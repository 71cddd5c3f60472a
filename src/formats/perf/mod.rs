//! The text that Linux's `perf script` prints: a line for each sample, and under it a line for each frame.

mod entries;
mod frame;
mod header;
mod survey;
mod words;

use self::entries::{Entry, Shape, entries};
use self::frame::Frame;
use self::header::Header;
use self::survey::Survey;
use super::lines::OddLines;
use super::{Format, Look, Reading, v8};
use crate::container::decode_text;
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::{Function, Line, Location, Mapping};
use crate::profile::{Builder, Model, Moment, MomentLog, Track, Weight, quote};
use crate::{Code, Error, Result};

pub(super) const FORMAT: Format = Format { name: "perf", keys: &[], recognise, read, writers: &[] };

/// perf's own warnings may come first. Other text can pass for one field, so a sample must show two.
fn recognise(Look { text, .. }: &Look) -> bool {
    let head = Vec::from_iter(entries(text, Shape::UNKNOWN).take(10));
    head.iter().enumerate().any(|(at, entry)| match (entry, head.get(at + 1)) {
        (Entry::Sample(sample), Some(Entry::Frame(frame))) => {
            sample.time.is_some() || !sample.pid.is_empty() || frame.text.ends_with(')') || frame.is_padded
        }
        (Entry::Frame(frame), _) => frame.is_padded && has_symbol(frame.text),
        (Entry::Sample(sample), _) => {
            let has_amount = sample.time.is_some() || sample.period.is_some();
            let is_measured = !sample.event.is_empty() && (has_amount || sample.frame.is_some());
            is_measured || sample.frame.is_some_and(|frame| has_symbol(frame) || sample.time.is_some())
        }
        (Entry::Odd(_, line), _) => line.contains(": PERF_RECORD_"),
    })
}

/// Folded text may pad its counts as perf pads an address, but only another count can follow them.
fn has_symbol(frame: &str) -> bool {
    frame.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
}

/// What was counted, such as `cycles`.
#[derive(Default)]
struct Event<'a> {
    name: &'a str,
    /// The sample type for its periods, if the file has them.
    column: Option<usize>,
    log: MomentLog,
    samples: IndexSet<u32>,
}

impl Event<'_> {
    /// The period of a clock is in nanoseconds.
    fn sample_type(&self) -> (&str, &str) {
        match self.name.split([':', '/']).next() {
            Some("cpu-clock" | "task-clock") => ("cpu", "nanoseconds"),
            Some("") => ("events", "count"),
            _ => (self.name, "count"),
        }
    }
}

struct Converter<'a> {
    builder: Builder,
    events: Vec<Event<'a>>,
    /// The first and last time, if every sample has one.
    window: Option<(i64, i64)>,
    locations: HashMap<&'a str, u32>,
    stack: Vec<u32>,
}

fn read(bytes: &[u8], Reading { options, origin, .. }: &mut Reading) -> Result<Model> {
    let text = decode_text(bytes)?;
    let survey = Survey::of(&text)?;
    let shape = survey.shape;
    let mut converter = Converter::new(survey, Builder::new(options.limits.max_memory))?;
    let (mut open, mut odd) = (None, OddLines::default());
    for entry in entries(&text, shape) {
        match entry {
            Entry::Sample(header) => {
                open.replace(header).map_or(Ok(()), |done| converter.add_sample(done))?
            }
            Entry::Frame(frame) if open.is_some() => converter.add_frame(frame.text)?,
            Entry::Frame(frame) => odd.add(frame.number, frame.text),
            Entry::Odd(number, line) => odd.add(number, line),
        }
    }
    let no_samples = || Error::new(Code::WrongFormat, "not the output of perf script: no line is a sample");
    converter.add_sample(open.ok_or_else(no_samples)?)?;
    origin.warnings.extend(odd.warning("a sample or a frame"));
    if converter.locations.keys().all(|text| text.is_empty()) {
        origin
            .warnings
            .push("the samples name no functions; add ip and sym to the fields of perf script -F".into());
    }
    if let events @ [_, _, ..] = &converter.events[..] {
        let names = Vec::from_iter(events.iter().map(|event| quote(event.name))).join(", ");
        origin.warnings.push(format!(
            "\"samples\" counts all of the events {names}; the label \"event\" tells them apart"
        ));
    }
    converter.finish()
}

impl<'a> Converter<'a> {
    /// Each event with periods becomes a sample type.
    fn new(Survey { events: found, window, .. }: Survey<'a>, mut builder: Builder) -> Result<Self> {
        let mut events = Vec::<Event>::new();
        builder.add_sample_type("samples", "count")?;
        for (name, has_periods) in found {
            let mut event = Event { name, ..Event::default() };
            if has_periods {
                let (kind, unit) = event.sample_type();
                let is_taken = events.iter().any(|other| other.sample_type().0 == kind);
                builder.add_sample_type(if is_taken { name } else { kind }, unit)?;
                event.column = Some(builder.header.sample_type.len() - 1);
            }
            events.push(event);
        }
        builder.header.default_sample_type = builder.header.sample_type.get(1).map_or(0, |kind| kind.r#type);
        builder.header.duration_nanos = window.map_or(0, |(first, last)| 1000 * (last - first).max(0));
        Ok(Self { builder, events, window, locations: HashMap::default(), stack: Vec::new() })
    }

    fn add_frame(&mut self, text: &'a str) -> Result {
        let known = self.locations.get(text).copied();
        let location = known.map_or_else(|| self.new_location(text), Ok)?;
        memory::push(&mut self.stack, location)
    }

    fn new_location(&mut self, text: &'a str) -> Result<u32> {
        let (Frame { name, binary, script }, builder) = (Frame::parse(text), &mut self.builder);
        let mut location = Location::default();
        if let Some(v8::Script { url, line, column }) = script {
            let file = v8::path_of_url(url);
            let short = file.rsplit('/').next().unwrap_or_default();
            let name = if name.is_empty() {
                builder.string(v8::anonymous(short, line, column))
            } else {
                builder.string(name)
            }?;
            let (filename, line) = (builder.string(&*file)?, line.into());
            let function = Function { name, filename, start_line: line, ..Function::default() };
            let function_id = builder.function_within(column.into(), function)?;
            location.line.push(Line { function_id, line, column: column.into() });
        } else if !name.is_empty() {
            let function = Function { name: builder.string(name)?, ..Function::default() };
            location.line.push(Line { function_id: builder.function(function)?, ..Line::default() });
        }
        if !binary.is_empty() && script.is_none() {
            let mapping =
                Mapping { filename: builder.string(binary)?, has_functions: true, ..Mapping::default() };
            location.mapping_id = builder.mapping(mapping)?;
        }
        let location = builder.location(location)?;
        builder.budget.insert(&mut self.locations, text, location).map(|()| location)
    }

    fn add_sample(&mut self, header: Header<'a>) -> Result {
        if let Some(frame) = header.frame.filter(|_| self.stack.is_empty()) {
            self.add_frame(frame)?;
        }
        let (builder, name) = (&mut self.builder, if self.events.len() > 1 { header.event } else { "" });
        // As text, since pprof cannot tell the number 0 from no label.
        let texts = [
            ("process", header.process),
            ("pid", header.pid),
            ("tid", header.tid),
            ("cpu", header.cpu),
            ("event", name),
        ];
        let labels = texts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(key, text)| builder.label(key, text));
        let labels = labels.collect::<Result<Vec<_>>>()?;
        let Some(event) = self.events.iter_mut().find(|event| event.name == header.event) else {
            return Ok(());
        };
        let (mut values, amount) = (vec![0; builder.header.sample_type.len()], header.period.unwrap_or(0));
        values[0] = 1;
        event.column.into_iter().for_each(|column| values[column] = amount);
        let sample = builder.add_up(&self.stack, &values, &labels)?;
        self.stack.clear();
        let Some(((first, _), time)) = self.window.zip(header.time) else { return Ok(()) };
        let node = builder.budget.intern(&mut event.samples, sample, 0)?;
        event.log.push(Moment { node, at: time - first, amount })
    }

    fn finish(mut self) -> Result<Model> {
        for Event { column, log, samples, .. } in self.events {
            let Some((start, end)) = self.window else { break };
            let mut weights = vec![Weight::default(); self.builder.header.sample_type.len()];
            weights[0].each = 1;
            column.into_iter().for_each(|column| weights[column].per_amount = 1);
            let samples = memory::collect(samples.into_iter().map(Some))?;
            self.builder.timeline.push(Track {
                start,
                end,
                offset: 0,
                moments: log.finish()?,
                samples,
                weights,
            });
        }
        self.builder.finish()
    }
}
