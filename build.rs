//! Prepares the addon's linking, and works out the hash by which the loader knows a stale binary.

use std::path::Path;
use std::{env, fs, io};

/// Everything that defines a layout which JavaScript and the binary must agree on.
const SHARED: &[&str] = &[
    "js/native/types.d.ts",
    "src/formats/maple/profile.rs",
    "src/capture",
    "src/formats/maple/mod.rs",
    "src/formats/options.rs",
    "src/formats/otlp/options.rs",
    "src/formats/v8/accountable.rs",
    "src/formats/v8/options.rs",
    "src/formats/v8/request.rs",
    "src/formats/v8/read/tape.rs",
    "src/formats/v8/locate/excerpts.rs",
    "src/json.rs",
    "src/node",
    "src/otel/messages.rs",
    "src/pprof/messages.rs",
    "src/pprof/walk.rs",
    "src/profile/batches.rs",
    "src/profile/filter.rs",
    "src/profile/notes.rs",
    "src/profile/state.rs",
    "src/record",
    "src/report",
    "src/schema/tape_in.rs",
    "src/schema/tape_out.rs",
];

const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

fn main() -> io::Result<()> {
    #[cfg(feature = "node")]
    napi_build::setup();

    // The default install name is the path of the build folder.
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/pprof-format-native.node");
    }

    let out_dir = env::var_os("OUT_DIR").unwrap_or_default();
    fs::write(Path::new(&out_dir).join("layout_hash"), layout_hash()?.to_string())
}

/// The FNV-1a hash of the version and of all that is [`SHARED`].
fn layout_hash() -> io::Result<u32> {
    let mut text = env!("CARGO_PKG_VERSION").to_owned();
    for path in SHARED {
        println!("cargo::rerun-if-changed={path}");
        append_sources(Path::new(path), &mut text)?;
    }
    // White space is left out, since line endings depend on the checkout.
    let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    Ok(bytes.fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME)))
}

/// Appends a source file, or all those in a folder in the order of their names.
fn append_sources(path: &Path, text: &mut String) -> io::Result<()> {
    if path.is_file() {
        if path.extension().is_some_and(|extension| extension == "rs" || extension == "ts") {
            text.push_str(&fs::read_to_string(path)?);
        }
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| append_sources(entry, text))
}
