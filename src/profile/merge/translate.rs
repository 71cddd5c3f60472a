//! Turns one input's strings and ids into those of the merged profile. Only what is used is carried over.

use crate::Result;
use crate::memory::{self, HashMap};
use crate::pprof::{Function, Label, Line, Location, Mapping};
use crate::profile::samples::sort_labels;
use crate::profile::{Builder, Tables};

/// Processes load one binary at different addresses.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    pages: u64,
    file_offset: u64,
    /// Its build id, or else its name.
    name: i64,
}

/// The id and start address of each in the merged profile.
pub type Binaries = HashMap<Binary, (u64, u64)>;

pub struct Translator<'a> {
    from: &'a Tables,
    pub into: &'a mut Builder,
    binaries: &'a mut Binaries,
    // The new index or position of each string and location of the input, once it has been used.
    strings: Vec<i64>,
    locations: Vec<u32>,
}

const UNUSED: u32 = u32::MAX;

impl<'a> Translator<'a> {
    pub fn new(from: &'a Tables, into: &'a mut Builder, binaries: &'a mut Binaries) -> Result<Self> {
        let strings = memory::filled(0, from.profile.string_table.len())?;
        let locations = memory::filled(UNUSED, from.profile.location.len())?;
        let mut translator = Self { from, into, binaries, strings, locations };
        // Viewers take the first mapping for the main program.
        if let Some(main) = from.profile.mapping.first().filter(|_| translator.binaries.is_empty()) {
            translator.mapping(main)?;
        }
        Ok(translator)
    }

    pub fn stack(&mut self, stack: &[u32], result: &mut Vec<u32>) -> Result {
        result.clear();
        memory::reserve(result, stack.len())?;
        result.extend(stack.iter().map(|&position| self.locations[position as usize]));
        if result.contains(&UNUSED) {
            for (&position, translated) in stack.iter().zip(result) {
                *translated = self.location(position as usize)?;
            }
        }
        Ok(())
    }

    /// Sorts the labels by key, so that their order does not keep samples apart. `mark` replaces any label
    /// with its key.
    pub fn labels(&mut self, labels: &[Label], mark: Option<&Label>, result: &mut Vec<Label>) -> Result {
        result.clear();
        memory::reserve(result, labels.len() + 1)?;
        for label in labels.iter().filter(|label| !label.is_empty()) {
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
        sort_labels(result);
        Ok(())
    }

    #[inline]
    fn string(&mut self, index: i64) -> Result<i64> {
        if index != 0 && self.strings[index as usize] == 0 {
            self.strings[index as usize] = self.into.string(self.from.bytes(index))?;
        }
        Ok(self.strings[index as usize])
    }

    /// The new id, and how far the mapping's addresses move.
    fn mapping(&mut self, mapping: &Mapping) -> Result<(u64, u64)> {
        let (filename, build_id) = (self.string(mapping.filename)?, self.string(mapping.build_id)?);
        let pages = mapping.memory_limit.wrapping_sub(mapping.memory_start).div_ceil(0x1000);
        let binary = Binary {
            pages,
            file_offset: mapping.file_offset,
            name: if build_id == 0 { filename } else { build_id },
        };
        if let Some(&(id, start)) = self.binaries.get(&binary) {
            return Ok((id, start.wrapping_sub(mapping.memory_start)));
        }
        let id = self.into.mapping(Mapping { filename, build_id, ..mapping.clone() })?;
        self.into.budget.insert(self.binaries, binary, (id, mapping.memory_start)).map(|()| (id, 0))
    }

    fn function(&mut self, id: u64) -> Result<u64> {
        let function = self.from.find_function(id)?;
        let function = Function {
            name: self.string(function.name)?,
            system_name: self.string(function.system_name)?,
            filename: self.string(function.filename)?,
            ..function.clone()
        };
        self.into.function(function)
    }

    fn location(&mut self, position: usize) -> Result<u32> {
        if self.locations[position] == UNUSED {
            let location = &self.from.profile.location[position];
            let mapping = self.from.mapping_of(location);
            let (mapping_id, shift) = mapping.map_or(Ok((0, 0)), |mapping| self.mapping(mapping))?;
            let mut line = memory::with_capacity(location.line.len())?;
            for old in &location.line {
                line.push(Line { function_id: self.function(old.function_id)?, ..old.clone() });
            }
            let (address, is_folded) = (location.address.wrapping_add(shift), location.is_folded);
            self.locations[position] =
                self.into.location(Location { id: 0, mapping_id, address, line, is_folded })?;
        }
        Ok(self.locations[position])
    }
}
