//! Scales a profile's values: to the totals of another, as Go's `-normalize` does, or to the mean of its runs.

use super::samples::overflowed;
use super::{Model, common_factors, quote};
use crate::Result;
use crate::memory::HashMap;
use crate::pprof::ValueType;

impl Model {
    /// Each sample is rounded, as in Go. The texts say where that left a total more than 1% off.
    pub fn normalized(&self, base: &Self) -> Result<(Self, Vec<String>)> {
        let (tables, mut warnings) = (&self.tables, Vec::new());
        let name = |(column, kind): (usize, &ValueType)| (base.tables.bytes(kind.r#type), column);
        let columns: HashMap<_, _> = base.tables.sample_types.iter().enumerate().rev().map(name).collect();
        let ratio = |(column, kind): (usize, &ValueType)| {
            let other = *columns.get(tables.bytes(kind.r#type))?;
            let (ours, theirs) = common_factors(
                &tables.text(kind.unit),
                &base.tables.text(base.tables.sample_types[other].unit),
            )?;
            let (total, target) =
                (self.total(column) as f64, base.total(other) as f64 * theirs as f64 / ours as f64);
            Some(if total == 0.0 { 0.0 } else { target / total })
        };
        let ratios =
            Vec::from_iter(tables.sample_types.iter().enumerate().map(|kind| ratio(kind).unwrap_or(1.0)));
        let (mut scaled, budget) = (self.copy()?, &mut self.budget());
        scaled.timeline.clear();
        for store in [&mut scaled.samples, &mut scaled.ticks] {
            store.convert(ratios.len(), budget, &|values, result| {
                for (&value, &ratio) in values.iter().zip(&ratios) {
                    let product = (value as f64 * ratio).round();
                    let fitting = (product.abs() < i64::MAX as f64).then_some(product as i64);
                    result.push(if ratio == 1.0 { value } else { fitting.ok_or_else(overflowed)? });
                }
                Ok(())
            })?;
        }
        for (column, kind) in tables.sample_types.iter().enumerate() {
            let target = self.total(column) as f64 * ratios[column];
            let miss = 100.0 * (scaled.total(column) as f64 / target - 1.0);
            if miss.abs() > 1.0 {
                let name = quote(&tables.text(kind.r#type));
                warnings.push(format!("the values of {name} are too small to normalize: rounding them moved its total by {miss:+.0}%"));
            }
        }
        Ok((scaled, warnings))
    }
}

impl Model {
    /// The mean of the `runs` that this model is the sum of. Counts get a finer unit, and what rounding takes
    /// from one sample goes to the next, so totals stay right.
    pub fn mean_of(&self, runs: u32) -> Result<Self> {
        let mut mean = self.copy()?;
        mean.timeline.clear();
        let tables = mean.tables_mut()?;
        tables.profile.duration_nanos /= i64::from(runs);
        let mut factors = Vec::new();
        for column in 0..tables.sample_types.len() {
            let is_count = tables.bytes(tables.sample_types[column].unit) == b"count";
            if is_count {
                tables.sample_types[column].unit = tables.append("millicount");
            }
            factors.push(if is_count { 1000 } else { 1 });
        }
        for store in [&mut mean.samples, &mut mean.ticks] {
            let mut remainders = vec![0i128; factors.len()];
            let mut means = crate::memory::with_capacity(store.len() * factors.len())?;
            for sample in store.iter() {
                for ((&value, factor), remainder) in sample.values.iter().zip(&factors).zip(&mut remainders) {
                    let sum = i128::from(value) * factor + *remainder;
                    *remainder = sum % i128::from(runs);
                    means.push(i64::try_from(sum / i128::from(runs)).map_err(|_| overflowed())?);
                }
            }
            store.set_values(means);
        }
        Ok(mean)
    }
}
