//! The values of chosen functions, line by line.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::rows::{chosen_groups, frame_rows};
use super::{Big, Question, Subject};
use crate::Result;
use crate::memory::{self, HashMap};
use crate::profile::{By, FrameGroups, Group, LineNote, Model};

/// The lines of the chosen functions that have a value.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListingRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    /// The functions, as positions in the answer of `frameChoices` by function.
    chosen: Vec<u32>,
}

impl Question for ListingRequest {
    const NAME: &str = "listing";
    type Answer<'a> = Listing<'a>;

    fn needs_lines(&self) -> bool {
        true
    }

    fn answer(self, subject: Subject<'_>) -> Result<Listing<'_>> {
        listing(subject.model, subject.column(&self.sample_type)?, &self.chosen)
    }
}

#[derive(Serialize, TS)]
pub struct Listing<'a> {
    definitions: Vec<ListedDefinition>,
    /// The names, files and scripts of the definitions.
    texts: Vec<Cow<'a, str>>,
    /// Why some time is not on its line.
    notes: &'a [LineNote],
}

/// One function in one place. Its texts are positions in the listing's `texts`.
#[derive(Serialize, TS)]
struct ListedDefinition {
    name: u32,
    file: u32,
    origin: DefinitionOrigin,
    flat: Big,
    cum: Big,
    /// Each line's number, flat and cumulative value.
    lines: Vec<(i64, Big, Big)>,
}

/// Where a function's source is found.
#[derive(Clone, Copy, Default, Serialize, TS)]
pub(super) struct DefinitionOrigin {
    /// The line that it starts on; 0 if unknown.
    pub line: i64,
    /// The script that it was compiled into, whose source map may hold its text.
    pub script: u32,
}

/// The origin of each group. A function with no start line is taken to start at its first sampled line.
pub(super) fn origins(model: &Model, frames: &mut FrameGroups) -> Result<Vec<DefinitionOrigin>> {
    let tables = &model.tables;
    let mut origins = memory::filled(DefinitionOrigin::default(), frames.groups.len())?;
    for (position, location) in (0..).zip(&tables.profile.location) {
        let script = frames.names.of(tables.mapping_of(location).map_or(0, |mapping| mapping.filename))?;
        for (line, &group) in location.line.iter().zip(frames.of(position)) {
            let origin = &mut origins[group as usize];
            let declared = tables.function(line.function_id).map_or(0, |function| function.start_line);
            let start = if declared > 0 { declared } else { line.line };
            if start > 0 && (origin.line == 0 || start < origin.line) {
                origin.line = start;
            }
            origin.script = origin.script.max(script);
        }
    }
    Ok(origins)
}

/// `chosen` are positions among the choices of function names.
pub fn listing<'a>(model: &'a Model, column: usize, chosen: &[u32]) -> Result<Listing<'a>> {
    let (mut frames, rows) = frame_rows(model, column, By::Definition)?;
    let (lines, line_rows) = frame_rows(model, column, By::Line)?;
    let is_chosen = chosen_groups(model, chosen, &frames)?;
    let origins = origins(model, &mut frames)?;

    let mut lines_by_definition = HashMap::<u32, Vec<_>>::default();
    let mut is_listed = memory::filled(false, line_rows.len())?;
    for location in 0..model.tables.profile.location.len() as u32 {
        for (&definition, &line) in frames.of(location).iter().zip(lines.of(location)) {
            let line = line as usize;
            let row = line_rows[line];
            if is_chosen[definition as usize] && !is_listed[line] && row.has_value() {
                is_listed[line] = true;
                let listed = lines_by_definition.entry(definition).or_default();
                memory::push(listed, (lines.groups[line].line, row.flat, row.cum))?;
            }
        }
    }

    let definitions = lines_by_definition.into_iter().map(|(definition, lines)| {
        let definition = definition as usize;
        let Group { name, file, .. } = frames.groups[definition];
        let row = rows[definition];
        ListedDefinition { name, file, origin: origins[definition], flat: row.flat, cum: row.cum, lines }
    });
    Ok(Listing {
        definitions: memory::collect(definitions)?,
        texts: memory::collect(frames.names.texts.into_iter())?,
        notes: model.line_notes(),
    })
}
