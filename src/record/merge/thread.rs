//! One thread of a recording, as its journal tells it.

use std::ops::Range;

use super::moments::{Moment, Moments};
use super::thinning::Lengths;
use crate::Result;
use crate::capture::CallTree;
use crate::memory::HashMap;
use crate::pprof::Label;
use crate::profile::Builder;
use crate::record::journal::{Entry, HeapValue, Journal, Owner};

pub struct Thread {
    journal: Journal,
    pub owner: Owner,
    /// Its nodes have the positions that they have in the journal.
    pub tree: CallTree,
    /// The latest bytes of each node.
    pub heap: HashMap<HeapValue, HashMap<u32, i64>>,
    failure: Option<String>,
    pub has_ended: bool,
}

impl Thread {
    /// Reads all but the moments, whose lengths are only added to `lengths`. `None` if the journal is still empty.
    pub fn survey(journal: Journal, window: Range<i64>, lengths: &mut Lengths) -> Result<Option<Self>> {
        let (mut owner, mut failure, mut has_ended) = (None, None, false);
        let mut tree = CallTree::new()?;
        let mut heap = HashMap::<HeapValue, HashMap<u32, i64>>::default();
        journal.each_entry(|entry| {
            match entry {
                Entry::Start(given) => owner = Some(given),
                Entry::Calls { functions, nodes } => {
                    for function in functions {
                        tree.frame(&function.name, &function.url, function.has_script, function.start)?;
                    }
                    for (parent, frame) in nodes {
                        if parent as usize >= tree.nodes.len() || frame as usize >= tree.frames.list.len() {
                            return Err(journal.damaged("a call has no caller or no function"));
                        }
                        tree.child(parent, frame)?;
                    }
                }
                Entry::Time(stretch) => {
                    if stretch.samples.iter().any(|&(node, ..)| node as usize >= tree.nodes.len()) {
                        return Err(journal.damaged("a sample has no stack"));
                    }
                    if stretch.from < window.end && stretch.until > window.start {
                        lengths.add(&stretch);
                    }
                }
                Entry::Heap { value, changes } => heap.entry(value).or_default().extend(changes),
                Entry::Failure(reason) => failure = Some(reason),
                Entry::End => has_ended = true,
            }
            Ok(())
        })?;
        Ok(owner.map(|owner| Self { journal, owner, tree, heap, failure, has_ended }))
    }

    /// Visits the moments in `window`, in order. Together they cover all the time that the journal does.
    pub fn each_moment(&self, window: Range<i64>, visit: impl FnMut(Moment) -> Result) -> Result {
        let mut moments = Moments::new(&self.tree, window, visit);
        self.journal.each_entry(|entry| match entry {
            Entry::Time(stretch) => moments.add(&stretch),
            _ => Ok(()),
        })?;
        moments.finish()
    }

    pub fn process_name(&self) -> String {
        format!("{} {}", self.owner.script, self.owner.pid)
    }

    fn name(&self) -> String {
        match self.owner.thread {
            0 => format!("{} main", self.process_name()),
            number => format!("{} worker {number}", self.process_name()),
        }
    }

    pub fn labels(&self, builder: &mut Builder) -> Result<Vec<Label>> {
        Ok(vec![builder.label("process", self.process_name())?, builder.label("thread", self.name())?])
    }

    /// Why the recorder gave up on this thread, if it did.
    pub fn failure(&self) -> Option<String> {
        Some(format!("{} is not recorded to its end: {}", self.name(), self.failure.as_ref()?))
    }
}
