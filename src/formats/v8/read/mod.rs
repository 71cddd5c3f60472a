//! From JSON text, or a tape, to checked profiles and measurements.

mod cpu;
mod document;
mod frames;
mod heap;
mod metrics;
mod tape;
