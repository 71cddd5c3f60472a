//! The JavaScript classes: plain fields, and nothing else on the instances.

use pprof_format_native::schema::{Descriptor, FieldDescriptor, Kind, Shape};

use super::entry::{Entry, InJavaScript, jsdoc_type};
use super::{NOTICE, tape};

/// The text of a module with all of an entry's classes.
pub fn classes(entry: &Entry) -> String {
    let mut out = String::new();
    preamble(&mut out, entry);
    for message in entry.classes() {
        class(&mut out, entry, message);
        tape::pack(&mut out, entry, message);
        tape::unpack(&mut out, message);
    }
    definitions(&mut out, entry);
    if let Some(alias) = entry.alias {
        emit!(out, "\nclass {alias} extends {} {{", entry.whole);
        create(&mut out, alias);
        emit!(out, "}}");
    }
    emit!(out, "\nmodule.exports = {{");
    for name in entry.classes().map(|message| message.name).chain(entry.alias) {
        emit!(out, "  {name},");
    }
    emit!(out, "}}");
    out
}

/// The imports and constants that the module starts with.
fn preamble(out: &mut String, entry: &Entry) {
    let runtime = "ROOM, SHORT, StringTable, createAll, defineMessage, listLength, notAMessage, \
                   packStringTable, unpackStringTable";
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(out, "const {{ {runtime} }} = require('../codec/message.js')");
    if !entry.refuses_pprof.is_empty() {
        emit!(out, "const {{ nested, onlyOne, refusePprof }} = require('../otel/checks.js')");
    }
    emit!(out, "");
    emit!(out, "/** @import * as T from '{}' */", entry.types_path);
    emit!(out, "/** @import {{ Packer }} from '../codec/packer.js' */");
    emit!(out, "/** @import {{ Unpacker }} from '../codec/unpacker.js' */\n");
    emit!(out, "const BLANK = {{}}\n/** @type {{never[]}} */\nconst NONE = []\n");
}

/// The calls that give each class its methods for encoding and decoding.
fn definitions(out: &mut String, entry: &Entry) {
    let package = entry.package.name;
    emit!(out, "/** @returns {{Record<string, import('../fallback/schema.js').Schema>}} */");
    emit!(out, "const schema = () => require('./{package}-schema.js')(module.exports, StringTable)\n");
    for Descriptor { name, .. } in entry.classes() {
        let codec = format!("pack: pack{name}, unpack: unpack{name}, schema");
        let whole = if *name == entry.whole { ", whole: true" } else { "" };
        emit!(out, "defineMessage({name}, {{ package: '{package}', name: '{name}', {codec}{whole} }})");
    }
}

fn class(out: &mut String, entry: &Entry, message: &Descriptor) {
    let name = message.name;
    emit!(out, "/**{} */\nclass {name} {{", message.doc);
    emit!(out, "  /** @param {{T.{name}Input}} [data] */\n  constructor (data = BLANK) {{");
    if entry.refuses_pprof.contains(&name) {
        emit!(out, "    refusePprof(data)");
    }
    if message.is_oneof() {
        let members: Vec<_> = message.fields.iter().map(|field| format!("'{}'", field.property())).collect();
        emit!(out, "    onlyOne('{name}', data, [{}])", members.join(", "));
    }
    for field in message.fields {
        if let Some(class) = field.class().map(jsdoc_type) {
            // Spelled out because TypeScript cannot infer the types of classes that hold each other.
            emit!(out, "    /** @type {{{class}{}}} */", if field.is_list() { "[]" } else { " | undefined" });
        }
        emit!(out, "    this.{} = {}", field.property(), initial_value(field));
    }
    emit!(out, "  }}\n");
    create(out, name);
    emit!(out, "}}\n");
}

/// The static method `create`.
fn create(out: &mut String, name: &str) {
    emit!(out, "  /** @param {{object}} [data] @returns {{{}}} */", jsdoc_type(name));
    emit!(out, "  static create (data) {{");
    emit!(out, "    return data instanceof {name} ? data : new {name}(data)\n  }}");
}

/// The expression that the constructor assigns to a field.
fn initial_value(field: &FieldDescriptor) -> String {
    let property = field.property();
    let given = format!("data.{property}");
    match (field.class(), field.shape, field.kind) {
        _ if field.is_string_table() => format!("{given} || new StringTable()"),
        (Some(class), Shape::List, _) => {
            format!("{given} ? createAll({given}, {class}.create, '{property}') : []")
        }
        (Some(class), Shape::Table, _) => {
            format!("{given} ? createAll({given}, {class}.create, '{property}') : [new {class}()]")
        }
        (Some(class), Shape::Member, _) => format!("{given} ? nested({class}.create, {given}) : undefined"),
        (Some(class), ..) => format!("{given} ? {class}.create({given}) : undefined"),
        (_, Shape::Member, _) => given,
        (_, Shape::List | Shape::Table, _) => format!("{given} || []"),
        (.., Kind::Bool) => format!("!!{given}"),
        (.., Kind::String) => format!("{given} || ''"),
        (.., Kind::Bytes) => format!("{given} || new Uint8Array(0)"),
        _ => format!("{given} || 0"),
    }
}
