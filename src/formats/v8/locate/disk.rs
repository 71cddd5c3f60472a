//! Reads files that a profile names. The profile is not trusted, so only regular local files are opened.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};

use super::paths;
use crate::container::decode_text;
use crate::formats::Verdicts;
use crate::memory::{self, IndexSet};
use crate::{Error, Result};

/// The file system, as far as the host allows it to be read.
///
/// The host cannot be asked from another thread. So a path that has no verdict is taken to be absent, and
/// [`Disk::finish`] then fails with all such paths, for the work to be done again.
pub struct Disk<'a> {
    verdicts: Option<&'a Verdicts>,
    undecided: RefCell<IndexSet<String>>,
}

impl<'a> Disk<'a> {
    pub fn new(verdicts: Option<&'a Verdicts>) -> Self {
        Self { verdicts, undecided: RefCell::default() }
    }

    /// How many paths have had no verdict so far.
    pub fn undecided_count(&self) -> usize {
        self.undecided.borrow().len()
    }

    pub fn finish(&self) -> Result {
        let paths = Vec::from_iter(self.undecided.take());
        if paths.is_empty() { Ok(()) } else { Err(Error::undecided(paths)) }
    }

    /// Fails unless the path is local, and the host allows it to be read.
    fn check(&self, path: &str) -> io::Result<()> {
        if !paths::is_local(path) || path.contains('\0') {
            return Err(io::Error::other("it is not a local file"));
        }
        match self.verdicts.map_or(Some(&true), |verdicts| verdicts.get(path)) {
            Some(true) => Ok(()),
            Some(false) => Err(io::Error::new(DENIED, "the permission model denies it")),
            None => {
                self.undecided.borrow_mut().insert(path.into());
                Err(io::ErrorKind::NotFound.into())
            }
        }
    }

    /// The entries of a local folder.
    pub fn list(&self, folder: &str) -> io::Result<fs::ReadDir> {
        self.check(folder)?;
        fs::read_dir(folder)
    }

    /// The size of a regular local file.
    pub fn size(&self, path: &str) -> io::Result<u64> {
        self.check(path)?;
        let metadata = fs::metadata(path)?;
        if metadata.is_file() {
            Ok(metadata.len())
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }

    pub fn read(&self, path: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
        let size = self.size(path)?;
        if size > max_bytes {
            let cause = format!("it is larger than {max_bytes} bytes");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        let mut bytes = memory::with_capacity(size as usize).map_err(io::Error::other)?;
        // No more than the stated size: a file under /proc states 0, and reading it may block.
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Passes a file's text to `read_text`.
    pub fn with_text<T>(
        &self,
        path: &str,
        max_bytes: u64,
        read_text: impl FnOnce(&str) -> T,
    ) -> io::Result<T> {
        Ok(read_text(&decode_text(&self.read(path, max_bytes)?).map_err(io::Error::other)?))
    }
}

/// The kind of error for a path that the host denies. The system's own refusals have another.
pub const DENIED: io::ErrorKind = io::ErrorKind::Unsupported;
