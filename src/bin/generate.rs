//! Writes the generated JavaScript and TypeScript. A test fails when they are stale.

use std::path::Path;

use pprof_format_native::pprof::walk;
use pprof_format_native::schema::generate::{Entry, classes, constants, declarations, layout_hash, schema};
use pprof_format_native::{container, memory, otel, pprof, schema as limits, wire};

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

fn files() -> [(&'static str, String); 7] {
    let shared = constants(&[
        ("LAYOUT_HASH", layout_hash(&[&pprof::PACKAGE, &otel::PACKAGE]) as usize),
        ("CHUNK_WORDS", limits::CHUNK_WORDS),
        ("DEFAULT_GZIP_LEVEL", container::DEFAULT_GZIP_LEVEL as usize),
        ("DEFAULT_MAX_BYTES", container::DEFAULT_MAX_BYTES),
        ("DEFAULT_MAX_MEMORY", memory::DEFAULT_MAX_MEMORY),
        ("MAX_DEPTH", wire::MAX_DEPTH as usize),
        ("MAX_LIST_LENGTH", limits::MAX_LIST_LENGTH),
        ("MAX_MESSAGE_BYTES", wire::MAX_MESSAGE_BYTES),
        ("WALK_END", walk::END as usize),
        ("WALK_PART", walk::PART as usize),
        ("WALK_NODE", walk::NODE as usize),
        ("WALK_LABELS", walk::LABELS as usize),
        ("WALK_SHARED_LABELS", walk::SHARED_LABELS as usize),
        ("WALK_SAMPLE", walk::SAMPLE as usize),
    ]);
    [
        ("index.d.ts", declarations(&PPROF)),
        ("js/generated/pprof.js", classes(&PPROF)),
        ("js/generated/pprof-schema.js", schema(&PPROF)),
        ("js/otel/types.d.ts", declarations(&OTEL)),
        ("js/generated/otel.js", classes(&OTEL)),
        ("js/generated/otel-schema.js", schema(&OTEL)),
        ("js/generated/constants.js", shared),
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
