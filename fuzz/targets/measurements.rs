//! Energy measurements, spread over a fixed profile.
#![no_main]

use pprof_format_native::formats::v8::{Document, Metrics};
use pprof_format_native_fuzz::{accounted, alignment};

const PROFILE: &[u8] = br#"{"startTime":5,"endTime":4005,"samples":[2,1,2],"timeDeltas":[500,1000,1500],"nodes":[
  {"id":1,"callFrame":{"functionName":"(root)","scriptId":0,"url":"","lineNumber":-1,"columnNumber":-1},"children":[2]},
  {"id":2,"callFrame":{"functionName":"f","scriptId":1,"url":"a.js","lineNumber":0,"columnNumber":0}}]}"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let profile = Document::parse(PROFILE, usize::MAX).and_then(Document::into_cpu).unwrap();
    if let Ok(metrics) = Metrics::parse(bytes) {
        accounted(&profile, Some(&metrics.aligned(alignment(bytes.len()))));
    }
});
