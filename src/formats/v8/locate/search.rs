//! Finds the source map of each of a profile's scripts, and applies it.

use std::io;
use std::time::SystemTime;

use super::disk::{DENIED, Disk};
use super::folders::{LocalCopy, Match};
use super::map::with_map;
use super::names::columns_of_names;
use super::originals::{Function, Originals};
use super::paths;
use super::reach::Reach;
use super::source_map::{Link, MAX_FILE_BYTES, follow, map_url};
use super::stale::{has_functions, is_stale};
use crate::memory::{HashMap, IndexSet};

/// Ends the warning for a script or a map that is out of reach.
const OUTSIDE: &str = "outside the project; to use it, give a root that holds it (--root, or rootDir)";

/// Where a script's map is, or why it cannot be used. `None` if the script is absent or names no map.
type Outcome = Option<Result<Link, String>>;

/// Say where to look for each script, and then call [`Self::finish`]. A script is known by its position in `scripts`.
pub struct Search<'a> {
    disk: &'a Disk<'a>,
    reach: &'a Reach<'a>,
    root: &'a str,
    scripts: &'a IndexSet<String>,
    /// A list for each script.
    functions: &'a [Vec<Function<'a>>],
    results: Vec<Originals>,
    /// Many scripts may share one large map, so each file is read once, at the end.
    scripts_by_map: HashMap<String, Vec<usize>>,
}

