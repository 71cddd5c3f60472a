// What only Node.js, Bun and Deno have. Bundlers put `browser.js` in its place.
'use strict'

/**
 * For what a host may refuse: Deno guards the environment and the machine's details, and an ES module bundle has no `require`.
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

/** Spelled out for bundlers. */
const BUILTINS = {
  diagnostics_channel: () => require('diagnostics_channel'),
  fs: () => require('fs'),
  os: () => require('os'),
  v8: () => require('v8'),
  worker_threads: () => require('worker_threads'),
  zlib: () => require('zlib'),
}

/**
 * @param {keyof typeof BUILTINS} name
 * @returns {any} Undefined where the host lacks it.
 */
const builtin = name => ifAllowed(() => process.getBuiltinModule?.(name) ?? BUILTINS[name]())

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
    ifAllowed(() => builtin('os').totalmem()) || Infinity,
  )

/**
 * The permission model throws for a path that it hides.
 * @param {string} file
 * @returns {string | undefined}
 */
const ifPresent = file => (ifAllowed(() => builtin('fs').existsSync(file)) ? file : undefined)

/**
 * The targets that may fit this machine, the likeliest first.
 * @returns {string[]}
 */
function targets() {
  const machine = `${process.platform}-${process.arch}`
  if (process.platform !== 'linux') return [process.platform === 'win32' ? `${machine}-msvc` : machine]
  // Being sure takes `process.report`, which is slow. A binary for the other libc just fails to load.
  const musl = ifPresent(`/lib/ld-musl-${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}.so.1`)
  return musl ? [`${machine}-musl`, `${machine}-gnu`] : [`${machine}-gnu`, `${machine}-musl`]
}

/**
 * Linux maps a library without checking its size, then kills the process that reads past the end.
 * @param {string} file
 */
function refuseTruncated(file) {
  const fs = builtin('fs')
  const header = new DataView(new ArrayBuffer(64))
  const fd = fs.openSync(file, 'r')
  try {
    fs.readSync(fd, header, 0, 64, 0)
    const isElf64 = header.getUint32(0) === 0x7f454c46 && header.getUint16(4) === 0x0201
    // The table of sections comes last.
    const end = header.getUint32(0x28, true) + header.getUint16(0x3a, true) * header.getUint16(0x3c, true)
    if (isElf64 && end > 0 && fs.readSync(fd, header, 0, 1, end - 1) === 0) throw new Error(`${file} is cut short`)
  } finally {
    fs.closeSync(fd)
  }
}

/**
 * The binary in this package's folder, else the platform package's. Resolving a package and requiring an
 * addon each take a millisecond of a cold start, so the usual place is tried first, and opened directly.
 * @param {(binding: any) => void} check Throws for a binary that will not do.
 * @returns {any} Its exports. If none loads, throws why the first that was found did not.
 */
function loadBinary(check) {
  const root = `${__dirname}/../..`
  const isInstalled = /[\\/]node_modules[\\/][^\\/]+[\\/]js[\\/]platform$/.test(__dirname)
  /** @type {Array<(target: string) => string | false | undefined>} */
  const places = [
    target => ifPresent(`${root}/pprof-format-native.${target}.node`),
    target =>
      isInstalled &&
      ifPresent([root, '..', `pprof-format-native-${target}`, `pprof-format-native.${target}.node`].join('/')),
    target => require('./packages.js').findPackage(target),
  ]
  const candidates = targets()
  let failure
  for (const target of candidates) {
    for (const place of places) {
      try {
        const file = place(target)
        if (!file) continue
        if (process.platform === 'linux') refuseTruncated(file)
        const addon = { exports: {} }
        process.dlopen(addon, process.platform === 'win32' ? require('path').toNamespacedPath(file) : file)
        check(addon.exports)
        return addon.exports
      } catch (error) {
        failure ??= error
      }
    }
  }
  throw failure ?? new Error(require('./packages.js').whyAbsent(candidates[0]))
}

module.exports = { builtin, env, loadBinary, totalMemory }
