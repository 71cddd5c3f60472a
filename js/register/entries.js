// What the parts of the hook share: which of our files stands in for each entry of pprof-format, and Node's loader.
'use strict'

const path = require('path')

/** Node's CommonJS loader, with its private members. */
const Loader = /** @type {import('./internals.js').ModuleInternals} */ (/** @type {unknown} */ (require('module')))

const root = path.join(__dirname, '..', '..')
const main = { require: path.join(root, 'index.js'), import: path.join(root, 'index.mjs') }
const otel = path.join(root, 'js', 'otel', 'index.js')

/** By specifier, the file that `require` gets and the one that `import` gets. */
const ENTRIES = new Map([
  ['pprof-format', main],
  ['pprof-format/otel', { require: otel, import: otel }],
])

/** The copy that dd-trace bundles for its events profiler, and requires by path. */
const VENDORED = /[\\/]vendor[\\/]dist[\\/]pprof-format[\\/]index\.js$/

/**
 * The modules that have been required, by file. It is `require.cache`, which a module cannot see when a loader
 * supplied its source.
 * @returns {NodeJS.Dict<NodeJS.Module>}
 */
const requiredModules = () => Loader._cache

module.exports = { ENTRIES, Loader, VENDORED, main, requiredModules }
