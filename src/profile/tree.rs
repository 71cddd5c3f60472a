//! A model's stacks as one call tree, for folded text and flame graphs.

use super::{By, FrameGroups, Group, Model};
use crate::Result;
use crate::memory::{self, Budget, HashMap, IndexSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// One of the groups of [`CallTree::frames`].
    pub group: u32,
    /// 0 for an outermost function.
    pub depth: u32,
}

pub struct CallTree<'a> {
    model: &'a Model,
    pub frames: FrameGroups<'a>,
    /// The nodes in preorder: each is followed by its descendants. Siblings are in the order of their names.
    pub nodes: Vec<Node>,
    /// For each sample, the position of the node at which its stack ends.
    pub ends: Vec<u32>,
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

impl Model {
    pub fn call_tree(&self, by: By) -> Result<CallTree<'_>> {
        let mut frames = FrameGroups::new(self, by)?;
        let no_stack = Group::named(frames.names.add("(no stack)".into())?);
        let no_stack = memory::intern(&mut frames.groups, no_stack)?;

        let mut growing = GrowingTree::new(self, &frames)?;
        let mut ends = memory::with_capacity(self.samples.len())?;
        for sample in self.samples.iter() {
            let mut node = ROOT;
            for &location in sample.stack.iter().rev() {
                node = growing.enter(node, location)?;
            }
            ends.push(if node == ROOT { growing.child(ROOT, no_stack)? } else { node });
        }

        let (nodes, positions) = in_preorder(growing.edges, &frames)?;
        for end in &mut ends {
            *end = positions[*end as usize];
        }
        Ok(CallTree { model: self, frames, nodes, ends })
    }
}

/// The number of the node above the outermost functions. It is not among [`CallTree::nodes`].
const ROOT: u32 = 0;

/// The tree while stacks are added to it. Its nodes are numbered from 1 in the order in which they are first reached.
struct GrowingTree<'a> {
    frames: &'a FrameGroups<'a>,
    /// The parent and the group of each node. Node `n` is at position `n - 1`.
    edges: IndexSet<(u32, u32)>,
    /// For each location, the last step into it. That is mostly the next one too, which saves a hash lookup.
    last_steps: Vec<Step>,
    /// Where a location of several frames leads from a node, so that its frames are not walked again.
    leaps: HashMap<(u32, u32), u32>,
    budget: Budget,
}

#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
}

impl<'a> GrowingTree<'a> {
    fn new(model: &Model, frames: &'a FrameGroups<'a>) -> Result<Self> {
        let no_step = Step { from: u32::MAX, to: ROOT };
        Ok(Self {
            frames,
            edges: IndexSet::default(),
            last_steps: memory::filled(no_step, model.tables.profile.location.len())?,
            leaps: HashMap::default(),
            budget: model.budget(),
        })
    }

    /// The node that a call to `location` leads to from the node `from`.
    #[inline]
    fn enter(&mut self, from: u32, location: u32) -> Result<u32> {
        let last = self.last_steps[location as usize];
        if last.from == from {
            return Ok(last.to);
        }
        let groups = self.frames.of(location);
        let is_leap = groups.len() > 1;
        if is_leap && let Some(&known) = self.leaps.get(&(from, location)) {
            return Ok(known);
        }
        let mut to = from;
        for &group in groups.iter().rev() {
            to = self.child(to, group)?;
        }
        self.last_steps[location as usize] = Step { from, to };
        if is_leap {
            self.budget.insert(&mut self.leaps, (from, location), to)?;
        }
        Ok(to)
    }

    /// The child of `parent` that has this group. It is added if it is new.
    #[inline]
    fn child(&mut self, parent: u32, group: u32) -> Result<u32> {
        Ok(self.budget.intern(&mut self.edges, (parent, group), SORTING_BYTES)? + 1)
    }
}

/// An edge that sorts by its parent, and then by its child's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedEdge {
    parent: u32,
    /// The place of the child's group when all groups are sorted by name.
    rank: u32,
    child: u32,
}

/// The bytes that [`in_preorder`] holds for each edge. They are charged when the edge is added.
const SORTING_BYTES: usize = size_of::<(RankedEdge, usize, Node, u32)>();

/// Lays out [`GrowingTree::edges`] as [`CallTree::nodes`]. Also returns the position there of each node's number.
fn in_preorder(edges: IndexSet<(u32, u32)>, frames: &FrameGroups) -> Result<(Vec<Node>, Vec<u32>)> {
    let mut groups_by_name = memory::collect(0..frames.groups.len() as u32)?;
    groups_by_name.sort_unstable_by(|&a, &b| {
        frames.names.compare(frames.groups[a as usize], frames.groups[b as usize])
    });
    let mut ranks = memory::filled(0, groups_by_name.len())?;
    for (rank, &group) in (0..).zip(&groups_by_name) {
        ranks[group as usize] = rank;
    }
    let ranked = |(child, (parent, group))| RankedEdge { parent, rank: ranks[group as usize], child };
    let mut edges = Vec::from_iter((1..).zip(edges).map(ranked));
    edges.sort_unstable();

    // For each node, where the edges to its children start. For a node without children, past the end.
    let mut first_edges = vec![edges.len(); edges.len() + 1];
    for (position, edge) in edges.iter().enumerate().rev() {
        first_edges[edge.parent as usize] = position;
    }

    let mut nodes = Vec::with_capacity(edges.len());
    let mut positions = vec![0; edges.len() + 1];
    // The nodes from the root to the current one, each with the next of its edges. Recursion could overflow.
    let mut path = vec![(ROOT, first_edges[ROOT as usize])];
    while let Some((node, next_edge)) = path.last_mut() {
        let Some(edge) = edges.get(*next_edge).filter(|edge| edge.parent == *node) else {
            path.pop();
            continue;
        };
        *next_edge += 1;
        positions[edge.child as usize] = nodes.len() as u32;
        nodes.push(Node { group: groups_by_name[edge.rank as usize], depth: path.len() as u32 - 1 });
        path.push((edge.child, first_edges[edge.child as usize]));
    }
    Ok((nodes, positions))
}
