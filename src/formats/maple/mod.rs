//! The profile files of the Maple runtime (OpenArkCompiler): call counts, block counters and hot names.
//!
//! [`Profile::decode`] takes unpacked bytes and keeps everything, for [`Profile::to_model`] and [`Profile::encode`].

mod counters;
mod decode;
mod encode;
mod profile;
mod texts;
mod to_model;

pub use counters::Counters;
pub use profile::{BB_INFO, Block, Body, Field, Header, Profile, Section, item_fields};
pub use texts::Texts;

use serde::Deserialize;
use ts_rs::TS;

use super::{Format, Limits};

/// All that `MapleProfile.decode` is asked.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MapleDecodeRequest")]
pub struct DecodeRequest {
    pub limits: Limits,
    /// The limit on the result once it is JavaScript objects.
    pub heap_limit: usize,
    /// The only module to keep. If it is empty, all are kept.
    pub module: String,
}

pub(super) const FORMAT: Format = Format {
    name: "maple",
    keys: &[],
    recognise: |look| look.bytes.starts_with(MAGIC),
    read: |bytes, reading| {
        let profile = Profile::decode(crate::memory::copy(bytes)?.into())?;
        reading.origin.sections = profile.sections.iter().map(Section::summary).collect();
        profile.to_model(reading.options.limits.max_memory)
    },
    writers: &[],
};

const MAGIC: &[u8; 14] = b"maple.profile\0";

/// Where the directory starts.
const HEADER_SIZE: usize = 36;
const ENTRY_SIZE: usize = 8;
const BLOCK_HEADER_SIZE: usize = 12;

/// The runtime's header struct includes one directory entry.
const MIN_FILE_SIZE: usize = HEADER_SIZE + ENTRY_SIZE;
