//! Writes the JavaScript and TypeScript that follow from the declarations. A test fails when they are stale.

/// Appends formatted text and a newline.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}

mod classes;
mod declarations;
mod questions;
mod tables;
mod tape;
mod typescript;

use std::path::Path;

use pprof_format_native::pprof::walk;
use pprof_format_native::profile::batches;
use pprof_format_native::schema::{self, Descriptor, FieldDescriptor, Kind, Package, Shape};
use pprof_format_native::{camel_case, container, memory, otel, pprof, wire};

const NOTICE: &str = "// Generated from the declarations in Rust by `npm run generate`. Do not edit.";

/// How a package appears in JavaScript, beyond what its messages say.
struct Entry {
    package: &'static Package,
    /// The declarations of its classes, as `js/generated/` imports them.
    types_path: &'static str,
    /// `js/types/`, as the declarations import it.
    shared_types_path: &'static str,
    /// Ends the declarations: the exports that are not messages.
    other_exports: &'static str,
    /// The message that is a whole file. It has the compressing and asynchronous methods.
    whole: &'static str,
    /// A subclass of `whole` with the same fields.
    alias: Option<&'static str>,
    /// Messages that a pprof `Profile` is easily mistaken for.
    refuses_pprof: &'static [&'static str],
    /// Whether sub-messages decode to plain input objects, as in `pprof-format/otel`.
    has_decode_input: bool,
}

impl Entry {
    /// `StringTable` has a codec but its class is written by hand.
    fn classes(&self) -> impl Iterator<Item = &'static Descriptor> {
        self.package.messages.iter().copied().filter(|message| message.name != "StringTable")
    }
}

/// A class's type in JSDoc, where `Function` always means the built-in one.
fn jsdoc_type(class: &str) -> &str {
    if class == "Function" { "InstanceType<typeof Function>" } else { class }
}

/// What a field is in JavaScript.
trait InJavaScript {
    fn property(&self) -> String;
    fn is_list(&self) -> bool;
    fn is_string_table(&self) -> bool;
    /// The class of the field's values, if they are messages.
    fn class(&self) -> Option<&'static str>;
}

impl InJavaScript for FieldDescriptor {
    fn property(&self) -> String {
        camel_case(self.name)
    }

    fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Table)
    }

    fn is_string_table(&self) -> bool {
        matches!((self.shape, self.kind), (Shape::Table, Kind::String))
    }

    fn class(&self) -> Option<&'static str> {
        matches!(self.kind, Kind::Message(_)).then(|| self.kind.name())
    }
}

const PPROF: Entry = Entry {
    package: &pprof::PACKAGE,
    types_path: "../../index.js",
    shared_types_path: "./js/types",
    other_exports: "export { backend, loadError } from './js/types/codec.js'\n\
                    export * from './js/types/builder.js'\n\
                    export type { EncodeMessage } from './js/types/common.js'\n",
    whole: "Profile",
    alias: None,
    refuses_pprof: &[],
    has_decode_input: false,
};

const OTEL: Entry = Entry {
    package: &otel::PACKAGE,
    types_path: "../otel/types.js",
    shared_types_path: "../types",
    other_exports: "export * from '../types/otel-conversion.js'\n",
    whole: "ProfilesData",
    alias: Some("ExportProfilesServiceRequest"),
    refuses_pprof: &["ProfilesData", "ProfilesDictionary", "ResourceProfiles", "ScopeProfiles", "Profile"],
    has_decode_input: true,
};

/// Each generated file's path and text.
fn files() -> Vec<(&'static str, String)> {
    let shared = tables::constants(&[
        ("LAYOUT_HASH", pprof_format_native::LAYOUT_HASH as usize),
        ("CHUNK_WORDS", schema::CHUNK_WORDS),
        ("DEFAULT_GZIP_LEVEL", container::DEFAULT_GZIP_LEVEL as usize),
        ("DEFAULT_MAX_BYTES", container::DEFAULT_MAX_BYTES),
        ("DEFAULT_MAX_MEMORY", memory::DEFAULT_MAX_MEMORY),
        ("MAX_DEPTH", wire::MAX_DEPTH as usize),
        ("MAX_LIST_LENGTH", schema::MAX_LIST_LENGTH),
        ("MAX_MESSAGE_BYTES", wire::MAX_MESSAGE_BYTES),
        ("LOG_WIDE", batches::WIDE as usize),
        ("LOG_BY_ID", batches::BY_ID as usize),
        ("WALK_END", walk::END as usize),
        ("WALK_PART", walk::PART as usize),
        ("WALK_NODE", walk::NODE as usize),
        ("WALK_LABELS", walk::LABELS as usize),
        ("WALK_SHARED_LABELS", walk::SHARED_LABELS as usize),
        ("WALK_SAMPLE", walk::SAMPLE as usize),
    ]);
    vec![
        ("index.d.ts", declarations::declarations(&PPROF)),
        ("js/generated/pprof.js", classes::classes(&PPROF)),
        ("js/generated/pprof-schema.js", tables::schema(&PPROF)),
        ("js/otel/types.d.ts", declarations::declarations(&OTEL)),
        ("js/generated/otel.js", classes::classes(&OTEL)),
        ("js/generated/otel-schema.js", tables::schema(&OTEL)),
        ("js/generated/constants.js", shared),
        ("js/generated/lookalikes.js", tables::lookalikes()),
        ("js/generated/questions.js", questions::binary_answers()),
        ("js/generated/rust-types.d.ts", typescript::rust_types()),
    ]
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn main() -> std::io::Result<()> {
    files().into_iter().try_for_each(|(path, text)| std::fs::write(root().join(path), text))
}

#[test]
fn generated_files_are_current() {
    for (path, text) in files() {
        let stored = std::fs::read_to_string(root().join(path)).unwrap();
        assert!(stored == text, "{path} is stale: run `npm run generate`");
    }
}
