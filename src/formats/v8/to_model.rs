//! Turns V8's call trees into a model, with one sample for each node that has a value of its own.

use super::{Class, Costs, CpuProfile, HeapProfile, Metrics, Place, Places, ROOT, ReadOptions, Thread, Tree};
use crate::formats::Limits;
use crate::memory::{self, HashMap, IndexSet, filled};
use crate::pprof::{Function, Line, Location, Mapping};
use crate::profile::{Builder, LineNote, Model, Moments, Track, Weight};
use crate::{Code, Error, Result};

/// How many frames the stacks may always have together. Stacks repeat their callers, so a deep tree with a sample at
/// each level grows with the square of its size.
const FRAMES_ALLOWED: u64 = 1 << 25;

/// The mean depth of stacks up to which any number of frames is allowed. V8 records 255 frames at most.
const MEAN_DEPTH_ALLOWED: u64 = 300;

/// The most bytes of a path that go into a name. A `data:` URL holds a whole script.
const MAX_PATH_IN_NAME: usize = 256;

const NANOS_PER_MICRO: i64 = 1000;

/// The name and unit of each sample type of a CPU profile. The last two are there only if energy was measured.
const TYPES: [(&str, &str); 4] = [
    ("samples", "count"),
    ("wall", "nanoseconds"),
    ("cpu_energy", "nanojoules"),
    ("ram_energy", "nanojoules"),
];

impl CpuProfile {
    /// The sample types are `samples` and `wall`, then `cpu_energy` and `ram_energy` if they were measured.
    /// `lines` says whether the samples will be split by line.
    pub fn to_model(
        &self,
        metrics: Option<&Metrics>,
        options: &ReadOptions,
        limits: &Limits,
        lines: bool,
    ) -> Result<Model> {
        let (costs, places) = (self.costs(metrics)?, self.places(options, limits)?);
        let mut builder = Builder::new(limits.max_memory);
        let width = if metrics.is_some() { 4 } else { 2 };
        for (name, unit) in &TYPES[..width] {
            builder.add_sample_type(name, unit)?;
        }
        builder.header.default_sample_type = builder.string("wall")?;
        builder.header.duration_nanos = NANOS_PER_MICRO * self.length();
        builder.header.period_type = Some(builder.value_type("wall", "nanoseconds")?);
        builder.header.period = self.period(&costs);
        if self.is_dated {
            builder.header.time_nanos = NANOS_PER_MICRO * self.start_time;
        }

        let values = node_values(&costs, width)?;
        let samples = add_samples(&mut builder, &self.tree, &self.threads, &places, &values, lines)?;
        self.add_line_shares(&mut builder, &places, &samples, &values)?;
        self.add_tracks(&mut builder, &samples)?;
        builder.finish()
    }

    /// The mean duration of a sample, in nanoseconds. The gaps between samples do not count.
    fn period(&self, costs: &Costs) -> i64 {
        let hits: u64 = costs.nodes.iter().map(|cost| cost.hits).sum();
        let time: i64 = costs.nodes.iter().map(|cost| cost.time).sum();
        let gaps = self.threads.iter().flat_map(|thread| thread.gaps.iter());
        let unsampled: i64 = gaps.map(|gap| gap.amount).sum();
        NANOS_PER_MICRO * (time - unsampled) / hits.max(1) as i64
    }

    /// Shares each node's values among the lines on which it was sampled, or notes why that cannot be done.
    fn add_line_shares(
        &self,
        builder: &mut Builder,
        places: &Places,
        samples: &[Option<u32>],
        values: &[i64],
    ) -> Result {
        let width = builder.header.sample_type.len();
        let unmapped_urls = self.scripts_with_unmapped_ticks();
        // Many nodes lead to the same note, so these keep it from being written again.
        let mut unmapped_paths = IndexSet::default();
        let mut ambiguous_frames = IndexSet::default();
        for ticks in self.ticks.chunk_by(|a, b| a.node == b.node) {
            let node = ticks[0].node as usize;
            let Some(sample) = samples[node] else { continue };
            let frame = self.tree.frames[node];
            let place = places.list[frame as usize];
            let file = places.text(place.path);
            // A frame without a file is a built-in, and V8 gives it the line of its caller.
            if file.is_empty() {
                continue;
            }
            if unmapped_urls.contains(&self.frames.list[frame as usize].url) {
                if place.class != Class::LangInternal && unmapped_paths.insert(place.path) {
                    builder.line_notes.insert(LineNote::unmapped(file));
                }
                continue;
            }
            let is_ambiguous = ticks.iter().any(|tick| places.line_of(frame, tick.line).is_none());
            if is_ambiguous && ambiguous_frames.insert(frame) {
                builder.line_notes.insert(LineNote::ambiguous(file, &places.mapped[&frame].script));
            }
            let counts = ticks.iter().map(|tick| (places.line_of(frame, tick.line).unwrap_or(0), tick.count));
            builder.share_among_lines(sample, &values[node * width..][..width], counts)?;
        }
        Ok(())
    }

