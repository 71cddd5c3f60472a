//! The binding of the direct engine.
//!
//! What it holds of V8 must go before the isolate does, and a [`Handle`] lives until its thread ends. So that is kept
//! here, and a clean-up hook of the environment frees it.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue};
use napi::{Env, sys};
use napi_derive::napi;

use super::Handle;
use crate::capture::direct::{self, CpuProfiler, Isolate, JsString, ProfileId, Strings};
use crate::capture::{Allocations, Piece};
use crate::memory::HashMap;
use crate::{Code, Error, Result};

/// Makes and reads strings through Node-API. It is used only while a handle scope of its environment is open.
pub(super) struct HostStrings(pub Env);

impl Strings for HostStrings {
    fn make(&self, text: &str) -> Result<JsString<'_>> {
        // SAFETY: a `napi_value` is a `Local`, and this one lives as long as the open scope.
        let made = unsafe {
            ToNapiValue::to_napi_value(self.0.raw(), text).map(|value| JsString::from_raw(value.cast()))
        };
        made.map_err(internal)
    }

    fn read(&self, text: JsString) -> Result<String> {
        // SAFETY: V8 has made the string in the open scope.
        unsafe { String::from_napi_value(self.0.raw(), text.as_raw() as sys::napi_value) }.map_err(internal)
    }
}

fn internal(error: napi::Error) -> Error {
    Error::new(Code::Internal, error.reason.clone())
}

/// What one thread holds of V8.
struct Engine {
    isolate: Isolate,
    profilers: HashMap<u32, CpuProfiler>,
    /// The latest number that a profiler or a title was given.
    serial: u32,
    owns_heap_sampler: bool,
}

impl Drop for Engine {
    fn drop(&mut self) {
        // V8 crashes if an isolate ends while its heap is being sampled.
        if self.owns_heap_sampler {
            self.isolate.stop_heap_sampler();
        }
    }
}

thread_local! {
    // It is never dropped with the thread, since the isolate is gone by then.
    static ENGINE: ManuallyDrop<RefCell<Option<Engine>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

fn with_engine<T>(work: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
    ENGINE.with(|engine| work(engine.borrow_mut().as_mut().ok_or_else(closed)?))
}

fn closed() -> Error {
    Error::new(Code::Closed, "the profiler has stopped")
}

impl Engine {
    fn profiler(&mut self, id: u32) -> Result<&mut CpuProfiler> {
        self.profilers.get_mut(&id).ok_or_else(closed)
    }

    fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }
}

/// Makes the direct engine ready on this thread. Returns whether it may run here.
#[napi(catch_unwind)]
pub fn direct_open(env: Env) -> napi::Result<bool> {
    if ENGINE.with(|engine| engine.borrow().is_some()) {
        return Ok(true);
    }
    // SAFETY: JavaScript has called us, and the hook below drops the engine before the isolate is disposed of.
    let Some(isolate) = (unsafe { Isolate::current() }) else { return Ok(false) };
    env.add_env_cleanup_hook((), |()| drop(ENGINE.with(|engine| engine.take())))?;
    let engine = Engine { isolate, profilers: HashMap::default(), serial: 0, owns_heap_sampler: false };
    ENGINE.with(|slot| slot.replace(Some(engine)));
    Ok(true)
}

/// Makes a profiler, and returns its number.
#[napi(catch_unwind)]
pub fn direct_new(interval_micros: u32) -> napi::Result<u32> {
    Ok(with_engine(|engine| {
        let id = engine.next_serial();
        engine.profilers.insert(id, CpuProfiler::new(engine.isolate, interval_micros));
        Ok(id)
    })?)
}

#[napi(catch_unwind)]
pub fn direct_dispose(profiler: u32) -> napi::Result<()> {
    drop(with_engine(|engine| Ok(engine.profilers.remove(&profiler)))?);
    Ok(())
}

/// Starts a piece, and returns its number.
#[napi(catch_unwind)]
pub fn direct_begin(env: Env, profiler: u32) -> napi::Result<u32> {
    let strings = HostStrings(env);
    let title = strings.make(&with_engine(|engine| Ok(engine.next_serial().to_string()))?)?;
    let started = with_engine(|engine| Ok(engine.profiler(profiler)?.start(title)))?;
    Ok(started.ok_or_else(|| Error::new(Code::Internal, "V8 did not start a profile"))?.0)
}

#[napi(catch_unwind)]
pub fn direct_end(profiler: u32, piece: u32, lines: bool) -> napi::Result<Handle<Piece>> {
    Ok(with_engine(|engine| {
        let profile = engine.profiler(profiler)?.stop(ProfileId(piece)).ok_or_else(closed)?;
        Ok(Handle::new(direct::copy_piece(&profile, lines)?, 0))
    })?)
}

/// Starts sampling the heap. Returns false if someone else is doing so.
#[napi(catch_unwind)]
pub fn direct_start_heap(interval: u32, depth: u16) -> napi::Result<bool> {
    Ok(with_engine(|engine| {
        engine.owns_heap_sampler |= engine.isolate.start_heap_sampler(interval.into(), depth);
        Ok(engine.owns_heap_sampler)
    })?)
}

#[napi(catch_unwind)]
pub fn direct_stop_heap() -> napi::Result<()> {
    Ok(with_engine(|engine| {
        if std::mem::take(&mut engine.owns_heap_sampler) {
            engine.isolate.stop_heap_sampler();
        }
        Ok(())
    })?)
}

/// The allocations that are alive. Nothing if the sampler is not ours, or someone else has stopped it.
#[napi(catch_unwind)]
pub fn direct_allocations(env: Env) -> napi::Result<Option<Handle<Allocations>>> {
    Ok(with_engine(|engine| {
        if !engine.owns_heap_sampler {
            return Ok(None);
        }
        let allocations = direct::copy_allocations(engine.isolate, &HostStrings(env))?;
        engine.owns_heap_sampler = allocations.is_some();
        Ok(allocations.map(|allocations| Handle::new(allocations, 0)))
    })?)
}
