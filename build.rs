use std::path::Path;
use std::{env, fs, io};

/// Everything that defines a layout which JavaScript and the binary must agree on.
const SHARED: &[&str] = &[
    "js/native/types.d.ts",
    "src/formats/maple/profile.rs",
    "src/formats/maple/mod.rs",
    "src/formats/options.rs",
    "src/formats/otlp/options.rs",
    "src/formats/v8/options.rs",
    "src/formats/v8/request.rs",
    "src/formats/v8/read/tape.rs",
    "src/node",
    "src/otel/messages.rs",
    "src/pprof/messages.rs",
    "src/pprof/walk.rs",
    "src/profile/batches.rs",
    "src/profile/filter.rs",
    "src/report",
    "src/schema/tape_in.rs",
    "src/schema/tape_out.rs",
];

fn gather(path: &Path, text: &mut String) -> io::Result<()> {
    if path.is_file() {
        let is_source = path.extension().is_some_and(|kind| kind == "rs" || kind == "ts");
        return if is_source { fs::read_to_string(path).map(|more| *text += &more) } else { Ok(()) };
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| gather(entry, text))
}

fn main() -> io::Result<()> {
    #[cfg(feature = "node")]
    napi_build::setup();

    // The default install name is the path of the build folder.
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/pprof-format-native.node");
    }

    let mut text = env!("CARGO_PKG_VERSION").to_owned();
    for path in SHARED {
        println!("cargo::rerun-if-changed={path}");
        gather(Path::new(path), &mut text)?;
    }
    // FNV-1a, without white space, which depends on the checkout.
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).fold(0x811c_9dc5, mix);
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("layout_hash"), hash.to_string())
}
