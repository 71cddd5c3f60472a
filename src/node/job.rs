//! Work on the libuv pool.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
use napi::{Env, Task};

use crate::{Code, Error, Result};

/// What a function returns to give JavaScript a promise.
pub type Pending<T> = AsyncTask<Job<T>>;

type Work<T> = Box<dyn FnOnce() -> Result<T> + Send>;

/// A task that runs one closure, and turns a panic into an error.
pub struct Job<T>(Option<Work<T>>);

impl<T: ToNapiValue + TypeName + Send + 'static> Job<T> {
    /// Queues `work`. What it captures is freed on the pool too.
    pub fn spawn(work: impl FnOnce() -> Result<T> + Send + 'static) -> Pending<T> {
        AsyncTask::new(Self(Some(Box::new(work))))
    }
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<T> {
        let work = self.0.take().ok_or_else(|| Error::new(Code::Internal, "a task ran twice"))?;
        // Linux often wakes this thread on the event loop's core, and stops the loop to run it.
        std::thread::yield_now();
        // napi has no guard of its own here.
        Ok(catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
            Err(Error::new(Code::Internal, message.unwrap_or("a task panicked")))
        })?)
    }

    fn resolve(&mut self, _: Env, output: T) -> napi::Result<T> {
        Ok(output)
    }
}
