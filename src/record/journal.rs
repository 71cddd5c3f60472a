//! The file that one thread writes while it is recorded: one [`Entry`] a line, as JSON.
//!
//! A journal lasts only as long as its recording, so its form may change freely. Its times are in microseconds on the
//! system's monotonic clock, which all processes share.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Error, Result};

pub(super) const EXTENSION: &str = "journal";

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    /// The first entry.
    Start(Owner),
    /// What the thread's call tree has gained. Its positions go on from those of the earlier entries.
    Calls {
        functions: Vec<Function>,
        nodes: Vec<(u32, u32)>,
    },
    Time(Stretch),
    /// The nodes whose value has changed, and their bytes now.
    Heap {
        value: HeapValue,
        changes: Vec<(u32, i64)>,
    },
    /// Why the thread is recorded no further.
    Failure(String),
    /// The last entry, unless the thread was killed.
    End,
}

/// Whose journal it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(rename = "JournalOwner")]
pub struct Owner {
    pub pid: u32,
    /// Node's number for the thread. The main thread is 0.
    pub thread: u32,
    /// The name of the process's main script.
    pub script: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Function {
    pub name: String,
    pub url: String,
    pub has_script: bool,
    /// Its line and column.
    pub start: (u32, u32),
}

/// The samples of one piece. The times in its lists count from `from`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Stretch {
    pub from: i64,
    /// When sampling ended. From then to `until`, the next piece was being started.
    pub ending: i64,
    pub until: i64,
    /// Each sample's node, its start, and how many of the sampler's ticks it stands for.
    pub samples: Vec<(u32, i64, i64)>,
    /// A node, a line of its script, and how often it was sampled there.
    pub ticks: Vec<(u32, u32, u32)>,
    /// Times at which the event loop was seen to turn, in order.
    pub turns: Vec<i64>,
    /// When the direct recorder was at work in an interrupt, which V8 books to the function that was interrupted.
    pub interrupts: Vec<(i64, i64)>,
}

/// What is counted of the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HeapValue {
    /// All that was allocated.
    Allocated,
    /// What is still alive.
    InUse,
}

/// A journal as it was at one time. Its thread may still be writing.
pub(super) struct Journal {
    path: PathBuf,
    length: u64,
}

impl Journal {
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let list = || -> io::Result<Vec<Self>> {
            let mut journals = Vec::new();
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                if path.extension().is_some_and(|extension| extension == EXTENSION) {
                    // On Windows, only an open file tells its present length.
                    journals.push(Self { length: File::open(&path)?.metadata()?.len(), path });
                }
            }
            Ok(journals)
        };
        list().map_err(|error| failed("read", folder, &error))
    }

    /// Visits the entries in order. A last line that was cut short is left out.
    pub fn each_entry(&self, mut visit: impl FnMut(Entry) -> Result) -> Result {
        let unreadable = |error| failed("read", &self.path, &error);
        let mut reader = BufReader::new(File::open(&self.path).map_err(unreadable)?.take(self.length));
        let mut line = Vec::new();
        loop {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(unreadable)?;
            if !line.ends_with(b"\n") {
                return Ok(());
            }
            visit(serde_json::from_slice(&line).map_err(|error| self.damaged(&error.to_string()))?)?;
        }
    }

    pub fn damaged(&self, cause: &str) -> Error {
        Error::new(Code::Malformed, format!("{} is damaged: {cause}", self.path.display()))
    }

    fn has_ended(&self) -> bool {
        const LAST_LINE: &[u8] = b"\n\"End\"\n";
        let read_tail = || -> io::Result<[u8; LAST_LINE.len()]> {
            let (mut file, mut tail) = (File::open(&self.path)?, [0; LAST_LINE.len()]);
            file.seek(SeekFrom::End(-(tail.len() as i64)))?;
            file.read_exact(&mut tail).map(|()| tail)
        };
        read_tail().is_ok_and(|tail| tail == LAST_LINE)
    }
}

/// Whether every journal in the folder has ended.
pub fn is_settled(folder: &Path) -> Result<bool> {
    Ok(Journal::all_in(folder)?.iter().all(Journal::has_ended))
}

pub(super) fn failed(verb: &str, path: &Path, error: &io::Error) -> Error {
    Error::new(Code::Io, format!("cannot {verb} {}: {error}", path.display()))
}
