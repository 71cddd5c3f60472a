//! The heaviest functions, lines, files, packages or label values.

use serde::Deserialize;
use ts_rs::TS;

use super::rows::{Sum, frame_rows};
use super::{Big, Question, Ranking, Row, Sort, Subject};
use crate::profile::{By, LabelGroups, Model, Names};
use crate::{Result, memory};

/// The heaviest rows.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TopRequest {
    #[ts(optional)]
    sample_type: Option<String>,
    /// What a row is: `function`, `definition`, `line`, `file`, `package`, or else a label's key.
    by: String,
    sort: Sort,
    limit: usize,
}

impl Question for TopRequest {
    const NAME: &str = "top";
    type Answer<'a> = Ranking<'a>;

    fn needs_lines(&self) -> bool {
        By::named(&self.by) == Some(By::Line)
    }

    fn answer(self, subject: Subject<'_>) -> Result<Ranking<'_>> {
        top(subject.model, subject.column(&self.sample_type)?, &self.by, self.sort, self.limit)
    }
}

/// `by` is a way to group frames, or else a label's key, with or without `label:` before it.
pub fn top<'a>(model: &'a Model, column: usize, by: &str, sort: Sort, limit: usize) -> Result<Ranking<'a>> {
    let Some(by) = By::named(by) else {
        let (names, rows) = label_rows(model, column, by.strip_prefix("label:").unwrap_or(by))?;
        return Ranking::new(names, rows, sort, limit);
    };
    let (frames, rows) = frame_rows(model, column, by)?;
    let mut ranking = Ranking::new(frames.names, rows, sort, limit)?;
    if by == By::Line {
        ranking.notes = model.line_notes();
    }
    Ok(ranking)
}

/// One row for each value of a label, and `(none)` for the samples without it.
fn label_rows<'a>(model: &'a Model, column: usize, key: &str) -> Result<(Names<'a>, Vec<Row>)> {
    let mut groups = LabelGroups::new(model, key)?;
    let none = groups.names.add("(none)".into())?;
    let unlabelled = groups.values.len() as u32;
    let mut sums = memory::filled(Sum::default(), groups.values.len() + 1)?;
    for (position, sample) in model.samples.iter().enumerate() {
        let mut values = groups.among(sample.labels);
        let first = values.next().unwrap_or(unlabelled);
        values
            .chain([first])
            .for_each(|group| sums[group as usize].add_once(position, sample.values[column]));
    }

    let names = groups.values.iter().map(|value| value.text).chain([none]);
    let mut rows = memory::with_capacity(sums.len())?;
    for (name, sum) in names.zip(sums) {
        rows.push(Row { name, flat: Big(sum.value), cum: Big(sum.value), ..Row::default() });
    }
    Ok((groups.names, rows))
}
