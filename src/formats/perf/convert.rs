//! Builds the model from the frames and samples of `perf script`, as they come.

use super::frame::Frame;
use super::header::Header;
use super::survey::Survey;
use crate::Result;
use crate::formats::v8::{self, Script};
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::{Function, Line, Location, Mapping};
use crate::profile::{Builder, Model, Moment, MomentPacker, Track, Weight, quote};

/// The position of the sample type that counts the samples of all events.
const SAMPLES_COLUMN: usize = 0;

const NANOSECONDS_PER_MICROSECOND: i64 = 1000;

/// What was counted, such as `cycles`.
#[derive(Default)]
struct Event<'a> {
    name: &'a str,
    /// The position of the sample type for its periods, if the file has them.
    column: Option<usize>,
    /// When it was sampled. A moment's node is a position in `samples`.
    moments: MomentPacker,
    /// The positions in the model of its samples.
    samples: IndexSet<u32>,
}

impl Event<'_> {
    /// The name and unit of the sample type for its periods. The period of a clock is in nanoseconds.
    fn sample_type(&self) -> (&str, &str) {
        match self.name.split([':', '/']).next() {
            Some("cpu-clock" | "task-clock") => ("cpu", "nanoseconds"),
            Some("") => ("events", "count"),
            _ => (self.name, "count"),
        }
    }
}

pub struct Converter<'a> {
    builder: Builder,
    events: Vec<Event<'a>>,
    /// The first and last time, if every sample has one.
    window: Option<(i64, i64)>,
    /// The location of each frame so far, by its text.
    locations: HashMap<&'a str, u32>,
    /// The frames of the sample that is being read, from the leaf up.
    stack: Vec<u32>,
}

impl<'a> Converter<'a> {
    /// Each event with periods becomes a sample type, and the first of them is the default.
    pub fn new(survey: Survey<'a>, mut builder: Builder) -> Result<Self> {
        let mut events = Vec::<Event>::new();
        builder.add_sample_type("samples", "count")?;
        for (name, has_periods) in survey.events {
            let mut event = Event { name, ..Event::default() };
            if has_periods {
                let (kind, unit) = event.sample_type();
                let is_taken = events.iter().any(|other| other.sample_type().0 == kind);
                builder.add_sample_type(if is_taken { name } else { kind }, unit)?;
                event.column = Some(builder.header.sample_type.len() - 1);
            }
            events.push(event);
        }
        let header = &mut builder.header;
        header.default_sample_type = header.sample_type.get(SAMPLES_COLUMN + 1).map_or(0, |kind| kind.r#type);
        let duration = survey.window.map_or(0, |(first, last)| (last - first).max(0));
        header.duration_nanos = NANOSECONDS_PER_MICROSECOND * duration;
        Ok(Self { builder, events, window: survey.window, locations: HashMap::default(), stack: Vec::new() })
    }

    /// Adds the next caller to the stack of the sample that is being read.
    pub fn add_frame(&mut self, text: &'a str) -> Result {
        let location = match self.locations.get(text) {
            Some(&known) => known,
            None => self.new_location(text)?,
        };
        memory::push(&mut self.stack, location)
    }

    fn new_location(&mut self, text: &'a str) -> Result<u32> {
        let Frame { name, binary, script } = Frame::parse(text);
        let location = match script {
            Some(script) => self.javascript_location(name, script)?,
            None => self.native_location(name, binary)?,
        };
        let position = self.builder.location(location)?;
        self.builder.budget.insert(&mut self.locations, text, position)?;
        Ok(position)
    }

    fn javascript_location(&mut self, name: &str, Script { url, line, column }: Script) -> Result<Location> {
        let file = v8::path_of_url(url);
        let name = if name.is_empty() {
            let base_name = file.rsplit('/').next().unwrap_or_default();
            self.builder.string(v8::anonymous(base_name, line, column))?
        } else {
            self.builder.string(name)?
        };
        let filename = self.builder.string(&*file)?;
        let function = Function { name, filename, start_line: line.into(), ..Function::default() };
        let function_id = self.builder.function_within(column.into(), function)?;
        let mut location = Location::default();
        location.line.push(Line { function_id, line: line.into(), column: column.into() });
        Ok(location)
    }

    /// Either text is empty if it is unknown.
    fn native_location(&mut self, name: &str, binary: &str) -> Result<Location> {
        let mut location = Location::default();
        if !name.is_empty() {
            let function = Function { name: self.builder.string(name)?, ..Function::default() };
            location.line.push(Line { function_id: self.builder.function(function)?, ..Line::default() });
        }
        if !binary.is_empty() {
            let filename = self.builder.string(binary)?;
            let mapping = Mapping { filename, has_functions: true, ..Mapping::default() };
            location.mapping_id = self.builder.mapping(mapping)?;
        }
        Ok(location)
    }

    /// Ends a sample. Its stack is the frames that were added since the one before.
    pub fn add_sample(&mut self, header: Header<'a>) -> Result {
        if self.stack.is_empty()
            && let Some(frame) = header.frame
        {
            self.add_frame(frame)?;
        }
        let builder = &mut self.builder;
        let event_name = if self.events.len() > 1 { header.event } else { "" };
        // The ids are labels of text, since pprof cannot tell the number 0 from no label.
        let texts = [
            ("process", header.process),
            ("pid", header.pid),
            ("tid", header.tid),
            ("cpu", header.cpu),
            ("event", event_name),
        ];
        let present = texts.into_iter().filter(|(_, text)| !text.is_empty());
        let labels = present.map(|(key, text)| builder.label(key, text)).collect::<Result<Vec<_>>>()?;

        let Some(event) = self.events.iter_mut().find(|event| event.name == header.event) else {
            return Ok(());
        };
        let amount = header.period.unwrap_or(0);
        let mut values = vec![0; builder.header.sample_type.len()];
        values[SAMPLES_COLUMN] = 1;
        if let Some(column) = event.column {
            values[column] = amount;
        }
        let sample = builder.add_up(&self.stack, &values, &labels)?;
        self.stack.clear();

        let Some(((first_time, _), time)) = self.window.zip(header.time) else { return Ok(()) };
        let node = builder.budget.intern(&mut event.samples, sample, 0)?;
        event.moments.push(Moment { node, at: time - first_time, amount })
    }

    /// What may surprise somebody about the samples so far.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.locations.keys().all(|text| text.is_empty()) {
            warnings
                .push("the samples name no functions; add ip and sym to the fields of perf script -F".into());
        }
        if self.events.len() > 1 {
            let names = Vec::from_iter(self.events.iter().map(|event| quote(event.name))).join(", ");
            warnings.push(format!(
                "\"samples\" counts all of the events {names}; the label \"event\" tells them apart"
            ));
        }
        warnings
    }

    /// If the samples have times, each event becomes a track of the timeline.
    pub fn finish(mut self) -> Result<Model> {
        let Some((start, end)) = self.window else { return self.builder.finish() };
        for event in self.events {
            let mut weights = vec![Weight::default(); self.builder.header.sample_type.len()];
            weights[SAMPLES_COLUMN].each = 1;
            if let Some(column) = event.column {
                weights[column].per_amount = 1;
            }
            let samples = memory::collect(event.samples.into_iter().map(Some))?;
            let moments = event.moments.finish()?;
            self.builder.timeline.push(Track { start, end, offset: 0, moments, samples, weights });
        }
        self.builder.finish()
    }
}
