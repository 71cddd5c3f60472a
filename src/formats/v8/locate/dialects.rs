//! Reads a JavaScript frame out of a model, however its profiler spelled it. All count lines and columns from 1.
//!
//! | Profiler | Start line | Line | Column |
//! |---|---|---|---|
//! | Ours, perf, speedscope | Given | The start, or the line that was sampled | Of the start |
//! | dd-trace | None | The start | None, its own field, or the upper half of the line |
//! | Pyroscope | None | The start | None |

use crate::pprof::{Function, Line};

/// A line and a column, from 1. The column is 0 if it is unknown.
pub type Position = (u32, u32);

/// What a frame's name says.
#[derive(Debug, PartialEq)]
pub struct Name<'a> {
    /// The function's name in the script. Empty if it has none.
    pub own: &'a str,
    /// Where an anonymous function starts.
    pub start: Option<Position>,
}

/// Where in its script a frame is, if it says.
pub fn position_of(line: &Line) -> Option<Position> {
    let packed = u64::try_from(line.line).ok()?;
    let (number, packed_column) = (packed as u32, (packed >> u32::BITS) as u32);
    let column = if packed_column > 0 { packed_column } else { line.column.try_into().unwrap_or(0) };
    (number > 0).then_some((number, column))
}

/// The line on which a function starts, if it says.
pub fn start_line_of(function: &Function) -> Option<u32> {
    u32::try_from(function.start_line).ok().filter(|&line| line > 0)
}

/// Takes apart the name of a frame in the file called `file_name`.
pub fn read_name<'a>(name: &'a str, file_name: &str) -> Name<'a> {
    let name = without_file_and_line(name, file_name).unwrap_or(name);
    match name.strip_prefix("(anonymous").and_then(|rest| rest.strip_suffix(')')) {
        Some(place) => Name { own: "", start: start_in(place) },
        None => Name { own: name, start: None },
    }
}

/// The middle of Pyroscope's `./dist/app.js:name:7`.
fn without_file_and_line<'a>(name: &'a str, file_name: &str) -> Option<&'a str> {
    let (rest, line) = name.rsplit_once(':')?;
    line.parse::<u32>().ok()?;
    let (_, rest) = rest.rsplit_once(file_name)?;
    rest.strip_prefix(':')
}

/// The position in dd-trace's `:L#7:C#3`, or in our ` app.js:7:3`.
fn start_in(place: &str) -> Option<Position> {
    let mut parts = place.rsplit(':');
    let column = parts.next()?.trim_start_matches("C#").parse().ok()?;
    let line = parts.next()?.trim_start_matches("L#").parse().ok()?;
    (line > 0).then_some((line, column))
}

#[cfg(test)]
mod tests {
    use super::{Name, read_name};

    #[test]
    fn reads_each_profilers_names() {
        for (name, own, start) in [
            ("o", "o", None),
            ("(anonymous)", "", None),
            ("(anonymous app.js:7:3)", "", Some((7, 3))),
            ("(anonymous:L#7:C#3)", "", Some((7, 3))),
            ("(anonymous:L#7)", "", None),
            ("./dist/app.js:o:7", "o", None),
            ("./dist/app.js:(anonymous:L#7:C#3):7", "", Some((7, 3))),
            ("on:7", "on:7", None),
        ] {
            assert_eq!(read_name(name, "app.js"), Name { own, start }, "{name}");
        }
    }
}
