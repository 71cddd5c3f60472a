//! Reads a file. Each count is checked against the bytes that are there before anything is allocated.

use bytes::{Buf, Bytes};

use super::profile::{FILE_DESC, LITERAL, WORD_SIZE};
use super::{
    BB_INFO, BLOCK_HEADER_SIZE, Block, Body, ENTRY_SIZE, Field, HEADER_SIZE, Header, MAGIC, MIN_FILE_SIZE,
    Profile, Section, Texts, item_fields,
};
use crate::container::looks_like;
use crate::{Code, Error, Result, memory};

// The offsets of two fields of the header, for errors.
const STRING_COUNT_AT: usize = 28;
const STRING_TABLE_AT: usize = 32;

/// Directory entries may share a body. Together they may read twice the file, and this much more.
const SPARE_BYTES: usize = 1 << 20;

/// An entry of the directory, which says where a section's body is.
#[derive(Clone, Copy)]
struct Entry {
    offset: usize,
    r#type: u8,
    block_count: u8,
}

impl Entry {
    fn read(mut bytes: &[u8]) -> Self {
        Self { offset: bytes.get_u32_le() as usize, r#type: bytes.get_u8(), block_count: bytes.get_u8() }
    }
}

impl Profile {
    /// A file is its header, a directory, the bodies of the sections, and the string table.
    pub fn decode(file: Bytes) -> Result<Self> {
        check_start(&file)?;
        let mut fields = &file[MAGIC.len()..];
        let version = [fields.get_u8(), fields.get_u8(), fields.get_u8()];
        let checksum = fields.get_u32_le();
        let entry_count = fields.get_u8();
        let file_type = fields.get_u8();
        let _padding = fields.get_u8();
        let header_size = fields.get_u32_le();
        let string_count = fields.get_u32_le();
        let strings_at = fields.get_u32_le();

        let bodies = HEADER_SIZE + ENTRY_SIZE * usize::from(entry_count)..strings_at as usize;
        let Some(directory) = file.get(HEADER_SIZE..bodies.start) else {
            return Err(past_end(format!("a directory of {entry_count} entries runs"), HEADER_SIZE));
        };
        if bodies.end > file.len() {
            return Err(past_end(format!("the string table's offset, {strings_at}, is"), STRING_TABLE_AT));
        }
        if bodies.end < bodies.start {
            let cause = format!("the string table's offset, {strings_at}, is inside the header");
            return Err(malformed(cause, STRING_TABLE_AT));
        }
        let strings = read_strings(&file, bodies.end, string_count)?;

        let entries: Vec<_> = directory.chunks(ENTRY_SIZE).map(Entry::read).collect();
        if let Some(index) =
            entries.iter().position(|entry| !(bodies.start..=bodies.end).contains(&entry.offset))
        {
            let cause = format!("its offset, {}, is outside the bodies, {bodies:?}", entries[index].offset);
            return Err(malformed(cause, HEADER_SIZE + ENTRY_SIZE * index).within_item("sections", index));
        }
        let allowance = 2 * file.len() + SPARE_BYTES;
        let mut reader = Reader { bodies: file.slice(..bodies.end), at: 0, string_count, allowance };
        let mut sections = Vec::new();
        for (index, &entry) in entries.iter().enumerate() {
            let next = entries.iter().map(|other| other.offset).filter(|&offset| offset > entry.offset).min();
            let body = reader.body(entry, next.unwrap_or(bodies.end));
            let body = body.map_err(|error| error.within_item("sections", index))?;
            sections.push(Section { r#type: entry.r#type, body });
        }
        let header = Header { version, checksum, file_type, header_size };
        let profile = Self { header, strings, sections };
        // This checks every range of counters.
        profile.counters()?;
        Ok(profile)
    }
}

fn malformed(cause: String, offset: usize) -> Error {
    Error::new(Code::Malformed, cause).at(offset)
}

fn past_end(subject: String, offset: usize) -> Error {
    Error::new(Code::Truncated, format!("{subject} past the end")).at(offset)
}

fn check_start(file: &[u8]) -> Result {
    if let Some(offset) = file.iter().zip(MAGIC).position(|(found, expected)| found != expected) {
        let cause = match looks_like(file) {
            Some(what) => format!("not a Maple profile: this looks like {what}"),
            None => "not a Maple profile: the magic \"maple.profile\" differs".to_owned(),
        };
        return Err(Error::new(Code::WrongFormat, cause).at(offset));
    }
    if file.len() < MIN_FILE_SIZE {
        return Err(past_end(format!("the header of {MIN_FILE_SIZE} bytes runs"), file.len()));
    }
    Ok(())
}

fn read_strings(file: &Bytes, start: usize, declared: u32) -> Result<Texts> {
    let table = file.slice(start..);
    if table.last().is_some_and(|&last| last != 0) {
        return Err(past_end("the last string has no NUL, and runs".into(), file.len()));
    }
    let found = memchr::memchr_iter(0, &table).count();
    if found != declared as usize {
        let code = if found < declared as usize { Code::Truncated } else { Code::Malformed };
        let cause = format!("the string table holds {found} strings, not the {declared} declared");
        return Err(Error::new(code, cause).at(STRING_COUNT_AT));
    }
    Texts::new(table, 0)
}

/// Reads the bodies of sections.
struct Reader {
    /// The file up to its string table.
    bodies: Bytes,
    at: usize,
    string_count: u32,
    /// How many more bytes may be read.
    allowance: usize,
}

impl Reader {
    fn take(&mut self, length: usize, what: &str) -> Result<Bytes> {
        if length > self.bodies.len() - self.at {
            return Err(past_end(format!("{what} of {length} bytes runs"), self.at));
        }
        let overlapping =
            || Error::new(Code::TooLarge, "sections overlap so much that they hold twice the file");
        self.allowance = self.allowance.checked_sub(length).ok_or_else(|| overlapping().at(self.at))?;
        self.at += length;
        Ok(self.bodies.slice(self.at - length..self.at))
    }

    /// Checks a position in the string table, which was read at `offset`.
    fn string(&self, position: u32, offset: usize) -> Result<u32> {
        if position >= self.string_count {
            let cause = format!("string {position} is outside the table of {}", self.string_count);
            return Err(malformed(cause, offset));
        }
        Ok(position)
    }

    /// Reads a section's body. One that has no blocks stops at `end`.
    fn body(&mut self, Entry { offset, r#type, block_count }: Entry, end: usize) -> Result<Body> {
        self.at = offset;
        Ok(match (r#type, item_fields(r#type)) {
            (FILE_DESC, _) => {
                let position = self.take(WORD_SIZE, "a package name")?.get_u32_le();
                Body::FileDesc(self.string(position, offset)?)
            }
            (LITERAL, _) => Body::Literals(Texts::new(self.take(end - offset, "text")?, b'\n')?),
            (BB_INFO, _) if block_count == 0 => block_text(&self.take(end - offset, "text")?, offset)?,
            (_, []) => Body::Unknown { block_count, bytes: self.take(end - offset, "a body")? },
            (_, fields) => {
                let block = |index| self.block(fields).map_err(|error| error.within_item("blocks", index));
                Body::Blocks((0..block_count.into()).map(block).collect::<Result<_>>()?)
            }
        })
    }

    fn block(&mut self, fields: &[Field]) -> Result<Block> {
        let start = self.at;
        let mut header = self.take(BLOCK_HEADER_SIZE, "a block header")?;
        let module = self.string(header.get_u32_le(), start)?;
        let count = header.get_u32_le();
        let size = header.get_u32_le();
        let offset = self.at;
        let items = self.take(size as usize, "a block")?;
        let item_size = WORD_SIZE * fields.len();
        if count as usize > items.len() / item_size {
            let cause = format!("{count} items of {item_size} bytes do not fit in a block of {size}");
            return Err(malformed(cause, start + WORD_SIZE));
        }
        let items = items[..count as usize * item_size].as_chunks().0;
        let mut words = memory::with_capacity(items.len())?;
        for (index, (word, field)) in items.iter().zip(fields.iter().cycle()).enumerate() {
            let word = u32::from_le_bytes(*word);
            let in_item = |error: Error| error.within_item("items", index / fields.len());
            words.push(match field {
                Field::Str => self.string(word, offset + WORD_SIZE * index).map_err(in_item)?,
                Field::Number => word,
                Field::Layout => word & 0xff,
                Field::Padding => 0,
            });
        }
        Ok(Block { module, words, offset: Some(offset) })
    }
}

/// Reads lines of `name:count`. `offset` is where the text starts in the file.
fn block_text(text: &[u8], mut offset: usize) -> Result<Body> {
    let mut names = memory::with_capacity(text.len())?;
    let mut counts = Vec::new();
    for line in text.split(|&byte| byte == b'\n') {
        if !line.trim_ascii().is_empty() {
            let bad = || malformed("expected a name, a colon and a count below 2^64".into(), offset);
            let (name, count) =
                name_and_count(line).ok_or_else(|| bad().within_item("items", counts.len()))?;
            names.extend_from_slice(name);
            names.push(b'\n');
            memory::push(&mut counts, count)?;
        }
        offset += line.len() + 1;
    }
    Ok(Body::BlockText { names: Texts::new(names.into(), b'\n')?, counts })
}

/// Splits a line at its last colon, since a name may have colons too.
fn name_and_count(line: &[u8]) -> Option<(&[u8], u64)> {
    let colon = memchr::memrchr(b':', line)?;
    let digits = str::from_utf8(line[colon + 1..].trim_ascii()).ok()?;
    Some((&line[..colon], digits.parse().ok()?))
}
