//! The declarations as JavaScript data, for the fallback codec.

use super::NOTICE;
use super::entry::{Entry, InJavaScript};

/// The text of a module with the fields of each of an entry's messages.
pub fn schema(entry: &Entry) -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(out, "const {{ link }} = require('../fallback/schema.js')\n");
    emit!(out, "module.exports = link({{ plainInputs: {} }}, {{", entry.has_decode_input);
    for message in entry.package.messages {
        emit!(out, "  {}: {{\n    heapSize: {},\n    fields: [", message.name, message.heap_size);
        for field in message.fields {
            let shape = format!("{:?}", field.shape).to_lowercase();
            let property = field.property();
            let kind = field.kind.name();
            emit!(out, "      [{}, '{property}', '{kind}', '{shape}'],", field.number);
        }
        emit!(out, "    ],\n  }},");
    }
    emit!(out, "}})");
    out
}
