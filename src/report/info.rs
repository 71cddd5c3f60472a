//! What a profile says of itself.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Big, Question, Subject};
use crate::Result;
use crate::pprof::ValueType;
use crate::profile::Tables;

/// What each of a sample's values measures.
#[derive(Deserialize, TS)]
pub struct SampleTypesRequest {}

impl Question for SampleTypesRequest {
    const NAME: &str = "sampleTypes";
    type Answer<'a> = Vec<SampleType<'a>>;

    fn answer(self, subject: Subject<'_>) -> Result<Vec<SampleType<'_>>> {
        let tables = &subject.model.tables;
        Ok(tables.sample_types.iter().map(|kind| SampleType::of(kind, tables)).collect())
    }
}

/// What was skipped or assumed while the profile was read.
#[derive(Deserialize, TS)]
pub struct WarningsRequest {}

impl Question for WarningsRequest {
    const NAME: &str = "warnings";
    type Answer<'a> = &'a [String];

    fn answer(self, subject: Subject<'_>) -> Result<&'_ [String]> {
        Ok(&subject.origin.warnings)
    }
}

/// The profile's format, header and sizes.
#[derive(Deserialize, TS)]
pub struct InfoRequest {}

impl Question for InfoRequest {
    const NAME: &str = "info";
    type Answer<'a> = Info<'a>;

    fn answer(self, subject: Subject<'_>) -> Result<Info<'_>> {
        Ok(info(subject))
    }
}

#[derive(Serialize, TS)]
pub struct SampleType<'a> {
    pub r#type: Cow<'a, str>,
    pub unit: Cow<'a, str>,
}

impl<'a> SampleType<'a> {
    fn of(kind: &ValueType, tables: &'a Tables) -> Self {
        Self { r#type: tables.text(kind.r#type), unit: tables.text(kind.unit) }
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Info<'a> {
    format: &'static str,
    compression: Option<&'static str>,
    counts: TableSizes,
    time_nanos: Big,
    duration_nanos: Big,
    period_type: Option<SampleType<'a>>,
    period: Big,
    comments: Vec<Cow<'a, str>>,
    label_keys: Vec<Cow<'a, str>>,
    /// The parts of a file that has several.
    sections: Vec<SectionSize<'a>>,
}

#[derive(Serialize, TS)]
struct TableSizes {
    samples: usize,
    locations: usize,
    functions: usize,
    mappings: usize,
    strings: usize,
}

#[derive(Serialize, TS)]
struct SectionSize<'a> {
    name: &'a str,
    entries: usize,
}

fn info(Subject { model, origin }: Subject<'_>) -> Info<'_> {
    let tables = &model.tables;
    let profile = &tables.profile;
    let sections = origin.sections.iter();
    Info {
        format: origin.format,
        compression: origin.compression.map(|compression| compression.name()),
        counts: TableSizes {
            samples: model.samples.len(),
            locations: profile.location.len(),
            functions: profile.function.len(),
            mappings: profile.mapping.len(),
            strings: profile.string_table.len(),
        },
        time_nanos: Big(profile.time_nanos.into()),
        duration_nanos: Big(profile.duration_nanos.into()),
        period_type: profile.period_type.as_ref().map(|kind| SampleType::of(kind, tables)),
        period: Big(profile.period.into()),
        comments: profile.comment.iter().map(|&comment| tables.text(comment)).collect(),
        label_keys: model.label_keys(),
        sections: sections
            .map(|section| SectionSize { name: &section.name, entries: section.entries })
            .collect(),
    }
}
