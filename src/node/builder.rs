//! The binding of `ProfileBuilder`.

use std::sync::{Arc, Mutex};

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::{Handle, Job, Output, Pending, bits, lock};
use crate::Result;
use crate::pprof::{Batch, Header, Recorder, Times};

/// A task takes a reference as its snapshot. The recorder is copied only if it changes while one runs.
type Shared = Mutex<Arc<Recorder>>;

/// `header` is a `Header` as JSON.
#[napi(catch_unwind)]
pub fn builder_new(header: String) -> napi::Result<Handle<Shared>> {
    let header: Header = super::parse_json(&header)?;
    Ok(Handle::new(Mutex::new(Arc::new(Recorder::new(&header))), 0))
}

/// Returns the bytes that the builder now holds.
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
    let recorder = Arc::make_mut(&mut shared);
    recorder.append(Batch { text: &text, string_lengths, frames, stacks, samples, wide: &bits(wide)? })?;
    Ok(recorder.size() as f64)
}

fn encode(
    builder: &Shared,
    times: &[f64],
    gzip_level: Option<u32>,
) -> impl FnOnce() -> Result<Output> + use<> {
    let recorder = lock(builder).clone();
    let times = Times { time_nanos: times[0].to_bits() as i64, duration_nanos: times[1].to_bits() as i64 };
    move || {
        let bytes = recorder.encode(times)?;
        drop(recorder);
        Output::compressed(bytes, gzip_level)
    }
}

/// `times` holds the start and the duration.
#[napi(catch_unwind)]
pub fn builder_encode(
    builder: Handle<Shared>,
    times: &[f64],
    gzip_level: Option<u32>,
) -> napi::Result<Output> {
    Ok(encode(&builder, times, gzip_level)()?)
}

#[napi(catch_unwind)]
pub fn builder_encode_async(
    builder: Handle<Shared>,
    times: &[f64],
    gzip_level: Option<u32>,
) -> Pending<Output> {
    Job::spawn(encode(&builder, times, gzip_level))
}
