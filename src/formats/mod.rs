//! Recognises and opens any kind of profile, and writes the text forms.

pub mod flame;
pub mod folded;
mod json;
mod open;
mod otlp;

pub use json::to_json;
pub use open::{Format, OpenOptions, Opened, Origin, open, validate};
