// Finds and loads the binary for this machine: the one beside this package, else the platform package's.
'use strict'

const fs = require('fs')
const path = require('path')

// A bundler stops at a `.node` file that `require` names, but does not follow this. File tracers do.
const load = require('module').createRequire(__filename)

/** Spelled out for file tracers. @type {Record<string, (() => any) | undefined>} */
const PLATFORM_PACKAGES = {
  'darwin-arm64': () => load('pprof-format-native-darwin-arm64'),
  'darwin-x64': () => load('pprof-format-native-darwin-x64'),
  'linux-arm64-gnu': () => load('pprof-format-native-linux-arm64-gnu'),
  'linux-arm64-musl': () => load('pprof-format-native-linux-arm64-musl'),
  'linux-x64-gnu': () => load('pprof-format-native-linux-x64-gnu'),
  'linux-x64-musl': () => load('pprof-format-native-linux-x64-musl'),
  'win32-arm64-msvc': () => load('pprof-format-native-win32-arm64-msvc'),
  'win32-x64-msvc': () => load('pprof-format-native-win32-x64-msvc'),
}

const ELF_64_LITTLE_ENDIAN = '\x7fELF\x02\x01'

/** The targets that may fit this machine, the likeliest first. @returns {string[]} */
function targets () {
  const machine = `${process.platform}-${process.arch}`
  if (process.platform !== 'linux') return [process.platform === 'win32' ? `${machine}-msvc` : machine]
  // Being sure takes `process.report`, which is slow. A binary for the other libc just fails to load.
  const musl = fs.existsSync(`/lib/ld-musl-${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}.so.1`)
  return musl ? [`${machine}-musl`, `${machine}-gnu`] : [`${machine}-gnu`, `${machine}-musl`]
}

/** Linux maps a library without checking its size, then kills the process that reads past the end. @param {string} file */
function refuseTruncated (file) {
  if (process.platform !== 'linux') return
  const header = new DataView(new ArrayBuffer(64))
  const fd = fs.openSync(file, 'r')
  try {
    fs.readSync(fd, header, 0, 64, 0)
    if (String.fromCharCode(...new Uint8Array(header.buffer, 0, 6)) !== ELF_64_LITTLE_ENDIAN) return
    // The table of sections comes last.
    const end = header.getUint32(0x28, true) + header.getUint16(0x3a, true) * header.getUint16(0x3c, true)
    if (end > 0 && fs.readSync(fd, header, 0, 1, end - 1) === 0) throw new Error(`${file} is cut short`)
  } finally {
    fs.closeSync(fd)
  }
}

/** @param {string} target @returns {any} Undefined if there is none. */
function loadLocal (target) {
  const file = path.join(__dirname, '..', '..', `pprof-format-native.${target}.node`)
  if (!fs.existsSync(file)) return undefined
  refuseTruncated(file)
  return load(file)
}

/** @param {string} target @returns {any} Undefined if there is none. */
function loadPackage (target) {
  const loadIt = PLATFORM_PACKAGES[target]
  if (!loadIt) return undefined
  let file
  try {
    file = load.resolve(`pprof-format-native-${target}`)
  } catch (error) {
    // `path` is set when the package is there but its binary is not.
    const { code, path: manifest } = /** @type {NodeJS.ErrnoException} */ (error)
    if (code === 'MODULE_NOT_FOUND' && manifest === undefined) return undefined
    throw error
  }
  refuseTruncated(file)
  return loadIt()
}

/** @returns {any} The binary's exports. If none loads, throws why the first that was found did not. */
function loadBinary () {
  const candidates = targets()
  let failure
  for (const target of candidates) {
    for (const attempt of [loadLocal, loadPackage]) {
      try {
        const binding = attempt(target)
        if (binding) return binding
      } catch (error) {
        failure ??= error
      }
    }
  }
  const [target] = candidates
  throw failure ?? new Error(PLATFORM_PACKAGES[target]
    ? `the package pprof-format-native-${target} is not installed`
    : `there is no prebuilt binary for ${process.platform} on ${process.arch}`)
}

module.exports = { loadBinary }
