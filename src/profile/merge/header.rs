//! Merges the fields that describe a profile as a whole.

use super::columns::{Column, Columns};
use super::scale;
use crate::memory::{Budget, IndexSet};
use crate::profile::{Builder, Tables, common_factors};
use crate::{Code, Error, Result};

/// The header of the inputs so far. It holds texts, since each input has its own string indexes.
#[derive(Debug, Default)]
pub struct Header {
    /// The earliest time that is not 0.
    time_nanos: i64,
    /// The sum of the durations.
    pub duration_nanos: i64,
    period_type: Option<Column>,
    /// The longest period.
    period: i64,
    /// Every distinct comment.
    comments: IndexSet<Vec<u8>>,
    /// That of the first input that names one.
    pub default_sample_type: Vec<u8>,
    /// That of the first input that has one.
    doc_url: Vec<u8>,
    /// The first input's `drop_frames` and `keep_frames`, even if they are empty.
    frame_patterns: Option<[Vec<u8>; 2]>,
}

impl Header {
    /// Takes in the header of one input. With `allows_mixed_periods`, a period that cannot be merged is passed over
    /// rather than refused.
    pub fn add(&mut self, tables: &Tables, allows_mixed_periods: bool, budget: &mut Budget) -> Result {
        let profile = &tables.profile;
        let period_outcome = self.add_period(tables);
        if !allows_mixed_periods {
            period_outcome?;
        }
        if profile.time_nanos != 0 && (self.time_nanos == 0 || profile.time_nanos < self.time_nanos) {
            self.time_nanos = profile.time_nanos;
        }
        self.duration_nanos = self.duration_nanos.saturating_add(profile.duration_nanos);

        // Many comments may be one long string, which is then hashed only once.
        let distinct_indexes: IndexSet<i64> = profile.comment.iter().copied().collect();
        for index in distinct_indexes {
            let comment = tables.bytes(index);
            if !self.comments.contains(comment) {
                budget.intern(&mut self.comments, comment.into(), comment.len())?;
            }
        }

        let text_at = |index| tables.bytes(index).to_vec();
        if self.default_sample_type.is_empty() {
            self.default_sample_type = text_at(profile.default_sample_type);
        }
        if self.doc_url.is_empty() {
            self.doc_url = text_at(profile.doc_url);
        }
        if self.frame_patterns.is_none() {
            self.frame_patterns = Some([text_at(profile.drop_frames), text_at(profile.keep_frames)]);
        }
        Ok(())
    }

    /// Keeps the longer period, in the finer unit.
    fn add_period(&mut self, tables: &Tables) -> Result {
        let their_type = tables.profile.period_type.as_ref().map(|kind| Column::of(tables, kind));
        let (our_factor, their_factor) = match their_type {
            Some(theirs) if !theirs.name.is_empty() || !theirs.unit.is_empty() => {
                self.add_period_type(theirs)?
            }
            _ => (1, 1),
        };
        let ours = scale(self.period, our_factor)?;
        let theirs = scale(tables.profile.period, their_factor)?;
        self.period = ours.max(theirs);
        Ok(())
    }

    /// Keeps the finer unit. Returns the factors that bring our period and theirs to it.
    fn add_period_type(&mut self, theirs: Column) -> Result<(i64, i64)> {
        let ours = self.period_type.get_or_insert_with(|| theirs.clone());
        // A name and its plural are the same type.
        let is_same_type = ours.name.trim_end_matches('s') == theirs.name.trim_end_matches('s');
        let factors = common_factors(&ours.unit, &theirs.unit).filter(|_| is_same_type);
        let Some((our_factor, their_factor)) = factors else {
            let cause = format!("incompatible period types: {} and {}", ours.describe(), theirs.describe());
            return Err(Error::new(Code::Incompatible, cause));
        };
        if our_factor != 1 {
            ours.unit = theirs.unit;
        }
        Ok((our_factor, their_factor))
    }

    /// Puts the fields into the merged profile, whose sample types are `columns`.
    pub fn write(self, columns: &Columns, builder: &mut Builder) -> Result {
        builder.header.time_nanos = self.time_nanos;
        builder.header.duration_nanos = self.duration_nanos;
        builder.header.period = self.period;
        if let Some(Column { name, unit }) = self.period_type {
            builder.header.period_type = Some(builder.value_type(name, unit)?);
        }
        for comment in &self.comments {
            builder.add_comment(comment)?;
        }
        builder.header.doc_url = builder.string(self.doc_url)?;
        let [drop_frames, keep_frames] = self.frame_patterns.unwrap_or_default();
        builder.header.drop_frames = builder.string(drop_frames)?;
        builder.header.keep_frames = builder.string(keep_frames)?;
        // The merge may have dropped the default sample type.
        if columns.0.iter().any(|column| column.name.as_bytes() == self.default_sample_type) {
            builder.header.default_sample_type = builder.string(self.default_sample_type)?;
        }
        Ok(())
    }
}
