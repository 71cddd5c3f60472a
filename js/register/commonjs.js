// Redirects `require` and `require.resolve`.
'use strict'

const { ENTRIES, Loader, VENDORED, main } = require('./entries.js')

/** @param {(redirection: import('./types.js').Redirection) => void} record */
function redirectCommonJs(record) {
  // Private, but the only hook that every supported version of Node.js has.
  const resolveFilename = Loader._resolveFilename
  Loader._resolveFilename = function (specifier, parent, ...rest) {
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
