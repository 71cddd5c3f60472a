//! A period for every profile. Pyroscope names a profile after its period type, and refuses one that has no
//! such type or a period of 0.

use crate::pprof::ValueType;
use crate::profile::{Model, Tables};

/// The period type and the period to write. They are the profile's own, and what it lacks is worked out from
/// its samples. `None` if it has neither a period type nor a sample type.
pub fn period_of(model: &Model) -> Option<(&ValueType, i64)> {
    let tables = &*model.tables;
    let own_type = tables.profile.period_type.as_ref().filter(|kind| !tables.bytes(kind.r#type).is_empty());
    let default_type = tables.default_sample_type().map(|column| &tables.sample_types[column]);
    let kind = own_type.or(default_type)?;
    if tables.profile.period > 0 {
        return Some((kind, tables.profile.period));
    }
    if let Some(mean) = mean_per_sample(model, kind) {
        return Some((kind, mean));
    }
    // Pyroscope multiplies counts of samples by a period of CPU time, so a made-up one would give wrong times.
    let is_multiplied = spelling(tables, kind) == (b"cpu", b"nanoseconds");
    let kind = if is_multiplied { default_type.unwrap_or(kind) } else { kind };
    Some((kind, 1))
}

/// The texts of a type and of its unit.
fn spelling<'a>(tables: &'a Tables, kind: &ValueType) -> (&'a [u8], &'a [u8]) {
    (tables.bytes(kind.r#type), tables.bytes(kind.unit))
}

/// How much of `kind` one sample stands for, if the profile has both that and a count of its samples.
fn mean_per_sample(model: &Model, kind: &ValueType) -> Option<i64> {
    let tables = &*model.tables;
    let types = || tables.sample_types.iter().map(|kind| spelling(tables, kind));
    let measured = types().position(|other| other == spelling(tables, kind))?;
    let counted = types().position(|other| matches!(other, (b"samples" | b"sample", b"count")))?;
    // Without signs, so that the two sides of a difference do not cancel.
    let total = |column: usize| -> u128 {
        model.samples.iter().map(|sample| u128::from(sample.values[column].unsigned_abs())).sum()
    };
    let mean = total(measured).checked_div(total(counted))?;
    i64::try_from(mean).ok().filter(|&mean| mean > 0)
}
