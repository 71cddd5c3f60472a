use flate2::{Compress, Compression, FlushCompress, Status};

use crate::{Code, Error, Result, memory};

/// The fastest level whose output stays within 10% of Node's default on real profiles.
pub const DEFAULT_GZIP_LEVEL: u32 = 4;

pub fn gzip(bytes: &[u8], level: u32) -> Result<Vec<u8>> {
    let mut compressor = Compress::new_gzip(Compression::new(level.min(9)), 15);
    let mut output = Vec::new();
    loop {
        let rest = &bytes[compressor.total_in() as usize..];
        memory::reserve(&mut output, rest.len() / 4 + 1024)?;
        match compressor.compress_vec(rest, &mut output, FlushCompress::Finish) {
            Ok(Status::StreamEnd) => return Ok(output),
            Ok(Status::Ok | Status::BufError) => {}
            Err(error) => return Err(Error::new(Code::Internal, format!("gzip failed: {error}"))),
        }
    }
}
