//! The constants that JavaScript and Rust must agree on, as JavaScript modules.

use pprof_format_native::container::{self, HEAD_BYTES, LOOKALIKES};
use pprof_format_native::formats::{self, FORMATS, Writer};
use pprof_format_native::pprof::walk;
use pprof_format_native::profile::batches;
use pprof_format_native::report::compare::NO_INLINING;
use pprof_format_native::{memory, record, schema, wire};

use super::NOTICE;

/// The text of `js/generated/constants.js`.
pub fn constants() -> String {
    let numbers = [
        ("LAYOUT_HASH", pprof_format_native::LAYOUT_HASH as usize),
        ("CHUNK_WORDS", schema::CHUNK_WORDS),
        ("DEFAULT_GZIP_LEVEL", container::DEFAULT_GZIP_LEVEL as usize),
        ("DEFAULT_MAX_BYTES", container::DEFAULT_MAX_BYTES),
        ("DEFAULT_MAX_MEMORY", memory::DEFAULT_MAX_MEMORY),
        ("MAX_DEPTH", wire::MAX_DEPTH as usize),
        ("MAX_LIST_LENGTH", schema::MAX_LIST_LENGTH),
        ("MAX_MESSAGE_BYTES", wire::MAX_MESSAGE_BYTES),
        ("RECORD_INTERVAL", record::INTERVAL as usize),
        ("RECORD_HEAP_INTERVAL", record::HEAP_INTERVAL as usize),
        ("BATCH_WIDE", batches::WIDE as usize),
        ("BATCH_BY_ID", batches::BY_ID as usize),
        ("WALK_END", walk::END as usize),
        ("WALK_PART", walk::PART as usize),
        ("WALK_NODE", walk::NODE as usize),
        ("WALK_LABELS", walk::LABELS as usize),
        ("WALK_SHARED_LABELS", walk::SHARED_LABELS as usize),
        ("WALK_SAMPLE", walk::SAMPLE as usize),
    ];
    let formats: Vec<_> = FORMATS.iter().map(|format| format.name).collect();

    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n\nmodule.exports = {{");
    for (name, value) in numbers {
        emit!(out, "  {name}: {value},");
    }
    emit!(out, "  NO_INLINING: '{NO_INLINING}',");
    emit!(out, "  FORMATS: ['{}'],\n}}", formats.join("', '"));
    out
}

/// The text of `js/generated/lookalikes.js`: the kinds of file that are named in errors, and not read.
pub fn lookalikes() -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n\nconst LOOKALIKES = [");
    for kind in LOOKALIKES {
        let (magic, start) = (kind.magic, kind.start);
        let within = kind.within.replace('\n', "\\n");
        let what = kind.what.replace('\'', "\\'");
        emit!(out, "  {{ magic: {magic:?}, start: '{start}', within: '{within}', what: '{what}' }},");
    }
    emit!(out, "]\n\nmodule.exports = {{ HEAD_BYTES: {HEAD_BYTES}, LOOKALIKES }}");
    out
}

/// The text of `js/generated/writers.js`: the formats that can be written.
pub fn writers() -> String {
    let list = |texts: &[&str]| Vec::from_iter(texts.iter().map(|text| format!("'{text}'"))).join(", ");
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(
        out,
        "/** @type {{Record<string, {{ extensions: string[], isText: boolean, options: string[] }}>}} */"
    );
    emit!(out, "const WRITERS = {{");
    for Writer { name, extensions, is_text, options, .. } in formats::writers() {
        let (extensions, options) = (list(extensions), list(options));
        emit!(out, "  '{name}': {{ extensions: [{extensions}], isText: {is_text}, options: [{options}] }},");
    }
    emit!(out, "}}\n\nmodule.exports = {{ WRITERS }}");
    out
}
