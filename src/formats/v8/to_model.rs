//! Call trees as pprof stacks: one sample for each node that has a value of its own.

use super::{Class, Costs, CpuProfile, HeapProfile, Metrics, Place, Places, ROOT, Thread, Tree, Warning};
use crate::formats::Limits;
use crate::memory::{self, HashMap, IndexSet, filled};
use crate::pprof::{Function, Line, Location, Mapping};
use crate::profile::{Builder, Model, Track, UNMAPPED, UNPLACED, Weight};
use crate::{Code, Error, Result};

/// Stacks repeat their callers, so a deep tree with a sample at each level grows with the square of its
/// size. This many frames are always allowed.
const FRAMES_ALLOWED: u64 = 1 << 25;

/// More are allowed while stacks are no deeper than this on average. V8 records 255 frames at most.
const MEAN_DEPTH_ALLOWED: u64 = 300;

const TYPES: [(&str, &str); 4] = [
    ("samples", "count"),
    ("wall", "nanoseconds"),
    ("cpu_energy", "nanojoules"),
    ("ram_energy", "nanojoules"),
];

impl CpuProfile {
    /// The sample types are `samples` and `wall`, then `cpu_energy` and `ram_energy` if they were measured.
    pub fn to_model(
        &self,
        metrics: Option<&Metrics>,
        options: &super::ReadOptions,
        limits: &Limits,
        lines: bool,
    ) -> Result<Model> {
        let (costs, places) = (self.costs(metrics)?, self.places(options, limits)?);
        let (mut builder, width) = (Builder::new(limits.max_memory), if metrics.is_some() { 4 } else { 2 });
        TYPES[..width].iter().try_for_each(|(name, unit)| builder.add_sample_type(name, unit))?;
        builder.header.default_sample_type = builder.string("wall")?;
        builder.header.duration_nanos = 1000 * self.length();
        builder.header.period_type = Some(builder.value_type("wall", "nanoseconds")?);
        builder.header.period = self.period(&costs);
        if self.is_dated {
            builder.header.time_nanos = 1000 * self.start_time;
        }

        let nanojoules = |millijoules: f64| (millijoules * 1e6).round();
        if nanojoules(costs.nodes.iter().map(|cost| cost.energy.cpu.max(cost.energy.ram)).sum())
            >= i64::MAX as f64
        {
            return Err(Error::new(Code::Overflow, "the energy does not fit in 64 bits of nanojoules"));
        }
        let mut values = memory::with_capacity(width * costs.nodes.len())?;
        for cost in &costs.nodes {
            let [cpu, ram] = [cost.energy.cpu, cost.energy.ram].map(|energy| nanojoules(energy) as i64);
            values.extend_from_slice(&[cost.hits as i64, 1000 * cost.time, cpu, ram][..width]);
        }
        let samples = add_samples(&mut builder, &self.tree, &self.threads, &places, &values, lines)?;
        self.add_ticks(&mut builder, &places, &samples, &values)?;
        self.add_tracks(&mut builder, &samples)?;
        builder.finish()
    }

    /// The mean duration of a sample, in nanoseconds.
    fn period(&self, costs: &Costs) -> i64 {
        let hits: u64 = costs.nodes.iter().map(|cost| cost.hits).sum();
        let time: i64 = costs.nodes.iter().map(|cost| cost.time).sum();
        let unsampled: i64 =
            self.threads.iter().flat_map(|thread| thread.gaps.iter()).map(|gap| gap.amount).sum();
        1000 * (time - unsampled) / hits.max(1) as i64
    }

