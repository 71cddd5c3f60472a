// Finds and loads the binary for this machine.
'use strict'

/** @returns {any} The binary's exports. Throws the real cause if none loads. */
function loadBinary () {
  const suffix = { linux: '-gnu', win32: '-msvc' }[/** @type {string} */ (process.platform)] ?? ''
  return require(`../../pprof-format-native.${process.platform}-${process.arch}${suffix}.node`)
}

module.exports = { loadBinary }
