//! A declaration as data, for the generator and for walks that need no structs.

use crate::wire::{FlatMessage, WireType};

/// The type of one value.
#[derive(Clone, Copy)]
pub enum Kind {
    Int64,
    Uint64,
    Int32,
    Uint32,
    Bool,
    Fixed64,
    Double,
    String,
    Bytes,
    /// A function, since messages can contain each other.
    Message(fn() -> &'static Descriptor),
}

/// How many values a field holds, and what its absence means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Single,
    /// One alternative of a oneof: written even when it is zero.
    Member,
    List,
    /// A list whose first entry is the zero value. JavaScript supplies that entry when the list is absent.
    Table,
}

/// One field of a message, as it was declared.
pub struct FieldDescriptor {
    pub number: u32,
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: Kind,
    pub shape: Shape,
}

impl FieldDescriptor {
    pub fn is_repeated(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Table)
    }

    /// Whether the field can come with this wire type. A list of numbers may be packed or not.
    pub fn takes(&self, wire_type: WireType) -> bool {
        wire_type == self.kind.wire_type() || wire_type == WireType::Delimited && self.is_repeated()
    }
}

/// One message, as it was declared.
pub struct Descriptor {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [FieldDescriptor],
    /// The size of the Rust struct.
    pub size: usize,
    /// The size of the JavaScript object when it is empty.
    pub heap_size: usize,
}

impl Descriptor {
    pub const fn new(
        name: &'static str,
        doc: &'static str,
        size: usize,
        fields: &'static [FieldDescriptor],
    ) -> Self {
        Self { name, doc, fields, size, heap_size: super::footprint::heap_size(fields) }
    }

    /// A field's number, for code that walks the wire itself. Use it in a constant: a wrong name then
    /// fails the build.
    pub const fn number_of(&self, name: &str) -> u32 {
        let mut fields = self.fields;
        while let [field, rest @ ..] = fields {
            if same(field.name.as_bytes(), name.as_bytes()) {
                return field.number;
            }
            fields = rest;
        }
        panic!("no such field")
    }

    pub fn field(&self, number: u32) -> Option<&FieldDescriptor> {
        self.fields.iter().find(|field| field.number == number)
    }

    /// Whether the message is a few plain varints, such as a label.
    pub const fn is_flat(&self) -> bool {
        let mut fields = self.fields;
        while let [field, rest @ ..] = fields {
            let is_varint =
                matches!(field.kind, Kind::Int64 | Kind::Uint64 | Kind::Int32 | Kind::Uint32 | Kind::Bool);
            if !is_varint || !matches!(field.shape, Shape::Single) || field.number > FlatMessage::MAX_FIELD {
                return false;
            }
            fields = rest;
        }
        true
    }

    /// Whether the message holds at most one of its fields. Only such messages can contain themselves, so
    /// they count as levels of nesting.
    pub const fn is_oneof(&self) -> bool {
        matches!(self.fields, [FieldDescriptor { shape: Shape::Member, .. }, ..])
    }
}

/// The messages that one JavaScript entry exports.
pub struct Package {
    pub name: &'static str,
    pub messages: &'static [&'static Descriptor],
}

impl Kind {
    pub fn wire_type(self) -> WireType {
        match self {
            Self::Fixed64 | Self::Double => WireType::Fixed64,
            Self::String | Self::Bytes | Self::Message(_) => WireType::Delimited,
            _ => WireType::Varint,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Int64 => "int64",
            Self::Uint64 => "uint64",
            Self::Int32 => "int32",
            Self::Uint32 => "uint32",
            Self::Bool => "bool",
            Self::Fixed64 => "fixed64",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Message(descriptor) => descriptor().name,
        }
    }
}

/// Compares bytes in a constant, where `==` cannot.
const fn same(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([first, left @ ..], [second, right @ ..]) => *first == *second && same(left, right),
        _ => left.len() == right.len(),
    }
}
