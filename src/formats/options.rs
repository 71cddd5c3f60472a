//! The options of everything that reads a profile. Each format takes those that it knows.

use serde::Deserialize;

use super::v8::Package;
use crate::container::DEFAULT_MAX_BYTES;
use crate::memory::{DEFAULT_MAX_MEMORY, HashMap};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// Without it, the contents decide.
    pub format: Option<String>,
    pub max_bytes: usize,
    /// The limit on each parsed input, and on the result.
    pub max_memory: usize,
    /// The limit on a result that becomes JavaScript objects.
    pub heap_limit: usize,
    /// Whether each path that a profile names may be read. Without them, all may.
    pub verdicts: Option<HashMap<String, bool>>,
    /// Replaces the profile's own time.
    pub time_nanos: Option<i64>,

    /// Whether a V8 profile is placed through the source maps on this machine.
    pub source_maps: bool,
    /// An absolute path, of this system or another.
    pub root_dir: String,
    /// By folder, absolute or from `root_dir`. Others are looked up on disk.
    pub packages: HashMap<String, Package>,
    /// When a V8 profile begins on its measurements' clock. By default, its `startTime`.
    pub begin_time_ns: Option<i64>,
    /// Whether samples may run past the last measurement. They get no energy there.
    pub allow_partial_metrics: bool,

    /// Whether OTLP follows dd-trace's conventions for times and spans.
    pub datadog: bool,
    /// Whether the labels that stand for an OTLP sample's time and link become those fields again.
    pub sample_fields: bool,
    /// Whether timed samples that are otherwise equal become one OTLP sample.
    pub series: bool,
    /// Whether OTLP is written as JSON.
    pub json: bool,
    /// OTLP's `Resource` and `InstrumentationScope`, encoded.
    pub resource: Vec<u8>,
    pub scope: Vec<u8>,

    /// The only module to keep of a Maple file.
    pub module: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            max_bytes: DEFAULT_MAX_BYTES,
            max_memory: DEFAULT_MAX_MEMORY,
            heap_limit: usize::MAX,
            verdicts: None,
            time_nanos: None,
            source_maps: true,
            root_dir: std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
            packages: HashMap::default(),
            begin_time_ns: None,
            allow_partial_metrics: false,
            datadog: false,
            sample_fields: false,
            series: true,
            json: false,
            resource: Vec::new(),
            scope: Vec::new(),
            module: String::new(),
        }
    }
}
