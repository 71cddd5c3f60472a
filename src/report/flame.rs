//! The call tree with its values, as a flame graph draws it.

use serde::Serialize;

use crate::profile::{By, Model};
use crate::{Result, memory};

/// Each node is followed by its descendants.
#[derive(Serialize)]
pub struct Flame {
    names: Vec<String>,
    /// For each node, a position in `names`.
    frames: Vec<u32>,
    depths: Vec<u32>,
    columns: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    flat: Vec<i128>,
    /// The part of `flat` that is a difference's base. Empty when there is none.
    base: Vec<i128>,
}

pub fn flame(model: &Model) -> Result<Flame> {
    let (tree, mut budget, mut columns) = (model.call_tree(By::Function)?, model.budget(), Vec::new());
    for column in 0..model.tables.sample_types.len() {
        let base = Some(tree.flat_values(column, true)?).filter(|base| base.iter().any(|&value| value != 0));
        let column = Column { flat: tree.flat_values(column, false)?, base: base.unwrap_or_default() };
        budget.charge(size_of_val(&*column.flat) + size_of_val(&*column.base))?;
        columns.push(column);
    }
    let names =
        memory::collect((0..tree.frames.groups.len() as u32).map(|group| tree.frames.name(group).into()))?;
    let (frames, depths) = tree.nodes.iter().map(|node| (node.group, node.depth)).unzip();
    Ok(Flame { names, frames, depths, columns })
}
