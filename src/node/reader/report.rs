//! Answers that read every sample. A `column` is one that `reader_column` returned.

use napi_derive::napi;

use super::{Reader, hold, json};
use crate::Result;
use crate::analysis::{By, Direction, Row, Sort};
use crate::formats::{Opened, flame, folded};
use crate::node::{Job, Output, Pending, parse_json};

/// A list of `[type, unit]`.
#[napi(catch_unwind)]
pub fn reader_sample_types(reader: Reader) -> napi::Result<Output> {
    let tables = &reader.model.tables;
    let types = tables.sample_types.iter().map(|kind| [tables.text(kind.r#type), tables.text(kind.unit)]);
    Ok(json(&reader, &types.collect::<Vec<_>>())?)
}

/// In the order that `js/reader/reports.js` unpacks.
#[napi(catch_unwind)]
pub fn reader_info(reader: Reader) -> napi::Result<Output> {
    let Opened { model, origin } = &*reader;
    let (tables, profile) = (&model.tables, &model.tables.profile);
    let counts = [
        model.sample_count(),
        profile.location.len(),
        profile.function.len(),
        profile.mapping.len(),
        profile.string_table.len(),
    ];
    let info = (
        origin.format,
        origin.compression.map(|compression| compression.name()),
        &origin.sections,
        counts,
        [profile.time_nanos, profile.duration_nanos, profile.period].map(|number| number.to_string()),
        profile.period_type.as_ref().map(|kind| [tables.text(kind.r#type), tables.text(kind.unit)]),
        profile.comment.iter().map(|&comment| tables.text(comment)).collect::<Vec<_>>(),
        model.label_keys(),
    );
    Ok(json(&reader, &info)?)
}

#[napi(catch_unwind)]
pub fn reader_total(reader: Reader, column: u32) -> String {
    reader.model.total(column as usize).to_string()
}

#[napi(catch_unwind)]
pub fn reader_whole(reader: Reader, column: u32) -> String {
    reader.model.whole(column as usize).to_string()
}

/// `[number of rows before the limit, rows]`. A row is `[name, flat, cum, file, line]`.
fn table(reader: &Opened, rows: &[Row], limit: f64) -> Result<Output> {
    let shown = rows
        .iter()
        .take(limit as usize)
        .map(|Row { name, flat, cum, source }| (name, flat.to_string(), cum.to_string(), source.0, source.1));
    json(reader, &(rows.len(), shown.collect::<Vec<_>>()))
}

fn top(reader: &Opened, column: u32, by: &str, by_cum: bool, limit: f64) -> Result<Output> {
    let (model, column) = (&reader.model, column as usize);
    let sort = if by_cum { Sort::Cum } else { Sort::Flat };
    let rows = match by {
        "function" => model.top(column, By::Function, sort),
        "line" => model.top(column, By::Line, sort),
        "file" => model.top(column, By::File, sort),
        "package" => model.top(column, By::Package, sort),
        key => model.top_labels(column, key.strip_prefix("label:").unwrap_or(key)),
    }?;
    table(reader, &rows, limit)
}

#[napi(catch_unwind)]
pub fn reader_top(reader: Reader, column: u32, by: String, by_cum: bool, limit: f64) -> napi::Result<Output> {
    Ok(top(&reader, column, &by, by_cum, limit)?)
}

#[napi(catch_unwind)]
pub fn reader_top_async(
    reader: Reader,
    column: u32,
    by: String,
    by_cum: bool,
    limit: f64,
) -> Pending<Output> {
    Job::spawn(move || top(&reader, column, &by, by_cum, limit))
}

#[napi(catch_unwind)]
pub fn reader_calls(
    reader: Reader,
    column: u32,
    name: String,
    callers: bool,
    limit: f64,
) -> napi::Result<Output> {
    let direction = if callers { Direction::Callers } else { Direction::Callees };
    Ok(table(&reader, &reader.model.calls(&name, direction, column as usize)?, limit)?)
}

#[napi(catch_unwind)]
pub fn reader_folded(reader: Reader, column: u32) -> napi::Result<Output> {
    Ok(Output(folded::write(&reader.model, column as usize)?))
}

#[napi(catch_unwind)]
pub fn reader_folded_async(reader: Reader, column: u32) -> Pending<Output> {
    Job::spawn(move || folded::write(&reader.model, column as usize).map(Output))
}

#[napi(catch_unwind)]
pub fn reader_flame_async(reader: Reader) -> Pending<Output> {
    Job::spawn(move || flame::write(&reader.model).map(Output))
}

#[napi(catch_unwind)]
pub fn reader_filter_choices(reader: Reader, label: Option<String>) -> napi::Result<Output> {
    Ok(json(&reader, &reader.model.filter_choices(label.as_deref())?)?)
}

/// `filter` is a `Filter` as JSON.
#[napi(catch_unwind)]
pub fn reader_filter(reader: Reader, filter: String) -> napi::Result<Reader> {
    let model = reader.model.filter(&parse_json(&filter)?)?;
    Ok(hold(Opened { model, origin: reader.origin.clone() }))
}
