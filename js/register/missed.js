// Notices the copies of pprof-format that the hook did not replace.
'use strict'

const { fileURLToPath } = require('url')
const { isModuleNamespaceObject } = require('util').types
const { VENDORED, requiredModules } = require('./entries.js')

/** A file of the real pprof-format. Under an override that folder holds this package, which has no `dist`. */
const PUBLISHED = /[\\/]pprof-format[\\/]dist[\\/].*\.js$/

/** @returns {string[]} */
function requiredCopies() {
  return Object.keys(requiredModules()).filter(file => PUBLISHED.test(file) || VENDORED.test(file))
}

/**
 * The files of pprof-format that V8's debugger knows. Node.js does not list the ES modules that it has loaded.
 * @returns {string[]}
 */
function importedCopies() {
  /** @type {string[]} */
  const urls = []
  try {
    const session = new (require('inspector').Session)()
    session.connect()
    session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url))
    session.post('Debugger.enable')
    session.disconnect()
  } catch {
    // The permission model forbids it, and Node.js can be built without it.
  }
  return urls.filter(url => url.startsWith('file:') && PUBLISHED.test(url)).map(url => fileURLToPath(url))
}

/**
 * The files of pprof-format that have loaded, in either way.
 * @param {boolean} seesEveryImport Whether the hook has seen every `import` outside ES modules that were required.
 * @returns {string[]}
 */
function loadedCopies(seesEveryImport) {
  const hasRequiredEsm = () => Object.values(requiredModules()).some(entry => isModuleNamespaceObject(entry?.exports))
  const mayHaveMissedImports = !seesEveryImport || hasRequiredEsm()
  const imported = mayHaveMissedImports ? importedCopies() : []
  return [...new Set([...requiredCopies(), ...imported])]
}

module.exports = { loadedCopies, requiredCopies }
