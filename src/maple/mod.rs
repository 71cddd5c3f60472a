//! The profile files of the Maple runtime (OpenArkCompiler): call counts, block counters and hot names.
//!
//! [`Profile::decode`] takes unpacked bytes and keeps everything, for [`Profile::summary`],
//! [`Profile::to_pprof`] and [`Profile::encode`].

mod counters;
mod decode;
mod encode;
mod profile;
mod texts;
mod to_pprof;

pub use counters::Counters;
pub use profile::{BB_INFO, Block, Body, Field, Header, Profile, Section, Summary, item_fields};
pub use texts::Texts;

const MAGIC: &[u8; 14] = b"maple.profile\0";

/// Where the directory starts.
const HEADER_SIZE: usize = 36;
const ENTRY_SIZE: usize = 8;
const BLOCK_HEADER_SIZE: usize = 12;

/// The runtime's header struct includes one directory entry.
const MIN_FILE_SIZE: usize = HEADER_SIZE + ENTRY_SIZE;
