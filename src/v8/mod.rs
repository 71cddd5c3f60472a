//! V8's `.cpuprofile` and `.heapprofile`: conversion to pprof, and accounting of time and energy.
//!
//! Every parser takes unpacked bytes, in any text encoding.
//!
//! - [`Document::to_pprof`] turns either kind of file into a pprof builder.
//! - [`Document::parse`] tells the kinds apart, and [`Metrics::parse`] reads energy measurements.
//! - [`CpuProfile::costs`] and [`Places::find`] give what [`account`] and [`cpu_to_pprof`] need.

mod accounting;
mod cost;
mod energy;
mod locate;
mod profile;
mod read;
mod to_pprof;
mod tree;

pub use accounting::{Accounts, Link, Owner, Record, Relation, Report, Summary, account};
pub use cost::{Cost, Costs, Energy};
pub use energy::{Measured, Metrics, spread};
pub use locate::{Class, Package, Place, Places, Sources, Verdicts, Warning};
pub use profile::{CpuProfile, Document, Frame, Frames, HeapProfile};
pub use to_pprof::{cpu_to_pprof, heap_to_pprof};
pub use tree::Tree;
