//! Joins each block description to the counters of its own module.

use super::profile::IR_COUNTER;
use super::{BB_INFO, Block, Profile};
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

/// Ranges may overlap, so a small file could name its counters without end. They may name twice as many as
/// there are, and this many more.
const SPARE_COUNTERS: usize = 1 << 20;

/// A block of descriptions, with the counters that their ranges count in.
#[derive(Clone, Copy)]
pub struct Counters<'a> {
    pub block: &'a Block,
    table: &'a [u32],
}

impl<'a> Counters<'a> {
    /// Each description's words, and its counters.
    pub fn items(self) -> impl Iterator<Item = (&'a [u32; 8], &'a [u32])> {
        self.block.words.as_chunks().0.iter().map(move |item| (item, self.range(item).unwrap_or_default()))
    }

    /// The last is included, so a range that ends just before it starts is empty.
    fn range(self, &[.., first, last, _]: &[u32; 8]) -> Option<&'a [u32]> {
        let end = last.wrapping_add(1);
        if first == end { Some(&[]) } else { self.table.get(first as usize..end as usize) }
    }

    fn check(self) -> Result<usize> {
        let mut named = 0;
        for (index, item @ [.., first, last, _]) in self.block.words.as_chunks::<8>().0.iter().enumerate() {
            let Some(counters) = self.range(item) else {
                let cause =
                    format!("counters {first} to {last} are outside the {} of this module", self.table.len());
                let error = Error::invalid(cause).within_item("items", index);
                return Err(self
                    .block
                    .offset
                    .into_iter()
                    .fold(error, |error, at| error.at(at + 32 * index + 20)));
            };
            named += counters.len();
        }
        Ok(named)
    }
}

impl Profile {
    /// One for each block of descriptions, in the file's order. Every range is checked.
    pub fn counters(&self) -> Result<Vec<Counters<'_>>> {
        // A name may be in the string table twice. Each position is hashed once, since it may be long.
        let (mut by_name, mut by_position) = (HashMap::default(), HashMap::default());
        let mut module = |block: &Block| {
            let first_position = || *by_name.entry(self.string(block.module)).or_insert(block.module);
            *by_position.entry(block.module).or_insert_with(first_position)
        };
        let mut tables = HashMap::<u32, (Vec<&[u32]>, usize)>::default();
        let mut limit = SPARE_COUNTERS;
        for block in self.blocks(IR_COUNTER) {
            tables.entry(module(block)).or_default().0.push(&block.words);
            limit += 2 * block.words.len();
        }
        let (mut joined, mut named) = (Vec::new(), 0);
        for (at, section) in self.sections.iter().enumerate().filter(|(_, section)| section.r#type == BB_INFO)
        {
            for (index, block) in section.blocks().iter().enumerate() {
                // A module that has several blocks has its tables in the same order.
                let (own, used) = tables.entry(module(block)).or_default();
                let counters =
                    Counters { block, table: own.get(*used).or(own.last()).copied().unwrap_or_default() };
                *used += 1;
                named += counters
                    .check()
                    .map_err(|error| error.within_item("blocks", index).within_item("sections", at))?;
                memory::push(&mut joined, counters)?;
            }
        }
        if named > limit {
            let cause =
                format!("counter ranges overlap: they name {named} counters, and the limit is {limit}");
            return Err(Error::new(Code::TooLarge, cause));
        }
        Ok(joined)
    }
}
