//! The binding of `ProfileBuilder`.

use std::sync::{Arc, Mutex};

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::{Handle, Job, Output, Pending, lock};
use crate::Result;
use crate::formats::{Limits, Source};
use crate::profile::batches::{Batch, Batches, Header, Times};

/// A builder's samples. A task takes a reference as its snapshot. The batches are copied only if they change while one runs.
type Shared = Mutex<Arc<Batches>>;

/// `header` is a `Header` as JSON.
#[napi(catch_unwind)]
pub fn builder_new(header: String) -> napi::Result<Handle<Shared>> {
    let header: Header = super::parse_json(&header)?;
    Ok(Handle::new(Mutex::new(Arc::new(Batches::new(&header)?)), 0))
}

/// Adds one batch, and returns how many bytes the builder now holds.
#[napi(catch_unwind)]
pub fn builder_append(
    builder: Handle<Shared>,
    text: Utf16String,
    string_lengths: &[u32],
    frames: &[u32],
    stacks: &[u32],
    samples: &[u32],
    wide: &[f64],
) -> napi::Result<f64> {
    let mut shared = lock(&builder);
    if Arc::strong_count(&shared) > 1 {
        crate::memory::ensure_available(shared.size())?;
    }
    let batches = Arc::make_mut(&mut shared);
    batches.append(Batch { text: &text, string_lengths, frames, stacks, samples, wide })?;
    Ok(batches.size() as f64)
}

/// The builder as it is now. `times` has the 64 bits of the start and of the duration.
pub fn snapshot(builder: &Handle<Shared>, times: &[f64]) -> Source<'static> {
    let [time_nanos, duration_nanos] = [times[0], times[1]].map(|time| time.to_bits() as i64);
    Source::Built(lock(builder).clone(), Times { time_nanos, duration_nanos })
}

fn encode(source: Source, gzip_level: Option<u32>) -> Result<Output> {
    let bytes = source.stored(&Limits::default())?.into_owned();
    drop(source);
    Output::compressed(bytes, gzip_level)
}

#[napi(catch_unwind)]
pub fn builder_encode(builder: Handle<Shared>, times: &[f64], level: Option<u32>) -> napi::Result<Output> {
    Ok(encode(snapshot(&builder, times), level)?)
}

#[napi(catch_unwind)]
pub fn builder_encode_async(builder: Handle<Shared>, times: &[f64], level: Option<u32>) -> Pending<Output> {
    let source = snapshot(&builder, times);
    Job::spawn(move || encode(source, level))
}
