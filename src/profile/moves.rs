//! Moves frames from generated scripts to the files that those were compiled from.

use super::ids::Ids;
use super::{Model, Tables};
use crate::Result;
use crate::memory::{self, Budget, HashMap, IndexSet};
use crate::pprof::{Function, Line, Mapping};

/// Where one frame is to be. Lines and columns count from 1, and are 0 if unknown.
#[derive(Clone, Debug)]
pub struct Move<'a> {
    /// The position of its location, and of its line within that.
    pub frame: (usize, usize),
    pub name: String,
    pub file: &'a str,
    pub start_line: u32,
    pub line: u32,
    pub column: u32,
    /// The generated script. It stands as the location's binary, so that a listing can find the source in its map.
    pub script: &'a str,
}

impl Model {
    /// Makes the moves, which are in the order of their frames. A function that no frame has any more is dropped.
    pub fn move_frames(&mut self, moves: &[Move]) -> Result {
        let budget = self.budget();
        let tables = self.tables_mut()?;
        let mut locations = std::mem::take(&mut tables.profile.location);
        let mut mover = Mover {
            tables,
            budget,
            strings: HashMap::default(),
            functions: IndexSet::default(),
            scripts: HashMap::default(),
            last_mapping_id: 0,
        };
        let mut moves = moves.iter().peekable();
        for (position, location) in locations.iter_mut().enumerate() {
            for (at, line) in location.line.iter_mut().enumerate() {
                match moves.next_if(|next| next.frame == (position, at)) {
                    Some(moved) => {
                        *line = mover.line_of(moved)?;
                        location.mapping_id = mover.mapping_of(moved.script)?;
                    }
                    None => line.function_id = mover.keep(line.function_id)?,
                }
            }
        }

        let Mover { tables, functions, budget, .. } = mover;
        let numbered = |(position, (_, function))| Function { id: position as u64 + 1, ..function };
        tables.function_ids = Ids::Sequential(functions.len() as u64);
        tables.profile.function = memory::collect(functions.into_iter().enumerate().map(numbered))?;
        tables.mapping_ids = Ids::of_valid(tables.profile.mapping.iter().map(|mapping| mapping.id))?;
        tables.profile.location = locations;
        tables.size += budget.used();
        Ok(())
    }
}

/// Gathers the new table of functions, and adds the strings and mappings that the moves need.
struct Mover<'a> {
    tables: &'a mut Tables,
    budget: Budget,
    /// The index of each string that has been added.
    strings: HashMap<&'a str, i64>,
    /// Each with its old id, or 0 if it is new. Its new id is its position plus one.
    functions: IndexSet<(u64, Function)>,
    /// The id of the mapping that has been added for each script.
    scripts: HashMap<&'a str, u64>,
    last_mapping_id: u64,
}

impl<'a> Mover<'a> {
    fn string(&mut self, text: &'a str) -> Result<i64> {
        if let Some(&known) = self.strings.get(text) {
            return Ok(known);
        }
        self.budget.charge(text.len())?;
        let index = self.tables.append(text);
        self.budget.insert(&mut self.strings, text, index)?;
        Ok(index)
    }

    fn function_id(&mut self, old_id: u64, function: Function) -> Result<u64> {
        Ok(u64::from(self.budget.intern(&mut self.functions, (old_id, function), 0)?) + 1)
    }

    /// The new id of a function that stays as it is.
    fn keep(&mut self, id: u64) -> Result<u64> {
        self.tables.function(id).cloned().map_or(Ok(0), |function| self.function_id(id, function))
    }

    fn line_of(&mut self, moved: &'a Move) -> Result<Line> {
        let (name, filename) = (self.string(&moved.name)?, self.string(moved.file)?);
        let function =
            Function { name, filename, start_line: moved.start_line.into(), ..Function::default() };
        Ok(Line {
            function_id: self.function_id(0, function)?,
            line: moved.line.into(),
            column: moved.column.into(),
        })
    }

    fn mapping_of(&mut self, script: &'a str) -> Result<u64> {
        if let Some(&known) = self.scripts.get(script) {
            return Ok(known);
        }
        self.last_mapping_id += 1;
        while self.tables.mapping_ids.position(self.last_mapping_id).is_some() {
            self.last_mapping_id += 1;
        }
        let id = self.last_mapping_id;
        let mapping = Mapping { id, ..Mapping::of_script(self.string(script)?) };
        self.budget.push(&mut self.tables.profile.mapping, mapping)?;
        self.budget.insert(&mut self.scripts, script, id)?;
        Ok(id)
    }
}
