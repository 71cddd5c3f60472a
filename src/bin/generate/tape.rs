//! The JavaScript that copies a message to the tape and back. It mostly runs cold, so it is straight-line
//! code that keeps its position in a local variable and makes few calls.

use pprof_format_native::schema::{Descriptor, FieldDescriptor, Kind, Shape};

use super::entry::{Entry, InJavaScript, jsdoc_type};

/// The function that copies a list of messages of one type to the tape.
pub fn pack(out: &mut String, entry: &Entry, message: &Descriptor) {
    let name = message.name;
    emit!(out, "/**\n * @param {{Packer}} tape\n * @param {{number}} at");
    emit!(out, " * @param {{ArrayLike<T.{name}Input>}} list\n * @param {{string}} path");
    emit!(out, " * @param {{boolean}} isList Whether the path shows an index.\n * @returns {{number}}\n */");
    emit!(out, "function pack{name} (tape, at, list, path, isList) {{");
    emit!(out, "  const words = tape.words\n  let count = list.length");
    emit!(out, "  if ((count & SHORT) !== count) count = listLength(list, path)");
    emit!(out, "  at = tape.reserve(at, 1)\n  words[at++] = count");
    emit!(out, "  let index = 0\n  try {{\n    for (; index < count; index++) {{");
    emit!(out, "      const message = list[index]");
    emit!(
        out,
        "      if (typeof message !== 'object' || message === null) throw notAMessage('{name}', message)"
    );
    if entry.refuses_pprof.contains(&name) {
        emit!(out, "      refusePprof(message)");
    }
    if message.is_oneof() {
        pack_members(out, message);
    } else {
        pack_fields(out, message);
    }
    emit!(out, "    }}\n  }} catch (error) {{");
    emit!(out, "    throw require('../errors.js').within(error, path, isList ? index : undefined)\n  }}");
    emit!(out, "  return at\n}}\n");
}

fn pack_fields(out: &mut String, message: &Descriptor) {
    // Fields of one word that follow each other share one check for room.
    let mut has_room = false;
    for field in message.fields {
        let property = field.property();
        let value = format!("message.{property}");
        let is_word =
            field.shape == Shape::Single && (is_integer(field.kind) || matches!(field.kind, Kind::Bool));
        if is_word && !has_room {
            // V8 throws optimised code away when it reaches a call that had never run, so this one runs early.
            emit!(out, "      if (at > ROOM || index === 0) at = tape.reserve(at, 1)");
        }
        has_room = is_word;
        let local = format!("{property}Value");
        match (field.class(), field.shape, field.kind) {
            _ if field.is_string_table() => {
                emit!(out, "      at = packStringTable(tape, at, {value}, '{property}')")
            }
            (Some(class), Shape::List, _) => {
                emit!(out, "      at = pack{class}(tape, at, {value} || NONE, '{property}', true)");
            }
            (Some(class), Shape::Table, _) => {
                emit!(out, "      at = pack{class}(tape, at, {value} || [BLANK], '{property}', true)");
            }
            (Some(class), ..) => {
                emit!(out, "      const {local} = {value}");
                emit!(
                    out,
                    "      at = pack{class}(tape, at, {local} ? [{local}] : NONE, '{property}', false)"
                );
            }
            (_, Shape::List, kind) => {
                emit!(out, "      at = tape.{}(at, {value} || NONE, '{property}')", list_method(kind));
            }
            (.., Kind::Bool) => emit!(out, "      words[at++] = {value} ? 1 : 0"),
            _ if is_word => {
                emit!(out, "      const {local} = {value}");
                emit!(out, "      if (typeof {local} === 'number') words[at++] = {local}");
                emit!(out, "      else tape.other(at++, {local}, '{property}')");
            }
            (.., kind) => emit!(out, "      at = tape.{}(at, {value}, '{property}')", kind.name()),
        }
    }
}

/// Copies a `oneof`. Only the first member that is set is written, as in pprof-format.
fn pack_members(out: &mut String, message: &Descriptor) {
    emit!(out, "      tape.descend()\n      at = tape.reserve(at, 1)\n      let isSet = false");
    for field in message.fields {
        let property = field.property();
        let set = match (field.class(), field.kind) {
            (Some(class), _) => format!("pack{class}(tape, at, [{property}], '{property}', false)"),
            (_, Kind::Bool) => format!("tape.bool(tape.bool(at, true), {property})"),
            (_, kind) => {
                let method = if is_integer(kind) { "integer" } else { kind.name() };
                format!("tape.{method}(tape.bool(at, true), {property}, '{property}')")
            }
        };
        emit!(out, "      const {property} = isSet ? undefined : message.{property}");
        emit!(out, "      if ({property} == null) {{\n        words[at++] = 0\n      }} else {{");
        emit!(out, "        isSet = true\n        at = tape.reserve({set}, 1)\n      }}");
    }
    emit!(out, "      tape.depth--");
}

fn is_integer(kind: Kind) -> bool {
    matches!(kind, Kind::Int64 | Kind::Uint64 | Kind::Int32 | Kind::Uint32 | Kind::Fixed64)
}

/// The `Packer`'s method for a list of this kind.
fn list_method(kind: Kind) -> &'static str {
    match kind {
        Kind::String => "strings",
        // Measurements often hold bigints; ids and indexes hardly ever.
        Kind::Int64 | Kind::Fixed64 => "values",
        Kind::Uint64 | Kind::Int32 | Kind::Uint32 => "ids",
        Kind::Bool | Kind::Double | Kind::Bytes | Kind::Message(_) => {
            panic!("a declaration has a list of {}, which the tape does not carry", kind.name())
        }
    }
}

/// The function that makes one message from the tape.
pub fn unpack(out: &mut String, message: &Descriptor) {
    let name = message.name;
    emit!(out, "/** @param {{Unpacker}} tape @returns {{{}}} */", jsdoc_type(name));
    emit!(out, "function unpack{name} (tape) {{");
    emit!(out, "  const message = new {name}(BLANK)");
    for field in message.fields {
        unpack_field(out, field);
    }
    emit!(out, "  return message\n}}\n");
}

fn unpack_field(out: &mut String, field: &FieldDescriptor) {
    let target = format!("message.{}", field.property());
    let kind = field.kind.name();
    match (field.class(), field.shape) {
        _ if field.is_string_table() => {
            emit!(out, "  if (!tape.skipEmpty()) {target} = unpackStringTable(tape)")
        }
        (Some(class), Shape::List | Shape::Table) => {
            emit!(out, "  if (!tape.skipEmpty()) {{\n    const list = {target} = new Array(tape.int32())");
            emit!(
                out,
                "    for (let index = 0; index < list.length; index++) list[index] = unpack{class}(tape)"
            );
            emit!(out, "  }}");
        }
        (Some(class), _) => emit!(out, "  if (tape.bool()) {target} = unpack{class}(tape)"),
        (None, Shape::Member) => emit!(out, "  if (tape.bool()) {target} = tape.{kind}()"),
        (None, Shape::Single) => emit!(out, "  {target} = tape.{kind}()"),
        (None, _) => emit!(out, "  if (!tape.skipEmpty()) {target} = tape.{kind}s()"),
    }
}
