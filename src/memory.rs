//! Allocations whose size the input decides. Rust aborts when a plain one fails; these return an error.

use crate::{Code, Error, Result};

/// The default limit on a profile that is held in Rust.
pub const DEFAULT_MAX_MEMORY: usize = 1 << 30;

/// Hash containers with a fast hash that is seeded per process.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

#[cold]
#[inline(never)]
pub fn out_of_memory(bytes: usize) -> Error {
    Error::new(Code::OutOfMemory, format!("could not allocate {bytes} bytes"))
}

/// Makes room for `additional` more items, growing as `Vec::reserve` does.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> Result {
    list.try_reserve(additional)
        .map_err(|_| out_of_memory(list.len().saturating_add(additional).saturating_mul(size_of::<T>())))
}

pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    reserve(&mut list, capacity)?;
    Ok(list)
}

pub fn copy<T: Copy>(items: &[T]) -> Result<Vec<T>> {
    let mut list = with_capacity(items.len())?;
    list.extend_from_slice(items);
    Ok(list)
}

/// Checks that `bytes` could be allocated now. Call it before building a structure out of many
/// small allocations. It touches no page, so it costs two system calls at most.
pub fn ensure_available(bytes: usize) -> Result {
    // Without `black_box` the optimiser removes an allocation that nobody uses.
    with_capacity::<u8>(bytes).map(|probe| drop(std::hint::black_box(probe)))
}

#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result {
    if list.len() == list.capacity() {
        reserve(list, 1)?;
    }
    list.push(item);
    Ok(())
}

/// A running limit on a result that can be far larger than its input, such as shared stacks written out.
#[derive(Debug)]
pub struct Budget {
    limit: usize,
    used: usize,
    /// Up to here the memory is known to be available.
    probed: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0, probed: limit.min(4 << 20) }
    }

    /// Call it before allocating `bytes`.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.probed { self.probe(bytes) } else { Ok(()) }
    }

    #[cold]
    fn probe(&mut self, bytes: usize) -> Result {
        if self.used > self.limit {
            let cause =
                format!("the result would take more than {} MB in memory; raise maxMemory", self.limit >> 20);
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.probed = self.limit.min(self.used.saturating_add(self.used / 4));
        // Enough for the next stretch, and for a table that doubles during it.
        ensure_available(bytes.saturating_add(self.used))
    }
}
