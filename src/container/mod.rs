//! What a profile may be wrapped in: compression and text encodings.

mod compress;
mod sniff;
mod text;
mod unpack;

pub use compress::{DEFAULT_GZIP_LEVEL, gzip};
pub use sniff::*;
pub use text::{decode_text, readable};
pub use unpack::{Compression, DEFAULT_MAX_BYTES, read_file, unpack};
