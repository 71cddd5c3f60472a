//! Recognises compression by its magic and undoes it, within a limit.

use std::borrow::Cow;
use std::io::{self, Read};

use ruzstd::decoding::StreamingDecoder;

use super::limited::{LimitedBuffer, too_large};
use crate::{Code, Error, Result, memory, pages};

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

/// The bytes after any leading metadata frames. zstd and LZ4 share this kind of frame, which holds no data. `pzstd`
/// starts its files with one.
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

/// Undoes one layer of compression.
fn unpack_layer(bytes: &[u8], compression: Compression, max_bytes: usize) -> Result<Vec<u8>> {
    // gzip ends with its size, which is believed if it is likely.
    let stated = bytes.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize + 1);
    let is_likely = compression == Compression::Gzip && stated <= max_bytes.min(32 * bytes.len());
    let room = if is_likely {
        pages::list(stated)?
    } else {
        memory::with_capacity((4 * bytes.len()).min(max_bytes).min(MAX_UNMEASURED_BYTES))?
    };
    let mut output = LimitedBuffer::new(room, max_bytes);
    output.max_kept = output.bytes.capacity().max(MAX_UNMEASURED_BYTES);
    unpack_frames(bytes, compression, &mut output)?;
    if let Some(size) = output.measured {
        output = LimitedBuffer::new(pages::list(size + 1)?, max_bytes);
        unpack_frames(bytes, compression, &mut output)?;
    }
    Ok(output.bytes)
}

/// Unpacks each of the frames that follow one another in `bytes`, as they do when compressed files are joined.
fn unpack_frames(bytes: &[u8], compression: Compression, output: &mut LimitedBuffer) -> Result {
    let mut rest = bytes;
    // Zeros after the last frame are padding, as `tar` and block devices leave it.
    let padding = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    while rest.len() > padding {
        let outcome = match Compression::detect(rest) {
            Some(Compression::Gzip) => output.drain(&mut flate2::bufread::GzDecoder::new(&mut rest)),
            Some(Compression::Zstd) => unpack_zstd(&mut rest, output),
            Some(Compression::Lz4) => unpack_lz4(&mut rest, output),
            None if skip_metadata_frames(rest).is_empty() => break,
            None => Err(io::Error::other("other data follows the stream")),
        };
        outcome.map_err(|error| match error.downcast::<Error>() {
            Ok(ours) => ours,
            Err(error) => damaged(compression, &error).at(bytes.len() - rest.len()),
        })?;
    }
    Ok(())
}

/// Our error for that of a decompressor.
fn damaged(compression: Compression, error: &io::Error) -> Error {
    let name = compression.name();
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new(Code::Truncated, format!("{name} data cut short")),
        _ => Error::new(Code::Compression, format!("damaged {name} data ({error})")),
    }
}

fn unpack_zstd(rest: &mut &[u8], output: &mut LimitedBuffer) -> io::Result<()> {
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

fn unpack_lz4(rest: &mut &[u8], output: &mut LimitedBuffer) -> io::Result<()> {
    *rest = skip_metadata_frames(rest);
    let mut input = WholeFrame { rest, ran_out: false };
    let outcome = output.drain(&mut lz4_flex::frame::FrameDecoder::new(&mut input));
    input.finish(outcome)
}

/// A decoder's input, which notices a read past its end. Without it, the LZ4 decoder would take a file that was cut
/// between two blocks for a whole one.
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
