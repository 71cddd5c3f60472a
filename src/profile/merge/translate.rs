//! Turns one input's strings and ids into those of the merged profile. Only what is used is carried over.

use crate::Result;
use crate::memory::{self, HashMap};
use crate::pprof::{Function, Label, Line, Location, Mapping};
use crate::profile::samples::sort_labels;
use crate::profile::{Builder, Tables};

/// The size of a mapping is compared in whole pages of this many bytes.
const PAGE_SIZE: u64 = 0x1000;

/// What identifies a binary across profiles. Its address does not, since each process loads it somewhere else.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    pages: u64,
    file_offset: u64,
    /// The string index of its build id, or else of its file name.
    name: i64,
}

/// The mapping that stands for a binary in the merged profile.
#[derive(Clone, Copy, Debug)]
pub struct MergedMapping {
    id: u64,
    memory_start: u64,
}

pub type Binaries = HashMap<Binary, MergedMapping>;

/// Copies the items of one input into the merged profile, as they are first used.
pub struct Translator<'a> {
    from: &'a Tables,
    pub into: &'a mut Builder,
    binaries: &'a mut Binaries,
    /// The new index of each of the input's strings. It is 0 until the string is used.
    strings: Vec<i64>,
    /// The new position of each of the input's locations. It is [`UNUSED`] until the location is used.
    locations: Vec<u32>,
}

const UNUSED: u32 = u32::MAX;

impl<'a> Translator<'a> {
    pub fn new(from: &'a Tables, into: &'a mut Builder, binaries: &'a mut Binaries) -> Result<Self> {
        let strings = memory::filled(0, from.profile.string_table.len())?;
        let locations = memory::filled(UNUSED, from.profile.location.len())?;
        let mut translator = Self { from, into, binaries, strings, locations };
        // Viewers take the first mapping for the main program.
        if translator.binaries.is_empty()
            && let Some(main) = from.profile.mapping.first()
        {
            translator.mapping(main)?;
        }
        Ok(translator)
    }

    /// Fills `result` with the new positions of the locations in `stack`.
    pub fn stack(&mut self, stack: &[u32], result: &mut Vec<u32>) -> Result {
        result.clear();
        memory::reserve(result, stack.len())?;
        // Most stacks have no new location, so a plain lookup of them all comes first.
        result.extend(stack.iter().map(|&position| self.locations[position as usize]));
        if result.contains(&UNUSED) {
            for (&position, translated) in stack.iter().zip(result) {
                *translated = self.location(position as usize)?;
            }
        }
        Ok(())
    }

    /// Fills `result` with the translated labels and `mark`, which replaces any label with its key. They are sorted
    /// by key, so that their order does not keep samples apart.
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

    /// The mapping's new id, and what must be added to the addresses in it.
    fn mapping(&mut self, mapping: &Mapping) -> Result<(u64, u64)> {
        let filename = self.string(mapping.filename)?;
        let build_id = self.string(mapping.build_id)?;
        let pages = mapping.memory_limit.wrapping_sub(mapping.memory_start).div_ceil(PAGE_SIZE);
        let binary = Binary {
            pages,
            file_offset: mapping.file_offset,
            name: if build_id == 0 { filename } else { build_id },
        };
        if let Some(known) = self.binaries.get(&binary) {
            return Ok((known.id, known.memory_start.wrapping_sub(mapping.memory_start)));
        }
        let id = self.into.mapping(Mapping { filename, build_id, ..mapping.clone() })?;
        self.into.budget.insert(
            self.binaries,
            binary,
            MergedMapping { id, memory_start: mapping.memory_start },
        )?;
        Ok((id, 0))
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
        if self.locations[position] != UNUSED {
            return Ok(self.locations[position]);
        }
        let old = &self.from.profile.location[position];
        let (mapping_id, shift) = match self.from.mapping_of(old) {
            Some(mapping) => self.mapping(mapping)?,
            None => (0, 0),
        };
        let mut lines = memory::with_capacity(old.line.len())?;
        for line in &old.line {
            lines.push(Line { function_id: self.function(line.function_id)?, ..line.clone() });
        }
        let address = old.address.wrapping_add(shift);
        let location = Location { id: 0, mapping_id, address, line: lines, is_folded: old.is_folded };
        self.locations[position] = self.into.location(location)?;
        Ok(self.locations[position])
    }
}
