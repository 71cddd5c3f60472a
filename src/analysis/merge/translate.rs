//! Turns one input's strings and ids into those of the merged profile. Only what is used is carried over.

use crate::Result;
use crate::analysis::Tables;
use crate::analysis::census::TABLE_ENTRY;
use crate::memory::{self, Budget, HashMap};
use crate::pprof::{Builder, Function, Label, Line, Location, Mapping};

/// The tables of the merged profile.
#[derive(Debug, Default)]
pub struct Interned {
    pub builder: Builder,
    /// From a binary's size in pages, file offset, and build id or name, to its id and start address.
    /// Processes load one binary at different addresses.
    binaries: HashMap<(u64, u64, i64), (u64, u64)>,
    /// The highest string index, function id and location id so far. A higher one is new, and is charged.
    highest: [u64; 3],
}

pub struct Translator<'a> {
    from: &'a Tables,
    into: &'a mut Interned,
    pub budget: &'a mut Budget,
    // The new index or id of each string and location of the input, or 0 until it is first used.
    strings: Vec<i64>,
    locations: Vec<u32>,
}

impl<'a> Translator<'a> {
    pub fn new(from: &'a Tables, into: &'a mut Interned, budget: &'a mut Budget) -> Result<Self> {
        let (strings, locations) = (from.profile.string_table.len(), from.profile.location.len());
        memory::ensure_available(8 * strings + 4 * locations)?;
        let mut translator =
            Self { from, into, budget, strings: vec![0; strings], locations: vec![0; locations] };
        // Viewers take the first mapping for the main program.
        if let Some(main) = from.profile.mapping.first().filter(|_| translator.into.binaries.is_empty()) {
            translator.mapping(main)?;
        }
        Ok(translator)
    }

    pub fn stack(&mut self, stack: &[u32], result: &mut Vec<u32>) -> Result {
        result.clear();
        memory::reserve(result, stack.len())?;
        result.extend(stack.iter().map(|&position| self.locations[position as usize].wrapping_sub(1)));
        if result.contains(&u32::MAX) {
            for (&position, translated) in stack.iter().zip(result) {
                *translated = self.location(position as usize)? - 1;
            }
        }
        Ok(())
    }

    /// Sorts the labels by key, so that their order does not keep samples apart. `mark` replaces any label
    /// with its key.
    pub fn labels(&mut self, labels: &[Label], mark: Option<&Label>, result: &mut Vec<Label>) -> Result {
        result.clear();
        memory::reserve(result, labels.len() + 1)?;
        for label in labels {
            let key = self.string(label.key)?;
            result.push(match label.str {
                0 => Label { key, str: 0, num: label.num, num_unit: self.string(label.num_unit)? },
                text => Label { key, str: self.string(text)?, num: 0, num_unit: 0 },
            });
        }
        if let Some(mark) = mark {
            result.retain(|label| label.key != mark.key);
            result.push(mark.clone());
        }
        crate::pprof::sort_labels(result);
        Ok(())
    }

    fn charge_if_new(&mut self, table: usize, id: u64, bytes: usize) -> Result {
        if id <= self.into.highest[table] {
            return Ok(());
        }
        self.into.highest[table] = id;
        self.budget.charge(2 * TABLE_ENTRY + bytes)
    }

    #[inline]
    fn string(&mut self, index: i64) -> Result<i64> {
        if index != 0 && self.strings[index as usize] == 0 {
            let text = self.from.bytes(index);
            self.strings[index as usize] = self.into.builder.string(text);
            self.charge_if_new(0, self.strings[index as usize] as u64, text.len())?;
        }
        Ok(self.strings[index as usize])
    }

    /// The new id, and how far the mapping's addresses move.
    fn mapping(&mut self, mapping: &Mapping) -> Result<(u64, u64)> {
        let (filename, build_id) = (self.string(mapping.filename)?, self.string(mapping.build_id)?);
        let pages = mapping.memory_limit.wrapping_sub(mapping.memory_start).div_ceil(0x1000);
        let key = (pages, mapping.file_offset, if build_id == 0 { filename } else { build_id });
        if !self.into.binaries.contains_key(&key) {
            self.budget.charge(3 * TABLE_ENTRY)?;
            let id = self.into.builder.mapping(Mapping { filename, build_id, ..mapping.clone() });
            self.into.binaries.insert(key, (id, mapping.memory_start));
        }
        let (id, start) = self.into.binaries[&key];
        Ok((id, start.wrapping_sub(mapping.memory_start)))
    }

    fn function(&mut self, id: u64) -> Result<u64> {
        let function = self.from.find_function(id)?;
        let function = Function {
            name: self.string(function.name)?,
            system_name: self.string(function.system_name)?,
            filename: self.string(function.filename)?,
            ..function.clone()
        };
        let id = self.into.builder.function(function);
        self.charge_if_new(1, id, 0).map(|()| id)
    }

    fn location(&mut self, position: usize) -> Result<u32> {
        if self.locations[position] == 0 {
            let location = &self.from.profile.location[position];
            let mapping = self.from.mapping_of(location);
            let (mapping_id, shift) = mapping.map_or(Ok((0, 0)), |mapping| self.mapping(mapping))?;
            let mut line = memory::with_capacity(location.line.len())?;
            for old in &location.line {
                line.push(Line { function_id: self.function(old.function_id)?, ..old.clone() });
            }
            let (address, is_folded) = (location.address.wrapping_add(shift), location.is_folded);
            let id = self.into.builder.location(Location { id: 0, mapping_id, address, line, is_folded });
            self.charge_if_new(2, id.into(), 2 * size_of_val(&*location.line))?;
            self.locations[position] = id;
        }
        Ok(self.locations[position])
    }
}
