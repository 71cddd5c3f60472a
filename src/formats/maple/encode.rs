//! Writes a file. A count or offset that its field cannot hold is an error.

use bytes::BufMut;

use super::profile::WORD_SIZE;
use super::{
    BB_INFO, BLOCK_HEADER_SIZE, Body, ENTRY_SIZE, HEADER_SIZE, MAGIC, MIN_FILE_SIZE, Profile, Section,
    item_fields,
};
use crate::{Code, Error, Result, memory};

/// A count as the type of the field that holds it. `what` names the things counted, for the error.
fn fit<T: TryFrom<usize>>(count: usize, what: &str) -> Result<T> {
    T::try_from(count).map_err(|_| {
        let max = (1u64 << (8 * size_of::<T>())) - 1;
        Error::new(Code::TooLarge, format!("{count} {what} are more than the {max} that the format can hold"))
    })
}

impl Profile {
    pub fn encode(&self) -> Result<Vec<u8>> {
        // This checks every range of counters.
        self.counters()?;
        // Descriptions with a block count of 0 would be read back as text.
        let is_written = |(_, section): &(usize, &Section)| {
            let is_empty = matches!(&section.body, Body::Blocks(blocks) if blocks.is_empty());
            !(section.r#type == BB_INFO && is_empty)
        };
        let sections: Vec<_> = self.sections.iter().enumerate().filter(is_written).collect();
        let entry_count = fit(sections.len(), "sections")?;
        let bodies_at = (HEADER_SIZE + ENTRY_SIZE * sections.len()).max(MIN_FILE_SIZE);
        let sizes: Vec<_> = sections.iter().map(|(_, section)| section.size()).collect();
        let strings_at = fit(bodies_at + sizes.iter().sum::<usize>(), "bytes before the strings")?;

        let mut file = memory::with_capacity(strings_at as usize + self.strings.as_bytes().len())?;
        file.put_slice(MAGIC);
        file.put_slice(&self.header.version);
        file.put_u32_le(self.header.checksum);
        file.put_slice(&[entry_count, self.header.file_type, 0]);
        file.put_u32_le(self.header.header_size);
        file.put_u32_le(fit(self.strings.len(), "strings")?);
        file.put_u32_le(strings_at);
        let mut offset = bodies_at;
        for (&(index, section), size) in sections.iter().zip(sizes) {
            // A text ends at the next higher offset, so an empty one must not share the next body's.
            file.put_u32_le(if size == 0 { strings_at } else { offset as u32 });
            let block_count = section.block_count().map_err(|error| error.within_item("sections", index))?;
            file.put_slice(&[section.r#type, block_count, 0, 0]);
            offset += size;
        }
        file.resize(bodies_at, 0);
        sections.iter().for_each(|(_, section)| section.write(&mut file));
        file.put_slice(self.strings.as_bytes());
        Ok(file)
    }
}

impl Section {
    fn block_count(&self) -> Result<u8> {
        match &self.body {
            Body::Blocks(blocks) => fit(blocks.len(), "blocks"),
            Body::Literals(_) | Body::BlockText { .. } => Ok(0),
            Body::FileDesc(_) => Ok(1),
            Body::Unknown { block_count, .. } => Ok(*block_count),
        }
    }

    /// The bytes that its body takes in the file.
    fn size(&self) -> usize {
        match &self.body {
            Body::Blocks(blocks) => {
                blocks.iter().map(|block| BLOCK_HEADER_SIZE + WORD_SIZE * block.words.len()).sum()
            }
            Body::Literals(lines) => lines.as_bytes().len(),
            Body::BlockText { names, counts } => {
                let colon_and_digits = |count: &u64| 2 + count.checked_ilog10().unwrap_or(0) as usize;
                names.as_bytes().len() + counts.iter().map(colon_and_digits).sum::<usize>()
            }
            Body::FileDesc(_) => WORD_SIZE,
            Body::Unknown { bytes, .. } => bytes.len(),
        }
    }

    /// Writes its body. Every size fits in 32 bits, since the string table's offset does.
    fn write(&self, file: &mut Vec<u8>) {
        match &self.body {
            Body::Blocks(blocks) => {
                for block in blocks {
                    let item_count = block.words.len() / item_fields(self.r#type).len();
                    let size = WORD_SIZE * block.words.len();
                    let header = [block.module, item_count as u32, size as u32];
                    header.iter().chain(&block.words).for_each(|&word| file.put_u32_le(word));
                }
            }
            Body::Literals(lines) => file.put_slice(lines.as_bytes()),
            Body::BlockText { names, counts } => {
                for (name, count) in names.iter().zip(counts) {
                    file.put_slice(name);
                    file.put_slice(format!(":{count}\n").as_bytes());
                }
            }
            Body::FileDesc(package_name) => file.put_u32_le(*package_name),
            Body::Unknown { bytes, .. } => file.put_slice(bytes),
        }
    }
}
