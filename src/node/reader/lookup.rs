//! Single items. Messages cross as protobuf, and ids as decimal text.

use napi_derive::napi;

use super::{Reader, json};
use crate::memory;
use crate::node::{Output, parse_json};
use crate::schema::Message;
use crate::wire::Writer;

#[napi(catch_unwind)]
pub fn reader_sample_count(reader: Reader) -> f64 {
    reader.model.sample_count() as f64
}

#[napi(catch_unwind)]
pub fn reader_string_at(reader: Reader, index: String) -> napi::Result<Output> {
    Ok(Output(memory::copy(reader.model.tables.string_at(parse_json(&index)?)?)?))
}

#[napi(catch_unwind)]
pub fn reader_string_index(reader: Reader, text: String) -> napi::Result<u32> {
    Ok(reader.model.tables.string_index(&text)?)
}

#[napi(catch_unwind)]
pub fn reader_location(reader: Reader, id: String) -> napi::Result<Output> {
    Ok(Output(reader.model.tables.find_location(parse_json(&id)?)?.encode()?))
}

#[napi(catch_unwind)]
pub fn reader_function(reader: Reader, id: String) -> napi::Result<Output> {
    Ok(Output(reader.model.tables.find_function(parse_json(&id)?)?.encode()?))
}

#[napi(catch_unwind)]
pub fn reader_location_id(reader: Reader, name: String) -> napi::Result<String> {
    Ok(reader.model.tables.find_location_id(&name)?.to_string())
}

#[napi(catch_unwind)]
pub fn reader_function_names(reader: Reader, location_ids: String) -> napi::Result<Output> {
    Ok(json(&reader, &reader.model.function_names(&parse_json::<Vec<u64>>(&location_ids)?)?)?)
}

/// A profile that holds only the samples.
#[napi(catch_unwind)]
pub fn reader_samples(reader: Reader, name: String) -> napi::Result<Output> {
    let mut writer = Writer::default();
    reader.model.write_samples(&mut reader.model.samples_in(&name)?, &mut writer)?;
    Ok(Output(writer.finish()?))
}

#[napi(catch_unwind)]
pub fn reader_column(reader: Reader, sample_type: Option<String>) -> napi::Result<u32> {
    Ok(reader.model.tables.column(sample_type.as_deref())? as u32)
}

#[napi(catch_unwind)]
pub fn reader_sum(reader: Reader, name: String, sample_type: Option<String>) -> napi::Result<String> {
    Ok(reader.model.sum_in(&name, sample_type.as_deref())?.to_string())
}
