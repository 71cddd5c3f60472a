// Redirects `require` and `require.resolve`.
'use strict'

const Module = /** @type {any} */ (require('module'))
const { ENTRIES, VENDORED, main } = require('./entries.js')

/** @param {(redirection: import('./types.js').Redirection) => void} record */
function redirectCommonJs(record) {
  // Private, but the only hook that every supported version of Node.js has.
  const resolveFilename = Module._resolveFilename
  /**
   * @param {string} specifier
   * @param {NodeJS.Module | undefined} parent
   * @param {unknown[]} rest
   */
  Module._resolveFilename = function (specifier, parent, ...rest) {
    let entry = ENTRIES.get(specifier)
    if (!entry) {
      const file = resolveFilename.call(this, specifier, parent, ...rest)
      if (!VENDORED.test(file)) return file
      entry = main
    }
    record({ specifier, importer: parent?.filename ?? undefined })
    return entry.require
  }
}

module.exports = { redirectCommonJs }
