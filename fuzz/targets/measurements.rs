//! Energy measurements, spread over a fixed profile.
#![no_main]

use pprof_format_native::v8::{Document, Measured, Metrics};
use pprof_format_native_fuzz::accounted;

const PROFILE: &[u8] = br#"{"startTime":5,"endTime":4005,"samples":[2,1,2],"timeDeltas":[500,1000,1500],"nodes":[
  {"id":1,"callFrame":{"functionName":"(root)","scriptId":0,"url":"","lineNumber":-1,"columnNumber":-1},"children":[2]},
  {"id":2,"callFrame":{"functionName":"f","scriptId":1,"url":"a.js","lineNumber":0,"columnNumber":0}}]}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let profile = Document::parse(PROFILE).and_then(Document::into_cpu).unwrap();
    if let Ok(metrics) = Metrics::parse(bytes) {
        let begin_time_ns = [None, None, Some(i64::MAX), Some(i64::MIN)][bytes.len() / 2 % 4];
        accounted(
            &profile,
            Some(&Measured { metrics, begin_time_ns, allow_partial: bytes.len().is_multiple_of(2) }),
        );
    }
});
