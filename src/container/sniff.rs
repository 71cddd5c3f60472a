//! Names the kind of file that some bytes look like, for the error when they have failed to parse. `\n{` is a legal
//! start of pprof, so this is never asked first. The JavaScript back end gets the same table.

use crate::{Code, Error};

/// How many bytes at the start of a file are looked at.
pub const HEAD_BYTES: usize = 1024;

/// A kind of file that may be given in place of a profile.
pub struct Lookalike {
    /// The bytes that it starts with. Empty if it is text, which is known by the next two fields.
    pub magic: &'static [u8],
    /// What its text starts with, after any white space.
    pub start: &'static str,
    /// What the start of its text contains. Where there are several such parts, `|` divides them.
    pub within: &'static str,
    /// Its name and what to do with it. It completes "this looks like ...".
    pub what: &'static str,
    /// Whether it is a format that the reader does not open.
    pub is_foreign: bool,
}

/// A binary file that the reader does not open.
const fn binary(magic: &'static [u8], what: &'static str) -> Lookalike {
    Lookalike { magic, start: "", within: "", what, is_foreign: true }
}

/// A text file that the reader does not open.
const fn text(start: &'static str, within: &'static str, what: &'static str) -> Lookalike {
    Lookalike { magic: &[], start, within, what, is_foreign: true }
}

/// A text file that is not protobuf, but that the reader may open.
const fn familiar(start: &'static str, within: &'static str, what: &'static str) -> Lookalike {
    Lookalike { is_foreign: false, ..text(start, within, what) }
}

pub const CPU_PROFILE: &str = "a V8 .cpuprofile (JSON); convert it with fromCpuProfile()";
pub const HEAP_PROFILE: &str = "a V8 .heapprofile (JSON); convert it with fromHeapProfile()";
pub const HEAP_SNAPSHOT: &str = "a V8 heap snapshot (JSON), which is not a profile";
const TRACE: &str = "a Chrome trace (JSON); convert it with fromCpuProfile()";
const LEGACY_CPU: &str = "a legacy gperftools CPU profile; convert it with `go tool pprof -proto`";
const LEGACY_TEXT: &str = "a legacy pprof text profile; convert it with `go tool pprof -proto`";
const LEGACY_JAVA: &str = "a legacy Java profile; convert it with `go tool pprof -proto`";
const V8_LOG: &str = "a V8 log from `node --prof`; give us the output of `node --prof-process --preprocess`";
const PREPROCESSED_LOG: &str = "a preprocessed V8 log (JSON); convert it with fromCpuProfile()";
const STACKPROF: &str = "a Ruby stackprof profile; make folded stacks with `stackprof --stackcollapse`";
pub const FIREFOX: &str = "a Firefox Profiler recording; open it in speedscope and export it from there";
const SAFARI: &str = "a Safari timeline recording; open it in speedscope and export it from there";
const CALLGRIND: &str =
    "a callgrind profile, which has no stacks; read it with KCachegrind or callgrind_annotate";

/// Every kind of file that we can name. The first that matches counts.
pub const LOOKALIKES: &[Lookalike] = &[
    binary(b"maple.profile\0", "a Maple profile; read it with MapleProfile.decode()"),
    binary(b"PK\x03\x04", "a zip archive; extract the profile first"),
    binary(b"\xfd7zXZ\0", "xz data; unpack it with `xz -d` first"),
    binary(b"BZh91AY&SY", "bzip2 data; unpack it with `bzip2 -d` first"),
    binary(b"\x02\x21\x4c\x18", "legacy LZ4 data; unpack it with `lz4 -d` first"),
    binary(b"FLR\0", "a Java Flight Recorder (JFR) recording; convert it with async-profiler's `jfrconv`"),
    binary(b"PERFILE2", "a perf.data file; give us the output of `perf script`"),
    // Ruby's Marshal, of a hash.
    binary(b"\x04\x08{", STACKPROF),
    // The words 0, 3, and 0 for C++ or 1 for Java, of either width and byte order.
    binary(b"\0\0\0\0\x03\0\0\0\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\x03\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0", LEGACY_CPU),
    binary(b"\0\0\0\0\x03\0\0\0\x01\0\0\0", LEGACY_JAVA),
    binary(b"\0\0\0\0\0\0\0\x03\0\0\0\x01", LEGACY_JAVA),
    binary(b"\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0", LEGACY_JAVA),
    binary(b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\x01", LEGACY_JAVA),
    familiar("{", "\"traceEvents\"", TRACE),
    familiar("[", "\"ph\"", TRACE),
    text("{", "\"snapshot\"", HEAP_SNAPSHOT),
    familiar("{", "\"head\"", HEAP_PROFILE),
    familiar("{", "\"nodes\"", CPU_PROFILE),
    familiar("{", "\"SHARED_LIB\"", PREPROCESSED_LOG),
    text("{", "\"recording\"", SAFARI),
    text("{", "\"stackwalk\"", FIREFOX),
    text("{", "\"breakpadId\"", FIREFOX),
    text("{", "\"preprocessedProfileVersion\"", FIREFOX),
    text("{", "\"meta\"|\"interval\"", FIREFOX),
    text("{", "\"meta\"|\"libs\"", FIREFOX),
    text("{", "\"meta\"|\"subcategories\"", FIREFOX),
    text("{", "\"mode\"|\"interval\"", STACKPROF),
    familiar("{", "", "JSON"),
    familiar("[", "", "JSON"),
    familiar("<", "", "HTML, such as a server's error page"),
    text("v8-version,", "", V8_LOG),
    text("shared-library,", "", V8_LOG),
    text("code-creation,", "", V8_LOG),
    text("# callgrind format", "", CALLGRIND),
    text("events: ", "", CALLGRIND),
    text("", "\nevents: ", CALLGRIND),
    text("--- ", "format = java", LEGACY_JAVA),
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
fn ascii_head(bytes: &[u8]) -> Option<String> {
    let letters = bytes.iter().take(HEAD_BYTES).filter(|byte| (1..0x80).contains(*byte));
    letters.map(|&byte| (byte >= b' ' || byte.is_ascii_whitespace()).then_some(char::from(byte))).collect()
}

impl Lookalike {
    /// `head` is the [`ascii_head`] of `bytes`.
    fn matches(&self, bytes: &[u8], head: &str) -> bool {
        if !self.magic.is_empty() {
            return bytes.starts_with(self.magic);
        }
        head.trim_ascii_start().starts_with(self.start)
            && self.within.split('|').all(|part| head.contains(part))
    }
}

pub fn lookalike(bytes: &[u8]) -> Option<&'static Lookalike> {
    let head = ascii_head(bytes).unwrap_or_default();
    LOOKALIKES.iter().find(|kind| kind.matches(bytes, &head))
}

pub fn looks_like(bytes: &[u8]) -> Option<&'static str> {
    lookalike(bytes).map(|kind| kind.what)
}

/// Replaces a parse error with one that names the input's format, if that can be told.
pub fn explain(error: Error, bytes: &[u8]) -> Error {
    match looks_like(bytes) {
        Some(what) if error.code() != Code::OutOfMemory => {
            Error::new(Code::WrongFormat, format!("not protobuf: this looks like {what}"))
        }
        _ => error,
    }
}
