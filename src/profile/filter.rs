//! Keeps the samples that pass through some functions, or that carry some labels.

use std::borrow::Cow;

use serde::Deserialize;

use super::{By, FrameGroups, LabelGroups, Model};
use crate::{Result, memory};

/// The caller does the matching, and gives positions in the lists of choices.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// A sample must hold one of these functions.
    pub focus: Option<Vec<u32>>,
    /// It must hold none of these.
    pub ignore: Option<Vec<u32>>,
    pub labels: Vec<Choice>,
}

/// A sample must have one of these values for the key.
#[derive(Debug, Deserialize)]
pub struct Choice {
    pub key: String,
    pub values: Vec<u32>,
}

fn mask(chosen: &[u32], length: usize) -> Vec<bool> {
    let mut mask = vec![false; length];
    chosen.iter().filter(|&&group| (group as usize) < length).for_each(|&group| mask[group as usize] = true);
    mask
}

impl Model {
    /// The names of the functions. The first is empty.
    pub fn function_choices(&self) -> Result<Vec<Cow<'_, str>>> {
        memory::collect(FrameGroups::new(self, By::Function)?.names.texts.into_iter())
    }

    /// The values of a label as they read, each with whether it is a number.
    pub fn label_choices(&self, key: &str) -> Result<Vec<(Cow<'_, str>, bool)>> {
        let LabelGroups { names, values, .. } = LabelGroups::new(self, key)?;
        memory::collect(values.iter().map(|it| (names.texts[it.text as usize].clone(), it.number.is_some())))
    }

    /// For each location, whether it has one of the chosen names.
    fn locations_with(&self, by: By, chosen: &[u32]) -> Result<Vec<bool>> {
        let frames = FrameGroups::new(self, by)?;
        let names = mask(chosen, frames.names.texts.len());
        let is_chosen = |&group: &u32| names[frames.groups[group as usize].name as usize];
        memory::collect(
            (0..self.tables.profile.location.len() as u32).map(|at| frames.of(at).iter().any(is_chosen)),
        )
    }

    pub fn filter(&self, filter: &Filter) -> Result<Self> {
        let functions = |chosen: &Option<Vec<u32>>| {
            chosen.as_ref().map(|chosen| self.locations_with(By::Function, chosen))
        };
        let (focus, ignore) = (functions(&filter.focus).transpose()?, functions(&filter.ignore).transpose()?);
        let mut labels = Vec::new();
        for Choice { key, values } in &filter.labels {
            let groups = LabelGroups::new(self, key)?;
            labels.push((mask(values, groups.values.len()), groups));
        }
        self.select(&|_, sample| {
            let holds = |mask: &Vec<bool>| sample.stack.iter().any(|&location| mask[location as usize]);
            labels.iter().all(|(mask, values)| values.among(sample.labels).any(|group| mask[group as usize]))
                && focus.as_ref().is_none_or(holds)
                && !ignore.as_ref().is_some_and(holds)
        })
    }
}
