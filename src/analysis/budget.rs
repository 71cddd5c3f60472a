//! Keeps a structure whose size the input decides within `maxMemory`.

use crate::{Code, Error, Result, memory};

pub const DEFAULT_MAX_MEMORY: usize = 1 << 30;

/// Below this, a failed allocation means that the process is lost anyway.
const WORTH_PROBING: usize = 4 << 20;

#[derive(Debug)]
pub struct Budget {
    limit: usize,
    used: usize,
    next_probe: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0, next_probe: WORTH_PROBING }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Call it before allocating. It also fails when the system has no room for what comes next.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.limit.min(self.next_probe) { self.probe() } else { Ok(()) }
    }

    #[cold]
    fn probe(&mut self) -> Result {
        if self.used > self.limit {
            let cause = format!("it would take more than {} bytes in memory; raise maxMemory", self.limit);
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.next_probe = self.used.saturating_add(self.used / 4);
        memory::ensure_available(self.next_probe)
    }
}
