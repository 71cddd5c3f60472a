//! V8's CPU and heap profiles.
#![no_main]

use pprof_format_native::formats::v8::Document;
use pprof_format_native_fuzz::{LIMITS, MAX_MEMORY, accounted, analyse, v8_options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Document::parse(bytes, MAX_MEMORY) {
        Ok(Document::Cpu(profile)) => accounted(&profile, None),
        Ok(Document::Heap(heap)) => heap.to_model(&v8_options(), &LIMITS, false).iter().for_each(analyse),
        Err(_) => {}
    }
});
