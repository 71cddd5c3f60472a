//! Recognises compression by its magic and undoes it, within a limit.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use ruzstd::decoding::StreamingDecoder;

use crate::{Code, Error, Result, memory, pages};

pub const DEFAULT_MAX_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
    Lz4,
}

impl Compression {
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        match (bytes, skip_metadata_frames(bytes)) {
            ([0x1f, 0x8b, 0x08, ..], _) => Some(Self::Gzip),
            (_, [0x28, 0xb5, 0x2f, 0xfd, ..]) => Some(Self::Zstd),
            (_, [0x04, 0x22, 0x4d, 0x18, ..]) => Some(Self::Lz4),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Lz4 => "lz4",
        }
    }
}

/// zstd and LZ4 share a kind of frame that holds no data. `pzstd` starts its files with one.
fn skip_metadata_frames(mut bytes: &[u8]) -> &[u8] {
    while let [0x50..=0x5f, 0x2a, 0x4d, 0x18, a, b, c, d, rest @ ..] = bytes
        && let Some(after) = rest.get(u32::from_le_bytes([*a, *b, *c, *d]) as usize..)
    {
        bytes = after;
    }
    bytes
}

/// How many times a file may be compressed: a profile that is already gzip often gets gzipped again.
const MAX_LAYERS: usize = 3;

/// The uncompressed bytes, at most `max_bytes` of them. Input that is not compressed is returned.
pub fn unpack(mut bytes: Cow<'_, [u8]>, max_bytes: usize) -> Result<Cow<'_, [u8]>> {
    let mut layers = 0;
    while let Some(compression) = Compression::detect(&bytes) {
        layers += 1;
        if layers > MAX_LAYERS {
            return Err(Error::new(Code::TooDeep, format!("compressed more than {MAX_LAYERS} times over")));
        }
        bytes = Cow::Owned(unpack_layer(&bytes, compression, max_bytes)?);
    }
    if bytes.len() > max_bytes { Err(too_large(max_bytes)) } else { Ok(bytes) }
}

/// Past this size, output of unknown length is first measured and then unpacked again. Input that is past the
/// limit is thus refused without taking as much memory as the limit allows.
const MAX_UNMEASURED_BYTES: usize = 128 << 20;

fn unpack_layer(bytes: &[u8], compression: Compression, max_bytes: usize) -> Result<Vec<u8>> {
    // gzip ends with its size, which is believed if it is likely.
    let stated = bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize + 1);
    let is_likely = compression == Compression::Gzip && stated <= max_bytes.min(32 * bytes.len());
    let room = if is_likely {
        pages::list(stated)?
    } else {
        memory::with_capacity((4 * bytes.len()).min(max_bytes).min(MAX_UNMEASURED_BYTES))?
    };
    let mut output = Output::new(room, max_bytes);
    output.max_kept = output.bytes.capacity().max(MAX_UNMEASURED_BYTES);
    unpack_frames(bytes, compression, &mut output)?;
    if let Some(size) = output.measured {
        output = Output::new(pages::list(size + 1)?, max_bytes);
        unpack_frames(bytes, compression, &mut output)?;
    }
    Ok(output.bytes)
}

fn unpack_frames(bytes: &[u8], compression: Compression, output: &mut Output) -> Result {
    let mut rest = bytes;
    // Zeros after the last frame are padding, as `tar` and block devices leave it.
    let end = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    while rest.len() > end {
        let outcome = match Compression::detect(rest) {
            Some(Compression::Gzip) => output.drain(&mut flate2::bufread::GzDecoder::new(&mut rest)),
            Some(Compression::Zstd) => unpack_zstd(&mut rest, output),
            Some(Compression::Lz4) => unpack_lz4(&mut rest, output),
            None if skip_metadata_frames(rest).is_empty() => break,
            None => Err(io::Error::other("other data follows the stream")),
        };
        outcome.map_err(|error| {
            error.downcast::<Error>().unwrap_or_else(|error| {
                let name = compression.name();
                let is_cut = error.kind() == io::ErrorKind::UnexpectedEof;
                match is_cut {
                    true => Error::new(Code::Truncated, format!("{name} data cut short")),
                    false => Error::new(Code::Compression, format!("damaged {name} data ({error})")),
                }
                .at(bytes.len() - rest.len())
            })
        })?;
    }
    Ok(())
}

