//! The protobuf wire format: varints, tags and lengths. It knows no message.

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::{FlatMessage, Writer};

/// Protobuf's own ceiling on a message, which other readers enforce.
pub const MAX_MESSAGE_BYTES: usize = i32::MAX as usize;

/// How deep recursive values and unknown groups may nest.
pub const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WireType {
    Varint = 0,
    Fixed64 = 1,
    Delimited = 2,
    StartGroup = 3,
    EndGroup = 4,
    Fixed32 = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag {
    pub field: u32,
    pub wire_type: WireType,
}

#[cold]
pub fn too_deep() -> crate::Error {
    crate::Error::new(crate::Code::TooDeep, format!("nested more than {MAX_DEPTH} levels deep"))
}
