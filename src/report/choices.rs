//! The names and values that a pattern can choose among. The caller does the matching, and then refers to its
//! choices by their positions in these lists.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Question, Subject};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{By, LabelGroups, Model, common_factors, hint};

/// Which names of frames are listed.
#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum FrameNames {
    Function,
    File,
    /// Those of functions, files and binaries together.
    Definition,
}

/// The distinct names of frames. The first is empty.
#[derive(Deserialize, TS)]
pub struct FrameChoicesRequest {
    by: FrameNames,
}

impl Question for FrameChoicesRequest {
    const NAME: &str = "frameChoices";
    type Answer<'a> = Vec<Cow<'a, str>>;

    fn answer(self, subject: Subject<'_>) -> Result<Vec<Cow<'_, str>>> {
        subject.model.frame_choices(match self.by {
            FrameNames::Function => By::Function,
            FrameNames::File => By::File,
            FrameNames::Definition => By::Definition,
        })
    }
}

/// The distinct values of one label.
#[derive(Deserialize, TS)]
pub struct LabelChoicesRequest {
    key: String,
}

impl Question for LabelChoicesRequest {
    const NAME: &str = "labelChoices";
    type Answer<'a> = LabelChoices<'a>;

    fn answer(self, subject: Subject<'_>) -> Result<LabelChoices<'_>> {
        label_choices(subject.model, &self.key)
    }
}

#[derive(Serialize, TS)]
pub struct LabelChoices<'a> {
    /// A string and no unit, or a number's digits and the position of its unit in `units`.
    values: Vec<(Cow<'a, str>, Option<u32>)>,
    units: Vec<LabelUnit<'a>>,
}

#[derive(Serialize, TS)]
struct LabelUnit<'a> {
    /// It is empty for numbers that have no unit.
    name: Cow<'a, str>,
    /// In nanoseconds or bytes. It is 1 for a unit that is neither a time nor a size.
    size: i64,
}

fn label_choices<'a>(model: &'a Model, key: &str) -> Result<LabelChoices<'a>> {
    let groups = LabelGroups::new(model, key)?;
    let text = |position: u32| groups.names.texts[position as usize].clone();
    let mut unit_names = IndexSet::default();
    let mut values = memory::with_capacity(groups.values.len())?;
    for value in &groups.values {
        values.push(match value.number {
            Some((number, unit)) => (number.to_string().into(), Some(memory::intern(&mut unit_names, unit)?)),
            None => (text(value.text), None),
        });
    }
    let units = unit_names.into_iter().map(text).map(|name| LabelUnit { size: unit_size(&name), name });
    Ok(LabelChoices { values, units: memory::collect(units)? })
}

fn unit_size(unit: &str) -> i64 {
    let factors = ["ns", "B"].iter().find_map(|smallest| common_factors(unit, smallest));
    factors.map_or(1, |(size, _)| size)
}

/// The end of a message about a name that matched nothing. It suggests the nearest candidates.
#[derive(Deserialize, TS)]
pub struct HintRequest {
    name: String,
    candidates: Vec<String>,
}

impl Question for HintRequest {
    const NAME: &str = "hint";
    type Answer<'a> = String;

    fn answer(self, _: Subject<'_>) -> Result<String> {
        Ok(hint(&self.name, &mut self.candidates.iter().map(Into::into)))
    }
}
