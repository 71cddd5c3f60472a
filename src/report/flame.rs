//! All that the flame graph page draws and adds up.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::labels::DistinctLabels;
use super::listing::origins;
use super::{Binary, Question, Subject, to_json};
use crate::memory::{self, Budget, IndexSet};
use crate::profile::{
    By, Clock, FrameGroups, LineNote, LineShare, Model, Owner, Sample, TIME_KEYS, TURN_KEY,
};
use crate::{Result, container};

/// The timeline has at most this many steps.
const MAX_STEPS: i64 = 250;

/// The keys that end in one of these, or in one of `TIME_KEYS`, never get a menu.
const ID_KEYS: [&str; 6] = ["span id", "span_id", "trace id", "trace_id", "pprof::base", TURN_KEY];

/// The gzip of the JSON of a `Flame`, which only the page reads.
#[derive(Deserialize, TS)]
pub struct FlameRequest {
    /// The level of gzip.
    level: u32,
}

impl Question for FlameRequest {
    const NAME: &str = "flame";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        let json = to_json(&flame(subject.model)?, subject.model.budget())?;
        container::gzip(&json, self.level).map(Binary)
    }
}

/// The call tree, and sums from which the page can work out any choice of labels and time.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Flame<'a> {
    texts: Vec<Cow<'a, str>>,
    /// Each function's name, file and owner as positions in `texts`, and then its line.
    definitions: Vec<[i64; 4]>,
    /// Each node's position in `definitions`. A node is followed by its descendants.
    frames: Vec<u32>,
    /// Each node's depth.
    depths: Vec<u32>,
    /// The key and value of each label that the menus offer.
    labels: Vec<[Cow<'a, str>; 2]>,
    /// Each set starts with 1 for a difference's base and 0 otherwise. Positions in `labels` follow.
    label_sets: Vec<Vec<u32>>,
    /// Sums by node and label set.
    rows: Sums,
    /// Sums by position in `rows` and line.
    lines: Sums,
    /// Sums by position in `rows` and step of the timeline.
    times: Sums,
    /// The length of a step in nanoseconds, or 0 if there is no timeline.
    step: i64,
    /// Why some time is not on its line.
    notes: &'a [LineNote],
}

/// Sums by a pair of numbers, as columns.
#[derive(Default, Serialize)]
struct Sums {
    #[serde(skip)]
    keys: IndexSet<(u32, u32)>,
    /// The first number of each key.
    first: Vec<u32>,
    second: Vec<u32>,
    /// A column for each sample type.
    values: Vec<Vec<i128>>,
}

impl Sums {
    /// Adds `values` times `sign` to a key's sums, and returns the key's position.
    fn add(&mut self, key: (u32, u32), values: &[i64], sign: i128, budget: &mut Budget) -> Result<u32> {
        let position = budget.intern(&mut self.keys, key, 2 * size_of_val(values))? as usize;
        self.values.resize(values.len(), Vec::new());
        if position == self.first.len() {
            memory::push(&mut self.first, key.0)?;
            memory::push(&mut self.second, key.1)?;
            self.values.iter_mut().try_for_each(|column| memory::push(column, 0))?;
        }
        for (column, &value) in self.values.iter_mut().zip(values) {
            column[position] += sign * i128::from(value);
        }
        Ok(position as u32)
    }
}

pub fn flame(model: &Model) -> Result<Flame<'_>> {
    let mut tree = model.call_tree(By::Definition)?;
    let budget = &mut model.budget();
    let mut flame = Flame { notes: &model.pending_line_notes, ..Flame::default() };

    let sample_rows = flame.add_samples(model, &tree.ends, budget)?;
    flame.move_ticks_to_their_lines(model, &sample_rows, budget)?;
    flame.add_timeline(model, &sample_rows, budget)?;
    flame.add_definitions(model, &mut tree.frames, budget)?;
    (flame.frames, flame.depths) = tree.nodes.iter().map(|node| (node.group, node.depth)).unzip();
    flame.texts = memory::collect(tree.frames.names.texts.into_iter())?;
    Ok(flame)
}

impl<'a> Flame<'a> {
    /// `nodes` has the node at which each sample ends. Returns each sample's position in `rows`.
    fn add_samples(&mut self, model: &'a Model, nodes: &[u32], budget: &mut Budget) -> Result<Vec<u32>> {
        let mut distinct = DistinctLabels::new(model)?;
        let mut menu_labels = menu_labels(model, &mut distinct)?.into_iter();
        let mut shown_labels = IndexSet::default();
        let mut sets = IndexSet::default();
        let mut sample_rows = memory::with_capacity(model.samples.len())?;
        for (sample, &node) in model.samples.iter().zip(nodes) {
            let mut set = vec![u32::from(model.is_base(sample))];
            for label in menu_labels.by_ref().take(sample.labels.len()).flatten() {
                set.push(memory::intern(&mut shown_labels, label)?);
            }
            let size = size_of_val(&*set);
            let set = budget.intern(&mut sets, set, size)?;
            let row = self.rows.add((node, set), sample.values, 1, budget)?;
            self.lines.add((row, leaf_line(model, sample)), sample.values, 1, budget)?;
            sample_rows.push(row);
        }

        for label in shown_labels {
            let key = distinct.names.texts[distinct.key(label as usize)].clone();
            self.labels.push([key, distinct.text(label as usize)?]);
        }
        self.label_sets = memory::collect(sets.into_iter())?;
        Ok(sample_rows)
    }

