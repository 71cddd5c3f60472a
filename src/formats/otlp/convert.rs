//! Whole export requests, from profiles of any format.

use serde_json::Value;

use super::options::{FileOptions, WriteOptions};
use super::{Request, json, only_service};
use crate::Result;
use crate::formats::open::open_reporting;
use crate::formats::write::{Writer, own_options};
use crate::formats::{OpenOptions, Origin, Source};
use crate::memory::Budget;
use crate::otel::{AnyValue, KeyValue, Resource};
use crate::profile::{Model, Problems};
use crate::schema::Message;

pub(super) const WRITERS: &[Writer] = &[
    Writer {
        name: "otlp",
        extensions: &[".otlp", ".otlp.pb"],
        is_text: false,
        options: &["service"],
        write: write_file,
    },
    Writer {
        name: "otlp-json",
        extensions: &[".otlp.json"],
        is_text: true,
        options: &["service"],
        write: |model, origin, options| {
            json::from_protobuf(&write_file(model, origin, options)?, model.budget())
        },
    },
];

/// A request with one profile, as protobuf.
fn write_file(model: &Model, origin: &Origin, options: Value) -> Result<Vec<u8>> {
    let FileOptions { service } = own_options(options)?;
    let mut request = Request::new(&WriteOptions::default(), model.budget())?;
    request.add(model)?;
    if let Some(service) = service.map(Into::into).or_else(|| origin.service.clone()) {
        request.default_to_service(&service);
    }
    request.finish()
}

/// One encoded request for profiles of any format, which are opened one at a time.
pub fn convert(sources: &[&Source], input: &OpenOptions, output: &WriteOptions) -> Result<Vec<u8>> {
    let budget = || Budget::new(input.limits.max_memory);
    let mut request = Request::new(output, budget())?;
    let mut services = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let mut problems = Problems::up_to(1);
        problems.ignores_unused = true;
        let added = open_reporting(source, input, &mut problems).and_then(|opened| {
            services.push(opened.origin.service.clone());
            request.add(&opened.model)
        });
        added.map_err(|error| if sources.len() > 1 { error.within_item("source", index) } else { error })?;
    }
    if let Some(service) = only_service(&services) {
        request.default_to_service(&service);
    }
    let bytes = request.finish()?;
    if output.json { json::from_protobuf(&bytes, budget()) } else { Ok(bytes) }
}

/// One encoded request for a profile whose resource has these attributes.
pub fn request_of(
    model: &Model,
    resource: &[(String, String)],
    as_json: bool,
    max_memory: usize,
) -> Result<Vec<u8>> {
    let attribute = |(key, value): &(String, String)| KeyValue {
        key: key.clone().into(),
        value: Some(AnyValue::text(value.clone().into())),
        ..KeyValue::default()
    };
    let resource = Resource { attributes: resource.iter().map(attribute).collect(), ..Resource::default() };
    let mut request = Request::new(
        &WriteOptions { resource: resource.encode()?, ..WriteOptions::default() },
        Budget::new(max_memory),
    )?;
    request.add(model)?;
    let bytes = request.finish()?;
    if as_json { json::from_protobuf(&bytes, Budget::new(max_memory)) } else { Ok(bytes) }
}
