//! The OTLP codec, and conversion to pprof.
#![no_main]

use pprof_format_native::formats::otlp::to_models;
use pprof_format_native::otel::ProfilesData;
use pprof_format_native_fuzz::{LIMITS, analyse, codec, open, options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codec::<ProfilesData>(bytes);
    to_models(bytes, options(bytes.len()).otlp, &LIMITS).iter().flatten().take(2).for_each(analyse);
    open(bytes, Some("otlp"));
});
