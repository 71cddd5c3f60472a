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

/// The largest script, and the largest map, that is read.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// The room that decoding an inline map needs, for each byte of its URL.
const INLINE_MAP_EXPANSION: usize = 3;

/// Ends the warning for a script or a map that is out of reach.
const OUTSIDE: &str = "outside the project; to use it, give a root that holds it (--root, or rootDir)";

/// Where a function starts in its script, and its name there.
pub type Function<'a> = (Offset, &'a str);

/// Where a function is in its original source, and its name there if the map has it.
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
    /// One for each of the script's functions, or none if the map was not used.
    pub functions: Vec<Option<Original>>,
    pub lines: Lines,
    /// Why some or all could not be mapped.
    pub problem: Option<String>,
    /// The column of each function's name in the script. It is kept from reading the script to reading the map.
    pub(super) name_columns: Vec<Option<u32>>,
}

/// Where a script's map is.
pub enum Link {
    Inline(Vec<u8>),
    File(String),
}

/// What its map says about each script. `functions` has a list for each script, and `profiled` is when the
/// profile was written. A script that is not on this machine, or names no map, has no originals and no problem.
pub fn originals(
    disk: &Disk,
    reach: &Reach,
    root: &str,
    scripts: &IndexSet<String>,
    functions: &[Vec<Function>],
    profiled: Option<SystemTime>,
) -> Vec<Originals> {
    let results = functions.iter().map(|_| Originals::default()).collect();
    let mut search = Search { disk, reach, root, functions, profiled, results };
    // Many scripts may share one large map, so each file is read once, for all of them.
    let mut scripts_by_map = HashMap::<String, Vec<usize>>::default();
    for (at, script) in scripts.iter().enumerate().take(functions.len()) {
        let folder = paths::parent(script);
        match search.read_script(at, script, &folder) {
            Some(Ok(Link::File(path))) => scripts_by_map.entry(path).or_default().push(at),
            Some(Ok(Link::Inline(bytes))) => search.apply_map(&bytes, &folder, &[at]),
            Some(Err(problem)) => search.results[at].problem = Some(problem),
            None => {}
        }
    }
    for (path, users) in scripts_by_map {
        match disk.read(&path, MAX_FILE_BYTES) {
            Ok(bytes) => search.apply_map(&bytes, &paths::parent(&path), &users),
            Err(error) => search.report(&users, &format!("its source map {path} was not read: {error}")),
        }
    }
    search.results
}

/// The state of [`originals`]. A script is known by its position in `functions` and `results`.
struct Search<'a> {
    disk: &'a Disk<'a>,
    reach: &'a Reach<'a>,
    root: &'a str,
    functions: &'a [Vec<Function<'a>>],
    profiled: Option<SystemTime>,
    results: Vec<Originals>,
}

impl Search<'_> {
    /// Where a script's map is, or why it cannot be used. `None` if the script is absent or names no map.
    fn read_script(&mut self, at: usize, script: &str, folder: &str) -> Option<Result<Link, String>> {
        let outcome = self.disk.with_text(script, MAX_FILE_BYTES, |text| {
            let url = map_url(text)?;
            Some(self.follow_if_usable(at, script, folder, text, url))
        });
        match outcome {
            Ok(link) => link,
            Err(error) if matches!(error.kind(), io::ErrorKind::FileTooLarge | DENIED) => {
                Some(Err(format!("it was not searched for a source map: {error}")))
            }
            Err(_) => None,
        }
    }

    /// Follows the `url` in a script's `text`, unless the script is stale, or it or its map is out of reach.
    fn follow_if_usable(
        &mut self,
        at: usize,
        script: &str,
        folder: &str,
        text: &str,
        url: &str,
    ) -> Result<Link, String> {
        // Even the link is text of that file, so the warning does not quote it.
        if !self.reach.holds(script) {
            return Err(format!("its source map was not read: the script is {OUTSIDE}"));
        }
        if is_stale(script, text, &self.functions[at], self.profiled) {
            return Err("its source map was not used: the script has changed since it was profiled".into());
        }
        self.results[at].name_columns = columns_of_names(text, &self.functions[at]);
        match follow(self.disk, url, folder, self.root)? {
            Link::File(path) if !self.reach.holds(&path) => {
                Err(format!("its source map {url:.200} was not read: it is {OUTSIDE}"))
            }
            link => Ok(link),
        }
    }

    /// Looks up the functions of the scripts `users` in a map that is in `folder`.
    fn apply_map(&mut self, bytes: &[u8], folder: &str, users: &[usize]) {
        let outcome = with_map(bytes, |map| {
            let lines = map.lines();
            for &at in users {
                self.results[at].lines = lines.clone();
                self.results[at].look_up(self.disk, map, folder, self.root, &self.functions[at]);
            }
        });
        if let Err(error) = outcome {
            self.report(users, &format!("its source map is broken: {error}"));
        }
    }

    fn report(&mut self, users: &[usize], problem: &str) {
        for &at in users {
            self.results[at].problem = Some(problem.to_owned());
        }
    }
}

/// Where the map of a script in `folder` is, or why it cannot be found. `None` if its `text` names no map.
pub fn link_in(disk: &Disk, text: &str, folder: &str, root: &str) -> Option<Result<Link, String>> {
    map_url(text).map(|url| follow(disk, url, folder, root))
}

/// The URL in a script's `sourceMappingURL` comment. Only comments after the last line of code count, so that
/// a string in a compiler's source does not.
fn map_url(script: &str) -> Option<&str> {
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
fn follow(disk: &Disk, url: &str, folder: &str, root: &str) -> Result<Link, String> {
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

impl Originals {
    pub(super) fn look_up(
        &mut self,
        disk: &Disk,
        map: &Map,
        folder: &str,
        root: &str,
        functions: &[Function],
    ) {
        // The position in `self.files` of each source so far, or `None` if it is no local file.
        let mut files = HashMap::default();
        let name_columns = std::mem::take(&mut self.name_columns);
        for (&(start, _), name_column) in functions.iter().zip(name_columns) {
            let original = map.original(start).and_then(|(source, position)| {
                let add_file = || self.add_file(disk, &map.url(source)?, folder, root);
                let file = *files.entry(source).or_insert_with(add_file);
                let (line, _) = start;
                let name = name_column.and_then(|column| map.name((line, column))).map(Into::into);
                Some(Original { file: file?, source, position, name })
            });
            self.functions.push(original);
        }
    }

    /// Adds an original source to `files`, and returns its position. If it is no local file, that is noted as
    /// the problem.
    fn add_file(&mut self, disk: &Disk, url: &str, folder: &str, root: &str) -> Option<usize> {
        let Some(file) = source_path(disk, url, folder, root) else {
            self.problem.get_or_insert_with(|| format!("its original source {url:.200} is not a local file"));
            return None;
        };
        self.files.push(file);
        Some(self.files.len() - 1)
    }
}
