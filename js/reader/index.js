'use strict'

const { diff, diffAsync, merge, mergeAsync } = require('./merge.js')
const { ProfileReader } = require('./reader.js')
const { validate, validateAsync } = require('./validate.js')

module.exports = { ProfileReader, diff, diffAsync, merge, mergeAsync, validate, validateAsync }
