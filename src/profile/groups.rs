//! Sorts frames into the groups that become a report's rows.

use std::cmp::Ordering;

use super::names::Form;
use super::suggest::not_found;
use super::{Model, Names, Tables};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::pprof::{Line, Location};

/// What frames are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    /// The function's name alone.
    Function,
    /// The function's name, its file and the line on which it starts.
    Definition,
    /// The function's name, its file and the frame's own line.
    Line,
    File,
    Package,
}

impl By {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "function" => Some(Self::Function),
            "definition" => Some(Self::Definition),
            "line" => Some(Self::Line),
            "file" => Some(Self::File),
            "package" => Some(Self::Package),
            _ => None,
        }
    }
}

/// What a row stands for. Texts are positions in [`Names`], and a field that does not tell rows apart is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub name: u32,
    pub file: u32,
    pub line: i64,
}

impl Group {
    /// The group that has only a name.
    pub fn named(name: u32) -> Self {
        Self { name, file: 0, line: 0 }
    }
}

impl Names<'_> {
    /// Orders groups by name, then by file, then by line. Lines are compared as text, so 10 comes before 9.
    pub fn compare(&self, a: Group, b: Group) -> Ordering {
        let compare_texts = |a, b| if a == b { Ordering::Equal } else { self.get(a).cmp(self.get(b)) };
        compare_texts(a.name, b.name)
            .then_with(|| compare_texts(a.file, b.file))
            .then_with(|| a.line.to_string().cmp(&b.line.to_string()))
    }
}

/// Finds the group of a frame, and names it as Go's pprof does.
struct Grouper<'a> {
    tables: &'a Tables,
    by: By,
    /// Whether a frame's line is where its function starts. See [`Tables::is_from_dd_trace`].
    lines_are_starts: bool,
}

impl Grouper<'_> {
    /// `line` is one of the location's lines, or `None` if it has none.
    fn group_of(&self, location: &Location, line: Option<&Line>, names: &mut Names) -> Result<Group> {
        let function = line.and_then(|line| self.tables.function(line.function_id));
        let (name, file) = function.map_or((0, 0), |function| (function.known_as(), function.filename));
        let line_number = line.map_or(0, |line| line.line);
        let group = match self.by {
            By::Function => Group::named(names.of(name)?),
            By::Definition => {
                let start_line = match function.map_or(0, |function| function.start_line) {
                    0 if self.lines_are_starts => line_number,
                    start_line => start_line,
                };
                Group { name: names.of(name)?, file: names.of(file)?, line: start_line }
            }
            By::Line => Group { name: names.of(name)?, file: names.of(file)?, line: line_number },
            By::File => Group::named(names.of(file)?),
            By::Package => Group::named(names.derive(file, Form::Package)?),
        };
        // A frame that would show nothing is named after its binary. By line, a file or a line is enough to show.
        let is_blank = if self.by == By::Line { group == Group::named(0) } else { group.name == 0 };
        if !is_blank {
            return Ok(group);
        }
        Ok(Group { name: names.derive(self.tables.binary_of(location), Form::Binary)?, ..group })
    }
}

/// The group of every frame in a model. A location has a frame for each of its lines, or one if it has no lines.
pub struct FrameGroups<'a> {
    pub names: Names<'a>,
    /// The distinct groups. A group is known by its position here.
    pub groups: IndexSet<Group>,
    /// The group of each frame, location by location.
    frames: Vec<u32>,
    /// Where each location starts in `frames`, and then where the last one ends.
    starts: Vec<usize>,
}

impl<'a> FrameGroups<'a> {
    pub fn new(model: &'a Model, by: By) -> Result<Self> {
        let tables = &*model.tables;
        let grouper = Grouper { tables, by, lines_are_starts: tables.is_from_dd_trace() };
        let mut names = Names::new(model)?;
        let mut groups = IndexSet::default();
        let mut frames = Vec::new();
        let mut starts = memory::with_capacity(tables.profile.location.len() + 1)?;
        for location in &tables.profile.location {
            starts.push(frames.len());
            for frame in 0..location.line.len().max(1) {
                let group = grouper.group_of(location, location.line.get(frame), &mut names)?;
                memory::push(&mut frames, names.budget.intern(&mut groups, group, 0)?)?;
            }
        }
        starts.push(frames.len());
        Ok(Self { names, groups, frames, starts })
    }

    pub fn name(&self, group: u32) -> &str {
        self.names.get(self.groups[group as usize].name)
    }

    /// The group that has this name, and no file or line.
    pub fn find(&self, name: &str) -> Result<u32> {
        if let Some(position) = self.names.texts.get_index_of(name)
            && let Some(group) = self.groups.get_index_of(&Group::named(position as u32))
        {
            return Ok(group as u32);
        }
        let mut candidates = (0..self.groups.len() as u32).map(|group| self.name(group).into());
        Err(not_found("function named", name, &mut candidates))
    }

    /// Whether any location has more than one frame.
    pub fn is_anything_inlined(&self) -> bool {
        let location_count = self.starts.len() - 1;
        self.frames.len() > location_count
    }

    /// The groups of one location's frames, innermost first. There is always at least one.
    #[inline]
    pub fn of(&self, location: u32) -> &[u32] {
        &self.frames[self.starts[location as usize]..self.starts[location as usize + 1]]
    }

    /// Gives `visit` the group of each frame of a stack, leaf first.
    #[inline]
    pub fn visit(&self, stack: &[u32], mut visit: impl FnMut(u32)) {
        if self.is_anything_inlined() {
            stack.iter().flat_map(|&location| self.of(location)).for_each(|&group| visit(group));
        } else {
            // Each location has one frame, so `starts` need not be read.
            stack.iter().for_each(|&location| visit(self.frames[location as usize]));
        }
    }
}
