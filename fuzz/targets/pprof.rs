//! The pprof codec, and the reader on the same bytes.
#![no_main]

use pprof_format_native::pprof::Profile;
use pprof_format_native_fuzz::{codec, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codec::<Profile>(bytes);
    open(bytes, Some("pprof"));
});
