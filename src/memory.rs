//! Allocations whose size the input decides. Rust aborts when a plain one fails; these return an error.

use std::hash::Hash;

use crate::{Code, Error, Result};

/// The default limit on a profile that is held in Rust.
pub const DEFAULT_MAX_MEMORY: usize = 1 << 30;

const MEGABYTE: usize = 1 << 20;

// Hash containers with a fast hash that is seeded per process.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// The error for an allocation of about `bytes` that the system refused.
#[cold]
#[inline(never)]
pub fn out_of_memory(bytes: usize) -> Error {
    Error::new(Code::OutOfMemory, format!("could not allocate {bytes} bytes"))
}

/// The error for a result that would fill the JavaScript heap, which holds `limit` bytes. `alternative` is empty, or
/// is advice that ends in "or ".
#[cold]
pub fn past_heap(what: &str, limit: usize, alternative: &str) -> Error {
    let megabytes = limit / MEGABYTE;
    let cause = format!(
        "{what} would not fit in the {megabytes} MB that the JavaScript heap can hold; \
         {alternative}raise --max-old-space-size"
    );
    Error::new(Code::TooLarge, cause)
}

/// Makes room for `additional` more items, growing as `Vec::reserve` does.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> Result {
    list.try_reserve(additional).map_err(|_| {
        let length = list.len().saturating_add(additional);
        out_of_memory(length.saturating_mul(size_of::<T>()))
    })
}

/// An empty list with room for `capacity` items.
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

/// A list that holds `value` `length` times.
pub fn filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>> {
    let mut list = with_capacity(length)?;
    list.resize(length, value);
    Ok(list)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = with_capacity(items.len())?;
    list.extend(items);
    Ok(list)
}

/// The position of `item` in `set`, which gains it if it is new.
pub fn intern<T: Hash + Eq>(set: &mut IndexSet<T>, item: T) -> Result<u32> {
    set.try_reserve(1).map_err(|_| out_of_memory(set.len() * size_of::<T>()))?;
    Ok(set.insert_full(item).0 as u32)
}

/// The same as [`intern`], but the text is copied only if it is new.
pub fn intern_text(set: &mut IndexSet<String>, text: &str) -> Result<u32> {
    if let Some(known) = set.get_index_of(text) {
        return Ok(known as u32);
    }
    let mut copy = String::new();
    copy.try_reserve_exact(text.len()).map_err(|_| out_of_memory(text.len()))?;
    copy.push_str(text);
    intern(set, copy)
}

/// Checks that `bytes` could be allocated now. Call it before building a structure out of many
/// small allocations. It touches no page, so it costs two system calls at most.
pub fn ensure_available(bytes: usize) -> Result {
    // Without `black_box` the optimiser removes an allocation that nobody uses.
    std::hint::black_box(with_capacity::<u8>(bytes)?);
    Ok(())
}

/// Checks that there is room for the buffer of a stable sort, which aborts if it cannot allocate one.
pub fn ensure_room_to_sort<T>(items: &[T]) -> Result {
    ensure_available(size_of_val(items))
}

#[inline]
pub fn push<T>(list: &mut Vec<T>, item: T) -> Result {
    if list.len() == list.capacity() {
        reserve(list, 1)?;
    }
    list.push(item);
    Ok(())
}

/// The bytes that a hash table adds to each item: its hash, and a slot in a table that is half empty.
pub const INDEX_ENTRY: usize = 3 * size_of::<usize>();

/// How many bytes a budget hands out before it first asks whether the system has them.
const UNPROBED_BYTES: usize = 4 * MEGABYTE;

/// A limit on the memory that some containers hold together. They grow through its methods, which count the bytes
/// of each new item and fail once the limit is passed.
#[derive(Clone, Debug)]
pub struct Budget {
    pub limit: usize,
    used: usize,
    /// The value of `used` up to which the system is known to have the memory.
    probed: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0, probed: limit.min(UNPROBED_BYTES) }
    }

    /// A budget that checks nothing, for containers whose room was counted and reserved beforehand.
    pub fn prepaid() -> Self {
        Self { limit: usize::MAX, used: 0, probed: usize::MAX }
    }

    pub fn used(&self) -> usize {
        self.used
    }

    #[inline]
    pub fn reserve<T>(&mut self, list: &mut Vec<T>, additional: usize) -> Result {
        self.charge(additional.saturating_mul(size_of::<T>()))?;
        reserve(list, additional)
    }

    /// An empty list with room for `capacity` items.
    pub fn list<T>(&mut self, capacity: usize) -> Result<Vec<T>> {
        let mut list = Vec::new();
        self.reserve(&mut list, capacity)?;
        Ok(list)
    }

    #[inline]
    pub fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result {
        self.reserve(list, 1)?;
        list.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend<T: Clone>(&mut self, list: &mut Vec<T>, items: &[T]) -> Result {
        self.reserve(list, items.len())?;
        list.extend_from_slice(items);
        Ok(())
    }

    /// The position of `item` in `set`, which gains it if it is new. `owned_bytes` is what the item holds outside
    /// its struct.
    pub fn intern<T: Hash + Eq>(
        &mut self,
        set: &mut IndexSet<T>,
        item: T,
        owned_bytes: usize,
    ) -> Result<u32> {
        let count_before = set.len();
        let position = intern(set, item)?;
        if set.len() > count_before {
            self.charge(size_of::<T>() + INDEX_ENTRY + owned_bytes)?;
        }
        Ok(position)
    }

    /// Inserts an entry whose key is new.
    pub fn insert<K: Hash + Eq, V>(&mut self, map: &mut HashMap<K, V>, key: K, value: V) -> Result {
        // A hash table may be half empty.
        self.charge(2 * size_of::<(K, V)>())?;
        map.insert(key, value);
        Ok(())
    }

    /// Fails if `bytes` more would be past the limit. It counts nothing.
    pub fn allows(&self, bytes: usize) -> Result {
        // A copy that is probed up to its limit checks only the limit.
        let mut trial = Self { probed: self.limit, ..*self };
        trial.charge(bytes)
    }

    /// Counts `bytes` as used. It fails past the limit, or if the system is running out of memory.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result {
        self.used = self.used.saturating_add(bytes);
        if self.used > self.probed { self.probe(bytes) } else { Ok(()) }
    }

    /// Checks the limit, and that the system has the memory for the next quarter of growth.
    #[cold]
    fn probe(&mut self, bytes: usize) -> Result {
        if self.used > self.limit {
            let cause = format!("the result would take more than {} MB in memory", self.limit / MEGABYTE);
            return Err(Error::new(Code::TooLarge, cause).advise("raise", "maxMemory"));
        }
        self.probed = self.limit.min(self.used.saturating_add(self.used / 4));
        // This is enough for that growth, and for a table that doubles during it.
        ensure_available(bytes.saturating_add(self.used))
    }
}
