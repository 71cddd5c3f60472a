//! The one model of a profile: what every format is read into, and every report is made from.
//!
//! Start at [`Model`], which holds [`Tables`] and [`Samples`]. A reader makes one with a [`Builder`], and a [`Merger`]
//! adds several up. Most other files here each add one operation to `Model`.
//!
//! Three words for numbers that refer to things: an *index* is into the string table, an *id* is what pprof gives a
//! mapping, location or function, and a *position* is a place in any other list, counted from 0.

mod annotate;
pub mod batches;
mod builder;
mod choices;
mod clock;
mod distinct_stacks;
mod encode;
mod filter;
mod groups;
mod idle;
mod ids;
mod labels;
mod line_shares;
mod lines;
mod lookup;
mod mean;
mod merge;
mod model;
mod moves;
mod names;
mod normalize;
mod notes;
mod owner;
mod prune;
mod reached;
mod recording;
mod redefine;
mod samples;
mod stacks;
mod start;
mod state;
mod suggest;
mod tables;
mod threads;
mod timeline;
mod totals;
mod tree;
mod trim;
pub mod units;
mod validate;
mod values;
mod window;

pub use builder::Builder;
pub(crate) use choices::mask;
pub use clock::Clock;
pub use filter::{Choice, Filter};
pub use groups::{By, FrameGroups, Group};
pub use labels::{LabelGroups, LabelValue};
pub use line_shares::{LineShare, LineShares};
pub use merge::{Merger, Role};
pub use model::Model;
pub use moves::Move;
pub use names::Names;
pub use notes::{LineNote, LineProblem, Warning};
pub use owner::{InPackage, Owner, WASM};
pub use recording::{TURN_KEY, WallTime};
pub use redefine::Redefinition;
pub use samples::{Counts, Sample, Samples, shared_end};
pub use start::{END_TIME_KEY, TIME_KEYS, TimeLabels};
pub use state::{State, States};
pub use suggest::{hint, quote};
pub use tables::{SCRIPT_EXTENSIONS, Tables};
pub use threads::{Slice, ThreadName, ThreadSlices};
pub use timeline::{Moment, MomentPacker, Moments, Track, Weight};
pub use tree::{CallTree, Node};
pub use units::{CountScale, common_factors};
pub use validate::{Problems, stray_in_label};
pub use values::share;
