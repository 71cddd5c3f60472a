//! Brings one profile to the totals of another, as Go's `-normalize` does.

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
