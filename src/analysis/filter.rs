//! Keeps the samples that pass through some functions, or that carry some labels.

use super::groups::{FrameGroups, LabelGroups};
use super::{By, Model};
use crate::Result;

/// The caller does the matching, and gives positions in the lists of [`Model::filter_choices`].
#[derive(Debug, Default, serde::Deserialize)]
pub struct Filter {
    /// A sample must hold one of these functions.
    pub focus: Option<Vec<u32>>,
    /// It must hold none of these.
    pub ignore: Option<Vec<u32>>,
    /// For each key, it must have one of these values.
    pub labels: Vec<(String, Vec<u32>)>,
}

fn mask(chosen: &[u32], length: usize) -> Vec<bool> {
    let mut mask = vec![false; length];
    chosen.iter().filter(|&&group| (group as usize) < length).for_each(|&group| mask[group as usize] = true);
    mask
}

impl Model {
    /// The values of a label, or without one the names of the functions.
    pub fn filter_choices(&self, label: Option<&str>) -> Result<Vec<String>> {
        let names = match label {
            Some(key) => LabelGroups::new(self, key)?.names,
            None => FrameGroups::new(self, By::Function)?.names,
        };
        Ok(names.set.into_iter().collect())
    }

    pub fn filter(&self, filter: &Filter) -> Result<Self> {
        let functions = FrameGroups::new(self, By::Function)?;
        let function_mask = |chosen: &Vec<u32>| mask(chosen, functions.names.set.len());
        let (focus, ignore) =
            (filter.focus.as_ref().map(function_mask), filter.ignore.as_ref().map(function_mask));
        let mut labels = Vec::new();
        for (key, chosen) in &filter.labels {
            let values = LabelGroups::new(self, key)?;
            labels.push((mask(chosen, values.names.set.len()), values));
        }
        let samples = self.samples.select(&mut |sample| {
            let holds = |mask: &Vec<bool>| functions.along(sample.stack).any(|group| mask[group as usize]);
            labels.iter().all(|(mask, values)| values.among(sample.labels).any(|group| mask[group as usize]))
                && focus.as_ref().is_none_or(holds)
                && !ignore.as_ref().is_some_and(holds)
        })?;
        Ok(self.with_samples(samples))
    }
}
