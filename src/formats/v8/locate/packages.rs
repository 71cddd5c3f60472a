//! Reads a package's name and version from its `package.json`.

use std::fmt;

use serde::Deserialize;

use super::disk::Disk;
use super::reach::Reach;

pub const MAX_MANIFEST_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Package {
    pub name: String,
    /// Empty if unknown.
    pub version: String,
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = if self.version.is_empty() { "" } else { "@" };
        write!(f, "{}{at}{}", self.name, self.version)
    }
}

/// What the folder's `package.json` says, if it can be read.
pub fn read_manifest(disk: &Disk, reach: &Reach, folder: &str) -> Option<Package> {
    let parse = |text: &str| serde_json::from_str(text).ok();
    let file = format!("{folder}/package.json");
    if disk.size(&file).is_err() || !reach.holds_manifest(&file) {
        return None;
    }
    disk.with_text(&file, MAX_MANIFEST_BYTES, parse).ok()?
}
