//! Tells that a script was built again after it was profiled. Its new map would put functions in wrong places.

use std::fs;
use std::time::SystemTime;

use super::names::is_in_name;
use super::originals::Function;
use crate::memory::HashMap;

/// When the last of a profile's files was written. `None` if it has none.
pub fn time_of_profile(files: &[String]) -> Option<SystemTime> {
    files.iter().filter_map(|file| modified(file)).max()
}

fn modified(file: &str) -> Option<SystemTime> {
    fs::metadata(file).ok()?.modified().ok()
}

/// Whether the script is newer than the profile, and its functions are no longer where they were. Either sign
/// alone proves little: a checkout renews a file's time, and a loader may change a script as it runs.
pub fn is_stale(script: &str, text: &str, functions: &[Function], profiled: Option<SystemTime>) -> bool {
    let is_newer = profiled.zip(modified(script)).is_some_and(|(profiled, built)| built > profiled);
    is_newer && !has_functions(text, functions)
}

/// Whether a function could start at each of the positions. V8 gives the start of a token.
pub fn has_functions(text: &str, functions: &[Function]) -> bool {
    let mut columns = HashMap::<u32, Vec<usize>>::default();
    // The top level is at the script's start, whatever stands there.
    for function in functions.iter().filter(|function| function.has_column && function.start != (0, 0)) {
        let (line, column) = function.start;
        columns.entry(line).or_default().push(column as usize);
    }
    for (number, line) in (0..).zip(text.split('\n')) {
        let Some(columns) = columns.remove(&number) else { continue };
        let units = Vec::from_iter(line.encode_utf16());
        if !columns.into_iter().all(|column| starts_token(&units, column)) {
            return false;
        }
    }
    // Any that are left are past the end of the script.
    columns.is_empty()
}

/// Whether a word starts at this column of a line, or a mark with which a function can start.
fn starts_token(line: &[u16], column: usize) -> bool {
    let letter_at = |column: usize| char::from_u32((*line.get(column)?).into());
    match letter_at(column) {
        Some(first) if is_in_name(first) => {
            let previous = column.checked_sub(1).and_then(letter_at);
            !previous.is_some_and(is_in_name)
        }
        first => matches!(first, Some('(' | '{' | '[' | '*')),
    }
}
