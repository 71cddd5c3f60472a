//! Says where each frame's function is: in the project, in a package or in the runtime, and in which file.

mod disk;
mod packages;
mod paths;
mod source_map;

use serde::Deserialize;

pub use disk::Verdicts;
pub use packages::Package;

use super::profile::{intern, intern_text};
use super::{Frame, Frames};
use crate::Result;
use crate::memory::{self, HashMap, IndexSet};

/// Where the profiled program's files are.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sources {
    /// An absolute path, of this system or another.
    pub root_dir: String,
    /// Packages by folder, absolute or from `root_dir`. Others are looked up on disk.
    pub packages: Vec<(String, Package)>,
    pub source_maps: bool,
    /// Without them, every file may be read.
    pub verdicts: Option<Verdicts>,
}

impl Default for Sources {
    fn default() -> Self {
        let root_dir = std::env::current_dir().unwrap_or_default().to_string_lossy().into_owned();
        Self { root_dir, packages: Vec::new(), source_maps: true, verdicts: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Project,
    /// A position in `Places::packages`.
    Module(u32),
    LangInternal,
}

/// A function, after source maps. Texts are positions in `Places::strings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub class: Class,
    pub name: u32,
    /// From the project's root or the package's folder.
    pub file: u32,
    /// In full where that is known, for tools that open the file.
    pub path: u32,
    /// From 1; 0 if unknown.
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
}

/// A script whose source map could not be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub file: String,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
pub struct Places {
    pub strings: IndexSet<String>,
    pub packages: IndexSet<Package>,
    /// One for each of `Frames::list`.
    pub list: Vec<Place>,
    pub warnings: Vec<Warning>,
}

impl Places {
    pub fn find(frames: &Frames, sources: &Sources) -> Result<Self> {
        let root = paths::resolve("/", &sources.root_dir);
        let given = sources.packages.iter().map(|(folder, package)| (paths::resolve(&root, folder), package));
        // Each script's URL is kept in a few spellings, in many small allocations.
        let text_size: usize = frames.strings.iter().map(|text| text.len() + root.len() + 64).sum();
        memory::ensure_available(6 * text_size + 128 * frames.list.len())?;
        let mut finder = Finder {
            frames,
            disk: disk::Disk::new(sources.verdicts.as_ref()),
            given: given.collect(),
            root,
            places: Self::default(),
            files: HashMap::default(),
            folders: HashMap::default(),
            scripts: IndexSet::default(),
            to_map: Vec::new(),
        };
        let mut names = super::tree::filled(None, frames.strings.len())?;
        for frame in &frames.list {
            let name = match &mut names[frame.name as usize] {
                Some(known) => *known,
                unknown => *unknown.insert(finder.text(frames.text(frame.name))?),
            };
            finder.add(frame, name)?;
        }
        if sources.source_maps {
            finder.apply_source_maps()?;
        }
        finder.disk.finish().map(|()| finder.places)
    }

    pub fn text(&self, position: u32) -> &str {
        &self.strings[position as usize]
    }
}

/// The part of a `Place` that a script decides.
#[derive(Clone, Copy)]
struct File {
    class: Class,
    file: u32,
    path: u32,
    /// A position in `Finder::scripts`, if it may have a source map.
    script: Option<u32>,
}

impl File {
    fn place(self, name: u32, (line, column): source_map::Position) -> Place {
        Place { class: self.class, name, file: self.file, path: self.path, line, column }
    }
}

struct Finder<'a> {
    frames: &'a Frames,
    disk: disk::Disk<'a>,
    root: String,
    given: HashMap<String, &'a Package>,
    places: Places,
    /// By URL and script id.
    files: HashMap<(u32, u32), File>,
    /// Positions in `Places::packages`.
    folders: HashMap<String, u32>,
    scripts: IndexSet<String>,
    /// For each of `scripts`, the places in it.
    to_map: Vec<Vec<usize>>,
}

