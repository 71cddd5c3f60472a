use std::thread;

use flate2::{Compress, Compression, Crc, FlushCompress, Status};

use crate::{Code, Error, Result, memory};

/// The fastest level whose output stays within 10% of Node's default on real profiles.
pub const DEFAULT_GZIP_LEVEL: u32 = 4;

/// From this size, far above a profiler's, a second thread compresses the second half.
const WORTH_A_THREAD: usize = 16 << 20;

pub fn gzip(bytes: &[u8], level: u32) -> Result<Vec<u8>> {
    let level = Compression::new(level.min(9));
    if bytes.len() < WORTH_A_THREAD {
        return deflate(Compress::new_gzip(level, 15), bytes, FlushCompress::Finish);
    }
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let finish = || deflate(Compress::new(level, false), second, FlushCompress::Finish);
    let (start, end) = thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, finish);
        // A flush ends on a whole byte, so the other half's blocks can follow.
        let start = deflate(Compress::new_gzip(level, 15), first, FlushCompress::Sync);
        (start, helper.ok().and_then(|helper| helper.join().ok()).unwrap_or_else(finish))
    });
    let (mut output, end, mut crc) = (start?, end?, Crc::new());
    crc.update(bytes);
    memory::reserve(&mut output, end.len() + 8)?;
    output.extend(end.into_iter().chain(crc.sum().to_le_bytes()).chain((bytes.len() as u32).to_le_bytes()));
    Ok(output)
}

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
