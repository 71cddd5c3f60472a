//! Keeps the profiler's signal from interrupting the event loop's waits.
//!
//! libuv counts a wait that a signal interrupts as work. Under any V8 profiler, an idle service therefore reports an
//! `eventLoopUtilization` near 100%, and sheds load or scales out if it goes by that. libuv can block the signal while
//! it waits, as Node.js has it do under `--prof`. V8 then takes one sample when the wait ends.

use napi::Env;
use napi_derive::napi;

/// Turns the blocking on or off for this thread's loop. Returns whether that changed anything.
/// JavaScript calls it only in Node.js itself, since other runtimes merely imitate libuv.
#[napi(catch_unwind)]
pub fn set_quiet_waits(env: Env, is_on: bool) -> napi::Result<bool> {
    // SAFETY: it is the live loop of the thread that has called us.
    Ok(unsafe { set_blocking(env.get_uv_event_loop()?.cast(), is_on) })
}

/// # Safety
/// `event_loop` is this thread's `uv_loop_t`.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
unsafe fn set_blocking(event_loop: *mut u64, is_on: bool) -> bool {
    use std::ffi::c_int;

    type Configure = unsafe extern "C" fn(*mut u64, c_int, ...) -> c_int;
    const UV_LOOP_BLOCK_SIGNAL: c_int = 0;
    // libuv has no call that undoes the option, so its bit in the loop's `flags` is cleared by hand. That field is the
    // eighth word in `uv.h`, and libuv 1 keeps the layout of its structs.
    const FLAGS_WORD: usize = 7;
    const BLOCKS_SIGPROF: u64 = 1;

    // SAFETY: the loop is far longer than eight words, and only this thread uses its flags. The function has this type
    // in every libuv 1. JavaScript turns the blocking off only after this has seen the bit turn on.
    unsafe {
        let flags = event_loop.add(FLAGS_WORD);
        let was_on = *flags & BLOCKS_SIGPROF != 0;
        let configure = libc::dlsym(libc::RTLD_DEFAULT, c"uv_loop_configure".as_ptr());
        if !is_on {
            *flags &= !BLOCKS_SIGPROF;
        } else if !configure.is_null() {
            let configure = std::mem::transmute::<*mut libc::c_void, Configure>(configure);
            configure(event_loop, UV_LOOP_BLOCK_SIGNAL, libc::SIGPROF);
        }
        was_on != (*flags & BLOCKS_SIGPROF != 0)
    }
}

/// # Safety
/// It does nothing.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
unsafe fn set_blocking(_: *mut u64, _: bool) -> bool {
    false
}
