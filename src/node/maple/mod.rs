//! The binding of `./maple`.

mod pack;
mod unpack;

use napi_derive::napi;

use super::source::entry;
use super::{Job, Output, Pending};
use crate::formats::maple::Profile;
use crate::formats::{Options, Source};
use crate::{Result, memory};
use pack::Tape;

/// How a section's body is laid out on the tape. `js/maple/sections.js` has the same numbers.
mod form {
    pub const BLOCKS: u32 = 0;
    pub const LITERALS: u32 = 1;
    pub const BLOCK_TEXT: u32 = 2;
    pub const FILE_DESC: u32 = 3;
    pub const UNKNOWN: u32 = 4;
}

fn decode(sources: &[&Source], options: &Options) -> Result<Tape> {
    let mut profile = Profile::decode(memory::copy(&sources[0].unpacked(options)?)?.into())?;
    profile.retain_module(&options.module);
    pack::pack(&profile, options.heap_limit)
}

entry!(decode -> Tape, maple_decode, maple_decode_async);

fn encoding(words: &[u32], bytes: &[u8], as_pprof: bool) -> Result<impl FnOnce() -> Result<Output> + use<>> {
    let (words, bytes) = (memory::copy(words)?, memory::copy(bytes)?);
    Ok(move || {
        let profile = unpack::unpack(&words, bytes.into())?;
        if as_pprof { profile.to_model(usize::MAX)?.encode() } else { profile.encode() }.map(Output)
    })
}

#[napi(catch_unwind)]
pub fn maple_encode(words: &[u32], bytes: &[u8], as_pprof: bool) -> napi::Result<Output> {
    Ok(encoding(words, bytes, as_pprof)?()?)
}

#[napi(catch_unwind)]
pub fn maple_encode_async(words: &[u32], bytes: &[u8], as_pprof: bool) -> napi::Result<Pending<Output>> {
    Ok(Job::spawn(encoding(words, bytes, as_pprof)?))
}