fn unpack_zstd(rest: &mut &[u8], output: &mut Output) -> io::Result<()> {
    *rest = skip_metadata_frames(rest);
    let mut input = WholeFrame { rest, ran_out: false };
    let outcome = StreamingDecoder::new(&mut input).map_err(io::Error::other).and_then(|mut stream| {
        output.drain(&mut stream)?;
        match stream.decoder.get_checksum_from_data() {
            stored @ Some(_) if stored != stream.decoder.get_calculated_checksum() => {
                Err(io::Error::other("the checksum does not match"))
            }
            _ => Ok(()),
        }
    });
    input.finish(outcome)
}

fn unpack_lz4(rest: &mut &[u8], output: &mut Output) -> io::Result<()> {
    *rest = skip_metadata_frames(rest);
    let mut input = WholeFrame { rest, ran_out: false };
    let outcome = output.drain(&mut lz4_flex::frame::FrameDecoder::new(&mut input));
    input.finish(outcome)
}

/// Notices a read past the end. The LZ4 decoder takes a cut between blocks for the end of the frame.
struct WholeFrame<'a, 'b> {
    rest: &'a mut &'b [u8],
    ran_out: bool,
}

impl WholeFrame<'_, '_> {
    fn finish(self, outcome: io::Result<()>) -> io::Result<()> {
        if self.ran_out { Err(io::ErrorKind::UnexpectedEof.into()) } else { outcome }
    }
}

impl Read for WholeFrame<'_, '_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        self.ran_out |= self.rest.is_empty() && !target.is_empty();
        self.rest.read(target)
    }
}

struct Output {
    bytes: Vec<u8>,
    max_bytes: usize,
    /// Once there are this many bytes, they are dropped and only counted.
    max_kept: usize,
    /// The size so far, once the bytes have been dropped.
    measured: Option<usize>,
}

impl Output {
    fn new(bytes: Vec<u8>, max_bytes: usize) -> Self {
        Self { bytes, max_bytes, max_kept: usize::MAX, measured: None }
    }

    /// Counts to the end. `before` is the size so far.
    fn measure(&mut self, before: usize, source: &mut dyn Read) -> io::Result<()> {
        self.bytes = Vec::new();
        let allowed = (self.max_bytes - before).saturating_add(1);
        let size = before + io::copy(&mut source.take(allowed as u64), &mut io::sink())? as usize;
        self.measured = Some(size);
        if size > self.max_bytes { Err(io::Error::other(too_large(self.max_bytes))) } else { Ok(()) }
    }

    /// Reads to the end. Our own errors travel inside the `io::Error`.
    fn drain(&mut self, source: &mut dyn Read) -> io::Result<()> {
        loop {
            let is_full = self.bytes.len() >= self.max_kept;
            if let Some(before) = self.measured.or(is_full.then_some(self.bytes.len())) {
                return self.measure(before, source);
            }
            // One byte past the limit shows that there is more.
            let allowed = (self.max_bytes - self.bytes.len()).saturating_add(1);
            if self.bytes.len() == self.bytes.capacity() {
                let step = self.bytes.len().max(64 << 10).min(allowed).min(self.max_kept - self.bytes.len());
                let failed = |_| io::Error::other(memory::out_of_memory(step));
                self.bytes.try_reserve_exact(step).map_err(failed)?;
            }
            let room = (self.bytes.capacity() - self.bytes.len()).min(allowed);
            let read = source.take(room as u64).read_to_end(&mut self.bytes)?;
            if self.bytes.len() > self.max_bytes {
                return Err(io::Error::other(too_large(self.max_bytes)));
            }
            if read < room {
                return Ok(());
            }
        }
    }
}

/// Reads a file of at most `max_bytes`, as it is stored.
pub fn read_file(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    let read = || {
        let mut file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        if size > max_bytes as u64 {
            return Err(io::Error::other(too_large(max_bytes)));
        }
        let bytes = pages::list(size as usize + 1).map_err(io::Error::other)?;
        let mut output = Output::new(bytes, max_bytes);
        output.drain(&mut file).map(|()| output.bytes)
    };
    read().map_err(|error| {
        error.downcast::<Error>().unwrap_or_else(|error| {
            let said = error.to_string();
            let reason = said.split(" (os error").next().unwrap_or_default();
            Error::new(Code::Io, format!("cannot read {}: {reason}", path.display()))
        })
    })
}

fn too_large(max_bytes: usize) -> Error {
    Error::new(Code::TooLarge, format!("the input is larger than {max_bytes} bytes unpacked"))
        .advise("raise", "maxBytes")
}
