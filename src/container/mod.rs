//! What a profile may be wrapped in: compression and text encodings.

mod compress;
mod limited;
mod sniff;
mod text;
mod unpack;

pub use compress::{DEFAULT_GZIP_LEVEL, gzip};
pub use limited::{DEFAULT_MAX_BYTES, read_file};
pub use sniff::*;
pub use text::{decode_text, readable, refuse_unmarked_utf16};
pub use unpack::{Compression, unpack};
