//! Profile formats and the algorithms on them. Each module uses only those listed before it.

mod error;

pub mod memory;

pub mod pages;

pub mod wire;

pub mod schema;

pub mod container;

pub mod pprof;

pub mod otel;

pub mod analysis;

pub mod v8;

pub mod maple;

pub mod formats;

#[cfg(feature = "node")]
pub mod node;

pub use error::{Code, Error, Result};
