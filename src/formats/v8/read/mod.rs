//! From JSON text, or a tape, to checked profiles and measurements.

mod cpu;
mod document;
mod frames;
mod head;
mod metrics;
mod tape;
mod trace;

pub use trace::is_list_of_events;