    /// Shares each node's values among the lines on which it was sampled.
    fn add_ticks(
        &self,
        builder: &mut Builder,
        places: &Places,
        samples: &[Option<u32>],
        values: &[i64],
    ) -> Result {
        let (width, unmapped) = (builder.header.sample_type.len(), self.scripts_with_unmapped_ticks());
        let mut noted = IndexSet::default();
        for ticks in self.ticks.chunk_by(|a, b| a.node == b.node) {
            let node = ticks[0].node as usize;
            let Some(sample) = samples[node] else { continue };
            let frame = self.tree.frames[node];
            let place = places.list[frame as usize];
            let file = places.text(place.path);
            // V8 gives a built-in the line of its caller.
            if file.is_empty() {
                continue;
            }
            if unmapped.contains(&self.frames.list[frame as usize].url) {
                if place.class != Class::LangInternal && noted.insert(place.path) {
                    builder.tick_notes.insert(format!("{file} in this profile: {UNMAPPED}"));
                }
                continue;
            }
            if ticks.iter().any(|tick| places.line_of(frame, tick.line).is_none()) {
                builder.tick_notes.insert(format!("{file} in {}: {UNPLACED}", places.mapped[&frame].script));
            }
            let lines = ticks.iter().map(|tick| (places.line_of(frame, tick.line).unwrap_or(0), tick.count));
            builder.add_ticks(sample, &values[node * width..][..width], lines)?;
        }
        Ok(())
    }

    /// Keeps when each sample and each gap happened.
    fn add_tracks(&self, builder: &mut Builder, samples: &[Option<u32>]) -> Result {
        let (start, end) = (self.start_time, self.start_time + self.length());
        for thread in &self.threads {
            let has_gaps = thread.gaps.iter().next().is_some();
            for (moments, hits) in
                [(&thread.moments, 1)].into_iter().chain(has_gaps.then_some((&thread.gaps, 0)))
            {
                let mut weights =
                    vec![Weight { each: hits, per_amount: 0 }, Weight { each: 0, per_amount: 1000 }];
                weights.resize(builder.header.sample_type.len(), Weight::default());
                builder.timeline.push(Track {
                    start,
                    end,
                    offset: thread.start_time - start,
                    moments: moments.clone(),
                    samples: memory::copy(&samples[thread.nodes.clone()])?,
                    weights,
                });
            }
        }
        Ok(())
    }
}

impl HeapProfile {
    /// The one sample type is `space`.
    pub fn to_model(&self, options: &super::ReadOptions, limits: &Limits, lines: bool) -> Result<Model> {
        let mut builder = Builder::new(limits.max_memory);
        builder.add_sample_type("space", "bytes")?;
        builder.header.period_type = Some(builder.value_type("space", "bytes")?);
        add_samples(
            &mut builder,
            &self.tree,
            &[],
            &Places::find(&self.frames, &self.files, options, limits)?,
            &self.sizes,
            lines,
        )?;
        builder.finish()
    }
}

/// `values` has one for each node and sample type. Returns each node's sample.
fn add_samples(
    builder: &mut Builder,
    tree: &Tree,
    threads: &[Thread],
    places: &Places,
    values: &[i64],
    lines: bool,
) -> Result<Vec<Option<u32>>> {
    let width = builder.header.sample_type.len();
    let own = |node: usize| {
        Some(&values[node * width..][..width]).filter(|own| own.iter().any(|&value| value != 0))
    };
    let mut depths = filled(0, tree.len())?;
    let (mut stacks, mut frames) = (0, 0);
    for node in tree.order() {
        depths[node] = tree.parent(node).map_or(0, |parent| depths[parent] + 1);
        if own(node).is_some() {
            (stacks, frames) = (stacks + 1, frames + depths[node] as u64);
        }
    }
    let limit = FRAMES_ALLOWED.max(MEAN_DEPTH_ALLOWED * stacks);
    if frames > limit {
        let cause =
            format!("as stacks the tree has {frames} frames, and the limit is {limit}; account() has none");
        return Err(Error::new(Code::TooLarge, cause));
    }
    builder.budget.allows(size_of::<u32>() * frames as usize)?;

    let locations = add_locations(builder, places, lines)?;
    // V8's root is not a function, so it is left out of stacks that have another frame.
    let is_placeholder = |frame: &u32| places.text(places.list[*frame as usize].name) == ROOT;
    let mut threads = threads.iter().filter(|thread| !thread.nodes.is_empty()).peekable();
    let (mut hidden, mut labels) = (usize::from(tree.frames.first().is_some_and(is_placeholder)), Vec::new());
    // The current path fills this from its end, so that each stack is a slice with the leaf first.
    let (mut path, mut samples) = (filled(0, tree.len())?, filled(None, tree.len())?);
    for node in tree.order() {
        if let Some(thread) = threads.next_if(|thread| thread.nodes.start == node) {
            hidden = depths[node] + usize::from(is_placeholder(&tree.frames[node]));
            labels =
                Vec::from_iter(thread.name.as_ref().map(|name| builder.label("thread", name)).transpose()?);
        }
        let leaf = tree.len() - 1 - depths[node];
        path[leaf] = locations[tree.frames[node] as usize];
        if let Some(own) = own(node) {
            samples[node] =
                Some(builder.add_sample(&path[leaf..(tree.len() - hidden).max(leaf + 1)], own, &labels)?);
        }
    }
    for Warning { file, message } in &places.warnings {
        builder.add_comment(if file.is_empty() { message.clone() } else { format!("{file}: {message}") })?;
    }
    Ok(samples)
}

