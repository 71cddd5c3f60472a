//! speedscope's own JSON: sampled and evented profiles over one list of frames.

use super::json::Json;
use super::look::is_from_firefox;
use super::{Format, Reading, Section};
use crate::container::decode_text;
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::Function;
use crate::profile::{Builder, CountScale, Model, common_factors};
use crate::{Code, Error, Result};

const KEYS: &[&str] = &["shared"];

/// The node of the empty stack.
const ROOT: u32 = 0;

pub(super) const FORMAT: Format = Format {
    name: "speedscope",
    keys: KEYS,
    recognise: |look| {
        look.has_key(KEYS) && look.text.contains("\"frames\"") && !is_from_firefox(&look.text)
            || look.text.get(..SCHEMA_WITHIN).is_some_and(|head| head.contains("speedscope.app/file-format"))
    },
    read,
    writers: &[],
};

/// A file names its schema in its first member, within this many bytes.
const SCHEMA_WITHIN: usize = 99;

/// What a unit measures. Each becomes one sample type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Measure {
    Time,
    Space,
    Count,
}

#[derive(Clone, Copy)]
struct Unit {
    measure: Measure,
    /// In nanoseconds, bytes or counts.
    size: f64,
}

fn read_unit(json: &mut Json) -> Result<Unit> {
    let (measure, size) = match &*json.string()? {
        "none" => (Measure::Count, 1.0),
        "bytes" => (Measure::Space, 1.0),
        time @ ("nanoseconds" | "microseconds" | "milliseconds" | "seconds") => {
            (Measure::Time, common_factors(time, "nanoseconds").map_or(1.0, |(nanos, _)| nanos as f64))
        }
        other => return Err(json.malformed(format!("unknown unit \"{other:.40}\""))),
    };
    Ok(Unit { measure, size })
}

/// One of the file's profiles, as a call tree.
struct Part {
    name: String,
    unit: Unit,
    start_value: f64,
    end_value: f64,
    /// The parent and location of each node but the root.
    edges: IndexSet<(u32, u32)>,
    /// Each node's own weight.
    weights: Vec<f64>,
}

impl Part {
    /// A profile that has only its root.
    fn new() -> Self {
        Self {
            name: String::new(),
            unit: Unit { measure: Measure::Count, size: 1.0 },
            start_value: 0.0,
            end_value: 0.0,
            edges: IndexSet::default(),
            weights: vec![0.0],
        }
    }

    /// A node's parent and location. `None` for the root.
    fn edge(&self, node: u32) -> Option<(u32, u32)> {
        node.checked_sub(1).map(|edge| self.edges[edge as usize])
    }

    /// How many frames it has once each node with a weight is a whole stack.
    fn frames_in_stacks(&self) -> Result<usize> {
        let mut depths = memory::filled(0, self.weights.len())?;
        for (node, &(parent, _)) in (1..).zip(&self.edges) {
            depths[node] = depths[parent as usize] + 1;
        }
        let weighted = depths.iter().zip(&self.weights).filter(|(_, weight)| **weight != 0.0);
        Ok(weighted.map(|(depth, _)| depth).sum())
    }

    fn summary(&self) -> Section {
        let entries = self.weights.iter().filter(|&&weight| weight != 0.0).count();
        Section { name: self.name.clone(), entries }
    }
}

struct Parser {
    builder: Builder,
    /// The location of each of `shared.frames`.
    frames: Vec<u32>,
}

fn read(bytes: &[u8], Reading { options, origin, .. }: &mut Reading) -> Result<Model> {
    let text = decode_text(bytes)?;
    let json = &mut Json::new(&text, bytes);
    let mut parser = Parser { builder: Builder::new(options.limits.max_memory), frames: Vec::new() };
    // The profiles are read last, since the frames that they refer to may follow them.
    let mut profiles = None;
    json.object(&mut |json, key| match key {
        "shared" => {
            json.member("frames", &mut |json| json.array("frames", &mut |json| parser.read_frame(json)))
        }
        "profiles" => json.postpone().map(|later| profiles = Some(later)),
        _ => json.skip(),
    })?;
    json.finish()?;
    let mut parts = Vec::new();
    json.required(profiles, "profiles")?.array("profiles", &mut |json| {
        let part = parser.read_profile(json)?;
        parser.builder.budget.push(&mut parts, part)
    })?;
    name_apart(&mut parts);
    origin.sections = memory::collect(parts.iter().map(Part::summary))?;
    let mut scale = CountScale::default();
    for part in parts.iter().filter(|part| part.unit.measure == Measure::Count) {
        part.weights.iter().for_each(|&weight| scale.admit(weight));
    }
    origin.warnings.extend(scale.explanation());
    to_model(parser.builder, &parts, scale)
}

