//! Adds samples up into rows with a flat and a cumulative value, from which most reports start.

use serde::Serialize;
use ts_rs::TS;

use super::Big;
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::profile::{By, FrameGroups, Group, Model, mask, shared_end};

/// A function, line, file, package or label value, with its sums.
/// Its texts are positions in the answer's `texts`, since many rows may share a long one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Row {
    pub name: u32,
    /// With `line`, the place of the line that has the most flat value.
    pub file: u32,
    pub line: i64,
    /// How many files a function's name is found in, if that is more than one. It then has no place.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub files: Option<u32>,
    /// The sum over the samples that end here.
    pub flat: Big,
    /// The sum over the samples that pass through here, each counted once.
    pub cum: Big,
}

impl Row {
    pub(super) fn has_value(&self) -> bool {
        self.flat.0 != 0 || self.cum.0 != 0
    }
}

/// A sum in which a sample counts once, however often it is added.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub value: i128,
    /// The position of the sample that was added last, plus one. It is 0 before the first.
    last_sample: usize,
}

impl Sum {
    /// All the additions of one sample must come before those of the next.
    #[inline]
    pub fn add_once(&mut self, sample: usize, value: i64) {
        // No branch: with recursion it would be mispredicted half the time.
        self.value += i128::from(if self.last_sample == sample + 1 { 0 } else { value });
        self.last_sample = sample + 1;
    }
}

/// Finds cumulative values by following the stack from one sample to the next, so that the frames which stay on it
/// cost nothing. A group's value is what the running total gains while the group is on the stack.
struct Cumulative {
    /// The sum of the samples so far.
    total: i128,
    groups: Vec<Presence>,
}

#[derive(Clone, Copy, Default)]
struct Presence {
    /// How many of the stack's frames are in the group.
    frames: usize,
    /// The totals at which the group left the stack, less those at which it entered.
    sum: i128,
}

impl Cumulative {
    #[inline]
    fn enter(&mut self, group: u32) {
        let presence = &mut self.groups[group as usize];
        presence.sum -= only_if(presence.frames == 0, self.total);
        presence.frames += 1;
    }

    #[inline]
    fn leave(&mut self, group: u32) {
        let presence = &mut self.groups[group as usize];
        presence.frames -= 1;
        presence.sum += only_if(presence.frames == 0, self.total);
    }
}

/// `value` or 0, without a branch: with recursion, that would be mispredicted half the time.
#[inline]
fn only_if(condition: bool, value: i128) -> i128 {
    std::hint::select_unpredictable(condition, value, 0)
}

/// A row for each group, with only its name and its cumulative value.
pub(super) fn cumulative_rows(
    frames: &FrameGroups,
    sums: impl ExactSizeIterator<Item = i128>,
) -> Result<Vec<Row>> {
    let row = |(group, sum): (&Group, i128)| Row { name: group.name, cum: Big(sum), ..Row::default() };
    memory::collect(frames.groups.iter().zip(sums).map(row))
}

/// The groups of frames, and a row for each of them in the same order.
pub(super) fn frame_rows(model: &Model, column: usize, by: By) -> Result<(FrameGroups<'_>, Vec<Row>)> {
    let mut frames = FrameGroups::new(model, by)?;
    let location_count = model.tables.profile.location.len();
    let mut cums = Cumulative { total: 0, groups: memory::filled(Presence::default(), frames.groups.len())? };
    let mut flats = memory::filled(0i128, location_count)?;
    let mut is_used = memory::filled(false, location_count)?;
    let samples = model.by_stack()?;
    let mut previous: &[u32] = &[];
    for sample in samples.iter() {
        let value = i128::from(sample.values[column]);
        let Some(&leaf) = sample.stack.first().filter(|_| value != 0) else { continue };
        let shared = shared_end(previous, sample.stack);
        let entered = &sample.stack[..sample.stack.len() - shared];
        frames.visit(&previous[..previous.len() - shared], |group| cums.leave(group));
        frames.visit(entered, |group| cums.enter(group));
        entered.iter().for_each(|&location| is_used[location as usize] = true);
        cums.total += value;
        flats[leaf as usize] += value;
        previous = sample.stack;
    }
    frames.visit(previous, |group| cums.leave(group));

    let mut rows = cumulative_rows(&frames, cums.groups.iter().map(|presence| presence.sum))?;
    let used_locations = (0..).zip(flats).filter(|&(location, _)| is_used[location as usize]);
    add_flats_and_places(model, by, &mut frames, used_locations, &mut rows)?;
    Ok((frames, rows))
}

/// Gives each row its flat value and its place. `locations` has the position and flat value of each one in use.
fn add_flats_and_places(
    model: &Model,
    by: By,
    frames: &mut FrameGroups,
    locations: impl Iterator<Item = (u32, i128)>,
    rows: &mut [Row],
) -> Result {
    // By group: the weight of the line that gave the row its place. Any line beats -1.
    let mut heaviest = memory::filled(-1, rows.len())?;
    let mut groups_and_files = IndexSet::default();
    for (location, flat) in locations {
        let innermost = frames.of(location)[0];
        rows[innermost as usize].flat.0 += flat;

        for (depth, line) in model.tables.profile.location[location as usize].line.iter().enumerate() {
            let Some(function) = model.tables.function(line.function_id) else { continue };
            let group = frames.of(location)[depth];
            let file = frames.names.of(function.filename)?;
            if by == By::Function && file != 0 {
                memory::intern(&mut groups_and_files, (group, file))?;
            }
            let weight = if depth == 0 { flat.abs() } else { 0 };
            if weight > heaviest[group as usize] {
                heaviest[group as usize] = weight;
                let row = &mut rows[group as usize];
                row.file = file;
                row.line = if line.line == 0 && by != By::Line { function.start_line } else { line.line };
            }
        }
    }

    for &(group, _) in &groups_and_files {
        *rows[group as usize].files.get_or_insert(0) += 1;
    }
    for row in rows {
        match row.files {
            Some(2..) => (row.file, row.line) = (0, 0),
            _ => row.files = None,
        }
    }
    Ok(())
}

/// For each group, whether its name is among the `chosen` positions in the choices of function names.
pub(super) fn chosen_groups(model: &Model, chosen: &[u32], frames: &FrameGroups) -> Result<Vec<bool>> {
    let choices = FrameGroups::new(model, By::Function)?.names.texts;
    let is_chosen = mask(chosen, choices.len());
    let names = frames.names.texts.iter();
    let by_name =
        memory::collect(names.map(|name| choices.get_index_of(name).is_some_and(|at| is_chosen[at])))?;
    memory::collect(frames.groups.iter().map(|group| by_name[group.name as usize]))
}
