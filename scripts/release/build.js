// Builds the binaries that are published, each into its folder under `npm/`.
// Linux builds seven of them, or the targets named as arguments. macOS and Windows build their own.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { crossEnvironment } = require('./cross-toolchain.js')
const { GLIBC_FLOOR, MACOS_FLOOR, chooseTargets } = require('./targets.js')
const { cache, inParallel, main, root } = require('./tools.js')

/** @import { Target } from './targets.js' */

/** Linux always builds through Zig, even for its own CPU, to reach the old glibc and musl. */
const cross = process.platform === 'linux'

/**
 * What Cargo calls the library on each system.
 * @type {Record<string, string>}
 */
const LIBRARY = {
  linux: 'libpprof_format_native.so',
  darwin: 'libpprof_format_native.dylib',
  win32: 'pprof_format_native.dll',
}

/**
 * The flags for rustc. None holds the checkout's path, so checkouts can share a cache.
 * @param {Target} target
 */
function rustFlags(target) {
  const cargoHome = process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo')
  // Panic messages hold the paths of their source files. Cargo makes the checkout's own relative.
  const flags = [`--remap-path-prefix=${cargoHome}=cargo`, `--remap-path-prefix=${cache}=toolchain`]
  // Rust links musl statically by default, which rules out a shared library.
  if (target.abi === 'musl') flags.push('-Ctarget-feature=-crt-static')
  // Otherwise the binary would need the Visual C++ redistributable.
  if (target.os === 'win32' && !cross) flags.push('-Ctarget-feature=+crt-static')
  return flags
}

/** @param {Target} target */
async function build(target) {
  const triple = cross ? target.crossTriple : target.triple
  if (!triple || (!cross && target.os !== process.platform)) {
    throw new Error(`${target.name} cannot be built on ${process.platform}.`)
  }
  // A folder for each target lets them build at once: Cargo locks it, and link-time optimisation uses one core.
  const output = path.join(cache, `target-${target.name}`)
  const args = ['rustc', '--lib', '--crate-type', 'cdylib', '--features', 'node']
  args.push('--release', '--locked', '--target-dir', output)
  args.push('--target', target.abi === 'gnu' ? `${triple}.${GLIBC_FLOOR}` : triple)
  // The standard library is compiled too, since not every target has one ready. That also leaves out its backtrace
  // printer, which a stripped binary cannot use.
  if (cross) args.push('-Zbuild-std=std,panic_unwind', '-Zbuild-std-features=panic-unwind')
  const env = {
    ...process.env,
    ...(cross && crossEnvironment()),
    CARGO_ENCODED_RUSTFLAGS: rustFlags(target).join('\x1f'),
    MACOSX_DEPLOYMENT_TARGET: MACOS_FLOOR,
  }
  // The old binary goes first, so that a failed build cannot leave it to be released.
  fs.rmSync(target.binary, { force: true })
  const cargo = spawn(cross ? 'cargo-zigbuild' : 'cargo', args, { cwd: root, env, stdio: 'inherit' })
  const [status] = await once(cargo, 'exit')
  if (status !== 0) throw new Error(`${target.name} did not build.`)
  fs.copyFileSync(path.join(output, triple, 'release', LIBRARY[target.os]), target.binary)
  console.log(`${path.relative(root, target.binary)}: ${fs.statSync(target.binary).size} bytes`)
}

main(() => inParallel(chooseTargets(process.argv.slice(2)), build))
