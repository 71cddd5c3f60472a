//! The values of chosen functions, line by line.

use std::borrow::Cow;

use serde::Serialize;

use super::{Big, top};
use crate::Result;
use crate::memory::{self, HashMap};
use crate::profile::{By, FrameGroups, Group, Model};

/// Texts are positions in [`Listing::texts`].
#[derive(Serialize)]
struct Definition {
    name: u32,
    file: u32,
    origin: Origin,
    flat: Big,
    cum: Big,
    /// Each line's number, flat and cumulative value.
    lines: Vec<(i64, Big, Big)>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Origin {
    /// Where it starts; 0 if unknown.
    pub line: i64,
    /// What it was compiled into, whose source map may hold its text.
    script: u32,
}

#[derive(Serialize)]
pub struct Listing<'a> {
    definitions: Vec<Definition>,
    texts: Vec<Cow<'a, str>>,
    notes: Vec<Cow<'a, str>>,
}

/// One for each group.
pub(super) fn origins(model: &Model, frames: &mut FrameGroups) -> Result<Vec<Origin>> {
    let (tables, mut origins) = (&model.tables, memory::filled(Origin::default(), frames.groups.len())?);
    for (position, location) in (0..).zip(&tables.profile.location) {
        let script = frames.names.of(tables.mapping_of(location).map_or(0, |mapping| mapping.filename))?;
        for (line, &group) in location.line.iter().zip(frames.of(position)) {
            let origin = &mut origins[group as usize];
            let start = tables.function(line.function_id).map_or(0, |function| function.start_line);
            origin.line = [origin.line, if start > 0 { start } else { line.line }]
                .into_iter()
                .filter(|&it| it > 0)
                .min()
                .unwrap_or(0);
            origin.script = origin.script.max(script);
        }
    }
    Ok(origins)
}

/// `chosen` are positions among the choices of function names.
pub fn listing<'a>(model: &'a Model, column: usize, chosen: &[u32]) -> Result<Listing<'a>> {
    let ((mut frames, rows), (lines, line_rows)) =
        (top::frames(model, column, By::Definition)?, top::frames(model, column, By::Line)?);
    let (is_match, origins) = (top::among(model, chosen, &frames)?, origins(model, &mut frames)?);
    let mut by_definition = HashMap::<u32, Vec<_>>::default();
    let mut is_seen = memory::filled(false, line_rows.len())?;
    for location in 0..model.tables.profile.location.len() as u32 {
        for (&group, &line) in frames.of(location).iter().zip(lines.of(location)) {
            let row = line_rows[line as usize];
            if is_match[group as usize]
                && !std::mem::replace(&mut is_seen[line as usize], true)
                && (row.flat.0 != 0 || row.cum.0 != 0)
            {
                memory::push(
                    by_definition.entry(group).or_default(),
                    (lines.groups[line as usize].line, row.flat, row.cum),
                )?;
            }
        }
    }
    let definition = |(group, lines): (u32, Vec<_>)| {
        let (Group { name, file, .. }, row) = (frames.groups[group as usize], rows[group as usize]);
        Definition { name, file, origin: origins[group as usize], flat: row.flat, cum: row.cum, lines }
    };
    let definitions = memory::collect(by_definition.into_iter().map(definition))?;
    Ok(Listing {
        definitions,
        texts: memory::collect(frames.names.texts.into_iter())?,
        notes: model.line_notes(),
    })
}