/// Numbers the profiles whose name is missing or shared, by their position in the file.
fn name_apart(parts: &mut [Part]) {
    if parts.len() < 2 {
        return;
    }
    let mut uses = HashMap::<String, usize>::default();
    for part in parts.iter() {
        *uses.entry(part.name.clone()).or_default() += 1;
    }
    for (number, Part { name, .. }) in (1..).zip(parts) {
        if name.is_empty() {
            name.push_str("profile");
        } else if uses[name] == 1 {
            continue;
        }
        // Another profile may be called just what this one becomes.
        loop {
            name.push_str(&format!(" #{number}"));
            if !uses.contains_key(name) {
                break;
            }
        }
    }
}

impl Parser {
    fn read_frame(&mut self, json: &mut Json) -> Result {
        let mut function = Function::default();
        let mut column = None;
        json.object(&mut |json, key| {
            match key {
                _ if json.skip_null() => {}
                "name" => function.name = self.builder.string(&*json.string()?)?,
                "file" => function.filename = self.builder.string(&*json.string()?)?,
                "line" => function.start_line = json.integer()?.max(0),
                "col" => column = Some(json.integer()?.max(0)),
                _ => json.skip()?,
            }
            Ok(())
        })?;
        // A line with a column is where a JavaScript function starts. Without one it may be the line that was
        // running, as py-spy and rbspy write it, and then it does not tell functions apart.
        let line = function.start_line;
        if column.is_none() {
            function.start_line = 0;
        }
        let frame = self.builder.frame(function, line, column.unwrap_or(0))?;
        self.builder.budget.push(&mut self.frames, frame)
    }

    /// Reads the index of a frame, and returns its location.
    fn read_location(&self, json: &mut Json) -> Result<u32> {
        let index = json.integer()?;
        let count = self.frames.len();
        let outside = || Error::invalid(format!("frame {index} is outside the {count} of shared.frames"));
        self.frames.get(index as usize).copied().ok_or_else(outside)
    }

    /// The node for a call from `parent`, which is added if it is new.
    fn child(&mut self, part: &mut Part, parent: u32, location: u32) -> Result<u32> {
        let node = self.builder.budget.intern(&mut part.edges, (parent, location), size_of::<f64>())? + 1;
        if node as usize == part.weights.len() {
            memory::push(&mut part.weights, 0.0)?;
        }
        Ok(node)
    }

    fn read_profile(&mut self, json: &mut Json) -> Result<Part> {
        let mut part = Part::new();
        let (mut kind, mut events, mut samples, mut weights) = (None, None, None, None);
        json.object(&mut |json, key| match key {
            _ if json.skip_null() => Ok(()),
            "type" => json.string().map(|text| kind = Some(text)),
            "name" => json.string().map(|text| part.name = text.into()),
            "unit" => read_unit(json).map(|unit| part.unit = unit),
            "startValue" => json.real().map(|start| part.start_value = start),
            "endValue" => json.real().map(|end| part.end_value = end),
            "events" => json.postpone().map(|later| events = Some(later)),
            "samples" => json.postpone().map(|later| samples = Some(later)),
            "weights" => json.postpone().map(|later| weights = Some(later)),
            _ => json.skip(),
        })?;
        match &*json.required(kind, "type")? {
            "evented" => self.read_events(&mut part, json.required(events, "events")?)?,
            "sampled" => {
                let samples = json.required(samples, "samples")?;
                let weights = json.required(weights, "weights")?;
                self.read_samples(&mut part, samples, weights)?;
            }
            other => {
                let cause = format!("expected the type sampled or evented, found \"{other:.40}\"");
                return Err(json.malformed(cause));
            }
        }
        Ok(part)
    }

    /// Reads a sampled profile: its stacks and their weights, in step.
    fn read_samples(&mut self, part: &mut Part, mut samples: Json, mut weights: Json) -> Result {
        weights.open(b'[').map_err(|error| error.within("weights"))?;
        samples.array("samples", &mut |json| {
            let mut node = ROOT;
            json.open(b'[')?;
            while json.next_item()? {
                node = self.child(part, node, self.read_location(json)?)?;
            }
            if !weights.next_item()? {
                return Err(Error::invalid("there are more samples than weights"));
            }
            part.weights[node as usize] += weights.real()?;
            Ok(())
        })?;
        if weights.next_item()? {
            return Err(Error::invalid("there are more weights than samples"));
        }
        Ok(())
    }

