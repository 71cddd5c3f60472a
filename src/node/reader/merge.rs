//! Merging, one input for each call.

use std::sync::Mutex;

use napi_derive::napi;

use super::{Reader, hold};
use crate::analysis::{Merger, Role};
use crate::node::{Handle, Job, Pending, lock};
use crate::{Code, Error, Result};

/// Empty once it has finished or failed.
pub struct Merging(Mutex<Option<Merger>>);

impl Merging {
    fn replace(&self, merger: Option<Merger>) -> Option<Merger> {
        std::mem::replace(&mut *lock(&self.0), merger)
    }

    fn take(&self) -> Result<Merger> {
        self.replace(None).ok_or_else(|| Error::new(Code::Closed, "the merge has ended"))
    }

    fn add(&self, reader: &Reader, role: &str) -> Result {
        let role = match role {
            "subtract" => Role::Subtract,
            "subtractMarked" => Role::SubtractMarked,
            _ => Role::Add,
        };
        let mut merger = self.take()?;
        merger.add(&reader.model, role)?;
        self.replace(Some(merger));
        Ok(())
    }

    fn finish(&self) -> Result<Reader> {
        Ok(hold(self.take()?.finish()?.into()))
    }
}

#[napi(catch_unwind)]
pub fn merger_new(max_memory: f64) -> Handle<Merging> {
    Handle::new(Merging(Mutex::new(Some(Merger::new(max_memory as usize)))), 0)
}

#[napi(catch_unwind)]
pub fn merger_add(merger: Handle<Merging>, reader: Reader, role: String) -> napi::Result<()> {
    Ok(merger.add(&reader, &role)?)
}

#[napi(catch_unwind)]
pub fn merger_add_async(merger: Handle<Merging>, reader: Reader, role: String) -> Pending<()> {
    Job::spawn(move || merger.add(&reader, &role))
}

#[napi(catch_unwind)]
pub fn merger_finish(merger: Handle<Merging>) -> napi::Result<Reader> {
    Ok(merger.finish()?)
}

#[napi(catch_unwind)]
pub fn merger_finish_async(merger: Handle<Merging>) -> Pending<Reader> {
    Job::spawn(move || merger.finish())
}
