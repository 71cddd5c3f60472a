//! Whether runs of a program got heavier, beyond their noise.

mod identity;
mod statistics;

use serde::{Deserialize, Serialize};

use self::identity::{Identities, Place};
use self::statistics::{ASSUMED_SPREAD, Estimate, Side};
use super::top;
use crate::profile::{By, Model, common_factors, quote};
use crate::{Code, Error, Result, memory};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// How many of the runs, from the first, are the base.
    pub base_runs: usize,
    pub sample_type: Option<String>,
    /// A share of the base total.
    pub fail_above: f64,
    pub normalize: bool,
}

/// V8's name for time in which nothing ran, and dd-trace's.
const IDLE: [&str; 2] = ["(idle)", "Idle"];

/// Values are in the unit of the first run.
struct Run {
    total: f64,
    /// What one observation by the profiler is worth.
    grain: f64,
    /// By identity.
    flats: Vec<(u32, f64)>,
}

/// Takes one run at a time.
#[derive(Default)]
pub struct Runs {
    settings: Settings,
    unit: String,
    identities: Identities,
    runs: Vec<Run>,
}

#[derive(Serialize)]
struct Row {
    place: Place,
    estimate: Estimate,
}

#[derive(Serialize)]
pub struct Comparison {
    r#type: String,
    unit: String,
    total: Estimate,
    rows: Vec<Row>,
    warnings: Vec<String>,
}

/// From a count of samples if there is one, or else from the period, or else from the number of records.
fn grain(model: &Model, column: usize) -> f64 {
    let (tables, whole) = (&model.tables, model.whole(column) as f64);
    let unit = tables.text(tables.sample_types[column].unit);
    let size_of = |other: &str| common_factors(other, &unit).map(|(other, ours)| other as f64 / ours as f64);
    let count = ["samples", "sample"]
        .iter()
        .find_map(|name| tables.column(Some(name)).ok())
        .filter(|&at| at != column);
    let by_count = count.map(|at| whole / (model.whole(at) as f64).max(1.0));
    let period = tables.profile.period_type.as_ref().filter(|_| tables.profile.period > 0);
    let by_period =
        period.and_then(|kind| Some(tables.profile.period as f64 * size_of(&tables.text(kind.unit))?));
    by_count.or(by_period).or(size_of("count")).unwrap_or(whole / model.samples.len().max(1) as f64)
}

impl Runs {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub fn add(&mut self, whole: &Model) -> Result {
        let split = whole.with_lines()?;
        let (model, tables) = (split.as_ref().unwrap_or(whole), &whole.tables);
        let column = tables.column(self.settings.sample_type.as_deref())?;
        let [name, unit] =
            [tables.sample_types[column].r#type, tables.sample_types[column].unit].map(|it| tables.text(it));
        if self.runs.is_empty() {
            (self.settings.sample_type, self.unit) = (Some(name.to_string()), unit.to_string());
        }
        let incompatible = || {
            Error::new(
                Code::Incompatible,
                format!("incompatible units: {} and {}", quote(&self.unit), quote(&unit)),
            )
        };
        let factor = common_factors(&unit, &self.unit)
            .map(|(ours, first)| ours as f64 / first as f64)
            .ok_or_else(incompatible)?;
        let (frames, rows) = top::frames(model, column, By::Definition)?;
        let text = |name| frames.names.get(name);
        self.identities.begin_run(&mut rows.iter().filter(|row| row.cum.0 != 0).map(|row| text(row.file)));
        let mut run = Run {
            total: factor * model.total(column) as f64,
            grain: factor * grain(whole, column),
            flats: Vec::new(),
        };
        for row in rows.iter().filter(|row| row.flat.0 != 0) {
            let flat = factor * row.flat.0 as f64;
            if row.file == 0 && IDLE.contains(&text(row.name)) {
                run.total -= flat;
                continue;
            }
            let is_next = self.runs.len() >= self.settings.base_runs;
            memory::push(
                &mut run.flats,
                (self.identities.add(text(row.name), text(row.file), row.line, is_next, flat)?, flat),
            )?;
        }
        memory::push(&mut self.runs, run)
    }

    pub fn finish(self) -> Result<Comparison> {
        let Self { settings, unit, identities, runs } = self;
        let counts = [settings.base_runs, runs.len() - settings.base_runs];
        let base_total = runs[..counts[0]].iter().map(|run| run.total).sum::<f64>() / counts[0] as f64;
        if base_total <= 0.0 {
            return Err(Error::invalid(
                "the base has no samples apart from idle time, so there is nothing to compare with",
            ));
        } else if runs[counts[0]..].iter().all(|run| run.total == 0.0) {
            return Err(Error::invalid(
                "the next runs have no samples apart from idle time, so there is nothing to compare",
            ));
        }
        let (places, positions) = identities.finish()?;
        let (mut totals, mut grains) = ([Side::default(); 2], [0.0; 2]);
        let (mut sides, mut sums) =
            (memory::filled([Side::default(); 2], places.len())?, memory::filled(0.0, places.len())?);
        for (at, run) in runs.iter().enumerate() {
            let (side, scale) = (
                usize::from(at >= counts[0]),
                if settings.normalize && run.total > 0.0 { base_total / run.total } else { 1.0 },
            );
            totals[side].add(scale * run.total);
            grains[side] += scale * run.grain / counts[side] as f64;
            let rows =
                run.flats.iter().map(|&(identity, flat)| (positions[identity as usize] as usize, flat));
            rows.clone().for_each(|(row, flat)| sums[row] += scale * flat);
            rows.for_each(|(row, _)| sides[row][side].add(std::mem::take(&mut sums[row])));
        }
        let limit = settings.fail_above * base_total;
        let estimate = |sides| Estimate::of(sides, counts, grains, limit);
        let total = if settings.normalize { Estimate::unchanged(base_total) } else { estimate(totals) };
        let rows = memory::collect(
            places.into_iter().zip(sides).map(|(place, sides)| Row { place, estimate: estimate(sides) }),
        )?;

        let mut warnings = Vec::new();
        let percent = |value: f64| format!("{:.1}%", 100.0 * value / base_total);
        if counts.iter().any(|&count| count < 3) {
            let assumed = if counts.contains(&1) {
                format!(", so a lone run is taken to vary by {}%", 100.0 * ASSUMED_SPREAD)
            } else {
                String::new()
            };
            warnings.push(format!("too few runs to tell how much they vary{assumed}; give five a side"));
        }
        let blur = statistics::sampling_margin(base_total, counts, grains);
        let all = || rows.iter().map(|row| &row.estimate).chain([&total]);
        if blur > limit && limit > 0.0 {
            warnings.push(format!("too few samples to tell a change of {}: sampling alone blurs the total by {}; record for longer", percent(limit), percent(blur)));
        } else if !all().any(|it| it.regressed)
            && let Some(high) = all().map(|it| it.high).reduce(f64::max).filter(|&high| high > limit)
        {
            warnings.push(format!(
                "too much noise to rule out growth of up to {}; give more runs, or use a quieter machine",
                percent(high)
            ));
        }
        Ok(Comparison { r#type: settings.sample_type.unwrap_or_default(), unit, total, rows, warnings })
    }
}
