//! Turns a journal's stretches into moments, each with its length, its line and its turn of the event loop.

use std::ops::Range;

use crate::Result;
use crate::capture::CallTree;
use crate::memory::HashMap;
use crate::record::INTERVAL;
use crate::record::journal::Stretch;

/// What a thread did from one sample to the next. Times are in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// A node of the thread's tree, or [`Self::RECORDER`].
    pub node: u32,
    /// The line of the node's script; 0 if unknown.
    pub line: u32,
    /// It counts from 1. `None` while the event loop waits.
    pub turn: Option<u32>,
    pub start: i64,
    pub length: i64,
    /// How many of the sampler's ticks it stands for.
    pub count: i64,
}

impl Moment {
    /// The node of the recorder's time that has no stack of its own: an interrupt, or the start of a piece.
    pub const RECORDER: u32 = u32::MAX;
}

pub struct Moments<Visit> {
    idle_node: Option<u32>,
    window: Range<i64>,
    visit: Visit,
    /// The latest moment, whose length is known when the next begins.
    open: Option<Moment>,
    /// Where the stretches so far end.
    until: i64,
    turn: u32,
    /// Whether the event loop has turned since the latest moment of work began.
    has_turned: bool,
}

impl<Visit: FnMut(Moment) -> Result> Moments<Visit> {
    pub fn new(tree: &CallTree, window: Range<i64>, visit: Visit) -> Self {
        Self { idle_node: tree.idle_node(), window, visit, open: None, until: 0, turn: 0, has_turned: true }
    }

    pub fn add(&mut self, stretch: &Stretch) -> Result {
        let mut lines = LineDealer::new(&stretch.ticks);
        let mut turns = stretch.turns.iter().peekable();
        for &(node, offset, count) in &stretch.samples {
            while turns.next_if(|&&turn| turn <= offset).is_some() {
                self.has_turned = true;
            }
            // The first sample also gets the time before it.
            let start = stretch.from + if self.open.is_none() { 0 } else { offset };
            let line = lines.next(node);
            let is_in_interrupt =
                stretch.interrupts.iter().any(|&(from, until)| (from..until).contains(&offset));
            if is_in_interrupt && Some(node) != self.idle_node {
                self.begin(Moment::RECORDER, 0, start, count)?;
            } else {
                self.begin(node, line, start, count)?;
            }
        }
        self.has_turned |= turns.next().is_some();
        if stretch.until - stretch.ending > i64::from(INTERVAL) {
            self.begin(Moment::RECORDER, 0, stretch.ending, 0)?;
            self.close(stretch.until)?;
        }
        self.until = stretch.until;
        Ok(())
    }

    pub fn finish(mut self) -> Result {
        self.close(self.until)
    }

    fn begin(&mut self, node: u32, line: u32, start: i64, count: i64) -> Result {
        self.close(start)?;
        let is_waiting = Some(node) == self.idle_node;
        if !is_waiting && self.has_turned {
            self.turn += 1;
        }
        self.has_turned = is_waiting;
        self.open =
            Some(Moment { node, line, turn: (!is_waiting).then_some(self.turn), start, length: 0, count });
        Ok(())
    }

    fn close(&mut self, end: i64) -> Result {
        let Some(moment) = self.open.take() else { return Ok(()) };
        let start = moment.start.max(self.window.start);
        let length = end.min(self.window.end) - start;
        if length <= 0 {
            return Ok(());
        }
        // A wait that the window cuts keeps its share of the ticks.
        let count = (moment.count * length / (end - moment.start)).max(moment.count.min(1));
        (self.visit)(Moment { start, length, count, ..moment })
    }
}

/// Gives each sample a line. V8 tells only how often a node was on each line in a whole piece, so the lines are dealt
/// out evenly in those proportions.
struct LineDealer(HashMap<u32, Vec<Share>>);

struct Share {
    line: u32,
    count: i64,
    /// How far this line is behind its share of the samples that have been dealt.
    owed: i64,
}

impl LineDealer {
    fn new(ticks: &[(u32, u32, u32)]) -> Self {
        let mut shares = HashMap::<u32, Vec<Share>>::default();
        for &(node, line, count) in ticks {
            shares.entry(node).or_default().push(Share { line, count: count.into(), owed: 0 });
        }
        Self(shares)
    }

