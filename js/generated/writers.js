// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

/** @type {Record<string, { extensions: string[], isText: boolean, options: string[] }>} */
const WRITERS = {
  'pprof': { extensions: ['.pb', '.pprof', '.prof'], isText: false, options: [] },
  'otlp': { extensions: ['.otlp', '.otlp.pb'], isText: false, options: ['service'] },
  'otlp-json': { extensions: ['.otlp.json'], isText: true, options: ['service'] },
  'folded': { extensions: ['.folded', '.collapsed', '.txt'], isText: true, options: ['sampleType'] },
}

module.exports = { WRITERS }
