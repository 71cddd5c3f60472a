//! Single items of a profile's tables, found by id or by name.

use std::borrow::Cow;

use serde::Deserialize;
use ts_rs::TS;

use super::{Big, Binary, Question, Subject};
use crate::schema::Message;
use crate::{Result, memory};

/// The position of a sample type among a sample's values. Without a name, that of the default one.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ColumnRequest {
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for ColumnRequest {
    const NAME: &str = "column";
    type Answer<'a> = usize;

    fn answer(self, subject: Subject<'_>) -> Result<usize> {
        subject.column(&self.sample_type)
    }
}

/// The bytes of one entry of the string table.
#[derive(Deserialize, TS)]
pub struct StringRequest {
    #[ts(type = "bigint")]
    index: u64,
}

impl Question for StringRequest {
    const NAME: &str = "string";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        memory::copy(subject.model.tables.string_at(self.index)?).map(Binary)
    }
}

/// The lowest index of the string table that holds this text.
#[derive(Deserialize, TS)]
pub struct StringIndexRequest {
    text: String,
}

impl Question for StringIndexRequest {
    const NAME: &str = "stringIndex";
    type Answer<'a> = u32;

    fn answer(self, subject: Subject<'_>) -> Result<u32> {
        subject.model.tables.string_index(&self.text)
    }
}

/// One encoded `Location`.
#[derive(Deserialize, TS)]
pub struct LocationRequest {
    #[ts(type = "bigint")]
    id: u64,
}

impl Question for LocationRequest {
    const NAME: &str = "location";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        subject.model.tables.find_location(self.id)?.encode().map(Binary)
    }
}

/// One encoded `Function`.
#[derive(Deserialize, TS)]
pub struct FunctionRequest {
    #[ts(type = "bigint")]
    id: u64,
}

impl Question for FunctionRequest {
    const NAME: &str = "function";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        subject.model.tables.find_function(self.id)?.encode().map(Binary)
    }
}

/// The id of the first location with a line in the last function of this name.
#[derive(Deserialize, TS)]
pub struct LocationIdRequest {
    name: String,
}

impl Question for LocationIdRequest {
    const NAME: &str = "locationId";
    type Answer<'a> = Big;

    fn answer(self, subject: Subject<'_>) -> Result<Big> {
        Ok(Big(subject.model.tables.find_location_id(&self.name)?.into()))
    }
}

/// The names of the functions in a stack: leaf first, inlined ones included.
#[derive(Deserialize, TS)]
pub struct FunctionNamesRequest {
    #[serde(rename = "locationIds")]
    #[ts(type = "Array<bigint>")]
    location_ids: Vec<u64>,
}

impl Question for FunctionNamesRequest {
    const NAME: &str = "functionNames";
    type Answer<'a> = Vec<Cow<'a, str>>;

    fn answer(self, subject: Subject<'_>) -> Result<Vec<Cow<'_, str>>> {
        subject.model.function_names(&self.location_ids)
    }
}

/// An encoded `Profile` that holds only the samples whose innermost function has this name.
#[derive(Deserialize, TS)]
pub struct SamplesRequest {
    name: String,
}

impl Question for SamplesRequest {
    const NAME: &str = "samples";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        let mut positions = subject.model.samples_in(&self.name)?;
        subject.model.encode_samples(&mut positions).map(Binary)
    }
}
