//! The binding of `./maple`.

mod pack;
mod unpack;

use napi_derive::napi;

use super::source::entry;
use super::{Job, Output, Pending};
use crate::formats::Source;
use crate::formats::maple::{DecodeRequest, Profile};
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

fn decode(sources: &[&Source], request: &DecodeRequest) -> Result<Tape> {
    let bytes = memory::copy(&sources[0].unpacked(&request.limits)?)?;
    let mut profile = Profile::decode(bytes.into())?;
    profile.retain_module(&request.module);
    pack::pack(&profile, request.heap_limit)
}

entry!(decode -> Tape, maple_decode, maple_decode_async);

/// Copies the tape, and returns the work of encoding it.
fn encoding(words: &[u32], bytes: &[u8], as_pprof: bool) -> Result<impl FnOnce() -> Result<Output> + use<>> {
    let (words, bytes) = (memory::copy(words)?, memory::copy(bytes)?);
    Ok(move || {
        let profile = unpack::unpack(&words, bytes.into())?;
        let encoded = if as_pprof { profile.to_model(usize::MAX)?.encode() } else { profile.encode() };
        encoded.map(Output)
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
