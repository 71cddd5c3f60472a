//! The difference of two profiles, in which a function that has moved or been renamed is still one function.

use serde::Deserialize;
use ts_rs::TS;

use super::pairing::{Pair, Pairing, Reason};
use super::run::{Run, Side};
use crate::Result;
use crate::memory;
use crate::profile::{Merger, Model, Redefinition, Role, quote};

/// The settings of a difference.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Subtraction {
    /// Whether the base's samples get a label, and so stay apart from the others.
    pub mark_base: bool,
    /// Whether the next profile is first scaled to the base's totals.
    pub normalize: bool,
    /// Whether a function that seems to have been renamed, or moved to another file, counts as one function.
    pub follow_renames: bool,
    /// How many runs each profile is the sum of. The result is a difference of means.
    pub base_runs: u32,
    pub next_runs: u32,
}

/// `next` minus `base`, and warnings about what was assumed on the way.
pub fn difference(
    base: &Model,
    next: &Model,
    settings: Subtraction,
    max_memory: usize,
) -> Result<(Model, Vec<String>)> {
    // Two recordings have no moment in common, so their samples would neither cancel out nor round well.
    let (base_sums, next_sums) = (base.without_moments()?, next.without_moments()?);
    let base = base_sums.as_ref().unwrap_or(base);
    let next = next_sums.as_ref().unwrap_or(next);

    let mean = |model: &Model, runs| (runs > 1).then(|| model.mean_of(runs)).transpose();
    let base_mean = mean(base, settings.base_runs)?;
    let next_mean = mean(next, settings.next_runs)?;
    let base = base_mean.as_ref().unwrap_or(base);
    let next = next_mean.as_ref().unwrap_or(next);

    let mut pairing = Pairing::new(settings.follow_renames, max_memory);
    let renamed_base = in_terms_of(base, next, &mut pairing)?;
    let mut warnings: Vec<_> = pairing.pairs.iter().map(describe).collect();
    let normalized = settings.normalize.then(|| next.normalized(base)).transpose()?;

    // The next profile goes first, so that its order of sample types is kept.
    let mut merger = Merger::new(max_memory);
    let scaled_next = normalized.as_ref().map_or(next, |(model, _)| model);
    merger.add(scaled_next, Role::Add).map_err(|error| error.within("next"))?;
    let role = if settings.mark_base { Role::SubtractMarked } else { Role::Subtract };
    merger.add(renamed_base.as_ref().unwrap_or(base), role).map_err(|error| error.within("base"))?;
    warnings.extend(normalized.into_iter().flat_map(|(_, warnings)| warnings));
    Ok((merger.finish()?, warnings))
}

/// `base` with the names and places that its functions have in `next`. `None` if none of them differs.
fn in_terms_of(base: &Model, next: &Model, pairing: &mut Pairing) -> Result<Option<Model>> {
    let Some(base_column) = base.tables.default_sample_type() else { return Ok(None) };
    let Some(next_column) = next.tables.default_sample_type() else { return Ok(None) };
    pairing.add(&Run::of(next.without_idle()?.as_ref().unwrap_or(next), next_column)?, Side::Next)?;
    let busy_base = base.without_idle()?;
    let run = Run::of(busy_base.as_ref().unwrap_or(base), base_column)?;
    let identities = pairing.add(&run, Side::Base)?;

    let mut changes = memory::filled(None, run.frames.groups.len())?;
    let mut budget = base.budget();
    for (function, identity) in run.functions.iter().zip(identities) {
        let place = &pairing.places[identity as usize];
        let name = run.frames.names.get(function.group.name);
        let file = run.frames.names.get(function.group.file);
        let knows_lines = place.line > 0 && function.group.line > 0;
        let lines_down = if knows_lines { place.line - function.group.line } else { 0 };
        if place.name != name || place.file != file || lines_down != 0 {
            budget.charge(place.name.len() + place.file.len())?;
            let change = Redefinition { name: place.name.clone(), file: place.file.clone(), lines_down };
            changes[function.position as usize] = Some(change);
        }
    }
    changes.iter().any(Option::is_some).then(|| base.redefined(&run.frames, &changes)).transpose()
}

/// The warning that tells the user of a pair.
fn describe(Pair { base, next, reason }: &Pair) -> String {
    let (name, file) = (quote(&next.name), quote(&next.file));
    match reason {
        Reason::Renamed => {
            format!("paired {name} in {file} with the base's {}: it looks renamed", quote(&base.name))
        }
        Reason::Moved => {
            format!("paired {name} in {file} with the one in {}: it looks moved", quote(&base.file))
        }
        Reason::Rehashed => {
            format!("paired {name} in {file} with the one in {}: its hash changed", quote(&base.file))
        }
    }
}
