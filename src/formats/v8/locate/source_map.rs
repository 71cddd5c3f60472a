//! Follows the links from a script to its source map, and from a map to its sources.

use std::io;

use super::disk::Disk;
use super::paths;
use crate::memory;

/// The largest script, and the largest map, that is read.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// The room that decoding an inline map needs, for each byte of its URL.
const INLINE_MAP_EXPANSION: usize = 3;

/// Where a script's map is.
pub enum Link {
    Inline(Vec<u8>),
    File(String),
}

/// Where the map of a script in `folder` is, or why it cannot be found. `None` if its `text` names no map.
pub fn link_in(disk: &Disk, text: &str, folder: &str, root: &str) -> Option<Result<Link, String>> {
    map_url(text).map(|url| follow(disk, url, folder, root))
}

/// The URL in a script's `sourceMappingURL` comment. Only comments after the last line of code count, so that
/// a string in a compiler's source does not.
pub fn map_url(script: &str) -> Option<&str> {
    for line in script.lines().rev().map(str::trim) {
        if let Some(url) = url_in_comment(line) {
            return Some(url).filter(|url| !url.is_empty());
        }
        let is_comment = line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/"));
        if !line.is_empty() && !is_comment {
            break;
        }
    }
    None
}

/// The URL, if the line ends in a `sourceMappingURL` comment.
fn url_in_comment(line: &str) -> Option<&str> {
    let (before, url) =
        line.rsplit_once("# sourceMappingURL=").or_else(|| line.rsplit_once("@ sourceMappingURL="))?;
    if !before.ends_with("//") && !before.ends_with("/*") {
        return None;
    }
    let url = url.trim_end_matches("*/").trim();
    // A quote suggests that the comment is inside a string, unless it is in an inline map on a line of its own.
    let is_lone_inline_map = url.starts_with("data:") && before.len() == "//".len();
    (is_lone_inline_map || !url.contains(['"', '\'', '`'])).then_some(url)
}

/// Decodes an inline map, or finds the file that the URL names.
pub fn follow(disk: &Disk, url: &str, folder: &str, root: &str) -> Result<Link, String> {
    let Some((media_type, data)) = url.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
        return match find_file(disk, url, folder, root) {
            Ok(path) => Ok(Link::File(path)),
            Err(error) => Err(format!("its source map {url:.200} was not read: {error}")),
        };
    };
    memory::ensure_available(INLINE_MAP_EXPANSION * data.len()).map_err(|error| error.to_string())?;
    let bytes = if media_type.ends_with(";base64") {
        base64_simd::forgiving_decode_to_vec(data.as_bytes())
            .map_err(|_| "its inline source map is not base64")?
    } else {
        percent_encoding::percent_decode_str(data).collect()
    };
    Ok(Link::Inline(bytes))
}

/// The path of the existing file that `url` names. Links and sources are URLs by the standard, but many tools
/// write plain paths, so it is tried as it stands before it is decoded.
fn find_file(disk: &Disk, url: &str, folder: &str, root: &str) -> io::Result<String> {
    let existing = |url: &str| {
        let path =
            paths::from_url(url, folder, root).ok_or_else(|| io::Error::other("it is not a local file"))?;
        disk.size(&path).map(|_| path)
    };
    match existing(url) {
        Err(_) if !paths::has_scheme(url) => existing(&paths::decode_url_path(url)),
        outcome => outcome,
    }
}

/// The path of an original source, and whether it is on this machine: often only the scripts are deployed.
pub fn source_path(disk: &Disk, url: &str, folder: &str, root: &str) -> Option<(String, bool)> {
    if let Ok(path) = find_file(disk, url, folder, root) {
        return Some((path, true));
    }
    let decoded = if paths::has_scheme(url) { url.into() } else { paths::decode_url_path(url) };
    Some((paths::from_url(&decoded, folder, root)?, false))
}
