// A preload hook that makes every `pprof-format` in the process this package.
'use strict'

const { redirectCommonJs } = require('./commonjs.js')
const { redirectEsm } = require('./esm.js')
const { loadedCopies, warnTooLate } = require('./missed.js')

/** @import { Redirection, Report } from './types.js' */

/** @type {Map<string, Redirection>} */
const redirected = new Map()

/** @param {Redirection} redirection */
function record (redirection) {
  redirected.set(`${redirection.specifier}\0${redirection.importer}`, redirection)
}

const missedAtStart = loadedCopies()
warnTooLate(missedAtStart)
redirectCommonJs(record)
const collectImports = redirectEsm(record, missedAtStart.length > 0)

/** @returns {Report} */
function report () {
  collectImports()
  return { redirected: [...redirected.values()].map(entry => ({ ...entry })), missed: loadedCopies() }
}

module.exports = { report }
