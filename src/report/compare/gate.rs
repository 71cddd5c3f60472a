//! Decides whether the runs of a program got heavier, as a gate in CI does.

use serde::Deserialize;
use ts_rs::TS;

use super::callers::{WeightedTree, find_holders};
use super::comparison::{Caller, Comparison, Elapsed, JudgedFunction, RunCounts};
use super::pairing::{Identity, Pairing};
use super::run::{Call, Run, Side, grain};
use super::statistics::{ASSUMED_SPREAD, Estimate, Judge, mean};
use crate::memory::{self, Budget};
use crate::profile::{Model, common_factors, quote};
use crate::report::info::SampleType;
use crate::{Code, Error, Result};

/// The comment that `record --no-inlining` gives a profile.
pub const NO_INLINING: &str = "v8:no-inlining";

/// A base run that has this many times the middle run's total was disturbed, and would only hide growth.
const DISTURBED: f64 = 2.0;
/// With fewer base runs than this, a disturbed one cannot be told from the usual ones.
const LEAST_RUNS_TO_DROP_ONE: usize = 4;
/// With fewer runs on a side than this, the user is warned that their spread is a guess.
const LEAST_RUNS_FOR_SPREAD: usize = 3;

/// The settings of a comparison.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GateSettings {
    #[ts(optional)]
    pub sample_type: Option<String>,
    /// The growth that counts as a regression, as a share of the base total.
    pub fail_above: f64,
    /// Whether every run is scaled to the base's mean total, so that only shares are compared.
    pub normalize: bool,
    /// Whether the values are taken as they are, with no allowance for noise.
    pub exact: bool,
}

/// What is kept of a run. Values are in the unit of the first run, and leave out idle time.
struct Measured {
    total: f64,
    /// What one observation by the profiler is worth.
    grain: f64,
    /// In nanoseconds, idle time included. 0 if the profile does not tell.
    elapsed: f64,
    flats: Vec<(Identity, f64)>,
    tree: Vec<Call>,
}

/// A comparison in progress. It takes one run at a time, those of the next side first.
pub struct Gate {
    settings: GateSettings,
    /// The unit of the first run.
    unit: Option<String>,
    pairing: Pairing,
    /// By identity: the line with the most flat value, and that value.
    hot_lines: Vec<(i64, f64)>,
    base: Vec<Measured>,
    next: Vec<Measured>,
    /// Whether any run was recorded with inlining on.
    may_have_inlined: bool,
    budget: Budget,
}

/// A run's length in nanoseconds: the duration that it states, or else the sum of its wall time.
fn elapsed(model: &Model, column: usize) -> f64 {
    let tables = &model.tables;
    if tables.profile.duration_nanos > 0 {
        return tables.profile.duration_nanos as f64;
    }
    let kind = &tables.sample_types[column];
    match common_factors(&tables.text(kind.unit), "ns") {
        Some((nanoseconds, _)) if tables.bytes(kind.r#type) == b"wall" => {
            model.total(column) as f64 * nanoseconds as f64
        }
        _ => 0.0,
    }
}

fn is_run_by_v8(file: &str) -> bool {
    let extension = file.rsplit('.').next().unwrap_or_default();
    file.starts_with("node:") || ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"].contains(&extension)
}

impl Gate {
    pub fn new(settings: GateSettings, max_memory: usize) -> Self {
        Self {
            settings,
            unit: None,
            pairing: Pairing::new(true, max_memory),
            hot_lines: Vec::new(),
            base: Vec::new(),
            next: Vec::new(),
            may_have_inlined: false,
            budget: Budget::new(max_memory),
        }
    }

