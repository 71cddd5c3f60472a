//! Suggests a folder of source maps, for a profile of built code that comes from another machine.

use std::io;

use super::disk::Disk;
use super::originals::Function;
use super::paths;
use crate::memory::IndexSet;
use crate::profile::{Owner, Warning};

/// The folders into which compilers and bundlers write by default.
const BUILD_FOLDERS: [&str; 6] = ["dist", "build", "out", ".next", ".output", ".webpack"];

/// How the names of bundles usually end.
const BUNDLE_ENDINGS: [&str; 2] = [".min.js", "bundle.js"];

/// People do not start a function further right than this, and minifiers do.
const MAX_WRITTEN_COLUMN: u32 = 300;

/// The hint for the first script that is the project's, seems to be generated, and is not on this machine.
/// `functions` has a list for each script.
pub fn for_scripts(disk: &Disk, scripts: &IndexSet<String>, functions: &[Vec<Function>]) -> Option<Warning> {
    let mut generated = scripts.iter().zip(functions).filter(|(script, functions)| {
        may_be_about(script) && !functions.is_empty() && seems_generated(script, functions)
    });
    let (script, _) = generated.find(|(script, _)| is_absent(disk, script))?;
    let message = format!(
        "{script} seems to be generated code, and is not on this machine; \
         to see its source, give the folder of its source map (--source-maps, or sourceMaps)"
    );
    Some(Warning { file: String::new(), message })
}

/// Whether a script is the project's own JavaScript.
pub fn may_be_about(script: &str) -> bool {
    paths::is_javascript(script) && matches!(Owner::of(script), Owner::Project)
}

fn seems_generated(script: &str, functions: &[Function]) -> bool {
    let is_minified = |&Function { start: (_, column), .. }: &Function| column > MAX_WRITTEN_COLUMN;
    functions.iter().any(is_minified)
        || BUNDLE_ENDINGS.iter().any(|ending| script.ends_with(ending))
        || script.split('/').any(|folder| BUILD_FOLDERS.contains(&folder))
}

fn is_absent(disk: &Disk, script: &str) -> bool {
    // The path may be one of another kind of system.
    !paths::is_local(script) || disk.size(script).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}
