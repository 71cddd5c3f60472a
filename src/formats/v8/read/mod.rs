//! From JSON text, or a tape, to checked profiles and measurements.

mod bun;
mod cpu;
mod document;
mod event;
mod frames;
mod head;
mod hermes;
mod metrics;
mod sampler;
mod stacks;
mod tape;
mod trace;
mod trace_threads;
mod v8_log;

pub use document::{MAX_JSON_BYTES, json_too_large};
pub use event::is_list_of_events;
