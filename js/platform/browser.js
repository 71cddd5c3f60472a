// Stands in for `node.js` in browser bundles.
'use strict'

/** @type {typeof import('./node.js')} */
module.exports = {
  builtin: () => undefined,
  env: () => undefined,
  loadBinary() {
    throw new Error('a browser cannot load the native binary')
  },
  totalMemory: () => Infinity,
}
