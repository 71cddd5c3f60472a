//! OTLP/JSON, read and written.
#![no_main]

use pprof_format_native::formats::{self, Source, otlp};
use pprof_format_native_fuzz::{open, options, totals, totals_in_otlp, within_limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open(bytes, Some("otlp"));
    let options = &options(bytes.len());
    let as_json = otlp::WriteOptions { json: true, ..Default::default() };
    let Ok(opened) = formats::open(&Source::Bytes(bytes.into()), options) else { return };
    let Some(json) = within_limits(otlp::convert(&[&Source::Opened(opened.clone())], options, &as_json))
    else {
        return;
    };
    let again = within_limits(formats::open(&Source::Bytes(json.into()), options));
    again.iter().for_each(|again| assert_eq!(totals(&again.model), totals_in_otlp(&opened.model)));
});
