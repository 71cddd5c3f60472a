//! The stacks as one tree of function names, for folded text and flame graphs.

use super::{By, FrameGroups, Group, Model};
use crate::Result;
use crate::memory::{self, HashMap, IndexSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// One of [`CallTree::frames`]' groups.
    pub group: u32,
    /// 0 for an outermost function.
    pub depth: u32,
}

pub struct CallTree<'a> {
    model: &'a Model,
    pub frames: FrameGroups<'a>,
    /// Each node is followed by its descendants. Siblings are in the order of their names.
    pub nodes: Vec<Node>,
    /// The node at which each sample ends.
    pub ends: Vec<u32>,
}

impl Model {
    pub fn call_tree(&self, by: By) -> Result<CallTree<'_>> {
        let (mut frames, mut budget) = (FrameGroups::new(self, by)?, self.budget());
        let no_stack =
            memory::intern(&mut frames.groups, Group::named(frames.names.add("(no stack)".into())?))?;
        // A parent and a group. The root is node 0, and node `n` is at `n - 1`.
        let mut edges = IndexSet::default();
        // Where a location of several lines leads from a node, so that its lines are not walked again.
        let mut leaps = HashMap::default();
        let mut ends = memory::with_capacity(self.samples.len())?;
        // The last step into each location, which is mostly the next one too.
        let mut recent = memory::filled((u32::MAX, 0), self.tables.profile.location.len())?;
        for sample in self.samples.iter() {
            let mut node = 0;
            for &location in sample.stack.iter().rev() {
                if recent[location as usize].0 == node {
                    node = recent[location as usize].1;
                    continue;
                }
                let (from, lines) = (node, frames.of(location));
                if let Some(&known) = leaps.get(&(from, location)).filter(|_| lines.len() > 1) {
                    node = known;
                    continue;
                }
                for &group in lines.iter().rev() {
                    node = budget.intern(&mut edges, (node, group), SORTED_EDGE)? + 1;
                }
                recent[location as usize] = (from, node);
                if lines.len() > 1 {
                    budget.insert(&mut leaps, (from, location), node)?;
                }
            }
            ends.push(if node == 0 {
                budget.intern(&mut edges, (0, no_stack), SORTED_EDGE)? + 1
            } else {
                node
            });
        }
        let mut sorted = memory::collect(0..frames.groups.len() as u32)?;
        sorted.sort_unstable_by(|&a, &b| {
            frames.names.compare(frames.groups[a as usize], frames.groups[b as usize])
        });
        let mut ranks = memory::filled(0, sorted.len())?;
        (0..).zip(&sorted).for_each(|(rank, &group)| ranks[group as usize] = rank);
        let edges = (1..).zip(edges).map(|(child, (parent, group))| [parent, ranks[group as usize], child]);
        let (nodes, positions) = in_preorder(edges.collect(), &sorted);
        ends.iter_mut().for_each(|end| *end = positions[*end as usize]);
        Ok(CallTree { model: self, frames, nodes, ends })
    }
}

/// What [`in_preorder`] holds for an edge.
const SORTED_EDGE: usize = size_of::<([u32; 3], usize, Node, u32)>();

/// Takes `[parent, rank, child]` edges. Returns the nodes, and each child's position among them.
fn in_preorder(mut edges: Vec<[u32; 3]>, groups: &[u32]) -> (Vec<Node>, Vec<u32>) {
    edges.sort_unstable();
    let mut first_edge = vec![edges.len(); edges.len() + 1];
    edges.iter().enumerate().rev().for_each(|(at, [parent, ..])| first_edge[*parent as usize] = at);
    let (mut nodes, mut positions) = (Vec::with_capacity(edges.len()), vec![0; edges.len() + 1]);
    // The open ancestors, each with the next of its edges.
    let mut path = vec![(0, first_edge[0])];
    while let Some((node, next)) = path.last_mut() {
        let Some(&[_, rank, child]) = edges.get(*next).filter(|[parent, ..]| parent == node) else {
            path.pop();
            continue;
        };
        *next += 1;
        positions[child as usize] = nodes.len() as u32;
        nodes.push(Node { group: groups[rank as usize], depth: path.len() as u32 - 1 });
        path.push((child, first_edge[child as usize]));
    }
    (nodes, positions)
}

impl CallTree<'_> {
    /// For each node, the sum over the samples that end there.
    pub fn flat_values(&self, column: usize) -> Result<Vec<i128>> {
        let mut sums = memory::filled(0, self.nodes.len())?;
        for (sample, &end) in self.model.samples.iter().zip(&self.ends) {
            sums[end as usize] += i128::from(sample.values[column]);
        }
        Ok(sums)
    }
}
