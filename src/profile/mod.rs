//! The one model of a profile: what every format is read into, and every report is made from.

mod builder;
mod filter;
mod groups;
mod ids;
mod labels;
mod lookup;
mod merge;
mod model;
mod owner;
pub mod recorder;
mod samples;
mod stacks;
mod suggest;
mod tables;
mod timeline;
mod tree;
mod units;
mod validate;

pub use builder::Builder;
pub use filter::{Choice, Filter};
pub use groups::{By, FrameGroups, Group, Names};
pub use labels::{LabelGroups, LabelValue};
pub use merge::{Merger, Role};
pub use model::Model;
pub use owner::{InPackage, Owner, WASM};
pub use samples::{Counts, Sample, Samples};
pub use suggest::quote;
pub use tables::Tables;
pub use timeline::{Moment, MomentLog, Moments, Track, Weight};
pub use tree::{CallTree, Node};
pub use units::CountScale;
pub use validate::{Problems, stray_in_label};
