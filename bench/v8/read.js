// @ts-check
// Parses a V8 profile's file, gzipped or not.
'use strict'

const zlib = require('node:zlib')

const GZIP_FIRST_BYTE = 0x1f

/** @param {Buffer} bytes */
const parseProfile = bytes => JSON.parse(String(bytes[0] === GZIP_FIRST_BYTE ? zlib.gunzipSync(bytes) : bytes))

module.exports = { parseProfile }
