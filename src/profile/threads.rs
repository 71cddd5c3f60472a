//! What each thread did, in the order of time, whether the timeline or labels hold the times.

use super::start::END_TIME_KEY;
use super::{Clock, Model, Sample, WallTime};
use crate::memory::{self, Budget, IndexMap};
use crate::{Code, Error, Result};

/// The labels that name a thread: ours, dd-trace's, and dd-trace's as OTLP spells it.
const NAME_KEYS: [&str; 4] = ["thread", "thread name", "thread_name", "thread.name"];

/// The labels that tell two threads of one name apart.
const ID_KEYS: [&str; 5] = ["process", "thread id", "thread_id", "os thread id", "os_thread_id"];

/// A stretch of time that one sample stands for. Times are in nanoseconds from the profile's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub start: i64,
    pub end: i64,
    /// A position among the model's samples.
    pub sample: u32,
    /// Its position among all that [`Clock::each`] visits.
    pub moment: u32,
}

impl Slice {
    pub fn length(self) -> i64 {
        self.end - self.start
    }
}

/// The label that names a thread, as indexes into the string table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThreadName {
    pub key: i64,
    pub text: i64,
}

/// One thread's time.
#[derive(Debug)]
pub struct ThreadSlices {
    pub name: Option<ThreadName>,
    /// In the order of time. They never overlap, and some have no length. There is a gap wherever the profiler wrote
    /// no sample, or a filter has dropped one.
    pub slices: Vec<Slice>,
}

/// What tells one thread from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    name: Option<ThreadName>,
    /// The text and number of each label that has one of the [`ID_KEYS`].
    ids: Vec<(i64, i64)>,
    /// The start and offset of its tracks. V8's files need no label to be different threads.
    track: Option<(i64, i64)>,
}

impl Model {
    /// Whether [`Self::threads`] applies: the samples have times, and wall time that is nowhere negative.
    pub fn has_time_order(&self) -> Result<bool> {
        let is_forward = |wall: WallTime| self.samples.iter().all(|sample| wall.among(sample.values) >= 0);
        Ok(WallTime::of(&self.tables).is_some_and(is_forward) && Clock::of(self)?.is_some())
    }

    /// Every thread that has a sample with a time. It fails unless the profile [`Self::has_time_order`].
    pub fn threads(&self) -> Result<Vec<ThreadSlices>> {
        let clock = Clock::of(self)?.ok_or_else(|| lacks("the samples have no times"))?;
        let wall =
            WallTime::of(&self.tables).ok_or_else(|| lacks("the profile does not measure wall time"))?;
        if self.samples.iter().any(|sample| wall.among(sample.values) < 0) {
            return Err(lacks("the profile has negative times, as a difference does"));
        }
        let mut sorter = Sorter::new(self)?;

        for (position, track) in self.timeline.iter().enumerate() {
            let track = Some((track.start, track.offset));
            clock.each_in_track(position, &mut |sample, start, values| {
                sorter.add(track, sample, start, wall.among(values))
            })?;
        }
        let is_end_key = self.tables.strings_among(&[END_TIME_KEY])?;
        clock.each_labelled(&mut |sample, time, values| {
            let length = wall.among(values);
            let is_end = self.samples.get(sample).labels.iter().any(|label| is_end_key[label.key as usize]);
            let start = if is_end { time.saturating_sub(length) } else { time };
            sorter.add(None, sample, start, length)
        })?;
        sorter.finish()
    }
}

fn lacks(what: &str) -> Error {
    let cause = format!(
        "{what}, so what a thread did cannot be put in order; that takes a recording, a V8 CPU profile, a trace, \
         or a wall profile of dd-trace's with its timeline on"
    );
    Error::new(Code::NotFound, cause)
}

/// Sorts slices by their thread, and then by their time.
struct Sorter<'a> {
    model: &'a Model,
    is_name_key: Vec<bool>,
    is_id_key: Vec<bool>,
    threads: IndexMap<Identity, Vec<Slice>>,
    /// The thread of the latest slice. It is kept so that a lookup allocates nothing.
    current: Identity,
    count: u32,
    budget: Budget,
}

impl<'a> Sorter<'a> {
    fn new(model: &'a Model) -> Result<Self> {
        Ok(Self {
            model,
            is_name_key: model.tables.strings_among(&NAME_KEYS)?,
            is_id_key: model.tables.strings_among(&ID_KEYS)?,
            threads: IndexMap::default(),
            current: Identity { name: None, ids: Vec::new(), track: None },
            count: 0,
            budget: model.budget(),
        })
    }

    fn add(&mut self, track: Option<(i64, i64)>, sample: usize, start: i64, length: i64) -> Result {
        self.identify(track, self.model.samples.get(sample));
        if !self.threads.contains_key(&self.current) {
            self.budget.charge(2 * size_of::<(Identity, Vec<Slice>)>() + size_of_val(&*self.current.ids))?;
            self.threads.insert(self.current.clone(), Vec::new());
        }
        let slice =
            Slice { start, end: start.saturating_add(length), sample: sample as u32, moment: self.count };
        self.count += 1;
        self.budget.push(&mut self.threads[&self.current], slice)
    }

    fn identify(&mut self, track: Option<(i64, i64)>, Sample { labels, .. }: Sample) {
        let name = labels.iter().find(|label| self.is_name_key[label.key as usize] && label.str != 0);
        let ids = labels.iter().filter(|label| self.is_id_key[label.key as usize]);
        self.current.name = name.map(|label| ThreadName { key: label.key, text: label.str });
        self.current.track = track;
        self.current.ids.clear();
        self.current.ids.extend(ids.map(|label| (label.str, label.num)));
    }

    fn finish(self) -> Result<Vec<ThreadSlices>> {
        let mut threads = memory::with_capacity(self.threads.len())?;
        for (identity, mut slices) in self.threads {
            memory::ensure_room_to_sort(&slices)?;
            // dd-trace knows when a sample ends, and only assumes when it begins.
            slices.sort_by_key(|slice| (slice.end, slice.start));
            remove_overlaps(&mut slices);
            threads.push(ThreadSlices { name: identity.name, slices });
        }
        Ok(threads)
    }
}

/// Makes each slice begin no earlier than the profile, and than the end of the one before. dd-trace gives every
/// sample the same length, however soon it followed the last.
fn remove_overlaps(slices: &mut [Slice]) {
    let mut covered_until = 0;
    for slice in slices {
        slice.start = slice.start.max(covered_until);
        slice.end = slice.end.max(slice.start);
        covered_until = slice.end;
    }
}
