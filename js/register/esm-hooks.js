// The resolve hook for `import`. `initialize` and `resolve` are what `module.register` calls.
'use strict'

const { fileURLToPath, pathToFileURL } = require('url')
const { ENTRIES } = require('./entries.js')

/**
 * @param {(redirection: import('./types.js').Redirection) => void} record
 * @returns {import('module').ResolveHookSync}
 */
function resolver (record) {
  return (specifier, context, next) => {
    const entry = ENTRIES.get(specifier)
    if (!entry || ![...context.conditions].includes('import')) return next(specifier, context)
    const { parentURL } = context
    record({ specifier, importer: parentURL?.startsWith('file:') ? fileURLToPath(parentURL) : parentURL })
    return { url: pathToFileURL(entry.import).href, shortCircuit: true }
  }
}

/** @type {import('worker_threads').MessagePort | undefined} */
let outbox

/** @param {import('worker_threads').MessagePort} port */
function initialize (port) {
  outbox = port
}

const resolve = resolver(redirection => outbox?.postMessage(redirection))

module.exports = { initialize, resolve, resolver }
