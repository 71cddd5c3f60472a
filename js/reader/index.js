// The entry `pprof-format-native/reader`.
'use strict'

const { compare, compareAsync, diff, diffAsync } = require('./compare.js')
const { merge, mergeAsync } = require('./merge.js')
const { validate, validateAsync } = require('./open.js')
const { ProfileReader } = require('./reader.js')

// These two are loaded at first use, since most programs only read.

/** @type {typeof import('../record/command.js').record} */
const record = (command, options) => require('../record/command.js').record(command, options)

/** @type {typeof import('../record/attach/index.js').recordProcess} */
const recordProcess = (pid, options) => require('../record/attach/index.js').recordProcess(pid, options)

module.exports = {
  ProfileReader,
  compare,
  compareAsync,
  diff,
  diffAsync,
  merge,
  mergeAsync,
  record,
  recordProcess,
  validate,
  validateAsync,
}
