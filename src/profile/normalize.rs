//! Scales a profile's values to the totals of another, as Go's `-normalize` does.

use super::values::overflowed;
use super::{Model, common_factors, quote};
use crate::Result;
use crate::memory::HashMap;

/// How far rounding may move a total, in percent, before there is a warning.
const TOLERATED_PERCENT: f64 = 1.0;

impl Model {
    /// This model with the totals of `base`, and no timeline. Idle time counts towards neither's totals.
    ///
    /// Each sample is rounded, as in Go. The warnings name the sample types whose total is then more than 1% off.
    pub fn normalized(&self, base: &Self) -> Result<(Self, Vec<String>)> {
        let ratios = self.ratios_to(base)?;
        let scale_row = |values: &[i64], result: &mut Vec<i64>| {
            for (&value, &ratio) in values.iter().zip(&ratios) {
                result.push(scale(value, ratio)?);
            }
            Ok(())
        };
        let mut scaled = self.copy()?;
        let budget = &mut self.budget();
        scaled.timeline.clear();
        scaled.samples.convert(ratios.len(), budget, &scale_row)?;
        scaled.line_shares.convert(ratios.len(), budget, &scale_row)?;

        let mut warnings = Vec::new();
        for (column, kind) in self.tables.sample_types.iter().enumerate() {
            let target = self.total(column) as f64 * ratios[column];
            let percent_off = 100.0 * (scaled.total(column) as f64 / target - 1.0);
            if percent_off.abs() > TOLERATED_PERCENT {
                let name = quote(&self.tables.text(kind.r#type));
                warnings.push(format!(
                    "the values of {name} are too small to normalize: \
                     rounding them moved its total by {percent_off:+.0}%"
                ));
            }
        }
        Ok((scaled, warnings))
    }

    /// For each sample type, what brings its total to that of `base`. It is 1 for a type that `base` does not have
    /// in a comparable unit.
    fn ratios_to(&self, base: &Self) -> Result<Vec<f64>> {
        let mut base_columns = HashMap::default();
        for (column, kind) in base.tables.sample_types.iter().enumerate() {
            base_columns.entry(base.tables.bytes(kind.r#type)).or_insert(column);
        }
        let (totals, base_totals) = (self.busy_totals()?, base.busy_totals()?);
        let ratio_of = |column: usize| {
            let kind = &self.tables.sample_types[column];
            let base_column = *base_columns.get(self.tables.bytes(kind.r#type))?;
            let base_unit = base.tables.text(base.tables.sample_types[base_column].unit);
            let (our_factor, base_factor) = common_factors(&self.tables.text(kind.unit), &base_unit)?;
            let target = base_totals[base_column] as f64 * base_factor as f64 / our_factor as f64;
            let total = totals[column] as f64;
            Some(if total == 0.0 { 0.0 } else { target / total })
        };
        Ok((0..totals.len()).map(|column| ratio_of(column).unwrap_or(1.0)).collect())
    }
}

fn scale(value: i64, ratio: f64) -> Result<i64> {
    // A double cannot hold every value, so one that need not change does not pass through a double.
    if ratio == 1.0 {
        return Ok(value);
    }
    let product = (value as f64 * ratio).round();
    if product.abs() < i64::MAX as f64 { Ok(product as i64) } else { Err(overflowed()) }
}
