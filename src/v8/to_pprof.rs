//! Call trees as pprof stacks: one sample for each node that has a value of its own.

use super::tree::filled;
use super::{Costs, CpuProfile, HeapProfile, Place, Places, Tree};
use crate::memory::{self, HashMap};
use crate::pprof::{Builder, Function};
use crate::{Code, Error, Result};

/// Stacks repeat their callers, so a deep tree with a sample at each level grows with the square of its
/// size. This many frames are always allowed.
const FRAMES_ALLOWED: u64 = 1 << 25;

/// More are allowed while stacks are no deeper than this on average. V8 records 255 frames at most.
const MEAN_DEPTH_ALLOWED: u64 = 300;

/// The sample types are `samples` and `wall`, then `cpu_energy` and `ram_energy` if they were measured.
pub fn cpu_to_pprof(profile: &CpuProfile, costs: &Costs, places: &Places) -> Result<Builder> {
    let mut builder = Builder::default();
    let types = [
        ("samples", "count"),
        ("wall", "nanoseconds"),
        ("cpu_energy", "nanojoules"),
        ("ram_energy", "nanojoules"),
    ];
    let width = if costs.unattributed.is_some() { 4 } else { 2 };
    types[..width].iter().for_each(|(name, unit)| builder.add_sample_type(name, unit));
    let end = profile.times[profile.samples.len()];
    builder.header.default_sample_type = builder.string("wall");
    builder.header.duration_nanos = 1000 * end;
    builder.header.period_type = Some(builder.value_type("wall", "nanoseconds"));
    builder.header.period = 1000 * (end - profile.lead_in()) / profile.samples.len().max(1) as i64;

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
    add_samples(builder, &profile.tree, places, &values)
}

/// The one sample type is `space`.
pub fn heap_to_pprof(profile: &HeapProfile, places: &Places) -> Result<Builder> {
    let mut builder = Builder::default();
    builder.add_sample_type("space", "bytes");
    builder.header.period_type = Some(builder.value_type("space", "bytes"));
    add_samples(builder, &profile.tree, places, &profile.sizes)
}

/// `values` has one for each node and sample type.
fn add_samples(mut builder: Builder, tree: &Tree, places: &Places, values: &[i64]) -> Result<Builder> {
    let width = builder.header.sample_type.len();
    let own = |node: usize| Some(&values[node * width..][..width]).filter(|own| own[0] != 0);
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

    let locations = add_locations(&mut builder, places)?;
    // V8's root is not a function, so it is left out of stacks that have another frame.
    let is_placeholder = |frame: &u32| places.text(places.list[*frame as usize].name) == "(root)";
    let hidden = usize::from(tree.frames.first().is_some_and(is_placeholder));
    // The current path fills this from its end, so that each stack is a slice with the leaf first.
    let mut path = filled(0, tree.len())?;
    for node in tree.order() {
        let leaf = tree.len() - 1 - depths[node];
        path[leaf] = locations[tree.frames[node] as usize];
        if let Some(own) = own(node) {
            builder.add_sample(&path[leaf..(tree.len() - hidden).max(leaf + 1)], own, &[])?;
        }
    }
    for warning in &places.warnings {
        let comment = builder.string(format!("{}: {}", warning.file, warning.message));
        builder.header.comment.push(comment);
    }
    Ok(builder)
}

/// The location id of each place.
fn add_locations(builder: &mut Builder, places: &Places) -> Result<Vec<u32>> {
    let size = |place: &Place| {
        512 + places.text(place.name).len() + 2 * places.text(place.path).len().min(MAX_LABEL)
    };
    memory::ensure_available(places.list.iter().map(size).sum())?;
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
    let location = |place: &Place| {
        let mut index =
            |text: u32| *indexes[text as usize].get_or_insert_with(|| builder.string(places.text(text)));
        let (mut name, filename) = (index(place.name), index(place.path));
        if is_anonymous(&place) {
            let label @ (file, line, column) = short_label(place);
            let file = if only_path[&label].is_some() { file } else { tail(places.text(place.path)) };
            name = builder.string(match (file, line) {
                ("", 0) => "(anonymous)".to_owned(),
                _ => format!("(anonymous {file}:{line}:{column})"),
            });
        }
        let function = Function { name, filename, start_line: place.line.into(), ..Function::default() };
        builder.frame(function, place.line.into(), place.column.into())
    };
    Ok(places.list.iter().map(location).collect())
}

/// The most bytes of a path that go into a name. A `data:` URL holds a whole script.
const MAX_LABEL: usize = 256;

fn tail(path: &str) -> &str {
    (path.len().saturating_sub(MAX_LABEL)..).find_map(|start| path.get(start..)).unwrap_or_default()
}
