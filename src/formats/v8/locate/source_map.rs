//! Finds a script's source map, and looks positions up in it.

use std::io;
use std::time::SystemTime;

use super::disk::{DENIED, Disk};
use super::map::{Lines, Map, Offset, SourceId, with_map};
use super::names::columns_of_names;
use super::paths;
use super::reach::Reach;
use super::stale::is_stale;
use crate::memory::{self, HashMap, IndexSet};

/// For a script, and for its map.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// Ends the warning for a script or a map that is out of reach.
const OUTSIDE: &str = "outside the project; to use it, give a root that holds it (--root, or rootDir)";

/// Where a function starts in its script, and its name there.
pub type Function<'a> = (Offset, &'a str);

pub struct Original {
    /// A position in [`Originals::files`].
    pub file: usize,
    pub source: SourceId,
    pub position: Offset,
    pub name: Option<String>,
}

/// What a map says about a script's functions.
#[derive(Default)]
pub struct Originals {
    /// Each path, and whether it is on this machine.
    pub files: Vec<(String, bool)>,
    pub functions: Vec<Option<Original>>,
    pub lines: Lines,
    /// Why some or all could not be mapped.
    pub problem: Option<String>,
    /// The column of each function's name.
    names: Vec<Option<u32>>,
}

/// Where a script's map is.
pub enum Link {
    Inline(Vec<u8>),
    File(String),
}

/// One for each script. A script that is not on this machine, or names no map, has no originals and no problem.
pub fn originals(
    disk: &Disk,
    reach: &Reach,
    root: &str,
    scripts: &IndexSet<String>,
    functions: &[Vec<Function>],
    profiled: Option<SystemTime>,
) -> Vec<Originals> {
    let mut all: Vec<_> = functions.iter().map(|_| Originals::default()).collect();
    let apply = |all: &mut [Originals], users: &[usize], folder: &str, bytes: Result<Vec<u8>, String>| {
        let outcome = bytes.and_then(|bytes| {
            let look_up = |map: &Map| {
                let lines = map.lines();
                for &at in users {
                    all[at].lines = lines.clone();
                    all[at].look_up(disk, map, folder, root, &functions[at]);
                }
            };
            with_map(&bytes, look_up).map_err(|error| format!("its source map is broken: {error}"))
        });
        users.iter().for_each(|&at| all[at].problem = outcome.clone().err().or(all[at].problem.take()));
    };
    // Many scripts may share one large map.
    let mut shared = HashMap::<String, Vec<usize>>::default();
    for (at, script) in scripts.iter().enumerate().take(functions.len()) {
        let folder = paths::parent(script);
        let link = disk.with_text(script, MAX_FILE_BYTES, |text| {
            let url = map_url(text)?;
            // Even the link is text of that file, so the warning does not quote it.
            if !reach.holds(script) {
                return Some(Err(format!("its source map was not read: the script is {OUTSIDE}")));
            }
            if is_stale(script, text, &functions[at], profiled) {
                return Some(Err(
                    "its source map was not used: the script has changed since it was profiled".into(),
                ));
            }
            all[at].names = columns_of_names(text, &functions[at]);
            Some(match follow(disk, url, &folder, root) {
                Ok(Link::File(path)) if !reach.holds(&path) => {
                    Err(format!("its source map {url:.200} was not read: it is {OUTSIDE}"))
                }
                link => link,
            })
        });
        match link {
            Ok(Some(Ok(Link::File(path)))) => shared.entry(path).or_default().push(at),
            Ok(Some(Ok(Link::Inline(bytes)))) => apply(&mut all, &[at], &folder, Ok(bytes)),
            Ok(Some(Err(problem))) => all[at].problem = Some(problem),
            Err(error) if matches!(error.kind(), io::ErrorKind::FileTooLarge | DENIED) => {
                all[at].problem = Some(format!("it was not searched for a source map: {error}"))
            }
            Ok(None) | Err(_) => {}
        }
    }
    for (path, users) in shared {
        let bytes = disk
            .read(&path, MAX_FILE_BYTES)
            .map_err(|error| format!("its source map {path} was not read: {error}"));
        apply(&mut all, &users, &paths::parent(&path), bytes);
    }
    all
}

pub fn link_in(disk: &Disk, script: &str, folder: &str, root: &str) -> Option<Result<Link, String>> {
    map_url(script).map(|url| follow(disk, url, folder, root))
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

/// The path of an original source, and whether it is on this machine: often only the scripts are deployed.
pub fn source_path(disk: &Disk, url: &str, folder: &str, root: &str) -> Option<(String, bool)> {
    let decoded = || if paths::has_scheme(url) { url.into() } else { paths::decode_url_path(url) };
    let absent = || Some((paths::from_url(&decoded(), folder, root)?, false));
    find_file(disk, url, folder, root).ok().map(|path| (path, true)).or_else(absent)
}

impl Originals {
    fn look_up(&mut self, disk: &Disk, map: &Map, folder: &str, root: &str, functions: &[Function]) {
        let mut files = HashMap::default();
        for (&(start, _), column) in functions.iter().zip(std::mem::take(&mut self.names)) {
            let original = map.original(start).and_then(|(source, position)| {
                let file = *files
                    .entry(source)
                    .or_insert_with(|| self.add_file(disk, &map.url(source)?, folder, root));
                let name = column.and_then(|column| map.name((start.0, column))).map(Into::into);
                Some(Original { file: file?, source, position, name })
            });
            self.functions.push(original);
        }
    }

    fn add_file(&mut self, disk: &Disk, url: &str, folder: &str, root: &str) -> Option<usize> {
        let Some(file) = source_path(disk, url, folder, root) else {
            self.problem.get_or_insert_with(|| format!("its original source {url:.200} is not a local file"));
            return None;
        };
        self.files.push(file);
        Some(self.files.len() - 1)
    }
}
