//! Allocations whose size the input decides. Rust aborts when a plain one fails; these return an error.

use crate::{Code, Error, Result};

/// Hash containers with a fast hash that is seeded per process.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

#[cold]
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
