//! Finds an entry of a table by its id.

use std::collections::hash_map::Entry;

use crate::Result;
use crate::memory::{self, HashMap};

/// The position of each id in one table of mappings, locations or functions.
#[derive(Clone, Debug)]
pub enum Ids {
    /// The ids are 1 to this count, in order, as nearly every writer makes them.
    Sequential(u64),
    /// Any other ids, each with its position.
    Scattered(HashMap<u64, u32>),
}

impl Ids {
    /// Indexes a table's ids. `on_fault` gets the position and id of each entry whose id is zero or taken.
    pub fn new(ids: &[u64], on_fault: &mut dyn FnMut(usize, u64) -> Result) -> Result<Self> {
        if ids.iter().copied().eq(1..=ids.len() as u64) {
            return Ok(Self::Sequential(ids.len() as u64));
        }
        let mut positions = HashMap::default();
        // A hash table may be half empty.
        let size = 2 * size_of::<(u64, u32)>() * ids.len();
        positions.try_reserve(ids.len()).map_err(|_| memory::out_of_memory(size))?;
        for (position, &id) in ids.iter().enumerate() {
            match positions.entry(id) {
                Entry::Vacant(entry) if id != 0 => {
                    entry.insert(position as u32);
                }
                _ => on_fault(position, id)?,
            }
        }
        Ok(Self::Scattered(positions))
    }

    /// Indexes ids that are known to be distinct and not zero.
    pub fn of_valid(ids: impl ExactSizeIterator<Item = u64>) -> Result<Self> {
        Self::new(&memory::collect(ids)?, &mut |_, _| Ok(()))
    }

    /// Replaces each id by its position. If one is unknown, it returns `None` and leaves the list half done.
    #[inline]
    pub fn to_positions(&self, ids: &mut [u32]) -> Option<()> {
        let Self::Sequential(count) = self else {
            for id in ids {
                *id = self.position(u64::from(*id))?;
            }
            return Some(());
        };
        let count = *count as u32;
        let mut has_unknown = false;
        // The loop has no early exit, so that it is vectorised. Id 0 wraps around, and so counts as unknown.
        for id in ids {
            *id = id.wrapping_sub(1);
            has_unknown |= *id >= count;
        }
        (!has_unknown).then_some(())
    }

    #[inline]
    pub fn position(&self, id: u64) -> Option<u32> {
        match self {
            Self::Sequential(count) => (id.wrapping_sub(1) < *count).then(|| (id - 1) as u32),
            Self::Scattered(positions) => positions.get(&id).copied(),
        }
    }
}
