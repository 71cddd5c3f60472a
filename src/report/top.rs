//! The heaviest functions, lines, files, packages or label values.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Big;
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{By, FrameGroups, Group, LabelGroups, Model, Names, mask};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Flat,
    Cum,
}

/// Texts are positions in [`Ranking::texts`], since many rows may share a long one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Row {
    pub name: u32,
    /// The place of the line with the most flat value.
    pub file: u32,
    pub line: i64,
    /// How many files a function's name is found in, if that is more than one. It then has no place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<u32>,
    /// The sum over the samples that end here.
    pub flat: Big,
    /// The sum over the samples that pass through here, each counted once.
    pub cum: Big,
}

#[derive(Debug, Serialize)]
pub struct Ranking<'a> {
    /// The number of rows before the limit.
    pub count: usize,
    pub rows: Vec<Row>,
    pub texts: Vec<Cow<'a, str>>,
    /// Why some time is not on its line.
    pub notes: Vec<Cow<'a, str>>,
}

/// A sum in which a sample counts once, however often it is added.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub value: i128,
    last_sample: usize,
}

impl Sum {
    #[inline]
    pub fn add_once(&mut self, sample: usize, value: i64) {
        // No branch: with recursion it would be mispredicted half the time.
        self.value += i128::from(if self.last_sample == sample + 1 { 0 } else { value });
        self.last_sample = sample + 1;
    }
}

impl<'a> Ranking<'a> {
    /// Sorts by absolute value and then by name, and drops the rows that are all zero.
    pub(super) fn new(names: Names<'a>, mut rows: Vec<Row>, sort: Sort, limit: usize) -> Result<Self> {
        rows.retain(|row| row.flat.0 != 0 || row.cum.0 != 0);
        let weight = |row: &Row| if sort == Sort::Flat { row.flat.0.abs() } else { row.cum.0.abs() };
        let group = |&Row { name, file, line, .. }: &Row| Group { name, file, line };
        memory::ensure_room_to_sort(&rows)?;
        rows.sort_by(|a, b| weight(b).cmp(&weight(a)).then_with(|| names.compare(group(a), group(b))));
        let (count, mut used) = (rows.len(), IndexSet::default());
        rows.truncate(limit);
        for row in &mut rows {
            (row.name, row.file) =
                (memory::intern(&mut used, row.name)?, memory::intern(&mut used, row.file)?);
        }
        let texts = memory::collect(used.into_iter().map(|text| names.texts[text as usize].clone()))?;
        Ok(Self { count, rows, texts, notes: Vec::new() })
    }
}

/// `by` is a way to group frames, or else a label's key.
pub fn top<'a>(model: &'a Model, column: usize, by: &str, sort: Sort, limit: usize) -> Result<Ranking<'a>> {
    let (names, rows) = match By::named(by) {
        Some(by) => frames(model, column, by).map(|(frames, rows)| (frames.names, rows)),
        None => labels(model, column, by.strip_prefix("label:").unwrap_or(by)),
    }?;
    Ok(Ranking {
        notes: if by == "line" { model.line_notes() } else { Vec::new() },
        ..Ranking::new(names, rows, sort, limit)?
    })
}

/// One row for each group, in their order.
pub(super) fn frames(model: &Model, column: usize, by: By) -> Result<(FrameGroups<'_>, Vec<Row>)> {
    let mut frames = FrameGroups::new(model, by)?;
    let locations = &model.tables.profile.location;
    let mut cums = memory::filled(Sum::default(), frames.groups.len())?;
    let mut flats = memory::filled(0i128, locations.len())?;
    let mut is_used = memory::filled(false, locations.len())?;
    for (position, sample) in model.by_stack()?.iter().enumerate() {
        let value = sample.values[column];
        if let Some(&leaf) = sample.stack.first().filter(|_| value != 0) {
            flats[leaf as usize] += i128::from(value);
            sample.stack.iter().for_each(|&location| is_used[location as usize] = true);
            frames.visit(sample.stack, |group| cums[group as usize].add_once(position, value));
        }
    }
    let row = |(group, cum): (&Group, Sum)| Row { name: group.name, cum: Big(cum.value), ..Row::default() };
    let mut rows = memory::collect(frames.groups.iter().zip(cums).map(row))?;
    let (mut heaviest, mut files) = (memory::filled(-1, rows.len())?, IndexSet::default());
    for ((position, location), flat) in (0..).zip(locations).zip(flats).filter(|it| is_used[it.0.0 as usize])
    {
        rows[frames.of(position)[0] as usize].flat.0 += flat;
        for (at, line) in location.line.iter().enumerate() {
            let (group, weight) = (frames.of(position)[at], if at == 0 { flat.abs() } else { 0 });
            let Some(function) = model.tables.function(line.function_id) else { continue };
            let (row, file) = (&mut rows[group as usize], frames.names.of(function.filename)?);
            if by == By::Function && file != 0 {
                memory::intern(&mut files, (group, file))?;
            }
            if weight > heaviest[group as usize] {
                heaviest[group as usize] = weight;
                (row.file, row.line) =
                    (file, if line.line == 0 && by != By::Line { function.start_line } else { line.line });
            }
        }
    }
    files.iter().for_each(|&(group, _)| *rows[group as usize].files.get_or_insert(0) += 1);
    for row in &mut rows {
        *row =
            if row.files > Some(1) { Row { file: 0, line: 0, ..*row } } else { Row { files: None, ..*row } };
    }
    Ok((frames, rows))
}

/// One row for each value of a label, and `(none)` for the samples without it.
fn labels<'a>(model: &'a Model, column: usize, key: &str) -> Result<(Names<'a>, Vec<Row>)> {
    let mut groups = LabelGroups::new(model, key)?;
    let names = groups.values.iter().map(|value| value.text).chain([groups.names.add("(none)".into())?]);
    let unlabelled = groups.values.len() as u32;
    let mut sums = memory::filled(Sum::default(), groups.values.len() + 1)?;
    for (position, sample) in model.samples.iter().enumerate() {
        let mut among = groups.among(sample.labels);
        let first = among.next().unwrap_or(unlabelled);
        among.chain([first]).for_each(|group| sums[group as usize].add_once(position, sample.values[column]));
    }
    let mut rows = memory::with_capacity(sums.len())?;
    rows.extend(names.zip(sums).map(|(name, Sum { value, .. })| Row {
        name,
        flat: Big(value),
        cum: Big(value),
        ..Row::default()
    }));
    Ok((groups.names, rows))
}

/// For each group, whether its name is one of the `chosen` positions among the choices of function names.
pub(super) fn among(model: &Model, chosen: &[u32], frames: &FrameGroups) -> Result<Vec<bool>> {
    let names = FrameGroups::new(model, By::Function)?.names.texts;
    let is_chosen = mask(chosen, names.len());
    let by_name = memory::collect(
        frames.names.texts.iter().map(|text| names.get_index_of(text).is_some_and(|at| is_chosen[at])),
    )?;
    memory::collect(frames.groups.iter().map(|group| by_name[group.name as usize]))
}
