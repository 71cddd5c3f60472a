// What only Node.js, Bun and Deno have: built-in modules, the environment, and the loading of the binary. Bundlers put
// `browser.js` in its place.
'use strict'

/** @import { Binding } from '../native/types.js' */

// The header of a 64-bit ELF file: its size, what it starts with, and where some of its fields are.
const ELF_HEADER_BYTES = 64
const ELF_MAGIC = 0x7f454c46
const ELF_64_LITTLE_ENDIAN = 0x0201
const SECTION_TABLE_AT = 0x28
const SECTION_SIZE_AT = 0x3a
const SECTION_COUNT_AT = 0x3c

/**
 * Reads something that a host may refuse, or gives undefined. Deno guards the environment and the machine's details,
 * and an ES module bundle has no `require`.
 * @template T
 * @param {() => T} read
 * @returns {T | undefined}
 */
function ifAllowed(read) {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** Each `require` has a literal name, since a bundler cannot follow any other. */
const BUILTINS = {
  diagnostics_channel: () => require('diagnostics_channel'),
  fs: () => require('fs'),
  os: () => require('os'),
  v8: () => require('v8'),
  worker_threads: () => require('worker_threads'),
  zlib: () => require('zlib'),
}

/**
 * A module of Node.js.
 * @template {keyof typeof BUILTINS} Name
 * @param {Name} name
 * @returns {ReturnType<(typeof BUILTINS)[Name]> | undefined} Undefined where the host lacks it.
 */
function builtin(name) {
  const found = ifAllowed(() => process.getBuiltinModule?.(name) ?? BUILTINS[name]())
  return /** @type {ReturnType<(typeof BUILTINS)[Name]> | undefined} */ (found)
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
const env = name => ifAllowed(() => process.env[name])

/**
 * The bytes that the machine, or its container, has.
 * @returns {number} Infinity where the host does not tell.
 */
const totalMemory = () =>
  Math.min(
    ifAllowed(() => process.constrainedMemory()) || Infinity,
    ifAllowed(() => builtin('os')?.totalmem()) || Infinity,
  )

/**
 * The path of a file, if it exists. The permission model throws for a path that it hides.
 * @param {string} file
 * @returns {string | undefined}
 */
const ifPresent = file => (ifAllowed(() => builtin('fs')?.existsSync(file)) ? file : undefined)

/**
 * The targets that may fit this machine, the likeliest first.
 * @returns {string[]}
 */
function targets() {
  const machine = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return [`${machine}-msvc`]
  if (process.platform !== 'linux') return [machine]
  // Being sure of the libc takes `process.report`, which is slow. A binary for the other one just fails to load.
  const cpu = process.arch === 'arm64' ? 'aarch64' : 'x86_64'
  const hasMusl = ifPresent(`/lib/ld-musl-${cpu}.so.1`) !== undefined
  return hasMusl ? [`${machine}-musl`, `${machine}-gnu`] : [`${machine}-gnu`, `${machine}-musl`]
}

/**
 * Throws for a 64-bit ELF file that is cut short. Linux maps a library without checking its size, and then kills the
 * process that reads past the end.
 * @param {string} file
 */
function refuseTruncated(file) {
  const fs = /** @type {typeof import('fs')} */ (builtin('fs'))
  const header = new DataView(new ArrayBuffer(ELF_HEADER_BYTES))
  const fd = fs.openSync(file, 'r')
  try {
    fs.readSync(fd, header, 0, ELF_HEADER_BYTES, 0)
    const isElf64 = header.getUint32(0) === ELF_MAGIC && header.getUint16(4) === ELF_64_LITTLE_ENDIAN
    // The table of sections comes last, so the file is whole if the table's last byte can be read.
    const tableBytes = header.getUint16(SECTION_SIZE_AT, true) * header.getUint16(SECTION_COUNT_AT, true)
    const end = header.getUint32(SECTION_TABLE_AT, true) + tableBytes
    if (isElf64 && end > 0 && fs.readSync(fd, header, 0, 1, end - 1) === 0) throw new Error(`${file} is cut short`)
  } finally {
    fs.closeSync(fd)
  }
}

/**
 * Opens a binary directly, since `require` would add a millisecond to a cold start.
 * @param {string} file
 * @returns {Binding}
 */
function openBinary(file) {
  if (process.platform === 'linux') refuseTruncated(file)
  const addon = { exports: {} }
  process.dlopen(addon, process.platform === 'win32' ? require('path').toNamespacedPath(file) : file)
  return /** @type {Binding} */ (addon.exports)
}

/**
 * Loads the binary in this package's folder, or else the platform package's.
 * @param {(binding: Binding) => void} check Throws for a binary that will not do.
 * @returns {Binding} If none loads, throws why the first that was found did not.
 */
function loadBinary(check) {
  const root = `${__dirname}/../..`
  const isInstalled = /[\\/]node_modules[\\/][^\\/]+[\\/]js[\\/]platform$/.test(__dirname)

  /** @param {string} target */
  const inThisPackage = target => ifPresent(`${root}/pprof-format-native.${target}.node`)
  /**
   * The usual place of a platform package. Looking there first saves the millisecond that resolving it takes.
   * @param {string} target
   */
  const besideThisPackage = target => {
    if (!isInstalled) return undefined
    return ifPresent([root, '..', `pprof-format-native-${target}`, `pprof-format-native.${target}.node`].join('/'))
  }
  /** @param {string} target */
  const whereverResolved = target => require('./packages.js').findPackage(target)

  const candidates = targets()
  let firstError
  for (const target of candidates) {
    for (const find of [inThisPackage, besideThisPackage, whereverResolved]) {
      try {
        const file = find(target)
        if (!file) continue
        const binding = openBinary(file)
        check(binding)
        return binding
      } catch (error) {
        firstError ??= error
      }
    }
  }
  throw firstError ?? require('./packages.js').whyAbsent(candidates[0])
}

module.exports = { builtin, env, loadBinary, totalMemory }
