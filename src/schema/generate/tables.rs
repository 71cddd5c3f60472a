//! The declarations as JavaScript data: for the fallback codec, and for the loader's layout check.

use super::{Entry, NOTICE, Package};
use crate::schema::CHUNK_WORDS;

pub fn schema(entry: &Entry) -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(out, "const {{ link }} = require('../fallback/schema.js')");
    emit!(out, "const classes = require('./{}.js')\n", entry.package.name);
    emit!(out, "module.exports = link(classes, {{ plainInputs: {} }}, {{", entry.has_decode_input);
    for message in entry.package.messages {
        emit!(out, "  {}: {{\n    heapSize: {},\n    fields: [", message.name, message.heap_size);
        for field in message.fields {
            let shape = format!("{:?}", field.shape).to_lowercase();
            emit!(
                out,
                "      [{}, '{}', '{}', '{shape}'],",
                field.number,
                field.property(),
                field.kind.name()
            );
        }
        emit!(out, "    ],\n  }},");
    }
    emit!(out, "}})");
    out
}

/// Numbers that both sides must agree on.
pub fn constants(values: &[(&str, usize)]) -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n\nmodule.exports = {{");
    for (name, value) in values {
        emit!(out, "  {name}: {value},");
    }
    emit!(out, "}}");
    out
}

/// Differs between any two builds whose tapes differ, and between releases. It is FNV-1a.
pub fn layout_hash(packages: &[&Package]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    let mut mix = |bytes: &[u8]| {
        hash = bytes.iter().fold(hash, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    };
    mix(env!("CARGO_PKG_VERSION").as_bytes());
    mix(&(CHUNK_WORDS as u32).to_le_bytes());
    for message in packages.iter().flat_map(|package| package.messages) {
        mix(message.name.as_bytes());
        for field in message.fields {
            mix(&field.number.to_le_bytes());
            mix(field.name.as_bytes());
            mix(field.kind.name().as_bytes());
            mix(&[field.shape as u8]);
        }
    }
    hash
}
