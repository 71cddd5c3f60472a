//! Maple profiles.
#![no_main]

use pprof_format_native::maple::Profile;
use pprof_format_native_fuzz::built;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = Profile::decode(bytes.to_vec().into()) else { return };
    if let Ok(written) = profile.encode() {
        assert_eq!(Profile::decode(written.into()).unwrap(), profile);
    }
    profile.to_pprof().iter().for_each(built);
});
