//! A profile as a run of words and a run of bytes, for `js/maple/unpack.js`.
//!
//! The words are the header, the size of the string table, and the sections. The bytes are the string table
//! and then each section's text. A block of descriptions is followed by each one's counters.

use napi_derive::napi;

use super::form;
use crate::formats::maple::{BB_INFO, Body, Counters, Profile, Section, Texts, item_fields};
use crate::node::Output;
use crate::{Code, Error, Result, memory};

#[napi(object, object_from_js = false)]
pub struct Tape {
    pub words: Output<u32>,
    pub bytes: Output,
}

// About what V8 needs for each.
const HEAP_PER_WORD: usize = 16;
const HEAP_PER_OBJECT: usize = 48;
/// For a string that is not UTF-8, whose bytes are kept beside it.
const HEAP_PER_VIEW: usize = 256;

/// V8 handles longer arrays badly, and ends the process at a few times this.
const MAX_LIST_LENGTH: usize = 1 << 25;

struct Packer {
    words: Vec<u32>,
    bytes: Vec<u8>,
    heap_limit: usize,
    heap: usize,
}

pub fn pack(profile: &Profile, heap_limit: usize) -> Result<Tape> {
    let mut packer = Packer { words: Vec::new(), bytes: Vec::new(), heap_limit, heap: 0 };
    let header = profile.header;
    packer.put(&header.version.map(u32::from))?;
    packer.put(&[header.checksum, header.file_type.into(), header.header_size])?;
    packer.texts(&profile.strings)?;
    packer.count(profile.sections.len())?;
    let mut counters = profile.counters()?.into_iter();
    for section in &profile.sections {
        packer.section(section, &mut counters)?;
    }
    Ok(Tape { words: Output(packer.words), bytes: Output(packer.bytes) })
}

impl Packer {
    fn charge(&mut self, heap: usize) -> Result {
        self.heap += heap;
        if self.heap <= self.heap_limit {
            return Ok(());
        }
        Err(memory::past_heap("its items", self.heap_limit, "use ProfileReader, or "))
    }

    fn put(&mut self, words: &[u32]) -> Result {
        self.charge(HEAP_PER_WORD * words.len())?;
        memory::reserve(&mut self.words, words.len()).map(|()| self.words.extend_from_slice(words))
    }

    fn count(&mut self, count: usize) -> Result {
        if count > MAX_LIST_LENGTH {
            let cause =
                format!("a list has {count} items, and the limit is {MAX_LIST_LENGTH}; use ProfileReader");
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.charge(HEAP_PER_OBJECT)?;
        self.put(&[count as u32])
    }

    fn blob(&mut self, bytes: &[u8]) -> Result {
        let size = u32::try_from(bytes.len())
            .map_err(|_| Error::new(Code::TooLarge, "4 GiB of text is too much"))?;
        self.put(&[size])?;
        memory::reserve(&mut self.bytes, bytes.len()).map(|()| self.bytes.extend_from_slice(bytes))
    }

    fn texts(&mut self, texts: &Texts) -> Result {
        self.count(texts.len())?;
        for text in texts.iter() {
            let view = if text.is_ascii() || str::from_utf8(text).is_ok() { 0 } else { HEAP_PER_VIEW };
            self.charge(HEAP_PER_OBJECT + view + 2 * text.len())?;
        }
        self.blob(texts.as_bytes())
    }

    fn section(&mut self, section: &Section, counters: &mut dyn Iterator<Item = Counters>) -> Result {
        let r#type = section.r#type.into();
        match &section.body {
            Body::Blocks(blocks) => {
                self.put(&[r#type, form::BLOCKS, blocks.len() as u32])?;
                let width = item_fields(section.r#type).len();
                for block in blocks {
                    let count = block.words.len() / width;
                    self.put(&[block.module])?;
                    self.count(count)?;
                    self.charge(if width > 1 { HEAP_PER_OBJECT * count } else { 0 })?;
                    self.put(&block.words)?;
                    let joined = if section.r#type == BB_INFO { counters.next() } else { None };
                    for (_, counts) in joined.into_iter().flat_map(Counters::items) {
                        self.count(counts.len())?;
                        self.put(counts)?;
                    }
                }
                Ok(())
            }
            Body::Literals(lines) => self.put(&[r#type, form::LITERALS]).and_then(|()| self.texts(lines)),
            Body::BlockText { names, counts } => {
                self.put(&[r#type, form::BLOCK_TEXT])?;
                self.texts(names)?;
                self.charge(HEAP_PER_OBJECT * counts.len())?;
                counts.iter().try_for_each(|&count| self.put(&[count as u32, (count >> 32) as u32]))
            }
            Body::FileDesc(package_name) => self.put(&[r#type, form::FILE_DESC, *package_name]),
            Body::Unknown { block_count, bytes } => {
                self.put(&[r#type, form::UNKNOWN, (*block_count).into()])?;
                self.blob(bytes)
            }
        }
    }
}
