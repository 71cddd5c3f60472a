//! Compares two versions of a program: their difference, and whether their runs got heavier beyond their noise.

mod callers;
mod comparison;
mod difference;
mod gate;
mod pairing;
mod run;
mod statistics;

pub use comparison::Comparison;
pub use difference::{Subtraction, difference};
pub use gate::{Gate, GateSettings, NO_INLINING};
pub use run::Side;
