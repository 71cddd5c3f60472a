//! The OTLP codec, and conversion to pprof.
#![no_main]

use pprof_format_native::formats::Format;
use pprof_format_native::otel::{ProfilesData, to_pprof};
use pprof_format_native_fuzz::{built, codec, conversion, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(data) = codec::<ProfilesData>(bytes) else { return };
    for builder in to_pprof(&data, conversion(bytes.len().is_multiple_of(2))).into_iter().flatten().take(2) {
        built(&builder);
    }
    open(bytes, Some(Format::Otlp));
});
