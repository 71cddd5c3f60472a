//! V8's CPU and heap profiles.
#![no_main]

use pprof_format_native::v8::Document;
use pprof_format_native_fuzz::{accounted, built, sources};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Document::parse(bytes) {
        Ok(Document::Cpu(profile)) => accounted(&profile, None),
        Ok(heap) => heap.to_pprof(&sources()).iter().for_each(built),
        Err(_) => {}
    }
});
