//! Turns a finished period into the bodies that its destinations take.

use serde::Deserialize;
use ts_rs::TS;

use super::labels::fit;
use super::{Allocations, CallTree, LabelSet, Period};
use crate::container::{DEFAULT_GZIP_LEVEL, gzip};
use crate::formats::v8::{Class, KeptMaps, Places, ReadOptions, add_locations};
use crate::formats::{Limits, otlp};
use crate::pprof::Label;
use crate::profile::{Builder, Model};
use crate::{Result, memory};

const NANOS_PER_MICRO: i64 = 1000;

/// Pyroscope's limits on one profile. Its rate limit comes in bursts of that size.
const MOST_SAMPLES: usize = 16_000;
const MOST_BYTES: usize = 2 << 20;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExportRequest {
    pub limits: Limits,
    pub v8: ReadOptions,
    /// When the period began, in microseconds since 1970.
    pub start: i64,
    /// The labels of every sample.
    pub labels: LabelSet,
    /// Whose paths are left out.
    pub strip_paths: Option<Strip>,
    /// The mean number of bytes between two sampled allocations.
    pub heap_interval: i64,
    /// Whether whole pprof files are wanted.
    pub pprof: bool,
    /// Whether pprof within Pyroscope's limits is wanted.
    pub pyroscope: bool,
    pub otlp: Option<OtlpBody>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Strip {
    All,
    Dependencies,
}

#[derive(Deserialize, TS)]
pub struct OtlpBody {
    /// The attributes of the resource.
    pub resource: LabelSet,
    pub json: bool,
    pub gzip: bool,
}

/// Each is empty unless it was asked for.
#[derive(Default)]
pub struct Bodies {
    /// The wall profile, and then the heap profile if there is one. They are gzipped.
    pub pprof: Vec<Vec<u8>>,
    /// The same, in as many parts as Pyroscope needs.
    pub pyroscope: Vec<Vec<u8>>,
    /// A request for each, since collector-contrib's translator takes no more than one.
    pub otlp: Vec<Vec<u8>>,
}

/// `label_sets` has the labels of each set that [`Period::add`] returned.
pub fn export(
    period: &Period,
    label_sets: &[LabelSet],
    heap: Option<&Allocations>,
    maps: &mut KeptMaps,
    request: &ExportRequest,
) -> Result<Bodies> {
    let duration = NANOS_PER_MICRO * period.totals.iter().map(|total| total.microseconds).sum::<i64>();
    let mut models =
        vec![wall_model(period, label_sets, Draft::new(&period.tree, duration, maps, request)?)?];
    // Receivers refuse a profile without samples.
    if let Some(heap) = heap.filter(|heap| heap.list.iter().any(|allocated| allocated.bytes > 0)) {
        models.push(heap_model(heap, Draft::new(&heap.tree, duration, maps, request)?)?);
    }

    let mut bodies = Bodies::default();
    for model in &models {
        if request.pprof {
            bodies.pprof.push(gzip(&model.encode()?, DEFAULT_GZIP_LEVEL)?);
        }
        if request.pyroscope {
            add_parts(model, &mut bodies.pyroscope)?;
        }
        if let Some(body) = &request.otlp {
            let bytes = otlp::request_of(model, &body.resource, body.json, request.limits.max_memory)?;
            bodies.otlp.push(if body.gzip { gzip(&bytes, DEFAULT_GZIP_LEVEL)? } else { bytes });
        }
    }
    Ok(bodies)
}

/// A model that has its times and a location for each frame of a tree, and no samples yet.
struct Draft<'a> {
    builder: Builder,
    tree: &'a CallTree,
    request: &'a ExportRequest,
    locations: Vec<u32>,
}

impl<'a> Draft<'a> {
    fn new(
        tree: &'a CallTree,
        duration: i64,
        maps: &mut KeptMaps,
        request: &'a ExportRequest,
    ) -> Result<Self> {
        let mut places = Places::in_this_process(&tree.frames, maps, &request.v8, &request.limits)?;
        if let Some(strip) = request.strip_paths {
            places.forget_paths(|class| strip == Strip::All || matches!(class, Class::Module(_)))?;
        }
        let mut builder = Builder::new(request.limits.max_memory);
        builder.header.time_nanos = NANOS_PER_MICRO * request.start;
        builder.header.duration_nanos = duration;
        let locations = add_locations(&mut builder, &places, false)?;
        Ok(Self { builder, tree, request, locations })
    }

    fn labels(&mut self, own: &LabelSet) -> Result<Vec<Label>> {
        fit(&self.request.labels, own).iter().map(|(key, value)| self.builder.label(key, value)).collect()
    }

    fn add(&mut self, node: u32, values: &[i64], labels: &[Label]) -> Result {
        let stack = Vec::from_iter(self.tree.stack(node).map(|frame| self.locations[frame as usize]));
        self.builder.add_up(&stack, values, labels).map(drop)
    }
}

fn wall_model(period: &Period, label_sets: &[LabelSet], mut draft: Draft) -> Result<Model> {
    draft
        .builder
        .set_types(&[("samples", "count"), ("wall", "nanoseconds")], NANOS_PER_MICRO * period.interval)?;
    let mut labels = memory::with_capacity(label_sets.len())?;
    for set in label_sets {
        labels.push(draft.labels(set)?);
    }
    for (key, total) in period.keys.iter().zip(&period.totals) {
        let values = [total.samples, NANOS_PER_MICRO * total.microseconds];
        draft.add(key.node, &values, &labels[key.label_set as usize])?;
    }
    draft.builder.finish()
}

fn heap_model(heap: &Allocations, mut draft: Draft) -> Result<Model> {
    let first_type = if heap.has_objects { 0 } else { 1 };
    let types = [("inuse_objects", "count"), ("inuse_space", "bytes")];
    draft.builder.set_types(&types[first_type..], draft.request.heap_interval)?;
    let labels = draft.labels(&LabelSet::new())?;
    for allocated in heap.list.iter().filter(|allocated| allocated.bytes > 0) {
        draft.add(allocated.node, &[allocated.objects, allocated.bytes][first_type..], &labels)?;
    }
    draft.builder.finish()
}

/// Adds a model to `parts`, in halves if it is past Pyroscope's limits.
fn add_parts(model: &Model, parts: &mut Vec<Vec<u8>>) -> Result {
    // Pyroscope takes profiles of one series that have the same time for copies of each other.
    const NANOS_APART: i64 = 1_000_000;
    let count = model.samples.len();
    let mut pending = Vec::new();
    pending.push(0..count);
    let mut time = model.tables.profile.time_nanos;
    while let Some(range) = pending.pop() {
        let bytes = model.part(range.clone())?.dated(Some(time))?.encode()?;
        if range.len() > 1 && (range.len() > MOST_SAMPLES || bytes.len() > MOST_BYTES) {
            let middle = range.start + range.len() / 2;
            pending.extend([middle..range.end, range.start..middle]);
        } else {
            parts.push(gzip(&bytes, DEFAULT_GZIP_LEVEL)?);
            time += NANOS_APART;
        }
    }
    Ok(())
}
