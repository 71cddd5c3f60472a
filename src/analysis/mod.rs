//! Questions about a valid pprof profile: lookups, totals, call trees, filters and merging.

mod calls;
mod census;
mod filter;
mod groups;
mod ids;
mod lookup;
mod merge;
mod model;
mod parse;
mod parse_samples;
mod samples;
mod suggest;
mod tables;
mod top;
mod tree;
mod units;
mod validate;

pub use calls::Direction;
pub use filter::Filter;
pub use groups::By;
pub use merge::{Merger, Role};
pub use model::Model;
pub use tables::Tables;
pub use top::{Row, Sort};
pub use tree::{CallTree, Node};
pub use validate::Problems;
