//! OTLP/JSON to protobuf and back, by the messages' descriptors.
//!
//! It is protobuf's JSON mapping, except that the ids of traces and spans are in hex, not base64.

mod read;
mod write;

pub use read::to_protobuf;
pub use write::from_protobuf;

use crate::schema::FieldDescriptor;

/// Whether a field of bytes is written in hex.
fn is_hex(field: &FieldDescriptor) -> bool {
    matches!(field.name, "trace_id" | "span_id" | "profile_id")
}
