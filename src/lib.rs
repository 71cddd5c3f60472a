//! Profile formats and the algorithms on them. Each module uses only those listed before it.

mod error;

pub mod memory;

pub mod pages;

pub mod json;

pub mod wire;

pub mod schema;

pub mod container;

pub mod pprof;

pub mod otel;

pub mod profile;

pub mod formats;

pub mod report;

pub mod capture;

pub mod record;

pub mod project;

#[cfg(feature = "node")]
pub mod node;

pub use error::{Code, Error, Result, camel_case};

/// Differs between releases, and between any two builds that speak differently to JavaScript.
pub const LAYOUT_HASH: u32 = include!(concat!(env!("OUT_DIR"), "/layout_hash"));
