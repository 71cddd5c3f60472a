//! The binding of opening and validating, and of reading source code for a listing.

use napi_derive::napi;

use super::Output;
use super::error::Fault;
use super::reader::{self, Reader};
use super::source::entry;
use crate::Result;
use crate::formats::{self, OpenOptions, Source, v8};
use crate::json::to_json;
use crate::memory::{Budget, DEFAULT_MAX_MEMORY};

fn open_reader(sources: &[&Source], options: &OpenOptions) -> Result<Reader> {
    formats::open(sources[0], options).map(reader::hand_over)
}

fn find_problems(sources: &[&Source], options: &OpenOptions) -> Result<Output> {
    let problems = formats::validate(sources[0], options)?;
    let faults = Vec::from_iter(problems.iter().map(Fault::from));
    to_json(&faults, Budget::new(DEFAULT_MAX_MEMORY)).map(Output)
}

fn read_excerpts(_: &[&Source], request: &v8::ExcerptRequest) -> Result<Output> {
    to_json(&v8::excerpts(request)?, Budget::new(DEFAULT_MAX_MEMORY)).map(Output)
}

entry!(open_reader -> Reader, open, open_async);
entry!(find_problems -> Output, validate, validate_async);
entry!(read_excerpts -> Output, excerpts, excerpts_async);
