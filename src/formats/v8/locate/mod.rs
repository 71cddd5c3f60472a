//! Says where each frame's function is: in the project, in a package or in the runtime, and in which file.

mod apply;
mod dialects;
mod disk;
mod excerpts;
mod folders;
mod hint;
mod in_memory;
mod kept;
mod map;
mod names;
mod originals;
mod packages;
mod paths;
mod reach;
mod relocate;
mod search;
mod source_code;
mod source_map;
mod stale;

pub use excerpts::{Excerpt, ExcerptRequest, excerpts};
pub use in_memory::{CompiledScript, CompiledScripts};
pub use kept::KeptMaps;
pub use packages::Package;
pub use paths::{path_of_url, resolve_url};
pub use relocate::relocate;

use std::sync::Arc;

use super::{Frame, Frames, GARBAGE_COLLECTOR, IDLE, PROGRAM, ROOT, ReadOptions};
use crate::Result;
use crate::formats::Limits;
use crate::memory::{self, HashMap, IndexMap, IndexSet, intern, intern_text};
use crate::profile::{InPackage, Owner, WASM, Warning};

/// Whose code a function is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Project,
    /// A package, by its position in `Places::packages`.
    Module(u32),
    /// The runtime.
    LangInternal,
}

/// A function, after source maps. Texts are positions in `Places::strings`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub class: Class,
    pub name: u32,
    /// Its file, from the project's root or the package's folder.
    pub file: u32,
    /// The full path of its file where that is known, for tools that open the file.
    pub path: u32,
    /// From 1; 0 if unknown.
    pub line: u32,
    /// From 1; 0 if unknown.
    pub column: u32,
}

/// Where each of a profile's frames is.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub strings: IndexSet<String>,
    pub packages: IndexSet<Package>,
    /// The place of each of `Frames::list`.
    pub list: Vec<Place>,
    /// The scripts whose source maps could not be used.
    pub warnings: Vec<Warning>,
    /// The frames that a source map has moved.
    pub mapped: HashMap<u32, Mapped>,
}

/// What a source map says about one frame.
#[derive(Clone, Debug)]
pub struct Mapped {
    /// The path of the generated script.
    pub script: Arc<str>,
    /// Whether the original file exists, and is not only inside the map.
    pub is_on_disk: bool,
    source: map::SourceId,
    lines: map::Lines,
}

impl Places {
    /// `profile_files` are the files that the frames were read from, if any.
    pub fn find(
        frames: &Frames,
        profile_files: &[String],
        options: &ReadOptions,
        limits: &Limits,
    ) -> Result<Self> {
        Self::find_with(frames, profile_files, None, &CompiledScripts::default(), options, limits)
    }

    /// The places of frames that have just been recorded. Some may be in scripts that were compiled in memory.
    pub fn in_recording(
        frames: &Frames,
        compiled: &CompiledScripts,
        options: &ReadOptions,
        limits: &Limits,
    ) -> Result<Self> {
        Self::find_with(frames, &[], None, compiled, options, limits)
    }

    /// The places of frames that were captured here. Their packages have no version, since no manifest is read.
    pub fn in_this_process(
        frames: &Frames,
        maps: &mut KeptMaps,
        options: &ReadOptions,
        limits: &Limits,
    ) -> Result<Self> {
        Self::find_with(frames, &[], Some(maps), &CompiledScripts::default(), options, limits)
    }

    fn find_with(
        frames: &Frames,
        profile_files: &[String],
        kept: Option<&mut KeptMaps>,
        compiled: &CompiledScripts,
        options: &ReadOptions,
        limits: &Limits,
    ) -> Result<Self> {
        let root = paths::resolve("/", &options.root_dir);
        let given = options.packages.iter().map(|(folder, package)| (paths::resolve(&root, folder), package));
        // Each script's URL is kept in a few spellings, in many small allocations.
        let text_size: usize = frames.strings.iter().map(|text| text.len() + root.len() + 64).sum();
        memory::ensure_available(6 * text_size + 128 * frames.list.len())?;
        let disk = disk::Disk::new(limits.verdicts.as_ref());
        let mut finder = Finder {
            frames,
            options,
            disk: &disk,
            reach: reach::Reach::new(&disk, &root, profile_files, options),
            given: given.collect(),
            root,
            places: Self::default(),
            files: HashMap::default(),
            folders: HashMap::default(),
            scripts: IndexSet::default(),
            to_map: Vec::new(),
            kept,
            compiled,
            in_compiled: IndexMap::default(),
        };
        let mut names = memory::filled(None, frames.strings.len())?;
        for frame in &frames.list {
            let name = match &mut names[frame.name as usize] {
                Some(known) => *known,
                unknown => *unknown.insert(finder.text(frames.text(frame.name))?),
            };
            finder.add(frame, name)?;
        }
        if options.source_maps {
            finder.apply_source_maps(profile_files)?;
        }
        finder.disk.finish().map(|()| finder.places)
    }

    /// Where a line of a frame's script is in the file of its place; 0 if that is unknown.
    /// `None` if the line holds several original ones.
    pub fn line_of(&self, frame: u32, line: u32) -> Option<u32> {
        let Some(Mapped { source, lines, .. }) = self.mapped.get(&frame).filter(|_| line > 0) else {
            return Some(line);
        };
        let Some(entry) = map::line_in(lines, line - 1) else { return Some(0) };
        entry.map(|(found, original)| if found == *source { original.saturating_add(1) } else { 0 })
    }

