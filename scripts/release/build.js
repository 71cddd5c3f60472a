// Builds the binaries that are published, each into its folder under `npm/`.
// Linux builds seven of them, or the targets named as arguments. macOS and Windows build their own.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { crossEnvironment } = require('./cross-toolchain.js')
const { GLIBC_FLOOR, MACOS_FLOOR, chooseTargets, writePackages } = require('./targets.js')
const { cache, inParallel, main, root } = require('./tools.js')

/** @import { Target } from './targets.js' */

const cross = process.platform === 'linux'

/** @type {Record<string, string>} */
const LIBRARY = {
  linux: 'libpprof_format_native.so',
  darwin: 'libpprof_format_native.dylib',
  win32: 'pprof_format_native.dll',
}

/**
 * Nothing here names the checkout, whose files Cargo gives relative paths, so checkouts can share a cache.
 * @param {Target} target
 */
function rustFlags(target) {
  const cargoHome = process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo')
  // Panic messages hold the paths of their source files.
  const flags = [`--remap-path-prefix=${cargoHome}=cargo`, `--remap-path-prefix=${cache}=toolchain`]
  if (target.abi === 'musl') flags.push('-Ctarget-feature=-crt-static')
  // Otherwise the binary would need the Visual C++ redistributable.
  if (target.os === 'win32' && !cross) flags.push('-Ctarget-feature=+crt-static')
  return flags
}

/** @param {Target} target */
async function build(target) {
  const triple = cross ? target.crossTriple : target.triple
  if (!triple || (!cross && target.os !== process.platform))
    throw new Error(`${target.name} cannot be built on ${process.platform}.`)
  // Cargo locks its output folder, and link-time optimisation uses one core.
  const output = path.join(cache, `target-${target.name}`)
  const args = [
    'rustc',
    '--lib',
    '--crate-type',
    'cdylib',
    '--release',
    '--locked',
    '--features',
    'node',
    '--target-dir',
    output,
  ]
  args.push('--target', target.abi === 'gnu' ? `${triple}.${GLIBC_FLOOR}` : triple)
  // Compiling the standard library reaches every target, and leaves out its backtrace printer, which a stripped binary cannot use.
  if (cross) args.push('-Zbuild-std=std,panic_unwind', '-Zbuild-std-features=panic-unwind')
  const env = {
    ...process.env,
    ...(cross && crossEnvironment()),
    CARGO_ENCODED_RUSTFLAGS: rustFlags(target).join('\x1f'),
    MACOSX_DEPLOYMENT_TARGET: MACOS_FLOOR,
  }
  // First, so that a failure cannot leave an old binary to be released.
  fs.rmSync(target.binary, { force: true })
  const [status] = await once(
    spawn(cross ? 'cargo-zigbuild' : 'cargo', args, { cwd: root, env, stdio: 'inherit' }),
    'exit',
  )
  if (status !== 0) throw new Error(`${target.name} did not build.`)
  fs.copyFileSync(path.join(output, triple, 'release', LIBRARY[target.os]), target.binary)
  console.log(`${path.relative(root, target.binary)}: ${fs.statSync(target.binary).size} bytes`)
}

main(() => writePackages().then(() => inParallel(chooseTargets(process.argv.slice(2)), build)))
