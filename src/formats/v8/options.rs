//! The options for reading V8's profiles.

use serde::Deserialize;
use ts_rs::TS;

use super::Package;
use crate::memory::HashMap;

/// How the functions of a V8 profile are placed in files and packages.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields, rename = "V8ReadOptions")]
pub struct ReadOptions {
    /// The project's folder. It is an absolute path, of this system or another.
    #[ts(as = "Option<_>", optional)]
    pub root_dir: String,
    /// Whether the source maps on this machine are applied.
    pub source_maps: bool,
    /// The folders that hold the source maps of a profile from another machine, in any format. Their paths are
    /// absolute.
    #[ts(as = "Option<_>", optional)]
    pub map_folders: Vec<String>,
    /// Whether the caller has just recorded the profile itself, so that its maps may be anywhere.
    #[ts(as = "Option<_>", optional)]
    pub is_own_recording: bool,
    /// Packages by their folder, which is absolute or starts from `root_dir`. Others are looked up on disk.
    #[ts(type = "Record<string, { name: string, version: string }>", optional)]
    pub packages: HashMap<String, Package>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            root_dir: std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned(),
            source_maps: true,
            map_folders: Vec::new(),
            is_own_recording: false,
            packages: HashMap::default(),
        }
    }
}

/// How a CPU profile lines up with its measurements of energy.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Alignment {
    /// When the profile begins on the measurements' clock. By default, that is its `startTime`.
    #[ts(type = "bigint", optional)]
    pub begin_time_ns: Option<i64>,
    /// Whether samples may run past the last measurement. They get no energy there.
    pub allow_partial_metrics: bool,
}
