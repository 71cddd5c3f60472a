//! Writes the JavaScript and TypeScript that follow from the declarations. A test fails when they are stale.

/// Appends formatted text and a newline.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}

mod classes;
mod constants;
mod declarations;
mod entry;
mod questions;
mod schema;
mod tape;
mod typescript;
mod units;

use std::path::Path;

use entry::{OTEL, PPROF};

/// The first line of every generated file.
const NOTICE: &str = "// Generated from the declarations in Rust by `npm run generate`. Do not edit.";

/// Each generated file's path and text.
fn files() -> Vec<(&'static str, String)> {
    vec![
        ("index.d.ts", declarations::declarations(&PPROF)),
        ("js/generated/pprof.js", classes::classes(&PPROF)),
        ("js/generated/pprof-schema.js", schema::schema(&PPROF)),
        ("js/otel/types.d.ts", declarations::declarations(&OTEL)),
        ("js/generated/otel.js", classes::classes(&OTEL)),
        ("js/generated/otel-schema.js", schema::schema(&OTEL)),
        ("js/generated/constants.js", constants::constants()),
        ("js/generated/lookalikes.js", constants::lookalikes()),
        ("js/generated/questions.js", questions::binary_answers()),
        ("js/generated/rust-types.d.ts", typescript::rust_types()),
        ("js/generated/units.js", units::table()),
        ("js/generated/writers.js", constants::writers()),
    ]
}

/// The folder of the package.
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
