//! Finds the scripts whose ticks are on other lines than their functions.
//!
//! Deno runs TypeScript as JavaScript that it does not keep. It moves each function's start back to the
//! original line, and leaves the ticks on the lines of that JavaScript.

use super::CpuProfile;
use crate::memory::{HashMap, IndexSet};

/// The endings of files that must be compiled to JavaScript before they run.
const COMPILED_EXTENSIONS: [&str; 5] = [".ts", ".tsx", ".mts", ".cts", ".jsx"];

/// How the URLs of Deno's own modules start.
const DENO_SCHEME: &str = "ext:";

/// Whether a file must be compiled to JavaScript before it runs.
pub(super) fn is_compiled_language(file: &str) -> bool {
    COMPILED_EXTENSIONS.iter().any(|extension| file.ends_with(extension))
}

/// How often one script was sampled on a known line.
#[derive(Clone, Copy, Default)]
struct TickCounts {
    all: u64,
    /// Those on a line before the start of their own function.
    early: u64,
}

impl CpuProfile {
    /// The URLs of the scripts whose ticks are on lines of compiled code, as positions in `Frames::strings`.
    pub(super) fn scripts_with_unmapped_ticks(&self) -> IndexSet<u32> {
        let mut counts_by_url = HashMap::<u32, TickCounts>::default();
        for tick in self.ticks.iter().filter(|tick| tick.line > 0) {
            let frame = self.frames.list[self.tree.frames[tick.node as usize] as usize];
            let counts = counts_by_url.entry(frame.url).or_default();
            counts.all += u64::from(tick.count);
            if tick.line < frame.line {
                counts.early += u64::from(tick.count);
            }
        }

        let is_deno =
            self.frames.list.iter().any(|frame| self.frames.text(frame.url).starts_with(DENO_SCHEME));
        counts_by_url.retain(|&url, counts| {
            let url = self.frames.text(url);
            let is_compiled = is_compiled_language(url);
            // A few early ticks are usual: V8 gives a function some lines of those that it has inlined.
            let is_mostly_early = 2 * counts.early > counts.all;
            // Under Deno either sign is enough. Elsewhere it takes both.
            if is_deno { is_compiled || is_mostly_early } else { is_compiled && is_mostly_early }
        });
        counts_by_url.into_keys().collect()
    }
}
