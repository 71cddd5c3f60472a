//! What a reader has to tell about a profile: warnings, and notes on why some time is not on its line.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use super::Tables;

/// Something that a reader skipped or assumed.
#[derive(Clone, Debug)]
pub struct Warning {
    /// The source file that it is about. Empty if it is about the whole profile.
    pub file: String,
    pub message: String,
}

impl Warning {
    /// Many packages name maps that they do not ship, which their users can do nothing about.
    pub fn is_worth_telling(&self) -> bool {
        !self.file.contains("node_modules/")
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, message } = self;
        if file.is_empty() { out.write_str(message) } else { write!(out, "{file}: {message}") }
    }
}

/// Why V8's ticks could not be put on the lines of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineProblem {
    /// One line of the script comes from several original lines, as in a minified bundle.
    Ambiguous,
    /// The ticks count the lines of compiled JavaScript for which there is no source map.
    Unmapped,
}

impl LineProblem {
    const ALL: [Self; 2] = [Self::Ambiguous, Self::Unmapped];

    /// How a note's message ends. Stored profiles are recognised by these words, so they must not change.
    fn explanation(self) -> &'static str {
        match self {
            Self::Ambiguous => {
                "a tick has a line and no column, and one line of this script holds several original ones, \
                 so that time stays at the start of its function"
            }
            Self::Unmapped => {
                "the ticks are on lines of the compiled JavaScript, as Deno writes them, \
                 so their time stays at the start of each function"
            }
        }
    }
}

/// Says that some time in a file is at the start of its function, and not on its line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct LineNote {
    #[serde(skip)]
    pub problem: LineProblem,
    /// The file that it is about. `None` for a stored note about a file that the profile does not have.
    pub file: Option<String>,
    /// The note as people read it: `FILE in SCRIPT: EXPLANATION`.
    pub message: String,
}

/// What follows the file in a note's message.
const AFTER_FILE: &str = " in ";

/// How many occurrences of [`AFTER_FILE`] in a comment are tried as the end of its file. Each try reads the comment
/// from its start, so a limit keeps the time linear.
const MAX_FILE_ENDS: usize = 16;

impl LineNote {
    /// The note for a `file` that was compiled into `script`, some of whose lines hold several of the file's.
    pub fn ambiguous(file: &str, script: &str) -> Self {
        Self::new(LineProblem::Ambiguous, file, script)
    }

    /// The note for a `file` whose ticks are on the lines of its compiled JavaScript.
    pub fn unmapped(file: &str) -> Self {
        Self::new(LineProblem::Unmapped, file, "this profile")
    }

    fn new(problem: LineProblem, file: &str, script: &str) -> Self {
        let message = format!("{file}{AFTER_FILE}{script}: {}", problem.explanation());
        Self { problem, file: Some(file.to_owned()), message }
    }

    /// The notes that a profile has among its comments. pprof and OTLP have no other place to store one.
    pub(super) fn read_from_comments(tables: &Tables) -> Vec<Self> {
        let mut notes = Vec::new();
        for &comment in &tables.profile.comment {
            let explains =
                |problem: &LineProblem| tables.bytes(comment).ends_with(problem.explanation().as_bytes());
            if let Some(problem) = LineProblem::ALL.into_iter().find(explains) {
                notes.push(Self { problem, file: None, message: tables.text(comment).into_owned() });
            }
        }
        if notes.is_empty() {
            return notes;
        }

        // A path may hold " in " too, so the file is the longest start of the message that the profile has.
        let files = tables.files_of(tables.profile.function.iter());
        for Self { file, message, .. } in &mut notes {
            let starts =
                message.match_indices(AFTER_FILE).take(MAX_FILE_ENDS).map(|(end, _)| &message[..end]);
            *file = starts.filter(|&start| files.contains(start)).last().map(str::to_owned);
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use super::LineNote;
    use crate::pprof::Function;
    use crate::profile::{Builder, Filter, Model, Role};

    /// A model with one sample in each file, whose comments hold `notes`, as when it is read from pprof.
    fn stored(files: &[&str], notes: &[LineNote]) -> Model {
        let mut builder = Builder::new(usize::MAX);
        builder.add_sample_type("samples", "count").unwrap();
        for file in files {
            let name = builder.string(file).unwrap();
            let frame =
                builder.frame(Function { name, filename: name, ..Function::default() }, 1, 0).unwrap();
            builder.add_sample(&[frame], &[1], &[]).unwrap();
        }
        for note in notes {
            builder.add_comment(&note.message).unwrap();
        }
        builder.finish().unwrap()
    }

    #[test]
    fn reads_back_the_notes_that_were_stored() {
        let notes =
            [LineNote::ambiguous("/built in 2020/a.ts", "/built in 2020/out.js"), LineNote::unmapped("b.ts")];
        assert_eq!(stored(&["/built in 2020/a.ts", "b.ts"], &notes).stored_line_notes, notes);
    }

    #[test]
    fn a_filter_drops_the_note_and_the_comment_of_a_file_that_is_gone() {
        let notes =
            [LineNote::ambiguous("a.ts", "out.js"), LineNote::unmapped("b.ts"), LineNote::unmapped("a.ts")];
        let mut only_b = Filter { file: Some(vec![2]), ..Filter::default() };
        let filtered = stored(&["a.ts", "b.ts"], &notes).filter(&mut only_b).unwrap();
        assert_eq!(filtered.line_notes(), &notes[1..2]);
        assert_eq!(filtered.tables.profile.comment.len(), 1);
    }

    #[test]
    fn a_merge_keeps_each_note_once() {
        let notes = [LineNote::unmapped("a.ts")];
        let mut merger = crate::profile::Merger::new(usize::MAX);
        for _ in 0..2 {
            merger.add(&stored(&["a.ts"], &notes), Role::Add).unwrap();
        }
        assert_eq!(merger.finish().unwrap().stored_line_notes, notes);
    }
}
