//! The options that apply to a profile of any format. Those of one format are declared beside its reader or writer.

use serde::Deserialize;

use super::{otlp, v8};
use crate::Result;
use crate::container::DEFAULT_MAX_BYTES;
use crate::memory::{DEFAULT_MAX_MEMORY, HashMap};
use crate::profile::Model;

/// Whether each path may be read, for a host that restricts that.
pub type Verdicts = HashMap<String, bool>;

/// What one call may use.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    /// The limit on each input, once it is unpacked.
    pub max_bytes: usize,
    /// The limit on each parsed input, and on the result.
    pub max_memory: usize,
    /// Which of the files that a profile names may be read. Without verdicts, all may.
    pub verdicts: Option<Verdicts>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: DEFAULT_MAX_BYTES, max_memory: DEFAULT_MAX_MEMORY, verdicts: None }
    }
}

/// Changes that are made to a profile once it has been read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Amendments {
    /// When the profile began, in place of its own time.
    pub time_nanos: Option<i64>,
    /// Keys and values to put on every sample.
    pub labels: Vec<(String, String)>,
    /// Comments to add.
    pub comments: Vec<String>,
    /// Whether samples are split by the lines that they were taken on.
    pub lines: bool,
}

impl Amendments {
    pub fn is_empty(&self) -> bool {
        self.time_nanos.is_none() && self.labels.is_empty() && self.comments.is_empty() && !self.lines
    }

    pub fn apply(&self, model: Model) -> Result<Model> {
        let split = if self.lines { model.with_lines()? } else { None };
        split.unwrap_or(model).dated(self.time_nanos)?.labelled(&self.labels)?.commented(&self.comments)
    }
}

/// How to open a profile whose format may not be known yet.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OpenOptions {
    /// The name of one of [`super::FORMATS`]. Without it, the contents decide.
    pub format: Option<String>,
    pub limits: Limits,
    pub amendments: Amendments,
    pub v8: v8::ReadOptions,
    pub otlp: otlp::ReadOptions,
}
