//! Sorts frames into the groups that become a report's rows.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::suggest::not_found;
use super::{Model, Owner, Tables};
use crate::Result;
use crate::memory::{self, Budget, IndexSet};
use crate::pprof::{Line, Location};

/// What frames are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    Function,
    /// A name that starts on one line of one file.
    Definition,
    Line,
    File,
    Package,
}

impl By {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            ("function", Self::Function),
            ("definition", Self::Definition),
            ("line", Self::Line),
            ("file", Self::File),
            ("package", Self::Package),
        ];
        all.into_iter().find(|(known, _)| *known == name).map(|(_, by)| by)
    }
}

/// How a name follows from one of the profile's strings.
#[derive(Clone, Copy)]
enum Form {
    Whole,
    Package,
    Binary,
}

/// Distinct texts, of which the first is empty. Each string is read once, however often it is used.
pub struct Names<'a> {
    pub texts: IndexSet<Cow<'a, str>>,
    tables: &'a Tables,
    /// By string index, then by form.
    known: Vec<[Option<u32>; 3]>,
    lines_are_starts: bool,
    pub(super) budget: Budget,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        let known = memory::filled([None; 3], model.tables.profile.string_table.len())?;
        Ok(Self {
            texts: IndexSet::from_iter(["".into()]),
            tables: &model.tables,
            known,
            lines_are_starts: model.tables.is_from_dd_trace(),
            budget: model.budget(),
        })
    }

    pub fn add(&mut self, text: Cow<'a, str>) -> Result<u32> {
        let owned = if let Cow::Owned(text) = &text { text.len() } else { 0 };
        self.budget.intern(&mut self.texts, text, owned)
    }

    pub fn get(&self, name: u32) -> &str {
        &self.texts[name as usize]
    }

    /// By name, then file, then line as it is written.
    pub fn compare(&self, a: Group, b: Group) -> Ordering {
        let texts = |a, b| if a == b { Ordering::Equal } else { self.get(a).cmp(self.get(b)) };
        let lines = || a.line.to_string().cmp(&b.line.to_string());
        texts(a.name, b.name).then_with(|| texts(a.file, b.file)).then_with(lines)
    }

    /// The name for a string index.
    pub fn of(&mut self, index: i64) -> Result<u32> {
        self.derive(index, Form::Whole)
    }

    fn derive(&mut self, index: i64, form: Form) -> Result<u32> {
        if let Some(known) = self.known[index as usize][form as usize] {
            return Ok(known);
        }
        let text = self.tables.text(index);
        let name = self.add(match form {
            Form::Whole => text,
            Form::Package => Owner::of(&text).name().into(),
            Form::Binary => match text.rsplit(['/', '\\']).find(|part| !part.is_empty()) {
                Some(base_name) => format!("[{base_name}]").into(),
                None => "<unknown>".into(),
            },
        })?;
        Ok(*self.known[index as usize][form as usize].insert(name))
    }

    /// Names a frame as Go's pprof does.
    fn group(&mut self, location: &Location, line: Option<&Line>, by: By) -> Result<Group> {
        let function = line.and_then(|line| self.tables.function(line.function_id));
        let (name, file) = function.map_or((0, 0), |function| (function.known_as(), function.filename));
        let group = match by {
            By::Function => Group::named(self.of(name)?),
            By::Definition => {
                let start = match function.map_or(0, |function| function.start_line) {
                    0 if self.lines_are_starts => line.map_or(0, |line| line.line),
                    start => start,
                };
                Group { name: self.of(name)?, file: self.of(file)?, line: start }
            }
            By::File => Group::named(self.of(file)?),
            By::Package => Group::named(self.derive(file, Form::Package)?),
            By::Line => {
                Group { name: self.of(name)?, file: self.of(file)?, line: line.map_or(0, |line| line.line) }
            }
        };
        if group.name != 0 || by == By::Line && group != Group::named(0) {
            return Ok(group);
        }
        let binary = self.tables.mapping_of(location).map_or(0, |mapping| mapping.filename);
        Ok(Group { name: self.derive(binary, Form::Binary)?, ..group })
    }
}

/// What a row stands for. Texts are positions in [`Names`], and what does not tell rows apart is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub name: u32,
    pub file: u32,
    pub line: i64,
}

impl Group {
    pub fn named(name: u32) -> Self {
        Self { name, file: 0, line: 0 }
    }
}

/// The group of every line of every location. A location without lines has one.
pub struct FrameGroups<'a> {
    pub names: Names<'a>,
    pub groups: IndexSet<Group>,
    lines: Vec<u32>,
    /// Where each location's lines start, and then where the last one's end.
    starts: Vec<usize>,
}

impl<'a> FrameGroups<'a> {
    pub fn new(model: &'a Model, by: By) -> Result<Self> {
        let locations = &model.tables.profile.location;
        let (mut names, mut groups, mut lines) = (Names::new(model)?, IndexSet::default(), Vec::new());
        let mut starts = memory::with_capacity(locations.len() + 1)?;
        for location in locations {
            starts.push(lines.len());
            for at in 0..location.line.len().max(1) {
                let group = names.group(location, location.line.get(at), by)?;
                memory::push(&mut lines, names.budget.intern(&mut groups, group, 0)?)?;
            }
        }
        starts.push(lines.len());
        Ok(Self { names, groups, lines, starts })
    }

    pub fn name(&self, group: u32) -> &str {
        self.names.get(self.groups[group as usize].name)
    }

    pub fn find(&self, name: &str) -> Result<u32> {
        let group = self
            .names
            .texts
            .get_index_of(name)
            .and_then(|name| self.groups.get_index_of(&Group::named(name as u32)));
        let mut all = (0..self.groups.len() as u32).map(|group| self.name(group).into());
        group.map(|group| group as u32).ok_or_else(|| not_found("function named", name, &mut all))
    }

    pub fn is_anything_inlined(&self) -> bool {
        self.lines.len() + 1 > self.starts.len()
    }

    /// Innermost first, and never empty.
    #[inline]
    pub fn of(&self, location: u32) -> &[u32] {
        &self.lines[self.starts[location as usize]..self.starts[location as usize + 1]]
    }

    /// Leaf first.
    #[inline]
    pub fn visit(&self, stack: &[u32], mut visit: impl FnMut(u32)) {
        if self.is_anything_inlined() {
            stack.iter().flat_map(|&location| self.of(location)).for_each(|&group| visit(group));
        } else {
            stack.iter().for_each(|&location| visit(self.lines[location as usize]));
        }
    }
}