    /// Adds a track for each thread's samples, and another for its gaps if it has any.
    fn add_tracks(&self, builder: &mut Builder, samples: &[Option<u32>]) -> Result {
        let width = builder.header.sample_type.len();
        let start = self.start_time;
        let end = start + self.length();
        for thread in &self.threads {
            let track_of = |moments: &Moments, hits_per_moment: i64| -> Result<Track> {
                let hits = Weight { each: hits_per_moment, per_amount: 0 };
                let wall = Weight { each: 0, per_amount: NANOS_PER_MICRO };
                let mut weights = vec![hits, wall];
                // A moment has no energy of its own.
                weights.resize(width, Weight::default());
                Ok(Track {
                    start,
                    end,
                    offset: thread.start_time - start,
                    moments: moments.clone(),
                    samples: memory::copy(&samples[thread.nodes.clone()])?,
                    weights,
                })
            };
            builder.timeline.push(track_of(&thread.moments, 1)?);
            if thread.gaps.iter().next().is_some() {
                builder.timeline.push(track_of(&thread.gaps, 0)?);
            }
        }
        Ok(())
    }
}

/// A row for each node, with its values for the first `width` of [`TYPES`].
fn node_values(costs: &Costs, width: usize) -> Result<Vec<i64>> {
    let nanojoules = |millijoules: f64| (millijoules * 1e6).round();
    let most_energy = costs.nodes.iter().map(|cost| cost.energy.cpu.max(cost.energy.ram)).sum();
    if nanojoules(most_energy) >= i64::MAX as f64 {
        return Err(Error::new(Code::Overflow, "the energy does not fit in 64 bits of nanojoules"));
    }
    let mut values = memory::with_capacity(width * costs.nodes.len())?;
    for cost in &costs.nodes {
        let row = [
            cost.hits as i64,
            NANOS_PER_MICRO * cost.time,
            nanojoules(cost.energy.cpu) as i64,
            nanojoules(cost.energy.ram) as i64,
        ];
        values.extend_from_slice(&row[..width]);
    }
    Ok(values)
}

