//! Reads a file or a stream to its end, within a limit on its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Code, Error, Result, memory, pages};

/// The default limit on the size of an input, once it is unpacked.
pub const DEFAULT_MAX_BYTES: usize = 1 << 30;

/// The least by which a full buffer grows.
const MIN_GROWTH: usize = 64 << 10;

/// Gathers the bytes of one or more streams. Its methods return our own errors inside an `io::Error`.
pub(super) struct LimitedBuffer {
    pub bytes: Vec<u8>,
    max_bytes: usize,
    /// Once there are this many bytes, they are dropped and only counted.
    pub max_kept: usize,
    /// The size so far, once the bytes have been dropped.
    pub measured: Option<usize>,
}

impl LimitedBuffer {
    /// `bytes` is empty, with the room that is likely to be needed.
    pub fn new(bytes: Vec<u8>, max_bytes: usize) -> Self {
        Self { bytes, max_bytes, max_kept: usize::MAX, measured: None }
    }

    /// Reads `stream` to its end.
    pub fn drain(&mut self, stream: &mut dyn Read) -> io::Result<()> {
        loop {
            if let Some(size) = self.measured {
                return self.measure(size, stream);
            }
            if self.bytes.len() >= self.max_kept {
                return self.measure(self.bytes.len(), stream);
            }
            // One byte past the limit shows that there is more.
            let allowed = (self.max_bytes - self.bytes.len()).saturating_add(1);
            if self.bytes.len() == self.bytes.capacity() {
                self.grow(allowed)?;
            }
            let room = (self.bytes.capacity() - self.bytes.len()).min(allowed);
            let read = stream.take(room as u64).read_to_end(&mut self.bytes)?;
            if self.bytes.len() > self.max_bytes {
                return Err(io::Error::other(too_large(self.max_bytes)));
            }
            if read < room {
                return Ok(());
            }
        }
    }

    /// Doubles the room, but adds no more than `allowed` bytes.
    fn grow(&mut self, allowed: usize) -> io::Result<()> {
        let length = self.bytes.len();
        let growth = length.max(MIN_GROWTH).min(allowed).min(self.max_kept - length);
        self.bytes.try_reserve_exact(growth).map_err(|_| io::Error::other(memory::out_of_memory(growth)))
    }

    /// Drops the bytes, and only counts the rest of `stream`.
    fn measure(&mut self, size_so_far: usize, stream: &mut dyn Read) -> io::Result<()> {
        self.bytes = Vec::new();
        let allowed = (self.max_bytes - size_so_far).saturating_add(1);
        let size = size_so_far + io::copy(&mut stream.take(allowed as u64), &mut io::sink())? as usize;
        self.measured = Some(size);
        if size > self.max_bytes { Err(io::Error::other(too_large(self.max_bytes))) } else { Ok(()) }
    }
}

/// Reads a file of at most `max_bytes`, as it is stored.
pub fn read_file(path: &Path, max_bytes: usize) -> Result<Vec<u8>> {
    read_whole(path, max_bytes).map_err(|error| match error.downcast::<Error>() {
        Ok(ours) => ours,
        Err(error) => {
            let mut reason = error.to_string();
            // The standard library appends the error's number, which tells a user nothing.
            if let Some(number) = error.raw_os_error() {
                reason = reason.replace(&format!(" (os error {number})"), "");
            }
            Error::new(Code::Io, format!("cannot read {}: {reason}", path.display()))
        }
    })
}

fn read_whole(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > max_bytes as u64 {
        return Err(io::Error::other(too_large(max_bytes)));
    }
    // A pipe states no size, so the stated one is only the first room.
    let room = pages::list(size as usize + 1).map_err(io::Error::other)?;
    let mut buffer = LimitedBuffer::new(room, max_bytes);
    buffer.drain(&mut file)?;
    Ok(buffer.bytes)
}

pub(super) fn too_large(max_bytes: usize) -> Error {
    Error::new(Code::TooLarge, format!("the input is larger than {max_bytes} bytes unpacked"))
        .advise("raise", "maxBytes")
}