/// The location of each place.
fn add_locations(builder: &mut Builder, places: &Places, lines: bool) -> Result<Vec<u32>> {
    // Viewers group by name alone, so an anonymous function is named after its position. The name has the
    // whole path only where the file's own name would be ambiguous.
    let short_label = |place: &Place| {
        let file = tail(places.text(place.path)).rsplit('/').next().unwrap_or_default();
        (file, place.line, place.column)
    };
    let is_anonymous = |place: &&Place| places.text(place.name).is_empty();
    let mut only_path = HashMap::default();
    for place in places.list.iter().filter(is_anonymous) {
        let known = only_path.entry(short_label(place)).or_insert(Some(place.path));
        *known = known.filter(|path| *path == place.path);
    }
    let mut indexes = filled(None, places.strings.len())?;
    let location = |(frame, place): (u32, &Place)| {
        let mut index = |text: u32| match &mut indexes[text as usize] {
            Some(known) => Ok(*known),
            unknown => builder.string(places.text(text)).map(|index| *unknown.insert(index)),
        };
        let (mut name, filename) = (index(place.name)?, index(place.path)?);
        if is_anonymous(&place) {
            let label @ (file, line, column) = short_label(place);
            let file = if only_path[&label].is_some() { file } else { tail(places.text(place.path)) };
            name = builder.string(anonymous(file, line, column))?;
        }
        let function = Function { name, filename, start_line: place.line.into(), ..Function::default() };
        let line = vec![Line {
            // A pprof function has no column, and a minified line starts many of one name.
            function_id: builder.function_within(place.column.into(), function)?,
            line: place.line.into(),
            column: place.column.into(),
        }];
        // The script stands as the binary, so that a listing can find the source in its map.
        let mapping_id = match places.mapped.get(&frame).filter(|mapped| lines || !mapped.is_on_disk) {
            Some(mapped) => {
                let (filename, flags) = (builder.string(&*mapped.script)?, Mapping::default());
                builder.mapping(Mapping {
                    filename,
                    has_functions: true,
                    has_filenames: true,
                    has_line_numbers: true,
                    ..flags
                })?
            }
            None => 0,
        };
        builder.location(Location { mapping_id, line, ..Location::default() })
    };
    (0..).zip(&places.list).map(location).collect()
}

/// The name of a function that has none.
pub fn anonymous(file: &str, line: u32, column: u32) -> String {
    match (file, line) {
        ("", 0) => "(anonymous)".to_owned(),
        _ => format!("(anonymous {file}:{line}:{column})"),
    }
}

/// The most bytes of a path that go into a name. A `data:` URL holds a whole script.
const MAX_LABEL: usize = 256;

fn tail(path: &str) -> &str {
    (path.len().saturating_sub(MAX_LABEL)..).find_map(|start| path.get(start..)).unwrap_or_default()
}
