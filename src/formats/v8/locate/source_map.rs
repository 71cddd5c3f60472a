//! Finds a script's source map, and looks positions up in it.

use std::io;

use oxc_sourcemap::{SourceMap, Token};

use super::disk::{DENIED, Disk};
use super::paths;
use crate::container::decode_text;
use crate::memory::{self, HashMap, IndexSet};

/// For a script, and for its map.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// The library's tables take at most this many bytes for each byte of a map.
const MAX_EXPANSION: usize = 24;

/// A line and a column, from 1.
pub type Position = (u32, u32);

/// What a map says about the positions asked for.
#[derive(Default)]
pub struct Originals {
    /// Paths of original files that exist.
    pub files: Vec<String>,
    /// For each position, one of `files` and the position in it.
    pub positions: Vec<Option<(usize, Position)>>,
    /// Why some or all could not be mapped.
    pub problem: Option<String>,
}

/// Where a script's map is.
enum Link {
    Inline(Vec<u8>),
    File(String),
}

/// One for each script. A script that is not on this machine, or names no map, has no originals and no problem.
pub fn originals(
    disk: &Disk,
    root: &str,
    scripts: &IndexSet<String>,
    positions: &[Vec<Position>],
) -> Vec<Originals> {
    let mut all: Vec<_> = positions.iter().map(|_| Originals::default()).collect();
    let mut apply = |users: &[usize], folder: &str, bytes: Result<Vec<u8>, String>| {
        let outcome = bytes.and_then(|bytes| {
            let look_up = |map: &SourceMap| {
                let lines = map.generate_lookup_table();
                users.iter().for_each(|&at| all[at].look_up(disk, map, &lines, folder, root, &positions[at]));
            };
            with_map(&bytes, look_up).map_err(|error| format!("its source map is broken: {error}"))
        });
        users.iter().for_each(|&at| all[at].problem = outcome.clone().err().or(all[at].problem.take()));
    };
    // Many scripts may share one large map.
    let mut shared = HashMap::<String, Vec<usize>>::default();
    for (at, script) in scripts.iter().enumerate().take(positions.len()) {
        let folder = paths::parent(script);
        match disk.with_text(script, MAX_FILE_BYTES, |text| {
            map_url(text).map(|url| follow(disk, url, &folder, root))
        }) {
            Ok(Some(Ok(Link::File(path)))) => shared.entry(path).or_default().push(at),
            Ok(Some(Ok(Link::Inline(bytes)))) => apply(&[at], &folder, Ok(bytes)),
            Ok(Some(Err(problem))) => apply(&[at], &folder, Err(problem)),
            Err(error) if matches!(error.kind(), io::ErrorKind::FileTooLarge | DENIED) => {
                apply(&[at], &folder, Err(format!("it was not searched for a source map: {error}")))
            }
            Ok(None) | Err(_) => {}
        }
    }
    for (path, users) in shared {
        let bytes = disk
            .read(&path, MAX_FILE_BYTES)
            .map_err(|error| format!("its source map {path} was not read: {error}"));
        apply(&users, &paths::parent(&path), bytes);
    }
    all
}

/// Only comments after the last line of code count, so that a string in a compiler's source does not.
fn map_url(script: &str) -> Option<&str> {
    for line in script.lines().rev().map(str::trim) {
        let comment =
            line.rsplit_once("# sourceMappingURL=").or_else(|| line.rsplit_once("@ sourceMappingURL="));
        if let Some((before, url)) = comment
            && (before.ends_with("//") || before.ends_with("/*"))
            && let url = url.trim_end_matches("*/").trim()
            && (url.starts_with("data:") && before.len() == 2 || !url.contains(['"', '\'', '`']))
        {
            return Some(url).filter(|url| !url.is_empty());
        }
        if !(line.is_empty() || line.starts_with("//") || line.starts_with("/*") && line.ends_with("*/")) {
            break;
        }
    }
    None
}

fn follow(disk: &Disk, url: &str, folder: &str, root: &str) -> Result<Link, String> {
    let Some((media_type, data)) = url.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
        let path = find_file(disk, url, folder, root);
        return path
            .map(Link::File)
            .map_err(|error| format!("its source map {url:.200} was not read: {error}"));
    };
    memory::ensure_available(3 * data.len()).map_err(|error| error.to_string())?;
    Ok(Link::Inline(match media_type.ends_with(";base64") {
        true => base64_simd::forgiving_decode_to_vec(data.as_bytes())
            .map_err(|_| "its inline source map is not base64")?,
        false => percent_encoding::percent_decode_str(data).collect(),
    }))
}

/// Links and sources are URLs by the standard, but many tools write plain paths.
fn find_file(disk: &Disk, url: &str, folder: &str, root: &str) -> io::Result<String> {
    let existing = |url: &str| {
        let path =
            paths::from_url(url, folder, root).ok_or_else(|| io::Error::other("it is not a local file"))?;
        disk.size(&path).map(|_| path)
    };
    existing(url).or_else(|error| {
        if paths::has_scheme(url) { Err(error) } else { existing(&paths::decode_url_path(url)) }
    })
}

fn with_map(bytes: &[u8], look_up: impl FnOnce(&SourceMap)) -> io::Result<()> {
    memory::ensure_available(MAX_EXPANSION * bytes.len()).map_err(io::Error::other)?;
    let text = decode_text(bytes).map_err(io::Error::other)?;
    // The parser's message can quote the file, which may be anything that this process can read.
    let map = SourceMap::from_json_string(&text).map_err(|error| match error {
        oxc_sourcemap::Error::BadJson(_) => io::Error::other("it is not a version 3 map with \"mappings\""),
        _ => io::Error::other(error.to_string()),
    })?;
    look_up(&map);
    Ok(())
}

impl Originals {
    fn look_up(
        &mut self,
        disk: &Disk,
        map: &SourceMap,
        lines: &[&[Token]],
        folder: &str,
        root: &str,
        positions: &[Position],
    ) {
        let mut files = HashMap::default();
        for &(line, column) in positions {
            let token = map.lookup_token_approx(lines, line - 1, column.saturating_sub(1));
            let found = token.and_then(|token| {
                let position = (token.get_src_line().checked_add(1)?, token.get_src_col().checked_add(1)?);
                Some((token.get_source_id()?, position))
            });
            // A script's top level is at 1:1, where compilers put a preamble that maps to nothing.
            let is_whole_file = (line, column) == (1, 1) && map.get_sources().len() == 1;
            let original = found.or(is_whole_file.then_some((0, (1, 1)))).and_then(|(source, position)| {
                let file =
                    files.entry(source).or_insert_with(|| self.add_file(disk, map, source, folder, root));
                file.map(|file| (file, position))
            });
            self.positions.push(original);
        }
    }

    fn add_file(
        &mut self,
        disk: &Disk,
        map: &SourceMap,
        source: u32,
        folder: &str,
        root: &str,
    ) -> Option<usize> {
        let source = map.get_source(source)?;
        let url = match map.get_source_root() {
            Some(prefix) if (1..paths::MAX_PATH).contains(&prefix.len()) && !paths::has_scheme(source) => {
                format!("{}/{source}", prefix.strip_suffix('/').unwrap_or(prefix))
            }
            _ => source.to_owned(),
        };
        match find_file(disk, &url, folder, root) {
            Ok(path) => {
                self.files.push(path);
                Some(self.files.len() - 1)
            }
            Err(error) => {
                let why = if error.kind() == DENIED { "may not be read" } else { "is not on this machine" };
                self.problem.get_or_insert_with(|| format!("its original source {url:.200} {why}"));
                None
            }
        }
    }
}
