//! The binding of `./reader`: questions, filters and merging.

use std::sync::{Arc, Mutex};

use napi_derive::napi;
use serde::{Deserialize, Serialize};

use super::{Handle, Job, Output, Pending, lock, parse_json};
use crate::formats::{Opened, Origin, folded};
use crate::memory::IndexSet;
use crate::profile::{By, Merger, Model, Role, hint};
use crate::report::{self, Big, Direction, Sort};
use crate::schema::{Message, mismatch};
use crate::{Code, Error, Result, memory};

pub type Reader = Handle<Opened>;

pub fn hand_over(opened: Arc<Opened>) -> Reader {
    Handle { size: opened.model.size(), value: opened }
}

/// A reader for a model that was made from `parent`'s.
pub fn derived(parent: &Opened, model: Model, warnings: Vec<String>) -> Reader {
    let mut origin = parent.origin.clone();
    origin.warnings.extend(warnings);
    hand_over(Arc::new(Opened { model, origin }))
}

/// Each question takes the fields that `Questions` in `js/native/types.d.ts` lists for it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Query {
    sample_type: Option<String>,
    by: String,
    sort: Sort,
    limit: usize,
    name: String,
    id: u64,
    ids: Vec<u64>,
    chosen: Vec<u32>,
    candidates: Vec<String>,
    level: Option<u32>,
}

fn json(reader: &Opened, answer: impl Serialize) -> Result<Vec<u8>> {
    report::to_json(&answer, reader.model.budget())
}

fn answer(reader: &Opened, question: &str, query: &str) -> Result<Output> {
    let Query { sample_type, by, sort, limit, name, id, ids, chosen, candidates, level } = parse_json(query)?;
    let split = if question == "listing" || question == "top" && by == "line" {
        reader.model.with_lines()?
    } else {
        None
    };
    let model = split.as_ref().unwrap_or(&reader.model);
    let (tables, grouping) = (&model.tables, || By::named(&by).ok_or_else(mismatch));
    let column = || tables.column(sample_type.as_deref());
    let bytes = match question {
        "info" => json(reader, report::info(reader)),
        "sampleTypes" => json(reader, report::sample_types(tables)),
        "totals" => json(
            reader,
            Vec::from_iter((0..tables.sample_types.len()).map(|column| Big(model.total(column)))),
        ),
        "total" => json(reader, Big(model.total(column()?))),
        "whole" => json(reader, Big(model.whole(column()?))),
        "sum" => json(reader, Big(model.sum_in(&name, sample_type.as_deref())?.into())),
        "locationId" => json(reader, Big(tables.find_location_id(&name)?.into())),
        "column" => json(reader, column()?),
        "sampleCount" => json(reader, model.samples.len()),
        "stringIndex" => json(reader, tables.string_index(&name)? as usize),
        "functionNames" => json(reader, model.function_names(&ids)?),
        "warnings" => json(reader, &reader.origin.warnings),
        "frameChoices" => json(reader, model.frame_choices(grouping()?)?),
        "hint" => json(reader, hint(&name, &mut candidates.iter().map(Into::into))),
        "labelChoices" => json(reader, model.label_choices(&name)?),
        "top" => json(reader, report::top(model, column()?, &by, sort, limit)?),
        "callers" => json(reader, report::calls(model, column()?, &name, Direction::Callers, limit)?),
        "callees" => json(reader, report::calls(model, column()?, &name, Direction::Callees, limit)?),
        "peek" => json(reader, report::peek(model, column()?, grouping()?, &chosen, limit)?),
        "listing" => json(reader, report::listing(model, column()?, &chosen)?),
        "labels" => json(reader, report::labels(model, column()?, limit)?),
        "flame" => json(reader, report::flame(model)?),
        "string" => memory::copy(tables.string_at(id)?),
        "location" => tables.find_location(id)?.encode(),
        "function" => tables.find_function(id)?.encode(),
        "samples" => model.encode_samples(&mut model.samples_in(&name)?),
        "folded" => folded::write(model, column()?),
        "pprof" => model.encode(),
        _ => Err(mismatch()),
    };
    Output::compressed(bytes?, level)
}

#[napi(catch_unwind)]
pub fn ask(reader: Reader, question: String, query: String) -> napi::Result<Output> {
    Ok(answer(&reader, &question, &query)?)
}

#[napi(catch_unwind)]
pub fn ask_async(reader: Reader, question: String, query: String) -> Pending<Output> {
    Job::spawn(move || answer(&reader, &question, &query))
}

#[napi(catch_unwind)]
pub fn filter(reader: Reader, filter: String) -> napi::Result<Reader> {
    let mut filter = parse_json(&filter)?;
    let model = reader.model.filter(&mut filter)?;
    Ok(derived(&reader, model, filter.warnings))
}

/// With the inputs' warnings. Empty once it has finished or failed.
type Merging = Handle<Mutex<Option<(Merger, IndexSet<String>)>>>;

const MAX_MERGED_WARNINGS: usize = 1000;

fn take(merging: &Merging) -> Result<(Merger, IndexSet<String>)> {
    lock(merging).take().ok_or_else(|| Error::new(Code::Closed, "the merge has ended"))
}

fn add(merging: &Merging, reader: &Reader) -> Result {
    let (mut merger, mut warnings) = take(merging)?;
    warnings.extend(reader.origin.warnings.iter().take(MAX_MERGED_WARNINGS - warnings.len()).cloned());
    merger.add(&reader.model, Role::Add).map(|()| *lock(merging) = Some((merger, warnings)))
}

fn finish(merging: &Merging) -> Result<Reader> {
    let (merger, warnings) = take(merging)?;
    let origin = Origin { warnings: warnings.into_iter().collect(), ..Origin::default() };
    Ok(hand_over(Arc::new(Opened { model: merger.finish()?, origin })))
}

#[napi(catch_unwind)]
pub fn merger_new(max_memory: f64) -> Merging {
    Handle::new(Mutex::new(Some((Merger::new(max_memory as usize), IndexSet::default()))), 0)
}

#[napi(catch_unwind)]
pub fn merger_add(merging: Merging, reader: Reader) -> napi::Result<()> {
    Ok(add(&merging, &reader)?)
}

#[napi(catch_unwind)]
pub fn merger_add_async(merging: Merging, reader: Reader) -> Pending<()> {
    Job::spawn(move || add(&merging, &reader))
}

#[napi(catch_unwind)]
pub fn merger_finish(merging: Merging) -> napi::Result<Reader> {
    Ok(finish(&merging)?)
}

#[napi(catch_unwind)]
pub fn merger_finish_async(merging: Merging) -> Pending<Reader> {
    Job::spawn(move || finish(&merging))
}
