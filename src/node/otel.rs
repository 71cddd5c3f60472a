//! The binding of `./otel`'s conversions.

use napi::bindgen_prelude::Uint8ArraySlice;
use napi_derive::napi;

use super::{Job, Output, Pending, parse_json};
use crate::otel::{self, InstrumentationScope, Options, Request, Resource};
use crate::schema::Message;
use crate::{Result, memory};

fn new_request(options: Options, resource: &[u8], scope: &[u8]) -> Result<Request> {
    let mut request = Request::new(options);
    request.resource = Resource::decode(resource)?;
    request.scope = InstrumentationScope::decode(scope)?;
    Ok(request)
}

fn fill(mut request: Request, sources: &[&[u8]], options: Options) -> Result<Output> {
    for (index, source) in sources.iter().enumerate() {
        let added = options.read_pprof(source).and_then(|profile| request.add(&profile));
        added.map_err(|error| if sources.len() > 1 { error.within_item("source", index) } else { error })?;
    }
    request.finish().map(Output)
}

#[napi(catch_unwind)]
pub fn otel_from_pprof(
    sources: Vec<Uint8ArraySlice>,
    resource: &[u8],
    scope: &[u8],
    options: String,
) -> napi::Result<Output> {
    let options = parse_json(&options)?;
    let sources: Vec<&[u8]> = sources.iter().map(|source| &source[..]).collect();
    Ok(fill(new_request(options, resource, scope)?, &sources, options)?)
}

#[napi(catch_unwind)]
pub fn otel_from_pprof_async(
    sources: Vec<Uint8ArraySlice>,
    resource: &[u8],
    scope: &[u8],
    options: String,
) -> napi::Result<Pending<Output>> {
    let options = parse_json(&options)?;
    let request = new_request(options, resource, scope)?;
    let sources = sources.iter().map(|source| memory::copy(source)).collect::<Result<Vec<_>>>()?;
    Ok(Job::spawn(move || fill(request, &sources.iter().map(Vec::as_slice).collect::<Vec<_>>(), options)))
}

fn split(bytes: &[u8], options: Options) -> Result<Vec<Output>> {
    otel::to_pprof(&options.read_otlp(bytes)?, options)?
        .into_iter()
        .map(|profile| profile.encode().map(Output))
        .collect()
}

#[napi(catch_unwind)]
pub fn otel_to_pprof(bytes: &[u8], options: String) -> napi::Result<Vec<Output>> {
    Ok(split(bytes, parse_json(&options)?)?)
}

#[napi(catch_unwind)]
pub fn otel_to_pprof_async(bytes: &[u8], options: String) -> napi::Result<Pending<Vec<Output>>> {
    let (bytes, options) = (memory::copy(bytes)?, parse_json(&options)?);
    Ok(Job::spawn(move || split(&bytes, options)))
}
