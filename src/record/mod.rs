//! The recording of a whole command.
//!
//! Each thread of the command appends short pieces to a journal of its own, so one that is killed loses only its
//! last. The journals lie in one folder, and [`merge`] makes one profile of them.

mod direct;
mod journal;
mod merge;
mod writer;

pub use direct::{Callbacks, DirectPlan, DirectRecorder};
pub use journal::{HeapValue, is_settled};
pub use merge::{MergeRequest, merge};
pub use writer::{JournalPlan, JournalWriter, SharedWriter};

/// The time between two samples of the stack, in microseconds. It is that of `node --cpu-prof`.
pub const INTERVAL: u32 = 1000;

/// The mean number of bytes between two sampled allocations.
pub const HEAP_INTERVAL: u32 = 128 << 10;
