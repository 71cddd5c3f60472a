// The entry `pprof-format-native/reader`.
'use strict'

const { compare, compareAsync, diff, diffAsync } = require('./compare.js')
const { merge, mergeAsync } = require('./merge.js')
const { validate, validateAsync } = require('./open.js')
const { ProfileReader } = require('./reader.js')

module.exports = { ProfileReader, compare, compareAsync, diff, diffAsync, merge, mergeAsync, validate, validateAsync }
