//! The data of a flame graph, as the JSON that `js/cli/flamegraph/viewer.js` draws.

use crate::Result;
use crate::analysis::Model;

/// `[names, name of each node, depth of each node, sample types]`, with the nodes in preorder. A sample type
/// is `[flat value of each node, the part of that which is a difference's base]`; the second is empty when
/// there is no base.
pub fn write(model: &Model) -> Result<Vec<u8>> {
    let (tree, mut budget) = (model.call_tree()?, model.budget());
    let mut columns = Vec::new();
    for column in 0..model.tables.sample_types.len() {
        budget.charge(48 * tree.nodes.len() + 16 * model.sample_count())?;
        let mut base = tree.flat_values(column, true)?;
        if base.iter().all(|&value| value == 0) {
            base = Vec::new();
        }
        columns.push((tree.flat_values(column, false)?, base));
    }
    let (names, depths): (Vec<_>, Vec<_>) = tree.nodes.iter().map(|node| (node.name, node.depth)).unzip();
    super::to_json(&(&tree.names, names, depths, columns), budget)
}
