//! The model: a valid profile, held compactly.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::lookup::Leaf;
use super::samples::Overflow;
use super::{LineNote, LineShare, LineShares, Sample, Samples, Tables, Track, Warning};
use crate::Result;
use crate::memory::{self, Budget};

/// From this many inlined lines in one location, [`Model::by_stack`] adds equal stacks up.
const MANY_LINES: usize = 32;

/// A profile in which every id and string index is known to be valid.
#[derive(Debug)]
pub struct Model {
    /// Strings, functions, locations and the header. They are shared with the models that are selected from this one.
    pub tables: Arc<Tables>,
    pub samples: Samples,
    /// On which lines of its innermost function each sample's values fell. Only V8 tells.
    pub line_shares: LineShares,
    /// Why some line shares are missing. [`Self::with_lines`] turns these into stored notes.
    pub pending_line_notes: Vec<LineNote>,
    /// The line notes whose messages are among the comments too, and so are written to a file.
    pub(super) stored_line_notes: Vec<LineNote>,
    /// When the samples happened, for samples that each stand for many moments.
    pub timeline: Vec<Track>,
    /// What the reader that built this model skipped or assumed. A derived model has only the comments that say so.
    pub warnings: Vec<Warning>,
    /// When the recording began, if that is known from elsewhere than the header. See [`Self::start`].
    pub(super) known_start: Option<i64>,
    /// The samples in the order of their innermost function's name. It is built at the first lookup.
    pub(super) leaves: OnceLock<Vec<Leaf>>,
    max_memory: usize,
}

impl Model {
    /// Fails if a report on the model would take far more than `max_memory` allows.
    pub fn new(tables: Arc<Tables>, samples: Samples, max_memory: usize) -> Result<Self> {
        check_inlined_frames(&tables, &samples, max_memory)?;
        check_repeated_texts(&tables, max_memory)?;
        let stored_line_notes = LineNote::read_from_comments(&tables);
        Ok(Self { samples, stored_line_notes, ..Self::empty(tables, max_memory) })
    }

    fn empty(tables: Arc<Tables>, max_memory: usize) -> Self {
        Self {
            tables,
            samples: Samples::default(),
            line_shares: LineShares::default(),
            pending_line_notes: Vec::new(),
            stored_line_notes: Vec::new(),
            timeline: Vec::new(),
            warnings: Vec::new(),
            known_start: None,
            leaves: OnceLock::new(),
            max_memory,
        }
    }

    /// A model with the same tables, notes and start, and no samples yet.
    pub(super) fn emptied(&self) -> Self {
        Self {
            pending_line_notes: self.pending_line_notes.clone(),
            stored_line_notes: self.stored_line_notes.clone(),
            known_start: self.known_start,
            ..Self::empty(self.tables.clone(), self.max_memory)
        }
    }

    pub fn copy(&self) -> Result<Self> {
        self.select(&|_, _| true)
    }

    /// The tables, to be changed. They are copied first if another model shares them.
    pub(super) fn tables_mut(&mut self) -> Result<&mut Tables> {
        memory::ensure_available(self.tables.size)?;
        let tables = Arc::make_mut(&mut self.tables);
        // The change may make these two indexes stale.
        tables.name_index.take();
        self.leaves.take();
        Ok(tables)
    }

    /// A fresh budget for one report or one derived model.
    pub fn budget(&self) -> Budget {
        Budget::new(self.max_memory)
    }

    /// About how many bytes the model holds.
    pub fn size(&self) -> usize {
        let timeline_size: usize = self.timeline.iter().map(Track::size).sum();
        self.tables.size + self.samples.size() + self.line_shares.size() + timeline_size
    }

    /// The samples, for a report that reads only their stacks and values.
    ///
    /// Where a location has many lines, equal stacks are added up first, since each visit to a stack then costs far
    /// more than it took to store.
    pub fn by_stack(&self) -> Result<Cow<'_, Samples>> {
        if self.tables.profile.location.iter().all(|location| location.line.len() < MANY_LINES) {
            return Ok(Cow::Borrowed(&self.samples));
        }
        let mut sums = Samples::default();
        let budget = &mut self.budget();
        for sample in self.samples.iter() {
            sums.add_up(Sample { labels: &[], ..sample }, Overflow::Split, budget)?;
        }
        Ok(Cow::Owned(sums))
    }

    /// A model of the samples that `keep` accepts, with their line shares and moments. `keep` is given each sample's
    /// position too.
    pub fn select(&self, keep: &dyn Fn(usize, Sample) -> bool) -> Result<Self> {
        let mut kept = self.emptied();
        let budget = &mut self.budget();
        let mut new_positions = memory::with_capacity(self.samples.len())?;
        for (position, sample) in self.samples.iter().enumerate() {
            let is_kept = keep(position, sample);
            new_positions.push(if is_kept { Some(kept.samples.push(sample, budget)?) } else { None });
        }
        for share in self.line_shares.iter() {
            if let Some(sample) = new_positions[share.sample as usize] {
                kept.line_shares.push(LineShare { sample, ..share }, budget)?;
            }
        }
        kept.timeline = self.timeline.iter().map(|track| track.moved(&new_positions)).collect();
        Ok(kept)
    }
}

/// Counts the inlined frames of every stack as if they were stored, since reports visit each one. Otherwise a small
/// file could repeat one huge location and take quadratic time.
fn check_inlined_frames(tables: &Tables, samples: &Samples, max_memory: usize) -> Result {
    let locations = &tables.profile.location;
    let most_lines = locations.iter().map(|location| location.line.len()).max().unwrap_or(0);
    // Nearly every profile passes this upper bound, which saves a walk over its stacks.
    if size_of_val(samples.frames()).saturating_mul(most_lines) <= max_memory {
        return Ok(());
    }
    let line_counts = samples.frames().iter().map(|&position| locations[position as usize].line.len());
    let frame_count = line_counts.fold(0, usize::saturating_add);
    Budget::new(max_memory).charge(frame_count.saturating_mul(size_of::<u32>()))
}

/// Counts a string once for each sample type or comment that uses it, since reports repeat it that often.
fn check_repeated_texts(tables: &Tables, max_memory: usize) -> Result {
    let of_types = tables.sample_types.iter().flat_map(|kind| [kind.r#type, kind.unit]);
    let indexes = of_types.chain(tables.profile.comment.iter().copied());
    let size = indexes.map(|index| tables.bytes(index).len()).fold(0, usize::saturating_add);
    Budget::new(max_memory).charge(size)
}
