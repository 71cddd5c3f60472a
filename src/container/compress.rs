//! gzip, the one compression that we write.

use std::thread;

use flate2::{Compress, Compression, Crc, FlushCompress, Status};

use crate::{Code, Error, Result, memory};

/// The fastest level whose output stays within 10% of Node's default on real profiles.
pub const DEFAULT_GZIP_LEVEL: u32 = 4;

/// From this size, far above a profiler's, a second thread compresses the second half.
const WORTH_A_THREAD: usize = 16 << 20;

/// deflate's largest window, of 32 KB.
const WINDOW_BITS: u8 = 15;

pub fn gzip(bytes: &[u8], level: u32) -> Result<Vec<u8>> {
    let level = Compression::new(level.min(9));
    if bytes.len() < WORTH_A_THREAD {
        return deflate(Compress::new_gzip(level, WINDOW_BITS), bytes, FlushCompress::Finish);
    }
    gzip_in_halves(bytes, level)
}

/// Makes one gzip stream of two halves that are compressed at the same time.
fn gzip_in_halves(bytes: &[u8], level: Compression) -> Result<Vec<u8>> {
    let (first_half, second_half) = bytes.split_at(bytes.len() / 2);
    let compress_second_half = || deflate(Compress::new(level, false), second_half, FlushCompress::Finish);
    let (start, end) = thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, compress_second_half);
        // A flush ends on a whole byte, so the other half's blocks can follow.
        let start = deflate(Compress::new_gzip(level, WINDOW_BITS), first_half, FlushCompress::Sync);
        // Where no thread can be started, this one does both halves.
        let end = helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(compress_second_half);
        (start, end)
    });
    let mut output = start?;
    let end = end?;

    // gzip ends with the checksum and the size of all the input, which neither compressor has seen.
    let mut checksum = Crc::new();
    checksum.update(bytes);
    memory::reserve(&mut output, end.len() + 8)?;
    output.extend(end);
    output.extend(checksum.sum().to_le_bytes());
    output.extend((bytes.len() as u32).to_le_bytes());
    Ok(output)
}

/// Runs all of `bytes` through the compressor.
fn deflate(mut compressor: Compress, bytes: &[u8], flush: FlushCompress) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    loop {
        let rest = &bytes[compressor.total_in() as usize..];
        memory::reserve(&mut output, rest.len() / 4 + 1024)?;
        match compressor.compress_vec(rest, &mut output, flush) {
            Ok(Status::StreamEnd) => return Ok(output),
            // A flush is complete when it leaves room.
            Ok(_) if flush == FlushCompress::Sync && output.len() < output.capacity() => return Ok(output),
            Ok(_) => {}
            Err(error) => return Err(Error::new(Code::Internal, format!("gzip failed: {error}"))),
        }
    }
}
