//! Adds profiles up, or subtracts one from another, as Go's pprof does.

mod columns;
mod header;
mod translate;

use self::columns::{Arrangement, Columns};
use self::header::Header;
use self::translate::{Binaries, Translator};
use super::totals::{BASE_KEY, BASE_TEXT};
use super::values::{has_value, overflowed};
use super::{Builder, LineShare, Model, Tables};
use crate::{Code, Error, Result, memory};

/// What a merge does with one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Add,
    /// Subtract it, as Go's `-base` does.
    Subtract,
    /// Subtract it, as Go's `-diff_base` does: its samples get a label, so they stay apart from those that were added.
    SubtractMarked,
}

/// Sums up profiles, which it takes one at a time. After an error it holds part of one, and must be dropped.
#[derive(Debug)]
pub struct Merger {
    keeps_all_types: bool,
    /// The sample types of the sums so far. `None` before the first input.
    columns: Option<Columns>,
    header: Header,
    /// When the earliest input began.
    start: Option<i64>,
    /// Holds the sums so far, and the tables that they use.
    builder: Builder,
    binaries: Binaries,
}

/// The most sample types that [`Merger::keeping_all_types`] gathers.
const MAX_GATHERED_TYPES: usize = 256;

fn scale(value: i64, factor: i64) -> Result<i64> {
    value.checked_mul(factor).ok_or_else(overflowed)
}

impl Merger {
    /// A merger whose result has the sample types that all the inputs share.
    pub fn new(max_memory: usize) -> Self {
        Self {
            keeps_all_types: false,
            columns: None,
            header: Header::default(),
            start: None,
            builder: Builder::new(max_memory),
            binaries: Binaries::default(),
        }
    }

    /// A merger whose result has the sample types of every input, with zeros where an input lacks one.
    pub fn keeping_all_types(max_memory: usize) -> Self {
        Self { keeps_all_types: true, ..Self::new(max_memory) }
    }

    pub fn add(&mut self, model: &Model, role: Role) -> Result {
        let mut arrangement = self.align_columns(&model.tables)?;
        if role != Role::Add {
            arrangement.negate();
        }
        self.header.add(&model.tables, self.keeps_all_types, &mut self.builder.budget)?;
        self.start = self.start.into_iter().chain(model.start()?).min();

        let new_positions = self.add_samples(model, role, &arrangement)?;
        self.add_line_shares(model, &new_positions, &arrangement)?;
        self.add_tracks(model, &new_positions, &arrangement)
    }

    /// Brings the sums so far to the sample types and units that suit the next input too. Returns the arrangement
    /// that brings that input's values to them.
    fn align_columns(&mut self, next: &Tables) -> Result<Arrangement> {
        let next = Columns::of(next);
        let columns = self.columns.get_or_insert_with(|| next.clone());
        let plan = columns.combine(&next, self.keeps_all_types)?;
        let width = plan.columns.0.len();
        let Builder { samples, line_shares, timeline, budget, .. } = &mut self.builder;
        if self.keeps_all_types {
            // Every input costs as much as all the types so far, however small it is itself.
            if width > MAX_GATHERED_TYPES {
                let cause = format!("the profiles have more than {MAX_GATHERED_TYPES} sample types together");
                return Err(Error::new(Code::TooLarge, cause));
            }
            budget.charge(plan.columns.size())?;
        }
        if !plan.for_sums.changes_nothing(columns.0.len()) {
            let rearrange = |values: &[i64], result: &mut Vec<i64>| plan.for_sums.apply(values, result);
            samples.convert(width, budget, &rearrange)?;
            line_shares.convert(width, budget, &rearrange)?;
            for track in timeline {
                plan.for_sums.apply_to_track(track)?;
            }
        }
        *columns = plan.columns;
        Ok(plan.for_next)
    }

    /// Returns the position of the sum that each sample went into. A sample whose values are all zero goes into none.
    fn add_samples(
        &mut self,
        model: &Model,
        role: Role,
        arrangement: &Arrangement,
    ) -> Result<Vec<Option<u32>>> {
        let base_mark = match role {
            Role::SubtractMarked => Some(self.builder.label(BASE_KEY, BASE_TEXT)?),
            Role::Add | Role::Subtract => None,
        };
        let mut translator = Translator::new(&model.tables, &mut self.builder, &mut self.binaries)?;
        let mut new_positions = memory::filled(None, model.samples.len())?;
        let mut stack = Vec::new();
        let mut values = Vec::new();
        let mut labels = Vec::new();
        for (sample, new_position) in model.samples.iter().zip(&mut new_positions) {
            values.clear();
            arrangement.apply(sample.values, &mut values)?;
            if has_value(&values) {
                translator.stack(sample.stack, &mut stack)?;
                translator.labels(sample.labels, base_mark.as_ref(), &mut labels)?;
                *new_position = Some(translator.into.add_up(&stack, &values, &labels)?);
            }
        }
        Ok(new_positions)
    }

    fn add_line_shares(
        &mut self,
        model: &Model,
        new_positions: &[Option<u32>],
        arrangement: &Arrangement,
    ) -> Result {
        let Builder { line_shares, line_notes, budget, .. } = &mut self.builder;
        line_notes.extend(model.pending_line_notes.iter().cloned());
        let mut values = Vec::new();
        for share in model.line_shares.iter() {
            let Some(sample) = new_positions[share.sample as usize] else { continue };
            values.clear();
            arrangement.apply(share.values, &mut values)?;
            line_shares.add_up(LineShare { sample, line: share.line, values: &values }, budget)?;
        }
        Ok(())
    }

    fn add_tracks(
        &mut self,
        model: &Model,
        new_positions: &[Option<u32>],
        arrangement: &Arrangement,
    ) -> Result {
        for track in &model.timeline {
            let mut track = track.moved(new_positions);
            arrangement.apply_to_track(&mut track)?;
            self.builder.budget.charge(track.size())?;
            self.builder.timeline.push(track);
        }
        Ok(())
    }

    /// Replaces the sum of the durations so far. Inputs that are parts of one recording do not add up in time.
    pub fn set_duration(&mut self, nanoseconds: i64) {
        self.header.duration_nanos = nanoseconds;
    }

    /// Makes this the default sample type, unless an input has named one already.
    pub fn prefer_sample_type(&mut self, name: &[u8]) {
        if self.header.default_sample_type.is_empty() {
            self.header.default_sample_type = name.into();
        }
    }

    pub fn finish(mut self) -> Result<Model> {
        let Some(columns) = self.columns else {
            return Err(Error::new(Code::InvalidArgument, "no profiles to merge"));
        };
        for column in &columns.0 {
            self.builder.add_sample_type(&column.name, &column.unit)?;
        }
        self.header.write(&columns, &mut self.builder)?;
        let mut model = self.builder.finish()?;
        model.known_start = self.start;
        without_zero_sums(model)
    }
}

/// Drops the samples that have cancelled out. One stays if time has moved between its lines.
fn without_zero_sums(model: Model) -> Result<Model> {
    let mut is_kept = memory::collect(model.samples.iter().map(|sample| has_value(sample.values)))?;
    for share in model.line_shares.iter().filter(|share| has_value(share.values)) {
        is_kept[share.sample as usize] = true;
    }
    if is_kept.contains(&false) { model.select(&|position, _| is_kept[position]) } else { Ok(model) }
}
