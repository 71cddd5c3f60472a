// Installs the toolchain that builds every target from Linux: Rust, with Zig as the linker.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { cache, cached, fromConda, fromPyPi, run } = require('./tools.js')

const RUST = '1.94.0'
const ZIG = '0.15.2'
const ZIGBUILD = '0.24.1'

const installRust = () => fromConda(`rust-${RUST}`, [`rust=${RUST}`, `rust-src=${RUST}`])

/**
 * One of the LLVM programs that come with Rust, which read every target's binaries.
 * @param {string} name
 */
function llvmTool(name) {
  const libraries = run(path.join(installRust(), 'rustc'), ['--print', 'target-libdir'], { stdio: 'pipe' }).trim()
  return path.join(libraries, '..', 'bin', name)
}

/**
 * The environment in which cargo-zigbuild works. Installs what is missing.
 * @returns {NodeJS.ProcessEnv}
 */
function crossEnvironment() {
  const zig = fromPyPi(`zig-${ZIG}`, [`ziglang==${ZIG}`, `cargo-zigbuild==${ZIGBUILD}`])
  // napi-build asks for these with a GNU toolchain. They can be empty: the addon finds Node-API when it loads.
  const libnode = cached('libnode', folder => {
    fs.writeFileSync(path.join(folder, 'libnode.dll'), '')
    fs.writeFileSync(path.join(folder, 'libnode.a'), '!<arch>\n')
  })
  return {
    PATH: [installRust(), path.join(zig, 'bin'), path.join(zig, 'ziglang'), process.env.PATH].join(path.delimiter),
    CARGO_ZIGBUILD_CACHE_DIR: path.join(cache, 'zigbuild'),
    ZIG_GLOBAL_CACHE_DIR: path.join(cache, 'zig-cache'),
    LIBNODE_PATH: libnode,
    // Lets stable Rust take -Zbuild-std.
    RUSTC_BOOTSTRAP: '1',
  }
}

module.exports = { crossEnvironment, llvmTool }
