//! Traces, whose threads share measurements.
#![no_main]

use pprof_format_native::formats::v8::{Document, Metrics};
use pprof_format_native_fuzz::{MAX_MEMORY, accounted, alignment};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let metrics =
        Metrics::parse(br#"[{"durationNs":30000,"cpuEnergy":1},{"durationNs":9e6,"cpuEnergy":2}]"#).unwrap();
    if let Ok(Document::Cpu(profile)) = Document::parse(bytes, MAX_MEMORY) {
        accounted(&profile, Some(&metrics.aligned(alignment(0))));
    }
});
