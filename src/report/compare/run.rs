//! One profile, as pairing and comparing see it: its functions, and the tree of their calls.

use crate::profile::{By, CallTree, FrameGroups, Group, Model, common_factors};
use crate::report::rows::frame_rows;
use crate::{Result, memory};

/// The version that a run belongs to: the old one or the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Base,
    Next,
}

/// A definition that some sample holds.
pub struct Function {
    pub group: Group,
    /// Its position among the run's `frames`.
    pub position: u32,
    /// The line with the most flat value.
    pub hot_line: i64,
    pub flat: f64,
    pub cum: f64,
}

/// A node of the call tree. It is followed by its descendants.
#[derive(Clone, Copy)]
pub struct Call {
    /// A position in `Run::functions`, until the comparison puts the function's identity in its place.
    pub function: u32,
    pub depth: u32,
    pub flat: f64,
}

pub struct Run<'a> {
    pub frames: FrameGroups<'a>,
    pub functions: Vec<Function>,
    pub tree: Vec<Call>,
    /// What shares are measured against.
    pub whole: f64,
    /// What one observation by the profiler is worth.
    pub grain: f64,
}

impl<'a> Run<'a> {
    pub fn of(model: &'a Model, column: usize) -> Result<Self> {
        let (_, rows) = frame_rows(model, column, By::Definition)?;
        let call_tree = model.call_tree(By::Definition)?;
        let flats = call_tree.flat_values(column)?;
        let CallTree { frames, nodes, .. } = call_tree;

        let mut functions = Vec::new();
        let mut function_of_group = memory::filled(None, rows.len())?;
        let mut tree = memory::with_capacity(nodes.len())?;
        for (node, flat) in nodes.iter().zip(flats) {
            // The tree has one more group than the rows, for the samples without a stack.
            let Some(row) = rows.get(node.group as usize) else { continue };
            let function = *function_of_group[node.group as usize].get_or_insert(functions.len() as u32);
            if function as usize == functions.len() {
                let new = Function {
                    group: frames.groups[node.group as usize],
                    position: node.group,
                    hot_line: row.line,
                    flat: row.flat.0 as f64,
                    cum: row.cum.0 as f64,
                };
                memory::push(&mut functions, new)?;
            }
            tree.push(Call { function, depth: node.depth, flat: flat as f64 });
        }
        Ok(Self { frames, functions, tree, whole: model.whole(column) as f64, grain: grain(model, column) })
    }

    /// Each caller and callee, as positions in `functions`. A pair comes once for each node of the tree.
    pub fn calls(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut path = Vec::new();
        self.tree.iter().filter_map(move |call| {
            path.truncate(call.depth as usize);
            let caller = path.last().copied();
            path.push(call.function as usize);
            Some((caller?, call.function as usize))
        })
    }
}

/// What one observation by the profiler is worth. It follows from a count of samples if there is one, or else
/// from the period. Failing both, it is one count, or the mean value of a sample record.
pub fn grain(model: &Model, column: usize) -> f64 {
    let tables = &model.tables;
    let whole = model.whole(column) as f64;
    let unit = tables.text(tables.sample_types[column].unit);
    let size_of = |other: &str| common_factors(other, &unit).map(|(other, ours)| other as f64 / ours as f64);

    let count_column = ["samples", "sample"].iter().find_map(|name| tables.column(Some(name)).ok());
    if let Some(count_column) = count_column.filter(|&other| other != column) {
        return whole / (model.whole(count_column) as f64).max(1.0);
    }
    if tables.profile.period > 0
        && let Some(kind) = &tables.profile.period_type
        && let Some(size) = size_of(&tables.text(kind.unit))
    {
        return tables.profile.period as f64 * size;
    }
    size_of("count").unwrap_or(whole / model.samples.len().max(1) as f64)
}
