//! Scripts that a tool such as tsx compiled as it loaded them. A profile names the original file, but its lines and
//! columns are those of the compiled code, whose map is on no disk.

use serde::Deserialize;

use super::disk::Disk;
use super::map::with_map;
use super::names::{columns_of_names, wrapped_names};
use super::originals::{Function, Originals};
use super::paths;
use super::reach::Reach;
use super::source_map::MAX_FILE_BYTES;
use super::stale::has_functions;
use crate::formats::v8::Frames;
use crate::formats::v8::unmapped_ticks::is_compiled_language;
use crate::memory::{HashMap, IndexSet};
use crate::profile::{Owner, Warning};

/// The packages that compile a program's files as they load them.
const COMPILERS: [&str; 9] = [
    "tsx",
    "ts-node",
    "vitest",
    "vite-node",
    "jest-runtime",
    "jiti",
    "esbuild-register",
    "@swc-node/register",
    "@babel/register",
];

/// A script as it ran, and its source map.
#[derive(Debug, Deserialize)]
pub struct CompiledScript {
    /// `None` if only the map could be had.
    pub code: Option<String>,
    /// As JSON.
    pub map: String,
}

/// By the script id that their frames have.
pub type CompiledScripts = HashMap<String, CompiledScript>;

impl CompiledScript {
    /// Whether the frames at these positions could be in this script.
    pub fn fits(&self, frames: &Frames, positions: &[usize]) -> bool {
        let Some(code) = &self.code else { return true };
        // tsx adds to each `import()` afterwards, and vitest starts the first line with a function of its own.
        let changed =
            (0..).zip(code.split('\n')).filter(|&(number, line)| number == 0 || line.contains("import("));
        let changed: IndexSet<u32> = changed.map(|(number, _)| number).collect();
        let functions = positions.iter().map(|&at| Function::of(&frames.list[at], frames));
        let is_checked = |&Function { start: (line, _), .. }: &Function| !changed.contains(&line);
        has_functions(code, &Vec::from_iter(functions.filter(is_checked)))
    }

    /// What the map says about the functions of the script, which is known by the path `file`.
    pub(super) fn originals(&self, disk: &Disk, file: &str, root: &str, functions: &[Function]) -> Originals {
        let mut originals = Originals {
            name_columns: self.code.as_ref().map(|code| columns_of_names(code, functions)),
            ..Originals::default()
        };
        let outcome = with_map(self.map.as_bytes(), |map| {
            // The tools whose code we get keep a line for each statement.
            originals.lines = if self.code.is_some() { map.lines_of_statements() } else { map.lines() };
            // The compiler's own functions are in no source. Left alone, they would keep lines of the compiled code.
            originals.fallback = map.sources().next();
            originals.look_up(disk, map, &paths::parent(file), root, functions);
        });
        if let Err(error) = outcome {
            originals.problem = Some(format!("its source map is broken: {error}"));
        }
        let names = self.code.iter().flat_map(|code| wrapped_names(code, functions));
        for (original, name) in originals.functions.iter_mut().zip(names) {
            if let Some(original) = original.as_mut().filter(|original| original.name.is_none()) {
                original.name = name;
            }
        }
        originals
    }
}

/// A warning if some of the project's scripts seem to have been compiled in memory, and were not mapped. `functions`
/// and `found` have an entry for each script.
pub(super) fn warn_of_unmapped(
    (disk, reach, root): (&Disk, &Reach, &str),
    frames: &Frames,
    scripts: &IndexSet<String>,
    functions: &[Vec<Function>],
    found: &[Originals],
) -> Option<Warning> {
    // Bun and Deno move functions back to their original lines themselves.
    let is_node = frames.strings.iter().any(|text| text.starts_with("node:internal/"));
    let compiler = scripts.iter().find_map(|script| match Owner::of(script) {
        Owner::Package(inside) => COMPILERS.into_iter().find(|&name| name == inside.folder_name),
        _ => None,
    });
    let is_misplaced = |script: &str, functions: &[Function]| {
        let has_moved = |text: &str| !has_functions(text, functions);
        disk.with_text(script, MAX_FILE_BYTES, has_moved).unwrap_or(false) && reach.holds(script)
    };
    let seems_compiled = |&at: &usize| {
        let (script, functions) = (&scripts[at], &functions[at]);
        let is_unmapped =
            !functions.is_empty() && found[at].functions.is_empty() && found[at].problem.is_none();
        if !is_node || !is_unmapped || !matches!(Owner::of(script), Owner::Project) {
            return false;
        }
        // Node.js strips types without moving anything, and a compiler leaves most JavaScript alone.
        match (is_compiled_language(script), compiler) {
            (true, Some(_)) => true,
            (false, None) => false,
            _ => is_misplaced(script, functions),
        }
    };
    let mut unmapped = (0..scripts.len()).filter(seems_compiled);
    let file = paths::relative(root, &scripts[unmapped.next()?]);
    let others = match unmapped.count() {
        0 => String::new(),
        count => format!(", and those of {count} more,"),
    };
    let cause = match compiler {
        Some(name) => format!("{name} compiled it in memory"),
        None => "it was compiled in memory, or has changed since".into(),
    };
    let message = format!(
        "the lines of this file{others} may be wrong: {cause}; \
         `record -- COMMAND` gets the source maps of tsx, ts-node and vitest"
    );
    Some(Warning { file, message })
}
