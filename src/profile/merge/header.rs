//! The fields of a merged profile that describe it as a whole.

use super::columns::{Column, Columns};
use super::scale;
use crate::memory::{Budget, IndexSet};
use crate::profile::Builder;
use crate::profile::Tables;
use crate::profile::units::common_factors;
use crate::{Code, Error, Result};

#[derive(Debug, Default)]
pub struct Header {
    /// The earliest.
    time_nanos: i64,
    /// The sum.
    pub duration_nanos: i64,
    period_type: Option<Column>,
    /// The longest.
    period: i64,
    comments: IndexSet<Vec<u8>>,
    // For these, the first that is given.
    pub default_sample_type: Vec<u8>,
    doc_url: Vec<u8>,
    frame_patterns: Option<[Vec<u8>; 2]>,
}

impl Header {
    /// With `mixed`, a period of another type is passed over rather than refused.
    pub fn add(&mut self, tables: &Tables, mixed: bool, budget: &mut Budget) -> Result {
        let profile = &tables.profile;
        self.add_period(tables).or_else(|error| if mixed { Ok(()) } else { Err(error) })?;
        if profile.time_nanos != 0 && (self.time_nanos == 0 || profile.time_nanos < self.time_nanos) {
            self.time_nanos = profile.time_nanos;
        }
        self.duration_nanos = self.duration_nanos.saturating_add(profile.duration_nanos);
        for comment in profile.comment.iter().collect::<IndexSet<_>>().into_iter().map(|at| tables.bytes(*at))
        {
            if !self.comments.contains(comment) {
                budget.intern(&mut self.comments, comment.into(), comment.len())?;
            }
        }
        for (field, index) in [
            (&mut self.default_sample_type, profile.default_sample_type),
            (&mut self.doc_url, profile.doc_url),
        ] {
            if field.is_empty() {
                *field = tables.bytes(index).into();
            }
        }
        let patterns = [profile.drop_frames, profile.keep_frames];
        self.frame_patterns.get_or_insert_with(|| patterns.map(|index| tables.bytes(index).into()));
        Ok(())
    }

    fn add_period(&mut self, tables: &Tables) -> Result {
        let theirs = tables.profile.period_type.as_ref().map(|kind| Column::of(tables, kind));
        let mut factors = (1, 1);
        if let Some(theirs) = theirs.filter(|kind| !kind.name.is_empty() || !kind.unit.is_empty()) {
            let ours = self.period_type.get_or_insert_with(|| theirs.clone());
            let is_same_kind = ours.name.trim_end_matches('s') == theirs.name.trim_end_matches('s');
            factors = common_factors(&ours.unit, &theirs.unit).filter(|_| is_same_kind).ok_or_else(|| {
                let (ours, theirs) = (ours.describe(), theirs.describe());
                Error::new(Code::Incompatible, format!("incompatible period types: {ours} and {theirs}"))
            })?;
            if factors.0 != 1 {
                ours.unit = theirs.unit;
            }
        }
        self.period = scale(self.period, factors.0)?.max(scale(tables.profile.period, factors.1)?);
        Ok(())
    }

    pub fn write(self, columns: &Columns, builder: &mut Builder) -> Result {
        builder.header.time_nanos = self.time_nanos;
        builder.header.duration_nanos = self.duration_nanos;
        builder.header.period = self.period;
        builder.header.period_type =
            self.period_type.map(|kind| builder.value_type(kind.name, kind.unit)).transpose()?;
        self.comments.iter().try_for_each(|comment| builder.add_comment(comment))?;
        builder.header.doc_url = builder.string(self.doc_url)?;
        let [drop_frames, keep_frames] = self.frame_patterns.unwrap_or_default();
        builder.header.drop_frames = builder.string(drop_frames)?;
        builder.header.keep_frames = builder.string(keep_frames)?;
        if columns.0.iter().any(|column| column.name.as_bytes() == self.default_sample_type) {
            builder.header.default_sample_type = builder.string(self.default_sample_type)?;
        }
        Ok(())
    }
}
