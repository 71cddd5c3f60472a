//! The binding of `merge`, which adds readers up one at a time.

use std::sync::{Arc, Mutex};

use napi_derive::napi;

use super::{Reader, hand_over};
use crate::formats::{Opened, Origin};
use crate::memory::IndexSet;
use crate::node::{Handle, Job, Pending, lock};
use crate::profile::{Merger, Role};
use crate::{Code, Error, Result};

const MAX_WARNINGS: usize = 1000;

/// The sum of the inputs so far.
pub struct Progress {
    merger: Merger,
    /// The inputs' warnings, each once.
    warnings: IndexSet<String>,
}

/// A merge that JavaScript holds. It is empty once it has finished or failed.
type Merging = Handle<Mutex<Option<Progress>>>;

fn take(merging: &Merging) -> Result<Progress> {
    lock(merging).take().ok_or_else(|| Error::new(Code::Closed, "the merge has ended"))
}

fn add(merging: &Merging, reader: &Reader) -> Result {
    let mut progress = take(merging)?;
    let room = MAX_WARNINGS - progress.warnings.len();
    progress.warnings.extend(reader.origin.warnings.iter().take(room).cloned());
    progress.merger.add(&reader.model, Role::Add)?;
    *lock(merging) = Some(progress);
    Ok(())
}

fn finish(merging: &Merging) -> Result<Reader> {
    let Progress { merger, warnings } = take(merging)?;
    let origin = Origin { warnings: warnings.into_iter().collect(), ..Origin::default() };
    Ok(hand_over(Arc::new(Opened { model: merger.finish()?, origin })))
}

#[napi(catch_unwind)]
pub fn merger_new(max_memory: f64) -> Merging {
    let progress = Progress { merger: Merger::new(max_memory as usize), warnings: IndexSet::default() };
    Handle::new(Mutex::new(Some(progress)), 0)
}

#[napi(catch_unwind)]
pub fn merger_add(merging: Merging, reader: Reader) -> napi::Result<()> {
    Ok(add(&merging, &reader)?)
}

#[napi(catch_unwind)]
pub fn merger_add_async(merging: Merging, reader: Reader) -> Pending<()> {
    Job::spawn(move || add(&merging, &reader))
}

#[napi(catch_unwind)]
pub fn merger_finish(merging: Merging) -> napi::Result<Reader> {
    Ok(finish(&merging)?)
}

#[napi(catch_unwind)]
pub fn merger_finish_async(merging: Merging) -> Pending<Reader> {
    Job::spawn(move || finish(&merging))
}
