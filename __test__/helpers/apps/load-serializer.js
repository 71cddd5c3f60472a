'use strict'

const { compileFunction } = require('node:vm')

/** Runs the source of `@datadog/pprof`'s serializer over the given pprof-format, and returns its exports. */
function loadSerializer(text, pprofFormat) {
  const exports = {}
  compileFunction(text, ['exports', 'require'])(exports, () => pprofFormat)
  return exports
}

module.exports = { loadSerializer }
