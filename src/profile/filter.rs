//! Keeps the part of a profile that a question is about.

use std::borrow::Cow;

use serde::Deserialize;

use super::{By, FrameGroups, LabelGroups, Model, common_factors};
use crate::{Result, memory};

/// The caller does the matching, and gives positions in the lists of choices.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    /// Pruning changes the choices, so it is asked for alone.
    pub prune: bool,
    /// A sample must hold one of these functions.
    pub focus: Option<Vec<u32>>,
    /// It must hold none of these.
    pub ignore: Option<Vec<u32>>,
    /// It must hold a frame in one of these files.
    pub file: Option<Vec<u32>>,
    pub labels: Vec<Choice>,
    /// In nanoseconds from the profile's start.
    pub window: Option<(i64, i64)>,
    /// The frames with these names, files or binaries are dropped from the samples that are kept.
    pub hide: Option<Vec<u32>>,
    /// Whether the samples in which nothing ran are dropped.
    pub drops_idle: bool,
    /// What the caller found while matching.
    pub warnings: Vec<String>,
}

/// A sample must have one of these values for the key.
#[derive(Debug, Deserialize)]
pub struct Choice {
    pub key: String,
    pub values: Vec<u32>,
}

pub(crate) fn mask(chosen: &[u32], length: usize) -> Vec<bool> {
    let mut mask = vec![false; length];
    chosen.iter().filter(|&&group| (group as usize) < length).for_each(|&group| mask[group as usize] = true);
    mask
}

impl Model {
    /// The frames' groups, with the name of each location's binary if they are definitions.
    fn named_frames(&self, by: By) -> Result<(FrameGroups<'_>, Vec<u32>)> {
        let (mut frames, tables) = (FrameGroups::new(self, by)?, &self.tables);
        let locations = tables.profile.location.iter().take_while(|_| by == By::Definition);
        let binaries =
            locations.map(|it| frames.names.of(tables.mapping_of(it).map_or(0, |mapping| mapping.filename)));
        let binaries = binaries.collect::<Result<_>>()?;
        Ok((frames, binaries))
    }

    /// The names of functions or of files. For definitions, both and those of binaries. The first is empty.
    pub fn frame_choices(&self, by: By) -> Result<Vec<Cow<'_, str>>> {
        memory::collect(self.named_frames(by)?.0.names.texts.into_iter())
    }

    /// The values of a label as they read. A number also has its unit's size in nanoseconds or bytes, or else 1.
    pub fn label_choices(&self, key: &str) -> Result<Vec<(Cow<'_, str>, Option<i64>)>> {
        let LabelGroups { names, values, .. } = LabelGroups::new(self, key)?;
        let size = |(_, unit)| {
            ["ns", "B"].iter().find_map(|base| common_factors(names.get(unit), base)).map_or(1, |it| it.0)
        };
        let size = |number: (i64, u32)| if number.1 == 0 { 1 } else { size(number) };
        memory::collect(values.iter().map(|it| (names.texts[it.text as usize].clone(), it.number.map(size))))
    }

    /// For each location, whether it has one of the chosen names.
    fn locations_with(&self, by: By, chosen: &Option<Vec<u32>>) -> Result<Option<Vec<bool>>> {
        let Some(chosen) = chosen else { return Ok(None) };
        let frames = FrameGroups::new(self, by)?;
        let names = mask(chosen, frames.names.texts.len());
        let is_chosen = |&group: &u32| names[frames.groups[group as usize].name as usize];
        let locations = 0..self.tables.profile.location.len() as u32;
        memory::collect(locations.map(|at| frames.of(at).iter().any(is_chosen))).map(Some)
    }

    /// `None` if there is no condition, which saves a copy.
    fn matching(&self, filter: &Filter) -> Result<Option<Self>> {
        if filter.labels.is_empty()
            && [&filter.focus, &filter.ignore, &filter.file].iter().all(|it| it.is_none())
        {
            return Ok(None);
        }
        let needed =
            [self.locations_with(By::Function, &filter.focus)?, self.locations_with(By::File, &filter.file)?];
        let (ignore, mut labels) = (self.locations_with(By::Function, &filter.ignore)?, Vec::new());
        for Choice { key, values } in &filter.labels {
            let groups = LabelGroups::new(self, key)?;
            labels.push((mask(values, groups.values.len()), groups));
        }
        self.select(&|_, sample| {
            let holds = |mask: &Vec<bool>| sample.stack.iter().any(|&location| mask[location as usize]);
            labels.iter().all(|(mask, values)| values.among(sample.labels).any(|group| mask[group as usize]))
                && needed.iter().flatten().all(holds)
                && !ignore.as_ref().is_some_and(holds)
        })
        .map(Some)
    }

    /// The result holds nothing that its samples do not reach.
    pub fn filter(&self, filter: &mut Filter) -> Result<Self> {
        self.filter_samples(filter)?.only_what_is_reached()
    }

    fn filter_samples(&self, filter: &mut Filter) -> Result<Self> {
        if filter.prune {
            let pruned = self.pruned()?;
            filter.warnings.extend(
                pruned.is_none().then(|| "the profile has no dropFrames, so nothing was pruned".into()),
            );
            return pruned.map_or_else(|| self.copy(), Ok);
        }
        let mut model = self.matching(filter)?;
        if filter.drops_idle {
            model = model.as_ref().unwrap_or(self).without_idle()?.or(model);
        }
        if let Some((since, until)) = filter.window {
            // The start is that of the whole profile, which the other conditions must not move.
            let (part, has_untimed) = self.between(since, until, model.as_ref().unwrap_or(self))?;
            filter.warnings.extend(
                has_untimed.then(|| "the samples that have no time were left out of the window".into()),
            );
            model = Some(part);
        }
        let Some(chosen) = &filter.hide else { return model.map_or_else(|| self.copy(), Ok) };
        let (frames, binaries) = self.named_frames(By::Definition)?;
        let names = mask(chosen, frames.names.texts.len());
        model.as_ref().unwrap_or(self).hidden(&|location, line| {
            let group = frames.groups[frames.of(location)[line] as usize];
            [group.name, group.file, binaries[location as usize]]
                .iter()
                .any(|&name| name != 0 && names[name as usize])
        })
    }
}
