//! Says what bytes look like once they have failed to parse. `\n{` is a legal start of pprof, so this is
//! never asked first. The JavaScript back end gets the same table.

use crate::{Code, Error};

pub const HEAD_BYTES: usize = 1024;

/// A kind of file. It starts with `magic`, or else it is text that has `start` and `within`.
pub struct Lookalike {
    pub magic: &'static [u8],
    pub start: &'static str,
    pub within: &'static str,
    /// Completes "this looks like ...".
    pub what: &'static str,
}

const fn binary(magic: &'static [u8], what: &'static str) -> Lookalike {
    Lookalike { magic, start: "", within: "", what }
}

const fn text(start: &'static str, within: &'static str, what: &'static str) -> Lookalike {
    Lookalike { magic: &[], start, within, what }
}

pub const CPU_PROFILE: &str = "a V8 .cpuprofile (JSON); convert it with fromCpuProfile()";
pub const HEAP_PROFILE: &str = "a V8 .heapprofile (JSON); convert it with fromHeapProfile()";
pub const HEAP_SNAPSHOT: &str = "a V8 heap snapshot (JSON), which is not a profile";
pub const TRACE: &str = "a Chrome trace (JSON), which is not a profile";
const LEGACY_CPU: &str = "a legacy gperftools CPU profile; convert it with `go tool pprof -proto`";
const LEGACY_TEXT: &str = "a legacy pprof text profile; convert it with `go tool pprof -proto`";

/// The first that matches counts.
pub const LOOKALIKES: &[Lookalike] = &[
    binary(b"maple.profile\0", "a Maple profile; read it with MapleProfile.decode()"),
    binary(b"PK\x03\x04", "a zip archive; extract the profile first"),
    // The words 0, 3, 0, of either width and byte order.
    binary(b"\0\0\0\0\x03\0\0\0\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\x03\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0", LEGACY_CPU),
    text("{", "\"traceEvents\"", TRACE),
    text("[", "\"ph\"", TRACE),
    text("{", "\"snapshot\"", HEAP_SNAPSHOT),
    text("{", "\"head\"", HEAP_PROFILE),
    text("{", "\"nodes\"", CPU_PROFILE),
    text("{", "", "JSON"),
    text("[", "", "JSON"),
    text("<", "", "HTML, such as a server's error page"),
    text("heap profile:", "", LEGACY_TEXT),
    text("--- heapz", "", LEGACY_TEXT),
    text("--- contention", "", LEGACY_TEXT),
    text("--- mutex", "", LEGACY_TEXT),
    text("--- threadz", "", LEGACY_TEXT),
    text("goroutine profile:", "", LEGACY_TEXT),
    text("threadcreate profile:", "", LEGACY_TEXT),
];

/// The ASCII of the first kilobyte, which is the same in every text encoding. `None` if it has control
/// characters, as a damaged protobuf message is sure to.
pub fn ascii_head(bytes: &[u8]) -> Option<String> {
    let letters = bytes.iter().take(HEAD_BYTES).filter(|byte| (1..0x80).contains(*byte));
    letters.map(|&byte| (byte >= b' ' || byte.is_ascii_whitespace()).then_some(char::from(byte))).collect()
}

pub fn looks_like(bytes: &[u8]) -> Option<&'static str> {
    let head = ascii_head(bytes).unwrap_or_default();
    let matches = |kind: &&Lookalike| match kind.magic {
        [] => head.trim_ascii_start().starts_with(kind.start) && head.contains(kind.within),
        magic => bytes.starts_with(magic),
    };
    LOOKALIKES.iter().find(matches).map(|kind| kind.what)
}

/// Replaces a parse error with one that names the input's format, if that can be told.
pub fn explain(error: Error, bytes: &[u8]) -> Error {
    let what = looks_like(bytes).filter(|_| error.code() != Code::OutOfMemory);
    what.map_or(error, |what| Error::new(Code::WrongFormat, format!("not protobuf: this looks like {what}")))
}