    /// A V8 sample is on the line where its function starts. Its ticks say where the time was really spent.
    fn move_ticks_to_their_lines(
        &mut self,
        model: &Model,
        sample_rows: &[u32],
        budget: &mut Budget,
    ) -> Result {
        for LineShare { sample, line, values } in model.line_shares.iter() {
            let sample = sample as usize;
            let row = sample_rows[sample];
            let start = leaf_line(model, model.samples.get(sample));
            self.lines.add((row, start), values, -1, budget)?;
            self.lines.add((row, line), values, 1, budget)?;
        }
        Ok(())
    }

    fn add_timeline(&mut self, model: &Model, sample_rows: &[u32], budget: &mut Budget) -> Result {
        let Some(clock) = Clock::of(model)? else { return Ok(()) };
        // The two sides of a difference have no clock in common.
        let is_difference = self.label_sets.iter().any(|set| set[0] != 0);
        if clock.length <= 0 || is_difference {
            return Ok(());
        }
        let step = step_for(clock.length);
        self.step = step;
        clock.each(&mut |sample, time, values| {
            let position = (time / step).clamp(0, MAX_STEPS) as u32;
            self.times.add((sample_rows[sample], position), values, 1, budget).map(drop)
        })
    }

    fn add_definitions(&mut self, model: &Model, frames: &mut FrameGroups, budget: &mut Budget) -> Result {
        for (position, origin) in origins(model, frames)?.into_iter().enumerate() {
            let group = frames.groups[position];
            let owner = Owner::of(frames.names.get(group.file)).name();
            let owner = frames.names.add(owner.into())?;
            budget.push(
                &mut self.definitions,
                [group.name.into(), group.file.into(), owner.into(), origin.line],
            )?;
        }
        Ok(())
    }
}

/// The shortest round step, from a microsecond up, that cuts `length` into few enough. Both are in nanoseconds.
fn step_for(length: i64) -> i64 {
    let mut round_steps = (3..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    round_steps.find(|step| length / step < MAX_STEPS).unwrap_or(i64::MAX)
}

/// The line of a sample's innermost frame; 0 if unknown.
fn leaf_line(model: &Model, sample: Sample) -> u32 {
    model.tables.leaf_line(sample).and_then(|line| line.try_into().ok()).unwrap_or(0)
}

/// How one label key is used.
#[derive(Clone, Copy, Default)]
struct KeyUsage {
    labels: usize,
    distinct_values: usize,
}

impl KeyUsage {
    /// A menu is of no use if it is very long, or if its values seldom repeat, as with ids.
    fn is_worth_a_menu(self) -> bool {
        let Self { labels, distinct_values } = self;
        let is_too_long = distinct_values > 1000;
        let seldom_repeats = distinct_values > 50 && 4 * distinct_values > labels;
        let never_repeats = distinct_values > 8 && distinct_values == labels;
        !(is_too_long || seldom_repeats || never_repeats)
    }
}

/// For each label of each sample, its position in `distinct` if its key is worth a menu.
fn menu_labels<'a>(model: &'a Model, distinct: &mut DistinctLabels<'a>) -> Result<Vec<Option<u32>>> {
    let is_id_key = |key: &[u8]| ID_KEYS.iter().chain(&TIME_KEYS).any(|end| key.ends_with(end.as_bytes()));
    let is_id = memory::collect(model.tables.profile.string_table.iter().map(|text| is_id_key(text)))?;

    let mut usages = Vec::<KeyUsage>::new();
    let mut positions = memory::filled(None, model.samples.labels().len())?;
    for (label, slot) in model.samples.labels().iter().zip(&mut positions) {
        if label.is_empty() || is_id[label.key as usize] {
            continue;
        }
        let count_before = distinct.count();
        let position = distinct.add(label)?;
        usages.resize(distinct.names.texts.len(), KeyUsage::default());
        let usage = &mut usages[distinct.key(position)];
        usage.labels += 1;
        usage.distinct_values += usize::from(position == count_before);
        *slot = Some(position as u32);
    }
    for slot in &mut positions {
        *slot = slot.filter(|&position| usages[distinct.key(position as usize)].is_worth_a_menu());
    }
    Ok(positions)
}
