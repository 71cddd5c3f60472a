//! pprof's `profile.proto`, and writers that need no struct for each sample.

mod messages;
pub mod walk;
mod writer;

pub use messages::*;
pub use writer::ProfileWriter;
