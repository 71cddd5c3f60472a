//! From JSON text, or a tape, to checked profiles and measurements.

mod cpu;
mod document;
mod frames;
mod heap;
mod json;
mod metrics;
mod tape;
