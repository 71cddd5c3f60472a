// The back end of the message classes: the binary, or else the JavaScript codec.
'use strict'

const { binding, native, nativeAsync, nativeBytes } = require('../native/binding.js')
const platform = require('../platform/node.js')

/** @import { Meter } from './meter.js' */
/** @import { Packer } from './packer.js' */
/** @import { Unpacker } from './unpacker.js' */
/** @import { Schema } from '../fallback/schema.js' */

/**
 * @typedef {object} MessageType
 * @property {'pprof' | 'otel'} package
 * @property {string} name
 * @property {(tape: Packer, at: number, list: ArrayLike<any>, path: string, isList: boolean) => number} pack
 * @property {(tape: Unpacker) => any} unpack
 * @property {() => Record<string, Schema>} schema Loaded on demand: the binary does not need it.
 * @property {import('../native/types.js').MessageCodec} [native] Its class in the binary, once it has been used.
 * @property {boolean} [whole] Whether the message is a whole file, which may be compressed.
 *
 * @typedef {object} DecodeSettings
 * @property {'compat' | 'safe' | 'bigint'} integers
 * @property {number} maxBytes
 * @property {number} heapLimit
 *
 * @typedef {object} Backend The asynchronous methods have read their input by the time they return.
 * @property {() => any} newSpool Somewhere to keep the chunks of a tape.
 * @property {(spool: any, words: Float64Array, count: number, text?: string, bytes?: Uint8Array) => void} spill
 * @property {(spool: any) => void} release
 * @property {(type: MessageType, tape: Packer) => number} measure
 * @property {(type: MessageType, tape: Packer, gzipLevel?: number) => Uint8Array} encode
 * @property {(type: MessageType, tape: Packer, gzipLevel?: number, meter?: Meter) => Promise<Uint8Array>} encodeAsync
 * @property {(type: MessageType, bytes: Uint8Array, settings: DecodeSettings) => any} decode
 * @property {(type: MessageType, bytes: Uint8Array, settings: DecodeSettings) => Promise<any>} decodeAsync
 */

/** @param {MessageType} type */
function classOf(type) {
  return type.package === 'otel'
    ? (type.native ??= new binding.OtelMessage(type.name))
    : binding[/** @type {'Profile'} */ (type.name)]
}

/**
 * @param {MessageType} type
 * @param {DecodeSettings} settings
 */
function nativeOptions(type, { maxBytes, heapLimit, integers }) {
  return { whole: type.whole === true, maxBytes, heapLimit, bigints: integers === 'bigint' }
}

/**
 * @param {MessageType} type
 * @param {import('../native/types.js').Unpacked} tape
 * @param {DecodeSettings} settings
 */
function unpack(type, tape, { integers }) {
  return type.unpack(new (require('./unpacker.js').Unpacker)(tape, integers))
}

/** @type {Backend} */
const onBinary = {
  newSpool: () => binding.newSpool(),
  spill: (spool, words, count, text, bytes) => native(() => binding.spill(spool, words, count, text, bytes)),
  release: spool => binding.release(spool),

  measure: (type, { spool, words, count }) => native(() => classOf(type).measure(spool, words, count)),

  encode(type, { spool, words, count }, level) {
    return new Uint8Array(native(() => classOf(type).encode(spool, words, count, level)))
  },

  encodeAsync(type, { spool, words, count }, level, meter) {
    return nativeBytes(() => classOf(type).encodeAsync(spool, words, count, level), meter)
  },

  decode(type, bytes, settings) {
    return unpack(
      type,
      native(() => classOf(type).decode(bytes, nativeOptions(type, settings))),
      settings,
    )
  },

  async decodeAsync(type, bytes, settings) {
    return unpack(
      type,
      await nativeAsync(() => classOf(type).decodeAsync(bytes, nativeOptions(type, settings))),
      settings,
    )
  },
}

/** @type {Backend} */
const backend = binding ? onBinary : require('../fallback/index.js')

/** @type {import('diagnostics_channel').Channel | undefined} */
const channel = platform.builtin('diagnostics_channel')?.channel('pprof-format-native:encode')

/** The profiles that the hook saw a profiler make. @type {WeakMap<object, import('./meter.js').Origin>} */
const origins = new WeakMap()

/**
 * A running meter, if anybody listens.
 * @param {object} profile
 * @returns {Meter | undefined}
 */
function startMeter(profile) {
  if (!channel?.hasSubscribers) return undefined
  const { Meter } = require('./meter.js')
  return new Meter(channel, binding ? 'native' : 'js', origins.get(profile))
}

module.exports = { backend, origins, startMeter }
