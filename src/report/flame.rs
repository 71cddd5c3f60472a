//! All that the flame graph page draws and adds up.

use std::borrow::Cow;

use serde::Serialize;

use super::labels::Distinct;
use super::listing::origins;
use crate::Result;
use crate::memory::{self, Budget, IndexSet};
use crate::profile::{By, Clock, Model, Owner, TIME_KEYS};

/// The timeline has at most this many steps.
const MAX_STEPS: i64 = 250;

/// Sums by a pair of numbers, as columns.
#[derive(Default, Serialize)]
struct Sums {
    #[serde(skip)]
    keys: IndexSet<(u32, u32)>,
    first: Vec<u32>,
    second: Vec<u32>,
    /// By sample type.
    values: Vec<Vec<i128>>,
}

impl Sums {
    fn add(&mut self, key: (u32, u32), values: &[i64], sign: i128, budget: &mut Budget) -> Result<u32> {
        let at = budget.intern(&mut self.keys, key, 2 * size_of_val(values))? as usize;
        self.values.resize(values.len(), Vec::new());
        if at == self.first.len() {
            memory::push(&mut self.first, key.0).and_then(|()| memory::push(&mut self.second, key.1))?;
            self.values.iter_mut().try_for_each(|column| memory::push(column, 0))?;
        }
        self.values
            .iter_mut()
            .zip(values)
            .for_each(|(column, &value)| column[at] += sign * i128::from(value));
        Ok(at as u32)
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Flame<'a> {
    texts: Vec<Cow<'a, str>>,
    /// The name, file and owner as positions in `texts`, and the line.
    definitions: Vec<[i64; 4]>,
    /// Each node's definition and depth. A node is followed by its descendants.
    frames: Vec<u32>,
    depths: Vec<u32>,
    /// Keys and values.
    labels: Vec<[Cow<'a, str>; 2]>,
    /// Whether it is a difference's base, and then positions in `labels`.
    label_sets: Vec<Vec<u32>>,
    /// By node and label set.
    rows: Sums,
    /// By row and line.
    lines: Sums,
    /// By row and step.
    times: Sums,
    /// In nanoseconds.
    step: i64,
    notes: &'a [String],
}

/// For each label, its position among `distinct`'s values if its key is worth a menu.
fn menu_values<'a>(model: &'a Model, distinct: &mut Distinct<'a>) -> Result<Vec<Option<u32>>> {
    let is_id = |key: &[u8]| {
        let ends = ["span id", "span_id", "trace id", "trace_id", "pprof::base"];
        ends.iter().chain(&TIME_KEYS).any(|end| key.ends_with(end.as_bytes()))
    };
    let is_id = memory::collect(model.tables.profile.string_table.iter().map(|text| is_id(text)))?;
    let (mut counts, mut found) =
        (Vec::<[usize; 2]>::new(), memory::filled(None, model.samples.labels().len())?);
    for (label, found) in model.samples.labels().iter().zip(&mut found) {
        if !label.is_empty() && !is_id[label.key as usize] {
            let (known, value) = (distinct.values.len(), distinct.add(label)?);
            counts.resize(distinct.names.texts.len(), [0; 2]);
            let [uses, values] = &mut counts[distinct.key(value)];
            (*uses, *values, *found) = (*uses + 1, *values + usize::from(value == known), Some(value as u32));
        }
    }
    let is_per_sample = |[uses, values]: [usize; 2]| {
        values > 1000 || values > 50 && 4 * values > uses || values > 8 && values == uses
    };
    found
        .iter_mut()
        .for_each(|it| *it = it.filter(|&value| !is_per_sample(counts[distinct.key(value as usize)])));
    Ok(found)
}

pub fn flame(model: &Model) -> Result<Flame<'_>> {
    let (mut tree, budget, mut flame) =
        (model.call_tree(By::Definition)?, &mut model.budget(), Flame::default());
    let (mut distinct, mut shown, mut sets) =
        (Distinct::new(model)?, IndexSet::default(), IndexSet::default());
    let mut values = menu_values(model, &mut distinct)?.into_iter();
    let mut rows = memory::with_capacity(model.samples.len())?;
    for (sample, &node) in model.samples.iter().zip(&tree.ends) {
        let mut set = vec![u32::from(model.is_base(sample))];
        for value in values.by_ref().take(sample.labels.len()).flatten() {
            set.push(memory::intern(&mut shown, value)?);
        }
        let size = size_of_val(&*set);
        let row = flame.rows.add((node, budget.intern(&mut sets, set, size)?), sample.values, 1, budget)?;
        flame.lines.add((row, leaf_line(model, sample.stack)), sample.values, 1, budget)?;
        rows.push(row);
    }
    for tick in model.ticks.iter() {
        let (row, start) =
            (rows[tick.stack[0] as usize], leaf_line(model, model.samples.get(tick.stack[0] as usize).stack));
        flame.lines.add((row, start), tick.values, -1, budget)?;
        flame.lines.add((row, tick.stack[1]), tick.values, 1, budget)?;
    }
    // The two sides of a difference have no clock in common.
    if let Some(clock) =
        Clock::of(model)?.filter(|clock| clock.length > 0 && sets.iter().all(|set| set[0] == 0))
    {
        let mut steps = (3..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
        let step = steps.find(|step| clock.length / step < MAX_STEPS).unwrap_or(i64::MAX);
        clock.each(&mut |sample, time, values| {
            flame
                .times
                .add((rows[sample], (time / step).clamp(0, MAX_STEPS) as u32), values, 1, budget)
                .map(drop)
        })?;
        flame.step = step;
    }
    let frames = &mut tree.frames;
    for (group, origin) in origins(model, frames)?.into_iter().enumerate() {
        let (name, file) = (frames.groups[group].name, frames.groups[group].file);
        let owner = Owner::of(frames.names.get(file)).name();
        budget.push(
            &mut flame.definitions,
            [name.into(), file.into(), frames.names.add(owner.into())?.into(), origin.line],
        )?;
    }
    for value in shown {
        let key = distinct.names.texts[distinct.key(value as usize)].clone();
        flame.labels.push([key, distinct.text(value as usize)?]);
    }
    (flame.frames, flame.depths) = tree.nodes.iter().map(|node| (node.group, node.depth)).unzip();
    let (texts, label_sets) =
        (memory::collect(tree.frames.names.texts.into_iter())?, memory::collect(sets.into_iter())?);
    Ok(Flame { texts, label_sets, notes: &model.tick_notes, ..flame })
}

fn leaf_line(model: &Model, stack: &[u32]) -> u32 {
    let line = stack.first().and_then(|&leaf| model.tables.profile.location[leaf as usize].line.first());
    line.and_then(|line| line.line.try_into().ok()).unwrap_or(0)
}
