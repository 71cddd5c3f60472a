// Stands in for `node.js` in browser bundles.
'use strict'

/** @type {typeof import('./node.js')} */
module.exports = {
  channel: () => undefined,
  // Only Chromium tells its limit.
  heapSize: () => /** @type {any} */ (globalThis).performance?.memory?.jsHeapSizeLimit ?? 2 ** 31,
  loadBinary () {
    throw new Error('a browser cannot load the native binary')
  },
  requestedBackend: undefined,
  zlib: () => undefined,
}
