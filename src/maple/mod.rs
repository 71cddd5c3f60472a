//! The profile files of the Maple runtime (OpenArkCompiler): call counts, block counters and hot names.
//!
//! - [`is_maple`] tests the magic, and [`convert`] turns unpacked bytes into a pprof builder.
//! - [`Profile::decode`] keeps everything, for [`Profile::summary`], [`Profile::has_counts`],
//!   [`Profile::to_pprof`] and [`Profile::encode`].

mod counters;
mod decode;
mod encode;
mod profile;
mod texts;
mod to_pprof;

pub use counters::Counters;
pub use profile::{BB_INFO, Block, Body, Field, Header, Profile, Section, Summary, item_fields};
pub use texts::Texts;

use bytes::Bytes;

use crate::pprof::Builder;
use crate::{Result, memory};

const MAGIC: &[u8; 14] = b"maple.profile\0";

/// Where the directory starts.
const HEADER_SIZE: usize = 36;
const ENTRY_SIZE: usize = 8;
const BLOCK_HEADER_SIZE: usize = 12;

/// The runtime's header struct includes one directory entry.
const MIN_FILE_SIZE: usize = HEADER_SIZE + ENTRY_SIZE;

pub fn is_maple(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

pub fn convert(bytes: &[u8]) -> Result<Builder> {
    Profile::decode(Bytes::from(memory::copy(bytes)?))?.to_pprof()
}
