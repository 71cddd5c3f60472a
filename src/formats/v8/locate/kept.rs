//! The source maps of a process that is profiled again and again. Each is read and parsed once.

use std::sync::Arc;
use std::time::SystemTime;

use super::disk::Disk;
use super::map::OwnedMap;
use super::names::columns_of_names;
use super::originals::{Function, Originals};
use super::paths;
use super::source_map::{Link, MAX_FILE_BYTES, link_in};
use super::stale::is_stale;
use crate::memory::{HashMap, IndexSet};

/// Past this many scripts, those without a map are forgotten. A program can invent any number of names.
const MOST_SCRIPTS: usize = 20_000;

pub struct KeptMaps {
    /// When the process started. A script that was built after that may not be the one that runs.
    started: SystemTime,
    /// By path. `None` for a script without a usable map.
    scripts: HashMap<String, Option<Script>>,
    /// The maps that are files, by path. Many scripts may share one.
    files: HashMap<String, Option<Arc<OwnedMap>>>,
}

struct Script {
    /// The names of functions are found in it.
    text: String,
    map: Arc<OwnedMap>,
    /// The folder that the map's sources start from.
    map_folder: String,
}

impl KeptMaps {
    pub fn new(started: SystemTime) -> Self {
        Self { started, scripts: HashMap::default(), files: HashMap::default() }
    }

    /// What its map says about each script. `functions` has a list for each script.
    pub(super) fn originals(
        &mut self,
        disk: &Disk,
        root: &str,
        scripts: &IndexSet<String>,
        functions: &[Vec<Function>],
    ) -> Vec<Originals> {
        if self.scripts.len() > MOST_SCRIPTS {
            self.scripts.retain(|_, script| script.is_some());
        }
        let mut results = Vec::new();
        for (path, functions) in scripts.iter().zip(functions) {
            if !self.scripts.contains_key(path) {
                let undecided = disk.undecided_count();
                let script = self.read(disk, root, path, functions);
                // A file that the host has not allowed yet only seems to be absent.
                if disk.undecided_count() == undecided {
                    self.scripts.insert(path.clone(), script);
                }
            }
            let mut originals = Originals::default();
            if let Some(Some(Script { text, map, map_folder })) = self.scripts.get(path) {
                originals.lines = map.lines.clone();
                originals.name_columns = Some(columns_of_names(text, functions));
                originals.look_up(disk, &map.view(), map_folder, root, functions);
            }
            results.push(originals);
        }
        results
    }

    fn read(&mut self, disk: &Disk, root: &str, path: &str, functions: &[Function]) -> Option<Script> {
        let folder = paths::parent(path);
        let with_link = |text: &str| Some((link_in(disk, text, &folder, root)?.ok()?, text.to_owned()));
        let (link, text) = disk.with_text(path, MAX_FILE_BYTES, with_link).ok()??;
        if is_stale(path, &text, functions, Some(self.started)) {
            return None;
        }
        match link {
            Link::Inline(bytes) => {
                Some(Script { text, map: OwnedMap::parse(&bytes).ok()?.into(), map_folder: folder })
            }
            Link::File(file) => {
                let map_folder = paths::parent(&file);
                let parse = |file: &String| {
                    OwnedMap::parse(&disk.read(file, MAX_FILE_BYTES).ok()?).ok().map(Arc::new)
                };
                Some(Script {
                    text,
                    map: self.files.entry(file).or_insert_with_key(parse).clone()?,
                    map_folder,
                })
            }
        }
    }
}
