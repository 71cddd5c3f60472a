// Takes text from the binary without risking the heap: V8 ends the process when that is full.
'use strict'

const { MAX_STRING_LENGTH } = require('buffer').constants
const { failure } = require('../errors.js')
const { heapLimit } = require('../heap.js')

/** Below this, the heap's size is not looked up. */
const SMALL = 2 ** 20

/** @param {ArrayBuffer} bytes @param {number} [growth] Heap bytes for each byte. @returns {string} */
function toText (bytes, growth = 2) {
  const size = bytes.byteLength
  if (size > SMALL && (size > MAX_STRING_LENGTH || size * growth > heapLimit())) {
    throw failure('ERR_PPROF_TOO_LARGE', `a result of ${size} bytes would not fit in the JavaScript heap; ` +
      'ask for less, or raise --max-old-space-size')
  }
  return Buffer.from(bytes).toString()
}

/** @param {ArrayBuffer} bytes @returns {any} */
function fromJson (bytes) {
  return JSON.parse(toText(bytes, 8))
}

module.exports = { fromJson, toText }
