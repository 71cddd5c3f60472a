//! From JSON text to checked profiles and measurements.

mod cpu;
mod document;
mod frames;
mod heap;
mod json;
mod metrics;
