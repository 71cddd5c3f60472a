//! Reads lines of source for a listing. The profile is not trusted, so only source code in one folder is shown.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::Disk;
use super::map::with_map;
use super::paths;
use super::source_code::is_source_code;
use super::source_map::{Link, MAX_FILE_BYTES, link_in, source_path};
use crate::Result;
use crate::memory::HashMap;

/// A minified line is cut after this many characters.
const MAX_LINE: usize = 400;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExcerptRequest {
    root_dir: String,
    verdicts: Option<HashMap<String, bool>>,
    files: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    file: String,
    /// What it was compiled into, or empty.
    script: String,
    /// From 1, in order.
    lines: Vec<usize>,
}

#[derive(Clone, Serialize)]
pub struct Excerpt {
    /// The file or the source map that was read.
    from: String,
    /// One for each wanted line that the file has.
    lines: Vec<String>,
}

impl Wanted {
    fn excerpt(&self, from: &str, text: &str) -> Excerpt {
        let mut all = (1..).zip(text.strip_prefix('\u{feff}').unwrap_or(text).lines());
        let lines = self.lines.iter().map_while(|&wanted| all.find(|(number, _)| *number == wanted));
        let cut = |(_, line): (usize, &str)| {
            line.char_indices().nth(MAX_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
        };
        Excerpt { from: from.into(), lines: lines.map(cut).collect() }
    }
}

struct Folder<'a> {
    disk: Disk<'a>,
    root: String,
    /// With links followed.
    real_root: PathBuf,
}

impl Folder<'_> {
    /// Where a regular file really is, counted from the root. `None` if a link leads out of the root.
    fn place_of(&self, path: &str) -> Option<String> {
        self.disk.size(path).ok()?;
        let real = Path::new(path).canonicalize().ok()?;
        Some(real.strip_prefix(&self.real_root).ok()?.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
    }

    fn holds(&self, path: &str) -> bool {
        self.place_of(path).is_some()
    }

    /// A link is judged by what it leads to, since `a.js` may be a link to `.env`.
    fn read_file(&self, wanted: &Wanted) -> Option<Excerpt> {
        let path = self.find(&wanted.file)?;
        let place = self.place_of(&path)?;
        let excerpt = |text: &str| is_source_code(&place, text).then(|| wanted.excerpt(&path, text));
        self.disk.with_text(&path, MAX_FILE_BYTES, excerpt).ok()?
    }

    /// A path of another machine is known by the longest end of it that is here, with any `node_modules`.
    fn find(&self, name: &str) -> Option<String> {
        let path = paths::from_url(name, &self.root, &self.root).filter(|_| !name.is_empty())?;
        if self.holds(&path) {
            return Some(path);
        } else if !paths::relative(&self.root, &path).starts_with("../") && path.starts_with(&self.root[..1])
        {
            return None;
        }
        let limit = path.find("/node_modules/").unwrap_or(path.len());
        let ends = path.match_indices('/').take_while(|(at, _)| *at <= limit).map(|(at, _)| &path[at + 1..]);
        ends.map(|end| paths::resolve(&self.root, end)).find(|path| self.holds(path))
    }

    /// Fills in what a script's map has as `sourcesContent`.
    fn read_map(&self, script: &str, wanted: &[(usize, &Wanted)], all: &mut [Option<Excerpt>]) -> Option<()> {
        let (here, mut named) = (self.find(script)?, paths::parent(script));
        let folder = paths::parent(&here);
        let link =
            self.disk.with_text(&here, MAX_FILE_BYTES, |text| link_in(&self.disk, text, &folder, &self.root));
        let (from, bytes) = match link.ok()??.ok()? {
            Link::Inline(bytes) => (here, bytes),
            Link::File(path) => {
                named = paths::resolve(&named, &paths::relative(&folder, &paths::parent(&path)));
                let bytes = self.holds(&path).then(|| self.disk.read(&path, MAX_FILE_BYTES))?.ok()?;
                (path, bytes)
            }
        };
        let by_file: HashMap<_, _> = wanted.iter().map(|&(at, it)| (&it.file, (at, it))).collect();
        let nowhere = HashMap::default();
        let fill = |map: &super::map::Map| {
            for (source, text) in map.sources().filter_map(|source| Some((source, map.content(source)?))) {
                // The names are those of the machine that made the profile, so the disk is not asked.
                let path = map
                    .url(source)
                    .and_then(|url| source_path(&Disk::new(Some(&nowhere)), &url, &named, &self.root));
                // A bundler embeds whatever was imported, settings and keys too.
                if let Some(&(at, wanted)) = path.and_then(|(path, _)| by_file.get(&path))
                    && is_source_code(&paths::relative(&named, &wanted.file), text)
                {
                    all[at].get_or_insert_with(|| wanted.excerpt(&from, text));
                }
            }
        };
        with_map(&bytes, fill).ok()
    }
}

/// One for each wanted file that could be read.
pub fn excerpts(
    ExcerptRequest { root_dir, verdicts, files }: &ExcerptRequest,
) -> Result<Vec<Option<Excerpt>>> {
    let (root, mut all) = (paths::resolve("/", root_dir), vec![None; files.len()]);
    let Ok(real_root) = Path::new(&root).canonicalize() else { return Ok(all) };
    let (folder, mut by_script) =
        (Folder { disk: Disk::new(verdicts.as_ref()), root, real_root }, HashMap::<_, Vec<_>>::default());
    for (at, wanted) in files.iter().enumerate() {
        all[at] = folder.read_file(wanted);
        by_script.entry(&wanted.script).or_default().extend(all[at].is_none().then_some((at, wanted)));
    }
    for (script, wanted) in by_script.into_iter().filter(|(_, wanted)| !wanted.is_empty()) {
        folder.read_map(script, &wanted, &mut all);
    }
    folder.disk.finish().map(|()| all)
}
