//! All that the flame graph page draws and adds up. `js/flamegraph/viewer/profile.mjs` reads it.

mod menus;
mod own_lines;
mod sums;
mod timeline;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::menus::menu_labels;
pub(super) use self::own_lines::OwnLinesRequest;
use self::sums::Sums;
use self::timeline::Timeline;
use super::labels::DistinctLabels;
use super::rows::frame_rows;
use super::{Binary, Question, Subject, to_json};
use crate::memory::{self, Budget, IndexSet};
use crate::profile::{By, Filter, FrameGroups, LineNote, LineShare, Model, Owner, State};
use crate::{Result, container};

const GZIP_LEVEL: u32 = 6;

/// The gzip of the JSON of a `Flame`, which only the page reads.
#[derive(Deserialize, TS)]
pub struct FlameRequest {
    /// Idle samples are kept even if it drops them, since the timeline shows them.
    filter: Filter,
}

impl Question for FlameRequest {
    const NAME: &str = "flame";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        container::gzip(&flame(subject.model, self.filter)?, GZIP_LEVEL).map(Binary)
    }
}

/// The call tree, and sums from which the page can work out any choice of labels and time.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Flame<'a> {
    texts: Vec<Cow<'a, str>>,
    /// Each function's name, file and owner, as positions in `texts`.
    definitions: Vec<[u32; 3]>,
    /// For each sample type, the line that `top` gives each function.
    places: Vec<Vec<i64>>,
    /// Each node's position in `definitions`. A node is followed by its descendants.
    frames: Vec<u32>,
    /// Each node's depth.
    depths: Vec<u32>,
    /// The key and value of each label that the menus offer.
    labels: Vec<[Cow<'a, str>; 2]>,
    kinds: Vec<Kind>,
    /// Keyed by a node, a position in `kinds`, and the line of the innermost frame.
    rows: Sums<3>,
    /// The parts of a row that V8 has seen on other lines than the row's own. Keyed by the row and a line.
    ticks: Sums<2>,
    timeline: Option<Timeline<'a>>,
    /// Whether idle time is left out of the graph and the table.
    drops_idle: bool,
    /// Why some time is not on its line.
    notes: Vec<&'a LineNote>,
}

/// All that the page tells samples apart by, beside their stack and their time.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
struct Kind {
    is_base: bool,
    state: Option<State>,
    /// Positions in `labels`.
    labels: Vec<u32>,
}

/// The JSON of the page's data.
pub fn flame(whole: &Model, mut filter: Filter) -> Result<Vec<u8>> {
    let drops_idle = std::mem::take(&mut filter.drops_idle);
    let window = filter.window;
    let (model, states) = whole.filter_with_states(filter)?;
    let model = &model;
    let mut tree = model.call_tree(By::Definition)?;
    let budget = &mut model.budget();
    let type_count = model.tables.sample_types.len();

    let busy = model.select(&|position, _| !(drops_idle && states[position] == Some(State::Idle)))?;
    let mut flame = Flame {
        texts: Vec::new(),
        definitions: definitions(&mut tree.frames)?,
        places: (0..type_count).map(|column| places(&busy, column)).collect::<Result<_>>()?,
        frames: memory::collect(tree.nodes.iter().map(|node| node.group))?,
        depths: memory::collect(tree.nodes.iter().map(|node| node.depth))?,
        labels: Vec::new(),
        kinds: Vec::new(),
        rows: Sums::new(type_count),
        ticks: Sums::new(type_count),
        timeline: None,
        drops_idle,
        notes: model.pending_line_notes.iter().chain(model.line_notes()).collect(),
    };
    let rows = flame.add_samples(model, &tree.ends, &states, budget)?;
    for LineShare { sample, line, values } in model.line_shares.iter() {
        flame.ticks.add([rows[sample as usize].into(), line.into()], values, budget)?;
    }
    // The two sides of a difference have no clock in common.
    if !flame.kinds.iter().any(|kind| kind.is_base) {
        flame.timeline = Timeline::of(model, whole, window, &rows, budget)?;
    }
    flame.texts = memory::collect(tree.frames.names.texts.into_iter())?;
    to_json(&flame, model.budget())
}

impl<'a> Flame<'a> {
    /// `nodes` has the node at which each sample ends. Returns each sample's position in `rows`.
    fn add_samples(
        &mut self,
        model: &'a Model,
        nodes: &[u32],
        states: &[Option<State>],
        budget: &mut Budget,
    ) -> Result<Vec<u32>> {
        let mut distinct = DistinctLabels::new(model)?;
        let mut menu_labels = menu_labels(model, &mut distinct)?.into_iter();
        let mut shown_labels = IndexSet::default();
        let mut kinds = IndexSet::default();
        let mut rows = memory::with_capacity(model.samples.len())?;
        for ((sample, &node), &state) in model.samples.iter().zip(nodes).zip(states) {
            let mut labels = Vec::new();
            for label in menu_labels.by_ref().take(sample.labels.len()).flatten() {
                labels.push(memory::intern(&mut shown_labels, label)?);
            }
            let size = size_of_val(&*labels);
            let kind =
                budget.intern(&mut kinds, Kind { is_base: model.is_base(sample), state, labels }, size)?;
            let key = [node.into(), kind.into(), model.tables.leaf_line(sample).unwrap_or(0)];
            rows.push(self.rows.add(key, sample.values, budget)?);
        }

        for label in shown_labels {
            let key = distinct.names.texts[distinct.key(label as usize)].clone();
            self.labels.push([key, distinct.text(label as usize)?]);
        }
        self.kinds = memory::collect(kinds.into_iter())?;
        Ok(rows)
    }
}

fn definitions(frames: &mut FrameGroups) -> Result<Vec<[u32; 3]>> {
    let mut definitions = memory::with_capacity(frames.groups.len())?;
    for group in &frames.groups {
        let owner = Owner::of(frames.names.get(group.file)).name();
        definitions.push([group.name, group.file, frames.names.add(owner.into())?]);
    }
    Ok(definitions)
}

fn places(model: &Model, column: usize) -> Result<Vec<i64>> {
    let (_, rows) = frame_rows(model, column, By::Definition)?;
    memory::collect(rows.iter().map(|row| row.line))
}
