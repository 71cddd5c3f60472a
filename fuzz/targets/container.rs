//! Compression, text encodings, and telling formats apart.
#![no_main]

use pprof_format_native::container::{Compression, decode_text, gzip, looks_like, unpack};
use pprof_format_native_fuzz::{MAX_BYTES, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(unpacked) = unpack(bytes.into(), MAX_BYTES) {
        assert!(unpacked.len() <= MAX_BYTES);
        looks_like(&unpacked);
        let _ = decode_text(&unpacked);
    }
    if Compression::detect(bytes).is_none() && bytes.len().is_multiple_of(16) {
        assert_eq!(
            unpack(gzip(bytes, bytes.len() as u32 / 16 % 10).unwrap().into(), MAX_BYTES).unwrap(),
            bytes
        );
    }
    open(bytes, None);
});
