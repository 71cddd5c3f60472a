//! The options of everything that reads a profile. Each format takes those that it knows.

use serde::Deserialize;

use super::v8::Package;
use crate::Result;
use crate::container::DEFAULT_MAX_BYTES;
use crate::memory::{DEFAULT_MAX_MEMORY, HashMap};
use crate::profile::Model;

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
    /// When the profile began, in place of its own time.
    pub time_nanos: Option<i64>,
    /// Keys and values for every sample.
    pub labels: Vec<(String, String)>,
    /// Comments to add.
    pub comments: Vec<String>,
    /// Whether samples are split by the lines that they were taken on.
    pub lines: bool,

    /// Whether a V8 profile is placed through the source maps on this machine.
    pub source_maps: bool,
    /// Whether the caller has just recorded the profile itself, so that its maps may be anywhere.
    pub is_own_recording: bool,
    /// An absolute path, of this system or another.
    pub root_dir: String,
    /// By folder, absolute or from `root_dir`. Others are looked up on disk.
    pub packages: HashMap<String, Package>,
    /// Whether the last source holds measurements.
    pub measured: bool,
    /// The name of each source, where several V8 profiles are read as one.
    pub threads: Vec<String>,
    /// When a V8 profile begins on its measurements' clock. By default, its `startTime`.
    pub begin_time_ns: Option<i64>,
    /// Whether samples may run past the last measurement. They get no energy there.
    pub allow_partial_metrics: bool,

    /// Whether pprof follows dd-trace's conventions. Reading OTLP, it is made to. Writing OTLP, it is taken to,
    /// even without dd-trace's labels.
    pub datadog: bool,
    /// Whether OTLP is written as JSON.
    pub json: bool,
    /// OTLP's `Resource` and `InstrumentationScope`, encoded.
    pub resource: Vec<u8>,
    pub scope: Vec<u8>,

    /// The only module to keep of a Maple file.
    pub module: String,
}

impl Options {
    /// The changes that may be asked of a model of any format.
    pub fn apply(&self, model: Model) -> Result<Model> {
        let split = if self.lines { model.with_lines()? } else { None };
        split.unwrap_or(model).dated(self.time_nanos)?.labelled(&self.labels)?.commented(&self.comments)
    }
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
            labels: Vec::new(),
            comments: Vec::new(),
            lines: false,
            measured: false,
            threads: Vec::new(),
            source_maps: true,
            is_own_recording: false,
            root_dir: std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
            packages: HashMap::default(),
            begin_time_ns: None,
            allow_partial_metrics: false,
            datadog: false,
            json: false,
            resource: Vec::new(),
            scope: Vec::new(),
            module: String::new(),
        }
    }
}