    /// Empties the file and the path of each place whose class is `chosen`.
    pub fn forget_paths(&mut self, chosen: impl Fn(Class) -> bool) -> Result {
        let empty = intern_text(&mut self.strings, "")?;
        for (frame, place) in (0..).zip(&mut self.list).filter(|(_, place)| chosen(place.class)) {
            (place.file, place.path) = (empty, empty);
            self.mapped.remove(&frame);
        }
        Ok(())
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
    fn place(self, name: u32, (line, column): (u32, u32)) -> Place {
        Place { class: self.class, name, file: self.file, path: self.path, line, column }
    }
}

/// Builds `Places`, one frame at a time.
struct Finder<'a> {
    frames: &'a Frames,
    options: &'a ReadOptions,
    disk: &'a disk::Disk<'a>,
    reach: reach::Reach<'a>,
    root: String,
    /// The packages that the caller has named, by folder.
    given: HashMap<String, &'a Package>,
    places: Places,
    /// The files seen so far: by URL, and for code from `eval` by script id.
    files: HashMap<(u32, Option<u32>), File>,
    /// For each package's folder, its position in `Places::packages`.
    folders: HashMap<String, u32>,
    /// The paths of the scripts that may have a source map.
    scripts: IndexSet<String>,
    /// For each of `scripts`, the places in it.
    to_map: Vec<Vec<usize>>,
    /// Where maps come from, if they are not to be searched for afresh.
    kept: Option<&'a mut KeptMaps>,
    compiled: &'a CompiledScripts,
    /// The places in each script that was compiled in memory, by its position in `scripts` and its script id.
    in_compiled: IndexMap<(u32, u32), Vec<usize>>,
}

impl Finder<'_> {
    fn text(&mut self, text: &str) -> Result<u32> {
        intern_text(&mut self.places.strings, text)
    }

    fn add(&mut self, frame: &Frame, name: u32) -> Result {
        // Code from `eval` has no URL, and neither has a script that was collected before a heap profile ended.
        // Unlike the engine's own frames, they have a script id.
        let (url, script_id) = (self.frames.text(frame.url), self.frames.text(frame.script_id));
        let is_state = frame.line == 0
            && [ROOT, IDLE, PROGRAM, GARBAGE_COLLECTOR].contains(&self.frames.text(frame.name));
        let is_evaluated = url.is_empty() && !is_state && !["", "0", "-1"].contains(&script_id);
        let key = (frame.url, is_evaluated.then_some(frame.script_id));
        let file = match self.files.get(&key) {
            Some(known) => *known,
            None if is_evaluated => {
                let name = format!("<unknown-scripts>/{script_id}");
                self.file(Class::Project, &name, &name)?
            }
            None => self.classify(url)?,
        };
        self.files.insert(key, file);
        if let Some(script) = file.script.filter(|_| frame.line > 0) {
            self.to_map.resize(self.scripts.len(), Vec::new());
            let places = if self.compiled.contains_key(script_id) {
                self.in_compiled.entry((script, frame.script_id)).or_default()
            } else {
                &mut self.to_map[script as usize]
            };
            places.push(self.places.list.len());
        }
        memory::push(&mut self.places.list, file.place(name, (frame.line, frame.column)))
    }

    /// Finds the file and the owner of a script. The URL alone decides, as it does in the reports by package, since
    /// some profilers write 0 for every script id.
    fn classify(&mut self, url: &str) -> Result<File> {
        let owner = Owner::of(url);
        let path = paths::from_url(url, &self.root, &self.root);
        let Some(path) = path.filter(|_| !matches!(owner, Owner::Runtime)) else {
            let file = self.file_of(owner, url, url)?;
            // The maps of a web page can only be in the folders.
            let script = paths::of_web_url(url).filter(|_| !self.options.map_folders.is_empty());
            return Ok(File {
                script: script.map(|url| intern(&mut self.scripts, url)).transpose()?,
                ..file
            });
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
        let owner = match Owner::of(resolved) {
            Owner::Project => self.given_package(resolved).map_or(Owner::Project, Owner::Package),
            owner => owner,
        };
        self.file_of(owner, &paths::relative(&self.root, resolved), path)
    }

    /// The innermost of the given folders that holds a file, such as a workspace.
    fn given_package<'p>(&self, path: &'p str) -> Option<InPackage<'p>> {
        let mut ends = path.rmatch_indices('/').take_while(|_| !self.given.is_empty());
        let (end, _) = ends.find(|(end, _)| self.given.contains_key(&path[..*end]))?;
        Some(InPackage {
            folder: &path[..end],
            folder_name: path[..end].rsplit('/').next()?,
            file: &path[end + 1..],
        })
    }

    fn file_of(&mut self, owner: Owner, in_project: &str, path: &str) -> Result<File> {
        let inside = match owner {
            Owner::Project => return self.file(Class::Project, in_project, path),
            Owner::Runtime => return self.file(Class::LangInternal, path, path),
            Owner::Wasm(module) => {
                let wasm =
                    intern(&mut self.places.packages, Package { name: WASM.into(), version: String::new() })?;
                return self.file(Class::Module(wasm), module, path);
            }
            Owner::Package(inside) => inside,
        };
        if !self.folders.contains_key(inside.folder) {
            let given = self.given.get(inside.folder).map(|&package| package.clone());
            let mut package = given
                .or_else(|| {
                    self.kept
                        .is_none()
                        .then(|| packages::read_manifest(self.disk, &self.reach, inside.folder))?
                })
                .unwrap_or_default();
            if package.name.is_empty() {
                package.name = owner.name();
            }
            self.folders.insert(inside.folder.to_owned(), intern(&mut self.places.packages, package)?);
        }
        self.file(Class::Module(self.folders[inside.folder]), inside.file, path)
    }
}
