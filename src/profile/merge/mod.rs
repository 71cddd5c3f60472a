//! Adds profiles up, or subtracts one from another, as Go's pprof does.

mod columns;
mod header;
mod translate;

use self::columns::{Columns, Source};
use self::header::Header;
use self::translate::{Binaries, Translator};
use super::model::BASE_LABEL;
use super::samples::{Overflow, overflowed};
use super::{Builder, Model, Sample, Tables, Track, Weight};
use crate::{Code, Error, Result, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Add,
    /// Go's `-base`.
    Subtract,
    /// Go's `-diff_base`: the samples get a label, so they stay apart from those that were added.
    SubtractMarked,
}

/// Takes one profile at a time. After an error it holds part of one, and must be dropped.
#[derive(Debug)]
pub struct Merger {
    keeps_all_types: bool,
    columns: Option<Columns>,
    header: Header,
    /// When the earliest input began.
    start: Option<i64>,
    builder: Builder,
    binaries: Binaries,
}

/// The most sample types that [`Merger::keeping_all_types`] gathers.
const MAX_GATHERED_TYPES: usize = 256;

fn scale(value: i64, factor: i64) -> Result<i64> {
    value.checked_mul(factor).ok_or_else(overflowed)
}

/// Appends the values that `sources` pick.
#[inline]
fn arrange(sources: &[Source], values: &[i64], result: &mut Vec<i64>) -> Result {
    for source in sources {
        result.push(source.map_or(Ok(0), |(at, factor)| scale(values[at], factor))?);
    }
    Ok(())
}

fn arrange_weights(sources: &[Source], track: &mut Track) -> Result {
    let weight = |source: &Source| {
        let (Weight { each, per_amount }, factor) =
            source.map_or(Default::default(), |(at, factor)| (track.weights[at], factor));
        Ok(Weight { each: scale(each, factor)?, per_amount: scale(per_amount, factor)? })
    };
    track.weights = sources.iter().map(weight).collect::<Result<_>>()?;
    Ok(())
}

impl Merger {
    /// The result has the sample types that all the inputs share.
    pub fn new(max_memory: usize) -> Self {
        let (columns, header, binaries) = Default::default();
        Self {
            keeps_all_types: false,
            columns,
            header,
            start: None,
            builder: Builder::new(max_memory),
            binaries,
        }
    }

    /// The result has the sample types of every input, with zeros where an input lacks one.
    pub fn keeping_all_types(max_memory: usize) -> Self {
        Self { keeps_all_types: true, ..Self::new(max_memory) }
    }

    pub fn add(&mut self, model: &Model, role: Role) -> Result {
        let mut sources = self.align(&model.tables)?;
        self.header.add(&model.tables, self.keeps_all_types, &mut self.builder.budget)?;
        self.start = self.start.into_iter().chain(model.start()?).min();
        sources.iter_mut().flatten().filter(|_| role != Role::Add).for_each(|(_, factor)| *factor *= -1);
        let mark = (role == Role::SubtractMarked)
            .then(|| self.builder.label(BASE_LABEL.0, BASE_LABEL.1))
            .transpose()?;
        let mut translator = Translator::new(&model.tables, &mut self.builder, &mut self.binaries)?;
        let (mut stack, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        let mut positions = memory::filled(None, model.samples.len())?;
        for (sample, position) in model.samples.iter().zip(&mut positions) {
            values.clear();
            arrange(&sources, sample.values, &mut values)?;
            if values.iter().any(|&value| value != 0) {
                translator.stack(sample.stack, &mut stack)?;
                translator.labels(sample.labels, mark.as_ref(), &mut labels)?;
                *position = Some(translator.into.add_up(&stack, &values, &labels)?);
            }
        }
        let Builder { ticks, tick_notes, timeline, budget, .. } = &mut self.builder;
        tick_notes.extend(model.tick_notes.iter().cloned());
        for tick in model.ticks.iter() {
            let Some(position) = positions[tick.stack[0] as usize] else { continue };
            values.clear();
            arrange(&sources, tick.values, &mut values)?;
            ticks.add_up(
                Sample { stack: &[position, tick.stack[1]], values: &values, labels: &[] },
                Overflow::Refuse,
                budget,
            )?;
        }
        for mut track in model.timeline.iter().map(|track| track.moved(&positions)) {
            arrange_weights(&sources, &mut track)?;
            budget.charge(track.size())?;
            timeline.push(track);
        }
        Ok(())
    }

    /// Brings the sums so far to the sample types and units that suit the next input too.
    /// Returns where that input has each of them.
    fn align(&mut self, next: &Tables) -> Result<Vec<Source>> {
        let next = Columns::of(next);
        let columns = self.columns.get_or_insert_with(|| next.clone());
        let plan = columns.combine(&next, self.keeps_all_types)?;
        let (Builder { samples, ticks, timeline, budget, .. }, width) = (&mut self.builder, plan.kept.len());
        if self.keeps_all_types {
            // Every input now costs as much as all the types so far, however small it is itself.
            if width > MAX_GATHERED_TYPES {
                let cause = format!("the profiles have more than {MAX_GATHERED_TYPES} sample types together");
                return Err(Error::new(Code::TooLarge, cause));
            }
            budget.charge(
                plan.columns.0.iter().map(|kind| size_of_val(kind) + kind.name.len() + kind.unit.len()).sum(),
            )?;
        }
        if !plan.kept.iter().copied().eq((0..columns.0.len()).map(|at| Some((at, 1)))) {
            for store in [samples, ticks] {
                store.convert(width, budget, &|values, result| arrange(&plan.kept, values, result))?;
            }
            timeline.iter_mut().try_for_each(|track| arrange_weights(&plan.kept, track))?;
        }
        *columns = plan.columns;
        Ok(plan.taken)
    }

    /// For inputs that are parts of one recording, whose durations do not add up.
    pub fn set_duration(&mut self, nanoseconds: i64) {
        self.header.duration_nanos = nanoseconds;
    }

    /// It counts if no input has named one yet.
    pub fn prefer_sample_type(&mut self, name: &[u8]) {
        if self.header.default_sample_type.is_empty() {
            self.header.default_sample_type = name.into();
        }
    }

    pub fn finish(mut self) -> Result<Model> {
        let columns =
            self.columns.ok_or_else(|| Error::new(Code::InvalidArgument, "no profiles to merge"))?;
        columns.0.iter().try_for_each(|column| self.builder.add_sample_type(&column.name, &column.unit))?;
        self.header.write(&columns, &mut self.builder)?;
        let mut model = self.builder.finish()?;
        model.known_start = self.start;
        let has_value = |sample: Sample| sample.values.iter().any(|&value| value != 0);
        let mut is_kept = memory::collect(model.samples.iter().map(has_value))?;
        // A sum of zero still counts where time has moved between its lines.
        model
            .ticks
            .iter()
            .filter(|tick| has_value(*tick))
            .for_each(|tick| is_kept[tick.stack[0] as usize] = true);
        if is_kept.contains(&false) { model.select(&|position, _| is_kept[position]) } else { Ok(model) }
    }
}
