'use strict'

const { diff, diffAsync, merge, mergeAsync } = require('./merge.js')
const { validate, validateAsync } = require('./open.js')
const { ProfileReader } = require('./reader.js')

module.exports = { ProfileReader, diff, diffAsync, merge, mergeAsync, validate, validateAsync }
