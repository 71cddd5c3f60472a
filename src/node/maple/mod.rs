//! The binding of `./maple`.

mod pack;
mod unpack;

use bytes::Bytes;
use napi_derive::napi;
use serde::Deserialize;

use super::{Job, Output, Pending, parse_json};
use crate::maple::Profile;
use crate::{Result, container, memory};
use pack::Tape;

/// How a section's body is laid out on the tape. `js/maple/sections.js` has the same numbers.
mod form {
    pub const BLOCKS: u32 = 0;
    pub const LITERALS: u32 = 1;
    pub const BLOCK_TEXT: u32 = 2;
    pub const FILE_DESC: u32 = 3;
    pub const UNKNOWN: u32 = 4;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DecodeOptions {
    module: String,
    max_bytes: usize,
    heap_limit: f64,
}

fn decoding(bytes: &[u8], options: &str) -> Result<impl FnOnce() -> Result<Tape> + use<>> {
    let (bytes, options) = (memory::copy(bytes)?, parse_json::<DecodeOptions>(options)?);
    Ok(move || {
        let unpacked = match container::unpack(&bytes, options.max_bytes)? {
            std::borrow::Cow::Owned(unpacked) => unpacked,
            std::borrow::Cow::Borrowed(_) => bytes,
        };
        let mut profile = Profile::decode(Bytes::from(unpacked))?;
        profile.retain_module(&options.module);
        pack::pack(&profile, options.heap_limit as usize)
    })
}

#[napi(catch_unwind)]
pub fn maple_decode(bytes: &[u8], options: String) -> napi::Result<Tape> {
    Ok(decoding(bytes, &options)?()?)
}

#[napi(catch_unwind)]
pub fn maple_decode_async(bytes: &[u8], options: String) -> napi::Result<Pending<Tape>> {
    Ok(Job::spawn(decoding(bytes, &options)?))
}

fn encoding(words: &[u32], bytes: &[u8], as_pprof: bool) -> Result<impl FnOnce() -> Result<Output> + use<>> {
    let (words, bytes) = (memory::copy(words)?, memory::copy(bytes)?);
    Ok(move || {
        let profile = unpack::unpack(&words, bytes.into())?;
        if as_pprof { profile.to_pprof()?.encode() } else { profile.encode() }.map(Output)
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
