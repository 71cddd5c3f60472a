//! Applies folders of source maps to a profile that is already a model, such as one read from pprof or OTLP.

use std::borrow::Cow;

use super::dialects::{Position, position_of, read_name, start_line_of};
use super::disk::Disk;
use super::originals::{Function, Original, Originals};
use super::reach::Reach;
use super::search::Search;
use super::{folders, hint, paths};
use crate::Result;
use crate::formats::Limits;
use crate::formats::v8::{ReadOptions, anonymous};
use crate::memory::{self, Budget, HashMap, IndexSet};
use crate::pprof::{self, Line};
use crate::profile::{Model, Move, Tables, Warning};

/// Moves the model's frames to their original files, and returns what could not be done. Without folders it changes
/// nothing, and may return a hint.
pub fn relocate(model: &mut Model, options: &ReadOptions, limits: &Limits) -> Result<Vec<String>> {
    if !options.source_maps {
        return Ok(Vec::new());
    }
    let root = paths::resolve("/", &options.root_dir);
    let map_folders = folders::resolve(&options.map_folders);
    let disk = Disk::new(limits.verdicts.as_ref());
    // Nearly every profile is opened without folders, so then no more is looked at than the hint needs.
    let is_wanted = if map_folders.is_empty() { hint::may_be_about } else { paths::is_javascript };
    let Survey { scripts, functions, frames, .. } =
        Survey::of(&model.tables, &root, is_wanted, model.budget())?;
    let functions: Vec<Vec<_>> = functions.into_iter().map(Vec::from_iter).collect();
    if map_folders.is_empty() {
        let hint = hint::for_scripts(&disk, &scripts, &functions);
        return disk.finish().map(|()| hint.iter().map(Warning::to_string).collect());
    }

    let reach = Reach::new(&disk, &root, &[], options);
    let mut search = Search::new(&disk, &reach, &root, &scripts, &functions);
    for (at, found) in folders::match_scripts(&disk, &map_folders, &scripts)?.iter().enumerate() {
        search.look_in_folders(at, found);
    }
    let found = search.finish();
    disk.finish()?;

    let mut moves = Vec::new();
    let mut budget = model.budget();
    for frame in &frames {
        if let Some(moved) = frame.moved(&functions[frame.script], &found[frame.script]) {
            budget.charge(moved.name.len())?;
            budget.push(&mut moves, moved)?;
        }
    }
    if !moves.is_empty() {
        model.move_frames(&moves)?;
    }

    let mut warnings = Vec::from_iter(folders::warn_if_unused(&map_folders, &found));
    for (script, originals) in scripts.into_iter().zip(&found) {
        warnings.extend(originals.problem.clone().map(|message| Warning { file: script, message }));
    }
    Ok(warnings.iter().map(Warning::to_string).collect())
}

/// A frame in a script, and the two positions that are looked up for it.
struct ScriptFrame {
    /// The position of its location, and of its line within that.
    at: (usize, usize),
    script: usize,
    /// Where its function starts, and where it is itself. Both are positions in the script's list of functions.
    start: usize,
    own: usize,
    has_start_line: bool,
}

impl ScriptFrame {
    fn moved<'a>(&self, functions: &[Function], originals: &'a Originals) -> Option<Move<'a>> {
        let original = |at: usize| originals.functions.get(at)?.as_ref();
        let position = |at: usize, &Original { position: (line, column), .. }: &Original| {
            (line.saturating_add(1), if functions[at].has_column { column.saturating_add(1) } else { 0 })
        };
        let start = original(self.start)?;
        let (start_line, start_column) = position(self.start, start);
        // A line that cannot be placed in the function's own file stays at its start, as V8's ticks do.
        let own = original(self.own).filter(|own| own.source == start.source);
        let (line, column) = own.map_or((start_line, start_column), |own| position(self.own, own));
        let (file, _) = &originals.files[start.file];
        let name = match start.name.as_deref().unwrap_or(functions[self.start].name) {
            "" => anonymous(paths::file_name(file), start_line, start_column),
            name => name.to_owned(),
        };
        let start_line = if self.has_start_line { start_line } else { 0 };
        Some(Move {
            frame: self.at,
            name,
            file,
            start_line,
            line,
            column,
            script: originals.local_copy.as_ref()?,
        })
    }
}

