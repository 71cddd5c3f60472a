// Builds the binary for this machine and puts it where the loader looks first.
// `--quick` trades a little speed for much shorter rebuilds, and keeps symbols.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

const root = path.join(__dirname, '..')
const profile = process.argv.includes('--quick') ? 'quick' : 'release'

const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport())
const musl = process.platform === 'linux' && !report.header.glibcVersionRuntime
// Rust links musl statically by default, which rules out a shared library.
if (musl) process.env.RUSTFLAGS = `${process.env.RUSTFLAGS ?? ''} -Ctarget-feature=-crt-static`

// Only the cdylib: Cargo skips link-time optimisation when it builds the rlib too.
const args = ['rustc', '--lib', '--crate-type', 'cdylib', '--features', 'node', '--profile', profile]
args.push('--message-format', 'json-render-diagnostics')
const cargo = spawnSync('cargo', args, {
  cwd: root,
  stdio: ['ignore', 'pipe', 'inherit'],
  encoding: 'utf8',
  maxBuffer: Infinity,
})
if (cargo.error) console.error(`Could not run cargo (${cargo.error.message}). Install Rust from https://rustup.rs.`)
if (cargo.status !== 0) process.exit(1)

// Cargo prints a line of JSON for each thing that it builds.
const library = cargo.stdout
  .trim()
  .split('\n')
  .map(line => JSON.parse(line))
  .filter(message => message.target?.name === 'pprof_format_native')
  .flatMap(message => message.filenames ?? [])
  .find(file => /\.(so|dylib|dll)$/.test(file))

/** @type {Partial<Record<NodeJS.Platform, string>>} */
const suffixes = { linux: musl ? '-musl' : '-gnu', win32: '-msvc' }
const suffix = suffixes[process.platform] ?? ''
const target = path.join(root, `pprof-format-native.${process.platform}-${process.arch}${suffix}.node`)
// Renamed into place: overwriting a library would crash the processes that have it loaded.
fs.copyFileSync(library, `${target}.tmp`)
fs.renameSync(`${target}.tmp`, target)
