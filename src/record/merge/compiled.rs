//! The scripts that were compiled in memory while a command was recorded, as `js/record/agent/scripts.js` saves them.
//!
//! `ID.script` is one [`CompiledScript`] as JSON. `PID.scripts` has a [`Saved`] a line for each that the process ran.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::thread::Thread;
use crate::Result;
use crate::formats::v8::{CompiledScript, CompiledScripts, Frames, resolve_url};
use crate::memory::{self, HashMap, IndexSet};

#[derive(Deserialize)]
struct Saved {
    /// The path or URL that V8 knows the script by.
    file: String,
    id: String,
}

/// For the path of each file, the ids of the scripts that one process compiled it into.
type IdsByPath = HashMap<String, IndexSet<String>>;

/// Reads the scripts that have been sampled, and no others.
pub struct ScriptReader<'a> {
    folder: &'a Path,
    pub scripts: CompiledScripts,
    /// The process whose list was read last, and that list. The threads of a process come together.
    list: Option<(u32, IdsByPath)>,
}

impl<'a> ScriptReader<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, scripts: CompiledScripts::default(), list: None }
    }

    /// For each URL of a thread that is a compiled script's, that script's id in [`Self::scripts`]. A URL is known by
    /// its position among the strings of the thread's frames.
    pub fn ids_for(&mut self, thread: &Thread) -> Result<HashMap<u32, String>> {
        let pid = thread.owner.pid;
        let (_, list) =
            self.list.take().filter(|(known, _)| *known == pid).unwrap_or_else(|| (pid, self.read_list(pid)));
        let frames = &thread.tree.frames;
        let mut ids = HashMap::default();
        for (url, in_script) in frames_by_url(frames)? {
            let Some(versions) = resolve_url(frames.text(url)).and_then(|path| list.get(&path)) else {
                continue;
            };
            for id in versions {
                self.load(id);
            }
            // tsx may compile one file both as a module and as CommonJS. A script whose code is known can be checked.
            let loaded = versions.iter().rev().filter_map(|id| Some((id, self.scripts.get(id)?)));
            let fitting = loaded.filter(|(_, script)| script.fits(frames, &in_script));
            if let Some((id, _)) = fitting.min_by_key(|(_, script)| script.code.is_none()) {
                ids.insert(url, id.clone());
            }
        }
        self.list = Some((pid, list));
        Ok(ids)
    }

    /// Most processes have no list. A line may have been cut short when its process was killed.
    fn read_list(&self, pid: u32) -> IdsByPath {
        let bytes = fs::read(self.folder.join(format!("{pid}.scripts"))).unwrap_or_default();
        let mut list = IdsByPath::default();
        for Saved { file, id } in bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice) {
            if let Some(path) = resolve_url(&file) {
                list.entry(path).or_default().insert(id);
            }
        }
        list
    }

    /// A script that cannot be read stays absent, and its functions then get the warning of those without a map.
    fn load(&mut self, id: &str) {
        if self.scripts.contains_key(id) {
            return;
        }
        let bytes = fs::read(self.folder.join(format!("{id}.script"))).unwrap_or_default();
        if let Ok(script) = serde_json::from_slice::<CompiledScript>(&bytes) {
            self.scripts.insert(id.to_owned(), script);
        }
    }
}

/// The positions of the frames that have each URL.
fn frames_by_url(frames: &Frames) -> Result<HashMap<u32, Vec<usize>>> {
    let mut by_url = HashMap::<u32, Vec<usize>>::default();
    for (position, frame) in frames.list.iter().enumerate() {
        memory::push(by_url.entry(frame.url).or_default(), position)?;
    }
    Ok(by_url)
}
