//! The options that apply to a profile of any format. Those of one format are declared beside its reader or writer.

use serde::Deserialize;
use ts_rs::TS;

use super::{otlp, v8};
use crate::Result;
use crate::container::DEFAULT_MAX_BYTES;
use crate::memory::{DEFAULT_MAX_MEMORY, HashMap};
use crate::profile::Model;

/// Whether each path may be read, for a host that restricts that.
pub type Verdicts = HashMap<String, bool>;

/// What one call may use.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Limits {
    /// The limit on each input, once it is unpacked.
    pub max_bytes: usize,
    /// The limit on each parsed input, and on the result.
    #[ts(as = "Option<_>", optional)]
    pub max_memory: usize,
    /// Which of the files that a profile names may be read. Without verdicts, all may.
    #[ts(type = "Record<string, boolean>", optional)]
    pub verdicts: Option<Verdicts>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_bytes: DEFAULT_MAX_BYTES, max_memory: DEFAULT_MAX_MEMORY, verdicts: None }
    }
}

/// Changes that are made to a profile once it has been read.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Amendments {
    /// When the profile began, in place of its own time.
    #[ts(type = "bigint", optional)]
    pub time_nanos: Option<i64>,
    /// Keys and values to put on every sample.
    #[ts(as = "Option<_>", optional)]
    pub labels: Vec<(String, String)>,
    /// Comments to add.
    #[ts(as = "Option<_>", optional)]
    pub comments: Vec<String>,
    /// Whether samples are split by the lines that they were taken on.
    #[ts(as = "Option<_>", optional)]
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
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct OpenOptions {
    /// The name of one of [`super::FORMATS`]. Without it, the contents decide.
    pub format: Option<String>,
    pub limits: Limits,
    pub amendments: Amendments,
    #[ts(as = "Option<_>", optional)]
    pub v8: v8::ReadOptions,
    #[ts(as = "Option<_>", optional)]
    pub otlp: otlp::ReadOptions,
}
