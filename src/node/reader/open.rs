//! Opening, validating and saving.

use std::borrow::Cow;
use std::path::Path;

use napi::Either;
use napi_derive::napi;

use super::{Reader, hold};
use crate::formats::{self, OpenOptions};
use crate::memory::{Budget, DEFAULT_MAX_MEMORY};
use crate::node::{Job, Output, Pending, parse_json};
use crate::{Code, Result, container, memory};

/// A path, or the contents of a file.
enum Input<'a> {
    Path(String),
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Input<'a> {
    fn new(input: Either<String, &'a [u8]>) -> Self {
        match input {
            Either::A(path) => Self::Path(path),
            Either::B(bytes) => Self::Bytes(bytes.into()),
        }
    }

    /// A copy, since the caller may transfer its buffer while a task runs.
    fn snapshot(self) -> Result<Input<'static>> {
        Ok(match self {
            Self::Path(path) => Input::Path(path),
            Self::Bytes(bytes) => Input::Bytes(memory::copy(&bytes)?.into()),
        })
    }

    fn read(self, options: &OpenOptions) -> Result<Cow<'a, [u8]>> {
        match self {
            Self::Path(path) => container::read_file(Path::new(&path), options.max_bytes).map(Cow::Owned),
            Self::Bytes(bytes) => Ok(bytes),
        }
    }

    fn open(self, options: &str) -> Result<Reader> {
        let options = &parse_json(options)?;
        formats::open(&self.read(options)?, options).map(hold)
    }

    /// A list of `[code, message, path, offset]`.
    fn validate(self, options: &str) -> Result<Output> {
        let options = &parse_json(options)?;
        let problems =
            self.read(options).map_or_else(|error| vec![error], |bytes| formats::validate(&bytes, options));
        if let Some(error) = problems.last().filter(|error| error.code() == Code::Undecided) {
            return Err(error.clone());
        }
        let rows = problems
            .iter()
            .map(|error| (error.code().name(), error.to_string(), error.path(), error.offset()));
        formats::to_json(&rows.collect::<Vec<_>>(), Budget::new(DEFAULT_MAX_MEMORY)).map(Output)
    }
}

/// `options` is `OpenOptions` as JSON.
#[napi(catch_unwind)]
pub fn reader_open(input: Either<String, &[u8]>, options: String) -> napi::Result<Reader> {
    Ok(Input::new(input).open(&options)?)
}

#[napi(catch_unwind)]
pub fn reader_open_async(input: Either<String, &[u8]>, options: String) -> napi::Result<Pending<Reader>> {
    let input = Input::new(input).snapshot()?;
    Ok(Job::spawn(move || input.open(&options)))
}

#[napi(catch_unwind)]
pub fn reader_validate(input: Either<String, &[u8]>, options: String) -> napi::Result<Output> {
    Ok(Input::new(input).validate(&options)?)
}

#[napi(catch_unwind)]
pub fn reader_validate_async(input: Either<String, &[u8]>, options: String) -> napi::Result<Pending<Output>> {
    let input = Input::new(input).snapshot()?;
    Ok(Job::spawn(move || input.validate(&options)))
}

/// A second handle to the same profile, which outlives the first.
#[napi(catch_unwind)]
pub fn reader_share(reader: Reader) -> Reader {
    reader
}

#[napi(catch_unwind)]
pub fn reader_encode(reader: Reader, gzip_level: Option<u32>) -> napi::Result<Output> {
    Ok(Output::compressed(reader.model.encode()?, gzip_level)?)
}

#[napi(catch_unwind)]
pub fn reader_encode_async(reader: Reader, gzip_level: Option<u32>) -> Pending<Output> {
    Job::spawn(move || Output::compressed(reader.model.encode()?, gzip_level))
}

#[napi(catch_unwind)]
pub fn read_file(path: String, max_bytes: f64) -> napi::Result<Output> {
    Ok(Output(container::read_file(Path::new(&path), max_bytes as usize)?))
}

#[napi(catch_unwind)]
pub fn read_file_async(path: String, max_bytes: f64) -> Pending<Output> {
    Job::spawn(move || container::read_file(Path::new(&path), max_bytes as usize).map(Output))
}
