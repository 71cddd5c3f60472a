//! Which package a file belongs to.

use std::fmt;

use serde::Deserialize;

use super::disk::Disk;

const MAX_MANIFEST_BYTES: u64 = 4 << 20;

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

/// A path cut at the folder of its package.
pub struct InPackage<'a> {
    pub folder: &'a str,
    /// The last segment of `folder`, or two for a scoped package.
    pub folder_name: &'a str,
    pub file: &'a str,
}

/// The last `node_modules` decides, which is right for nested packages and for pnpm's store.
pub fn split(path: &str) -> Option<InPackage<'_>> {
    path.rmatch_indices("/node_modules/").find_map(|(at, marker)| {
        let (start, rest) = (at + marker.len(), &path[at + marker.len()..]);
        let (length, _) = rest.match_indices('/').nth(usize::from(rest.starts_with('@')))?;
        Some(InPackage {
            folder: &path[..start + length],
            folder_name: &rest[..length],
            file: &rest[length + 1..],
        })
    })
}

/// What the folder's `package.json` says, if it can be read.
pub fn read_manifest(disk: &Disk, folder: &str) -> Option<Package> {
    let parse = |text: &str| serde_json::from_str(text).ok();
    disk.with_text(&format!("{folder}/package.json"), MAX_MANIFEST_BYTES, parse).ok()?
}
