//! Works out the memory that a message will take before any of it is allocated. Two bytes on the wire can
//! become 150 in the heap, and V8 ends the process when its heap is full.

use super::field::packed_count;
use super::tape_out::SMALL_LIMIT;
use super::{Descriptor, FieldDescriptor, Kind, Shape};
use crate::wire::{Reader, WireType};
use crate::{Code, Error, Result, memory};

/// Where the decoded message will live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// As JavaScript objects. With `bigints`, every 64-bit integer is boxed.
    Heap { bigints: bool },
    /// As Rust structs.
    Native,
}

/// A limit on the memory of a decoded message.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub memory: Memory,
    pub limit: usize,
}

/// No byte on the wire becomes more than this, in either memory.
const MAX_EXPANSION: usize = 512;

/// The size from which memory is checked to be available. Below it, a failed allocation means that the
/// process is lost anyway.
const WORTH_PROBING: usize = 4 << 20;

// The sizes of V8's objects on 64-bit Node.js.
const SLOT: usize = 8;
const OBJECT: usize = 24;
const ARRAY: usize = 32;
const ELEMENTS: usize = 16;
const BIGINT: usize = 24;
const STRING: usize = 24;
const TABLE_ENTRY: usize = 56;
const TYPED_ARRAY: usize = 200;

/// What the allocator adds to each allocation.
const MALLOC: usize = 16;

impl Footprint {
    /// Fails if decoding `bytes` would pass the limit, or could not be allocated.
    /// Damage is left for the decoder, which knows the field path.
    pub fn check(self, descriptor: &'static Descriptor, bytes: &[u8]) -> Result {
        if bytes.len() < WORTH_PROBING && bytes.len() * MAX_EXPANSION < self.limit {
            return Ok(());
        }
        self.check_all(descriptor, &mut [bytes].into_iter())
    }

    /// [`Self::check`] for messages that must fit together.
    pub fn check_all(
        self,
        descriptor: &'static Descriptor,
        messages: &mut dyn Iterator<Item = &[u8]>,
    ) -> Result {
        let mut total = Total { footprint: self, heap: 0, native: 0 };
        for bytes in messages {
            // Damage only ends the count.
            let _ = total.message(descriptor, Reader::new(bytes));
        }
        if total.is_over() {
            let error = match self.memory {
                Memory::Heap { .. } => memory::past_heap("its objects", self.limit, "use ProfileReader, or "),
                Memory::Native => {
                    let cause = format!("it would take more than {} MB in memory", self.limit >> 20);
                    Error::new(Code::TooLarge, cause).advise("raise", "maxMemory")
                }
            };
            return Err(error.within(descriptor.name));
        }
        // Lists double as they grow.
        if total.native < WORTH_PROBING { Ok(()) } else { memory::ensure_available(total.native * 3 / 2) }
    }
}

/// The bytes counted so far, in each kind of memory.
struct Total {
    footprint: Footprint,
    heap: usize,
    native: usize,
}

impl Total {
    fn is_over(&self) -> bool {
        let used = if self.footprint.memory == Memory::Native { self.native } else { self.heap };
        used > self.footprint.limit
    }

    fn message(&mut self, descriptor: &Descriptor, mut reader: Reader) -> Result {
        if descriptor.is_oneof() {
            reader.descend()?;
        }
        self.heap += descriptor.heap_size;
        self.native += descriptor.size;
        // A bit for each list that has had an item, since the first one allocates.
        let mut lists_seen = 0u64;
        while !reader.is_empty() && !self.is_over() {
            let tag = reader.tag()?;
            let Some(field) = descriptor.field(tag.field) else {
                reader.skip(tag)?;
                continue;
            };
            let is_list = field.is_repeated();
            let bit = 1 << (field.number % 64);
            if is_list && lists_seen & bit == 0 {
                lists_seen |= bit;
                self.heap += ELEMENTS;
                // A `Vec` starts with room for four.
                self.native += MALLOC + 3 * element_size(field.kind);
            }
            match tag.wire_type {
                WireType::Delimited => self.delimited(field, is_list, reader.delimited()?)?,
                WireType::Varint => {
                    let is_boxed = reader.varint()? >= SMALL_LIMIT;
                    self.numbers(usize::from(is_list), usize::from(is_boxed || self.boxes_all()), field.kind);
                }
                _ => {
                    reader.skip(tag)?;
                    self.numbers(usize::from(is_list), 1, field.kind);
                }
            }
        }
        Ok(())
    }

