// The resolve hook for `import`.
'use strict'

const { fileURLToPath, pathToFileURL } = require('url')
const { ENTRIES } = require('./entries.js')

/**
 * @param {(redirection: import('./types.js').Redirection) => void} record
 * @returns {import('module').ResolveHookSync}
 */
function resolver(record) {
  return (specifier, context, next) => {
    const entry = ENTRIES.get(specifier)
    if (!entry || ![...context.conditions].includes('import')) return next(specifier, context)
    const { parentURL } = context
    record({ specifier, importer: parentURL?.startsWith('file:') ? fileURLToPath(parentURL) : parentURL })
    return { url: pathToFileURL(entry.import).href, shortCircuit: true }
  }
}

module.exports = { resolver }
