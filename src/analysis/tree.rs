//! The stacks as one tree of function names, for folded text and flame graphs.

use std::collections::hash_map::Entry;

use super::groups::FrameGroups;
use super::{By, Model};
use crate::Result;
use crate::memory::{self, HashMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// A position in [`CallTree::names`].
    pub name: u32,
    /// 0 for an outermost function.
    pub depth: u32,
}

pub struct CallTree<'a> {
    model: &'a Model,
    pub names: Vec<String>,
    /// Each node is followed by its descendants. Siblings are in the order of their names.
    pub nodes: Vec<Node>,
    /// The node at which each sample ends.
    ends: Vec<u32>,
}

/// What a node takes while the tree is built and read.
const NODE_BYTES: usize = 80;

impl Model {
    pub fn call_tree(&self) -> Result<CallTree<'_>> {
        let mut groups = FrameGroups::new(self, By::Function)?;
        let no_stack = groups.names.add("(no stack)")?;
        let mut budget = self.budget();
        // From a parent and a name to a child. The root is 0.
        let mut children = HashMap::<(u32, u32), u32>::default();
        let mut ends = memory::with_capacity(self.samples.len())?;
        for sample in self.samples.iter() {
            let mut node = 0;
            for name in groups.along(sample.stack).rev().chain(sample.stack.is_empty().then_some(no_stack)) {
                let next = children.len() as u32 + 1;
                node = match children.entry((node, name)) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => budget.charge(NODE_BYTES).map(|()| *entry.insert(next))?,
                };
            }
            ends.push(node);
        }
        let mut sorted: Vec<(String, u32)> = groups.names.set.into_iter().zip(0..).collect();
        sorted.sort_unstable();
        let mut ranks = vec![0; sorted.len()];
        (0..).zip(&sorted).for_each(|(rank, (_, name))| ranks[*name as usize] = rank);
        let edges = children.into_iter().map(|((parent, name), child)| [parent, ranks[name as usize], child]);
        let (nodes, positions) = in_preorder(edges.collect());
        ends.iter_mut().for_each(|end| *end = positions[*end as usize]);
        Ok(CallTree { model: self, names: sorted.into_iter().map(|(name, _)| name).collect(), nodes, ends })
    }
}

/// Takes `[parent, name, child]` edges. Returns the nodes, and each child's position among them.
fn in_preorder(mut edges: Vec<[u32; 3]>) -> (Vec<Node>, Vec<u32>) {
    edges.sort_unstable();
    let mut first_edge = vec![edges.len(); edges.len() + 1];
    edges.iter().enumerate().rev().for_each(|(at, [parent, ..])| first_edge[*parent as usize] = at);
    let (mut nodes, mut positions) = (Vec::with_capacity(edges.len()), vec![0; edges.len() + 1]);
    // The open ancestors, each with the next of its edges.
    let mut path = vec![(0, first_edge[0])];
    while let Some((node, next)) = path.last_mut() {
        let Some(&[_, name, child]) = edges.get(*next).filter(|[parent, ..]| parent == node) else {
            path.pop();
            continue;
        };
        *next += 1;
        positions[child as usize] = nodes.len() as u32;
        nodes.push(Node { name, depth: path.len() as u32 - 1 });
        path.push((child, first_edge[child as usize]));
    }
    (nodes, positions)
}

impl CallTree<'_> {
    /// For each node, the sum over the samples that end there. With `base_only`, over those that a
    /// difference marks as its base.
    pub fn flat_values(&self, column: usize, base_only: bool) -> Result<Vec<i128>> {
        let mut sums = memory::with_capacity(self.nodes.len())?;
        sums.resize(self.nodes.len(), 0);
        for (sample, &end) in self.model.samples.iter().zip(&self.ends) {
            if !base_only || self.model.is_base(sample) {
                sums[end as usize] += i128::from(sample.values[column]);
            }
        }
        Ok(sums)
    }
}
