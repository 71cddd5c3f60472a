//! Declares a message once and derives its struct, its codecs and its JavaScript from that.

mod declare;
mod descriptor;
mod field;
mod footprint;
pub mod kind;
mod message;
mod narrow;
mod tape_in;
mod tape_out;

pub use descriptor::{Descriptor, FieldDescriptor, Kind, Package, Shape};
pub use field::{Field, List, Member, Single};
pub use footprint::{Footprint, Memory};
pub use message::Message;
pub use tape_in::{CHUNK_WORDS, Chunk, TapeCursor, TapeIn};
pub use tape_out::TapeOut;

pub(crate) use declare::{field_type, messages};
pub(crate) use tape_in::mismatch;

/// The longest list that crosses to or from JavaScript. V8 stores longer arrays as hash tables.
pub const MAX_LIST_LENGTH: usize = 1 << 25;
