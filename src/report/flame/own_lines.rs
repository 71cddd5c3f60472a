//! The lines whose text a page with source needs.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Result;
use crate::memory::{self, IndexMap, IndexSet};
use crate::profile::{By, FrameGroups};
use crate::report::listing::origins;
use crate::report::{Question, Subject};

/// The lines that have a value of their own, by file. The base of a difference does not count, since the text is not
/// the base's.
#[derive(Deserialize, TS)]
pub struct OwnLinesRequest {}

#[derive(Serialize, TS)]
pub struct OwnLines<'a> {
    file: Cow<'a, str>,
    /// What the file was compiled into, whose source map may hold its text.
    script: Cow<'a, str>,
    lines: Vec<i64>,
}

impl Question for OwnLinesRequest {
    const NAME: &str = "ownLines";
    type Answer<'a> = Vec<OwnLines<'a>>;

    fn needs_lines(&self) -> bool {
        true
    }

    fn answer(self, Subject { model, .. }: Subject<'_>) -> Result<Vec<OwnLines<'_>>> {
        let mut frames = FrameGroups::new(model, By::Definition)?;
        let origins = origins(model, &mut frames)?;
        let mut files = IndexMap::<u32, (u32, IndexSet<i64>)>::default();
        for sample in model.samples.iter().filter(|&sample| !model.is_base(sample)) {
            let (Some(&leaf), Some(line)) = (sample.stack.first(), model.tables.leaf_line(sample)) else {
                continue;
            };
            let definition = frames.of(leaf)[0] as usize;
            let (script, lines) = files.entry(frames.groups[definition].file).or_default();
            *script = origins[definition].script.max(*script);
            memory::intern(lines, line)?;
        }
        let text = |position: u32| frames.names.texts[position as usize].clone();
        memory::collect(files.into_iter().map(|(file, (script, lines))| OwnLines {
            file: text(file),
            script: text(script),
            lines: lines.into_iter().collect(),
        }))
    }
}
