//! What a profile says of itself.

use std::borrow::Cow;

use serde::Serialize;

use super::Big;
use crate::formats::{Opened, Section};
use crate::pprof::ValueType;
use crate::profile::Tables;

#[derive(Serialize)]
pub struct SampleType<'a> {
    r#type: Cow<'a, str>,
    unit: Cow<'a, str>,
}

#[derive(Serialize)]
struct Counts {
    samples: usize,
    locations: usize,
    functions: usize,
    mappings: usize,
    strings: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Info<'a> {
    format: &'static str,
    compression: Option<&'static str>,
    counts: Counts,
    time_nanos: Big,
    duration_nanos: Big,
    period_type: Option<SampleType<'a>>,
    period: Big,
    comments: Vec<Cow<'a, str>>,
    label_keys: Vec<Cow<'a, str>>,
    sections: &'a [Section],
}

fn named<'a>(tables: &'a Tables, kind: &ValueType) -> SampleType<'a> {
    SampleType { r#type: tables.text(kind.r#type), unit: tables.text(kind.unit) }
}

pub fn sample_types(tables: &Tables) -> Vec<SampleType<'_>> {
    tables.sample_types.iter().map(|kind| named(tables, kind)).collect()
}

pub fn info(Opened { model, origin }: &Opened) -> Info<'_> {
    let (tables, profile) = (&model.tables, &model.tables.profile);
    Info {
        format: origin.format,
        compression: origin.compression.map(|compression| compression.name()),
        counts: Counts {
            samples: model.samples.len(),
            locations: profile.location.len(),
            functions: profile.function.len(),
            mappings: profile.mapping.len(),
            strings: profile.string_table.len(),
        },
        time_nanos: Big(profile.time_nanos.into()),
        duration_nanos: Big(profile.duration_nanos.into()),
        period_type: profile.period_type.as_ref().map(|kind| named(tables, kind)),
        period: Big(profile.period.into()),
        comments: profile.comment.iter().map(|&comment| tables.text(comment)).collect(),
        label_keys: model.label_keys(),
        sections: &origin.sections,
    }
}
