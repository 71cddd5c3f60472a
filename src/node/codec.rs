//! What the message classes share: taking the tape in, and handing one out.

use std::sync::{LazyLock, Mutex};

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::{Handle, Job, Output, Pending, lock};
use crate::container::{self, DEFAULT_MAX_BYTES};
use crate::schema::{CHUNK_WORDS, Chunk, Descriptor, Footprint, Memory, Message, TapeIn, TapeOut};
use crate::{Code, Error, Result, memory, pprof};

/// The chunks of one message that JavaScript has handed over so far.
pub type Spool = Mutex<TapeIn>;

/// The memory of the last large tape. Reusing it saves the event loop a page fault for every 4 KB.
static IDLE: LazyLock<Spool> = LazyLock::new(Spool::default);
const MAX_IDLE_BYTES: usize = 4_000_000;

#[napi(catch_unwind)]
pub fn layout_hash() -> u32 {
    crate::LAYOUT_HASH
}

#[napi(catch_unwind)]
pub fn new_spool() -> Handle<Spool> {
    Handle::new(Spool::new(std::mem::take(&mut lock(&IDLE))), 0)
}

/// Adds a full chunk to a spool.
#[napi(catch_unwind)]
pub fn spill(
    spool: Handle<Spool>,
    words: &[f64],
    count: u32,
    text: Option<Utf16String>,
    bytes: Option<&[u8]>,
) -> napi::Result<()> {
    let (text, bytes) = (text.as_deref().unwrap_or_default(), bytes.unwrap_or_default());
    let mut tape = lock(&spool);
    Ok(tape.append(Chunk { text, bytes, ..chunk(words, count)? })?)
}

/// Splits JavaScript's buffer into the first `count` numbers of its first half, and the 64-bit values of its second.
fn chunk(words: &[f64], count: u32) -> Result<Chunk<'_>> {
    let halves = words.split_at_checked(CHUNK_WORDS);
    let parts = halves.and_then(|(numbers, exact)| Some((numbers.get(..count as usize)?, exact)));
    let (numbers, exact) = parts.ok_or_else(|| Error::new(Code::Internal, "a chunk has the wrong size"))?;
    Ok(Chunk { numbers, exact, ..Chunk::default() })
}

/// The whole tape: what was spilled, and the last chunk.
#[inline(never)]
pub fn snapshot(spool: Option<Handle<Spool>>, words: &[f64], count: u32) -> Result<TapeIn> {
    let mut tape = spool.map(|spool| std::mem::take(&mut *lock(&spool))).unwrap_or_default();
    tape.append(chunk(words, count)?)?;
    Ok(tape)
}

#[inline(never)]
fn encode(
    codec: fn(&TapeIn) -> Result<Vec<u8>>,
    mut tape: TapeIn,
    gzip_level: Option<u32>,
) -> Result<Output> {
    let bytes = codec(&tape)?;
    if tape.size() > CHUNK_WORDS {
        tape.clear(MAX_IDLE_BYTES);
        *lock(&IDLE) = tape;
    }
    Output::compressed(bytes, gzip_level)
}

/// Encodes the profile whose walk the hook's serializer wrote down.
#[napi(catch_unwind)]
pub fn encode_walk_async(
    spool: Option<Handle<Spool>>,
    words: &[f64],
    count: u32,
) -> napi::Result<Pending<Output>> {
    let tape = snapshot(spool, words, count)?;
    Ok(Job::spawn(move || encode(pprof::walk::encode, tape, None)))
}

#[napi(object, object_to_js = false)]
pub struct DecodeOptions {
    /// Whether the input is a whole file, which may be compressed.
    pub whole: bool,
    pub max_bytes: Option<f64>,
    pub heap_limit: f64,
    pub bigints: bool,
}

/// A decoded message, as the tape that JavaScript makes its objects from.
#[napi(object, object_from_js = false)]
pub struct Unpacked {
    pub words: Output<i32>,
    pub wide: Output<u64>,
    pub strings: Vec<String>,
    pub bytes: Output,
}

/// One message's codecs.
#[derive(Clone, Copy)]
pub struct Codec {
    descriptor: &'static Descriptor,
    encode: fn(&TapeIn) -> Result<Vec<u8>>,
    decode: fn(&[u8]) -> Result<TapeOut>,
}

impl Codec {
    pub fn of<M: Message>() -> Self {
        Self { descriptor: M::DESCRIPTOR, encode: M::encode_tape, decode: M::decode_tape }
    }

    pub fn measure(self, tape: TapeIn) -> napi::Result<u32> {
        Ok((self.encode)(&tape)?.len() as u32)
    }

    pub fn encode(self, tape: TapeIn, gzip_level: Option<u32>) -> Result<Output> {
        encode(self.encode, tape, gzip_level)
    }

    pub fn encode_async(self, tape: TapeIn, gzip_level: Option<u32>) -> Pending<Output> {
        Job::spawn(move || self.encode(tape, gzip_level))
    }

    #[inline(never)]
    pub fn decode(self, bytes: &[u8], options: DecodeOptions) -> Result<Unpacked> {
        let max_bytes = options.max_bytes.map_or(DEFAULT_MAX_BYTES, |limit| limit as usize);
        let bytes = if options.whole { container::unpack(bytes.into(), max_bytes)? } else { bytes.into() };
        let memory = Memory::Heap { bigints: options.bigints };
        Footprint { memory, limit: options.heap_limit as usize }.check(self.descriptor, &bytes)?;
        let explain = |error| if options.whole { container::explain(error, &bytes) } else { error };
        let TapeOut { words, wide, strings, bytes } = (self.decode)(&bytes).map_err(explain)?;
        Ok(Unpacked { words: Output(words), wide: Output(wide), strings, bytes: Output(bytes) })
    }

    pub fn decode_async(self, bytes: &[u8], options: DecodeOptions) -> napi::Result<Pending<Unpacked>> {
        // Copy: the caller may transfer this buffer while we run.
        let bytes = memory::copy(bytes)?;
        Ok(Job::spawn(move || self.decode(&bytes, options)))
    }
}