/// The frames of a model that are in JavaScript files, and have not been mapped yet.
struct Survey<'a> {
    tables: &'a Tables,
    root: &'a str,
    is_wanted: fn(&str) -> bool,
    budget: Budget,
    scripts: IndexSet<String>,
    /// For each script, the positions to look up.
    functions: Vec<IndexSet<Function<'a>>>,
    frames: Vec<ScriptFrame>,
    /// For each string index of a file, its position in `scripts`. `None` if it is no script.
    scripts_by_file: HashMap<i64, Option<usize>>,
    /// For each function's id, the column at which it starts. It is 0 if its frames do not agree on one.
    start_columns: HashMap<u64, u32>,
}

/// Longer names are no JavaScript function's. Passing them over keeps the time linear.
const MAX_NAME_BYTES: usize = paths::MAX_PATH;

impl<'a> Survey<'a> {
    fn of(tables: &'a Tables, root: &'a str, is_wanted: fn(&str) -> bool, budget: Budget) -> Result<Self> {
        let mut survey = Self {
            tables,
            root,
            is_wanted,
            budget,
            scripts: IndexSet::default(),
            functions: Vec::new(),
            frames: Vec::new(),
            scripts_by_file: HashMap::default(),
            start_columns: HashMap::default(),
        };
        let mut in_scripts = Vec::new();
        for (position, location) in tables.profile.location.iter().enumerate() {
            if tables.mapping_of(location).is_some_and(|mapping| tables.is_script(mapping)) {
                continue;
            }
            for (at, line) in location.line.iter().enumerate() {
                let Some(function) = tables.function(line.function_id) else { continue };
                let Some(script) = survey.script_of(function.filename)? else { continue };
                survey.note_start_column(line, function)?;
                memory::push(&mut in_scripts, ((position, at), script, line, function))?;
            }
        }
        for (at, script, line, function) in in_scripts {
            survey.add_frame(at, script, line, function)?;
        }
        Ok(survey)
    }

    fn script_of(&mut self, file: i64) -> Result<Option<usize>> {
        if let Some(&known) = self.scripts_by_file.get(&file) {
            return Ok(known);
        }
        let url = self.tables.text(file);
        let path = paths::from_url(&url, self.root, self.root).or_else(|| paths::of_web_url(&url));
        let mut script = None;
        if let Some(path) = path.filter(|path| (self.is_wanted)(path)) {
            let size = path.len();
            script = Some(self.budget.intern(&mut self.scripts, path, size)? as usize);
            self.functions.resize_with(self.scripts.len(), IndexSet::default);
        }
        self.budget.insert(&mut self.scripts_by_file, file, script)?;
        Ok(script)
    }

    fn note_start_column(&mut self, line: &Line, function: &pprof::Function) -> Result {
        let is_start = |&(number, column): &Position| column > 0 && Some(number) == start_line_of(function);
        let Some((_, column)) = position_of(line).filter(is_start) else { return Ok(()) };
        match self.start_columns.get_mut(&function.id) {
            Some(known) if *known != column => *known = 0,
            Some(_) => {}
            None => self.budget.insert(&mut self.start_columns, function.id, column)?,
        }
        Ok(())
    }

    fn add_frame(
        &mut self,
        at: (usize, usize),
        script: usize,
        line: &Line,
        function: &pprof::Function,
    ) -> Result {
        let Some(own @ (own_line, own_column)) = position_of(line) else { return Ok(()) };
        if self.tables.bytes(function.known_as()).len() > MAX_NAME_BYTES {
            return Ok(());
        }
        let Cow::Borrowed(name) = self.tables.text(function.known_as()) else { return Ok(()) };
        let name = read_name(name, paths::file_name(&self.scripts[script]));
        let start_line = start_line_of(function);
        let start = match (name.start, start_line) {
            (Some(start), _) => start,
            (None, Some(line)) if line != own_line || own_column == 0 => {
                (line, self.start_columns.get(&function.id).copied().unwrap_or(0))
            }
            (None, _) => own,
        };
        let is_at_start = own == start || own == (start.0, 0);

        let functions = &mut self.functions[script];
        let start = self.budget.intern(functions, Function::new(name.own, start.0, start.1), 0)? as usize;
        let own = if is_at_start {
            start
        } else {
            self.budget.intern(functions, Function::new("", own_line, own_column), 0)? as usize
        };
        let frame = ScriptFrame { at, script, start, own, has_start_line: start_line.is_some() };
        self.budget.push(&mut self.frames, frame)
    }
}
