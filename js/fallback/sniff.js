// Says what bytes look like once they have failed to parse, by the table of `src/container/sniff.rs`.
'use strict'

const { failure } = require('../errors.js')
const { HEAD_BYTES, LOOKALIKES } = require('../generated/lookalikes.js')

/**
 * @param {unknown} error
 * @param {Uint8Array} bytes
 * @returns {unknown}
 */
function explain(error, bytes) {
  const ascii = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES).filter(byte => byte > 0 && byte < 128))
  const head = /[^\t\n\f\r -\x7f]/.test(ascii) ? '' : ascii.trimStart()
  const kind = LOOKALIKES.find(({ magic, start, within }) => {
    return magic.length > 0
      ? magic.every((byte, at) => bytes[at] === byte)
      : head.startsWith(start) && within.split('|').every(part => head.includes(part))
  })
  return kind ? failure('ERR_PPROF_WRONG_FORMAT', `not protobuf: this looks like ${kind.what}`) : error
}

module.exports = { explain }