    fn next(&mut self, node: u32) -> u32 {
        let Some(shares) = self.0.get_mut(&node) else { return 0 };
        let mut whole = 0;
        for share in shares.iter_mut() {
            share.owed += share.count;
            whole += share.count;
        }
        let Some(chosen) = shares.iter_mut().max_by_key(|share| share.owed) else { return 0 };
        chosen.owed -= whole;
        chosen.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORK: u32 = 1;
    const IDLE: u32 = 2;

    fn moments(window: Range<i64>, stretches: &[Stretch]) -> Vec<Moment> {
        let mut tree = CallTree::new().unwrap();
        for (name, url) in [("work", "a.js"), ("(idle)", "")] {
            let frame = tree.frame(name, url, !url.is_empty(), (0, 0)).unwrap();
            tree.child(CallTree::ROOT, frame).unwrap();
        }
        let mut found = Vec::new();
        let mut moments = Moments::new(&tree, window, |moment| {
            found.push(moment);
            Ok(())
        });
        stretches.iter().for_each(|stretch| moments.add(stretch).unwrap());
        moments.finish().unwrap();
        found
    }

    fn stretch(from: i64, until: i64, samples: &[(u32, i64, i64)]) -> Stretch {
        Stretch { from, ending: until, until, samples: samples.to_vec(), ..Stretch::default() }
    }

    fn spans(moments: &[Moment]) -> Vec<(u32, i64, i64, i64)> {
        moments.iter().map(|moment| (moment.node, moment.start, moment.length, moment.count)).collect()
    }

    #[test]
    fn moments_tile_the_journal_and_are_cut_to_the_window() {
        let stretches =
            [stretch(0, 3000, &[(WORK, 400, 1), (WORK, 1400, 1)]), stretch(3000, 9000, &[(IDLE, 1000, 5)])];
        let whole = [(WORK, 0, 1400, 1), (WORK, 1400, 2600, 1), (IDLE, 4000, 5000, 5)];
        assert_eq!(spans(&moments(0..i64::MAX, &stretches)), whole);
        assert_eq!(spans(&moments(2000..6000, &stretches)), [(WORK, 2000, 2000, 1), (IDLE, 4000, 2000, 2)]);
    }

    #[test]
    fn a_slow_restart_is_not_the_time_of_the_function_before_it() {
        let slow = Stretch { ending: 1000, ..stretch(0, 5000, &[(WORK, 0, 1)]) };
        let found = moments(0..i64::MAX, &[slow, stretch(5000, 7000, &[(WORK, 900, 1)])]);
        assert_eq!(
            spans(&found),
            [(WORK, 0, 1000, 1), (Moment::RECORDER, 1000, 4000, 0), (WORK, 5000, 2000, 1)]
        );
    }

    #[test]
    fn an_interrupt_is_not_the_time_of_the_function_that_it_interrupted() {
        let samples = [(WORK, 0, 1), (WORK, 1000, 1), (WORK, 2000, 1)];
        let interrupted = Stretch { interrupts: vec![(900, 1500)], ..stretch(0, 3000, &samples) };
        let nodes = Vec::from_iter(moments(0..i64::MAX, &[interrupted]).iter().map(|moment| moment.node));
        assert_eq!(nodes, [WORK, Moment::RECORDER, WORK]);
    }

    #[test]
    fn a_turn_ends_at_a_mark_or_a_wait_and_not_with_a_piece() {
        let work = [(WORK, 0, 1), (WORK, 1000, 1)];
        let stretches = [
            stretch(0, 2000, &work),
            Stretch { turns: vec![500, 600, 1500], ..stretch(2000, 4000, &work) },
            stretch(4000, 7000, &[(WORK, 0, 1), (IDLE, 1000, 1), (WORK, 2000, 1)]),
        ];
        let turns = Vec::from_iter(moments(0..i64::MAX, &stretches).iter().map(|moment| moment.turn));
        assert_eq!(turns, [Some(1), Some(1), Some(1), Some(2), Some(3), None, Some(4)]);
    }

    #[test]
    fn each_line_gets_as_many_samples_as_it_has_ticks() {
        let samples = Vec::from_iter((0..6).map(|index| (WORK, 1000 * index, 1)));
        let ticked = Stretch { ticks: vec![(WORK, 12, 4), (WORK, 13, 2)], ..stretch(0, 6000, &samples) };
        let lines = Vec::from_iter(moments(0..i64::MAX, &[ticked]).iter().map(|moment| moment.line));
        assert_eq!(lines, [12, 13, 12, 12, 13, 12]);
    }
}
