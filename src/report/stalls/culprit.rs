//! Finds the stack and the line that held most of a stall.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Result;
use crate::memory::{self, Budget, HashMap};
use crate::profile::{Model, Node, Slice, State, States, WallTime};

/// The stack goes on into a callee only while that holds one part in this many of the stall. Where the time fans out
/// further, the caller says more than any one leaf.
const LEAST_PART: i64 = 4;

/// One frame of the stack that held a stall.
pub struct HeldFrame {
    pub definition: u32,
    /// How long it was on the stack, in nanoseconds.
    pub time: i64,
    /// For the innermost frame, the line that it was on for longest, if that is known.
    pub line: Option<i64>,
}

pub struct Culprits<'a> {
    model: &'a Model,
    states: &'a States,
    /// The call tree, in preorder.
    nodes: Vec<Node>,
    parents: Vec<Option<u32>>,
    /// For each sample, the node at which its stack ends.
    ends: Vec<u32>,
    /// For each sample that V8 has ticks for, the value and number of its heaviest line.
    hot_lines: HashMap<u32, (i64, i64)>,
}

impl<'a> Culprits<'a> {
    pub fn new(model: &'a Model, states: &'a States, nodes: Vec<Node>, ends: Vec<u32>) -> Result<Self> {
        let mut parents = memory::with_capacity(nodes.len())?;
        let mut path = Vec::new();
        for (position, node) in (0..).zip(&nodes) {
            path.truncate(node.depth as usize);
            parents.push(path.last().copied());
            memory::push(&mut path, position)?;
        }

        let mut hot_lines = HashMap::default();
        if let Some(wall) = WallTime::of(&model.tables) {
            for share in model.line_shares.iter() {
                let line = (wall.among(share.values), i64::from(share.line));
                let heaviest = hot_lines.entry(share.sample).or_insert(line);
                *heaviest = line.max(*heaviest);
            }
        }
        Ok(Self { model, states, nodes, parents, ends, hot_lines })
    }

    /// The stack that held most of these slices, leaf first.
    pub fn of(&self, slices: &[Slice], budget: &mut Budget) -> Result<Vec<HeldFrame>> {
        // The collector has no stack, so it is named only if nothing else ran.
        let is_collecting = |slice: &Slice| self.state(*slice) == Some(State::CollectingGarbage);
        let has_other = !slices.iter().all(is_collecting);
        let counted = slices.iter().filter(|slice| !(has_other && is_collecting(slice))).copied();

        let mut own_times = BTreeMap::new();
        for slice in counted.clone() {
            *own_times.entry(self.node_of(slice)).or_default() += slice.length();
        }
        let whole: i64 = own_times.values().sum();
        let heaviest_callees = self.heaviest_callees(own_times.clone());

        let mut stack = Vec::new();
        let mut innermost = None;
        while let Some(&(time, callee)) = heaviest_callees.get(&innermost) {
            let is_minor =
                |node| time < whole / LEAST_PART || own_times.get(&node).is_some_and(|&own| own >= time);
            if innermost.is_some_and(is_minor) {
                break;
            }
            budget.push(
                &mut stack,
                HeldFrame { definition: self.nodes[callee as usize].group, time, line: None },
            )?;
            innermost = Some(callee);
        }
        stack.reverse();
        if let Some(leaf) = stack.first_mut() {
            leaf.line = self.heaviest_line(counted.filter(|&slice| Some(self.node_of(slice)) == innermost));
        }
        Ok(stack)
    }

    fn state(&self, slice: Slice) -> Option<State> {
        self.states.of_sample(self.model.samples.get(slice.sample as usize))
    }

    /// The node at which a slice's stack ends. For a wait, that is the function that waits.
    fn node_of(&self, slice: Slice) -> u32 {
        let end = self.ends[slice.sample as usize];
        let waiter = self.parents[end as usize].filter(|_| self.state(slice) == Some(State::Idle));
        waiter.unwrap_or(end)
    }

    /// For each node that has a callee with any time, the time and node of the heaviest. `None` stands for the root.
    fn heaviest_callees(&self, mut times: BTreeMap<u32, i64>) -> HashMap<Option<u32>, (i64, u32)> {
        let mut heaviest = HashMap::default();
        // A node comes after its parent, so its time is complete when it is the last one left.
        while let Some((node, time)) = times.pop_last() {
            let parent = self.parents[node as usize];
            let known = heaviest.entry(parent).or_insert((time, node));
            if time >= known.0 {
                *known = (time, node);
            }
            if let Some(parent) = parent {
                *times.entry(parent).or_default() += time;
            }
        }
        heaviest
    }

    fn heaviest_line(&self, slices: impl Iterator<Item = Slice>) -> Option<i64> {
        let mut times = HashMap::<i64, i64>::default();
        for slice in slices {
            let of_ticks = self.hot_lines.get(&slice.sample).map(|&(_, line)| line);
            let line = of_ticks
                .or_else(|| self.model.tables.leaf_line(self.model.samples.get(slice.sample as usize)));
            if let Some(line) = line.filter(|&line| line > 0) {
                *times.entry(line).or_default() += slice.length();
            }
        }
        times.into_iter().max_by_key(|&(line, time)| (time, Reverse(line))).map(|(line, _)| line)
    }
}
