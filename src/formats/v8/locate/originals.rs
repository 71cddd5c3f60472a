//! Looks a script's functions up in its source map.

use super::disk::Disk;
use super::map::{Lines, Map, Offset, SourceId, line_in};
use super::names::column_by_map;
use super::source_map::source_path;
use crate::formats::v8::{Frame, Frames};
use crate::memory::HashMap;

/// A function as a profile has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function<'a> {
    /// Where it starts in its script. Its column is 0 unless it `has_column`.
    pub start: Offset,
    pub has_column: bool,
    pub name: &'a str,
}

impl<'a> Function<'a> {
    /// `line` and `column` count from 1. The column is 0 if it is unknown.
    pub fn new(name: &'a str, line: u32, column: u32) -> Self {
        Self { start: (line.saturating_sub(1), column.saturating_sub(1)), has_column: column > 0, name }
    }

    pub fn of(frame: &Frame, frames: &'a Frames) -> Self {
        Self::new(frames.text(frame.name), frame.line, frame.column)
    }
}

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
    /// The script's path in a folder of source maps, if its map was looked for there.
    pub local_copy: Option<String>,
    /// Whether those folders had something for the script, even if that could not be used.
    pub is_matched: bool,
    /// The source at whose start the functions are put that the map does not cover.
    pub fallback: Option<SourceId>,
    /// The column of each function's name, if the script was read. It is kept until the map is read.
    pub name_columns: Option<Vec<Option<u32>>>,
}

impl Originals {
    /// Fills in `functions` and `files`. `lines` must be those of `map`, which is in `folder`.
    pub fn look_up(&mut self, disk: &Disk, map: &Map, folder: &str, root: &str, functions: &[Function]) {
        // The position in `self.files` of each source so far, or `None` if it is no local file.
        let mut files = HashMap::default();
        let name_columns = self.name_columns.take();
        for (at, function) in functions.iter().enumerate() {
            let (line, _) = function.start;
            let found = self.position_of(function, map).or(self.fallback.map(|source| (source, (0, 0))));
            let original = found.and_then(|(source, position)| {
                let add_file = || self.add_file(disk, &map.url(source)?, folder, root);
                let file = *files.entry(source).or_insert_with(add_file);
                let name_column = match &name_columns {
                    Some(columns) => columns[at],
                    None => column_by_map(function, map),
                };
                let name = name_column.and_then(|column| map.name((line, column))).map(Into::into);
                Some(Original { file: file?, source, position, name })
            });
            self.functions.push(original);
        }
    }

    fn position_of(&mut self, function: &Function, map: &Map) -> Option<(SourceId, Offset)> {
        if function.has_column {
            return map.original(function.start);
        }
        let (line, _) = function.start;
        let Some((source, original_line)) = line_in(&self.lines, line)? else {
            let problem = "some of its lines were not mapped: the profile has no column for them, \
                           and each holds several original lines";
            self.problem.get_or_insert_with(|| problem.into());
            return None;
        };
        Some((source, (original_line, 0)))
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
