// Which of our files stands in for each entry of pprof-format.
'use strict'

const path = require('path')

const root = path.join(__dirname, '..', '..')
const main = { require: path.join(root, 'index.js'), import: path.join(root, 'index.mjs') }
const otel = path.join(root, 'js', 'otel', 'index.js')

const ENTRIES = new Map([
  ['pprof-format', main],
  ['pprof-format/otel', { require: otel, import: otel }],
])

/** The copy that dd-trace bundles for its events profiler, and requires by path. */
const VENDORED = /[\\/]vendor[\\/]dist[\\/]pprof-format[\\/]index\.js$/

/**
 * `require.cache`, which a module lacks when a loader supplied its source.
 * @returns {NodeJS.Dict<NodeJS.Module>}
 */
const requiredModules = () => /** @type {any} */ (require('module'))._cache

module.exports = { ENTRIES, VENDORED, main, requiredModules }
