//! Says what bytes look like once they have failed to parse. `\n{` is a legal start of pprof, so this is
//! never asked first. `js/fallback/sniff.js` does the same for the JavaScript back end.

use super::decode_text;
use crate::{Code, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookalike {
    CpuProfile,
    HeapProfile,
    HeapSnapshot,
    ChromeTrace,
    Json,
    Html,
    LegacyCpu,
    LegacyText,
    Maple,
    Zip,
}

const HEAD_BYTES: usize = 1024;

const LEGACY_HEADINGS: [&str; 7] = [
    "heap profile:",
    "--- heapz",
    "--- contention",
    "--- mutex",
    "--- threadz",
    "goroutine profile:",
    "threadcreate profile:",
];

impl Lookalike {
    /// Judges by the first kilobyte.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(b"maple.profile\0") {
            return Some(Self::Maple);
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Some(Self::Zip);
        }
        if is_legacy_cpu(bytes) {
            return Some(Self::LegacyCpu);
        }
        let head = decode_text(&bytes[..bytes.len().min(HEAD_BYTES)]).ok()?;
        let text = head.trim_ascii_start();
        // A damaged protobuf message is sure to hold control characters; text is not.
        if text.bytes().any(|byte| byte < b' ' && !byte.is_ascii_whitespace()) {
            return None;
        }
        match text.bytes().next()? {
            b'{' | b'[' if text.contains("\"traceEvents\"") || text.contains("\"ph\"") => {
                Some(Self::ChromeTrace)
            }
            b'{' if text.contains("\"snapshot\"") => Some(Self::HeapSnapshot),
            b'{' if text.contains("\"head\"") => Some(Self::HeapProfile),
            b'{' if text.contains("\"nodes\"") => Some(Self::CpuProfile),
            b'{' | b'[' => Some(Self::Json),
            b'<' => Some(Self::Html),
            _ => LEGACY_HEADINGS.iter().any(|heading| text.starts_with(heading)).then_some(Self::LegacyText),
        }
    }

    /// Completes "this looks like ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::CpuProfile => "a V8 .cpuprofile (JSON); convert it with fromCpuProfile()",
            Self::HeapProfile => "a V8 .heapprofile (JSON); convert it with fromHeapProfile()",
            Self::HeapSnapshot => "a V8 heap snapshot (JSON), which is not a profile",
            Self::ChromeTrace => "a Chrome trace (JSON), which is not a profile",
            Self::Json => "JSON",
            Self::Html => "HTML, such as a server's error page",
            Self::LegacyCpu => "a legacy gperftools CPU profile; convert it with `go tool pprof -proto`",
            Self::LegacyText => "a legacy pprof text profile; convert it with `go tool pprof -proto`",
            Self::Maple => "a Maple profile; read it with MapleProfile.decode()",
            Self::Zip => "a zip archive; extract the profile first",
        }
    }
}

/// The header is the words 0, 3, 0, of either width and byte order.
fn is_legacy_cpu(bytes: &[u8]) -> bool {
    [4, 8].into_iter().any(|width| {
        let is_header =
            |three| (0..3 * width).all(|at| bytes.get(at) == Some(if at == three { &3 } else { &0 }));
        is_header(width) || is_header(2 * width - 1)
    })
}

/// Replaces a parse error with one that names the input's format, if that can be told.
pub fn explain(error: Error, bytes: &[u8]) -> Error {
    match Lookalike::detect(bytes) {
        Some(lookalike) if error.code() != Code::OutOfMemory => {
            Error::new(Code::WrongFormat, format!("not protobuf: this looks like {}", lookalike.describe()))
        }
        _ => error,
    }
}
