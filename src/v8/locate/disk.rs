//! Reads files that a profile names. The profile is not trusted, so only regular local files are opened.

use std::fs::{self, File};
use std::io::{self, Read};

use super::paths;
use crate::container::decode_text;
use crate::memory;

/// The size of a regular local file.
pub fn size(path: &str) -> io::Result<u64> {
    if !paths::is_local(path) {
        return Err(io::Error::other("it is not a local file"));
    }
    let metadata = fs::metadata(path)?;
    if metadata.is_file() { Ok(metadata.len()) } else { Err(io::Error::other("it is not a regular file")) }
}

pub fn read(path: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
    let size = size(path)?;
    if size > max_bytes {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {max_bytes} bytes"),
        ));
    }
    let mut bytes = memory::with_capacity(size as usize).map_err(io::Error::other)?;
    // No more than the stated size: a file under /proc states 0, and reading it may block.
    File::open(path)?.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Passes a file's text to `read_text`.
pub fn with_text<T>(path: &str, max_bytes: u64, read_text: impl FnOnce(&str) -> T) -> io::Result<T> {
    Ok(read_text(&decode_text(&read(path, max_bytes)?).map_err(io::Error::other)?))
}
