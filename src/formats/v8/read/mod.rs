//! From JSON text, or a tape, to checked profiles and measurements.

mod bun;
mod cpu;
mod document;
mod frames;
mod head;
mod hermes;
mod log;
mod metrics;
mod sampler;
mod stacks;
mod tape;
mod trace;
mod trace_threads;

pub use document::{MAX_JSON_BYTES, json_too_large};
pub use trace::is_list_of_events;
