//! Joins each block description to the counters of its own module.

use super::profile::{IR_COUNTER, WORD_SIZE};
use super::{BB_INFO, Block, Profile};
use crate::memory::{self, HashMap};
use crate::{Code, Error, Result};

/// Ranges may overlap, so a small file could name its counters without end. They may name twice as many as
/// there are, and this many more.
const SPARE_COUNTERS: usize = 1 << 20;

/// The words of a description: a hash in two halves, class, method, signature, the first counter, the last
/// counter, and padding.
type Description = [u32; 8];

/// The offset in a description of its first counter, for errors.
const FIRST_COUNTER_AT: usize = 5 * WORD_SIZE;

/// The blocks of counters that one module has.
#[derive(Default)]
struct ModuleTables<'a> {
    tables: Vec<&'a [u32]>,
    /// How many of the module's blocks of descriptions have been given a table.
    given: usize,
}

impl<'a> ModuleTables<'a> {
    /// The table for the module's next block of descriptions. They are in the same order, and the last table
    /// serves any further blocks.
    fn next_table(&mut self) -> &'a [u32] {
        let table = self.tables.get(self.given).or(self.tables.last());
        self.given += 1;
        table.copied().unwrap_or_default()
    }
}

/// A block of descriptions, with the counters that their ranges count in.
#[derive(Clone, Copy)]
pub struct Counters<'a> {
    pub block: &'a Block,
    table: &'a [u32],
}

impl<'a> Counters<'a> {
    /// Each description's words, and its counters.
    pub fn items(self) -> impl Iterator<Item = (&'a Description, &'a [u32])> {
        self.descriptions().iter().map(move |item| (item, self.range(item).unwrap_or_default()))
    }

    fn descriptions(self) -> &'a [Description] {
        self.block.words.as_chunks().0
    }

    /// A description's counters, or `None` if they are outside the table. The last is included, so a range
    /// that ends just before it starts is empty.
    fn range(self, &[.., first, last, _]: &Description) -> Option<&'a [u32]> {
        let end = last.wrapping_add(1);
        if first == end { Some(&[]) } else { self.table.get(first as usize..end as usize) }
    }

    /// Checks every range, and returns how many counters they name in all.
    fn check(self) -> Result<usize> {
        let mut named = 0;
        for (index, item @ [.., first, last, _]) in self.descriptions().iter().enumerate() {
            let Some(counters) = self.range(item) else {
                let cause =
                    format!("counters {first} to {last} are outside the {} of this module", self.table.len());
                let error = Error::invalid(cause).within_item("items", index);
                return Err(match self.block.offset {
                    Some(start) => error.at(start + size_of::<Description>() * index + FIRST_COUNTER_AT),
                    None => error,
                });
            };
            named += counters.len();
        }
        Ok(named)
    }
}

impl Profile {
    /// One for each block of descriptions, in the file's order. Every range is checked.
    pub fn counters(&self) -> Result<Vec<Counters<'_>>> {
        // A module is known by the first position of its name, which may be in the string table twice. The
        // name at each position is hashed only once, since it may be long.
        let (mut by_name, mut by_position) = (HashMap::default(), HashMap::default());
        let mut module = |block: &Block| {
            let first_position = || *by_name.entry(self.string(block.module)).or_insert(block.module);
            *by_position.entry(block.module).or_insert_with(first_position)
        };
        let mut modules = HashMap::<u32, ModuleTables>::default();
        let mut limit = SPARE_COUNTERS;
        for block in self.blocks(IR_COUNTER) {
            modules.entry(module(block)).or_default().tables.push(&block.words);
            limit += 2 * block.words.len();
        }
        let mut joined = Vec::new();
        let mut named = 0;
        for (at, section) in self.sections.iter().enumerate() {
            if section.r#type != BB_INFO {
                continue;
            }
            for (index, block) in section.blocks().iter().enumerate() {
                let table = modules.entry(module(block)).or_default().next_table();
                let counters = Counters { block, table };
                let add_path = |error: Error| error.within_item("blocks", index).within_item("sections", at);
                named += counters.check().map_err(add_path)?;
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
