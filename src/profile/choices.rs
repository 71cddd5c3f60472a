//! Lists the names and label values that a filter can choose from.
//!
//! Users filter by JavaScript's regular expressions, so JavaScript does the matching. It asks for one of these lists,
//! and answers with the positions of the entries that match.

use std::borrow::Cow;

use super::{By, FrameGroups, Model};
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
