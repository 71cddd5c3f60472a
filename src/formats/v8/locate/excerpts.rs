//! Reads lines of source for a listing. The profile is not trusted, so only source code in the user's
//! folders is shown.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::disk::Disk;
use super::folders::MAP_EXTENSION;
use super::map::{Map, with_map};
use super::paths;
use super::source_code::is_source_code;
use super::source_map::{Link, MAX_FILE_BYTES, link_in, source_path};
use crate::Result;
use crate::formats::Limits;
use crate::memory::HashMap;

/// A minified line is cut after this many characters.
const MAX_LINE: usize = 400;

/// The lines that a listing wants, of any number of files.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExcerptRequest {
    root_dir: String,
    /// The folders of source maps, which may be read as the root may.
    map_folders: Vec<String>,
    limits: Limits,
    files: Vec<Wanted>,
}

/// The lines that are wanted of one file.
#[derive(Deserialize, TS)]
struct Wanted {
    file: String,
    /// The script that the file was compiled into, or empty.
    script: String,
    /// Their numbers, from 1 and in order.
    lines: Vec<usize>,
}

#[derive(Clone, Serialize, TS)]
pub struct Excerpt {
    /// The file or the source map that was read.
    from: String,
    /// One for each wanted line that the file has.
    lines: Vec<String>,
}

impl Wanted {
    /// Picks the wanted lines out of `text`, which was read from the file `from`.
    fn excerpt(&self, from: &str, text: &str) -> Excerpt {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut numbered = (1..).zip(text.lines());
        let found = self.lines.iter().map_while(|&wanted| numbered.find(|(number, _)| *number == wanted));
        Excerpt { from: from.into(), lines: found.map(|(_, line)| shorten(line)).collect() }
    }
}

fn shorten(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}

/// The folders from which source code may be shown.
struct Folders<'a> {
    disk: Disk<'a>,
    root: String,
    /// The root and the folders of source maps, with symbolic links followed.
    real_folders: Vec<PathBuf>,
}

