//! What a file holds. Items stay as little-endian words, and one table says what each word is.

use bytes::Bytes;

use super::Texts;
use crate::memory::HashMap;

// The types of section.
pub(super) const FUNCTION: u8 = 0;
const CLASS_META: u8 = 1;
const FIELD_META: u8 = 2;
const METHOD_META: u8 = 3;
const REFLECTION_STR: u8 = 4;
pub(super) const LITERAL: u8 = 5;
/// Descriptions of basic blocks. With a block count of 0 the section is text.
pub const BB_INFO: u8 = 6;
pub(super) const IR_COUNTER: u8 = 7;
const METHOD_SIG: u8 = 9;
pub(super) const FILE_DESC: u8 = 255;

pub(super) const WORD_SIZE: usize = size_of::<u32>();

/// One 32-bit word of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// A position in the string table.
    Str,
    Number,
    /// One byte, then three of padding.
    Layout,
    Padding,
}

/// The name and the item of each type of section that is made of blocks.
fn block_type(r#type: u8) -> Option<(&'static str, &'static [Field])> {
    use Field::{Layout, Number, Padding, Str};
    Some(match r#type {
        // Class, method, signature, calls.
        FUNCTION => ("function", &[Str, Str, Str, Number, Layout]),
        CLASS_META => ("classMeta", &[Str]),
        FIELD_META => ("fieldMeta", &[Str]),
        METHOD_META => ("methodMeta", &[Str]),
        REFLECTION_STR => ("reflectionStr", &[Layout, Str]),
        // The hash in two halves, class, method, signature, the first counter and the last.
        BB_INFO => ("bbInfo", &[Number, Number, Str, Str, Str, Number, Number, Padding]),
        IR_COUNTER => ("irCounter", &[Number]),
        METHOD_SIG => ("methodSig", &[Str, Str]),
        _ => return None,
    })
}

/// The words of one item of this type of section. Empty for a type that has no blocks.
pub fn item_fields(r#type: u8) -> &'static [Field] {
    block_type(r#type).map_or(&[], |(_, fields)| fields)
}

/// The file's header. None of its fields is checked, since the runtime and its compiler do not agree on them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub version: [u8; 3],
    pub checksum: u32,
    /// 0 for the system server, 1 for an app.
    pub file_type: u8,
    pub header_size: u32,
}

/// One module's items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The position of the module's name in the string table.
    pub module: u32,
    /// The words of all its items. Padding is zero.
    pub words: Vec<u32>,
    /// Where the items were in the file, for errors.
    pub offset: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Blocks(Vec<Block>),
    Literals(Texts),
    /// The text form of `BB_INFO`: a name and a count on each line.
    BlockText {
        names: Texts,
        counts: Vec<u64>,
    },
    /// The position of the app's package name in the string table.
    FileDesc(u32),
    Unknown {
        block_count: u8,
        bytes: Bytes,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub r#type: u8,
    pub body: Body,
}

impl Section {
    pub fn blocks(&self) -> &[Block] {
        if let Body::Blocks(blocks) = &self.body { blocks } else { &[] }
    }

    /// The section's name, as JavaScript has it, and its number of items or lines.
    pub fn summary(&self) -> crate::formats::Section {
        let (name, entries) = match (&self.body, block_type(self.r#type)) {
            (Body::Blocks(blocks), Some((name, fields))) => {
                (name, blocks.iter().map(|block| block.words.len() / fields.len()).sum())
            }
            (Body::Literals(lines), _) => ("literal", lines.len()),
            (Body::BlockText { counts, .. }, _) => ("bbText", counts.len()),
            (Body::FileDesc(_), _) => ("fileDesc", 1),
            _ => ("unknown", 0),
        };
        crate::formats::Section { name: name.into(), entries }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub header: Header,
    pub strings: Texts,
    pub sections: Vec<Section>,
}

impl Profile {
    pub fn string(&self, position: u32) -> &[u8] {
        self.strings.get(position as usize)
    }

    /// The blocks of every section of one type.
    pub(super) fn blocks(&self, r#type: u8) -> impl Iterator<Item = &Block> {
        self.sections.iter().filter(move |section| section.r#type == r#type).flat_map(Section::blocks)
    }

    /// Keeps the blocks whose module's name is part of `wanted`, as `core-all` is of `libmaplecore-all.so`.
    /// An empty `wanted` keeps all.
    pub fn retain_module(&mut self, wanted: &str) {
        let mut verdicts = HashMap::default();
        let mut is_wanted = |module: u32| {
            let name = self.strings.get(module as usize);
            let is_part = || name.len() <= wanted.len() && wanted.contains(&*String::from_utf8_lossy(name));
            wanted.is_empty() || *verdicts.entry(module).or_insert_with(is_part)
        };
        for section in &mut self.sections {
            if let Body::Blocks(blocks) = &mut section.body {
                blocks.retain(|block| is_wanted(block.module));
            }
        }
    }
}
