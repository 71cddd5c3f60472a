// The native back end of the message classes.
'use strict'

const { Unpacker } = require('../codec/unpacker.js')
const { binding, native, nativeAsync, nativeBytes } = require('./binding.js')

/** @import { Backend, DecodeSettings, MessageType } from '../codec/backend.js' */

/** @param {MessageType} type */
function classOf (type) {
  return (type.package === 'otel' ? binding.otel : binding)[type.name]
}

/** @param {MessageType} type @param {DecodeSettings} settings */
function nativeOptions (type, { maxBytes, heapLimit, integers }) {
  return { whole: type.whole === true, maxBytes, heapLimit, bigints: integers === 'bigint' }
}

/** @type {Backend} */
module.exports = {
  newSpool: () => binding.newSpool(),
  spill: (spool, words, count, text, bytes) => native(() => binding.spill(spool, words, count, text, bytes)),
  release: spool => binding.release(spool),

  measure: (type, { spool, words, count }) => native(() => classOf(type).measure(spool, words, count)),

  encode (type, { spool, words, count }, level) {
    return new Uint8Array(native(() => classOf(type).encode(spool, words, count, level)))
  },

  encodeAsync (type, { spool, words, count }, level, meter) {
    return nativeBytes(() => classOf(type).encodeAsync(spool, words, count, level), meter)
  },

  decode (type, bytes, settings) {
    const tape = native(() => classOf(type).decode(bytes, nativeOptions(type, settings)))
    return type.unpack(new Unpacker(tape, settings.integers))
  },

  async decodeAsync (type, bytes, settings) {
    const tape = await nativeAsync(() => classOf(type).decodeAsync(bytes, nativeOptions(type, settings)))
    return type.unpack(new Unpacker(tape, settings.integers))
  },
}
