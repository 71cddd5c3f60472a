//! Maple profiles.
#![no_main]

use pprof_format_native::formats::maple::{Body, Profile};
use pprof_format_native_fuzz::{MAX_MEMORY, analyse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = Profile::decode(bytes.to_vec().into()) else { return };
    if let Ok(written) = profile.encode() {
        assert_eq!(contents(Profile::decode(written.into()).unwrap()), contents(profile.clone()));
    }
    profile.to_model(MAX_MEMORY).iter().for_each(analyse);
});

/// Without where each block was found: writing closes the gaps between them.
fn contents(mut profile: Profile) -> Profile {
    for section in &mut profile.sections {
        if let Body::Blocks(blocks) = &mut section.body {
            blocks.iter_mut().for_each(|block| block.offset = None);
        }
    }
    profile
}