impl HeapProfile {
    /// The one sample type is `space`.
    pub fn to_model(&self, options: &ReadOptions, limits: &Limits, lines: bool) -> Result<Model> {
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

/// Adds a sample for each node that has a value, and returns the position of each node's sample. `values` has a row
/// for each node.
fn add_samples(
    builder: &mut Builder,
    tree: &Tree,
    threads: &[Thread],
    places: &Places,
    values: &[i64],
    lines: bool,
) -> Result<Vec<Option<u32>>> {
    let width = builder.header.sample_type.len();
    let own_values = |node: usize| &values[node * width..][..width];
    let has_value = |node: usize| own_values(node).iter().any(|&value| value != 0);
    let mut depths = filled(0, tree.len())?;
    let mut stack_count = 0;
    let mut frame_count = 0;
    for node in tree.order() {
        depths[node] = tree.parent(node).map_or(0, |parent| depths[parent] + 1);
        if has_value(node) {
            stack_count += 1;
            frame_count += depths[node] as u64;
        }
    }
    check_frame_count(frame_count, stack_count)?;
    builder.budget.allows(size_of::<u32>() * frame_count as usize)?;

    let locations = add_locations(builder, places, lines)?;
    // V8's root is not a function, so it is left out of stacks that have another frame.
    let is_root = |frame: &u32| places.text(places.list[*frame as usize].name) == ROOT;
    // How many of the outermost frames are left out: the root, and whatever is above the current thread.
    let mut hidden_depth = usize::from(tree.frames.first().is_some_and(is_root));
    let mut threads = threads.iter().filter(|thread| !thread.nodes.is_empty()).peekable();
    let mut labels = Vec::new();
    // The path to the current node fills this from its end, so that each stack is a slice with the leaf first.
    let mut path = filled(0, tree.len())?;
    let mut samples = filled(None, tree.len())?;
    for node in tree.order() {
        if let Some(thread) = threads.next_if(|thread| thread.nodes.start == node) {
            hidden_depth = depths[node] + usize::from(is_root(&tree.frames[node]));
            labels.clear();
            if let Some(name) = &thread.name {
                labels.push(builder.label("thread", name)?);
            }
        }
        let leaf = path.len() - 1 - depths[node];
        path[leaf] = locations[tree.frames[node] as usize];
        if has_value(node) {
            let end = (path.len() - hidden_depth).max(leaf + 1);
            samples[node] = Some(builder.add_sample(&path[leaf..end], own_values(node), &labels)?);
        }
    }
    for warning in &places.warnings {
        builder.add_warning(warning.clone())?;
    }
    Ok(samples)
}

fn check_frame_count(frames: u64, stacks: u64) -> Result {
    let limit = FRAMES_ALLOWED.max(MEAN_DEPTH_ALLOWED * stacks);
    if frames > limit {
        let cause =
            format!("as stacks the tree has {frames} frames, and the limit is {limit}; account() has none");
        return Err(Error::new(Code::TooLarge, cause));
    }
    Ok(())
}

/// Adds a location for each place, and returns their positions.
pub fn add_locations(builder: &mut Builder, places: &Places, lines: bool) -> Result<Vec<u32>> {
    let anonymous_names = AnonymousNames::new(places);
    // The builder's index for each of the places' strings, so that a long one is hashed only once.
    let mut string_indexes = filled(None, places.strings.len())?;
    let mut locations = memory::with_capacity(places.list.len())?;
    for (frame, place) in (0u32..).zip(&places.list) {
        let mut index_of = |text: u32| match &mut string_indexes[text as usize] {
            Some(known) => Ok(*known),
            unknown => builder.string(places.text(text)).map(|index| *unknown.insert(index)),
        };
        let mut name = index_of(place.name)?;
        let filename = index_of(place.path)?;
        if places.text(place.name).is_empty() {
            name = builder.string(anonymous_names.name_of(place))?;
        }
        let function = Function { name, filename, start_line: place.line.into(), ..Function::default() };
        // A pprof function has no column, and a minified line starts many of one name.
        let function_id = builder.function_within(place.column.into(), function)?;
        let line = Line { function_id, line: place.line.into(), column: place.column.into() };
        // The script stands as the binary, so that a listing can find the source in its map.
        let mapping_id = match places.mapped.get(&frame).filter(|mapped| lines || !mapped.is_on_disk) {
            Some(mapped) => add_script(builder, &mapped.script)?,
            None => 0,
        };
        locations.push(builder.location(Location { mapping_id, line: vec![line], ..Location::default() })?);
    }
    Ok(locations)
}

/// Adds a mapping for a generated script, and returns its id.
fn add_script(builder: &mut Builder, script: &str) -> Result<u64> {
    let mapping = Mapping::of_script(builder.string(script)?);
    builder.mapping(mapping)
}

/// Names anonymous functions after where they start, since viewers group by name alone. A name has the whole path
/// only where the file's own name would be ambiguous.
struct AnonymousNames<'a> {
    places: &'a Places,
    /// For each start, the one path that has an anonymous function there. `None` if several paths have.
    only_paths: HashMap<ShortStart<'a>, Option<u32>>,
}

/// Where a function starts, in a file that is known only by its own name.
#[derive(PartialEq, Eq, Hash)]
struct ShortStart<'a> {
    file_name: &'a str,
    line: u32,
    column: u32,
}

impl<'a> ShortStart<'a> {
    fn of(place: &Place, places: &'a Places) -> Self {
        let file_name = tail(places.text(place.path)).rsplit('/').next().unwrap_or_default();
        Self { file_name, line: place.line, column: place.column }
    }
}

impl<'a> AnonymousNames<'a> {
    fn new(places: &'a Places) -> Self {
        let mut only_paths = HashMap::default();
        for place in places.list.iter().filter(|place| places.text(place.name).is_empty()) {
            let only_path = only_paths.entry(ShortStart::of(place, places)).or_insert(Some(place.path));
            if *only_path != Some(place.path) {
                *only_path = None;
            }
        }
        Self { places, only_paths }
    }

    fn name_of(&self, place: &Place) -> String {
        let start = ShortStart::of(place, self.places);
        let is_unique = self.only_paths[&start].is_some();
        let file = if is_unique { start.file_name } else { tail(self.places.text(place.path)) };
        anonymous(file, place.line, place.column)
    }
}

/// The name of a function that has none.
pub fn anonymous(file: &str, line: u32, column: u32) -> String {
    match (file, line) {
        ("", 0) => "(anonymous)".to_owned(),
        _ => format!("(anonymous {file}:{line}:{column})"),
    }
}

/// The end of `path`: as many whole characters as fit in [`MAX_PATH_IN_NAME`] bytes.
fn tail(path: &str) -> &str {
    let earliest_start = path.len().saturating_sub(MAX_PATH_IN_NAME);
    (earliest_start..).find_map(|start| path.get(start..)).unwrap_or_default()
}
