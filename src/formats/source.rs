//! Every way in which a profile can be given.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use super::{Limits, Opened};
use crate::profile::batches::{Batches, Times};
use crate::{Result, container, memory};

/// A profile as it is given, before it has been read.
pub enum Source<'a> {
    /// A file on disk. Its contents are kept if the work may be done again, since a pipe can be read only once.
    File {
        path: String,
        contents: OnceLock<Vec<u8>>,
    },
    Bytes(Cow<'a, [u8]>),
    /// An inspector's object, as `v8/read/tape.rs` describes it.
    Inspected {
        json: Cow<'a, [u8]>,
        words: Cow<'a, [i32]>,
    },
    /// A profile that a reader already holds.
    Opened(Arc<Opened>),
    /// The samples of a `ProfileBuilder`.
    Built(Arc<Batches>, Times),
}

fn own<T: Copy>(items: &[T]) -> Result<Cow<'static, [T]>> {
    memory::copy(items).map(Cow::Owned)
}

pub(super) fn nanos_since_1970(time: SystemTime) -> Option<i64> {
    time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_nanos().try_into().ok()
}

impl Source<'_> {
    /// A copy that owns its bytes, since the caller may transfer its buffers while a task runs.
    pub fn snapshot(&self) -> Result<Source<'static>> {
        Ok(match self {
            Self::File { path, .. } => Source::File { path: path.clone(), contents: OnceLock::new() },
            Self::Bytes(bytes) => Source::Bytes(own(bytes)?),
            Self::Inspected { json, words } => Source::Inspected { json: own(json)?, words: own(words)? },
            Self::Opened(opened) => Source::Opened(opened.clone()),
            Self::Built(batches, times) => Source::Built(batches.clone(), *times),
        })
    }

    /// The bytes of the file that it is, or would be saved as.
    pub fn stored(&self, limits: &Limits) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::File { path, contents } => {
                if let Some(kept) = contents.get() {
                    return Ok(kept.into());
                }
                let bytes = container::read_file(Path::new(path), limits.max_bytes)?;
                // Work that needs more verdicts fails, and is done again.
                let may_be_repeated = limits.verdicts.is_some();
                if may_be_repeated { contents.get_or_init(|| bytes).into() } else { bytes.into() }
            }
            Self::Bytes(bytes) | Self::Inspected { json: bytes, .. } => bytes[..].into(),
            Self::Opened(opened) => opened.model.encode()?.into(),
            Self::Built(batches, times) => batches.encode(*times)?.into(),
        })
    }

    /// When a file was last written, in nanoseconds since 1970.
    pub fn modified(&self) -> Option<i64> {
        let Self::File { path, .. } = self else { return None };
        nanos_since_1970(std::fs::metadata(path).ok()?.modified().ok()?)
    }

    /// [`Self::stored`], with any compression undone.
    pub fn unpacked(&self, limits: &Limits) -> Result<Cow<'_, [u8]>> {
        container::unpack(self.stored(limits)?, limits.max_bytes)
    }
}
