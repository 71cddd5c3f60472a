// Notices the copies of pprof-format that the hook did not replace.
'use strict'

const { fileURLToPath } = require('url')
const { isModuleNamespaceObject } = require('util').types
const { VENDORED, requiredModules } = require('./entries.js')

// Under an override that folder is this package, which has no `dist`.
const PUBLISHED = /[\\/]pprof-format[\\/]dist[\\/].*\.js$/

/** @returns {string[]} */
function requiredCopies() {
  return Object.keys(requiredModules()).filter(file => PUBLISHED.test(file) || VENDORED.test(file))
}

/**
 * Node.js does not list the ES modules that it has loaded, but V8's debugger does.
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
 * @param {boolean} seesEveryImport Leaving aside those of an ES module that was required.
 * @returns {string[]}
 */
function loadedCopies(seesEveryImport) {
  const isSure =
    seesEveryImport && !Object.values(requiredModules()).some(entry => isModuleNamespaceObject(entry?.exports))
  return [...new Set([...requiredCopies(), ...(isSure ? [] : importedCopies())])]
}

module.exports = { loadedCopies, requiredCopies }
