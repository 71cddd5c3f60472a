//! V8's sampler of the stack, and its profiles.

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;

use super::{Api, Isolate, JsString, Object, Started};

#[derive(Clone, Copy, PartialEq)]
pub struct ProfileId(pub u32);

/// A sampler of the stack. It samples while any of its profiles is running.
pub struct CpuProfiler {
    api: &'static Api,
    object: Object,
    running: Vec<ProfileId>,
}

impl CpuProfiler {
    pub fn new(isolate: Isolate, interval_micros: u32) -> Self {
        const DEBUG_NAMING: c_int = 1;
        const LAZY_LOGGING: c_int = 0;
        let api = isolate.api;
        // SAFETY: the isolate is alive, and the interval is set before any profile runs, as V8 demands.
        let object = unsafe {
            let object = (api.new_profiler)(isolate.object, DEBUG_NAMING, LAZY_LOGGING);
            (api.set_interval)(object, interval_micros.clamp(1, c_int::MAX as u32) as c_int);
            object
        };
        Self { api, object, running: Vec::new() }
    }

    /// `None` if a running profile has the same title, or too many are running.
    pub fn start(&mut self, title: JsString) -> Option<ProfileId> {
        const RECORD_SAMPLES: bool = true;
        // SAFETY: the profiler and the title are alive.
        let Started { id, status } = unsafe { (self.api.start)(self.object, title.0, RECORD_SAMPLES) };
        let id = (status == 0).then_some(ProfileId(id))?;
        self.running.push(id);
        Some(id)
    }

    /// `None` if it is not running.
    pub fn stop(&mut self, id: ProfileId) -> Option<CpuProfile<'_>> {
        self.running.remove(self.running.iter().position(|&running| running == id)?);
        // SAFETY: the profiler is alive.
        let object = unsafe { (self.api.stop)(self.object, id.0) };
        (!object.is_null()).then(|| CpuProfile { api: self.api, object, profiler: PhantomData })
    }
}

impl Drop for CpuProfiler {
    fn drop(&mut self) {
        while let Some(&id) = self.running.last() {
            self.stop(id);
        }
        // SAFETY: no profile runs, and those that were stopped borrowed this, so they are gone.
        unsafe { (self.api.dispose)(self.object) }
    }
}

/// A profile that has stopped. V8's sampling thread no longer touches its tree.
pub struct CpuProfile<'profiler> {
    api: &'static Api,
    object: Object,
    profiler: PhantomData<&'profiler mut CpuProfiler>,
}

impl CpuProfile<'_> {
    fn node(&self, object: Object) -> CpuNode<'_> {
        CpuNode { api: self.api, object, profile: PhantomData }
    }

    pub fn root(&self) -> CpuNode<'_> {
        // SAFETY: the profile is alive.
        self.node(unsafe { (self.api.root)(self.object) })
    }

    /// In microseconds.
    pub fn start_time(&self) -> i64 {
        // SAFETY: the profile is alive.
        unsafe { (self.api.start_time)(self.object) }
    }

    /// Each sample's node, and its time in microseconds.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = (CpuNode<'_>, i64)> {
        let Self { api, object, .. } = *self;
        // SAFETY: the profile is alive, and each index is below its count.
        unsafe {
            (0..(api.sample_count)(object))
                .map(move |index| (self.node((api.sample)(object, index)), (api.sample_time)(object, index)))
        }
    }
}

impl Drop for CpuProfile<'_> {
    fn drop(&mut self) {
        // SAFETY: the profile is ours, and its nodes borrowed it, so they are gone.
        unsafe { (self.api.delete)(self.object) }
    }
}

#[derive(Clone, Copy)]
pub struct CpuNode<'profile> {
    api: &'static Api,
    object: Object,
    profile: PhantomData<&'profile ()>,
}

// SAFETY, for each block here: the node's profile is alive, and holds the node's texts and children.
impl<'profile> CpuNode<'profile> {
    pub fn id(self) -> u32 {
        unsafe { (self.api.node_id)(self.object) }
    }

    pub fn name(self) -> &'profile CStr {
        unsafe { CStr::from_ptr((self.api.name)(self.object)) }
    }

    pub fn url(self) -> &'profile CStr {
        unsafe { CStr::from_ptr((self.api.url)(self.object)) }
    }

    pub fn has_script(self) -> bool {
        unsafe { (self.api.script_id)(self.object) > 0 }
    }

    /// The function's line and column, from 1, or 0 if unknown.
    pub fn start(self) -> (u32, u32) {
        unsafe { ((self.api.line)(self.object).max(0) as u32, (self.api.column)(self.object).max(0) as u32) }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let count = unsafe { (self.api.child_count)(self.object) };
        (0..count).map(move |index| Self { object: unsafe { (self.api.child)(self.object, index) }, ..self })
    }

    /// Each line on which the node was sampled, and how often. A line may come more than once.
    pub fn line_ticks(self) -> impl Iterator<Item = (u32, u32)> {
        let width = if self.api.has_tick_columns { 3 } else { 2 };
        let count = unsafe { (self.api.line_count)(self.object) };
        // A `LineTick` is `width` 32-bit numbers, so this has room for all that V8 writes.
        let mut words = vec![0; width * count as usize];
        let is_filled = count > 0 && unsafe { (self.api.line_ticks)(self.object, words.as_mut_ptr(), count) };
        let filled = if is_filled { count as usize } else { 0 };
        (0..filled)
            .map(move |tick| ((words[tick * width] as i32).max(0) as u32, words[tick * width + width - 1]))
    }
}
