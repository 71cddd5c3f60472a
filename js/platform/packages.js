// Asks the host where a platform package is, for layouts in which it is not beside this package.
'use strict'

// A `require` that bundlers do not follow, since they fail at a `.node` file. File tracers do follow it.
const load = require('module').createRequire(__filename)

/**
 * By target. Each name is a literal, since a file tracer cannot follow any other.
 * @type {Record<string, (() => string) | undefined>}
 */
const PLATFORM_PACKAGES = {
  'darwin-arm64': () => load.resolve('pprof-format-native-darwin-arm64'),
  'darwin-x64': () => load.resolve('pprof-format-native-darwin-x64'),
  'linux-arm64-gnu': () => load.resolve('pprof-format-native-linux-arm64-gnu'),
  'linux-arm64-musl': () => load.resolve('pprof-format-native-linux-arm64-musl'),
  'linux-x64-gnu': () => load.resolve('pprof-format-native-linux-x64-gnu'),
  'linux-x64-musl': () => load.resolve('pprof-format-native-linux-x64-musl'),
  'win32-arm64-msvc': () => load.resolve('pprof-format-native-win32-arm64-msvc'),
  'win32-x64-msvc': () => load.resolve('pprof-format-native-win32-x64-msvc'),
}

/**
 * @param {string} target
 * @returns {string | undefined} The binary's path.
 */
function findPackage(target) {
  try {
    return PLATFORM_PACKAGES[target]?.()
  } catch (error) {
    // `path` is set when the package is there but its binary is not.
    const { code, path: manifest } = /** @type {NodeJS.ErrnoException} */ (error)
    if (code === 'MODULE_NOT_FOUND' && manifest === undefined) return undefined
    throw error
  }
}

/**
 * The reason to give when no binary was found for a target.
 * @param {string} target
 * @returns {Error}
 */
function whyAbsent(target) {
  if (PLATFORM_PACKAGES[target]) return new Error(`the package pprof-format-native-${target} is not installed`)
  const error = new Error(`there is no prebuilt binary for ${process.platform} on ${process.arch}`)
  return Object.assign(error, { code: 'ERR_PPROF_UNSUPPORTED_PLATFORM' })
}

module.exports = { findPackage, whyAbsent }
