//! Keeps the part of a profile that a question is about.

use serde::Deserialize;
use ts_rs::TS;

use super::{By, FrameGroups, LabelGroups, Model, Sample, State, States, mask};
use crate::{Result, memory};

/// What to keep. Names and label values are given by their positions in [`Model::frame_choices`] and
/// [`Model::label_choices`].
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Filter {
    /// Whether to apply the profile's `drop_frames`. That changes the choices, so the other fields are then ignored.
    #[ts(as = "Option<_>", optional)]
    pub prune: bool,
    /// Functions of which a sample must hold one.
    pub focus: Option<Vec<u32>>,
    /// Functions of which a sample must hold none.
    pub ignore: Option<Vec<u32>>,
    /// Files in one of which a sample must have a frame.
    pub file: Option<Vec<u32>>,
    /// Conditions on labels, all of which a sample must meet.
    #[ts(as = "Option<_>", optional)]
    pub labels: Vec<Choice>,
    /// The times to keep, in nanoseconds from the profile's start. The end is left out.
    #[ts(type = "[bigint, bigint]", optional)]
    pub window: Option<(i64, i64)>,
    /// Functions, files and binaries whose frames are dropped from the samples that are kept.
    pub hide: Option<Vec<u32>>,
    /// Whether the samples in which nothing ran are dropped.
    #[ts(as = "Option<_>", optional)]
    pub drops_idle: bool,
    /// The caller's warnings from its matching. Filtering adds its own.
    pub warnings: Vec<String>,
}

/// A condition on a label: a sample must have one of these values for the key.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "LabelCondition")]
pub struct Choice {
    pub key: String,
    pub values: Vec<u32>,
}

impl Model {
    /// The part of the model that `filter` keeps. It holds nothing that its samples do not reach.
    pub fn filter(&self, filter: &mut Filter) -> Result<Self> {
        let filtered = match self.apply_steps(filter)? {
            Some(changed) => changed,
            None => self.copy()?,
        };
        filtered.only_what_is_reached()
    }

    /// The same as [`Self::filter`], and the state of each sample that is kept, even if its frame is then hidden.
    pub fn filter_with_states(&self, mut filter: Filter) -> Result<(Self, Vec<Option<State>>)> {
        let hide = filter.hide.take();
        let kept = match self.apply_steps(&mut filter)? {
            Some(changed) => changed,
            None => self.copy()?,
        };
        let states = States::of(&kept)?;
        let states = memory::collect(kept.samples.iter().map(|sample| states.of_sample(sample)))?;
        let shown = match hide {
            Some(chosen) => self.hide_names(&chosen, &kept)?,
            None => kept,
        };
        Ok((shown.only_what_is_reached()?, states))
    }

    /// Applies each step of the filter to the result of the last. `None` if no step changed anything.
    fn apply_steps(&self, filter: &mut Filter) -> Result<Option<Self>> {
        if filter.prune {
            let pruned = self.pruned()?;
            if pruned.is_none() {
                filter.warnings.push("the profile has no dropFrames, so nothing was pruned".into());
            }
            return Ok(pruned);
        }

        let mut changed = self.matching(filter)?;
        if filter.drops_idle
            && let Some(busy) = changed.as_ref().unwrap_or(self).without_idle()?
        {
            changed = Some(busy);
        }
        if let Some((since, until)) = filter.window {
            let windowed = self.in_window(since..until, changed.as_ref().unwrap_or(self))?;
            if windowed.has_untimed {
                filter.warnings.push("the samples that have no time were left out of the window".into());
            }
            changed = Some(windowed.model);
        }
        if let Some(chosen) = &filter.hide {
            changed = Some(self.hide_names(chosen, changed.as_ref().unwrap_or(self))?);
        }
        Ok(changed)
    }

    /// The samples that meet the conditions on frames and labels. `None` if there is no condition, which saves a copy.
    fn matching(&self, filter: &Filter) -> Result<Option<Self>> {
        let Filter { focus, ignore, file, labels, .. } = filter;
        if focus.is_none() && ignore.is_none() && file.is_none() && labels.is_empty() {
            return Ok(None);
        }
        let is_match = self.matches(filter)?;
        self.select(&|position, _| is_match[position]).map(Some)
    }

    /// For each sample, whether it meets the conditions on frames and labels.
    pub fn matches(&self, Filter { focus, ignore, file, labels, .. }: &Filter) -> Result<Vec<bool>> {
        let required = [self.locations_with(By::Function, focus)?, self.locations_with(By::File, file)?];
        let ignored = self.locations_with(By::Function, ignore)?;
        let mut label_conditions = Vec::new();
        for Choice { key, values } in labels {
            let groups = LabelGroups::new(self, key)?;
            let is_chosen = mask(values, groups.values.len());
            label_conditions.push((groups, is_chosen));
        }

        let has_labels = |sample: Sample| {
            let mut conditions = label_conditions.iter();
            conditions
                .all(|(groups, is_chosen)| groups.among(sample.labels).any(|value| is_chosen[value as usize]))
        };
        let has_frames = |sample: Sample| {
            let holds_one =
                |is_chosen: &Vec<bool>| sample.stack.iter().any(|&location| is_chosen[location as usize]);
            required.iter().flatten().all(holds_one) && !ignored.as_ref().is_some_and(holds_one)
        };
        memory::collect(self.samples.iter().map(|sample| has_labels(sample) && has_frames(sample)))
    }

    /// For each location, whether one of its frames has a chosen name. `None` if there is no such condition.
    fn locations_with(&self, by: By, chosen: &Option<Vec<u32>>) -> Result<Option<Vec<bool>>> {
        let Some(chosen) = chosen else { return Ok(None) };
        let frames = FrameGroups::new(self, by)?;
        let is_chosen = mask(chosen, frames.names.texts.len());
        let has_chosen_name = |&group: &u32| is_chosen[frames.groups[group as usize].name as usize];
        let locations = 0..self.tables.profile.location.len() as u32;
        memory::collect(locations.map(|location| frames.of(location).iter().any(has_chosen_name))).map(Some)
    }

    /// `selection`, a selection of this model's samples, without the frames whose function, file or binary is chosen.
    /// The samples keep their positions.
    pub fn hide_names(&self, chosen: &[u32], selection: &Self) -> Result<Self> {
        let (frames, binaries) = self.definitions_and_binaries()?;
        let is_chosen = mask(chosen, frames.names.texts.len());
        selection.hidden(&|location, line| {
            let definition = frames.groups[frames.of(location)[line] as usize];
            let names = [definition.name, definition.file, binaries[location as usize]];
            names.iter().any(|&name| name != 0 && is_chosen[name as usize])
        })
    }
}
