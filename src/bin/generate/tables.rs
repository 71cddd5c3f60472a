//! The declarations as JavaScript data, for the fallback codec.

use pprof_format_native::container::{HEAD_BYTES, LOOKALIKES};
use pprof_format_native::formats::FORMATS;

use super::{Entry, InJavaScript, NOTICE};

pub fn schema(entry: &Entry) -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(out, "const {{ link }} = require('../fallback/schema.js')\n");
    emit!(out, "module.exports = link({{ plainInputs: {} }}, {{", entry.has_decode_input);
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
    emit!(out, "  NO_INLINING: '{}',", pprof_format_native::report::compare::NO_INLINING);
    let formats: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    emit!(out, "  FORMATS: ['{}'],\n}}", formats.join("', '"));
    out
}

pub fn lookalikes() -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n\nconst LOOKALIKES = [");
    for kind in LOOKALIKES {
        let (magic, start, within, what) =
            (kind.magic, kind.start, kind.within.replace('\n', "\\n"), kind.what.replace('\'', "\\'"));
        emit!(out, "  {{ magic: {magic:?}, start: '{start}', within: '{within}', what: '{what}' }},");
    }
    emit!(out, "]\n\nmodule.exports = {{ HEAD_BYTES: {HEAD_BYTES}, LOOKALIKES }}");
    out
}
