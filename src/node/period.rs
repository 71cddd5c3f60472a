//! The binding of what follows an engine: pieces, periods and their export.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use napi_derive::napi;

use super::source::Given;
use super::{Handle, Job, Output, Pending, lock, parse_json};
use crate::capture::{self, Allocations, ExportRequest, LabelChanges, LabelSet, Period, Piece, UsedSets};
use crate::formats::Limits;
use crate::formats::v8::{Document, KeptMaps};
use crate::memory;

/// The piece for a CPU profile of the inspector.
#[napi(catch_unwind)]
pub fn piece_of(source: Given) -> napi::Result<Handle<Piece>> {
    let profile = Document::of(&source.0, &Limits::default())?.into_cpu()?;
    Ok(Handle::new(Piece::of(&profile)?, 0))
}

/// The allocations in a heap profile of the inspector.
#[napi(catch_unwind)]
pub fn allocations_of(source: Given) -> napi::Result<Handle<Allocations>> {
    let profile = Document::of(&source.0, &Limits::default())?.into_heap()?;
    Ok(Handle::new(Allocations::of(&profile)?, 0))
}

/// `uptime` is the age of the process in seconds.
#[napi(catch_unwind)]
pub fn kept_maps_new(uptime: f64) -> Handle<Mutex<KeptMaps>> {
    Handle::new(Mutex::new(KeptMaps::new(SystemTime::now() - Duration::from_secs_f64(uptime))), 0)
}

#[napi(catch_unwind)]
pub fn period_new(interval_micros: u32) -> napi::Result<Handle<Mutex<Period>>> {
    Ok(Handle::new(Mutex::new(Period::new(interval_micros.into())?), 0))
}

/// The `UsedSets` of a piece, and how many samples the period now has.
#[napi(object, object_from_js = false)]
pub struct Added {
    pub first: u32,
    pub numbers: Vec<u32>,
    pub samples: i64,
}

/// `window` is a `Window` as JSON, and `changes` holds `LabelChanges`.
fn add(period: &Mutex<Period>, piece: &Piece, window: &str, changes: &[f64]) -> crate::Result<Added> {
    let mut period = lock(period);
    let UsedSets { first, numbers } =
        period.add(piece, parse_json(window)?, LabelChanges(changes.as_chunks().0))?;
    Ok(Added { first, numbers, samples: period.sample_count() })
}

#[napi(catch_unwind)]
pub fn period_add(
    period: Handle<Mutex<Period>>,
    piece: Handle<Piece>,
    window: String,
    changes: &[f64],
) -> napi::Result<Added> {
    Ok(add(&period, &piece, &window, changes)?)
}

#[napi(catch_unwind)]
pub fn period_add_async(
    period: Handle<Mutex<Period>>,
    piece: Handle<Piece>,
    window: String,
    changes: &[f64],
) -> napi::Result<Pending<Added>> {
    let changes = memory::copy(changes)?;
    Ok(Job::spawn(move || add(&period, &piece, &window, &changes)))
}

#[napi(object, object_from_js = false)]
pub struct Bodies {
    pub pprof: Vec<Output>,
    pub pyroscope: Vec<Output>,
    pub otlp: Vec<Output>,
}

/// Each of `label_sets` has its keys and values in turn.
#[napi(catch_unwind)]
pub fn period_export_async(
    period: Handle<Mutex<Period>>,
    label_sets: Vec<Vec<String>>,
    heap: Option<Handle<Allocations>>,
    maps: Handle<Mutex<KeptMaps>>,
    request: String,
) -> Pending<Bodies> {
    Job::spawn(move || {
        let request: ExportRequest = parse_json(&request)?;
        let pairs = |texts: &Vec<String>| {
            texts.as_chunks().0.iter().cloned().map(|[key, value]| (key, value)).collect()
        };
        let label_sets: Vec<LabelSet> = label_sets.iter().map(pairs).collect();
        let bodies =
            capture::export(&lock(&period), &label_sets, heap.as_deref(), &mut lock(&maps), &request)?;
        let outputs = |list: Vec<Vec<u8>>| list.into_iter().map(Output).collect();
        Ok(Bodies {
            pprof: outputs(bodies.pprof),
            pyroscope: outputs(bodies.pyroscope),
            otlp: outputs(bodies.otlp),
        })
    })
}
