//! Finds an entry of a table by its id.

use std::collections::hash_map::Entry;

use crate::Result;
use crate::memory::{self, HashMap};

#[derive(Clone, Debug)]
pub enum Ids {
    /// The ids are 1 to this count, in order, as nearly every writer makes them.
    Sequential(u64),
    Scattered(HashMap<u64, u32>),
}

impl Ids {
    /// `on_fault` gets the position and id of each entry whose id is zero or taken.
    pub fn new(ids: &[u64], on_fault: &mut dyn FnMut(usize, u64) -> Result) -> Result<Self> {
        if ids.iter().copied().eq(1..=ids.len() as u64) {
            return Ok(Self::Sequential(ids.len() as u64));
        }
        let mut positions = HashMap::default();
        positions.try_reserve(ids.len()).map_err(|_| memory::out_of_memory(32 * ids.len()))?;
        for (position, &id) in ids.iter().enumerate() {
            match positions.entry(id) {
                Entry::Vacant(entry) if id != 0 => drop(entry.insert(position as u32)),
                _ => on_fault(position, id)?,
            }
        }
        Ok(Self::Scattered(positions))
    }

    /// For ids that are known to be distinct and not zero.
    pub fn of_valid(ids: impl ExactSizeIterator<Item = u64>) -> Result<Self> {
        Self::new(&memory::collect(ids)?, &mut |_, _| Ok(()))
    }

    /// Replaces each id by its position. If one is unknown, the list is left half done.
    #[inline]
    pub fn to_positions(&self, ids: &mut [u32]) -> Option<()> {
        let Self::Sequential(count) = self else {
            return ids
                .iter_mut()
                .try_for_each(|id| self.position((*id).into()).map(|position| *id = position));
        };
        // No early exit, so that the loop is vectorised.
        let (count, mut has_unknown) = (*count as u32, false);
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
