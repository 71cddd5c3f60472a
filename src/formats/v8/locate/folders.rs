//! Matches a profile's scripts to the files in the folders of source maps that the user has named.
//!
//! The profile comes from another machine, so only the ends of the paths agree. The longest common end decides.

use super::disk::Disk;
use super::originals::Originals;
use super::paths;
use crate::memory::{self, HashMap, IndexMap, IndexSet};
use crate::profile::Warning;
use crate::{Code, Error, Result};

/// What the name of a map adds to that of its script.
pub const MAP_EXTENSION: &str = ".map";

/// The most files and folders that are looked through.
const MAX_ENTRIES: usize = 1 << 20;

/// A script as one of the folders has it: the script itself, its map, or both.
#[derive(Clone, Debug)]
pub struct LocalCopy {
    /// Where the script is, or would be if it lay beside its map.
    pub path: String,
    pub has_map_file: bool,
    /// How many bytes of `path` are the folder's own.
    folder_length: usize,
}

/// What the folders have for one script.
#[derive(Clone, Debug)]
pub enum Match {
    Nothing,
    One(LocalCopy),
    /// It cannot be told which file belongs to the script. The text says why.
    Ambiguous(String),
}

/// The match of each script. The paths of `scripts` are resolved, or are URLs without a query.
pub fn match_scripts(disk: &Disk, folders: &[String], scripts: &IndexSet<String>) -> Result<Vec<Match>> {
    let mut matches = memory::filled(Match::Nothing, scripts.len())?;
    if folders.is_empty() {
        return Ok(matches);
    }
    let copies =
        find_copies(disk, folders, &scripts.iter().map(|script| paths::file_name(script)).collect())?;
    let copies_by_end = index_by_end(&copies)?;

    // For each copy, the scripts that fit it best, and the length of the end that they share with it.
    let mut claims = HashMap::<usize, (usize, Vec<usize>)>::default();
    for (at, script) in scripts.iter().enumerate() {
        let longest = paths::ends(script, 0).find_map(|end| Some((end.len(), copies_by_end.get(end)?)));
        match longest {
            None => {}
            Some((_, &Rivals { first, second: Some(second) })) => {
                let (first, second) = (copies[first].shown(), copies[second].shown());
                matches[at] = Match::Ambiguous(format!("{first} and {second} match it equally well"));
            }
            Some((length, &Rivals { first, second: None })) => {
                let (best_length, claimants) = claims.entry(first).or_default();
                if length > *best_length {
                    (*best_length, *claimants) = (length, Vec::new());
                }
                if length == *best_length {
                    memory::push(claimants, at)?;
                }
            }
        }
    }

    // A map belongs to one script. `dist/index.js.map` is not also that of `dist/routes/index.js`.
    for (copy, (_, claimants)) in claims {
        let copy = &copies[copy];
        for &at in &claimants {
            matches[at] = match claimants.iter().find(|&&other| other != at) {
                None => Match::One(copy.clone()),
                Some(&other) => {
                    Match::Ambiguous(format!("{} matches {} equally well", copy.shown(), scripts[other]))
                }
            };
        }
    }
    Ok(matches)
}

/// The folders as a caller gave them, in the spelling that paths have here.
pub fn resolve(folders: &[String]) -> Vec<String> {
    folders.iter().map(|folder| paths::resolve("/", folder)).collect()
}

/// A warning if the folders had nothing for any script.
pub fn warn_if_unused(folders: &[String], found: &[Originals]) -> Option<Warning> {
    if found.iter().any(|originals| originals.is_matched) {
        return None;
    }
    let message = format!("no source map in {} matches a script of this profile", folders.join(" or "));
    Some(Warning { file: String::new(), message })
}

impl LocalCopy {
    pub fn map_file(&self) -> String {
        format!("{}{MAP_EXTENSION}", self.path)
    }

    /// The file by which a message names it.
    fn shown(&self) -> String {
        if self.has_map_file { self.map_file() } else { self.path.clone() }
    }
}

/// The copies whose paths have one end, by their positions. Two are enough to tell that the end is ambiguous.
struct Rivals {
    first: usize,
    second: Option<usize>,
}

fn index_by_end(copies: &[LocalCopy]) -> Result<HashMap<&str, Rivals>> {
    let end_count: usize = copies.iter().map(|copy| paths::ends(&copy.path, 0).count()).sum();
    memory::ensure_available(2 * size_of::<(&str, Rivals)>() * end_count)?;
    let mut by_end = HashMap::<&str, Rivals>::default();
    for (at, copy) in copies.iter().enumerate() {
        for end in paths::ends(&copy.path, copy.folder_length) {
            let rivals = by_end.entry(end).or_insert(Rivals { first: at, second: None });
            // Those with a map come first. One without is no rival to them: it may be the original source.
            if rivals.first != at && copy.has_map_file == copies[rivals.first].has_map_file {
                rivals.second.get_or_insert(at);
            }
        }
    }
    Ok(by_end)
}

/// The scripts in the folders that have one of these file names, those with a map file first.
fn find_copies(disk: &Disk, folders: &[String], names: &IndexSet<&str>) -> Result<Vec<LocalCopy>> {
    // By path, since one folder may be inside another.
    let mut copies = IndexMap::<String, LocalCopy>::default();
    for folder in folders {
        visit_files(disk, folder, &mut |file| {
            let script = file.strip_suffix(MAP_EXTENSION).unwrap_or(file);
            if names.contains(paths::file_name(script)) {
                let new = LocalCopy { path: script.into(), has_map_file: false, folder_length: folder.len() };
                copies.entry(script.into()).or_insert(new).has_map_file |= script != file;
            }
        })?;
    }
    let mut copies = memory::collect(copies.into_values())?;
    copies.sort_unstable_by(|a, b| b.has_map_file.cmp(&a.has_map_file).then_with(|| a.path.cmp(&b.path)));
    Ok(copies)
}

/// Gives `visit` the path of each file in or below `top`. Links to folders are not followed.
fn visit_files(disk: &Disk, top: &str, visit: &mut dyn FnMut(&str)) -> Result {
    let mut pending = vec![top.to_owned()];
    let mut entry_count = 0;
    while let Some(folder) = pending.pop() {
        let entries = match disk.list(&folder) {
            Ok(entries) => entries,
            Err(error) if folder == top => {
                // A folder that the host has not allowed yet only seems to be absent.
                disk.finish()?;
                return Err(Error::new(Code::Io, format!("cannot read the source maps in {top}: {error}")));
            }
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            entry_count += 1;
            if entry_count > MAX_ENTRIES {
                let cause = format!("{top} holds more than {MAX_ENTRIES} files");
                return Err(
                    Error::new(Code::TooLarge, cause).advise("give a smaller folder as", "sourceMaps")
                );
            }
            let name = entry.file_name();
            let path = paths::resolve(&folder, &name.to_string_lossy());
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                visit(&path);
            } else if name != ".git" {
                memory::push(&mut pending, path)?;
            }
        }
    }
    Ok(())
}
