//! The binding of `ProfileReader`: a profile that stays in Rust, and takes questions and filters.

mod merge;

use std::sync::Arc;

use napi_derive::napi;

use super::{Handle, Job, Output, Pending, parse_json};
use crate::formats::Opened;
use crate::profile::Model;
use crate::report;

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

#[napi(catch_unwind)]
pub fn ask(reader: Reader, question: String, request: String) -> napi::Result<Output> {
    Ok(Output(report::ask(&reader, &question, &request)?))
}

#[napi(catch_unwind)]
pub fn ask_async(reader: Reader, question: String, request: String) -> Pending<Output> {
    Job::spawn(move || report::ask(&reader, &question, &request).map(Output))
}

#[napi(catch_unwind)]
pub fn filter(reader: Reader, filter: String) -> napi::Result<Reader> {
    let mut filter = parse_json(&filter)?;
    let model = reader.model.filter(&mut filter)?;
    Ok(derived(&reader, model, filter.warnings))
}
