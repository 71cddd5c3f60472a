//! The functions that a report names one by one, each with its place in the source.

use std::borrow::Cow;

use serde::Serialize;
use ts_rs::TS;

use super::listing::{DefinitionOrigin, origins};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{FrameGroups, Model, Owner};

/// A function. Its texts are positions in the answer's `texts`, since many may share a long one.
#[derive(Clone, Copy, Serialize, TS)]
pub struct FunctionPlace {
    pub name: u32,
    pub file: u32,
    /// Where it starts, unless the report says otherwise; 0 if unknown.
    pub line: i64,
    /// The project, a package or the runtime.
    pub owner: u32,
}

/// Makes the places of a model's definitions, and gathers the texts that they use.
pub(super) struct FunctionPlaces<'a> {
    /// The frames, grouped by definition.
    pub frames: FrameGroups<'a>,
    origins: Vec<DefinitionOrigin>,
    /// For each definition, the position of its owner among the names of `frames`.
    owners: Vec<u32>,
    /// The names that the answer holds.
    used: IndexSet<u32>,
}

impl<'a> FunctionPlaces<'a> {
    pub fn new(model: &Model, mut frames: FrameGroups<'a>) -> Result<Self> {
        let origins = origins(model, &mut frames)?;
        // Many functions may share one long path, which is then read only once.
        let mut owners_of_files = memory::filled(None, frames.names.texts.len())?;
        let mut owners = memory::with_capacity(frames.groups.len())?;
        for group in &frames.groups {
            owners.push(match &mut owners_of_files[group.file as usize] {
                Some(known) => *known,
                unknown => {
                    let owner = Owner::of(frames.names.get(group.file)).name();
                    *unknown.insert(frames.names.add(owner.into())?)
                }
            });
        }
        Ok(Self { frames, origins, owners, used: IndexSet::default() })
    }

    /// The name of a definition's owner.
    pub fn owner(&self, definition: u32) -> &str {
        self.frames.names.get(self.owners[definition as usize])
    }

    pub fn place(&mut self, definition: u32) -> Result<FunctionPlace> {
        let definition = definition as usize;
        let group = self.frames.groups[definition];
        Ok(FunctionPlace {
            name: memory::intern(&mut self.used, group.name)?,
            file: memory::intern(&mut self.used, group.file)?,
            line: self.origins[definition].line,
            owner: memory::intern(&mut self.used, self.owners[definition])?,
        })
    }

    /// The position in the answer's `texts` of the profile's string at `index`.
    pub fn text(&mut self, index: i64) -> Result<u32> {
        memory::intern(&mut self.used, self.frames.names.of(index)?)
    }

    pub fn into_texts(self) -> Result<Vec<Cow<'a, str>>> {
        memory::collect(self.used.into_iter().map(|name| self.frames.names.texts[name as usize].clone()))
    }
}
