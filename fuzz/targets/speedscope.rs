//! speedscope's JSON.
#![no_main]

use pprof_format_native_fuzz::open;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open(bytes, Some("speedscope"));
});
