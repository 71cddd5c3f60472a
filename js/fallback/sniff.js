// Says what bytes look like once they have failed to parse, by the table of `src/container/sniff.rs`.
'use strict'

const { failure } = require('../errors.js')
const { HEAD_BYTES, LOOKALIKES } = require('../generated/lookalikes.js')

/**
 * An error that names the kind of file, if we know it, or else the decoder's own `error`.
 * @param {unknown} error
 * @param {Uint8Array} bytes
 * @returns {unknown}
 */
function explain(error, bytes) {
  const head = headText(bytes)
  const kind = LOOKALIKES.find(({ magic, start, within }) => {
    if (magic.length > 0) return magic.every((byte, at) => bytes[at] === byte)
    return head.startsWith(start) && within.split('|').every(part => head.includes(part))
  })
  return kind ? failure('ERR_PPROF_WRONG_FORMAT', `not protobuf: this looks like ${kind.what}`) : error
}

/**
 * The ASCII characters at the start of a text, or '' if control characters show that it is no text. Leaving out the
 * other bytes also reads past a byte order mark and the zeros of UTF-16.
 * @param {Uint8Array} bytes
 */
function headText(bytes) {
  const asciiBytes = bytes.subarray(0, HEAD_BYTES).filter(byte => byte > 0 && byte < 128)
  const ascii = String.fromCharCode(...asciiBytes)
  const hasControls = /[^\t\n\f\r -\x7f]/.test(ascii)
  return hasControls ? '' : ascii.trimStart()
}

module.exports = { explain }
