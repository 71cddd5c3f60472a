//! The Node-API binding. A function here converts its arguments, calls the core, and converts the result.
//!
//! - Every entry is `#[napi(catch_unwind)]` and every task is a [`Job`], so no panic reaches the host.
//! - JavaScript checks the arguments, and passes only primitives, handles and unshared typed arrays.
//! - A task owns copies of its inputs. Results are returned in memory that V8 owns, as an [`Output`].
//! - Whatever reads a profile takes `source::Given`s, and a request of its own type.
//! - What outlives a call is behind a [`Handle`].

// napi registers nothing in a test build, where its functions would look unused.
#![cfg_attr(test, allow(dead_code))]

mod builder;
mod capture;
mod classes;
mod codec;
mod compare;
mod error;
mod handle;
mod job;
mod maple;
mod open;
mod otlp;
mod output;
#[cfg(feature = "panic-hook")]
mod panic_hook;
mod period;
mod project;
mod quiet_waits;
mod reader;
mod record;
mod source;
mod v8;

pub use handle::Handle;
pub use job::{Job, Pending};
pub use output::{Columns, Output};

/// Reads a structured argument. Those cross as JSON, since reading that runs none of the caller's code.
#[inline(never)]
pub fn parse_json<T: serde::de::DeserializeOwned>(json: &str) -> crate::Result<T> {
    serde_json::from_str(json)
        .map_err(|error| crate::Error::new(crate::Code::InvalidArgument, error.to_string()))
}

/// Locks a mutex and ignores poisoning, so that a caught panic does not fail every later call.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