    /// Reads an evented profile. What passes between two events is the own weight of the innermost open
    /// frame.
    fn read_events(&mut self, part: &mut Part, mut events: Json) -> Result {
        let mut node = ROOT;
        let mut last = f64::MIN;
        events.array("events", &mut |json| {
            let (mut kind, mut at, mut frame) = (None, None, None);
            json.object(&mut |json, key| match key {
                "type" => json.string().map(|text| kind = Some(text)),
                "at" => json.real().map(|value| at = Some(value)),
                "frame" => self.read_location(json).map(|location| frame = Some(location)),
                _ => json.skip(),
            })?;
            let at = json.required(at, "at")?;
            let frame = json.required(frame, "frame")?;
            if at < last {
                return Err(Error::invalid(format!("events are out of order: {at} comes after {last}")));
            }
            if node != ROOT {
                part.weights[node as usize] += at - last;
            }
            last = at;
            let innermost = part.edge(node);
            node = match (&*json.required(kind, "type")?, innermost) {
                ("O", _) => self.child(part, node, frame)?,
                ("C", Some((parent, open))) if open == frame => parent,
                ("C", _) => {
                    return Err(Error::invalid("it closes a frame that is not the innermost open one"));
                }
                (other, _) => {
                    return Err(json.malformed(format!("expected the type O or C, found \"{other:.40}\"")));
                }
            };
            Ok(())
        })?;
        if node != ROOT {
            return Err(Error::invalid("a frame is opened and never closed").within("events"));
        }
        Ok(())
    }
}

/// Each measure in use is a sample type, and the first is the default.
fn to_model(mut builder: Builder, parts: &[Part], scale: CountScale) -> Result<Model> {
    let measures: IndexSet<_> = parts.iter().map(|part| part.unit.measure).collect();
    for measure in &measures {
        match measure {
            Measure::Time => builder.add_sample_type("time", "nanoseconds"),
            Measure::Space => builder.add_sample_type("space", "bytes"),
            Measure::Count => builder.add_sample_type("samples", scale.unit()),
        }?;
    }
    let first =
        builder.header.sample_type.first().ok_or_else(|| Error::invalid("the file holds no profiles"))?;
    builder.header.default_sample_type = first.r#type;
    if let Some(explanation) = scale.explanation() {
        builder.add_comment(explanation)?;
    }
    let frames = parts.iter().map(Part::frames_in_stacks).sum::<Result<usize>>()?;
    builder.budget.allows(size_of::<u32>().saturating_mul(frames))?;
    for part in parts {
        let Unit { measure, size } = part.unit;
        let factor = if measure == Measure::Count { scale.factor() as f64 } else { size };
        if measure == Measure::Time {
            let duration = ((part.end_value - part.start_value) * factor).round() as i64;
            builder.header.duration_nanos = builder.header.duration_nanos.max(duration);
        }
        add_samples(&mut builder, part, factor, &measures)?;
    }
    builder.finish()
}

/// Adds a sample for each node that has a weight. `factor` turns a weight into the unit of its sample type.
fn add_samples(builder: &mut Builder, part: &Part, factor: f64, measures: &IndexSet<Measure>) -> Result {
    let label = if part.name.is_empty() { None } else { Some(builder.label("profile", &part.name)?) };
    let mut stack = Vec::new();
    for (leaf, weight) in part.weights.iter().enumerate() {
        let weight = (weight * factor).round();
        if weight == 0.0 {
            continue;
        }
        if weight.is_nan() || weight.abs() >= i64::MAX as f64 {
            return Err(Error::new(Code::Overflow, "the weight of a stack is past 64 bits"));
        }
        stack.clear();
        let mut node = leaf as u32;
        while let Some((parent, location)) = part.edge(node) {
            memory::push(&mut stack, location)?;
            node = parent;
        }
        let value_in = |&measure: &Measure| if measure == part.unit.measure { weight as i64 } else { 0 };
        let values = Vec::from_iter(measures.iter().map(value_in));
        builder.add_sample(&stack, &values, label.as_slice())?;
    }
    Ok(())
}
