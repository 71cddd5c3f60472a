//! The options for reading and writing OTLP.

use serde::Deserialize;
use ts_rs::TS;

use crate::formats::{Limits, OpenOptions};

#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "OtlpReadOptions")]
pub struct ReadOptions {
    /// Whether the result is made to follow dd-trace's conventions for pprof.
    pub datadog: bool,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "OtlpWriteOptions")]
pub struct WriteOptions {
    /// Whether a profile's time is that of its end, as dd-trace writes it, even without dd-trace's labels.
    pub time_is_end: bool,
    /// Whether the request is written as JSON, and not as protobuf.
    pub json: bool,
    /// The `Resource` of the request, encoded.
    pub resource: Vec<u8>,
    /// The `InstrumentationScope` of each profile, encoded.
    pub scope: Vec<u8>,
}

/// The options of a file that holds one profile.
#[derive(Deserialize)]
pub(super) struct FileOptions {
    /// Its `service.name`. By default, that of the file that the profile was read from.
    pub service: Option<String>,
}

/// All that `fromPprof` is asked.
#[derive(Deserialize, TS)]
pub struct ToOtlpRequest {
    #[serde(flatten)]
    pub input: OpenOptions,
    pub output: WriteOptions,
}

/// All that `toPprof` is asked.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FromOtlpRequest {
    pub limits: Limits,
    pub options: ReadOptions,
    /// The limit on the profiles once they are JavaScript objects.
    pub heap_limit: usize,
}