    /// Counts a field that has a length: a message, bytes, a string, or packed numbers.
    fn delimited(&mut self, field: &FieldDescriptor, is_list: bool, contents: Reader) -> Result {
        let bytes = contents.remaining();
        let heap = match field.kind {
            Kind::Message(descriptor) => {
                self.heap += SLOT * usize::from(is_list);
                return self.message(descriptor(), contents);
            }
            // The contents are outside the heap, and `heap_size` has counted an array that is always there.
            Kind::Bytes if field.shape == Shape::Member => TYPED_ARRAY,
            Kind::Bytes => 0,
            Kind::String if bytes.is_empty() => SLOT,
            Kind::String if bytes.is_ascii() => TABLE_ENTRY + STRING + bytes.len(),
            Kind::String if str::from_utf8(bytes).is_ok() => TABLE_ENTRY + STRING + 2 * bytes.len(),
            Kind::String => 2 * TABLE_ENTRY + TYPED_ARRAY + STRING + 2 * bytes.len(),
            _ if !is_list => return Ok(()),
            kind @ Kind::Fixed64 => {
                let count = packed_count(bytes, WireType::Fixed64);
                self.numbers(count, count, kind);
                return Ok(());
            }
            kind => {
                let count = packed_count(bytes, WireType::Varint);
                let boxed = if self.boxes_all() { count } else { long_varints(bytes) };
                self.numbers(count, boxed, kind);
                return Ok(());
            }
        };
        self.heap += heap;
        self.native += element_size(field.kind) + MALLOC + bytes.len();
        Ok(())
    }

    /// Whether every 64-bit integer becomes a bigint.
    fn boxes_all(&self) -> bool {
        self.footprint.memory == Memory::Heap { bigints: true }
    }

    /// Counts numbers: `items` of them take a place in a list, and `boxed` of them are bigints.
    fn numbers(&mut self, items: usize, boxed: usize, kind: Kind) {
        self.heap += SLOT * items + BIGINT * boxed;
        self.native += element_size(kind) * items;
    }
}

/// The size of one value in a Rust list.
fn element_size(kind: Kind) -> usize {
    match kind {
        Kind::Message(descriptor) => descriptor().size,
        Kind::String | Kind::Bytes => size_of::<bytes::Bytes>(),
        Kind::Int32 | Kind::Uint32 => 4,
        _ => 8,
    }
}

/// How many varints take five bytes or more.
fn long_varints(bytes: &[u8]) -> usize {
    // Such a varint ends in a byte without the high bit, after four that have it.
    let ends = bytes.iter().skip(4);
    let continues = bytes.windows(4).map(|four| four[0] & four[1] & four[2] & four[3]);
    continues.zip(ends).filter(|&(continues, end)| continues & !end >= 0x80).count()
}

/// The heap that an empty message of these fields takes as a JavaScript object.
pub const fn heap_size(mut fields: &[FieldDescriptor]) -> usize {
    let mut size = OBJECT;
    while let [field, rest @ ..] = fields {
        let always_there = match (field.shape, field.kind) {
            (Shape::List, _) => ARRAY,
            (Shape::Table, _) => ARRAY + TYPED_ARRAY,
            (Shape::Single, Kind::Bytes) => TYPED_ARRAY,
            _ => 0,
        };
        size += SLOT + always_there;
        fields = rest;
    }
    size
}