impl<'a> Search<'a> {
    pub fn new(
        disk: &'a Disk<'a>,
        reach: &'a Reach<'a>,
        root: &'a str,
        scripts: &'a IndexSet<String>,
        functions: &'a [Vec<Function<'a>>],
    ) -> Self {
        let results = functions.iter().map(|_| Originals::default()).collect();
        Self { disk, reach, root, scripts, functions, results, scripts_by_map: HashMap::default() }
    }

    /// Looks for a script at the path that the profile gives. `profiled` is when the profile was written.
    pub fn look_where_named(&mut self, at: usize, profiled: Option<SystemTime>) {
        let (script, functions) = (&self.scripts[at], &self.functions[at]);
        let outcome = self.read_script(script, |search, text| {
            let url = map_url(text)?;
            // Even the link is text of that file, so the warning does not quote it.
            if !search.reach.holds(script) {
                return Some(Err(format!("its source map was not read: the script is {OUTSIDE}")));
            }
            if is_stale(script, text, functions, profiled) {
                let problem = "its source map was not used: the script has changed since it was profiled";
                return Some(Err(problem.into()));
            }
            search.results[at].name_columns = Some(columns_of_names(text, functions));
            Some(search.follow_within_reach(url, script))
        });
        self.take(at, script, outcome);
    }

    /// Uses what the folders of source maps have for a script. Returns whether that is anything.
    pub fn look_in_folders(&mut self, at: usize, found: &Match) -> bool {
        let (outcome, path) = match found {
            Match::Nothing => return false,
            Match::Ambiguous(why) => (Some(Err(format!("no source map was used: {why}"))), None),
            Match::One(copy) => (self.link_of_copy(at, copy), Some(copy.path.as_str())),
        };
        if outcome.is_none() {
            return false;
        }
        self.results[at].is_matched = true;
        self.results[at].local_copy = path.map(Into::into);
        self.take(at, path.unwrap_or_default(), outcome);
        true
    }

    /// What its map says about each script. One that has no map has no originals and no problem.
    pub fn finish(mut self) -> Vec<Originals> {
        for (path, users) in std::mem::take(&mut self.scripts_by_map) {
            match self.disk.read(&path, MAX_FILE_BYTES) {
                Ok(bytes) => self.apply_map(&bytes, &paths::parent(&path), &users),
                Err(error) => self.report(&users, &format!("its source map {path} was not read: {error}")),
            }
        }
        for (script, originals) in self.scripts.iter().zip(&mut self.results) {
            if is_original_of_copy(script, originals) {
                *originals = Originals::default();
            }
            let Some(copy) = &originals.local_copy else { continue };
            if originals.functions.iter().all(Option::is_none) {
                let problem = || format!("the source map of {copy} has none of its functions");
                originals.problem.get_or_insert_with(problem);
            }
            // A map's sources count from where it was built, and it may have been moved since.
            for (source, is_on_disk) in originals.files.iter_mut().filter(|(_, is_on_disk)| !is_on_disk) {
                let way = paths::relative(&paths::parent(copy), source);
                let beside_script = paths::resolve(&paths::parent(script), &way);
                if let Some(path) = find_under_root(self.disk, self.root, &beside_script) {
                    (*source, *is_on_disk) = (path, true);
                }
            }
        }
        self.results
    }

    /// The map of a copy is the one that its script names, or else the one beside it.
    fn link_of_copy(&mut self, at: usize, copy: &LocalCopy) -> Outcome {
        let LocalCopy { path, has_map_file, .. } = copy;
        let functions = &self.functions[at];
        let beside =
            |search: &Self| has_map_file.then(|| search.file_within_reach(copy.map_file(), &copy.map_file()));
        if self.disk.size(path).is_err() || !self.reach.holds(path) {
            return beside(self);
        }
        self.read_script(path, |search, text| {
            let named = map_url(text).map(|url| search.follow_within_reach(url, path));
            let link = if let Some(Ok(_)) = named { named } else { beside(search).or(named) }?;
            // Copying renews a file's time, so only the text can tell that it is of another build.
            if !has_functions(text, functions) {
                return Some(Err(format!(
                    "no source map was used: {path} is not the script that was profiled"
                )));
            }
            search.results[at].name_columns = Some(columns_of_names(text, functions));
            Some(link)
        })
    }

    fn read_script(&mut self, path: &str, find_link: impl FnOnce(&mut Self, &str) -> Outcome) -> Outcome {
        let disk = self.disk;
        match disk.with_text(path, MAX_FILE_BYTES, |text| find_link(self, text)) {
            Ok(outcome) => outcome,
            Err(error) if matches!(error.kind(), io::ErrorKind::FileTooLarge | DENIED) => {
                Some(Err(format!("it was not searched for a source map: {error}")))
            }
            Err(_) => None,
        }
    }

    /// Follows the `url` that the script at this path ends with.
    fn follow_within_reach(&self, url: &str, script: &str) -> Result<Link, String> {
        match follow(self.disk, url, &paths::parent(script), self.root)? {
            Link::File(path) => self.file_within_reach(path, url),
            inline => Ok(inline),
        }
    }

    /// The link to a map's file, which a warning calls `name`.
    fn file_within_reach(&self, path: String, name: &str) -> Result<Link, String> {
        if self.reach.holds(&path) {
            return Ok(Link::File(path));
        }
        Err(format!("its source map {name:.200} was not read: it is {OUTSIDE}"))
    }

    /// Acts on what was found for the script that is at `path` on this machine.
    fn take(&mut self, at: usize, path: &str, outcome: Outcome) {
        match outcome {
            Some(Ok(Link::File(map))) => self.scripts_by_map.entry(map).or_default().push(at),
            Some(Ok(Link::Inline(bytes))) => self.apply_map(&bytes, &paths::parent(path), &[at]),
            Some(Err(problem)) => self.results[at].problem = Some(problem),
            None => {}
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

/// Whether a script is the source from which its match in the folders was built. `src/a.js` in a profile that is
/// mapped already matches `dist/a.js`, and must not be moved again.
fn is_original_of_copy(script: &str, originals: &Originals) -> bool {
    let Some(copy) = &originals.local_copy else { return false };
    let shared_with_copy = paths::shared_segments(script, copy);
    originals.files.iter().any(|(source, _)| paths::shared_segments(script, source) > shared_with_copy)
}

/// The longest end of another machine's path that is a file under the root. A file's name alone proves too little.
fn find_under_root(disk: &Disk, root: &str, path: &str) -> Option<String> {
    let ends = paths::ends(path, 0).filter(|end| end.contains('/'));
    ends.map(|end| paths::resolve(root, end)).find(|path| disk.size(path).is_ok())
}