impl Folders<'_> {
    /// Where a regular file really is, counted from the innermost folder that holds it. `None` if a link leads
    /// out of them all.
    fn place_of(&self, path: &str) -> Option<String> {
        self.disk.size(path).ok()?;
        let real = Path::new(path).canonicalize().ok()?;
        let places = self.real_folders.iter().filter_map(|folder| real.strip_prefix(folder).ok());
        let place = places.min_by_key(|place| place.as_os_str().len())?;
        Some(place.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    fn holds(&self, path: &str) -> bool {
        self.place_of(path).is_some()
    }

    /// Reads the excerpt from the file itself. A symbolic link is judged by what it leads to, since `a.js`
    /// may be a link to `.env`.
    fn read_file(&self, wanted: &Wanted) -> Option<Excerpt> {
        let path = self.find(&wanted.file)?;
        let place = self.place_of(&path)?;
        let excerpt = |text: &str| is_source_code(&place, text).then(|| wanted.excerpt(&path, text));
        self.disk.with_text(&path, MAX_FILE_BYTES, excerpt).ok()?
    }

    /// The path in these folders of a file that the profile names. For a path of another machine, that is the
    /// longest end of it that exists under the root. The end must keep any `node_modules`.
    fn find(&self, name: &str) -> Option<String> {
        let path = paths::from_url(name, &self.root, &self.root).filter(|_| !name.is_empty())?;
        if self.holds(&path) {
            return Some(path);
        }
        let has_same_anchor = path.starts_with(&self.root[..1]);
        let is_under_root = has_same_anchor && !paths::relative(&self.root, &path).starts_with("../");
        if is_under_root {
            return None;
        }
        let limit = path.find("/node_modules/").unwrap_or(path.len());
        let ends = path.match_indices('/').take_while(|(at, _)| *at <= limit).map(|(at, _)| &path[at + 1..]);
        ends.map(|end| paths::resolve(&self.root, end)).find(|path| self.holds(path))
    }

    /// Reads a script's source map: the one that it names, or else the one beside it.
    fn load_map(&self, script: &str) -> Option<MapFile> {
        self.load_named_map(script).or_else(|| {
            let path = self.find(&format!("{script}{MAP_EXTENSION}"))?;
            let bytes = self.disk.read(&path, MAX_FILE_BYTES).ok()?;
            Some(MapFile { path, named_folder: paths::parent(script), bytes })
        })
    }

    /// Reads the map that a script names, if both are in these folders.
    fn load_named_map(&self, script: &str) -> Option<MapFile> {
        let local_script = self.find(script)?;
        let local_folder = paths::parent(&local_script);
        let named_folder = paths::parent(script);
        let find_link = |text: &str| link_in(&self.disk, text, &local_folder, &self.root);
        let link = self.disk.with_text(&local_script, MAX_FILE_BYTES, find_link).ok().flatten()?;
        match link.ok()? {
            Link::Inline(bytes) => Some(MapFile { path: local_script, named_folder, bytes }),
            Link::File(path) if self.holds(&path) => {
                let way_to_map = paths::relative(&local_folder, &paths::parent(&path));
                let named_folder = paths::resolve(&named_folder, &way_to_map);
                let bytes = self.disk.read(&path, MAX_FILE_BYTES).ok()?;
                Some(MapFile { path, named_folder, bytes })
            }
            Link::File(_) => None,
        }
    }

    /// Fills in the excerpts of the files that a script's map has as `sourcesContent`. Each of `missing` comes
    /// with its position in `excerpts`.
    fn read_from_map(&self, script: &str, missing: &[(usize, &Wanted)], excerpts: &mut [Option<Excerpt>]) {
        let Some(MapFile { path: map_path, named_folder, bytes }) = self.load_map(script) else { return };
        let by_file: HashMap<_, _> =
            missing.iter().map(|&(at, wanted)| (&wanted.file, (at, wanted))).collect();
        let no_verdicts = HashMap::default();
        let fill = |map: &Map| {
            for source in map.sources() {
                let Some(text) = map.content(source) else { continue };
                let Some(url) = map.url(source) else { continue };
                // The names are those of the machine that made the profile, so the disk is not asked.
                let no_disk = Disk::new(Some(&no_verdicts));
                let Some((path, _)) = source_path(&no_disk, &url, &named_folder, &self.root) else {
                    continue;
                };
                let Some(&(at, wanted)) = by_file.get(&path) else { continue };
                // A bundler embeds whatever was imported, settings and keys too.
                if is_source_code(&paths::relative(&named_folder, &wanted.file), text) {
                    excerpts[at].get_or_insert_with(|| wanted.excerpt(&map_path, text));
                }
            }
        };
        // A broken map leaves its files without excerpts.
        let _ = with_map(&bytes, fill);
    }
}

/// A source map that has been read, and not yet parsed.
struct MapFile {
    /// The file that holds it. For an inline map, that is the script.
    path: String,
    /// Its folder on the machine that made the profile.
    named_folder: String,
    bytes: Vec<u8>,
}

/// An excerpt for each wanted file, or `None` where it could not be read. A file that is not on disk is looked
/// for in the source map of its script.
pub fn excerpts(request: &ExcerptRequest) -> Result<Vec<Option<Excerpt>>> {
    let ExcerptRequest { root_dir, map_folders, limits, files } = request;
    let root = paths::resolve("/", root_dir);
    let mut excerpts = vec![None; files.len()];
    let real = |folder: &String| Path::new(folder).canonicalize().ok();
    let real_folders = map_folders.iter().chain([&root]).filter_map(real).collect();
    let folders = Folders { disk: Disk::new(limits.verdicts.as_ref()), root, real_folders };

    let mut missing_by_script = HashMap::<_, Vec<_>>::default();
    for (at, wanted) in files.iter().enumerate() {
        excerpts[at] = folders.read_file(wanted);
        if excerpts[at].is_none() {
            missing_by_script.entry(&wanted.script).or_default().push((at, wanted));
        }
    }
    for (script, missing) in missing_by_script {
        folders.read_from_map(script, &missing, &mut excerpts);
    }
    folders.disk.finish()?;
    Ok(excerpts)
}