impl Finder<'_> {
    fn text(&mut self, text: &str) -> Result<u32> {
        intern_text(&mut self.places.strings, text)
    }

    fn add(&mut self, frame: &Frame, name: u32) -> Result {
        let key = (frame.url, frame.script_id);
        let file = match self.files.get(&key) {
            Some(known) => *known,
            None => self.classify(self.frames.text(frame.url), self.frames.text(frame.script_id))?,
        };
        self.files.insert(key, file);
        if let Some(script) = file.script.filter(|_| frame.line > 0) {
            self.to_map.resize(self.scripts.len(), Vec::new());
            self.to_map[script as usize].push(self.places.list.len());
        }
        memory::push(&mut self.places.list, file.place(name, (frame.line, frame.column)))
    }

    fn classify(&mut self, url: &str, script_id: &str) -> Result<File> {
        if script_id == "0" || url.starts_with("node:") {
            return self.file(Class::LangInternal, url, url);
        }
        if let Some(rest) = url.strip_prefix("wasm://") {
            let wasm =
                intern(&mut self.places.packages, Package { name: "{wasm}".into(), version: String::new() })?;
            return self.file(Class::Module(wasm), rest, url);
        }
        if url.is_empty() {
            let name = format!("<unknown-scripts>/{script_id}");
            return self.file(Class::Project, &name, &name);
        }
        let Some(path) = paths::from_url(url, &self.root, &self.root) else {
            let inside = packages::split(paths::without_query(url)).filter(|_| !url.starts_with("data:"));
            return self.file_in(inside, url, url);
        };
        if let Some(original) = paths::webpack_path(url) {
            return self.file_at(&path, original.trim_start_matches("./"));
        }
        // A relative URL is often no file at all, such as `evalmachine.<anonymous>`.
        let is_relative = !url.starts_with(['/', '\\']) && !url.contains(':');
        let file = self.file_at(&path, if is_relative { url } else { &path })?;
        Ok(File { script: Some(intern(&mut self.scripts, path)?), ..file })
    }

    fn file(&mut self, class: Class, file: &str, path: &str) -> Result<File> {
        Ok(File { class, file: self.text(file)?, path: self.text(path)?, script: None })
    }

    fn file_at(&mut self, resolved: &str, path: &str) -> Result<File> {
        self.file_in(packages::split(resolved), &paths::relative(&self.root, resolved), path)
    }

    fn file_in(&mut self, inside: Option<packages::InPackage>, in_project: &str, path: &str) -> Result<File> {
        let Some(inside) = inside else { return self.file(Class::Project, in_project, path) };
        if !self.folders.contains_key(inside.folder) {
            let given = self.given.get(inside.folder).map(|&package| package.clone());
            let mut package =
                given.or_else(|| packages::read_manifest(&self.disk, inside.folder)).unwrap_or_default();
            if package.name.is_empty() {
                package.name = inside.folder_name.to_owned();
            }
            self.folders.insert(inside.folder.to_owned(), intern(&mut self.places.packages, package)?);
        }
        self.file(Class::Module(self.folders[inside.folder]), inside.file, path)
    }

    /// An original file replaces the generated one, and is classed afresh: bundles hold packages too.
    fn apply_source_maps(&mut self) -> Result {
        for (script, places) in std::mem::take(&mut self.scripts).iter().zip(std::mem::take(&mut self.to_map))
        {
            let list = &self.places.list;
            let positions: Vec<_> =
                places.iter().map(|&place| (list[place].line, list[place].column)).collect();
            let originals = source_map::originals(&self.disk, script, &self.root, &positions);
            let files: Vec<_> =
                originals.files.iter().map(|path| self.file_at(path, path)).collect::<Result<_>>()?;
            for (&place, original) in places.iter().zip(originals.positions) {
                if let Some((file, position)) = original {
                    self.places.list[place] = files[file].place(self.places.list[place].name, position);
                }
            }
            let warning = |message| Warning { file: paths::relative(&self.root, script), message };
            self.places.warnings.extend(originals.problem.map(warning));
        }
        Ok(())
    }
}
