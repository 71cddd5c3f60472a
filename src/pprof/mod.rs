//! pprof's `profile.proto`, and a builder of valid profiles.

mod builder;
mod messages;
mod recorder;
mod samples;
mod stacks;
pub mod walk;

pub use builder::Builder;
pub use messages::*;
pub use recorder::{Batch, Header, Recorder, Times};
pub use samples::sort_labels;
