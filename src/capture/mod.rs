//! Profiles that are taken in this process.
//!
//! An engine samples the stack without a pause, and hands over what it has as one [`Piece`] after another. The
//! direct engine is in [`direct`]. The portable one is Node's inspector, whose profiles are turned into pieces.
//! A [`Period`] adds pieces up, and ends in the model.

mod call_tree;
pub mod direct;
mod export;
mod labels;
mod period;
mod piece;

pub use call_tree::{CallTree, Node};
pub use export::{Bodies, ExportRequest, export};
pub use labels::{LabelChanges, LabelSet};
pub use period::{Period, UsedSets};
pub use piece::{Allocated, Allocations, Counted, Piece, Sample, Window};
