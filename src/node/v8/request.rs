//! The arguments that every function of `./v8` takes.

use std::borrow::Cow;
use std::path::Path;

use serde::Deserialize;

use crate::node::parse_json;
use crate::v8::{Document, Measured, Metrics, Sources};
use crate::{Result, container, memory};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub sources: Sources,
    pub heap_limit: f64,
    max_bytes: usize,
    source_path: Option<String>,
    metrics_path: Option<String>,
    begin_time_ns: Option<i64>,
    allow_partial_metrics: bool,
}

pub struct Inputs<'a> {
    pub request: Request,
    source: Cow<'a, [u8]>,
    metrics: Option<Cow<'a, [u8]>>,
    /// With these, `source` is the JSON half of a tape.
    words: Option<Cow<'a, [i32]>>,
}

impl<'a> Inputs<'a> {
    pub fn borrow(
        request: &str,
        source: &'a [u8],
        metrics: Option<&'a [u8]>,
        words: Option<&'a [i32]>,
    ) -> Result<Self> {
        Ok(Self {
            request: parse_json(request)?,
            source: source.into(),
            metrics: metrics.map(Cow::from),
            words: words.map(Cow::from),
        })
    }

    pub fn copy(request: &str, source: &[u8], metrics: Option<&[u8]>, words: Option<&[i32]>) -> Result<Self> {
        let words = words.map(memory::copy).transpose()?.map(Cow::from);
        let metrics = metrics.map(memory::copy).transpose()?.map(Cow::from);
        Ok(Self { request: parse_json(request)?, source: memory::copy(source)?.into(), metrics, words })
    }

    fn parse<T>(&self, path: Option<&str>, bytes: &[u8], parse: fn(&[u8]) -> Result<T>) -> Result<T> {
        let max_bytes = self.request.max_bytes;
        let file = path.map(|path| container::read_file(Path::new(path), max_bytes)).transpose()?;
        parse(&container::unpack(file.as_deref().unwrap_or(bytes), max_bytes)?)
    }

    pub fn document(&self) -> Result<Document> {
        match &self.words {
            Some(words) => Document::from_tape(&self.source, words),
            None => self.parse(self.request.source_path.as_deref(), &self.source, Document::parse),
        }
    }

    pub fn measured(&self) -> Result<Option<Measured>> {
        let Request { metrics_path, begin_time_ns, allow_partial_metrics, .. } = &self.request;
        let Some(bytes) = &self.metrics else { return Ok(None) };
        let metrics = self.parse(metrics_path.as_deref(), bytes, Metrics::parse)?;
        Ok(Some(Measured { metrics, begin_time_ns: *begin_time_ns, allow_partial: *allow_partial_metrics }))
    }
}
