//! Lists the names and label values that a filter can choose from.
//!
//! Users filter by JavaScript's regular expressions, so JavaScript does the matching. It asks for one of these lists,
//! and answers with the positions of the entries that match.

use std::borrow::Cow;

use super::{By, FrameGroups, LabelGroups, Model, common_factors};
use crate::{Result, memory};

impl Model {
    /// The names of functions or of files. For definitions, both and those of binaries. The first name is empty.
    pub fn frame_choices(&self, by: By) -> Result<Vec<Cow<'_, str>>> {
        let frames = if by == By::Definition {
            self.definitions_and_binaries()?.0
        } else {
            FrameGroups::new(self, by)?
        };
        memory::collect(frames.names.texts.into_iter())
    }

    /// The frames grouped by definition, and for each location the position of its binary's name among their names.
    pub(super) fn definitions_and_binaries(&self) -> Result<(FrameGroups<'_>, Vec<u32>)> {
        let mut frames = FrameGroups::new(self, By::Definition)?;
        let mut binaries = memory::with_capacity(self.tables.profile.location.len())?;
        for location in &self.tables.profile.location {
            binaries.push(frames.names.of(self.tables.binary_of(location))?);
        }
        Ok((frames, binaries))
    }

    /// The values of a label, as text. A number also has the size of its unit in nanoseconds or bytes, or else 1.
    pub fn label_choices(&self, key: &str) -> Result<Vec<(Cow<'_, str>, Option<i64>)>> {
        let LabelGroups { names, values, .. } = LabelGroups::new(self, key)?;
        memory::collect(values.iter().map(|value| {
            let text = names.texts[value.text as usize].clone();
            (text, value.number.map(|(_, unit)| size_of_unit(names.get(unit))))
        }))
    }
}

fn size_of_unit(unit: &str) -> i64 {
    if unit.is_empty() {
        return 1;
    }
    let factors = ["ns", "B"].iter().find_map(|base_unit| common_factors(unit, base_unit));
    factors.map_or(1, |(size, _)| size)
}

/// Turns a list of positions into `length` flags that are true at those positions. Any past the end are ignored.
pub(crate) fn mask(chosen: &[u32], length: usize) -> Vec<bool> {
    let mut mask = vec![false; length];
    for &position in chosen {
        if let Some(flag) = mask.get_mut(position as usize) {
            *flag = true;
        }
    }
    mask
}
