//! Gets a turn on a thread whose JavaScript never yields.

use std::ptr::null_mut;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{InterruptCallback, Isolate};
use crate::{Code, Error, Result};

/// A thread that has V8 interrupt its isolate when the time is up.
pub struct Alarm {
    /// The way to the thread, and the thread. They are taken when the alarm is dropped.
    running: Option<(Sender<Duration>, JoinHandle<()>)>,
    /// Ties the alarm to the isolate's thread and lifetime.
    _isolate: Isolate,
}

/// An isolate, for the one call that any thread may make.
struct Remote(Isolate);

// SAFETY: `Isolate::RequestInterrupt` is thread-safe, and nothing else is called through this.
unsafe impl Send for Remote {}

impl Remote {
    fn interrupt(&self, callback: InterruptCallback) {
        // SAFETY: the isolate outlives its `Alarm`, which waits for this thread to end.
        unsafe { (self.0.api.request_interrupt)(self.0.object, callback, null_mut()) }
    }
}

impl Alarm {
    /// V8 calls `callback` on the isolate's thread, once that runs JavaScript. The callback must run none itself. It
    /// may still be called after the alarm has been dropped.
    pub fn new(isolate: Isolate, callback: InterruptCallback) -> Result<Self> {
        let (sender, waits) = mpsc::channel();
        let remote = Remote(isolate);
        let keep_time = move || {
            let mut wait = Duration::MAX;
            loop {
                wait = match waits.recv_timeout(wait) {
                    Ok(new_wait) => new_wait,
                    Err(RecvTimeoutError::Timeout) => {
                        remote.interrupt(callback);
                        Duration::MAX
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            }
        };
        let thread = thread::Builder::new().name("pprof-alarm".into()).spawn(keep_time);
        let thread = thread
            .map_err(|error| Error::new(Code::OutOfMemory, format!("cannot start a thread: {error}")))?;
        Ok(Self { running: Some((sender, thread)), _isolate: isolate })
    }

    /// Makes it ring once, after `wait`, in place of any earlier setting.
    pub fn set(&self, wait: Duration) {
        if let Some((sender, _)) = &self.running {
            // The thread listens for as long as the sender exists.
            let _ = sender.send(wait);
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}