    pub fn add(&mut self, model: &Model, side: Side) -> Result {
        let tables = &model.tables;
        let column = tables.column(self.settings.sample_type.as_deref())?;
        let kind = &tables.sample_types[column];
        self.settings.sample_type.get_or_insert_with(|| tables.text(kind.r#type).into());
        let factor = self.factor_for(&tables.text(kind.unit))?;
        self.may_have_inlined |=
            !tables.profile.comment.iter().any(|&comment| tables.text(comment) == NO_INLINING);

        let busy = model.without_idle()?;
        let busy = busy.as_ref().unwrap_or(model);
        let by_line = busy.with_lines()?;
        let run = Run::of(by_line.as_ref().unwrap_or(busy), column)?;
        let identities = self.pairing.add(&run, side)?;

        self.hot_lines.resize(self.pairing.places.len(), (0, 0.0));
        let mut flats = Vec::new();
        for (function, &identity) in run.functions.iter().zip(&identities) {
            if function.flat == 0.0 {
                continue;
            }
            let (hot_line, hot_value) = &mut self.hot_lines[identity as usize];
            if side == Side::Next && function.flat.abs() > *hot_value {
                *hot_line = function.hot_line;
                *hot_value = function.flat.abs();
            }
            self.budget.push(&mut flats, (identity, factor * function.flat))?;
        }
        let mut tree = run.tree;
        self.budget.charge(size_of_val(&*tree))?;
        for call in &mut tree {
            call.function = identities[call.function as usize];
            call.flat *= factor;
        }
        let total = factor * busy.total(column) as f64;
        let grain = factor * grain(busy, column);
        let measured = Measured { total, grain, elapsed: elapsed(model, column), flats, tree };
        self.budget.push(if side == Side::Base { &mut self.base } else { &mut self.next }, measured)
    }

    /// What brings values in `unit` to the unit of the first run.
    fn factor_for(&mut self, unit: &str) -> Result<f64> {
        let first = self.unit.get_or_insert_with(|| unit.into());
        let (ours, theirs) = common_factors(unit, first).ok_or_else(|| {
            Error::new(
                Code::Incompatible,
                format!("incompatible units: {} and {}", quote(first), quote(unit)),
            )
        })?;
        Ok(ours as f64 / theirs as f64)
    }

    pub fn finish(mut self) -> Result<Comparison> {
        let mut warnings = Vec::from_iter(self.drop_disturbed_base_runs());
        let runs = RunCounts { base: self.base.len(), next: self.next.len() };
        let base_total = mean_of(&self.base, |run| run.total);
        self.ensure_both_sides_have_samples(base_total)?;
        let limit = self.settings.fail_above * base_total;

        let values = self.tabulate(base_total)?;
        let sides = || values.chunks(runs.base + runs.next).map(|row| row.split_at(runs.base));
        let grain = mean_of(&self.base, |run| self.scale(run, base_total) * run.grain);
        let judge = Judge::new(limit, grain, [runs.base, runs.next], sides().map(|(base, _)| base));
        let mut estimates = memory::collect(sides().map(|(base, next)| {
            if self.settings.exact {
                Estimate::exact(mean(base), mean(next), limit)
            } else {
                judge.estimate(base, next)
            }
        }))?;
        // The last row is the total's. Scaled runs all have the same total, so there is nothing to judge in it.
        let measured_total = estimates.pop().filter(|_| !self.settings.normalize);
        let total = measured_total.unwrap_or(Estimate::exact(base_total, base_total, limit));

        let callers = if total.regressed { self.find_callers(&estimates, limit)? } else { Vec::new() };
        let rows = self.take_rows(estimates)?;
        let regressions = || rows.iter().filter(|row| row.estimate.regressed);
        let regressed = total.regressed || regressions().next().is_some();
        if !self.settings.exact {
            let highest = rows.iter().map(|row| row.estimate.high).fold(total.high, f64::max);
            let blur = judge.sampling_margin(base_total, runs.base);
            warnings.extend(too_few_runs(runs));
            warnings.extend(too_little_to_tell(blur, (!regressed).then_some(highest), limit, base_total));
        }
        Ok(Comparison {
            may_blame_caller: self.may_have_inlined && regressions().any(|row| is_run_by_v8(&row.place.file)),
            elapsed: self.elapsed(),
            confidence: judge.confidence(),
            sample_type: SampleType {
                r#type: self.settings.sample_type.unwrap_or_default().into(),
                unit: self.unit.unwrap_or_default().into(),
            },
            runs,
            paired: self.pairing.pairs.into_iter().collect(),
            regressed,
            total,
            rows,
            callers,
            warnings,
        })
    }

    fn ensure_both_sides_have_samples(&self, base_total: f64) -> Result {
        if base_total <= 0.0 {
            let cause = "the base has no samples apart from idle time, so there is nothing to compare with";
            return Err(Error::invalid(cause));
        }
        if self.next.iter().all(|run| run.total == 0.0) {
            let cause = "the next runs have no samples apart from idle time, so there is nothing to compare";
            return Err(Error::invalid(cause));
        }
        Ok(())
    }

    /// What a run's values are multiplied by. It is 1 unless the runs are normalized.
    fn scale(&self, run: &Measured, base_total: f64) -> f64 {
        if self.settings.normalize && run.total > 0.0 { base_total / run.total } else { 1.0 }
    }

    /// A row for each function and then one for the total. Each has a value for every run, the base's first.
    fn tabulate(&mut self, base_total: f64) -> Result<Vec<f64>> {
        let function_count = self.pairing.places.len();
        let run_count = self.base.len() + self.next.len();
        self.budget.charge((function_count + 1).saturating_mul(run_count * size_of::<f64>()))?;
        let mut values = memory::filled(0.0, (function_count + 1) * run_count)?;
        for (position, run) in self.base.iter().chain(&self.next).enumerate() {
            let scale = self.scale(run, base_total);
            for &(identity, flat) in &run.flats {
                values[identity as usize * run_count + position] += scale * flat;
            }
            values[function_count * run_count + position] = scale * run.total;
        }
        Ok(values)
    }

    /// Drops the base runs that took far longer than the others, and returns a warning if there were any.
    fn drop_disturbed_base_runs(&mut self) -> Option<String> {
        let mut totals: Vec<_> = self.base.iter().map(|run| run.total).collect();
        totals.sort_by(f64::total_cmp);
        let middle = totals[totals.len() / 2];
        if totals.len() < LEAST_RUNS_TO_DROP_ONE || middle <= 0.0 || self.settings.normalize {
            return None;
        }
        self.base.retain(|run| run.total <= DISTURBED * middle);
        let dropped = totals.len() - self.base.len();
        (dropped > 0)
            .then(|| format!("left out {dropped} of the base runs, for taking over twice the usual time"))
    }

    fn elapsed(&self) -> Option<Elapsed> {
        let is_known = self.base.iter().chain(&self.next).all(|run| run.elapsed > 0.0);
        let [base, next] = [&self.base, &self.next].map(|runs| mean_of(runs, |run| run.elapsed));
        is_known.then_some(Elapsed { base, next, change: next - base })
    }

    fn find_callers(&self, estimates: &[Estimate], limit: f64) -> Result<Vec<Caller>> {
        let mut trees = Vec::new();
        for (runs, sign) in [(&self.base, -1.0), (&self.next, 1.0)] {
            trees.extend(
                runs.iter().map(|run| WeightedTree { calls: &run.tree, weight: sign / runs.len() as f64 }),
            );
        }
        let has_regressed = memory::collect(estimates.iter().map(|estimate| estimate.regressed))?;
        let callers =
            find_holders(&trees, &has_regressed, limit)?.into_iter().map(|(identity, held)| Caller {
                place: self.pairing.places[identity as usize].clone(),
                base: held.base,
                next: held.next,
                change: held.next - held.base,
            });
        Ok(callers.collect())
    }

    /// The functions that have a value on either side: regressions first, then the largest changes.
    fn take_rows(&mut self, estimates: Vec<Estimate>) -> Result<Vec<JudgedFunction>> {
        let places = std::mem::take(&mut self.pairing.places).into_iter().zip(&self.hot_lines);
        let mut rows = memory::with_capacity(estimates.len())?;
        for ((mut place, &(hot_line, _)), estimate) in places.zip(estimates) {
            if hot_line > 0 {
                place.line = hot_line;
            }
            rows.push(JudgedFunction { place, estimate });
        }
        rows.retain(|row| row.estimate.base != 0.0 || row.estimate.next != 0.0);
        rows.sort_by(|JudgedFunction { estimate: a, .. }, JudgedFunction { estimate: b, .. }| {
            let by_change = b.change.abs().total_cmp(&a.change.abs());
            b.regressed.cmp(&a.regressed).then(by_change).then(b.next.total_cmp(&a.next))
        });
        Ok(rows)
    }
}

fn mean_of(runs: &[Measured], value: impl Fn(&Measured) -> f64) -> f64 {
    runs.iter().map(value).sum::<f64>() / runs.len() as f64
}

fn too_few_runs(runs: RunCounts) -> Option<String> {
    let fewest = runs.base.min(runs.next);
    if fewest >= LEAST_RUNS_FOR_SPREAD {
        return None;
    }
    let assumed = match fewest {
        1 => format!(", so a lone run is taken to vary by {}%", 100.0 * ASSUMED_SPREAD),
        _ => String::new(),
    };
    Some(format!("too few runs to tell how much they vary{assumed}; give five a side"))
}

/// A warning if the runs could hide growth past the limit.
/// `blur` is the total's margin from sampling alone. `highest` is the greatest high end, if nothing regressed.
fn too_little_to_tell(blur: f64, highest: Option<f64>, limit: f64, base_total: f64) -> Option<String> {
    let percent = |value: f64| format!("{:.1}%", 100.0 * value / base_total);
    if blur > limit && limit > 0.0 {
        let (limit, blur) = (percent(limit), percent(blur));
        return Some(format!(
            "too few samples to tell a change of {limit}: sampling alone blurs the total by {blur}; \
             record for longer"
        ));
    }
    let growth = percent(highest.filter(|&highest| highest > limit)?);
    Some(format!(
        "too much noise to rule out growth of up to {growth}; give more runs, or use a quieter machine"
    ))
}
