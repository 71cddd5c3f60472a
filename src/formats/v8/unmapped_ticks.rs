//! Finds the scripts whose ticks are on other lines than their functions.
//!
//! Deno runs TypeScript as JavaScript that it does not keep. It moves each function's start back to the
//! original line, and leaves the ticks on the lines of that JavaScript.

use super::CpuProfile;
use crate::memory::{HashMap, IndexSet};

const COMPILED_EXTENSIONS: [&str; 5] = [".ts", ".tsx", ".mts", ".cts", ".jsx"];

/// How the URLs of Deno's own modules start.
const DENO_SCHEME: &str = "ext:";

impl CpuProfile {
    /// Their URLs, as positions in `Frames::strings`.
    pub(super) fn scripts_with_unmapped_ticks(&self) -> IndexSet<u32> {
        // For each script, its ticks before their function's start and its ticks in all.
        let mut counts = HashMap::<u32, (u64, u64)>::default();
        for tick in self.ticks.iter().filter(|tick| tick.line > 0) {
            let frame = self.frames.list[self.tree.frames[tick.node as usize] as usize];
            let (early, all) = counts.entry(frame.url).or_default();
            *all += u64::from(tick.count);
            if tick.line < frame.line {
                *early += u64::from(tick.count);
            }
        }
        let is_deno =
            self.frames.list.iter().any(|frame| self.frames.text(frame.url).starts_with(DENO_SCHEME));
        let is_unmapped = |url: u32, (early, all): (u64, u64)| {
            let is_compiled =
                COMPILED_EXTENSIONS.iter().any(|ending| self.frames.text(url).ends_with(ending));
            // A few early ticks are usual: V8 gives a function some lines of those that it has inlined.
            let is_mostly_early = 2 * early > all;
            if is_deno { is_compiled || is_mostly_early } else { is_compiled && is_mostly_early }
        };
        counts.into_iter().filter(|&(url, count)| is_unmapped(url, count)).map(|(url, _)| url).collect()
    }
}
