//! The TypeScript declarations. Programs typed against pprof-format 2.2.1 to 2.4.0 compile against them.

use pprof_format_native::schema::{Descriptor, FieldDescriptor, Kind, Shape};

use super::NOTICE;
use super::entry::{Entry, InJavaScript};

/// The parameters of pprof-format's methods that encode into a buffer.
const TO_BUFFER: &str = "(buffer: Uint8Array, offset?: number, context?: EncodeContext)";
/// The parameters that give a range of bytes to decode.
const RANGE: &str = "buffer: BinaryInput, start?: number, end?: number";

/// The text of an entry's `.d.ts` file.
pub fn declarations(entry: &Entry) -> String {
    let mut out = String::new();
    let shared = entry.shared_types_path;
    emit!(out, "{NOTICE}\n");
    let common = "BinaryInput, Bytes, DecodeOptions, EncodeContext, GzipOptions, Numeric";
    emit!(out, "import type {{ {common} }} from '{shared}/common.js'");
    emit!(out, "import {{ Message, StringTable, emptyTableToken }} from '{shared}/codec.js'\n");
    emit!(out, "export {{ StringTable, emptyTableToken }}");
    emit!(out, "export type {{ BinaryInput, DecodeOptions, GzipOptions, Numeric }}");
    emit!(out, "export type {{ ErrorCode, ProfileError }} from '{shared}/common.js'\n");
    for message in entry.classes() {
        input(&mut out, message);
        class(&mut out, entry, message);
    }
    if let Some(alias) = entry.alias {
        emit!(out, "export type {alias}Input = {}Input\n", entry.whole);
        emit!(out, "/** The body of an export. */\nexport declare class {alias} extends {} {{", entry.whole);
        emit!(out, "  static create(data: {alias}Input): {alias}");
        decoders(&mut out, alias, true);
        emit!(out, "}}\n");
    }
    out + entry.other_exports
}

/// The type of the plain object that a message is made from.
fn input(out: &mut String, message: &Descriptor) {
    emit!(out, "export type {}Input = {{", message.name);
    for field in message.fields {
        property(out, field, true);
    }
    emit!(out, "}}\n");
}

fn class(out: &mut String, entry: &Entry, message: &Descriptor) {
    let name = message.name;
    emit!(out, "/**{} */\nexport declare class {name} extends Message {{", message.doc);
    for field in message.fields {
        property(out, field, false);
    }
    emit!(out, "  constructor(data?: {name}Input)");
    emit!(out, "  /** Returns an instance as it is, and makes one from anything else. */");
    emit!(out, "  static create(data: {name}Input): {name}");
    decoders(out, name, name == entry.whole);
    emit!(out, "  /** Reads the value of one field into `data`. */");
    emit!(out, "  static decodeValue(data: {name}Input, field: number, {RANGE}, wireType?: number): void");
    if entry.has_decode_input {
        emit!(out, "  /** Reads the fields that are present into a plain object. */");
        emit!(out, "  static decodeInput({RANGE}, into?: {name}Input): {name}Input");
    }
    if name == entry.whole {
        emit!(out, "  /** Encodes on the thread pool. The bytes are those of the moment of the call. */");
        emit!(out, "  encodeAsync<T = never>(): Promise<Bytes | T>");
        emit!(out, "  encodeAsync(buffer?: Uint8Array): Promise<Uint8Array>");
        emit!(out, "  /** Encodes and compresses. */\n  encodeGzip(options?: GzipOptions): Bytes");
        emit!(out, "  /** Encodes and compresses on the thread pool. */");
        emit!(out, "  encodeGzipAsync(options?: GzipOptions): Promise<Bytes>");
    }
    let has_strings = message.fields.iter().any(FieldDescriptor::is_string_table);
    if name == entry.whole || has_strings {
        emit!(out, "  _encodeToBufferAsync{TO_BUFFER}: Promise<number>");
    }
    if name == entry.whole && has_strings {
        for part in ["SampleTypes", "Samples", "Mappings", "Locations", "Functions", "BasicValues"] {
            emit!(out, "  _encode{part}ToBuffer{TO_BUFFER}: number");
        }
    }
    emit!(out, "}}\n");
}

/// The static methods that decode. `is_whole` is for the message that is a whole file.
fn decoders(out: &mut String, name: &str, is_whole: bool) {
    if is_whole {
        emit!(out, "  /** Decodes plain, gzip, zstd or LZ4 bytes. */");
    }
    emit!(out, "  static decode(buffer: BinaryInput, options?: DecodeOptions): {name}");
    emit!(out, "  static decode({RANGE}): {name}");
    if is_whole {
        emit!(out, "  /** Unpacks and parses on the thread pool. */");
        emit!(out, "  static decodeAsync(buffer: BinaryInput, options?: DecodeOptions): Promise<{name}>");
        emit!(out, "  static decodeAsync({RANGE}): Promise<{name}>");
    }
}

/// One field, of an input type or of a class.
fn property(out: &mut String, field: &FieldDescriptor, is_input: bool) {
    let element = match field.kind {
        Kind::Int64 | Kind::Uint64 | Kind::Fixed64 => "Numeric".to_owned(),
        Kind::Int32 | Kind::Uint32 | Kind::Double => "number".to_owned(),
        Kind::Bool => "boolean".to_owned(),
        Kind::String => "string".to_owned(),
        Kind::Bytes => "Uint8Array".to_owned(),
        Kind::Message(class) => format!("{}{}", class().name, if is_input { "Input" } else { "" }),
    };
    let type_name = match field.is_list() {
        true if field.is_string_table() => "StringTable".to_owned(),
        true => format!("Array<{element}>"),
        false => element,
    };
    let may_be_absent =
        field.shape == Shape::Member || (field.shape == Shape::Single && field.class().is_some());
    if !field.doc.is_empty() {
        emit!(out, "  /**{} */", field.doc);
    }
    let (mark, absent) = if is_input || may_be_absent { ("?", " | undefined") } else { ("", "") };
    emit!(out, "  {}{mark}: {type_name}{absent}", field.property());
}
