fn main() {
    #[cfg(feature = "node")]
    napi_build::setup();

    // The default install name is the path of the build folder.
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/pprof-format-native.node");
    }
}
